from contextlib import closing

import pytest

from tests.receivers import Mail, Silence, Webhook


@pytest.fixture
def webhook():
    with closing(Webhook()) as made:
        yield made


@pytest.fixture
def mail():
    with closing(Mail()) as made:
        yield made


@pytest.fixture
def silence():
    with closing(Silence()) as made:
        yield made


@pytest.fixture
def shop(repo):
    """A repository with one decision, and its URL."""
    repo.decide("Cache quotes", "src/cache.py")
    repo.commit()
    repo.url = repo.path.as_uri()
    return repo
