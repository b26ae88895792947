"""The four sources of a baseline."""

import shutil

import pytest

from tests.records.test_gohaft import go_record
from tests.sandbox import record

pytestmark = pytest.mark.usefixtures("either_host")

RECORD = ".haft/decisions/hand.md"
CACHE = [("modified", "src/cache.py")]


def source(repo, name="hand"):
    return repo.decision(name)["baseline"]


def test_history_is_the_commit_that_implemented_it(repo):
    repo.write(RECORD, record("hand", "src/cache.py", status="active"))
    repo.commit()
    repo.write("src/cache.py", "built")
    assert (source(repo), repo.errors()) == (None, [])
    repo.write(RECORD, record("hand", "src/cache.py"))
    repo.commit()
    assert (source(repo), repo.drift()) == ("history", [])
    repo.write_all({"src/cache.py": "changed", RECORD: record("hand", "src/cache.py") + "More.\n"})
    repo.commit()
    assert repo.drift() == repo.clone("clone").drift() == CACHE
    assert [found["decision"] for found in repo.findings("baseline_provisional")] == [None]


def test_each_binding_has_its_own_commit_and_the_oldest_decides(repo):
    repo.write(RECORD, record("hand", "src/cache.py"))
    repo.commit()
    repo.write_all({"src/cache.py": "2", "src/retry.py": "2", RECORD: record("hand", "src/", "src/cache.py")})
    assert (source(repo), repo.drift()) == ("local", CACHE)
    repo.commit()
    assert (source(repo), repo.drift()) == ("history", CACHE)


def test_renaming_or_removing_and_restoring_a_record_keeps_the_drift(repo):
    repo.write(RECORD, record("hand", "src/cache.py"))
    repo.commit()
    repo.write("src/cache.py", "2")
    repo.git("mv", RECORD, ".haft/decisions/renamed.md")
    repo.commit()
    assert repo.drift() == CACHE
    repo.git("rm", "-q", ".haft/decisions/renamed.md")
    repo.commit()
    repo.write(RECORD, record("hand", "src/cache.py"))
    repo.commit()
    assert repo.drift() == CACHE


def test_a_measurement_on_one_branch_meets_a_binding_on_another(repo):
    repo.write(RECORD, record("hand", status="active"))
    repo.commit()
    repo.git("checkout", "-qb", "side")
    fields = "decision: hand\nverdict: accepted\ncongruence_level: 3\nevidence_type: measurement"
    repo.write_all({".haft/evidence/e.md": f"---\n{fields}\n---\n", "src/cache.py": "2"})
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.write(RECORD, record("hand", "src/cache.py", status="active"))
    repo.commit()
    repo.git("merge", "-q", "--no-edit", "side")
    assert (source(repo), repo.drift()) == ("history", [])


def test_the_go_hafts_baseline_moves_with_its_newest_measurement(repo):
    body = "**Affected files:** src/cache.py\n"
    section = "\n## Impact Measurement (2026-01-01)\n\n**Verdict:** accepted\n"
    for measurements in (1, 2):
        repo.write(".quint/decisions/d.md", go_record(body=body + section * measurements))
        repo.commit()
        assert repo.drift() == []
        repo.write("src/cache.py", f"edit {measurements}")
        repo.commit()
        assert repo.drift() == CACHE


def test_local_holds_on_this_branch_until_the_commit(repo):
    repo.write_all({RECORD: record("hand", "src/cache.py"), "src/cache.py": "first\n"})
    assert (source(repo), repo.drift()) == ("local", [])
    repo.write("src/cache.py", "second\n")
    assert repo.drift() == repo.drift(env={"HAFT_DAEMON": "off"}) == CACHE
    assert "-first\n+second" in repo.haft("diff").stdout
    repo.git("checkout", "-qb", "side")
    assert repo.drift() == []
    repo.git("checkout", "-q", "main")
    assert repo.drift() == CACHE
    repo.commit()
    assert (source(repo), repo.drift()) == ("history", [])


def test_a_shallow_clone_says_that_it_does_not_know(repo):
    repo.write(RECORD, record("hand", "src/cache.py"))
    repo.commit()
    repo.write("src/cache.py", "2")
    repo.commit()
    clone = repo.clone("clone", "--depth=1")
    (finding,) = clone.errors()
    assert (finding["kind"], source(clone)) == ("baseline_unknown", "unknown")
    assert "git fetch --unshallow" in finding["message"]
    assert "history" in clone.refuses("baseline", "hand")
    assert clone.json("baseline", "--all")["written"] == []
    assert len(clone.json("measure", "hand", "--verdict", "accepted")["written"]) == 1
    assert source(clone) == "unknown"
    clone.git("fetch", "-q", "--unshallow")
    assert clone.drift() == CACHE


def test_an_unknown_baseline_can_be_pinned_with_a_reason(repo):
    repo.write(RECORD, record("hand", "src/cache.py"))
    repo.commit()
    clone = repo.clone("clone", "--depth=1")
    clone.haft("accept", "hand", "--reason", "Read it afresh")
    assert (source(clone), clone.errors()) == ("recorded", [])


def test_a_shallow_clone_that_holds_the_start_knows(repo):
    repo.write(RECORD, record("hand", "src/cache.py"))
    repo.commit()
    assert source(repo.clone("clone", "--depth=2")) == "history"


def test_a_recorded_baseline_needs_no_history_and_no_cache(repo):
    name = repo.decide("Cache", "src/cache.py")
    repo.haft("measure", name, "--verdict", "partial")
    repo.write("src/cache.py", "2")
    repo.commit()
    clone = repo.clone("clone", "--depth=1")
    home = repo.sandbox.directory / "empty"
    home.mkdir()
    assert clone.json("list", env={"HOME": str(home)}) == repo.json("list")
    (clone.path / ".git/haft/records").write_bytes(b"damaged")
    assert clone.drift() == CACHE
    shutil.rmtree(clone.path / ".git/haft")
    assert clone.drift() == CACHE


@pytest.mark.parametrize("binding", ["src/", "src/cache.py#LIMIT"])
def test_rewording_a_binding_by_hand_keeps_the_drift(repo, binding):
    repo.write(RECORD, record("hand", "src/cache.py"))
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 2\n")
    repo.commit()
    repo.write(RECORD, record("hand", binding))
    assert repo.drift() == CACHE
    repo.commit()
    assert repo.drift() == CACHE


@pytest.mark.parametrize("recorded", [False, True])
def test_renaming_a_record_that_has_no_id_keeps_the_drift(repo, recorded):
    repo.write(RECORD, record("hand", "src/cache.py").replace("id: hand\n", ""))
    if recorded:
        repo.haft("baseline", "hand")
    repo.commit()
    repo.write("src/cache.py", "2")
    repo.git("mv", RECORD, ".haft/decisions/other.md")
    assert repo.drift() == CACHE
    repo.commit()
    assert repo.drift() == CACHE
    assert ["add `id: hand`" in found["message"] for found in repo.findings("invalid_record")] == [True] * recorded


def test_unbinding_in_a_shallow_clone_records_no_baseline_and_keeps_the_reason(repo):
    repo.write(RECORD, record("hand", "src/cache.py"))
    repo.commit()
    clone = repo.clone("clone", "--depth=1")
    clone.haft("unbind", "hand", "src/cache.py", "--reason", "Moved on")
    clone.haft("bind", "hand", "src/cache.py")
    assert (source(clone), "Moved on" in clone.haft("show", "hand").stdout) == ("unknown", True)
    clone.git("fetch", "-q", "--unshallow")
    assert clone.errors() == []
