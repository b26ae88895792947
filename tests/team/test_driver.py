import pytest

from tests.team.conftest import SHARED


@pytest.fixture
def parted(team):
    """Two clones that have each added a claim, which as plain text is a conflict."""
    _, one, two = team
    for repo in (one, two):
        repo.haft("claim", "shared", repo.path.name, "--verify-after", "2999-01-01")
        repo.commit()
    one.git("push", "-q")
    return one, two


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_git_merges_records_once_init_has_run(sandbox, parted, how):
    _, two = parted
    assert two.json("init")["written"] == []
    two.git("pull", "-q", how, env={"PATH": sandbox.env["PATH"].partition(":")[2]})
    assert sorted(claim["claim"] for claim in two.decision("shared")["claims"]) == ["one", "two"]


@pytest.mark.parametrize("state", ["never set up", "removed"])
def test_without_haft_it_is_a_plain_merge(sandbox, parted, state):
    _, two = parted
    if state == "removed":
        two.haft("init", "--no-hooks")
        two.edit(".git/config", "package=", "package=/gone")
    two.git("pull", "--no-rebase", status=1, env={"PATH": sandbox.env["PATH"].partition(":")[2]})
    assert all(text in two.read(SHARED) for text in ("<<<<<<<", "claim: one", "claim: two"))


def test_a_true_conflict_stops_the_merge_and_then_the_commit(parted):
    one, two = parted
    for repo in parted:
        repo.edit(SHARED, "Because.", f"Says {repo.path.name}.")
        repo.commit()
    one.git("push", "-q")
    two.haft("init")
    assert f"{SHARED} has a conflict in the text" in two.git("pull", "--no-rebase", status=1)
    assert "conflict markers" in two.run("git", "commit", "-am", "Merge", status=1).stderr
    start = two.read(SHARED).index("<<<<<<<")
    two.write(SHARED, two.read(SHARED)[:start] + "```\n<<<<<<< as an example\n```\n")
    two.git("commit", "-qam", "Merge")
    assert len(two.decision("shared")["claims"]) == 2
