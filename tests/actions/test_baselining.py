"""Only `accept` clears drift."""

import pytest

from tests.sandbox import record

CACHE = [("modified", "src/cache.py")]


@pytest.fixture(params=["recorded", "history", "local"])
def drifted(request, repo):
    """The decision `hand` binds `src/cache.py` and `db/`, and the first has changed."""
    repo.write(".haft/decisions/hand.md", record("hand", "src/cache.py", "db/"))
    if request.param == "recorded":
        repo.haft("baseline", "hand")
    if request.param != "local":
        repo.commit()
    assert repo.decision("hand")["baseline"] == request.param
    repo.write("src/cache.py", "LIMIT = 2\n")
    return repo


@pytest.mark.parametrize(
    "words", [("baseline", "hand"), ("baseline", "--all"), ("measure", "hand", "--verdict", "accepted")]
)
def test_recording_keeps_the_drift(drifted, words):
    drifted.haft(*words)
    drifted.commit()
    assert (drifted.decision("hand")["baseline"], drifted.drift()) == ("recorded", CACHE)


def test_accepting_a_path_leaves_the_others(drifted):
    drifted.write("db/new.sql", "")
    assert drifted.json("accept", "cache.py", "--reason", "Fine", cwd="src")["decisions"] == ["hand"]
    assert drifted.drift() == [("added", "db/new.sql")]


def test_unbinding_and_binding_again_keeps_the_drift(drifted):
    drifted.write("db/new.sql", "")
    assert "--reason" in drifted.refuses("unbind", "hand", "src/cache.py")
    drifted.haft("unbind", "hand", "src/cache.py", "db", "--reason", "Moved on")
    assert drifted.drift() == []
    assert "Moved on" in drifted.haft("show", "hand").stdout
    drifted.haft("bind", "hand", "src/", "db/new.sql")
    assert drifted.drift() == [("added", "db/new.sql"), *CACHE]


def test_binding_a_file_that_has_drifted_keeps_the_drift(drifted):
    drifted.write("db/new.sql", "")
    drifted.haft("bind", "hand", "db/new.sql", "src/retry.py")
    assert drifted.drift() == [("added", "db/new.sql"), *CACHE]
    drifted.write("src/retry.py", "2")
    assert ("modified", "src/retry.py") in drifted.drift()


def test_a_binding_added_by_hand_is_added_until_accepted(repo):
    repo.write(".haft/decisions/hand.md", record("hand", "src/cache.py"))
    repo.haft("baseline", "hand")
    repo.write(".haft/decisions/hand.md", record("hand", "src/cache.py", "src/retry.py"))
    assert repo.drift() == [("added", "src/retry.py")]
    repo.haft("accept", "hand", "--reason", "It belongs")
    assert repo.errors() == []


def test_an_accepted_edit_stays_clean_through_commit_and_squash(repo):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    repo.git("checkout", "-qb", "side")
    repo.write("src/cache.py", "2")
    repo.haft("accept", "src/cache.py", "--reason", "Fine")
    assert repo.drift() == []
    repo.commit()
    assert repo.drift() == []
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "side")
    repo.commit()
    assert repo.drift() == repo.clone("clone", "--depth=1").drift() == []


def test_going_back_to_an_earlier_accepted_version_is_drift(repo):
    repo.decide("Cache", "src/cache.py")
    for content in ("2", "3"):
        repo.write("src/cache.py", content)
        repo.haft("accept", "--all", "--reason", "Fine")
    repo.write("src/cache.py", "2")
    assert repo.drift() == CACHE


def test_reviews_of_two_branches_merge_and_a_mix_of_them_is_drift(repo):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    for branch in ("one", "two"):
        repo.git("checkout", "-qb", branch, "main")
        repo.write("src/cache.py", f"A = {branch}\nB = {branch}\n")
        repo.haft("accept", "--all", "--reason", "Fine")
        repo.commit()
    repo.git("merge", "-q", "one", status=1)
    assert repo.git("diff", "--name-only", "--diff-filter=U") == "src/cache.py\n"
    repo.write("src/cache.py", "A = one\nB = two\n")
    assert repo.drift() == CACHE
    repo.write("src/cache.py", "A = one\nB = one\n")
    assert repo.drift() == []
    repo.haft("accept", "src/cache.py", "--reason", "One won")
    repo.write("src/cache.py", "A = two\nB = two\n")
    assert repo.drift() == CACHE


def test_an_accepted_deletion_is_clean_until_the_file_is_back(repo):
    repo.decide("Source", "src/")
    (repo.path / "src/retry.py").unlink()
    repo.haft("accept", "src/retry.py", "--reason", "Unused")
    assert repo.errors() == []
    repo.git("checkout", "src/retry.py")
    assert repo.drift() == [("added", "src/retry.py")]


def test_accept_covers_every_implemented_decision_and_implements_none(repo):
    names = sorted(repo.decide(title, "src/") for title in ("One", "Two"))
    pending = repo.decide("Later", "src/", implemented=False)
    repo.write("src/cache.py", "2")
    assert repo.json("accept", "src", "--reason", "Fine")["decisions"] == names
    assert "not implemented" in repo.refuses("accept", pending, "--reason", "Fine")
    assert not repo.decision(pending)["implemented"]
    assert repo.json("accept", "src", "--reason", "Again")["written"] == []


def test_no_baseline_is_written_beside_an_unreadable_one(repo):
    written = repo.json("decide", "Cache", "--file", "src/cache.py", "--implemented")
    repo.commit()
    repo.write(written["written"][0], "<<<<<<< HEAD\n")
    assert "conflict markers" in repo.refuses("baseline", "--all")


def test_a_snapshot_that_two_branches_recorded_is_followed_as_one(repo):
    repo.write(".haft/decisions/hand.md", record("hand", "src/cache.py"))
    repo.commit()
    original = repo.read("src/cache.py")
    for branch in ("one", "two"):
        repo.git("checkout", "-qb", branch, "main")
        repo.haft("baseline", "--all")
        repo.commit()
    repo.write("src/cache.py", "2")
    repo.haft("accept", "--all", "--reason", "Fine")
    repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    repo.write("src/cache.py", original)
    assert repo.drift() == CACHE


@pytest.mark.usefixtures("either_host")
def test_a_large_snapshot_has_every_fingerprint(repo):
    files = {f"lib/module{number}.py": f"VALUE = {number}\n" for number in range(450)}
    repo.write_all(files)
    repo.decide("Library", "lib/", "lib/module7.py#VALUE")
    repo.write_all(
        {name: content.replace(" ", "") for name, content in files.items()} | {"lib/module9.py": "VALUE = 8\n"}
    )
    repo.commit()
    assert repo.clone("clone", "--depth=1").drift() == [("modified", "lib/module9.py")]
