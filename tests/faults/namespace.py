"""A user and mount namespace in which the sandbox's haft runs. Its mounts and limits affect nothing outside it."""

import subprocess
from contextlib import suppress
from pathlib import Path


class Namespace:
    def __init__(self, sandbox):
        self._sandbox, self._scripts = sandbox, sandbox.scripts
        self._holder = subprocess.Popen(["unshare", "-Urm", "cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._holder.stdin.write(b"ready\n")
        self._holder.stdin.flush()
        assert self._holder.stdout.readline() == b"ready\n"
        self.enter = ["nsenter", "-t", str(self._holder.pid), "-U", "-m", "--preserve-credentials"]
        sandbox.top.write(
            "inside/haft", f'#!/bin/sh\nexec {" ".join(self.enter)} env -C "$PWD" {self._scripts}/haft "$@"\n'
        )
        sandbox.scripts = sandbox.directory / "inside"
        (sandbox.scripts / "haft").chmod(0o755)

    def run(self, *words):
        self._sandbox.top.run(*self.enter, *map(str, words))

    def inside(self, path):
        return Path(f"/proc/{self._holder.pid}/root{path}")

    def small_disk(self, directory):
        """Put a directory, with what it holds, on a disk of its own."""
        directory.mkdir(mode=0o700, exist_ok=True)
        # The shell's own directory is still the one that the mount hides.
        script = 'cd "$1" && mount -t tmpfs -o size=2m,mode=700 small "$1" && cp -a . "$1"'
        self.run("sh", "-c", script, "-", directory)

    def fill(self, directory, leaving=0):
        with open(self.inside(directory) / ".filler", "ab", buffering=0) as filler:
            with suppress(OSError):
                while True:
                    filler.write(bytes(1 << 16))
            filler.truncate(filler.tell() - leaving)

    def free(self, directory):
        (self.inside(directory) / ".filler").unlink()

    def make_read_only(self, directory):
        """The test can still write there, as another container could."""
        self.run("mount", "--rbind", "-o", "ro", directory, directory)

    def limit(self, name, value):
        """These files hold the limits of the namespace that opens them."""
        self.run("sh", "-c", f"echo {value} >/proc/sys/user/{name}")

    def close(self):
        self._sandbox.close()
        self._sandbox.scripts = self._scripts
        self._holder.communicate()
