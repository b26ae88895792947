"""A remote whose hook refuses pushes to main, and a forge that squashes with no merge driver."""

import pytest

from tests.benchmarks.team import squash
from tests.team.conftest import SHARED

PROPOSE = ("sync", "--push", "--branch", "records")


@pytest.fixture
def protected(team):
    remote = team[0]
    remote.write("hooks/update", '#!/bin/sh\n[ "$1" != refs/heads/main ] || { echo main is protected; exit 1; }\n')
    (remote.path / "hooks/update").chmod(0o755)
    return team


def test_a_refused_push_says_why_and_what_to_do(protected):
    _, one, _ = protected
    one.decide("Plan", implemented=False)
    printed = one.haft("sync", "--push", status=2).stdout
    assert ("main is protected" in printed, "--branch NAME" in printed) == (True, True)
    assert len(one.json(*PROPOSE)["sent"]) == 1


@pytest.mark.parametrize("deletes", [True, False])
def test_three_rounds(protected, deletes):
    remote, one, two = protected
    name = one.decide("Plan", implemented=False)
    for number in range(3):
        one.haft("tag", name, f"round{number}")
        one.haft("tag", "shared", f"one{number}")
        two.haft("tag", "shared", f"two{number}")
        for repo in (one, two):
            assert SHARED in repo.json(*PROPOSE, status=0)["sent"]
            assert repo.json(*PROPOSE, status=0)["sent"] == []
        assert squash(remote, "records", delete=deletes)
        for repo in (one, two):
            account = repo.json(*PROPOSE, status=0)
            assert (account["target"], account["notes"], repo.git("status", "--short")) == ("", [], "")
            assert repo.head() == remote.head()
    assert (len(two.decision("shared")["tags"]), len(two.decision(name)["tags"])) == (6, 3)


def test_what_is_undone_after_it_was_sent_stays_undone(protected):
    remote, one, _ = protected
    one.haft("tag", "shared", "kept", "regretted")
    one.edit(SHARED, "About shared", "Second title")
    one.haft(*PROPOSE)
    one.haft("tag", "shared", "regretted", "--remove")
    one.edit(SHARED, "Second title", "Third title")
    assert squash(remote, "records", delete=False)
    one.haft(*PROPOSE)
    assert squash(remote, "records")
    decision = remote.clone("fresh").decision("shared")
    assert (decision["title"], decision["tags"]) == ("Third title", ["kept"])


def test_from_a_branch_with_code(protected):
    remote, one, _ = protected
    one.git("checkout", "-qb", "topic")
    one.write("src/cache.py", "LIMIT = 2\n")
    one.decide("Built", "src/cache.py")
    one.commit()
    made = one.json("decide", "Plan")
    account = one.json(*PROPOSE)
    assert (account["sent"], len(account["waiting"])) == ([made["path"]], 2)
    assert remote.git("diff", "--name-only", "main", "records").split() == [made["path"]]
    assert squash(remote, "records")
    assert one.json(*PROPOSE)["notes"] == []
    one.edit(made["path"], "Plan", "Better plan")
    one.commit()
    one.git("push", "-qu", "origin", "topic")
    assert not squash(remote, "topic")
    (note,) = one.json("sync")["notes"]
    one.run("sh", "-c", note["command"], env={"GIT_EDITOR": "true"})
    one.git("push", "-q")
    assert squash(remote, "topic")
    assert remote.clone("fresh").decision(made["id"])["title"] == "Better plan"


def test_a_conflict_with_the_team_while_the_request_is_open(protected):
    remote, one, two = protected
    for repo, branch in ((one, "records"), (two, "other")):
        repo.edit(SHARED, "About shared", f"By {repo.path.name}")
        repo.haft("sync", "--push", "--branch", branch)
    assert squash(remote, "other")
    assert one.json(*PROPOSE, status=1)["conflicts"] == [{"path": SHARED, "fields": ["title"]}]
    one.write(SHARED, two.read(SHARED).replace("By two", "By one"))
    one.haft(*PROPOSE)
    assert squash(remote, "records")
    assert remote.clone("fresh").decision("shared")["title"] == "By one"
