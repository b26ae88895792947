import subprocess
from contextlib import closing

import pytest

from tests.faults.namespace import Namespace
from tests.faults.shim import GitShim


@pytest.fixture
def shim(sandbox):
    return GitShim(sandbox)


@pytest.fixture
def namespace(sandbox):
    if subprocess.run("unshare -Urm true", shell=True, capture_output=True, check=False).returncode:
        pytest.skip("this system gives a user no namespace")
    with closing(Namespace(sandbox)) as made:
        yield made
