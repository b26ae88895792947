import pytest

from tests.sandbox import record

SHARED = ".haft/decisions/shared.md"


@pytest.fixture
def team(sandbox):
    """A remote and two clones. They have one decision, which is pending."""
    files = {"src/cache.py": "LIMIT = 1\n", "src/retry.py": "TRIES = 1\n"}
    return sandbox.team({**files, SHARED: record("shared", "src/retry.py", status="active")}, "one", "two")
