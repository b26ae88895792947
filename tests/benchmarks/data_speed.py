"""Times the commands on data files: `python -m tests.benchmarks.data_speed COMMIT`.

An edit to a manifest is timed through the daemon, on the standard fixture. A large lock file and a directory of data
are timed in turns with the haft of another commit.
"""

import itertools
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.install import build_wheel, install
from tests.benchmarks.speed import Bench, Table
from tests.sandbox import PROJECT, Sandbox

_DEPENDENCIES = 60
_BOUND = 10
_ROUNDS = 15
# The file, its start, a dependency, its end, and a dependency's key.
_MANIFESTS = [
    ("package.json", '{"dependencies": {\n', '  "dep{}": "^1.0.0",\n', '  "end": "1"\n}}\n', "dependencies.dep{}"),
    ("Cargo.toml", "[dependencies]\n", 'dep{} = {{ version = "1.0.0", optional = true }}\n', "", "dependencies.dep{}"),
    ("compose.yml", "services:\n", "  dep{}:\n    image: app:1.0.0\n", "", "services.dep{}"),
    ("pom.xml", "<project>\n", "  <dep{0}><version>1.0.0</version></dep{0}>\n", "</project>\n", "project.dep{}"),
    ("main.tf", "", 'module "dep{}" {{\n  version = "1.0.0"\n}}\n', "", "module.dep{}"),
]


def manifests(sandbox):
    bench = Bench(sandbox, 1000, Table())
    sandbox.use_daemon()
    for name, start, dependency, end, key in _MANIFESTS:
        text = start + "".join(map(dependency.format, range(_DEPENDENCIES))) + end
        bench.repo.write(name, text)
        for binding in (name, *(f"{name}#{key.format(number)}" for number in range(_BOUND))):
            bench.repo.decide("Why", binding)
        bench.repo.commit()

        def edit(name=name, text=text):
            bench.repo.write(name, text.replace("1.0.0", f"2.{next(bench.edits)}", 1))

        bench.compare(f"`check`, daemon, straight after an edit to {name}", ["check"], bench.python, 1.5, before=edit)
        assert b'" -> "' in bench.output, bench.output
        bench.restore()


def _lock(entries, version):
    package = {"version": f"1.{version}", "resolved": "x" * 70, "integrity": "y" * 90}
    return json.dumps({"packages": {f"node_modules/p{number}": package for number in range(entries)}}, indent=2)


def _timed(repo, *words):
    start = time.perf_counter()
    repo.haft(*words, status=None)
    return time.perf_counter() - start


def _in_turns(label, repos, step, rounds=_ROUNDS):
    times = [[step(repo) for repo in repos] for _ in range(rounds)]
    ours, theirs = (statistics.median(column) * 1000 for column in zip(*times, strict=True))
    print(f"| {label} | {ours:.0f} ms | {theirs:.0f} ms | {ours / theirs:.2f} |", flush=True)


def against(sandboxes):
    versions = itertools.count(1)
    for label, entries in (("5 MB", 19_000), ("500 KB", 1900)):
        repos = [each.repo(f"lock-{entries}", {"web/package-lock.json": _lock(entries, 0)}) for each in sandboxes]
        for repo in repos:
            repo.decide("Why", "web/")
            repo.commit()

        def check(repo, entries=entries):
            repo.write("web/package-lock.json", _lock(entries, 0).replace("1.0", f"1.{next(versions)}", 1))
            return _timed(repo, "check")

        def scan(repo, check=check):
            check(repo)
            repo.commit()
            return _timed(repo, "scan")

        _in_turns(f"`check` after an edit to a lock file of {label}", repos, check)
        _in_turns(f"`scan` after a commit to a lock file of {label}", repos, scan, 5)

    def decide(repo):
        shutil.rmtree(repo.path / ".haft", ignore_errors=True)
        shutil.rmtree(repo.path / ".git/haft", ignore_errors=True)
        return _timed(repo, "decide", "Why", "--file", "data/", "--implemented")

    files = {f"data/{number}.json": _lock(40, number) for number in range(2000)}
    repos = [each.repo("data", files) for each in sandboxes]
    _in_turns("`decide` on 2,000 JSON files of 10 KB", repos, decide, 5)


def main(commit):
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        checkout = Path(scratch, "checkout")
        checkout.mkdir()
        archive = subprocess.run(["git", "archive", commit], cwd=PROJECT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", checkout], input=archive, check=True)
        sandboxes = []
        for name, source in (("ours", PROJECT), ("theirs", checkout)):
            directory = Path(scratch, name)
            directory.mkdir()
            sandboxes.append(Sandbox(directory, install(directory / "venv", build_wheel(directory, source))))
        try:
            print(f"| With no daemon | This tree | {commit} | Ratio |\n|---|--:|--:|--:|")
            against(sandboxes)
            print("\n| Operation | Decisions | ms | Ratio | Target |\n|---|--:|--:|---|--:|")
            manifests(sandboxes[0])
        finally:
            sandboxes[0].close()


if __name__ == "__main__":
    main(sys.argv[1])
