"""The daemon's side: schedules, reloading and retries."""

import os
import signal

import pytest

from tests.repos.test_scans import CONFIG, drift
from tests.sandbox import eventually


def rows(sandbox):
    """What the scans have stored. A preloaded library would rule out a fork."""
    env = sandbox.forked | {"HAFT_DAEMON": "off", "LD_PRELOAD": None}
    return sandbox.top.json("repos", "list", env=env)["repos"]


def await_scans(sandbox, number=2):
    for _ in range(number):
        last = rows(sandbox)[0]["last_scan"]
        eventually(lambda last=last: rows(sandbox)[0]["last_scan"] != last)


def test_a_push_is_told_once_across_a_kill_and_an_outage(sandbox, shop, webhook, mail):
    def counts():
        return [len(receiver.received) for receiver in (webhook, mail)]

    pid = sandbox.use_daemon()
    sandbox.top.haft("repos", "add", shop.url, "--every", "1s", "--notify", webhook.url, "--notify", mail.url)
    eventually(lambda: counts() == [1, 1])
    drift(shop)
    # This kill comes between the two deliveries, or close to it.
    eventually(lambda: counts()[0] == 2)
    os.kill(pid, signal.SIGKILL)
    pid = sandbox.use_daemon()
    await_scans(sandbox)
    assert counts() == [2, 2]
    assert all("MODIFIED src/cache.py" in receiver.received[1] for receiver in (webhook, mail))
    for down, expected in ((webhook, [2, 3]), (mail, [4, 3])):
        down.is_down = True
        drift(shop, 1 if down is webhook else 3)
        eventually(lambda down=down, expected=expected: down.refused and counts() == expected)
        os.kill(pid, signal.SIGKILL)
        down.is_down = False
        pid = sandbox.use_daemon()
        eventually(lambda: not rows(sandbox)[0]["undelivered"])
        await_scans(sandbox)
        assert counts() == [max(expected)] * 2


def test_a_rare_scan_catches_up_once_and_its_notice_is_retried(sandbox, shop, webhook):
    webhook.is_down = True
    sandbox.top.haft("repos", "add", shop.url, "--cron", "@yearly", "--notify", webhook.url)
    sandbox.top.haft("repos", "scan", status=1)
    (status,) = sandbox.home.rglob("status.json")
    status.write_text('{"last_scan": 1000000000}')
    sandbox.use_daemon()
    eventually(lambda: webhook.refused > 1)
    caught_up = rows(sandbox)[0]["last_scan"]
    webhook.is_down = False
    eventually(lambda: webhook.received)
    assert rows(sandbox)[0]["last_scan"] == caught_up > "2002"


@pytest.mark.real_starts
@pytest.mark.needs("pgrep")
def test_dead_remotes_hold_up_nothing_and_a_hand_edit_is_reloaded(sandbox, shop, silence):
    dead = "".join(f'[[repo]]\nsource = "{silence.url}/{number}"\n' for number in range(70))
    sandbox.top.write(CONFIG, dead)
    pid = sandbox.use_daemon()
    eventually(lambda: len(list(sandbox.home.rglob("mirror.git"))) == 4)
    sandbox.top.write(CONFIG, f'[[repo]]\nsource = "{shop.url}"\nevery = "1s"\n{dead}')
    await_scans(sandbox)
    sandbox.top.write(CONFIG, "[[repo")
    eventually(lambda: "last good" in (sandbox.daemon_directory / "daemon.log").read_text())
    drift(shop)
    eventually(lambda: rows(sandbox)[0]["errors"] == 1)
    assert (len(shop.drift()), sandbox.daemon_status()["requests"]) == (1, 1)
    assert not any(row["last_scan"] for row in rows(sandbox)[1:])
    children = sandbox.top.run("pgrep", "-P", str(pid)).stdout.split()
    sandbox.top.haft("daemon", "stop")
    eventually(lambda: not any(os.path.exists(f"/proc/{child}/cwd") for child in children))
