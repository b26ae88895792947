import os
import shutil
import sys
import tempfile
from contextlib import closing

import pytest

from tests import needs
from tests.forks.client import Forks
from tests.sandbox import Sandbox

# The tests of the client, the hooks, installation and faults. How a process starts is part of what they test.
REAL_STARTS = (
    "tests/daemon/test_lifecycle.py",
    "tests/daemon/test_protocol.py",
    "tests/daemon/test_systemd.py",
    "tests/faults",
    "tests/team/test_hook_managers.py",
    "tests/team/test_hooks.py",
    "tests/test_installed.py",
)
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
    items.sort(key=lambda item: not _is_under(item, LONGEST))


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


def _starts_for_real(request):
    return _is_under(request.node, REAL_STARTS) or bool(request.node.get_closest_marker("real_starts"))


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
    directory = tempfile.mkdtemp(prefix="haft-")
    made = Sandbox(directory, forks=forks, real_starts=_starts_for_real(request))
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
