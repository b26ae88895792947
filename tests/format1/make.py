"""How the samples were made: `python -m tests.format1.make`.

They stand for what users have stored, so they are never made again. A new format gets a folder of its own.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from tests.format1.frozen import SAMPLES, files, keep
from tests.sandbox import PROJECT, Sandbox

URL = "https://example.com/shop.git"
VERDICT = (PROJECT / "tests/reasoning/verdict.md").read_text()
CONFIG = """format = 1
decision_days = 400
evidence_days = 200
adr_dirs = ["design"]
recall = true
require_gate = 2999-01-01

[sync]
push = false
branch = "records"
team_branch = "main"
"""
ADR = '---\nfiles: ["db/", "notes.txt"]\n---\n# 1. Migrate forwards only\n\n## Status\n\nAccepted\n'
REPORT = '<testsuite><testcase classname="tests.test_cache" name="test_p95"/></testsuite>\n'


def code(repo):
    sources = {f"src/{name}": content for name, content in files("code").items()}
    repo.write_all(sources)
    repo.decide("Whole files", "src/")
    repo.decide("Symbols", *(f"{path}#total" for path in sources))


def reviews(repo):
    """A move, a deletion, an unbinding, a name that is not UTF-8, and two reviews whose lines merge."""
    repo.write("lib/list.txt", "".join(f"line {number}\n" for number in range(12)))
    repo.write_all({"lib/old.txt": "It moves.\n", "lib/gone.txt": "It goes.\n", "odd/caf\udce9.txt": "Latin-1\n"})
    name = repo.decide("Reviewed", "lib/list.txt", "lib/old.txt", "lib/gone.txt", "odd/", "notes.txt")
    repo.commit()
    repo.git("mv", "lib/old.txt", "lib/new.txt")
    repo.git("rm", "-qr", "lib/gone.txt", "odd")
    repo.haft("accept", name, "--reason", "Tidied", "--agent", "claude")
    repo.write("notes.txt", "Other notes\n")
    repo.haft("unbind", name, "notes.txt", "--reason", "Not code")
    repo.commit()
    repo.git("branch", "other")
    for branch, line in (("other", "line 2\n"), ("main", "line 9\n")):
        repo.git("switch", "-q", branch)
        repo.edit("lib/list.txt", line, line.upper())
        repo.haft("accept", "lib/list.txt", "--reason", f"On {branch}")
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "other")


def lifecycle(repo):
    old, dropped, base = (repo.decide(title, implemented=False) for title in ("Replaced", "Dropped", "Foundation"))
    repo.haft("bind", old, "db/")
    repo.haft("unbind", old, "db/", "--reason", "Never built")
    repo.haft("measure", base, "--verdict", "partial", "--valid-until", "2031-01-01")
    options = "--file", "db/**/*.sql", "--implemented", "--valid-until", "2029-01-01", "--depends-on", base
    name = repo.json("decide", 'Cache: "quotes" #1', *options, "--reason", "Café", "--reversal", "Prices go live")["id"]
    repo.haft("claim", name, "P95 under 100 ms", "--verify-after", "2029-06-01", "--test", "tests/test_cache.py")
    claim = repo.json("claim", name, "Nine hits in ten", "--verify-after", "2029-06-01")["id"]
    repo.sandbox.top.write("report.xml", REPORT)
    repo.haft("evidence", "import", "../report.xml")

    def evidence(title, verdict):
        options = "--verdict", verdict, "--cl", "3", "--type", "benchmark", "--valid-until", "2029-01-01"
        return repo.json("evidence", "add", name, title, *options)["id"]

    repo.haft("deprecate", evidence("Mistaken", "refutes"), "--reason", "The wrong build")
    renewed = repo.json("renew", evidence("Load test", "weakens"), "--verdict", "supports", "--until", "2029-01-01")
    repo.haft("tag", renewed["id"], "source_tier=T2")
    repo.haft("waive", renewed["id"], "--until", "2032-01-01", "--reason", "No rig")
    repo.haft("waive", name, "--claim", claim, "--until", "2033-01-01", "--reason", "No traffic yet")
    repo.haft("renew", name, "--until", "2034-01-01", "--reason", "Still right")
    repo.haft("tag", name, "speed")
    repo.haft("link", name, dropped)
    repo.haft("supersede", old, "--by", name, "--reason", "Better")
    repo.haft("deprecate", dropped, "--reason", "Not needed")
    repo.haft("audit", name, "--nih", "clear: weighed")
    repo.haft("reopen", base, "--reason", "Only partly true")
    repo.haft("note", "Round half to even", "--reason", "As banks do")
    repo.haft("bind", "0001-migrate", "lib/new.txt")
    repo.haft("unbind", "0001-migrate", "notes.txt", "--reason", "Not code")
    repo.haft("baseline", "0001-migrate")
    repo.haft("tag", "0001-migrate", "storage")


def reasoning(repo):
    framing = "--signal", "P95 is 900 ms", "--constraint", "No new vendor", "--acceptance", "P95 under 100 ms"
    problem = repo.json("frame", "Quotes are slow", *framing, "--criterion", "latency:min")["id"]
    repo.haft("explore", problem, "--variant", "Redis", "One more service", "--variant", "Memory", "Cold starts")
    repo.haft("compare", problem, "--criterion", "reach:max")
    cells = ("Redis", "latency", "4"), ("Redis", "reach", "9"), ("Memory", "latency", "0.5"), ("Memory", "reach", "1")
    repo.haft("compare", problem, *(word for cell in cells for word in ("--score", *cell)))
    repo.haft("decide", "Redis", "--problem", problem, "--counter-argument", "It costs", "--verify-after", "2035-01-01")
    repo.haft("hypothesis", "new", "Queue in files", "--context", "queue")
    repo.haft("hypothesis", "verify", "in-files", "--verdict", "fail", "--note", "No locks")
    repo.haft("hypothesis", "new", "Queue in SQL", "--context", "queue", "--scope", "Exports")
    repo.haft("hypothesis", "verify", "in-sql", "--verdict", "pass")
    repo.haft("hypothesis", "validate", "in-sql", "--verdict", "pass", "--evidence", "900 jobs a second", "--cl", "2")
    repo.haft("audit", "in-sql")
    decision = repo.json("decide", "Gated", "--hypothesis", "in-sql")
    before = repo.read(decision["path"])
    repo.write(decision["path"], before + VERDICT.replace("| Ambiguity shift | clear |", "| Ambiguity shift | |"))
    repo.haft("gate", decision["id"], status=1)
    repo.write(decision["path"], before + VERDICT)
    repo.haft("emit", decision["id"])


def host(sandbox, repo):
    sandbox.top.git("config", "--global", f"url.{repo.path.as_uri()}.insteadOf", URL)
    program(sandbox, "notify-send", "")
    repo.write("lib/new.txt", "Drift\n")
    repo.commit()
    sandbox.top.haft("repos", "add", URL, "--ref", "main", "--cron", "0 6 * * 1-5", "--notify", "desktop")
    sandbox.top.haft("repos", "scan", status=1)
    repo.edit(".haft/config.toml", "recall = true", "recall = false")
    repo.haft("list")
    for pattern in (".config/haft/*.toml", "**/repos/*.toml", "**/repos/*/*.json", "**/recall/p*/*"):
        for file in sandbox.home.glob(pattern):
            keep("home", file.relative_to(sandbox.home).as_posix(), file.read_bytes())


def journal(sandbox):
    """It exists only while sync runs git, so a `git` on the PATH takes the copy."""
    _, one, two = sandbox.team({".haft/decisions/d.md": "---\ntitle: Shared\ntags: [old]\n---\n"}, "one", "two")
    one.haft("tag", "d", "theirs")
    one.haft("sync", "--push")
    two.haft("tag", "d", "ours")
    program(sandbox, "git", f'cp .git/haft-sync.json .. 2>/dev/null; exec {shutil.which("git")} "$@"')
    two.haft("sync")
    keep("git", "haft-sync.json", (sandbox.directory / "haft-sync.json").read_bytes())


def program(sandbox, name, script):
    sandbox.top.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")
    (sandbox.directory / "bin" / name).chmod(0o755)
    sandbox.env["PATH"] = f"{sandbox.directory}/bin:{sandbox.env['PATH']}"


def main(sandbox):
    repo = sandbox.repo("shop", {"design/0001-migrate.md": ADR, "db/1/up.sql": "SELECT 1;\n", "notes.txt": "Notes\n"})
    repo.haft("init", "--no-hooks")
    repo.write(".haft/config.toml", CONFIG)
    for part in (code, reviews, lifecycle, reasoning):
        part(repo)
    for file, content in repo.snapshot().items():
        if content is not None and file.parent.name != "src":
            keep("repo", file.relative_to(repo.path).as_posix(), content)
    host(sandbox, repo)
    journal(sandbox)


if __name__ == "__main__":
    if (SAMPLES / "repo").exists():
        sys.exit("The samples are there already, and are frozen.")
    # The recall list holds the repository's path, which should not be a random one.
    scratch = Path(tempfile.gettempdir(), "format1")
    scratch.mkdir()
    try:
        main(Sandbox(scratch))
    finally:
        shutil.rmtree(scratch)
