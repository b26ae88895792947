import re
from contextlib import contextmanager

import pytest

from tests.sandbox import record
from tests.screens import needs_tmux, terminal

pytestmark = needs_tmux


@contextmanager
def board(repo, **options):
    with terminal(repo, "sh", "-c", 'haft board; echo "exit $?"; cat', **options) as screen:
        yield screen
        screen.press("q")
        screen.shows("exit 0")


def test_it_follows_the_daemon_and_acts_by_key(sandbox, repo):
    sandbox.use_daemon()
    name = repo.decide("Cache quotes", "src/cache.py")
    with board(repo) as screen:
        screen.shows("All is well", "blind spot")
        screen.press("m")
        screen.shows("How did it turn out?")
        screen.press("failed", "Enter", "Enter")
        screen.shows("LOW TRUST", without="How did it")
        repo.write("src/cache.py", "LIMIT = 2\n")
        screen.shows("1 file drifted")
        screen.press("/")
        screen.shows("Type to search")
        screen.press("modified", "Enter")
        screen.shows("+LIMIT = 2", without="LOW TRUST  ")
        screen.press("a")
        screen.shows("still hold?")
        repo.write("src/cache.py", "LIMIT = 3\n")
        screen.press("Unseen", "Enter")
        screen.shows("has changed since you saw it")
        screen.press("Escape")
        screen.shows("+LIMIT = 3", without="still hold?")
        assert repo.drift()
        screen.press("a")
        screen.shows("still hold?")
        screen.press("A limit", "Enter")
        screen.shows("Nothing matches")
        assert (repo.drift(), "A limit" in str(repo.decision(name)["history"])) == ([], True)


def test_an_expiry_is_waived_and_a_bad_date_is_asked_for_again(repo):
    repo.write(".haft/decisions/old.md", record("old", "src/cache.py", extra="valid_until: 2001-01-01\n"))
    with board(repo) as screen:
        screen.shows("EXPIRED", "Because.")
        screen.press("w")
        screen.shows("Until when?")
        screen.press("soon", "Enter", "Busy", "Enter")
        screen.shows("--until")
        screen.press("2999-01-01", "Enter", "Enter")
        screen.shows("All is well", without="Until when?")
    assert repo.decision("old")["valid_until"] == "2999-01-01"


@pytest.mark.usefixtures("either_host")
def test_every_tab_at_80_by_24_without_colour_and_markup_stays_text(repo):
    title = "[bold red]x[/] [@click=app.quit]y"
    name = repo.json("decide", title, "--file", "src/", "--implemented", "--reason", "a\x1b]0;t\x07 [/]")["id"]
    repo.haft("measure", name, "--verdict", "accepted")
    repo.haft("frame", "Quotes are slow")
    with board(repo, env={"NO_COLOR": "1"}) as screen:
        screen.shows("Nothing needs attention", "5 Coverage", "q Quit")
        for key, texts in {
            "3": ["Quotes are slow"],
            "4": ["accepted", "until"],
            "5": ["governed"],
            "2": [title],
        }.items():
            screen.press(key)
            screen.shows(*texts)
        screen.shows("R_eff")
        screen.press("Enter")
        screen.shows(r"a\x1b]0;t\x07 [/]", without="5 Coverage")
        painted = screen.text("-e")
        assert all(len(set(found)) == 1 for found in re.findall(r"[34]8;2;(\d+);(\d+);(\d+)", painted))
        assert not re.search(r"\x1b\[[349][1-6]m", painted)
        screen.press("Escape")
        screen.shows("5 Coverage")


@pytest.mark.usefixtures("either_host")
def test_without_a_terminal_there_is_only_json(repo):
    repo.decide("Cache quotes", "src/cache.py")
    assert repo.json("board") == repo.json("status")
    assert "needs a terminal" in repo.refuses("board")


def test_a_broken_rule_is_waived_and_never_accepted(repo):
    rule = "rules:\n  - {forbid_text: LIMIT, in: src/}\n"
    repo.write(".haft/decisions/ruled.md", record("ruled", "src/cache.py", extra=rule))
    with board(repo) as screen:
        screen.shows("BROKEN", 'contains "LIMIT"', "Because.")
        screen.press("a")
        screen.shows("Accepting never clears")
        screen.press("w")
        screen.shows("Until when?")
        screen.press("2999-01-01", "Enter", "Busy", "Enter")
        screen.shows("waived", without="BROKEN")
    assert {each["severity"] for each in repo.json("check")["findings"] if each["kind"] == "broken"} == {"notice"}
