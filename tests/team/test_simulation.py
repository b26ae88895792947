from tests.benchmarks.team import Team


def test_five_clones_lose_nothing_and_end_alike(sandbox, daemon):
    team = Team(sandbox, seed=1)
    assert set(team.run(120).values()) == {0}
    assert team.counts["commits that sync pushed"]
