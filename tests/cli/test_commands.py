import json
import os
import pty
import subprocess
import termios

import click
import pytest

from haft.cli import main
from haft.cli.commands import MODULES
from tests.sandbox import evidence, record


def commands(group, above=()):
    for name, command in group.commands.items():
        yield (*above, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*above, name))


main.load(*MODULES.values())


@pytest.mark.parametrize("words", sorted(commands(main.root)), ids=" ".join)
def test_help_has_json_and_an_example(sandbox, words):
    shown = sandbox.top.haft(*words, "--help").stdout
    assert "--json" in shown
    assert f"haft {' '.join(words)}" in shown.partition("Example:")[2]


@pytest.mark.usefixtures("either_host")
def test_the_loop_as_a_transcript(repo):
    assert "Hooks installed: post-commit" in repo.haft("init").stdout
    assert repo.haft("check").stdout.startswith("No decisions yet.")
    assert repo.json("init")["written"] == []
    made = repo.json("decide", "Cache quotes", "--file", "src/cache.py", "--implemented", "--reason", "It is slow.")
    tag = made["id"][-8:]
    assert repo.json("status")["uncommitted"] == sorted([*made["written"], ".haft/config.toml"])
    assert repo.commit() == ""
    repo.write("src/cache.py", "# src/cache.py\nLIMIT = 2\n")
    drift = f"  MODIFIED      src/cache.py   LIMIT\n                Cache quotes ({tag})\n"
    steps = '\n  See why:     haft diff\n  Still true?  haft accept src/cache.py --reason "..."\n'
    assert repo.commit() == f"haft: this commit changed code under 1 decision\n\n{drift}{steps}"
    assert repo.haft("check", status=1).stdout == (
        f"1 file drifted under 1 decision, 1 notice; 1 of 1 decision is watched\n\n{drift}"
        f"  blind spot    1 implemented decision has no evidence: haft blindspots\n{steps}"
    )
    assert "-LIMIT = 1\n+LIMIT = 2\n" in repo.haft("diff", tag).stdout
    assert repo.haft("why", "src/cache.py").stdout.splitlines()[1:3] == [
        f"  stale    Cache quotes ({tag})",
        "           It is slow.",
    ]
    assert "haft diff src/cache.py" in repo.json("scan", status=1)["findings"][0]["actions"]
    assert "haft diff src/cache.py" in repo.haft("scan", status=1).stdout
    assert "git add .haft/baselines/base-" in repo.haft("accept", tag, "--reason", "Still cached").stdout
    repo.haft("measure", tag, "--verdict", "accepted")
    assert repo.haft("check").stdout == "All is well: no drift; 1 of 1 decision is watched\n"
    assert "review of src/cache.py by Tester: Still cached" in repo.haft("show", tag).stdout


def test_json_has_the_fields_that_scripts_rely_on(repo):
    name = repo.decide("Cache", "src/cache.py")
    repo.write("src/cache.py", "2")
    checked = repo.json("check", status=1, cwd="src")
    assert checked == json.loads(repo.haft("check", "--format", "json", status=1).stdout)
    (finding,) = [found for found in checked["findings"] if found["severity"] == "error"]
    assert finding.pop("message")
    assert finding == {
        "kind": "modified",
        "severity": "error",
        "decision": name,
        "path": "src/cache.py",
        "change": "material",
        "symbols": ["LIMIT"],
    }
    (decision,) = repo.json("list")["decisions"]
    assert (
        decision.items()
        >= {
            "id": name,
            "title": "Cache",
            "path": f".haft/decisions/{name}.md",
            "state": "stale",
            "implemented": True,
            "shipped": None,
            "baseline": "recorded",
            "bindings": ["src/cache.py"],
        }.items()
    )


def test_states(repo):
    repo.write_all(
        {
            ".haft/decisions/idea.md": record("idea", "src/cache.py", status="active"),
            ".haft/decisions/gone.md": record("gone", "src/cache.py", status="deprecated"),
            ".haft/decisions/old.md": record("old", "src/cache.py"),
            ".haft/decisions/new.md": record("new", "src/retry.py", extra="supersedes: [old]\n"),
        }
    )
    repo.commit()
    repo.write("src/cache.py", "2")
    repo.haft("measure", "new", "--verdict", "failed")
    repo.haft("measure", "new", "--verdict", "accepted")
    listed = {each["id"]: (each["state"], each["shipped"]) for each in repo.json("list")["decisions"]}
    assert listed == {
        "idea": ("pending", None),
        "gone": ("deprecated", None),
        "old": ("superseded", None),
        "new": ("active", "accepted"),
    }
    assert repo.findings() == []
    assert [each["id"] for each in repo.json("list", "--state", "shipped")["decisions"]] == ["new"]
    assert [each["id"] for each in repo.json("why", "src")["decisions"]] == ["idea", "new"]
    assert "deprecated" in repo.refuses("measure", "gone", "--verdict", "accepted")


@pytest.mark.parametrize("zone", ["UTC", "Pacific/Kiritimati", "America/Los_Angeles"])
def test_a_bare_date_lasts_to_the_end_of_its_utc_day_everywhere(repo, zone):
    repo.haft("decide", "Brief", "--valid-until", "2030-06-01", env={"TZ": zone})
    states = [
        repo.json("list", "--at", at, env={"TZ": zone})["decisions"][0]["state"]
        for at in ("2030-06-01T23:59:59", "2030-06-02")
    ]
    assert states == ["pending", "stale"]


def test_title_and_note_read_back_the_same(repo):
    title = '[db] Fix #12: "now"'
    name = repo.decide(title, "src/cache.py")
    item = repo.json("measure", name, "--verdict", "accepted", "--note", "verdict: failed\nTwo lines\n")["id"]
    assert repo.decision(name)["title"] == title
    shown = repo.json("show", item)
    assert (shown["verdict"], "verdict: failed\nTwo lines\n" in shown["body"]) == ("accepted", True)


def test_with_only_notices_text_json_and_status_agree(repo):
    repo.decide("Later", "src/later.py", "src/cache.py")
    assert repo.haft("check").stdout.startswith("All is well")
    summary = repo.json("check", status=0)["summary"]
    assert (summary["errors"], summary["notices"] > 0) == (0, True)


def test_a_broken_record_is_a_finding_and_the_others_are_checked(repo):
    name = repo.decide("Cache", "src/cache.py")
    repo.write_all(
        {
            "src/cache.py": "2",
            ".haft/decisions/bad.md": record("bad", status="actve"),
            ".haft/evidence/typo.md": f"---\ndecision: {name}\nverdict: refuts\n---\n",
            ".haft/evidence/lost.md": evidence("nobody", "refutes"),
            ".haft/decisions/copy.md": repo.read(f".haft/decisions/{name}.md"),
        }
    )
    assert [(found["path"], found["line"]) for found in repo.findings("invalid_record")] == [
        (".haft/decisions/bad.md", 4),
        (".haft/decisions/copy.md", 1),
        (f".haft/decisions/{name}.md", 1),
        (".haft/evidence/lost.md", 2),
        (".haft/evidence/typo.md", 3),
    ]
    assert repo.drift() == [("modified", "src/cache.py")]
    assert "share the id" in repo.refuses("bind", name, "db/")
    assert "bad.md:4" in repo.refuses("show", "bad")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("measure", "dec-thre", "--verdict", "accepted"), 'no decision has "dec-thre"'),
        (("measure", "dec-", "--verdict", "accepted"), "dec-one, dec-two"),
        (("measure", "", "--verdict", "accepted"), "no decision"),
        (("measure", "one", "--verdict", "fine"), "accepted"),
        (("measure", "one", "--verdict", "failed", "--claim", "x"), "no claims"),
        (("decide", "T", "--valid-until", "next spring"), "is not a date"),
        (("decide", "T", "--valid-until", "03/04/2027"), "could be"),
        (("decide", "T", "--depends-on", "nothing"), "no decision"),
        (("decide", " "), "empty"),
        (("decide", "T", "--file", "../outside.py"), "outside the work tree"),
        (("bind", "one", "/etc/passwd"), "outside the work tree"),
        (("bind", "one", ".haft/config.toml"), "not code"),
        (("unbind", "one", "src/retry.py"), "not a binding"),
        (("accept", "src/cache.py"), "--reason"),
        (("accept", "--reason", "x"), "--all"),
        (("accept", "db/2027/one.sql", "--reason", "x"), "no implemented decision"),
        (("why", ".."), "outside the work tree"),
        (("check", "--at", "2027-02-30"), "is not a date"),
        (("-C", "nowhere", "check"), "no such directory"),
        (("chek",), "check"),
        (("evidence", "add", "one", "T", "--verdict", "refuts", "--cl", "3", "--type", "test"), "refutes"),
        (("evidence", "add", "one", "T", "--verdict", "refutes", "--cl", "7", "--type", "test"), "0 to 3"),
        (("evidence", "add", "one", "T", "--verdict", "refutes", "--cl", "3", "--type", "a | b"), "one word"),
        (("evidence", "import", "none.xml"), "not a file"),
        (("evidence", "import", "src/cache.py"), "src/cache.py:1: the report is not XML"),
        (("claim", "one", "Fast", "--verify-after", "soon"), "is not a date"),
        (("supersede", "one", "--by", "nothing", "--reason", "x"), "no decision"),
        (("supersede", "one", "--by", "one", "--reason", "x"), "itself"),
        (("deprecate", "one"), "--reason"),
        (("waive", "one", "--until", "2001-01-01", "--reason", "x"), "not in the future"),
        (("waive", "one", "--until", "2999-01-01", "--reason", ""), "empty"),
        (("renew", "one"), "reason"),
        (("tag", "one", "source_tier=T9"), "source tier"),
        (("link", "one", "one"), "itself"),
        (("score",), "--all"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(repo, words, cause):
    repo.write_all({f".haft/decisions/{name}.md": record(name, "src/cache.py") for name in ("dec-one", "dec-two")})
    assert cause in repo.refuses(*words)


@pytest.mark.usefixtures("either_host")
def test_outside_a_repository(sandbox):
    assert "not in a git work tree" in sandbox.top.refuses("check")
    assert set(sandbox.top.json("list", status=2)) == {"error", "hint"}


def test_a_newer_format_is_refused(repo):
    repo.write(".haft/config.toml", "format = 3\n")
    assert "Upgrade haft" in repo.refuses("check")


@pytest.mark.usefixtures("either_host")
def test_views_leave_git_as_it_was(repo):
    repo.write_all({".haft/decisions/hand.md": record("hand", "src/"), "src/cache.py": "2"})
    os.utime(repo.path / "src/retry.py", (1, 1))
    before = repo.snapshot(), (repo.path / ".git/index").read_bytes()
    for words in (
        ["status"],
        ["check"],
        ["scan"],
        ["list"],
        ["show", "hand"],
        ["why", "src"],
        ["diff"],
        ["coverage"],
        ["decay"],
    ):
        repo.haft(*words)
    assert (repo.snapshot(), (repo.path / ".git/index").read_bytes()) == before


def test_text_fits_a_screen_and_all_lifts_the_limit(repo):
    repo.decide("Source", "src/")
    repo.write_all({f"src/new{number}.py": "" for number in range(60)})
    assert len(repo.haft("status").stdout.splitlines()) <= 24
    assert len(repo.haft("check", status=1).stdout.splitlines()) <= 40
    assert repo.haft("check", "--all", status=1).stdout.count("ADDED") == 60


def test_paths_are_shown_from_the_current_directory_and_quoted(repo):
    repo.write("src/a $(b).py", "1")
    repo.haft("decide", "Odd", "--file", "a $(b).py", "--implemented", cwd="src")
    repo.write("src/a $(b).py", "2")
    assert "haft accept '../src/a $(b).py' --reason" in repo.haft("-C", "db", "check", status=1).stdout


@pytest.mark.usefixtures("either_host")
@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_on_a_terminal_only_hafts_own_colours_appear(repo, env, coloured):
    repo.decide("Clear \x1b[2J the screen", "src/cache.py")
    repo.write("src/cache.py", "\x1b]0;title\x07")
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 80))
    subprocess.run(["haft", "diff"], cwd=repo.path, env=repo.sandbox.env | env, stdout=device, check=True)
    shown = os.read(screen, 65536)
    os.close(screen)
    os.close(device)
    assert (b"\x1b[31m" in shown, b"\x1b[2J" in shown, b"\x1b]" in shown) == (coloured, False, False)


def test_the_demo_shows_the_loop_and_leaves_nothing(sandbox):
    before = sandbox.top.snapshot()
    shown = sandbox.top.haft("demo", env={"TMPDIR": str(sandbox.directory), "HAFT_DAEMON": None}).stdout
    assert shown.index("BROKEN") < shown.index("MODIFIED") < shown.index("Accepted") < shown.index("All is well")
    assert sandbox.top.snapshot() == before
