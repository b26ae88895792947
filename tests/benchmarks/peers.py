"""haft, staledocs and doorstop on the same work: `python -m tests.benchmarks.peers [N]`.

Each gets its own copy of the standard fixture, with N documents tied to ten files each, and has to find the one file
that was edited. The peers come from PyPI.
"""

import json
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks import fixture
from tests.benchmarks.install import build_wheel, install
from tests.sandbox import Repo, Sandbox

STALEDOCS, DOORSTOP = "staledocs==2.1.0", "doorstop==3.2"
ROUNDS = 5
EDITED = fixture.source_path(7, 3)

# doorstop stores the hash of each file that an item refers to, and leaves comparing it to such an extension.
_VALIDATOR = """from doorstop import DoorstopError

def item_validator(item):
    for reference in item.references or ():
        if reference.get("sha") not in (None, item._hash_reference(reference["path"])):
            yield DoorstopError(reference["path"] + " has changed")
"""


# Its command line acknowledges one document at a time, and checks them all for each.
_ACKNOWLEDGE = """from pathlib import Path
from staledocs import cli, engine

root = Path.cwd()
config = cli._load_config(root)
resolved = cli._resolve(root, config)
for pair in resolved.pairs:
    engine.ack_pair(root, pair, note="Read", cfg=config, repo_files=resolved.source_files)
"""


def files_of(number):
    return [fixture.source_path(number, file) for file in range(fixture.FILES_EACH)]


def only_the_code(repo, name):
    copy = repo.sandbox.repo(name)
    shutil.copytree(repo.path / "src", copy.path / "src")
    return copy


def staledocs(repo: Repo, size, program):
    pairs = [{"doc": f"docs/{number}.md", "code": files_of(number)} for number in range(size)]
    repo.write_all({pair["doc"]: f"# A choice\n\n{fixture.REASON}" for pair in pairs})
    settings = {"version": 1, "gate": "strict", "source": {"include": ["src/**"]}, "docs": {"include": ["docs/*.md"]}}
    repo.write(".staledocs.yaml", json.dumps({**settings, "pairs": pairs}))
    repo.commit()
    repo.run(program, "ack", "--config", "-m", "Start")
    repo.run(program.with_name("python"), "-c", _ACKNOWLEDGE)
    return [program, "check", "--json"]


def doorstop(repo: Repo, size, program):
    extensions = {"item_sha_required": True, "item_validator": "validator.py"}
    settings = {"digits": 5, "itemformat": "yaml", "prefix": "DEC", "sep": ""}
    repo.write("reqs/.doorstop.yml", json.dumps({"settings": settings, "extensions": extensions}))
    repo.write("reqs/validator.py", _VALIDATOR)
    for number in range(size):
        references = [{"path": path, "type": "file"} for path in files_of(number)]
        item = {"active": True, "normative": True, "level": number + 1, "text": fixture.REASON}
        repo.write(f"reqs/DEC{number + 1:05}.yml", json.dumps({**item, "references": references}))
    repo.commit()
    repo.run(program, "--force", "review", "all")
    return [program, "--force", "--no-reformat", "--no-child-check"]


def main(size=200):
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        directory = Path(scratch)
        sandbox = Sandbox(directory, install(directory / "venv", build_wheel(directory)))
        peers = install(directory / "peers", STALEDOCS, DOORSTOP, pinned=False)
        ours = fixture.build(sandbox, "ours", size)
        check = [sandbox.scripts / "haft", "check"]
        sandbox.use_daemon()
        runs = {
            "haft, daemon": (ours, check, {}),
            "haft, no daemon": (ours, check, {"HAFT_DAEMON": "off"}),
            "haft, no daemon, no cache": (ours.clone("cold"), check, {"HAFT_DAEMON": "off"}),
        }
        for label, prepare in {STALEDOCS: staledocs, DOORSTOP: doorstop}.items():
            repo = only_the_code(ours, prepare.__name__)
            runs[label.replace("==", " ")] = (repo, prepare(repo, size, peers / prepare.__name__), {})
            repo.commit()
        try:
            times = measure(runs)
        finally:
            sandbox.close()
    print("| Tool | ms | Times as long as haft with the daemon |\n|---|--:|--:|")
    for label, seconds in times.items():
        print(f"| {label} | {seconds * 1000:,.0f} | {seconds / times['haft, daemon']:,.1f} |")


def measure(runs):
    time.sleep(1.1)
    for repo, command, env in runs.values():
        repo.git("status")
        repo.run(*command, env=env)
    times = {label: [] for label in runs}
    for number in range(ROUNDS):
        for label, (repo, command, env) in runs.items():
            repo.write(EDITED, f"LIMIT = {number}\n")
            if "no cache" in label:
                shutil.rmtree(repo.path / ".git/haft")
            start = time.perf_counter()
            done = repo.run(*command, env=env, status=1)
            times[label].append(time.perf_counter() - start)
            assert EDITED in done.stdout + done.stderr, label
    return {label: statistics.median(own) for label, own in times.items()}


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
