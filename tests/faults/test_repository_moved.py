import shutil

from tests.daemon.clients import CACHE, ask, errors, log, truth
from tests.repos.test_scans import scan
from tests.sandbox import Repo


def test_moved_and_moved_back(sandbox, drifted, daemon):
    assert errors(drifted) == CACHE
    moved = Repo(sandbox, drifted.path.rename(sandbox.directory / "moved"))
    moved.haft("accept", "--all", "--reason", "Fine")
    assert (errors(moved), drifted.path.exists()) == ([], False)
    moved.path.rename(drifted.path)
    assert errors(drifted) == []
    drifted.write("src/cache.py", "3")
    assert (errors(drifted), "Traceback" in log(sandbox)) == (CACHE, False)


def test_swapped_for_another(sandbox, drifted, daemon):
    clone = Repo(sandbox, shutil.copytree(drifted.path, sandbox.directory / "copy"))
    clone.git("checkout", "src/cache.py")
    assert (errors(drifted), errors(clone)) == (CACHE, [])
    drifted.path.rename(sandbox.directory / "aside")
    clone.path.rename(drifted.path)
    (sandbox.directory / "aside").rename(clone.path)
    assert (errors(drifted), errors(clone)) == ([], CACHE)


def test_removed_and_cloned_again(sandbox, drifted, daemon):
    """The new directories may get the inodes of the old."""
    remote = drifted.clone("remote.git", "--bare")
    assert errors(drifted) == CACHE
    shutil.rmtree(drifted.path)
    remote.clone(drifted.path.name)
    assert errors(drifted) == []
    drifted.write("src/cache.py", "3")
    assert ask(drifted, "check", "--json") == truth(drifted, "check", "--json")


def test_removed_during_a_scan(sandbox, drifted, either_host, shim):
    shim.after("--stage", f"rm -rf {drifted.path}")
    done = sandbox.top.haft("-C", drifted.path, "check", status=2, env={"HAFT_DEBUG": None})
    assert (shim.has_acted, done.stdout, done.stderr.count("\n"), "internal" in done.stderr) == (True, "", 1, False)
    assert not drifted.path.exists()


def test_removed_under_the_shell(drifted):
    done = drifted.run("sh", "-c", 'rm -rf "$PWD"; haft check', status=2)
    assert "no longer exists" in done.stderr


def test_a_linked_work_tree_loses_its_repository(sandbox, drifted, daemon):
    drifted.git("worktree", "add", "-q", "../linked")
    linked = Repo(sandbox, sandbox.directory / "linked")
    assert errors(linked) == []
    moved = Repo(sandbox, drifted.path.rename(sandbox.directory / "moved"))
    assert "not a git repository" in linked.refuses("check")
    moved.git("worktree", "repair")
    linked.write("src/cache.py", "3")
    assert errors(linked) == CACHE


def test_a_registered_one_fails_until_it_is_back(sandbox, drifted):
    drifted.haft("repos", "add", ".")
    scan(sandbox)
    away = drifted.path.rename(sandbox.directory / "away")
    assert [(row["failure"], row["errors"]) for row in scan(sandbox)] == [("there is no such directory", 1)]
    away.rename(drifted.path)
    assert scan(sandbox)[0]["failure"] is None
