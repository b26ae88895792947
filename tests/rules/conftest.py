import pytest

from tests.rules.ruling import Ruling


@pytest.fixture
def ruling(sandbox):
    return Ruling(sandbox.repo(files={"README.md": "A shop.\n"}))
