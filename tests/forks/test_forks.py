"""A forked command does what a real start does, and real starts find what preloading would hide."""

import os
import pkgutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from haft.cli import commands
from tests.forks import server
from tests.forks.startup.sitecustomize import SERVERS
from tests.sandbox import PROJECT, eventually

pytestmark = pytest.mark.needs("linux")

# Each module gets a fork of a process that has imported the common libraries and nothing of haft.
IMPORT_ALONE = """
import importlib, os, sys, types
import click, dataclasses, json, logging, msgspec, pathlib, pygit2, subprocess, tempfile, yaml
for module_name in sys.argv[1:]:
    if not os.fork():
        module = importlib.import_module(module_name)
        for name, value in list(vars(module).items()):
            if isinstance(value, types.LazyImportType):
                getattr(module, name)
        os._exit(0)
    assert os.wait()[1] == 0, module_name
"""


@pytest.fixture
def both_ways(repo, forks):
    """Runs a command in a fork, directly and through a stand-in, and in a new process. Returns their common result."""

    def both_ways(*words, env=None, **options):
        results = []
        servers = forks.env[SERVERS]
        for repo.sandbox.forks, named in ((forks, servers), (None, servers), (None, None)):
            done = repo.haft(*words, status=None, env=forks.env | {SERVERS: named} | (env or {}), **options)
            results.append((done.returncode, done.stdout, done.stderr))
        assert results[0] == results[1] == results[2]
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
    variables = f"env | grep -v ^{SERVERS}= | sort | cksum"
    replace_git(sandbox, f'echo "$(umask) $(pwd) $({variables}) $(ls /proc/self/fd | wc -l)" >&2; exit 1')
    before = os.umask(0o027)
    try:
        assert "0027" in both_ways("check", env={"GIVEN": "once"})[2]
    finally:
        os.umask(before)
    assert "0027" not in both_ways("check")[2]


def test_a_signal_ends_it(sandbox, both_ways):
    replace_git(sandbox, "kill -TERM $PPID")
    assert both_ways("check")[0] == -signal.SIGTERM


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_fork_ends_with_its_stand_in(sandbox, repo, forks, number):
    note = sandbox.directory / "pid"
    replace_git(sandbox, f"echo $PPID >{note}.new; mv {note}.new {note}; exec sleep 600")
    with subprocess.Popen([sandbox.scripts / "haft", "check"], cwd=repo.path, env=sandbox.env | forks.env) as stand_in:
        eventually(note.exists)
        fork = int(note.read_text())
        stand_in.send_signal(number)
    assert (fork != stand_in.pid, stand_in.returncode) == (True, -number)
    eventually(lambda: not Path(f"/proc/{fork}").exists())


def test_a_limit_rules_out_a_fork(sandbox, repo, forks):
    replace_git(sandbox, 'echo "limit $(ulimit -t)" >&2; exit 1')
    assert "limit 77" in repo.run("sh", "-c", "ulimit -t 77; haft check", env=forks.env, status=2).stderr


def test_a_forked_command_starts_a_forked_daemon(sandbox, forks):
    sandbox.env |= forks.env
    assert server.__file__ in Path(f"/proc/{sandbox.use_daemon()}/cmdline").read_text()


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
    assert forks.run(words, PROJECT, sandbox.env | forks.env).stdout.startswith("haft ")
    assert forks.run(words, PROJECT, sandbox.env | forks.env | {variable: "0"}) is None


def test_each_commands_module_can_be_the_first_import(sandbox):
    """An import cycle shows only for some first imports, and the fork server always takes the same order."""
    modules = [found.name for found in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}.")]
    assert modules
    sandbox.top.run(sys.executable, "-P", "-c", IMPORT_ALONE, *modules)
