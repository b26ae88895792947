"""Prints the speed table: `python -m tests.benchmarks.speed [N ...]`.

Each figure is the ratio of two medians of whole processes, timed in turns, for an installed wheel.
"""

import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks import fixture
from tests.benchmarks.agent import agent
from tests.benchmarks.install import build_wheel, install
from tests.sandbox import PROJECT, Sandbox, evidence, record

QUICK_ROUNDS, SLOW_ROUNDS = 41, 9
SIZES = (50, 1000, 10_000)


class Table:
    def add(self, label, size, ms, ratio, target, *, is_missed=False):
        figure = "" if ms is None else f"{ms:.1f}"
        print(f"| {label} | {size:,} | {figure} | {ratio} | {target} |{' MISSED' * is_missed}", flush=True)

    def add_memory(self, size, megabytes, remark):
        self.add("The daemon", size, None, f"{megabytes} MB {remark}", "250 MB")

    def next_round(self):
        """Called before each round of timing."""


class Bench:
    def __init__(self, sandbox, size, table):
        self.sandbox, self.size, self.table = sandbox, size, table
        self.repo = fixture.build(sandbox, f"fixture-{size}", size)
        self.haft = str(sandbox.scripts / "haft")
        self.python = ("python -c pass", [str(sandbox.scripts / "python"), "-c", "pass"])
        self.git_status = ("git status", ["git", "status"])
        self.edits = itertools.count()

    def time(self, command):
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.repo.path, env=self.sandbox.env, capture_output=True, check=False)
        elapsed = time.perf_counter() - start
        assert done.returncode in {0, 1}, done.stderr
        self.output = done.stdout + done.stderr
        return elapsed

    def report(self, label, times, unit, unit_times, target):
        ours, theirs = statistics.median(times), statistics.median(unit_times)
        ratio = ours / theirs
        self.table.add(label, self.size, ours * 1000, f"{ratio:.2f} x `{unit}`", target, is_missed=ratio > target)

    def compare(self, label, words, unit, target, *, before=lambda: None, rounds=QUICK_ROUNDS):
        times, unit_times = [], []
        for _ in range(rounds):
            self.table.next_round()
            unit_times.append(self.time(unit[1]))
            before()
            times.append(self.time([self.haft, *words]))
        self.report(label, times, unit[0], unit_times, target)

    def edit(self):
        """Change a file that has not been changed yet."""
        number = next(self.edits)
        self.edited = fixture.source_path(number % self.size, number // self.size)
        with (self.repo.path / self.edited).open("a") as file:
            file.write(f"LIMIT = {number}\n")

    def restore(self):
        self.repo.git("checkout", "-q", "--", ".")
        time.sleep(1.1)
        self.repo.git("status")

    def without_daemon(self):
        self.sandbox.env["HAFT_DAEMON"] = "off"
        self.repo.haft("check")
        cache = self.repo.path / ".git/haft"

        def forget_reply():
            (cache / "reply").unlink(missing_ok=True)

        warm, repeated = "`check`, no daemon, warm cache, no stored reply", "`check`, no daemon, repeating its reply"
        if self.size <= 50:
            self.compare(warm, ["check"], self.python, 12, before=forget_reply)
            self.compare(repeated, ["check"], self.python, 12)
            return
        target = 7 if self.size < 10_000 else 4
        self.compare(warm, ["check"], self.git_status, target, before=forget_reply, rounds=SLOW_ROUNDS)
        self.compare(repeated, ["check"], self.git_status, target, rounds=SLOW_ROUNDS)
        self.compare(
            "`check`, no daemon, no cache",
            ["check"],
            self.git_status,
            15,
            before=lambda: shutil.rmtree(cache),
            rounds=SLOW_ROUNDS,
        )

    def with_daemon(self):
        pid = self.sandbox.use_daemon()
        if self.size <= 1000:
            self.sync()
        self.repo.haft("status")
        decision = self.repo.json("why", fixture.source_path(0, 9))["decisions"][0]["id"]
        views = {"check": [], "status": [], "why": [fixture.source_path(7)]}
        if self.size <= 1000:
            views |= {"score": [decision], "score --all": [], "score --all --json": [], "decay": [], "stale": []}
            views |= {"blindspots": [], "coverage": [], "coverage --json": [], "status --at 2099-01-01": []}
        for view, arguments in views.items():
            words = [*view.split(), *arguments]
            self.compare(f"`{view}`, daemon", words, self.python, 2)
            self.compare(f"`{view}`, daemon, straight after an edit", words, self.python, 2, before=self.edit)
            self.restore()
        question = "why did we take choice number 4242, and was it the simplest that met the constraints?"
        self.compare("`recall`, daemon", ["recall", question], self.python, 5)
        self.agent()
        self.hooks()
        for label, words in (
            ("decide", ["decide", "One more", "--file", fixture.source_path(3), "--implemented"]),
            ("measure", ["measure", decision, "--verdict", "accepted"]),
        ):
            self.compare(f"`{label}`, daemon", words, self.python, 15)
        self.footprint(pid)
        self.repo.haft("daemon", "stop")

    def agent(self):
        """From writing a request to `haft mcp` until its answer is read."""
        with agent(self.repo) as call:
            for tool, given in {"haft_check": {}, "haft_why": {"paths": [fixture.source_path(7)]}}.items():
                times, unit_times = [], []
                for _ in range(QUICK_ROUNDS):
                    self.table.next_round()
                    unit_times.append(self.time(self.python[1]))
                    start = time.perf_counter()
                    call(tool, given)
                    times.append(time.perf_counter() - start)
                self.report(f"`{tool}` over MCP, daemon", times, self.python[0], unit_times, 2)

    def hooks(self):
        """The hooks are timed as git runs them, before and after a commit whose drift they have to tell."""
        self.repo.haft("hooks", "install")
        times, unit_times = [], []
        for _ in range(QUICK_ROUNDS):
            self.table.next_round()
            unit_times.append(self.time(self.python[1]))
            self.edit()
            self.repo.git("add", self.edited)
            before = self.time([str(self.repo.path / ".git/hooks/pre-commit")])
            self.repo.git("-c", "core.hooksPath=/dev/null", "commit", "-qm", "Edit")
            times.append(before + self.time([str(self.repo.path / ".git/hooks/post-commit")]))
            assert self.edited.encode() in self.output, self.output
        self.report("The hooks of a commit, daemon", times, self.python[0], unit_times, 3)

    def sync(self):
        """With nothing to do. What is reported is the time beyond that of a `git fetch`."""
        remote = self.repo.clone(f"remote-{self.size}.git", "--bare")
        self.repo.git("remote", "add", "origin", remote.path)
        self.repo.git("push", "-qu", "origin", "main")
        times, unit_times = [], []
        for _ in range(SLOW_ROUNDS):
            self.table.next_round()
            unit_times.append(self.time(self.python[1]))
            times.append(self.time([self.haft, "sync", "--push"]) - self.time(["git", "fetch"]))
        self.report("`sync --push` with nothing to do, less a `git fetch`", times, self.python[0], unit_times, 30)

    def footprint(self, pid):
        def cpu_seconds():
            return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

        time.sleep(2)
        before = cpu_seconds()
        time.sleep(5)
        status = dict(line.split(":") for line in Path(f"/proc/{pid}/status").read_text().splitlines())
        now, peak = (int(status[key].split()[0]) // 1024 for key in ("VmRSS", "VmHWM"))
        idle = f"{cpu_seconds() - before:.2f} s of CPU in 5 s idle"
        self.table.add_memory(self.size, now, f"(peak {peak}); {idle}")


def chain(sandbox, table):
    """Scoring is linear if a dependency chain ten times as long takes about ten times as long."""
    medians = []
    for length in (1000, 10_000):
        files = {}
        for n in range(length):
            files[f".haft/decisions/d{n}.md"] = record(
                f"d{n}", status="active", extra=f"depends_on: d{n + 1}\n" * (n < length - 1)
            )
            files[f".haft/evidence/e{n}.md"] = evidence(f"d{n}", level=2 if n == length - 1 else 3)
        repo, times = sandbox.repo(f"chain-{length}", files), []
        for _ in range(SLOW_ROUNDS):
            table.next_round()
            start = time.perf_counter()
            assert repo.json("score", "d0", env={"HAFT_DAEMON": "off"})["r_eff"] == 0.9
            times.append(time.perf_counter() - start)
        medians.append(statistics.median(times))
    ratio = f"{medians[1] / medians[0]:.2f} x a chain of 1,000"
    table.add("`score` of a dependency chain, no daemon", 10_000, medians[1] * 1000, ratio, 12)


def measure(table, sizes, source=PROJECT):
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        directory = Path(scratch)
        sandbox = Sandbox(directory, install(directory / "venv", f"{build_wheel(directory, source)}[mcp]"))
        try:
            for size in sizes:
                bench = Bench(sandbox, size, table)
                bench.without_daemon()
                if size > 50:
                    bench.with_daemon()
            chain(sandbox, table)
        finally:
            sandbox.close()


if __name__ == "__main__":
    print("| Operation | Decisions | ms | Ratio | Target |\n|---|--:|--:|---|--:|")
    measure(Table(), [int(size) for size in sys.argv[1:]] or SIZES)
