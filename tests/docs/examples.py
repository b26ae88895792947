"""Runs the `console` blocks of a page. `python -m tests.docs.examples PAGE...` writes their real output into it."""

import re
import sys
import tempfile
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

from tests.docs.pages import Page
from tests.sandbox import PROJECT, Sandbox

_TODAY_IN_PAGES = date(2027, 1, 2)
_HOME_IN_PAGES = "/home/you"
_DAY = re.compile(r"\b20\d\d-\d\d-\d\d\b")
_MASKS = {
    r"\b20\d\d-\d\d-\d\d([T ]\d\d:\d\d(:\d\dZ)?)?": "DATE",
    r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{7,}\b|(?<=claim-)[0-9a-f]+": "ID",
    r"\b\d+ days?\b": "DAYS",
}
_STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
_SHOP = {
    "src/cache.py": """TTL_SECONDS = 60


def get_quote(redis, fetch, symbol):
    if (quote := redis.get(symbol)) is None:
        redis.setex(symbol, TTL_SECONDS, quote := fetch(symbol))
    return quote
""",
    "src/retry.py": "ATTEMPTS = 3\n",
    "billing/money.py": "CENTS = 100\n",
}


class Step(NamedTuple):
    command: str
    shown: str | None
    """None for the hidden steps of a `setup` comment."""
    line: int
    """The index of the line at which its output starts."""


def steps(page):
    found = []
    for block in page.blocks:
        if block.language == "setup":
            found.append(Step(f"set -e\n{block.text}\nset +e", None, block.start))
        elif block.language == "console":
            assert block.text.startswith("$ "), f"{page.name}:{block.start + 1}: there is no command"
            for step in _STEP.finditer(block.text):
                found.append(Step(step[1], step[2], block.start + block.text.count("\n", 0, step.start(2))))
    return found


def run(sandbox, page):
    """Each visible step with its real output. One shell runs them all, starting in a small repository, ~/shop."""
    planned, shift = steps(page), datetime.now(UTC).date() - _TODAY_IN_PAGES
    script = "".join(f"{_shifted(step.command, shift)}\nprintf '\\0%d\\0' $?\n" for step in planned)
    shop = sandbox.repo("home/shop", _SHOP)
    done = shop.run("bash", "-c", f"exec 2>&1\n{script}", input="", env={"PROJECT": str(PROJECT)})
    printed = _shifted(done.stdout.replace(str(sandbox.home), _HOME_IN_PAGES), -shift).split("\0")
    results = []
    for step, output, status in zip(planned, printed[:-1:2], printed[1::2], strict=True):
        if step.shown is not None:
            lines = [line.rstrip() for line in output.splitlines()]
            if status != "0":
                lines.append(f"[exit {status}]")
            results.append((step, "".join(f"{line}\n" for line in lines)))
    return results


def agrees(shown, real):
    """Ids and dates may differ, and a line `...` stands for any lines."""
    pattern = "".join("(?:.*\n)*" if line == "...\n" else re.escape(line) for line in masked(shown).splitlines(True))
    return bool(re.fullmatch(pattern, masked(real)))


def masked(text):
    for pattern, name in _MASKS.items():
        text = re.sub(pattern, name, text)
    return text


def _shifted(text, by):
    """A page's dates keep their distance from today, so one that is meant to be in the future always is."""
    return _DAY.sub(lambda found: str(date.fromisoformat(found[0]) + by), text)


def renew(page):
    with tempfile.TemporaryDirectory(prefix="haft-") as directory:
        results = run(Sandbox(directory), page)
    lines = page.text.splitlines(True)
    for step, real in reversed(results):
        is_abridged = "...\n" in step.shown.splitlines(True)
        if not (is_abridged and agrees(step.shown, real)):
            lines[step.line : step.line + step.shown.count("\n")] = [real]
    page.path.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        renew(Page(Path(name)))
