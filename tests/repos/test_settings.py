import pytest

from haft import sealed
from haft.repos.settings import parse

CLEAN = '[crystalium]\ncommand = "crystalium serve"\n\n[[repo]]\nsource = "~/shop"\nevery = "1h 30m"\n'
AS_SAVED = {
    "with a byte order mark": "\ufeff" + CLEAN,
    "on Windows": CLEAN.replace("\n", "\r\n"),
    "pasted from a page": CLEAN.replace("crystalium serve", "crystalium\xa0serve").replace("1h 30m", "1h\xa030m"),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_the_file_as_people_save_it(text):
    settings = parse(text.encode(), "/home")
    (repo,) = settings.repo
    assert settings.crystalium.words == ("crystalium", "serve")
    assert (repo.source, settings.schedule(repo).seconds) == ("/home/shop", 5400)


@pytest.mark.parametrize("name", ["status.json", "told.json"])
def test_what_a_newer_haft_stored_is_left_alone(sandbox, shop, name):
    shop.haft("repos", "add", ".")
    shop.haft("repos", "scan")
    (status,) = sandbox.home.rglob("status.json")
    stored = sealed.add_to_json(b'{"format":2}')
    status.with_name(name).write_bytes(stored)
    assert "has format 2; upgrade haft" in shop.json("repos", "scan", status=1)["repos"][0]["failure"]
    assert status.with_name(name).read_bytes() == stored
