import gc
import os
import shutil
import sys
import tempfile
from contextlib import closing, suppress

import pytest

from tests import needs
from tests.forks.client import Forks
from tests.sandbox import Forking, Sandbox

# The tests of the client, of installation, and of faults that hit a process.
# How a process starts is part of what they test.
REAL_STARTS = (
    "tests/daemon/test_lifecycle.py",
    "tests/daemon/test_protocol.py",
    "tests/daemon/test_systemd.py",
    "tests/faults/test_clock_jump.py",
    "tests/faults/test_daemon_killed_or_paused.py",
    "tests/faults/test_full_or_read_only_disk.py",
    "tests/faults/test_killed_while_parsing.py",
    "tests/faults/test_lost_events.py",
    "tests/faults/test_many_clients.py",
    "tests/faults/test_upgrade.py",
    "tests/test_installed.py",
)
# In these, a hook or a script starts haft for real. Only the test's own commands are forked.
REAL_HOOKS = ("tests/faults", "tests/team/test_hook_managers.py", "tests/team/test_hooks.py")
# A disk reuses inodes and a file system in memory does not, which matters to these.
ON_DISK = ("tests/faults/test_repository_moved.py",)
# These hold the longest tests. They go first, so that no worker is still busy with one when the others have finished.
LONGEST = (
    "tests/daemon/test_freshness.py",
    "tests/faults",
    "tests/fuzz",
    "tests/repos",
    "tests/team",
    "tests/test_installed.py",
    "tests/trust/test_properties.py",
)


def pytest_addoption(parser):
    parser.addoption("--real-starts", action="store_true", help="Start every haft command anew, in place of forking.")
    parser.addoption("--no-skips", action="store_true", help="Fail each test that would be skipped.")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Many tests wait for another process, so one worker for each core would leave cores idle."""
    return os.process_cpu_count() + 2


def pytest_collection_modifyitems(items):
    """In CI, a test that needs a program may have to wait for it, so those come after the other long ones."""
    items.sort(key=lambda item: 1 if needs.marked(item) else 0 if _is_under(item, LONGEST) else 2)


def pytest_collection_finish():
    """What has been collected lives to the end, so the garbage collector need not walk it again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


def _is_under(test, paths):
    return test.nodeid.startswith(paths)


def pytest_runtest_setup(item):
    needs.require(*needs.marked(item))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


def _fail_if_skipped(report, config):
    if report.skipped and config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        *_, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"--no-skips does not allow this. {reason}"
    return report


def _what_is_forked(test):
    if _is_under(test, REAL_STARTS) or test.get_closest_marker("real_starts"):
        return Forking.SETUP
    if _is_under(test, REAL_HOOKS):
        return Forking.COMMANDS
    return Forking.ALL


def _place_for(test):
    """A file system in memory is faster, if there is one that has room and lets programs run. None means TMPDIR."""
    if "TMPDIR" in os.environ or _is_under(test, ON_DISK):
        return None
    with suppress(OSError):
        memory = os.statvfs("/dev/shm")
        has_room = memory.f_bavail * memory.f_frsize > 2 << 30
        if has_room and not memory.f_flag & os.ST_NOEXEC:
            return "/dev/shm"
    return None


@pytest.fixture(scope="session")
def forks():
    with closing(Forks()) as made:
        yield made


@pytest.fixture
def sandbox(request):
    forks = None
    if sys.platform == "linux" and not request.config.getoption("--real-starts"):
        forks = request.getfixturevalue("forks")
    # pytest's own directories are too deep for a socket's path.
    directory = tempfile.mkdtemp(prefix="haft-", dir=_place_for(request.node))
    made = Sandbox(directory, forks=forks, forking=_what_is_forked(request.node))
    made.add_programs(needs.programs(needs.marked(request.node)))
    yield made
    made.close()
    shutil.rmtree(directory)


@pytest.fixture
def repo(sandbox):
    files = ("src/cache.py", "src/retry.py", "src/adapters/redis.py", "db/2027/one.sql")
    return sandbox.repo(files={name: f"# {name}\nLIMIT = 1\n" for name in files})


@pytest.fixture
def daemon(sandbox):
    """The pid of a running daemon."""
    return sandbox.use_daemon()


@pytest.fixture(params=["direct", "daemon"])
def either_host(request, sandbox):
    if request.param == "daemon":
        sandbox.use_daemon()


@pytest.fixture
def drifted(repo):
    """One committed decision, whose file has been edited."""
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    repo.write("src/cache.py", "2")
    return repo
