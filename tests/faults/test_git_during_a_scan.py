import json
import os
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.git.repository import Repository
from tests.daemon.clients import OFF, ask, truth
from tests.repos.test_scans import scan
from tests.sandbox import REAL_START, eventually, record

SCAN = ("scan", "--json")
ACTIONS = {
    "switch": "git switch -q other",
    "rebase": "GIT_COMMITTER_DATE='2001-01-01 00:00 +0000' git rebase -q other",
    "gc": "git reflog expire --expire=now --all && git gc -q --prune=now",
}


@pytest.fixture
def forked(repo):
    """Each branch has drift of its own, and a mix of the two has yet other drift."""
    # The attribute has git called between the survey and the reading of the files.
    repo.write_all({".haft/decisions/d.md": record("d", "src/cache.py"), ".gitattributes": "*.bin ident\n"})
    repo.commit()
    repo.git("switch", "-qc", "other")
    repo.write_all(
        {"src/retry.py": "LIMIT = 2\n", ".haft/decisions/e.md": record("e", "src/retry.py", "src/adapters/")}
    )
    repo.write(".haft/decisions/d.md", record("d", "src/cache.py", "src/retry.py"))
    repo.write("src/adapters/other.py", "")
    repo.commit()
    repo.write("src/adapters/redis.py", "LIMIT = 2\n")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.write_all({"src/cache.py": "LIMIT = 3\n", ".haft/decisions/f.md": record("f", "db/")})
    repo.commit()
    repo.git("tag", "start")
    return repo


def in_repository(repo, script):
    return f"(cd {repo.path} && {script})"


def rewind(repo):
    repo.git("checkout", "-qfB", "main", "start")


@pytest.mark.parametrize("action", ACTIONS)
def test_after_each_of_gits_calls_in_a_direct_run(forked, shim, action):
    forked.run("sh", "-c", ACTIONS[action])
    expected = truth(forked, *SCAN)
    for number in range(1, 20):
        rewind(forked)
        forked.run("rm", "-rf", ".git/haft")
        shim.after_call(number, in_repository(forked, ACTIONS[action]))
        answer = forked.haft(*SCAN, status=1, env=REAL_START if number == 3 else None).stdout
        if not shim.has_acted:
            break
        assert answer == expected, number
    assert 5 < number < 19


@pytest.mark.parametrize("action", ACTIONS)
def test_while_the_daemon_loads_and_while_it_holds_the_packs_open(sandbox, forked, shim, action):
    forked.git("gc", "-q")
    sandbox.use_daemon()
    for words in (("check", "--json"), SCAN):
        rewind(forked)
        forked.write("new.txt", words[0])
        forked.commit()
        shim.after("check-attr" if words == SCAN else "--stage", in_repository(forked, ACTIONS[action]))
        answer = forked.haft(*words, status=1).stdout
        assert shim.has_acted
        assert answer == ask(forked, *words) == truth(forked, *words)


def test_no_local_baseline_is_taken_of_a_mix(forked, shim):
    forked.write(".haft/decisions/new.md", record("new", "src/adapters/"))
    shim.after("check-attr", in_repository(forked, ACTIONS["switch"]))
    answer = forked.haft(*SCAN, status=1).stdout
    assert (shim.has_acted, answer) == (True, truth(forked, *SCAN))


def test_no_local_baseline_is_taken_before_head_has_followed_the_index(forked, monkeypatch):
    time.sleep(0.05)  # For the kernel's clock to tick since HEAD was written.
    forked.git("read-tree", "-um", "other")
    workspace = Workspace(Repository(str(forked.path), forked.sandbox.env))
    monkeypatch.setattr("haft.git.position.wait_out", lambda *_: forked.git("symbolic-ref", "HEAD", "refs/heads/other"))
    with pytest.raises(HaftError, match="git changed the work tree"):
        workspace.refresh(0)
    assert not (forked.path / ".git/haft/local").exists()


def test_a_checkout_that_is_halfway_is_waited_for(sandbox, forked, either_host):
    held = sandbox.directory / "held"
    forked.write(".git/info/attributes", "retry.py filter=slow\n")
    forked.git("config", "filter.slow.smudge", f"touch {held}; while [ -e {held} ]; do sleep 0.05; done; cat")
    with ThreadPoolExecutor() as pool:
        switch = pool.submit(forked.git, "switch", "-q", "other")
        try:
            eventually(held.exists)
            # However slow the machine, the lock must not come to look like one that was left behind.
            os.utime(forked.path / ".git/index.lock", (time.time() + 8,) * 2)
            answer = pool.submit(forked.haft, "list", "--json")
            assert not wait([answer], timeout=2).done
        finally:
            held.unlink()
        switch.result()
    assert [each["id"] for each in json.loads(answer.result().stdout)["decisions"]] == ["d", "e"]
    assert not (forked.path / ".git/haft/local").exists(), "a baseline was taken of the half-changed files"


def test_a_lock_that_a_commit_holds_or_that_was_left_behind_is_not(forked, shim):
    """Each try surveys the work tree once."""
    forked.write(".git/hooks/pre-commit", f"#!/bin/sh\nPATH={forked.sandbox.env['PATH']} haft list\nexit 1\n")
    (forked.path / ".git/hooks/pre-commit").chmod(0o755)
    assert "About d" in forked.run("git", "commit", "-am", "Stopped", status=1).stderr
    forked.write(".git/index.lock", "")
    os.utime(forked.path / ".git/index.lock", (0, 0))
    forked.haft("list")
    assert shim.count("diff-files") == 2


def test_a_write_is_planned_from_one_branch(forked, shim):
    shim.after("GIT_AUTHOR_IDENT", in_repository(forked, ACTIONS["switch"]))
    forked.haft("accept", "--all", "--reason", "Fine")
    assert (shim.has_acted, forked.drift()) == (True, [])


def test_a_registered_work_tree_is_judged_on_one_branch(sandbox, forked, shim):
    forked.haft("repos", "add", ".")
    shim.after("diff-files", in_repository(forked, ACTIONS["switch"]))
    scan(sandbox)
    found = forked.json("repos", "show", ".")
    assert (shim.has_acted, found["commit"]) == (True, forked.head("other"))
    assert [each["path"] for each in found["findings"] if each["severity"] == "error"] == ["src/adapters/redis.py"]


def test_a_work_tree_that_never_stands_still_gets_no_verdict(forked, shim):
    shim.after_each("diff-files", in_repository(forked, "git update-ref HEAD $(git commit-tree -m More -p HEAD HEAD:)"))
    assert "git keeps changing this work tree" in forked.haft("check", status=2, env={"HAFT_DEBUG": None}).stderr


def test_a_file_that_leaves_the_index_during_a_survey_is_still_seen(repo, shim):
    repo.write(".haft/decisions/d.md", record("d", "src/"))
    repo.commit()
    # The calls come in any order, so the file leaves after each of the first two.
    for number in (3, 4):
        repo.git("reset", "-q")
        shim.after_call(number, in_repository(repo, "git rm -qr --cached .haft"))
        assert [each["id"] for each in repo.json("list", env=OFF)["decisions"]] == ["d"]
        assert repo.git("ls-files", ".haft") == ""
