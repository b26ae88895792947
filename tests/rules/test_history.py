"""Which commit broke a rule, and where a place has gone."""

import pytest

from haft.engine.workspace import Workspace
from haft.errors import CallerNeeded
from haft.git.repository import Repository
from haft.queries import explain
from haft.queries.rule_history import FEW_FILES, breaking_commit
from haft.records.rules import read_rule
from tests.rules.ruling import DECISION, NOW, Ruling, decision, waiver

NO_EVAL = {"forbid_text": "eval(", "in": "src/", "except": "src/safe/"}
BODY = "".join(f"value_{number} = {number}\n" for number in range(12))
BAD = BODY + "eval(a)\n"


def commit_each(repo, steps):
    for subject, files in steps.items():
        for path, content in files.items():
            if content is None:
                (repo.path / path).unlink()
            else:
                repo.write(path, content)
        repo.commit(subject)


def explained(repo):
    workspace = Workspace(Repository(str(repo.path), repo.sandbox.env))
    workspace.refresh(NOW)
    found = explain.with_commits(workspace, explain.findings(workspace, workspace.report))
    return [finding for finding in found if finding.severity == "error"]


def culprits(repo):
    return [commit.subject if commit else None for each in explained(repo) for commit in each.commits or [None]]


HISTORIES = {
    "a reformat and a rename": (
        NO_EVAL,
        [{"src/a.py": BODY}, {"src/a.py": BAD}, {"src/a.py": f"\n{BODY}x = eval( a )\n"}],
        [{"src/a.py": None, "src/b.py": f"# New\n{BODY}x = eval( a )\n"}],
        ["1"],
    ),
    "fixed, and broken again": (NO_EVAL, [{"src/a.py": each} for each in (BAD, BODY, BAD, BAD + "\n")], [], ["2"]),
    "a second one above the first": (NO_EVAL, [{"src/a.py": BAD}, {"src/a.py": "eval(b)\n" + BAD}], [], ["1", "0"]),
    "moved out of an exception": (
        NO_EVAL,
        [{"src/safe/a.py": BAD, "src/x.py": ""}, {"src/safe/a.py": None, "src/a.py": BAD}],
        [],
        ["1"],
    ),
    "the whole scope renamed": (
        NO_EVAL,
        [{"lib/a.py": BODY}, {"lib/a.py": BAD}, {"lib/a.py": None, "src/a.py": BAD}],
        [],
        ["1"],
    ),
    "a value, whose file is renamed": (
        {"require_value": "new.py#TTL", "max": "300"},
        [{"old.py": f"{BODY}TTL = {ttl}\n"} for ttl in (300, 600, 900)],
        [{"old.py": None, "new.py": f"{BODY}TTL = 900\n"}],
        ["1"],
    ),
    "a dependency that was dropped": (
        {"require_dependency": "redis"},
        [{"requirements.txt": each} for each in ("redis\n", "flask\n", "flask\nrich\n")],
        [],
        ["1"],
    ),
    "a dependency that was never there": ({"require_dependency": "redis"}, [{"requirements.txt": "a\n"}], [], [None]),
    "a path that was never there": ({"require_path": "LICENSE"}, [{"a": ""}], [], [None]),
    "a path that was removed": ({"require_path": "LICENSE"}, [{"LICENSE": ""}, {"LICENSE": None}, {}], [], ["1"]),
    "hidden by a file that could not be read": (
        {"forbid_dependency": "left-pad"},
        [{"package.json": each} for each in ("{}", '{"left-pad": ', '{"dependencies": {"left-pad": "1"}}')],
        [],
        [None],
    ),
}


@pytest.mark.parametrize(("rule", "steps", "later", "expected"), HISTORIES.values(), ids=HISTORIES)
def test_the_commit_since_which_a_violation_has_been_there(ruling, rule, steps, later, expected):
    commit_each(ruling.repo, {str(number): files for number, files in enumerate([*steps, *later])})
    ruling.repo.write(DECISION, decision(rule))
    assert culprits(ruling.repo) == expected


def test_a_merge_is_named_only_for_what_it_made_itself(ruling):
    repo = ruling.repo
    commit_each(repo, {"Rule": {DECISION: decision(NO_EVAL), "src/a.py": BODY}})
    repo.git("switch", "-qc", "side")
    commit_each(repo, {"Break": {"src/a.py": BAD}, "Go on": {"src/a.py": BAD + "\n"}})
    repo.git("switch", "-q", "-")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "side")
    commit_each(repo, {"Merge": {"src/b.py": "eval(c)\n"}})
    assert culprits(repo) == ["Break", "Merge"]


def test_nothing_false_for_an_edit_or_in_a_clone_that_lacks_history(ruling):
    repo = ruling.repo
    commit_each(repo, {"Break": {DECISION: decision(NO_EVAL), "src/a.py": BAD}, "Go on": {"src/a.py": BAD + "\n"}})
    repo.git("config", "uploadpack.allowFilter", "true")
    for name, option in (("shallow", "--depth=1"), ("blobless", "--filter=blob:none"), ("treeless", "--filter=tree:0")):
        assert culprits(repo.clone(name, option)) == [None]
    repo.write("src/a.py", "eval(b)\n" + BAD)
    assert culprits(repo) == [None, "Break"]


def test_of_a_file_with_a_waived_violation_the_newer_commit_is_named(ruling):
    listed = {"rule": "forbid_text", "target": "eval(", "path": "src/a.py"}
    files = {DECISION: decision(NO_EVAL), ".haft/refresh/w.md": waiver(listed), "src/a.py": BAD}
    commit_each(ruling.repo, {"Old": files, "New": {"src/a.py": "eval(b)\n" + BAD}})
    assert culprits(ruling.repo) == ["New"]


@pytest.mark.parametrize(
    ("place", "expected"),
    [("src/db/", "lib/store/"), ("src/**/*.py", "lib/**/*.py"), ("src/db/a.py", "lib/store/a.py")],
)
def test_a_place_with_no_file_says_where_it_went(ruling, place, expected):
    repo = ruling.repo
    commit_each(repo, {"Rule": {DECISION: decision({"forbid_text": "eval(", "in": place}), "src/db/a.py": BODY}})
    (repo.path / "src/db/a.py").unlink()
    repo.write("lib/store/a.py", BODY)
    assert [(each.violated.moved_to, each.commits) for each in explained(repo)] == [(expected, ())]
    repo.commit("Move")
    assert ([each.violated.moved_to for each in explained(repo)], culprits(repo)) == ([expected], ["Move"])


def test_a_rule_of_no_decision_is_broken_by_a_commit_only_if_it_held_before(ruling):
    commit_each(ruling.repo, {"Add": {"a.py": "SPOT\n", "b.py": ""}, "Drop": {"a.py": "\n"}})
    workspace = Ruling(ruling.repo).workspace
    found = [
        breaking_commit(workspace, read_rule({"require_text": "SPOT", "in": path}, "")) for path in ("a.py", "b.py")
    ]
    assert (found[0].subject, found[1]) == ("Drop", None)


def test_a_long_search_is_bounded_and_left_to_the_caller(ruling, monkeypatch):
    repo, paths = ruling.repo, [f"src/{number:02}.py" for number in range(FEW_FILES + 2)]
    steps = {
        "old": {DECISION: decision(NO_EVAL), **dict.fromkeys(paths, BAD)},
        "edit": dict.fromkeys(paths, "\n" + BAD),
    }
    commit_each(repo, {**steps, "new": {"src/new.py": "eval(b)\n"}})
    monkeypatch.setattr("haft.queries.rule_history._MOST_VERSIONS", FEW_FILES)
    assert culprits(repo) == ["old"] * FEW_FILES + [None, None, "new"]
    ruling.workspace.refresh(NOW)
    assert explain.with_commits(ruling.workspace, ruling.findings(), for_a_screen=True)[0].commits
    with pytest.raises(CallerNeeded):
        explain.with_commits(ruling.workspace, ruling.findings())
