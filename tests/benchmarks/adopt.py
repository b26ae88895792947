"""How good is `haft adopt`? `python -m tests.benchmarks.adopt hidden|narrowed|speed CLONE ...`.

`hidden` takes the `Affected files` lines out of a copy, and holds the proposals against them. A proposal is
right if those lines cover all its files, and a line is recalled if a proposal covers one of its files.
`narrowed` counts the commits on which any decision's bindings alert, before and after `--apply`.
"""

import re
import shutil
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from haft.adopt.replay import Replay
from haft.drift.bindings import covered_files
from haft.engine.workspace import Workspace
from haft.git.log import main_line
from haft.git.repository import Repository
from tests.benchmarks.install import build_wheel, install
from tests.sandbox import Repo, Sandbox


def opened(repo):
    workspace = Workspace(Repository(str(repo.path), repo.sandbox.env))
    workspace.refresh(0)
    return workspace


def hidden(repo):
    workspace = opened(repo)

    def files(binding):
        return set(covered_files(binding, workspace.tree.within))

    live = (case.decision for case in workspace.cases.values() if not case.retired)
    truth = {each.id: own for each in live if (own := list(filter(None, map(files, each.bindings))))}
    for file in (repo.path / ".haft/decisions").iterdir():
        file.write_text(
            re.sub(
                r"(?ms)^\*\*Affected files:\*\*[^\n]*|^<!-- haft:structured_data.*?haft:end -->", "", file.read_text()
            )
        )
    made = [
        (each["decision"], files(each["binding"]))
        for each in repo.json("adopt")["proposals"]
        if each["decision"] in truth
    ]
    right = sum(own <= set().union(*truth[name]) for name, own in made)
    recalled = [
        any(own & line for other, own in made if other == name) for name, lines in truth.items() for line in lines
    ]
    served = len({name for name, _ in made})
    return f"{right} of {len(made)} right, {sum(recalled)} of {len(recalled)} recalled, {served} of {len(truth)}"


def narrowed(repo):
    def alerting(bindings):
        workspace = opened(repo)
        replay = Replay(workspace, partial(main_line, workspace.repo))
        live = [case.decision for case in workspace.cases.values() if not case.retired]
        trials = [replay.trial(each, bindings(each)) for each in live]
        commits = {step.commit.id for trial in trials for step in trial.alerts}
        alerts = sum(len(each.alerts) for each in trials)
        return f"{len(commits)} of {max(trial.commits for trial in trials)} commits ({alerts} alerts)"

    live = (case.decision for case in opened(repo).cases.values())
    old = {each.id: set(each.bindings) for each in live}
    before = alerting(lambda each: each.bindings)
    repo.haft("adopt", "--apply", "--reason", "To replay them")
    new = alerting(lambda each: set(each.bindings) - old[each.id])
    return f"{before}, and then {alerting(lambda each: each.bindings)}; the new bindings alone {new}"


def speed(repo):
    def timed(*words):
        start = time.perf_counter()
        repo.run(*words)
        return time.perf_counter() - start

    repo.sandbox.scripts = install(repo.sandbox.directory / "venv", build_wheel(repo.sandbox.directory))
    rounds = []
    for _ in range(7):
        repo.run("rm", "-rf", ".git/haft")
        rounds.append((timed(repo.sandbox.scripts / "haft", "adopt"), timed("git", "log", "--name-status")))
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    return f"{ours:.2f} s with no cache, {ours / theirs:.2f} x git log --name-status"


def main(kind, *clones):
    for clone in map(Path, clones):
        with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
            repo = Repo(Sandbox(scratch), shutil.copytree(clone, Path(scratch, "copy"), symlinks=True))
            print(f"{clone.name}: { {'hidden': hidden, 'narrowed': narrowed, 'speed': speed}[kind](repo) }")


if __name__ == "__main__":
    main(*sys.argv[1:])
