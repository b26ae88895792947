"""What becomes of a superseded decision's code."""

import pytest

from tests.cli.test_watched import WHY, adr, counts
from tests.sandbox import record


@pytest.mark.parametrize("implemented", [True, False])
def test_a_successor_with_no_bindings_takes_them_over_with_their_drift(repo, implemented):
    old = repo.decide("Old", "src/cache.py#LIMIT", "src/retry.py", "db/")
    new = repo.decide("New", implemented=implemented)
    repo.commit()
    repo.write_all({"src/cache.py": "LIMIT = 2\n", "db/two.sql": ""})
    (repo.path / "db/2027/one.sql").unlink()
    before = repo.drift()
    out = repo.haft("supersede", old, "--by", new, *WHY).stdout
    assert "It takes over 3 bindings" in out
    assert "drift stays" in out
    assert (repo.drift(), len(before)) == (before, 3)
    assert {each["decision"] for each in repo.errors()} == {new}
    repo.haft("accept", new, *WHY)
    repo.write("src/retry.py", "LIMIT = 3\n")
    assert (repo.drift(), repo.findings("unwatched_code")) == ([("modified", "src/retry.py")], [])


def test_a_baseline_from_the_history_goes_along_and_an_unknown_one_is_refused(repo):
    repo.write_all({".haft/decisions/old.md": record("old", "src/cache.py"), "docs/adr/0002-b.md": adr("Accepted")})
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 2\n")
    repo.commit()
    words = "supersede", "old", "--by", "0002", *WHY
    assert "git fetch --unshallow" in repo.clone("shallow", "--depth=1").refuses(*words)
    assert repo.json(*words)["taken_over"] == ["src/cache.py"]
    assert [(each["decision"], each["path"]) for each in repo.errors()] == [("0002-b", "src/cache.py")]


def test_a_successor_with_its_own_bindings_keeps_them_and_the_rest_is_named(repo):
    old, new = repo.decide("Old", "src/cache.py", "src/retry.py"), repo.decide("New", "src/cache.py")
    assert "Nothing watches src/retry.py now" in repo.haft("supersede", old, "--by", new, *WHY).stdout
    assert (repo.decision(new)["bindings"], repo.findings("unwatched_code")) == (["src/cache.py"], [])


def test_code_that_an_adrs_own_text_leaves_unwatched_gets_a_notice(repo, either_host):
    def left():
        return [each["message"] for each in repo.findings("unwatched_code")]

    repo.write("docs/adr/0001-a.md", adr("Accepted"))
    repo.haft("bind", "0001", "src/")
    repo.write_all({"docs/adr/0001-a.md": adr("Superseded by [2](0002-b.md)"), "docs/adr/0002-b.md": adr("Accepted")})
    assert (left(), counts(repo)) == (["nothing watches src/ since 0001-a was superseded"], (0, 1))
    assert "haft bind 0002-b src/" in repo.haft("check").stdout
    repo.haft("bind", "0002", "src/*.py")
    assert left() == ["nothing watches src/adapters/redis.py since 0001-a was superseded"]
    (repo.path / "src/adapters/redis.py").unlink()
    assert left() == []
    repo.haft("unbind", "0002", "src/*.py")
    assert len(left()) == 1
    repo.haft("unbind", "0001", "src/")
    assert left() == []
