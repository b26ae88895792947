"""A `git` on the sandbox's PATH that lets a test act at a chosen point of a scan."""

import os

from tests.sandbox import eventually

# haft starts several at once. They take turns, so that each has a number and the action falls between two.
_SCRIPT = """#!/bin/sh
PATH={path}
[ "$GIT_OPTIONAL_LOCKS" ] || exec git "$@"
cd {place}
exec 9>>calls
flock 9
echo "$*" >&9
git "$@" >out.$$ 9>&-
status=$?
[ ! -e action ] || (. ./action) </dev/null >>said 2>&1 9>&-
exec 9>&-
cat out.$$
exit $status
"""


class GitShim:
    """It counts haft's calls alone, which it knows by a variable that haft sets."""

    def __init__(self, sandbox):
        self._place = sandbox.directory / "shim"
        self._place.mkdir()
        (self._place / "git").write_text(_SCRIPT.format(place=self._place, path=sandbox.env["PATH"]))
        (self._place / "git").chmod(0o755)
        (self._place / "calls").touch()
        sandbox.env["PATH"] = f"{self._place}{os.pathsep}{sandbox.env['PATH']}"

    def count(self, word=""):
        return sum(word in call for call in (self._place / "calls").read_text().splitlines())

    def after_call(self, number, script):
        """Run a script once, when that call from now has done its work and before haft hears from it."""
        self._once(f'[ "$(wc -l <calls)" -eq {self.count() + number} ]', script)

    def after(self, word, script):
        self._once(f'case "$*" in *{word}*) true;; *) false;; esac', script)

    def after_each(self, word, script):
        (self._place / "action").write_text(f'case "$*" in *{word}*) {script};; esac\n')

    def hold(self, word):
        """Keep the next such call from ending, until `release` or the end of the sandbox."""
        self.after(word, f"touch held; while [ -e {self._place}/held ]; do sleep 0.05; done")

    def await_held(self):
        eventually((self._place / "held").exists)

    def release(self):
        (self._place / "held").unlink()

    @property
    def has_acted(self):
        return (self._place / "acted").exists()

    def _once(self, condition, script):
        (self._place / "acted").unlink(missing_ok=True)
        (self._place / "action").write_text(f"if {condition}; then rm action; {script} && touch acted; fi\n")
