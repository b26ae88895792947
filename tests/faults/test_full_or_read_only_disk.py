import mmap

import pytest

from tests.daemon.clients import CACHE, ON_DEMAND, ask, errors, truth
from tests.sandbox import Repo, record

FULL, READ_ONLY = "No space left on device", "Read-only file system"


@pytest.fixture(params=[FULL, READ_ONLY], ids=["full", "read-only"])
def spoil(request, namespace):
    """Makes a directory take no more writes. Returns what the system then says."""

    def spoil(directory):
        if request.param == FULL:
            namespace.small_disk(directory)
            namespace.fill(directory)
        else:
            namespace.make_read_only(directory)
        return request.param

    return spoil


def test_under_the_cache(sandbox, drifted, spoil, namespace):
    spoil(drifted.path / ".git/haft")
    drifted.write(".haft/decisions/new.md", record("new", "src/retry.py"))
    drifted.commit()
    drifted.write("src/retry.py", "LIMIT = 2\n")
    expected = truth(drifted, "check", "--json")
    assert drifted.haft("check", "--json", status=1).stdout == expected
    sandbox.use_daemon()
    assert ask(drifted, "check", "--json") == expected
    assert list(namespace.inside(drifted.path / ".git/haft").rglob("*.tmp")) == []


def test_a_local_baseline_that_cannot_be_kept_is_not_called_clean(drifted, spoil):
    cause = spoil(drifted.path / ".git/haft")
    drifted.write(".haft/decisions/new.md", record("new", "src/retry.py"))
    assert cause in drifted.refuses("check")


def test_a_read_only_work_tree_leaves_no_place_for_the_barrier(sandbox, drifted, namespace):
    namespace.make_read_only(drifted.path)
    sandbox.use_daemon()
    assert errors(drifted) == CACHE
    assert READ_ONLY in drifted.refuses("accept", "--all", "--reason", "Fine")
    drifted.git("checkout", "src/cache.py")
    assert errors(drifted) == []


@pytest.mark.needs("pgrep")
def test_under_the_daemons_directory(sandbox, drifted, spoil):
    sandbox.daemon_directory.mkdir(mode=0o700)
    cause = spoil(sandbox.daemon_directory)
    assert drifted.haft("check", "--json", status=1, env=ON_DEMAND).stdout == truth(drifted, "check", "--json")
    drifted.haft("accept", "--all", "--reason", "Fine", env=ON_DEMAND)
    assert cause in drifted.refuses("daemon", "start")
    assert sandbox.top.run("pgrep", "-f", f"daemon run .*--load {drifted.path}", status=None).stdout == ""


def test_the_daemons_log_fills_its_disk(sandbox, drifted, namespace):
    namespace.small_disk(sandbox.daemon_directory)
    pid = sandbox.use_daemon()
    namespace.fill(sandbox.daemon_directory)
    assert drifted.drift() == CACHE
    assert sandbox.top.json("daemon", "stop")["stopped"] == pid


def test_under_the_records(sandbox, drifted, spoil, namespace):
    cause = spoil(drifted.path / ".haft")
    seen = Repo(sandbox, namespace.inside(drifted.path))
    before = seen.snapshot()
    message = drifted.refuses("accept", "--all", "--reason", "Fine")
    assert (cause in message, ".toml" in message, seen.snapshot()) == (True, True, before)


def test_a_disk_with_room_for_one_of_two_files_gets_neither(sandbox, drifted, namespace):
    home, seen = drifted.path / ".haft", Repo(sandbox, namespace.inside(drifted.path))
    namespace.small_disk(home)
    namespace.fill(home, leaving=mmap.PAGESIZE)
    before = seen.snapshot()
    assert FULL in drifted.refuses("bind", "cache", "src/retry.py")
    assert seen.snapshot() == before
    namespace.free(home)
    drifted.haft("bind", "cache", "src/retry.py")
    assert drifted.drift() == CACHE


def test_under_the_output(drifted):
    done = drifted.run("sh", "-c", "haft accept --all --reason Fine >/dev/full", status=2)
    assert done.stderr == f"haft: the output cannot be written ({FULL}). The command's files were written.\n"
    assert drifted.drift() == []


def test_a_scan_that_cannot_be_stored_does_not_leave_the_last_one_looking_current(sandbox, repo, spoil, namespace):
    repo.decide("Cache", "src/cache.py")
    repo.haft("repos", "add", ".")
    repo.haft("repos", "scan")
    state = sandbox.home / ".local/state/haft"
    cause = spoil(state)
    repo.write("src/cache.py", "LIMIT = 2\n")
    assert cause in repo.json("repos", "scan", status=1)["repos"][0]["failure"]
    assert repo.json("repos", "list")["repos"][0]["failure"] == "its results cannot be stored"
    assert "All is well" not in repo.haft("repos", "show", ".").stdout
    namespace.free(state) if cause == FULL else namespace.run("umount", state)
    repo.haft("repos", "scan", status=1)
    (row,) = repo.json("repos", "list")["repos"]
    assert (row["failure"], row["errors"]) == (None, 1)


def test_a_sync_that_cannot_write_loses_no_edit(sandbox, namespace):
    path = ".haft/decisions/d.md"
    _, mine, theirs = sandbox.team({path: record("d", "a.py", status="active") + "\nMore.\n", "a.py": ""}, "a", "b")
    theirs.edit(path, "About d", "Their title")
    theirs.commit()
    theirs.git("push", "-q")
    mine.edit(path, "More.", "My text.")
    home, seen = mine.path / ".haft", Repo(sandbox, namespace.inside(mine.path))
    namespace.small_disk(home)
    namespace.fill(home)
    before = seen.snapshot()
    assert (FULL in mine.refuses("sync"), seen.snapshot()) == (True, before)
    namespace.free(home)
    mine.haft("sync")
    assert ("Their title" in seen.read(path), "My text." in seen.read(path)) == (True, True)
