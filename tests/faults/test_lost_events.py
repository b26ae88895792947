import os
import shutil
import signal
from pathlib import Path

import pytest

from haft.daemon import mounts
from tests.daemon.clients import CACHE, ask, errors, log, truth
from tests.sandbox import eventually

QUEUE = Path("/proc/sys/fs/inotify/max_queued_events")


@pytest.mark.needs("linux")
def test_the_kernels_queue_overflows(repo, daemon):
    repo.decide("Source", "src/")
    assert errors(repo) == []
    os.kill(daemon, signal.SIGSTOP)
    # The kernel folds an event into the last one if they are alike, so two files take turns.
    for _ in range(int(QUEUE.read_text())):
        os.utime(repo.path / "db/2027/one.sql")
        os.utime(repo.path / "src/retry.py")
    repo.write_all({"src/cache.py": "2", "src/new/file.py": "1"})
    os.kill(daemon, signal.SIGCONT)
    assert ask(repo, "check", "--json") == truth(repo, "check", "--json")
    repo.write("src/new/more.py", "1")
    assert len(errors(repo)) == 3


@pytest.mark.parametrize(
    ("limit", "value"),
    [("max_inotify_watches", 3), ("max_inotify_watches", 15), ("max_inotify_instances", 0)],
    ids=["at the start", "later", "no instance"],
)
def test_the_watch_limit_is_reached(sandbox, repo, namespace, limit, value):
    repo.decide("Source", "src/")
    namespace.limit(limit, value)
    sandbox.use_daemon()
    assert (errors(repo), "cannot watch" in log(sandbox)) == ([], value < 15)
    for number in range(15):
        (repo.path / f"src/new{number}").mkdir()
    assert (errors(repo), "cannot watch" in log(sandbox)) == ([], True)
    repo.write_all({"src/adapters/redis.py": "2", **{f"src/new{number}/file.py": "1" for number in range(15)}})
    assert ask(repo, "check", "--json") == truth(repo, "check", "--json")
    assert len(errors(repo)) == 16


@pytest.mark.needs("bindfs", "fuse")
def test_a_shared_disk_is_written_from_its_other_side(sandbox, drifted, namespace):
    share = sandbox.directory / "a share"
    share.mkdir()
    namespace.run("bindfs", "--no-allow-other", "-o", "attr_timeout=0,entry_timeout=0", drifted.path, share)
    try:
        sandbox.use_daemon()
        assert "MODIFIED" in ask(sandbox.top, "-C", share.name, "check")
        drifted.git("checkout", "src/cache.py")
        assert "MODIFIED" not in ask(sandbox.top, "-C", share.name, "check")
    finally:
        sandbox.close()
        namespace.run("umount", "--lazy", share)


@pytest.mark.needs("bindfs", "fuse")
def test_a_shared_disk_is_mounted_inside_a_watched_work_tree(sandbox, repo, namespace):
    repo.decide("Cache", "src/cache.py")
    sandbox.top.write("far/cache.py", repo.read("src/cache.py"))
    shutil.rmtree(repo.path / "src")
    (repo.path / "src").mkdir()
    sandbox.use_daemon()
    assert "FILE MISSING" in ask(repo, "check")
    options = ("--no-allow-other", "-o", "attr_timeout=0,entry_timeout=0")
    namespace.run("bindfs", *options, sandbox.directory / "far", repo.path / "src")
    try:
        assert "src/cache.py" not in ask(repo, "check")
        sandbox.top.write("far/cache.py", "changed on the other side")
        assert "MODIFIED" in ask(repo, "check")
    finally:
        sandbox.close()
        namespace.run("umount", "--lazy", repo.path / "src")


def test_a_file_that_is_mounted_by_itself_is_written_through_its_other_name(sandbox, repo, namespace):
    repo.decide("Cache", "src/cache.py")
    sandbox.top.write("far.py", repo.read("src/cache.py"))
    namespace.run("mount", "--bind", sandbox.directory / "far.py", repo.path / "src/cache.py")
    sandbox.use_daemon()
    assert "MODIFIED" not in ask(repo, "check")
    sandbox.top.write("far.py", "changed on the other side")
    assert "MODIFIED" in ask(repo, "check")


def test_the_mounts_of_macos_are_read_from_its_listing():
    listing = "/dev/disk3s1 on / (apfs, sealed, local)\n//me@nas/code on /Volumes/My (old) code (smbfs, nodev)\n"
    assert mounts.from_listing(listing) == [("/", "apfs"), ("/Volumes/My (old) code", "smbfs")]


def test_a_write_through_a_hard_link_is_found_by_the_rescan(sandbox, repo):
    sandbox.use_daemon("--rescan", "0.3")
    os.link(repo.path / "src/cache.py", sandbox.directory / "other-name")
    repo.decide("Cache", "src/cache.py")
    assert errors(repo) == []
    (sandbox.directory / "other-name").write_text("changed where no watch is")
    assert eventually(lambda: errors(repo)) == CACHE
