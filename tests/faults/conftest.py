from contextlib import closing

import pytest

from tests import needs
from tests.faults.namespace import Namespace
from tests.faults.shim import GitShim


@pytest.fixture
def shim(sandbox):
    return GitShim(sandbox)


@pytest.fixture
def namespace(sandbox):
    needs.require("namespaces")
    with closing(Namespace(sandbox)) as made:
        yield made
