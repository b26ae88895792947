"""A call of every command and MCP tool, and the records that those calls need."""

import shlex

from tests.sandbox import PROJECT, evidence

COMMANDS = [
    *("status", "check", "check --json", "check --since HEAD", "check --ref HEAD", "check --format sarif", "scan"),
    *("list", "show {id}", "why {path}", "diff", "diff {path}", "recall about", "report --output {scratch}/page.html"),
    *("board --json", "review --json", "score --all", "decay", "stale", "blindspots", "coverage", "adopt", "doctor"),
    *("decide More --file {path} --implemented", "bind {id} elsewhere/", "unbind {id} {binding} --reason Gone"),
    *("rule add {id} forbid-text FIXME --in .", "rule list", "rule remove {rule} --reason Gone"),
    *("baseline --all", "accept {path} --reason Fine", "accept --all --reason Fine", "measure {id} --verdict accepted"),
    *("claim {id} Fast --verify-after 2099-01-01", "tag {id} hot", "link {id} {other} --relation depends_on"),
    *("evidence add {id} Load --verdict supports --cl 2 --type benchmark", "evidence import {scratch}/junit.xml"),
    *("waive old-test --until 2099-01-01 --reason Later", "renew old-test --verdict supports"),
    *("supersede {id} --by {other} --reason Better", "deprecate {id} --reason Gone", "reopen {id} --reason Slow"),
    *("note Small", "frame Slow", "explore {problem} --variant Disk Slow", "compare {problem} --criterion cost:min"),
    *("hypothesis new Maybe", "hypothesis verify {new} --verdict pass", "hypothesis list", "audit {id}"),
    "hypothesis validate {verified} --verdict pass --evidence Ran --cl 3",
    *("gate {verdict}", "emit {verdict}", "envelope verify {envelope}", "sync", "sync --push", "init --no-hooks"),
    *("hooks install", "hooks status", "hooks run post-commit", "hooks uninstall", "daemon status", "completion fish"),
    *("repos add {remote}", "repos scan", "repos list", "repos show {remote}", "repos report --output {scratch}/pages"),
    "repos remove {remote}",
]
BEFORE = {
    "hooks install": ["hooks uninstall"],
    "hooks uninstall": ["hooks install"],
    "repos scan": ["repos remove {remote}", "repos add {remote}"],
    "repos remove {remote}": ["repos add {remote}"],
}
"""What has to run first, untimed, for a command to have work to do."""
LEFT_OUT = {"daemon start", "daemon stop", "daemon run", "daemon install", "demo", "mcp"}
"""These read no repository of the user's. `mcp` is timed by its tools."""
TOOLS = {
    "haft_status": {},
    "haft_check": {},
    "haft_why": {"paths": ["{path}"]},
    "haft_show": {"id": "{id}"},
    "haft_diff": {},
    "haft_recall": {"text": "about"},
    "haft_frame": {"title": "Slow", "signal": "It is slow"},
    "haft_explore": {"problem": "{problem}", "variants": [{"name": "Disk", "weakest_link": "Slow"}]},
    "haft_compare": {"problem": "{problem}", "criteria": ["cost:min"]},
    "haft_decide": {"title": "More", "reason": "Why not", "files": ["{path}"], "implemented": True},
    "haft_note": {"title": "Small"},
    "haft_baseline": {"id": "{other}", "files": ["{path}"]},
    "haft_accept": {"targets": ["{path}"], "reason": "Fine"},
    "haft_rule": {"action": "try", "id": "{id}", "kind": "forbid-dependency", "targets": ["left-pad"]},
    "haft_measure": {"id": "{id}", "verdict": "accepted", "note": "It works"},
    "haft_settle": {"action": "deprecate", "id": "{id}", "reason": "Gone"},
    "haft_hypothesis": {"action": "verify", "subject": "{new}", "verdict": "pass"},
    "haft_audit": {"id": "{id}"},
    "haft_gate": {"action": "gate", "target": "{verdict}"},
}


def filled(value, given):
    if isinstance(value, dict):
        return {key: filled(each, given) for key, each in value.items()}
    if isinstance(value, list):
        return [filled(each, given) for each in value]
    return value.format(**given) if isinstance(value, str) else value


def prepare(repo):
    """Commits the records, and gives the repository a remote. Returns what the calls' placeholders stand for."""
    live = [each for each in repo.json("list")["decisions"] if each["state"] in {"active", "stale"}]
    bound = ((each["id"], binding) for each in live for binding in each["bindings"] if binding[0] != ".")
    name, binding, path = next((*pair, path) for pair in bound for path in repo.git("ls-files", pair[1]).split())
    scratch = repo.sandbox.directory
    given = {"id": name, "binding": binding, "path": path, "scratch": scratch, "verdict": "verdict.md"}
    given["remote"] = repo.path.with_name(f"{repo.path.name}-remote.git")

    def run(line):
        return repo.json(*filled(shlex.split(line), given))

    run("init --no-hooks")
    given["other"] = run("decide Other")["id"]
    given["rule"] = run("rule add {other} forbid-path **/*.orig")["id"]
    given["problem"] = run("frame Costly")["id"]
    given["new"], given["verified"] = (run(f"hypothesis new {title}")["id"] for title in ("One", "Two"))
    repo.write(".haft/evidence/old.md", evidence(given["other"], extra="id: old-test\nvalid_until: 2001-01-01\n"))
    run("hypothesis verify {verified} --verdict pass")
    run("explore {problem} --variant Memory Small --variant Network Far")
    run("claim {other} Works --verify-after 2099-01-01 --test tests/test_it.py::test_it")
    (scratch / "junit.xml").write_text('<testsuite><testcase classname="tests.test_it" name="test_it"/></testsuite>')
    repo.write("handed.md", text := (PROJECT / "tests/reasoning/verdict.md").read_text())
    repo.write(given["verdict"], text)
    given["envelope"] = run("emit handed.md")["envelope"]
    repo.git("checkout", "-qB", "main")
    repo.commit("Add the records")

    remote = given["remote"]
    repo.git("init", "-q", "--bare", remote)
    (remote / "objects/info/alternates").write_text(f"{repo.path}/.git/objects\n")
    repo.git("push", "-q", remote, "+refs/remotes/origin/*:refs/heads/*", "^refs/remotes/origin/HEAD", status=None)
    repo.git("config", "remote.origin.url", remote)
    repo.git("config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*")
    repo.git("push", "-qfu", "origin", "HEAD")
    repo.git("-C", remote, "symbolic-ref", "HEAD", "refs/heads/main")
    return given
