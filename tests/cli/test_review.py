"""`haft review`, in a real terminal."""

import os
import pty
import select
import subprocess
import termios

import pytest

from tests.sandbox import record

pytestmark = pytest.mark.usefixtures("either_host")


class Terminal:
    def __init__(self, repo, *words):
        self.screen, device = pty.openpty()
        termios.tcsetwinsize(device, (24, 80))
        env = repo.sandbox.env | {"NO_COLOR": "1"}
        self.process = subprocess.Popen(
            ["haft", "review", *words], cwd=repo.path, env=env, stdin=device, stdout=device, stderr=device
        )
        self.device = device

    def until(self, text):
        shown = ""
        while text not in shown:
            assert select.select([self.screen], [], [], 60)[0], shown
            shown += os.read(self.screen, 65536).decode()
        return shown

    def press(self, key):
        """Entering raw mode drops what was typed before, so wait for it."""
        shown = self.until("[q]uit")
        while termios.tcgetattr(self.device)[3] & termios.ICANON:
            select.select([], [], [], 0.01)
        os.write(self.screen, key.encode())
        return shown

    def answer(self, question, text):
        self.until(question)
        os.write(self.screen, f"{text}\n".encode())

    def finish(self):
        shown = self.until("with drift:")
        assert self.process.wait() == 0
        os.close(self.screen)
        os.close(self.device)
        return shown


def test_each_file_gets_one_answer_for_all_its_decisions(repo):
    files = dict.fromkeys(("a.py", "b.py", "c.py", "d.py", "e.py"), "LIMIT = 1\n")
    claim = "claims:\n  - claim: It stays small\n"
    decisions = {
        "one": ["a.py"],
        "two": ["a.py"],
        "three": ["b.py"],
        "four": ["c.py", "e.py"],
        "five": ["d.py"],
        "next": [],
    }
    repo.write_all(
        files | {f".haft/decisions/{name}.md": record(name, *paths, extra=claim) for name, paths in decisions.items()}
    )
    repo.commit()
    repo.write_all(dict.fromkeys(files, "LIMIT = 2\n"))
    terminal = Terminal(repo)
    shown = terminal.press("a")
    assert all(
        text in shown for text in ("1 of 5: a.py", "+LIMIT = 2", "About one", "About two", "Because.", "It stays small")
    )
    terminal.answer("Why it still holds", "-Only a limit")
    terminal.press("s")
    terminal.press("d")
    terminal.answer("Why 1 decision", "Obsolete")
    for successor in ("nothing", "next"):
        terminal.press("u")
        terminal.answer("Superseded by", successor)
        terminal.answer("Why 1 decision", "Replaced")
    assert "1 accepted, 1 skipped, 1 deprecated, 1 superseded" in terminal.finish()
    assert [(each["decision"], each["path"]) for each in repo.errors()] == [("three", "b.py"), ("next", "d.py")]
    assert [repo.decision(name)["state"] for name in ("four", "five")] == ["deprecated", "superseded"]


def test_what_changed_after_it_was_shown_is_not_accepted(repo):
    repo.decide("Cache", "src/cache.py", "src/retry.py")
    repo.write_all({"src/cache.py": "2", "src/retry.py": "2"})
    terminal = Terminal(repo)
    terminal.press("a")
    terminal.until("Why it still holds")
    repo.write("src/cache.py", "unseen")
    terminal.answer("", "Fine")
    terminal.press("q")
    assert "1 skipped" in terminal.finish()
    assert len(repo.drift()) == 2


def test_without_a_terminal_it_asks_nothing(repo):
    assert "terminal" in repo.refuses("review")


def test_all_that_an_answer_covers_is_shown(repo):
    repo.write("a.py", "ONE = 1\nTWO = 1\n")
    first = repo.decide("First", "a.py#ONE")
    repo.decide("Second", "a.py#TWO")
    repo.write("a.py", "ONE = 2\nTWO = 2\n")
    terminal = Terminal(repo, first)
    assert "+TWO = 2" in terminal.press("q")
    terminal.finish()
