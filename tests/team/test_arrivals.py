"""What the hooks say after a pull, a rebase or a change of branch, and what they stop."""

import pytest

from tests.team.test_hooks import executable


def printed(repo, *words, **options):
    return [line for line in repo.run("git", *words, **options).stderr.splitlines() if line.startswith("haft:")]


@pytest.mark.usefixtures("either_host")
@pytest.mark.parametrize(("how", "own_commits"), [("--ff-only", 0), ("--no-rebase", 1), ("--rebase", 50)])
def test_a_pull_tells_of_teammates_decisions_and_drift_once(team, how, own_commits):
    _, one, two = team
    two.haft("init")
    name = one.decide("Cache", "src/cache.py")
    one.haft("deprecate", "shared", "--reason", "Gone")
    one.write("src/cache.py", "LIMIT = 2\n")
    one.commit()
    one.git("push", "-q")
    two.git("branch", "old")
    for number in range(own_commits):
        two.write("mine.py", str(number))
        two.git("add", ".")
        two.git("-c", "core.hooksPath=/dev/null", "commit", "-qm", "Mine")
    assert printed(two, "pull", "-q", how) == [
        f"haft: new decision: Cache ({name[-8:]})",
        "haft: retired decision: About shared (shared)",
        f"haft: this {'rebase' if how == '--rebase' else 'merge'} brought drift under 1 decision",
    ]
    assert [printed(two, "checkout", "-q", branch) for branch in ("old", "main", "old", "main")] == [[]] * 4


def test_a_checkout_tells_of_others_decisions_and_not_of_ones_own(team):
    _, one, two = team
    two.haft("init")
    for repo in (one, two):
        repo.git("checkout", "-qb", repo.path.name)
        repo.decide(f"By {repo.path.name}", implemented=False)
        repo.commit()
    one.git("push", "-q", "origin", "one")
    two.git("fetch", "-q")
    assert [line[:26] for line in printed(two, "checkout", "-q", "one")] == ["haft: new decision: By one"]
    assert printed(two, "merge", "--no-edit", "two") == printed(two, "commit", "--amend", "--no-edit") == []


def test_a_commit_starts_python_once_though_it_has_records(team):
    _, one, _ = team
    one.haft("init")
    one.haft("tag", "shared", "db")
    imports = one.run("git", "commit", "-qam", "Tag", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert imports.count(" haft.client\n") == 1


def test_the_gate_stops_only_new_errors_and_passes_its_input_on(team):
    _, one, _ = team
    executable(one, ".git/hooks/pre-push", "#!/bin/sh\necho old $(cut -d' ' -f3) >&2\n")
    one.decide("Cache", "src/cache.py")
    one.write("src/cache.py", "LIMIT = 2\n")
    one.commit()
    one.haft("init")
    one.git("push", "-q")
    one.haft("hooks", "install", "--pre-push")
    one.git("checkout", "-qb", "topic")
    one.commit()
    assert one.run("git", "push", "-q", "origin", "topic").stderr == "old refs/heads/topic\n"
    one.write("src/cache.py", "LIMIT = 3\n")
    one.commit()
    assert "MODIFIED" in one.git("push", "-q", "origin", "topic", status=1)
    one.haft("accept", "--all", "--reason", "Fine")
    one.commit()
    one.git("push", "-q", "origin", "topic")
    one.git("push", "-q", "origin", ":topic")


def test_a_rebase_with_nothing_to_replay_tells_too(team):
    _, one, two = team
    two.haft("init")
    one.decide("Plan", implemented=False)
    one.haft("sync", "--push")
    two.git("fetch", "-q")
    assert len(printed(two, "rebase", "-q", "origin/main")) == 1
