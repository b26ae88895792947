import shutil
import tempfile

import pytest

from tests.sandbox import Sandbox


@pytest.fixture
def sandbox():
    # pytest's own directories are too deep for a socket's path.
    directory = tempfile.mkdtemp(prefix="haft-")
    made = Sandbox(directory)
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
