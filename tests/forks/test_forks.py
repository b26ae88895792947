"""A forked command does what a real start does, and real starts find what preloading would hide."""

import os
import pkgutil
import signal
import sys

import pytest

from haft.cli import commands
from tests.forks import server
from tests.sandbox import PROJECT

pytestmark = pytest.mark.needs("linux")

IMPORT_ALONE = """
import importlib, sys, types
module = importlib.import_module(sys.argv[1])
for name, value in list(vars(module).items()):
    if isinstance(value, types.LazyImportType):
        getattr(module, name)
"""


@pytest.fixture
def both_ways(repo, forks):
    """Runs a command in a fork and in a new process, and returns the result that they have in common."""

    def both_ways(*words, **options):
        results = []
        for repo.sandbox.forks in (forks, None):
            done = repo.haft(*words, status=None, **options)
            results.append((done.returncode, done.stdout, done.stderr))
        assert results[0] == results[1]
        return results[0]

    return both_ways


def replace_git(sandbox, script):
    sandbox.top.write("bin/git", f"#!/bin/sh\n{script}\n")
    (sandbox.directory / "bin/git").chmod(0o755)
    sandbox.env["PATH"] = f"{sandbox.directory}/bin{os.pathsep}{sandbox.env['PATH']}"


def test_output_and_exit_status(drifted, both_ways):
    assert both_ways("check", cwd="src")[0] == 1
    assert both_ways("show", os.fsdecode(b"caf\xc3\xa9 \xff"))[0] == 2


def test_a_fork_inherits_what_a_new_process_would(sandbox, both_ways):
    replace_git(sandbox, 'echo "$(umask) $(pwd) $(env | sort | cksum) $(ls /proc/self/fd | wc -l)" >&2; exit 1')
    before = os.umask(0o027)
    try:
        assert "0027" in both_ways("check", env={"GIVEN": "once"})[2]
    finally:
        os.umask(before)
    assert "0027" not in both_ways("check")[2]


def test_a_signal_ends_it(sandbox, both_ways):
    replace_git(sandbox, "kill -TERM $PPID")
    assert both_ways("check")[0] == -signal.SIGTERM


def test_libgit2_reads_the_sandboxs_configuration(sandbox, drifted):
    script = f"""
import os, runpy, pygit2
os.environ["HOME"] = {str(sandbox.home)!r}
runpy.run_path({server.__file__!r})["find_gits_configuration"](pygit2)
print(pygit2.Repository(".").config["user.name"], pygit2.settings.homedir)
"""
    assert drifted.run(sys.executable, "-c", script, env={"HOME": "/"}).stdout == f"Tester {sandbox.home}\n"


@pytest.mark.parametrize("variable", ["TZ", "LANG", "LC_ALL", "PYTHONHASHSEED", "LD_PRELOAD"])
def test_a_variable_that_is_read_at_the_start_rules_out_a_fork(sandbox, forks, variable):
    words = [str(sandbox.scripts / "haft"), "--version"]
    assert forks.run(words, PROJECT, sandbox.env).stdout.startswith("haft ")
    assert forks.run(words, PROJECT, sandbox.env | {variable: "0"}) is None


@pytest.mark.parametrize("module", [found.name for found in pkgutil.iter_modules(commands.__path__)])
def test_a_commands_module_imports_in_a_new_process(sandbox, module):
    """An import cycle shows only for some first imports, and the fork server always takes the same order."""
    sandbox.top.run(sys.executable, "-P", "-c", IMPORT_ALONE, f"{commands.__name__}.{module}")
