"""A real terminal, in tmux, and a real browser."""

import itertools
import json
import shutil
from contextlib import contextmanager

import pytest

from tests.needs import NODE
from tests.sandbox import eventually

_SERVERS = itertools.count()
needs_tmux = pytest.mark.needs("tmux")
needs_chromium = pytest.mark.needs("chromium", "node_modules/puppeteer-core")


class Screen:
    def __init__(self, repo, env):
        self._repo, self._env = repo, {"LANG": "C.UTF-8", "LC_ALL": None, **env}
        self._socket = repo.sandbox.directory / f"tmux-{next(_SERVERS)}"

    def tmux(self, *words, **options):
        return self._repo.run(shutil.which("tmux"), "-u", "-S", self._socket, *words, env=self._env, **options).stdout

    def text(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def shows(self, *texts, without="\0"):
        def look():
            seen = self.text()
            return all(text in seen for text in texts) and without not in seen and seen

        try:
            return eventually(look)
        except AssertionError:
            raise AssertionError(f"no {texts} on this screen:\n{self.text()}") from None


@contextmanager
def terminal(repo, *command, size=(80, 24), env=None):
    screen = Screen(repo, env or {})
    screen.tmux("new-session", "-d", "-x", str(size[0]), "-y", str(size[1]), *command)
    try:
        yield screen
    finally:
        screen.tmux("kill-server", status=None)


def browse(repo, file, *steps):
    """What each step showed. The page must make no request, and log nothing."""
    words = shutil.which("node"), NODE / "browse.mjs", repo.path / file, json.dumps(steps)
    result = json.loads(repo.run(*words, env={"CHROMIUM": shutil.which("chromium")}).stdout)
    assert (result["requests"], result["messages"]) == ([], [])
    return [{**step, "load_ms": result["loadMs"]} for step in result["steps"]]
