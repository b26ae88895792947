"""Rules against import-linter, ast-grep and dependency-cruiser: `python -m tests.benchmarks.rules [ROW...]`.

The code is Django's and that of the npm package `effect`. They and the peers come from PyPI and npm. Both sides have
to find the same before they are timed. Each figure is a ratio of medians of whole processes, which take turns.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.install import build_wheel, install
from tests.rules.ruling import decision
from tests.sandbox import Repo, Sandbox

FROM_PYPI = ("import-linter==2.18", "ast-grep-cli==0.51.4", "django==6.1.4")
FROM_NPM = ("dependency-cruiser@18.9.1", "typescript@7.1.2", "effect@4.2.3")
DIRECT = {"HAFT_DAEMON": "off"}
COLUMNS = ("No cache", "Warm, no daemon, nothing changed", "No daemon, after an edit", "Daemon, after an edit")

# ast-grep follows no imports, so these are calls that Django always writes in full.
TWENTY_CALLS = """
    pickle.loads pickle.load marshal.loads yaml.load eval exec breakpoint os.system os.popen os.remove
    subprocess.call subprocess.Popen tempfile.mktemp shutil.rmtree time.sleep os.makedirs socket.socket
    pdb.set_trace sys.exit os.chmod
""".split()  # noqa: SIM905

_CONTRACT = """[importlinter]
root_package = django

[importlinter:contract:1]
name = Utilities do not import the database
type = forbidden
source_modules = django.utils
forbidden_modules = django.db
allow_indirect_imports = true
"""


class Row(NamedTuple):
    title: str
    peer: str
    code: str
    rules: list[dict]
    edited: str
    """A file with a violation, so that an edit has it parsed again."""
    targets: tuple[int, int, None, int]
    """One for each column. A run with no daemon after an edit has none."""


def call_rules(calls):
    return [{"forbid_call": call, "in": "django/**/*.py"} for call in calls]


ROWS = {
    "import": Row(
        "`django/utils/` does not import `django.db`",
        "import-linter",
        "django",
        [{"forbid_import": "django.db", "in": "django/utils/"}],
        "django/utils/choices.py",
        (2, 3, None, 15),
    ),
    "call": Row(
        "One forbidden call, everywhere",
        "ast-grep",
        "django",
        call_rules(TWENTY_CALLS[:1]),
        "django/core/cache/backends/locmem.py",
        (2, 5, None, 30),
    ),
    "calls": Row(
        "Twenty forbidden calls",
        "ast-grep",
        "django",
        call_rules(TWENTY_CALLS),
        "django/core/cache/backends/locmem.py",
        (1, 5, None, 30),
    ),
    "effect": Row(
        "One forbidden import in `effect`",
        "dependency-cruiser",
        "effect",
        [{"forbid_import": "src/sql/", "in": "src/"}],
        "src/cluster/SqlRunnerStorage.ts",
        (10, 4, None, 100),
    ),
}
MANY = "many"


class Peer(NamedTuple):
    cold: list
    warm: list
    found: Counter
    """Its violations, by file."""


def import_linter(repo, row, tools):
    repo.write(".importlinter", _CONTRACT)
    program = tools / "python/bin/lint-imports"
    # Its own copy of Django comes after the working directory on its path.
    report = repo.run(program, "--no-cache", status=1).stdout
    lines = re.findall(r"^- +(\S+) ->\s+\S+\s+\(([^)]+)\)", report, re.MULTILINE)
    found = Counter(f"{module.replace('.', '/')}.py" for module, numbers in lines for _ in numbers.split(","))
    return Peer([program, "--no-cache"], [program], found)


def ast_grep(repo, row, tools):
    patterns = [f"{rule['forbid_call']}($$$)" for rule in row.rules]
    rules = [{"id": f"r{n}", "language": "python", "rule": {"pattern": each}} for n, each in enumerate(patterns)]
    repo.write("rules.yml", "\n---\n".join(map(json.dumps, rules)))
    command = [tools / "python/bin/ast-grep", "scan", "--rule", "rules.yml", "--json=compact", "django"]
    return Peer(command, command, Counter(each["file"] for each in json.loads(repo.run(*command).stdout)))


def dependency_cruiser(repo, row, tools):
    rule = {"name": "sql", "severity": "error", "from": {"pathNot": "^src/sql/"}, "to": {"path": "^src/sql/"}}
    options = {"tsPreCompilationDeps": True, "doNotFollow": {"path": "node_modules"}}
    repo.write(".dependency-cruiser.json", json.dumps({"forbidden": [rule], "options": options}))
    repo.commit()
    command = [shutil.which("node"), (tools / "node_modules/.bin/depcruise").resolve(), "src"]
    warm = [*command, "--cache"]
    pairs = re.findall(r"error sql: (\S+)\s+→\s+(\S+)", repo.run(*warm, status=None).stdout)
    return Peer(command, warm, Counter(importer for importer, _ in pairs))


PEERS = {"import-linter": import_linter, "ast-grep": ast_grep, "dependency-cruiser": dependency_cruiser}


def prepare(tools):
    """Install haft anew, and the peers and the code unless they are there."""
    shutil.rmtree(tools / "haft", ignore_errors=True)
    shutil.rmtree(tools / "wheel", ignore_errors=True)
    install(tools / "haft", build_wheel(tools / "wheel"))
    if not (tools / "python").exists():
        install(tools / "python", *FROM_PYPI, pinned=False)
    if not (tools / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", tools, *FROM_NPM], check=True)


def checkout(sandbox, tools, code, rules):
    repo = sandbox.repo(f"repo{time.monotonic_ns()}")
    if code == "django":
        source = next(tools.glob("python/lib/*/site-packages/django"))
        shutil.copytree(source, repo.path / "django", ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copytree(tools / "node_modules/effect/src", repo.path / "src")
        shutil.copy(tools / "node_modules/effect/package.json", repo.path)
    repo.write(".gitignore", "node_modules\n.import_linter_cache\n")
    repo.write(".haft/config.toml", "format = 2\n")
    repo.write_all({f".haft/decisions/r{n}.md": decision(rule, name=f"r{n}") for n, rule in enumerate(rules)})
    return repo


def settle(repo):
    repo.commit()
    # `haft decide --implemented` would have recorded this.
    repo.haft("baseline", "--all", env=DIRECT)
    repo.commit()
    # Git rereads every file that is as new as its index.
    time.sleep(1.1)
    repo.git("status")


def errors(repo):
    return [finding for finding in repo.json("check", env=DIRECT)["findings"] if finding["severity"] == "error"]


def seconds(repo: Repo, command, env=None):
    start = time.perf_counter()
    done = repo.run(*command, env=env, status=None)
    elapsed = time.perf_counter() - start
    assert "Traceback" not in done.stderr, done.stderr
    return elapsed


def medians(rounds, *runs):
    return [statistics.median(times) for times in zip(*([run() for run in runs] for _ in range(rounds)), strict=True)]


def edit(repo, path):
    mark = "#" if path.endswith(".py") else "//"
    repo.write(path, f"{repo.read(path)}{mark} {time.monotonic_ns()}\n")


def compare(sandbox, tools, row, rounds):
    repo = checkout(sandbox, tools, row.code, row.rules)
    peer = PEERS[row.peer](repo, row, tools)
    settle(repo)
    findings = errors(repo)
    assert {finding["kind"] for finding in findings} == {"broken"}, findings
    found = Counter(finding["path"] for finding in findings)
    # dependency-cruiser counts two statements that import one file as one.
    assert found.keys() == peer.found.keys() if row.code == "effect" else found == peer.found, (
        found - peer.found,
        peer.found - found,
    )
    assert row.edited in found
    check = [sandbox.scripts / "haft", "check"]

    def cold():
        shutil.rmtree(repo.path / ".git/haft")
        return seconds(repo, check, DIRECT)

    def after_an_edit(env=None):
        edit(repo, row.edited)
        return seconds(repo, check, env)

    pairs = [medians(rounds, cold, lambda: seconds(repo, peer.cold))]
    seconds(repo, peer.warm)
    pairs.append(medians(rounds, lambda: seconds(repo, check, DIRECT), lambda: seconds(repo, peer.warm)))
    # Those runs repeated the last reply. From here on the engine has to work.
    pairs.append(medians(rounds, lambda: after_an_edit(DIRECT), lambda: seconds(repo, peer.warm)))
    warm_up(repo, after_an_edit)
    # The peer comes after haft, which has just seen the same edit. The daemon is idle by then.
    pairs.append(medians(rounds, after_an_edit, lambda: seconds(repo, peer.warm)))
    cells = [cell(*pair, target) for pair, target in zip(pairs, row.targets, strict=True)]
    print(f"| {row.title} | {row.peer} | {found.total()} | {' | '.join(cells)} |", flush=True)


def cell(ours, theirs, target):
    aim = f"target {target}" if target else "no target"
    return f"{theirs / ours:.1f} ({aim}; {ours * 1000:,.0f} and {theirs * 1000:,.0f} ms)"


def warm_up(repo, run):
    repo.sandbox.use_daemon()
    for _ in range(3):
        run()


def mixed_rules():
    """200 rules of all the kinds that read files. They hold, as a project's rules do on most days."""
    parts = ["core", "db", "forms", "http", "template", "urls", "utils", "views", "contrib", "test"]
    rules = []
    for number in range(40):
        scope = "django/" if number % 2 else f"django/{parts[number // 2 % len(parts)]}/"
        rules += [
            {"forbid_import": f"vendor{number}", "in": scope},
            {"forbid_call": f"legacy.call{number}", "in": scope},
            {"forbid_text": f"DO NOT SHIP {number}", "in": scope},
            {"forbid_pattern": f"secret{number}[0-9]+", "in": scope},
        ]
    rules += [{"forbid_dependency": f"vendor{number}"} for number in range(15)]
    rules += [{"forbid_path": f"**/*.tmp{number}"} for number in range(15)]
    setting = "django/conf/global_settings.py#SESSION_COOKIE_AGE"
    return rules + [{"require_value": setting, "min": number} for number in range(10)]


def many(sandbox, tools, rounds):
    repo = checkout(sandbox, tools, "django", mixed_rules())
    repo.write("requirements.txt", "asgiref\n")
    settle(repo)
    check = [sandbox.scripts / "haft", "check"]
    first = seconds(repo, check, DIRECT)
    assert not errors(repo)

    def after_an_edit():
        edit(repo, "django/core/cache/backends/locmem.py")
        return seconds(repo, check)

    warm_up(repo, after_an_edit)
    ours, python = medians(rounds, after_an_edit, lambda: seconds(repo, [sandbox.scripts / "python", "-c", "pass"]))
    print(
        f"\n`check` through the daemon after an edit, with 200 rules: {ours / python:.2f} x `python -c pass`"
        f" (target 1.5; {ours * 1000:.1f} and {python * 1000:.1f} ms). With no cache it takes {first:.1f} s."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", choices=[*ROWS, MANY])
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--tools", type=Path, help="keep what is installed in this directory")
    parser.add_argument("--installed", action="store_true", help="take haft too as it is in --tools")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        tools = (options.tools or Path(scratch, "tools")).resolve()
        if not options.installed:
            prepare(tools)
        print(f"Times faster than the peer\n\n| Rules | Peer | Found by both | {' | '.join(COLUMNS)} |")
        print("|---|---|--:|" + "--:|" * len(COLUMNS))
        for name in options.rows or [*ROWS, MANY]:
            Path(scratch, name).mkdir()
            sandbox = Sandbox(Path(scratch, name), tools / "haft/bin")
            try:
                if name == MANY:
                    many(sandbox, tools, options.rounds * 5)
                else:
                    compare(sandbox, tools, ROWS[name], options.rounds)
            finally:
                sandbox.close()


if __name__ == "__main__":
    sys.exit(main())
