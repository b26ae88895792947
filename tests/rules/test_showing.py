"""Rules in what the commands print, in sync, and on the build host."""

import json

import pytest

from haft.board import rows
from haft.cli import advice, findings_text
from haft.cli.terminal import Terminal
from haft.queries import explain
from haft.queries.why import with_rules
from haft.report import forge, summary
from haft.report.page.content import content
from haft.repos import digest
from haft.repos.store import Heard, Result, Status
from haft.rules.sentences import sentence
from haft.team.sync.readiness import Readiness
from haft.wire import Request
from tests.rules.ruling import DECISION, Ruling, decision, waiver
from tests.sandbox import record

RULE = {"forbid_text": "eval(", "in": "src/", "hint": "Parse it."}
WAIVER = ".haft/refresh/waiver.md"
TERMINAL = Terminal(Request([], "", {}))


def listed(path, count=1):
    return {"rule": "forbid_text", "target": "eval(", "path": path, "count": count}


def screen(ruling):
    workspace = ruling.workspace
    found = [each for each in workspace.findings(workspace.report) if each.violated or each.is_drift]
    headline = summary.headline(found, workspace.report.watch)
    steps = [command for _, command in advice.summary_steps(TERMINAL, found, workspace.report.watch)]
    lines = findings_text.listing(TERMINAL, found, workspace.catalog.decisions, 20)
    return headline, [" ".join(line.split()) for line in lines[1:]], steps


def test_what_is_broken_comes_before_drift(ruling):
    ruling.change({"a.py": "A = 1\n", ".haft/decisions/bound.md": record("bound", "a.py")})
    ruling.repo.commit()
    ruling.change({"a.py": "A = 2\n", "src/z.py": "eval(a)\n\neval(b)\n", DECISION: decision(RULE)})
    headline, lines, steps = screen(ruling)
    assert headline.startswith("1 decision broken in 2 places, 1 file drifted under 1 decision")
    assert lines[:5] == [
        'BROKEN src/z.py:1 contains "eval("',
        'BROKEN src/z.py:3 contains "eval("',
        "About ruled (ruled)",
        "Parse it.",
        "MODIFIED a.py A",
    ]
    assert (steps[0], steps[-1]) == ("haft show ruled", 'haft accept a.py --reason "..."')
    workspace = ruling.workspace
    first = next(forge.annotations(workspace.findings(workspace.report), workspace.catalog.decisions))
    assert (first.startswith("::error file=src/z.py,line=1,"), first.endswith("Parse it.")) == (True, True)


def test_very_many_violations_give_a_count_and_the_waived_ones_a_line(ruling):
    ruling.change({"src/a.py": "eval(a)\n" * 5000, DECISION: decision(RULE)})
    headline, lines, _ = screen(ruling)
    assert (headline.partition(";")[0], lines[10]) == ("1 decision broken", "... and 4990 more: haft check --all")
    ruling.change({WAIVER: waiver(listed("src/a.py", 5000))})
    headline, lines, steps = screen(ruling)
    assert (lines, steps) == (["waived 5000 violations of 1 decision: haft check --all"], [])
    ruling.change({"src/b.py": "eval(b)\n"})
    assert screen(ruling)[1] == ['BROKEN src/b.py:1 contains "eval("', "About ruled (ruled)", "Parse it.", *lines]


def test_a_decision_that_is_not_built_is_not_told_to_bind_code(ruling):
    ruling.change({"src/a.py": "eval(a)\n", DECISION: decision(RULE, status="active")})
    headline, lines, steps = screen(ruling)
    assert lines == ['broken src/a.py:1 contains "eval("', "About ruled (ruled), not implemented yet"]
    assert ("bind" in headline, steps) == (False, ["haft baseline ID"])


def test_the_commands(sandbox):
    repo = sandbox.repo(files={"src/a.py": "a = 1\n", DECISION: decision(RULE)})
    repo.write("src/a.py", "eval(a)\n")
    repo.commit("Break it")
    shown = repo.decision("ruled")
    assert [rule["state"] for rule in shown["rules"]] == ["broken"]
    assert shown["findings"][0]["commits"][0]["subject"] == "Break it"
    why = repo.json("why", "src/not_yet.py", "README.md")
    assert ([each["governs"] for each in why["decisions"]], len(why["rules"])) == ([["src/not_yet.py"]], 1)
    assert "never clears" in repo.haft("accept", "ruled", "--reason", "Fine").stdout
    assert "never clears" in repo.refuses("accept", "src/a.py", "--reason", "Fine")
    assert repo.json("status")["coverage"]["percent"] == 100

    def agent(event):
        given = {"hook_event_name": event, "session_id": "1", "tool_input": {"file_path": "src/a.py"}}
        return repo.haft("agent-hook", input=json.dumps(given)).stdout

    assert ("Parse it." in agent("PreToolUse"), "BROKEN src/a.py:1" in agent("PostToolUse")) == (True, True)
    repo.write("src/a.py", "\neval(a)\n")
    assert agent("PostToolUse") == ""


def test_the_board_and_the_report_put_what_is_broken_first(ruling):
    ruling.change({"a.py": "A = 1\n", ".haft/decisions/bound.md": record("bound", "a.py"), DECISION: decision(RULE)})
    ruling.repo.commit()
    ruling.change({"a.py": "A = 2\n", "src/z.py": "eval(a)\n"})
    workspace = ruling.workspace
    first, second = rows.sheet(workspace, workspace.report, "attention", "").rows[:2]
    assert first.cells == ("BROKEN", 'src/z.py:1 contains "eval("', "About ruled")
    assert (first.is_broken, first.drifted, second.drifted) == (True, "", "a.py")
    page = content(workspace, workspace.report, "shop")
    assert [(each["label"], each["hint"]) for each in page["findings"][:2]] == [
        ("BROKEN", "Parse it."),
        ("MODIFIED", ""),
    ]
    assert [rule["state"] for each in page["decisions"] for rule in each["rules"]] == ["broken"]


def test_a_sparse_partial_clone_says_how_to_fetch_what_rules_cover(sandbox):
    origin = sandbox.repo(files={"src/a.py": "eval(a)\n", DECISION: decision(RULE)})
    origin.git("config", "uploadpack.allowFilter", "true")
    clone = origin.clone("clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "add", ".haft")
    ruling = Ruling(clone)
    assert ruling.unchecked() == ["src/a.py:1"]
    assert "haft check --ref HEAD" in clone.haft("check", status=1).stdout
    assert [each["kind"] for each in clone.errors("--ref", "HEAD")] == ["broken"]
    ruling.change({})
    assert ruling.broken() == ["src/a.py:1"]


@pytest.mark.parametrize(
    ("committed", "files", "expected"),
    [
        ("eval(a)\n", {"src/a.py": ""}, [DECISION]),
        ("eval(a)\n", {"src/a.py": "\neval(a)\n"}, []),
        ("eval(a)\n", {WAIVER: waiver(listed("src/a.py"))}, []),
        ("", {"src/a.py": "a = 1\n"}, []),
        ("", {"src/a.py": "eval(a)\n", WAIVER: waiver(listed("src/a.py"))}, [DECISION, WAIVER]),
    ],
)
def test_sync_holds_back_a_rule_or_a_waiver_that_is_ahead_of_its_code(sandbox, committed, files, expected):
    repo = sandbox.repo(files={"src/a.py": committed, DECISION: record("ruled")})
    repo.write_all({DECISION: decision(RULE), **files})
    records = [path for path in (DECISION, *files) if path.startswith(".haft")]
    invalid, waiting = Readiness(Ruling(repo).workspace, repo.head()).sort_out(records)
    assert (invalid, sorted(waiting)) == ({}, expected)


def test_a_digest_tells_of_each_violation_once(sandbox):
    repo = sandbox.repo(files={"src/keep.py": "", DECISION: decision(RULE)})
    body = "".join(f"value_{number} = 1\n" for number in range(9))
    heard = Heard()

    def scan(path, text):
        nonlocal heard
        repo.write(path, text)
        repo.commit()
        workspace = Ruling(repo).workspace
        found = explain.with_commits(workspace, explain.findings(workspace, workspace.report))
        result = Result(build="1", live=1, summary={"watched": 1}, findings=found)
        message, heard = digest.compose("shop", Status(), result, heard)
        return message and [line.partition(" contains")[0] for line in message.body.split("\n")[:-1]]

    scan("src/a.py", body)
    assert scan("src/a.py", body + "eval(a)\n") == ["New:", "- BROKEN src/a.py:10"]
    assert scan("src/a.py", f"\n\n{body}eval(a)\n") is None
    assert scan("src/a.py", f"eval(b)\n{body}eval(a)\n") == ["New:", "- BROKEN src/a.py:1"]
    (repo.path / "src/a.py").unlink()
    assert scan("src/b.py", f"eval(b)\n{body}eval(a)\n") is None
    assert scan("src/many.py", "eval(c)\n" * 2000) == ["New:", "- BROKEN src/b.py:1"]
    assert scan("src/b.py", "") is None
    assert scan("src/many.py", "eval(c)\n") is None
    assert scan("src/many.py", "") == ["Resolved:", "- BROKEN src/many.py"]


def test_why_gives_the_rules_of_an_incoming_decision(ruling):
    ruling.change({"src/a.py": "eval(a)\n", DECISION: decision({"forbid_text": "eval(", "in": "src/a.py"})})
    incoming = ruling.workspace.catalog.cases["ruled"]
    ruling.change({DECISION: None})
    workspace = ruling.workspace
    [(_, _, [outcome])] = with_rules(workspace, workspace.report, "src/a.py", [incoming])
    assert sentence(outcome.rule) == 'src/a.py does not contain "eval("'
    assert [finding.severity for finding in outcome.findings] == ["notice"]
    assert with_rules(workspace, workspace.report, "README.md", [incoming]) == []
