"""What a test needs beyond Python, git and the POSIX tools. Where that is missing, the test is skipped and says why.

Mark a test with `@pytest.mark.needs("tmux", "node_modules/husky")`, or call `require` in a fixture. A need is one of
`_CONDITIONS`, a package in tests/node, or else the name of a program. `.ci/run` has to install each of them.
A program in a mark is on the sandbox's PATH, wherever it is installed.
"""

import os
import shutil
import subprocess
import sys
from functools import cache
from glob import glob

import pytest

from tests.sandbox import PROJECT

NODE = PROJECT / "tests/node"
_OLDEST_NODE = 26


def require(*needs):
    """Skip the running test if any of these is missing."""
    if needs:
        _wait_for_installation()
    if missing := [reason for need in needs if (reason := _missing(need))]:
        pytest.skip(f"needs {' and '.join(dict.fromkeys(missing))}")


def marked(test):
    """The needs in the marks of a test and of its module."""
    return [need for mark in test.iter_markers("needs") for need in mark.args]


def programs(needs):
    """The path of each program among these needs."""
    return {shutil.which(_program_of(need)) for need in needs if need == "node" or need not in _CONDITIONS}


def libfaketime():
    return next(iter(glob("/usr/lib/*/faketime/libfaketimeMT.so.1")), None)


@cache
def _wait_for_installation():
    """`.ci/run` starts the tests while it is still installing programs, and holds this lock until it has done so."""
    if lock := os.environ.get("HAFT_TEST_INSTALLING"):
        subprocess.run(["flock", "--shared", lock, "true"], check=True)


def _has_node():
    if not shutil.which("node"):
        return False
    version = subprocess.run(["node", "--version"], capture_output=True, text=True, check=False).stdout
    major = version.removeprefix("v").partition(".")[0]
    return major.isdecimal() and int(major) >= _OLDEST_NODE


def _has_namespaces():
    if not all(map(shutil.which, ("unshare", "nsenter", "mount", "umount"))):
        return False
    return subprocess.run(["unshare", "-Urm", "true"], capture_output=True, check=False).returncode == 0


_CONDITIONS = {
    "fuse": (lambda: os.access("/dev/fuse", os.W_OK), "access to /dev/fuse"),
    "libfaketime": (libfaketime, "libfaketime"),
    "linux": (lambda: sys.platform == "linux", "Linux"),
    "namespaces": (_has_namespaces, "user namespaces, and util-linux to enter them"),
    "node": (_has_node, f"Node.js {_OLDEST_NODE}"),
    "root": (lambda: os.getuid() == 0, "root, to act as another user"),
}


def _program_of(need):
    return "node" if need.startswith("node_modules/") else need


@cache
def _missing(need):
    """What to get for this need, or None if it is met."""
    if need in _CONDITIONS:
        is_met, description = _CONDITIONS[need]
        return None if is_met() else description
    if need.startswith("node_modules/"):
        if not (NODE / need).exists():
            return f"Node.js {_OLDEST_NODE} and `npm install --no-package-lock --prefix tests/node`"
        return _missing("node")
    return None if shutil.which(need) else f"the program {need}"
