import pytest

from tests.team.conftest import SHARED

pytestmark = pytest.mark.usefixtures("either_host")


def incoming(repo, *words):
    return {each["id"]: each["branch"] for each in repo.json(*words or ["list"])["decisions"] if each["incoming"]}


def test_the_team_branchs_decisions_show_until_git_brings_them(team):
    _, one, two = team
    assert incoming(two) == {}
    name = one.json("decide", "Cache", "--file", "src/cache.py", "--reason", "It is slow", "--implemented")["id"]
    one.haft("measure", name, "--verdict", "partial")
    one.haft("bind", "shared", "src/cache.py")
    one.haft("sync", "--push")
    two.write("src/cache.py", "LIMIT = 2\n")
    two.commit()
    two.haft("sync")
    assert incoming(two) == incoming(two, "why", "src/cache.py") == {name: "origin/main", "shared": "origin/main"}
    shown = two.decision(name[-8:])
    assert (shown["r_eff"], shown["baseline"], "It is slow" in shown["body"]) == (0.5, "recorded", True)
    for words in (["status"], ["list"], ["why", "src/cache.py"], ["show", name]):
        assert "ncoming from origin/main" in two.haft(*words).stdout
    assert (two.findings(), two.git("status", "--short")) == ([], "")
    two.git("pull", "-q", "--rebase")
    assert incoming(two) == {}


def test_new_decisions_on_a_teammates_branch_show_for_thirty_days(team):
    remote, one, two = team
    one.git("checkout", "-qb", "topic/cache")
    name = one.decide("Cache", "src/cache.py")
    one.edit(SHARED, "Because", "Since")
    one.commit(env={"GIT_COMMITTER_DATE": "2031-01-01T00:00:00Z"})
    one.git("push", "-qu", "origin", "HEAD")
    assert incoming(two) == incoming(one) == {}
    two.git("fetch", "-q")
    assert incoming(two, "list", "--at", "2031-01-30") == {name: "origin/topic/cache"}
    assert incoming(two, "list", "--at", "2031-02-01") == {}
    one.haft("bind", name, "src/retry.py")
    one.commit(env={"GIT_COMMITTER_DATE": "2031-01-01T00:00:00Z"})
    one.git("push", "-q", "origin", "HEAD:topic/stacked")
    two.git("fetch", "-q")
    assert incoming(two, "why", "src/retry.py", "--at", "2031-01-30") == {name: "origin/topic/stacked"}
    two.git("pack-refs", "--all")
    remote.git("branch", "-qD", "topic/cache", "topic/stacked")
    two.haft("sync")
    assert incoming(two, "list", "--at", "2031-01-30") == {}


def test_ones_own_older_version_is_not_incoming(team):
    _, one, _ = team
    one.git("checkout", "-qb", "topic")
    made = one.json("decide", "Plan")
    one.haft("sync", "--push", "--branch", "main")
    one.haft("tag", made["id"], "later")
    assert incoming(one) == {}


def test_the_first_adr_is_incoming_too(team):
    _, one, two = team
    one.write("docs/adr/0001-cache.md", "# Cache\n")
    one.commit()
    one.git("push", "-q")
    two.git("fetch", "-q")
    assert incoming(two) == {"0001-cache": "origin/main"}


def test_a_deepened_clone_sees_what_its_boundary_hid(team):
    remote, one, _ = team
    shallow = remote.clone("shallow", "--depth=1")
    name = one.decide("Cache", "src/cache.py")
    one.commit()
    one.commit()
    one.git("push", "-q")
    shallow.git("fetch", "-q", "--depth=1")
    assert incoming(shallow) == {}
    shallow.git("fetch", "-q", "--unshallow")
    assert incoming(shallow) == {name: "origin/main"}
