"""Compares the speed table with another commit's: `python -m tests.benchmarks.against COMMIT [N ...]`.

Each version has its own installation, fixture and daemon. They take turns round by round, so that a change in the
machine's speed affects both alike.
"""

import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks import speed
from tests.sandbox import PROJECT


class Side(speed.Table):
    """One version's figures. Its thread runs only while it has the turn."""

    def __init__(self, source):
        self.source, self.figures = source, {}
        self.turn, self.other, self.is_done = threading.Semaphore(0), None, False

    def add(self, label, size, ms, ratio, target, *, is_missed=False):
        self.figures[label, size] = ms, ratio

    def add_memory(self, size, megabytes, remark):
        self.figures["The daemon, in MB", size] = megabytes, remark

    def next_round(self):
        if not self.other.is_done:
            self.other.turn.release()
            self.turn.acquire()

    def run(self, sizes):
        self.turn.acquire()
        try:
            speed.measure(self, sizes, self.source)
        finally:
            self.is_done = True
            self.other.turn.release()


def main(commit, sizes):
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as checkout:
        archive = subprocess.run(["git", "archive", commit], cwd=PROJECT, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", checkout], input=archive, check=True)
        then, now = Side(checkout), Side(PROJECT)
        then.other, now.other = now, then
        then.turn.release()
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(Side.run, (then, now), (sizes, sizes)))
    print(f"| Operation | Decisions | {commit}, ms | Now, ms | Now / then | Ratio now |\n|---|--:|--:|--:|--:|---|")
    for (label, size), (figure, ratio) in now.figures.items():
        earlier, _ = then.figures[label, size]
        print(f"| {label} | {size:,} | {earlier:.1f} | {figure:.1f} | {figure / earlier:.2f} | {ratio} |")


if __name__ == "__main__":
    main(sys.argv[1], [int(size) for size in sys.argv[2:]] or speed.SIZES)
