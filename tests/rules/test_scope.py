import os

import pytest

from haft.records.set_aside import is_set_aside
from haft.rules.kinds.text import TextJudge
from tests.rules.ruling import DECISION, NOW, decision

NO_TODO = {"forbid_text": "TODO", "in": "src/"}
AT_THE_RULE = f"{DECISION}:6"


def test_it_covers_new_files_less_its_exceptions(ruling):
    ruling.change({"src/a.py": "", "lib/b.py": "TODO"})
    ruling.set_rules(NO_TODO | {"except": ["src/old/", "**/*.md"]})
    assert ruling.broken() == []
    ruling.change({"src/new/c.py": "\nTODO", "src/old/d.py": "TODO", "src/e.md": "TODO"})
    assert ruling.broken() == ["src/new/c.py:2"]
    assert ruling.workspace.report.assessments["ruled"].state == "stale"
    ruling.change({"src/new/c.py": None})
    assert ruling.broken() == []


def test_records_and_adrs_are_in_no_scope(ruling):
    ruling.change({"docs/adr/0001-no-todo.md": "# 1. No TODO\n\n## Status\n\nAccepted\n", "docs/a.md": "TODO"})
    ruling.set_rules({"forbid_text": "TODO", "in": "."})
    assert ruling.broken() == ["docs/a.md:1"]


def test_each_place_of_a_scope_needs_a_file(ruling):
    ruling.change({"src/a.py": "", "lib/b.py": ""})
    ruling.set_rules(NO_TODO | {"in": ["src/", "lib/*.py"]})
    ruling.change({"lib/b.py": None, "lib/b.js": ""})
    assert ruling.unchecked() == [AT_THE_RULE]
    ruling.change({"lib/c.py": ""})
    assert ruling.broken() == []


def test_a_scope_that_its_exceptions_empty_is_unchecked(ruling):
    ruling.change({"src/a.py": "TODO"})
    ruling.set_rules(NO_TODO | {"except": "src/"})
    assert ruling.unchecked() == [AT_THE_RULE]


def test_a_link_stands_for_a_file_outside_the_scope(ruling):
    ruling.change({"src/a.py": "TODO", "lib/b.py": ""})
    for name, target in {"inside": "a.py", "outside": "../lib/b.py", "TODO": "TODO-nowhere"}.items():
        os.symlink(target, ruling.repo.path / "src" / name)
        ruling.workspace.refresh(NOW, [f"src/{name}"])
    ruling.set_rules(NO_TODO)
    assert ruling.broken() == ["src/a.py:1"]
    ruling.change({"lib/b.py": "TODO"})
    assert ruling.broken() == ["src/a.py:1", "src/outside:1"]


def test_the_status_of_the_decision_sets_the_severity(ruling):
    ruling.change({"src/a.py": "TODO"})
    for status, severities in {"active": ["notice"], "implemented": ["error"], "deprecated": []}.items():
        ruling.set_rules(NO_TODO, status=status)
        assert [finding.severity for finding in ruling.findings()] == severities
        assert ruling.workspace.cases["ruled"].watched == (status == "implemented")


def test_an_edit_has_only_its_own_file_judged_again(ruling, monkeypatch):
    ruling.change({f"src/{number}.py": f"TODO {number}" for number in range(5)})
    ruling.set_rules(NO_TODO)
    judged = []
    monkeypatch.setattr(TextJudge, "judge", lambda _, path, answer: judged.append(path) or ())
    ruling.change({"src/3.py": "TODO again", "elsewhere.py": "TODO"})
    ruling.change({".haft/decisions/twin.md": decision(NO_TODO, name="twin")})
    assert judged == ["src/3.py"]


def test_it_covers_the_files_outside_a_sparse_checkout(repo):
    repo.write_all({DECISION: decision(NO_TODO), "src/far/a.py": "TODO"})
    repo.commit()
    repo.git("sparse-checkout", "set", ".haft", "db")
    assert [found["path"] for found in repo.findings("broken")] == ["src/far/a.py"]


def test_a_second_run_gives_the_answers_from_the_cache(repo):
    repo.write_all({DECISION: decision(NO_TODO), "src/a.py": "TODO"})
    repo.commit()
    first = repo.findings("broken")
    blob = repo.head("HEAD:src/a.py")
    (repo.path / f".git/objects/{blob[:2]}/{blob[2:]}").unlink()
    repo.git("update-index", "--skip-worktree", "src/a.py")
    repo.git("config", "core.sparseCheckout", "true")
    (repo.path / "src/a.py").unlink()
    assert first
    assert repo.findings("broken") == first


@pytest.mark.parametrize(
    ("rule", "broken"),
    [
        ({"forbid_path": "**/*.orig"}, ["src/a.orig:1"]),
        ({"forbid_path": "*.orig"}, ["src/a.orig:1"]),
        ({"forbid_path": "a.orig"}, []),
        ({"forbid_path": "*.orig", "in": "*"}, []),
        ({"require_path": "a.*"}, [AT_THE_RULE]),
        ({"forbid_path": "vendor/"}, ["vendor/b.orig:1"]),
        ({"forbid_path": "**/vendor/**"}, ["vendor/b.orig:1"]),
        ({"forbid_path": "*.orig", "in": "src/"}, ["src/a.orig:1"]),
        ({"forbid_path": "**/*.orig", "except": "src/"}, []),
        ({"forbid_path": "legacy/"}, []),
        ({"require_path": ["README.md", "src/*.orig", "vendor"]}, []),
        ({"require_path": ["README.md", "LICENSE"]}, [AT_THE_RULE]),
        ({"require_path": "**/b.orig"}, [AT_THE_RULE]),
    ],
)
def test_paths(ruling, rule, broken):
    ruling.set_rules(rule)
    ruling.change({"src/a.orig": "", "vendor/b.orig": ""})
    assert ruling.broken() == broken
    assert ruling.agrees_with_a_fresh_start()


def test_what_is_set_aside():
    aside = "vendor/a.go web/node_modules/a.js examples/a.py docs/examples/a.py tests/unit/fixtures/a.py a_pb2.py"
    own = "src/main/java/com/example/A.java src/test/java/com/example/A.java shop/vendor/models.py tests/test_a.py"
    assert [path for path in (aside + " " + own).split() if is_set_aside(path)] == aside.split()
