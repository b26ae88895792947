import random
import shutil

import pytest

from tests.daemon.clients import ask, errors, truth
from tests.repos.test_scans import drift, mirror, scan
from tests.sandbox import REAL_START, record

_HEAD = 32
"""Bytes at the start, where a file may have its seal, which a flip spares."""
DAMAGE = {
    "truncated": lambda content: content[: len(content) // 2],
    "emptied": lambda _: b"",
    "garbage": lambda content: random.Random(0).randbytes(len(content)),
    # The last bit of a digit leaves a digit, so that all still decodes. JSON allows no leading 0.
    "flipped": lambda content: content[:_HEAD] + content[_HEAD:].translate(bytes.maketrans(b"23456789", b"32547698")),
}
CODE = "# A comment that is longer than any seal\nFIRST = 2\n\n\n\nSECOND = 2\n"


def files_in(directory):
    return {file: file.read_bytes() for file in directory.rglob("*") if file.is_file() and file.stat().st_size}


def damaged(files):
    """Damages the files in each way in turn, and yields its name."""
    for name, damage in DAMAGE.items():
        for file, content in files.items():
            file.write_bytes(damage(content))
        yield name


@pytest.fixture
def cached(sandbox):
    """A clone whose answers need every kind of cache file."""
    _, repo, other = sandbox.team(dict.fromkeys(("merged.py", "history.py", "kept.py"), CODE), "mine", "other")
    other.write(".haft/decisions/theirs.md", record("theirs-2027", "history.py", status="active"))
    other.commit()
    other.git("push", "-q")
    repo.git("fetch", "-q")
    repo.write(".haft/decisions/old.md", record("old-2027", "history.py"))
    repo.commit()
    repo.decide("Merged", "merged.py")
    repo.commit()
    for branch, name in (("one", "FIRST"), ("two", "SECOND")):
        repo.git("switch", "-qc", branch, "main")
        repo.edit("merged.py", f"{name} = 2", f"{name} = 4")
        repo.haft("accept", "merged.py", "--reason", "Fine")
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    repo.edit("kept.py", "FIRST = 2", "FIRST = 6")
    repo.decide("Kept", "kept.py")
    # With its digits flipped, the kept content would pass for this.
    repo.write("kept.py", DAMAGE["flipped"](repo.read("kept.py").encode()) + b"# Cosmetic\n")
    repo.edit("history.py", "FIRST = 2", "FIRST = 8")
    repo.haft("status")
    kinds = {file.relative_to(repo.path / ".git/haft").parts[0] for file in files_in(repo.path / ".git/haft")}
    assert kinds == {"records", "history", "incoming", "syntax", "merges", "kept"}
    return repo


def test_every_cache_file_of_a_work_tree(sandbox, cached):
    expected, cache = truth(cached, "status", "--json"), cached.path / ".git/haft"
    files = files_in(cache)
    for name in damaged(files):
        assert cached.haft("status", "--json", env=REAL_START).stdout == expected, name
    for _ in damaged(files):
        pass
    sandbox.use_daemon()
    assert ask(cached, "status", "--json") == expected
    shutil.rmtree(cache)
    cached.edit("history.py", "SECOND = 2", "SECOND = 8")
    assert ask(cached, "status", "--json") == truth(cached, "status", "--json")
    cached.haft("accept", "--all", "--reason", "Fine")
    assert errors(cached) == []


def test_a_local_baseline_is_taken_again(repo):
    repo.write_all({".haft/decisions/d.md": record("d", "db/")})
    expected = truth(repo, "check", "--json")
    repo.haft("check")
    for name in damaged(files_in(repo.path / ".git/haft/local")):
        assert repo.haft("check", "--json").stdout == expected, name


def test_what_the_hooks_have_told_is_told_once_more(drifted):
    drifted.haft("hooks", "install")
    assert "MODIFIED" in drifted.commit()
    for number, name in enumerate(damaged(files_in(drifted.path / ".git/haft"))):
        drifted.write("src/cache.py", f"LIMIT = {number + 3}")
        assert "MODIFIED" in drifted.commit(), name


def test_the_recall_index_and_its_list_of_projects(sandbox, repo):
    repo.write(".haft/decisions/d-2027.md", record("d-2027", "src/cache.py", status="active"))
    expected = repo.json("recall", "2027")
    assert len(expected["results"]) == 1
    for name in damaged(files_in(sandbox.home / ".local/state/haft/recall")):
        repo.haft("check")
        assert sandbox.top.json("recall", "2027") == expected, name


def test_the_results_of_a_registered_repository(sandbox, drifted):
    drifted.commit()
    drifted.haft("repos", "add", drifted.path.as_uri())
    scan(sandbox)
    expected = drifted.json("repos", "show", "repo")["findings"]
    for name in damaged({file: file.read_bytes() for file in sandbox.home.rglob("result.json")}):
        assert "damaged" in drifted.json("repos", "show", "repo")["failure"], name
    for name in damaged({file: file.read_bytes() for file in sandbox.home.rglob("status.json")}):
        assert drifted.json("repos", "list")["repos"][0]["errors"] is None, name
    assert [(row["errors"], row["failure"]) for row in scan(sandbox)] == [(1, None)]
    assert drifted.json("repos", "show", "repo")["findings"] == expected


def test_the_mirror_of_a_registered_repository(sandbox, drifted):
    drifted.haft("repos", "add", drifted.path.as_uri())
    scan(sandbox)
    blob = drifted.head("HEAD:.haft/decisions/" + next((drifted.path / ".haft/decisions").iterdir()).name)
    for value, pattern in enumerate([f"objects/{blob[:2]}/{blob[2:]}", "HEAD", "config", "objects/??/*", "refs/*/*"]):
        files = list(mirror(sandbox).glob(pattern))
        assert files
        for file in files:
            file.unlink()
            if value:
                file.write_text("[garbage")
        drift(drifted, value + 2)
        (row,) = scan(sandbox)
        assert (row["failure"], row["errors"], row["commit"]) == (None, 1, drifted.head()), pattern


def test_the_journal_of_a_sync_is_named_and_kept(sandbox):
    _, repo = sandbox.team({"a.py": ""}, "mine")
    for content, cause in (('{"old": "', "cannot be read"), ('{"old":"","new":"","steps":[],"format":2}', "format 2")):
        repo.write(".git/haft-sync.json", content)
        message = repo.refuses("sync")
        assert ("haft-sync.json" in message, cause in message, repo.read(".git/haft-sync.json")) == (
            True,
            True,
            content,
        )
