import random

import pytest

from haft.drift import lines
from tests.benchmarks.merges import History

FILE = "src/steps.py"
CODE = "def steps():\n" + "".join(f"    step({number})\n" for number in range(12)) + "\n\nOTHER = 1\n"


@pytest.mark.parametrize("seed", range(8))
def test_reviews_survive_merges_rebases_and_squashes(sandbox, daemon, seed):
    counts = History(sandbox, seed).run()
    assert counts["branches joined"]
    assert [name for name, times in counts.items() if times and name.endswith(("missed", "again", ".haft"))] == []


def test_a_change_rebuilds_its_lines_and_holds_no_code():
    chance = random.Random(1)
    for _ in range(300):
        old, new = (lines.hash_lines(bytes(chance.choices(b"ab\n", k=chance.randrange(30)))) for _ in range(2))
        assert lines.apply(lines.change(old, new), old) == new
    assert lines.apply("0:9", []) is lines.apply("0:1", None) is lines.apply("x", []) is None


@pytest.mark.parametrize("binding", [FILE, f"{FILE}#steps"])
def test_half_of_an_accepted_change_that_a_merge_lost_is_drift(repo, binding):
    repo.write(FILE, CODE)
    repo.decide("Steps", binding)
    repo.commit()
    for branch, edits in (("one", ["1"]), ("two", ["6", "9"])):
        repo.git("checkout", "-qb", branch, "main")
        for edit in edits:
            repo.write(FILE, repo.read(FILE).replace(f"step({edit})", f"secret({edit})"))
        review = repo.json("accept", FILE, "--reason", "Fine")["path"]
        assert "secret" not in repo.read(review)
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    assert repo.drift() == []
    repo.write(FILE, repo.read(FILE).replace("secret(9)", "step(9)"))
    assert repo.drift() == [("modified", FILE)]
    changed = [line for line in repo.haft("diff").stdout.splitlines() if line.startswith(("+", "-"))]
    assert changed == ["-    secret(9)", "+    step(9)"]
    repo.haft("accept", FILE, "--reason", "Meant")
    assert repo.drift() == []
