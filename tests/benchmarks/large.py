"""Times the commands on inputs unlike the standard fixture: `python -m tests.benchmarks.large [NAME|CLONE ...]`.

The names are those in lopsided.py. Each of those runs at its size and at a tenth of it, to show how time and memory
grow. A bound file is edited before every run, so no remembered answer is used. What a command wrote is then undone.
"""

import itertools
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks import lopsided
from tests.benchmarks.agent import agent
from tests.benchmarks.errands import BEFORE, COMMANDS, TOOLS, filled, prepare
from tests.benchmarks.install import build_wheel, install
from tests.sandbox import Repo, Sandbox

ROUNDS = 3
MOST_GROWTH = 12
_WRITTEN = (".haft", ".fpf", ".quint", ".forgeplan", ".eidolons")
# A process starts with the peak of the one that forked it, so a small one has to do that.
_PEAK = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"


class Bench:
    def __init__(self, repo):
        self.repo, self.sandbox, self.edits = repo, repo.sandbox, itertools.count()
        self.given, self.refusals = prepare(repo), {}
        self.original = repo.read(self.given["path"])
        time.sleep(1.1)
        repo.git("status")

    def timed(self, run, before=()):
        times = []
        for _ in range(ROUNDS):
            self.get_ready(before)
            start = time.perf_counter()
            run()
            times.append(time.perf_counter() - start)
            self.undo()
        return 1000 * statistics.median(times)

    def get_ready(self, before):
        for line in before:
            self.repo.haft(*filled(line.split(), self.given), status=None)
        self.repo.write(self.given["path"], f"{self.original}LIMIT = {next(self.edits)}\n")

    def undo(self):
        places = [name for name in _WRITTEN if (self.repo.path / name).exists()]
        changed = self.repo.git("--no-optional-locks", "status", "--porcelain", "-z", "-uall", "--", *places)
        for entry in changed.split("\0")[:-1]:
            if entry.startswith("??"):
                (self.repo.path / entry[3:]).unlink()
            else:
                self.repo.write(entry[3:], self.repo.git("show", f"HEAD:{entry[3:]}"))
        if changed:
            self.repo.haft("check", status=None)

    def command(self, line, *before):
        words = [self.sandbox.scripts / "haft", *filled(line.split(), self.given)]
        done = subprocess.run(
            [*before, *words], cwd=self.repo.path, env=self.sandbox.env, capture_output=True, check=False
        )
        assert b"Traceback" not in done.stderr, done.stderr
        if done.returncode not in {0, 1}:
            self.refusals[line] = done.stderr.decode().strip()
        return done

    def megabytes(self, line):
        self.get_ready(BEFORE.get(line, ()))
        peak = int(self.command(line, sys.executable, "-S", "-c", _PEAK).stdout.split()[-1]) / 1024
        self.undo()
        return peak

    def measure(self):
        """Milliseconds, or megabytes, by command and way of asking."""

        def cold():
            shutil.rmtree(self.repo.path / ".git/haft")
            self.command("check")

        found = {("check, no cache", "direct"): self.timed(cold)}
        for line in COMMANDS:
            found[line, "direct"] = self.timed(partial(self.command, line), BEFORE.get(line, ()))
            found[line, "MB"] = self.megabytes(line)
        pid = self.sandbox.use_daemon()
        self.command("status")
        for line in COMMANDS:
            found[line, "daemon"] = self.timed(partial(self.command, line), BEFORE.get(line, ()))
        with agent(self.repo) as call:
            for tool, arguments in TOOLS.items():
                found[tool, "daemon"] = self.timed(partial(call, tool, filled(arguments, self.given)))
        status = dict(line.split(":") for line in Path(f"/proc/{pid}/status").read_text().splitlines())
        found["the daemon, after all that", "MB"] = int(status["VmRSS"].split()[0]) / 1024
        self.repo.haft("daemon", "stop")
        self.sandbox.env["HAFT_DAEMON"] = "off"
        self.repo.write(self.given["path"], self.original)
        for line, said in self.refusals.items():
            print(f"`{line}` is left out, as it was refused: {said}")
        return {key: figure for key, figure in found.items() if key[0] not in self.refusals}


def measured(repo):
    figures = (bench := Bench(repo)).measure()
    shutil.rmtree(repo.path)
    shutil.rmtree(bench.given["remote"])
    return figures


def show(title, large, small=None):
    print(f"\n### {title}\n\n| Command | Direct, ms | Direct, MB | Daemon, ms |\n|---|--:|--:|--:|")
    for line in dict.fromkeys(line for line, _ in large):
        cells = []
        for key in ((line, way) for way in ("direct", "MB", "daemon")):
            cell = f"{large[key]:,.0f}" if key in large else ""
            if cell and small:
                growth = large[key] / small[key]
                cell += f" ({growth:.1f} x{' MISSED' if growth > MOST_GROWTH else ''})"
            cells.append(cell)
        print(f"| {line} | {' | '.join(cells)} |", flush=True)


def main(names):
    builders = {build.__name__: build for build in lopsided.SIZES}
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        directory = Path(scratch)
        sandbox = Sandbox(directory, install(directory / "venv", f"{build_wheel(directory)}[mcp]"))
        try:
            for name in names or builders:
                if build := builders.get(name):
                    size = lopsided.SIZES[build]
                    small, large = (measured(build(sandbox, name, each)) for each in (size // 10, size))
                    show(f"{name}: {size:,}, and in brackets the growth from {size // 10:,}", large, small)
                else:
                    copy = shutil.copytree(name, directory / "copy", symlinks=True)
                    show(Path(name).name, measured(Repo(sandbox, copy)))
        finally:
            sandbox.close()


if __name__ == "__main__":
    main(sys.argv[1:])
