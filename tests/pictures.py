"""Makes the manual's pictures from `haft demo`: `python -m tests.pictures`. It needs tmux and Chromium."""

import io
import tempfile
import time

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from haft.records import dates
from tests.sandbox import PROJECT, Repo, Sandbox
from tests.screens import browse, terminal

_PAGE = """<meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin: 16px; background: {background}">
<pre style="margin: 0; color: {foreground}; font: 16px/19px 'DejaVu Sans Mono', monospace">{code}</pre>"""


def photograph(repo, screen, picture):
    painted = screen.text("-e").rstrip()
    console = Console(record=True, width=80, file=io.StringIO(), force_terminal=True, color_system="truecolor")
    console.print(Text.from_ansi(painted))
    repo.write("../screen.html", console.export_html(theme=MONOKAI, code_format=_PAGE, inline_styles=True))
    browse(repo, "../screen.html", {"width": 803, "height": 100, "picture": str(picture)})


def main():
    folder = PROJECT / "docs/pictures"
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="haft-") as scratch:
        sandbox = Sandbox(scratch)
        sandbox.top.haft("demo", "--keep", "shop")
        repo = Repo(sandbox, sandbox.directory / "shop")
        repo.write_all({"billing/money.py": "CENTS = 100\n", "web/views.py": "PAGE = 20\n"})
        money = repo.decide("Store money as integers", "billing/")
        repo.haft(
            "measure", money, "--verdict", "accepted", "--valid-until", dates.day(int(time.time()) + 20 * dates.DAY)
        )
        repo.haft("decide", "Round totals half to even", "--depends-on", money)
        repo.commit("Bill in cents")
        repo.edit("src/cache.py", "= 30", "= 300")
        repo.commit("Keep quotes for five minutes")
        with terminal(repo, "haft", "board", env={"COLORTERM": "truecolor"}) as screen:
            screen.shows("+TTL_SECONDS = 300")
            photograph(repo, screen, folder / "board.png")
        repo.haft("report", "--output", "../report.html")
        browse(
            repo,
            "../report.html",
            {"width": 960, "height": 860, "isWhole": False, "picture": str(folder / "report.png")},
        )


if __name__ == "__main__":
    main()
