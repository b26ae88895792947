"""The daemon never gives an answer that a direct run would not."""

import os
import shutil
from pathlib import Path

import pytest

from haft.daemon.events import Events
from haft.daemon.watcher import RecursiveWatcher, open_watcher
from tests.daemon.clients import OFF, ask, errors
from tests.daemon.walk import Walk
from tests.faults.shim import GitShim
from tests.sandbox import Repo


@pytest.mark.parametrize("linked", [False, True])
def test_a_thousand_writes_are_each_seen_at_once(sandbox, repo, daemon, linked):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    if linked:
        repo.git("worktree", "add", "-q", "../linked")
        repo = Repo(sandbox, sandbox.directory / "linked")
    clean = repo.read("src/cache.py")
    for number in range(1000):
        repo.write("src/cache.py", clean if number % 2 else clean.replace("1", "2"))
        assert errors(repo) == ([] if number % 2 else [("modified", "src/cache.py")]), number


def test_a_save_by_rename_and_a_replaced_folder_are_noticed(repo, daemon):
    repo.decide("Source", "src/")
    assert errors(repo) == []
    shutil.copytree(repo.path / "src", repo.path / "../copy")
    repo.write("src/.swap", "2")
    os.replace(repo.path / "src/.swap", repo.path / "src/cache.py")
    assert errors(repo) == [("modified", "src/cache.py")]
    os.rename(repo.path / "src", repo.path / "../old")
    os.rename(repo.path / "../copy", repo.path / "src")
    assert errors(repo) == []
    repo.write("src/adapters/redis.py", "2")
    assert errors(repo) == [("modified", "src/adapters/redis.py")]


@pytest.mark.parametrize("watcher", [open_watcher, RecursiveWatcher])
def test_reading_is_no_event_and_writing_is(repo, watcher):
    events = Events(str(repo.path), lambda _: None)
    watching = watcher(str(repo.path), events)
    for directory in (".git", "", "src"):
        watching.watch(directory)
    try:
        repo.read("src/cache.py")
        assert events.take() == set()
        repo.write("src/cache.py", "2")
        os.rename(repo.path / "src/retry.py", repo.path / "moved.py")
        assert events.take() == {"src/cache.py", "src/retry.py", "moved.py"}
    finally:
        watching.close()


@pytest.mark.needs("linux")
def test_ignored_directories_are_not_watched(repo, daemon):
    repo.write_all({".gitignore": "node_modules/\n", **{f"node_modules/p{n}/index.js": "" for n in range(200)}})
    repo.decide("All", ".")
    assert errors(repo) == []
    watches = sum(
        file.read_text().count("inotify wd") for file in Path(f"/proc/{daemon}/fdinfo").iterdir() if file.exists()
    )
    assert 5 <= watches <= 10


@pytest.mark.parametrize("seed", range(int(os.environ.get("HAFT_TEST_SEEDS", "4"))))
def test_the_daemon_a_direct_run_and_a_run_with_no_cache_print_the_same(sandbox, daemon, seed):
    repo = sandbox.repo(files=dict.fromkeys(Walk.NAMES, "A = 1\n"))
    walk = Walk(repo, seed)
    walk.decide()
    for number in range(40):
        for step in walk.chance.choices(walk.steps, k=walk.chance.randint(1, 3)):
            step()
        words = walk.chance.choice(
            [
                ("status", "--json"),
                ("status", "--json"),
                ("check", "--all"),
                ("list", "--json"),
                ("diff",),
                ("coverage", "--json"),
            ]
        )
        served = ask(repo, *words)
        assert served == repo.haft(*words, status=None, env=OFF).stdout, number
        if walk.chance.random() < 0.5:
            for name in ("records", "history"):
                (repo.path / ".git/haft" / name).unlink(missing_ok=True)
            for name in ("syntax", "merges"):
                shutil.rmtree(repo.path / ".git/haft" / name, ignore_errors=True)
            assert served == repo.haft(*words, status=None, env=OFF).stdout, number
    assert "Traceback" not in (sandbox.daemon_directory / "daemon.log").read_text()


def test_a_change_of_gits_configuration_reloads_only_if_it_can_matter(sandbox, repo, daemon):
    shim = GitShim(sandbox)
    for name in ("first", "second"):
        other = repo.clone(name)
        other.decide(f"From {name}", "src/cache.py", implemented=False)
        other.commit()
        repo.git("remote", "add", "-f", name, other.path.as_uri())
    repo.decide("Source", "src/")
    repo.write_all({"src/new.log": "", "../ignore": "*.log"})
    assert "From first" in ask(repo, "why", "src/cache.py")
    surveys = shim.count(f"{repo.path} diff-files")
    repo.git("config", "branch.main.remote", "second")
    assert "From second" in ask(repo, "why", "src/cache.py")
    assert errors(repo) == [("added", "src/new.log")]
    assert shim.count(f"{repo.path} diff-files") == surveys > 0
    repo.git("config", "core.excludesFile", str(sandbox.directory / "ignore"))
    assert errors(repo) == []


def test_a_record_has_the_author_that_git_would_name_now(sandbox, repo, daemon):
    def owner(title, env=None):
        (path,) = repo.json("decide", title, env=env)["written"]
        return (repo.path / path).read_text()

    assert "tester@example.com" in owner("One")
    assert "given@example.com" in owner("Two", {"GIT_AUTHOR_EMAIL": "given@example.com"})
    assert "tester@example.com" in owner("Three")
    repo.git("config", "user.email", "local@example.com")
    assert "local@example.com" in owner("Four")
    (repo.path / ".git/other").write_text("[user]\nemail = other@example.com\n")
    repo.git("config", "includeIf.onbranch:other.path", "other")
    assert "local@example.com" in owner("Five")
    repo.git("switch", "-qc", "other")
    assert "other@example.com" in owner("Six")
