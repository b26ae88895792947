"""Times the board and the report: `python -m tests.benchmarks.screens [N] [FOLDER FOR PICTURES]`."""

import statistics
import sys
import tempfile
import time

from tests.benchmarks import fixture
from tests.benchmarks.install import build_wheel, install
from tests.pictures import photograph
from tests.sandbox import Sandbox
from tests.screens import browse, terminal

_EMPTY = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Ready")
Empty().run()
"""


def first_screen(repo, command, text):
    start = time.perf_counter()
    with terminal(repo, *command) as screen:
        while text not in screen.text():
            time.sleep(0.01)
        return time.perf_counter() - start


def main(size="10000", pictures=None):
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        sandbox = Sandbox(scratch)
        sandbox.scripts = install(sandbox.directory / "venv", build_wheel(sandbox.directory))
        repo, board = fixture.build(sandbox, "fixture", int(size)), (sandbox.scripts / "haft", "board")
        for number in range(0, int(size), 20):
            repo.write(path := fixture.source_path(number), repo.read(path) + "LIMIT = 1\n")
        sandbox.use_daemon()
        try:
            repo.haft("status")
            empty = (sandbox.scripts / "python", "-c", _EMPTY)
            rounds = [(first_screen(repo, board, "MODIFIED"), first_screen(repo, empty, "Ready")) for _ in range(7)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            print(f"The board's first rows: {ours:.2f} s, {ours / theirs:.2f} x an empty Textual app")
            start = time.perf_counter()
            repo.haft("report", "--output", "../r.html")
            print(f"The report: {time.perf_counter() - start:.1f} s, {len(repo.read('../r.html')) / 1e6:.1f} MB")
            (found,) = browse(repo, "../r.html", {"search": f"choice-{int(size) - 1}-"})
            assert "Decisions 1\n" in found["text"]
            print(f"It loads in {found['load_ms']:.0f} ms, and the first search takes {found['ms']:.0f} ms")
            if pictures:
                browse(repo, "../r.html", {"picture": f"{pictures}/report.png"})
                with terminal(repo, *board) as screen:
                    screen.shows("+LIMIT")
                    photograph(repo, screen, f"{pictures}/board.png")
        finally:
            sandbox.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
