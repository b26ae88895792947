"""What the hooks tell of rules, with the workspace that the daemon keeps."""

import pytest
from blake3 import blake3

from haft import writes
from haft.cli import notice_text
from haft.cli.terminal import Terminal
from haft.engine.workspace import Workspace
from haft.errors import CallerNeeded
from haft.team import gates, notice
from haft.wire import Request
from tests.rules.ruling import DECISION, NOW, decision, waiver

RULE = {"forbid_text": "eval(", "in": "src/", "hint": "Parse it."}
BAD = "a = 1\neval(a)\n"
WAIVER = ".haft/refresh/waiver.md"
LISTED = {"rule": "forbid_text", "target": "eval(", "path": "src/a.py", "hash": blake3(BAD.encode()).hexdigest()}


class Hooked:
    def __init__(self, ruling):
        self.ruling, self.repo = ruling, ruling.repo

    def commit(self, files, *options, then=None):
        self.ruling.change(files)
        self.repo.git("add", "-A")
        self.repo.git("commit", "-qm", "Change", *options)
        self.ruling.change(then or {})
        return self.hook("post-commit")

    def git(self, hook, *words):
        old = self.repo.head()
        self.repo.git(*words, "-q")
        self.ruling.workspace.refresh(NOW)
        return self.hook(hook, *((old, self.repo.head(), "1") if hook == "post-checkout" else ("0",)))

    def hook(self, name, *arguments):
        workspace = self.ruling.workspace
        try:
            told = notice.after(workspace, name, arguments, {})
        except CallerNeeded:
            workspace = Workspace(workspace.repo)
            workspace.refresh(NOW)
            told = notice.after(workspace, name, arguments, {})
        if told.memo:
            writes.replace(told.memo.path, told.memo.new)
        self.lines = notice_text.lines(Terminal(Request([], "", {})), told, workspace.catalog.decisions, name)
        return [f"{finding.path}:{finding.line}" for finding in told.broken]


@pytest.fixture
def hooked(ruling):
    made = Hooked(ruling)
    assert made.commit({DECISION: decision(RULE), "src/a.py": "a = 1\n", "src/b.py": ""}) == []
    return made


def test_each_new_violation_is_told_once(hooked):
    assert hooked.commit({"src/a.py": BAD}) == ["src/a.py:2"]
    assert hooked.lines == [
        "haft: this commit broke 1 decision",
        "",
        '  BROKEN        src/a.py:2   contains "eval("',
        "                About ruled (ruled)",
        "                Parse it.",
    ]
    assert hooked.commit({"src/a.py": "\n" + BAD}, "--amend") == []
    assert hooked.commit({"src/a.py": "eval(z)\n\n" + BAD, "src/b.py": "eval(b)\n"}) == ["src/a.py:1", "src/b.py:1"]
    assert hooked.commit({"src/b.py": None, "src/c.py": "eval(b)\n"}) == []
    assert hooked.commit({"src/c.py": ""}) == []
    assert hooked.commit({"src/c.py": "eval(b)\n"}) == ["src/c.py:1"]


def test_the_commit_is_judged_and_not_the_work_tree(hooked):
    assert hooked.commit({"src/a.py": BAD}, then={"src/a.py": "", "src/b.py": BAD}) == ["src/a.py:2"]
    assert hooked.commit({"src/b.py": "b = 1\n"}, then={"src/b.py": BAD}) == []


def test_a_new_rule_and_a_waiver_that_goes_bring_violations_too(hooked):
    assert hooked.commit({"src/a.py": BAD, WAIVER: waiver(LISTED)}) == []
    assert hooked.commit({WAIVER: None}) == ["src/a.py:2"]
    assert hooked.commit({DECISION: decision(RULE, {"forbid_text": "a = ", "in": "src/"})}) == ["src/a.py:1"]
    assert hooked.lines[0] == "haft: this commit shows that older code breaks 1 decision"


@pytest.mark.parametrize(
    "edit",
    [
        {DECISION: None},
        {DECISION: decision()},
        {DECISION: decision(RULE, status="deprecated")},
        {WAIVER: waiver(LISTED)},
    ],
)
def test_records_that_are_not_committed_silence_nothing(hooked, edit):
    assert hooked.commit({"src/a.py": BAD, ".haft/config.toml": "format = 2\n"}, then=edit) == ["src/a.py:2"]
    assert hooked.lines[0::3] == ["haft: this commit broke 1 decision", "                About ruled (ruled)"]


def test_a_waived_violation_that_moves_or_comes_back(hooked):
    assert hooked.commit({"src/a.py": BAD, WAIVER: waiver(LISTED)}) == []
    assert hooked.commit({"src/a.py": None, "src/new.py": BAD}) == []
    assert "src/new.py" in hooked.lines[0]
    assert "haft waive ruled --broken --until 2030-12-31" in hooked.lines[1]
    assert (hooked.commit({"src/new.py": None}), hooked.lines) == ([], [])
    assert hooked.commit({"src/a.py": BAD}) == ["src/a.py:2"]


def test_the_end_of_a_waiver_is_told_once(hooked):
    hooked.commit({"src/a.py": BAD, WAIVER: waiver(LISTED, until="2030-01-01")})
    assert "its waiver ended on 2030-01-01" in "".join(hooked.lines)
    assert (hooked.commit({"src/b.py": "b = 1\n"}), hooked.lines) == ([], [])


def test_branches_and_merges_repeat_nothing_unless_it_was_fixed(hooked):
    repo = hooked.repo
    main = repo.git("branch", "--show-current").strip()
    repo.git("switch", "-qc", "theirs")
    for content in (BAD, "", BAD):
        repo.write("src/a.py", content)
        repo.commit()
    repo.git("switch", "-q", main)
    assert hooked.git("post-merge", "merge", "theirs~2") == ["src/a.py:2"]
    assert hooked.git("post-checkout", "switch", "-c", "clean", "HEAD~") == []
    assert hooked.git("post-checkout", "switch", main) == []
    assert hooked.git("post-merge", "merge", "theirs~") == []
    assert hooked.git("post-merge", "merge", "theirs") == ["src/a.py:2"]


def test_twelve_lines_at_most(hooked):
    rules = {f".haft/decisions/r{number}.md": decision(RULE, name=f"r{number}") for number in range(6)}
    hooked.commit({**rules, **{f"src/f{number}.py": BAD for number in range(30)}})
    assert (hooked.lines[0], len(hooked.lines) <= 12) == ("haft: this commit broke 7 decisions", True)
    assert hooked.lines[2].startswith("  BROKEN")


def test_a_push_is_stopped_only_by_what_neither_the_team_nor_the_branch_has(hooked):
    repo, start = hooked.repo, hooked.repo.head()
    repo.git("remote", "add", "origin", ".")
    repo.git("update-ref", "refs/remotes/origin/main", start)
    hooked.commit({"src/a.py": BAD})
    pushed = repo.head()
    hooked.commit({"src/b.py": BAD})
    opened = type(hooked.ruling.workspace.repo)(str(repo.path), repo.sandbox.env)
    [(_, errors)] = gates.new_errors(opened, "origin", f"HEAD {repo.head()} refs/heads/work {pushed}", NOW)
    assert [finding.path for finding in errors] == ["src/b.py"]
