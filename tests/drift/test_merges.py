import random

import pytest

from haft.drift import lines
from haft.git.content import blob_id
from haft.records.baseline_file import write_baselines
from haft.records.model import BaselineAction, Entry
from tests.benchmarks.merges import History

FILE = "src/steps.py"
CODE = "def steps():\n" + "".join(f"    step({number})\n" for number in range(12)) + "\n\nOTHER = 1\n"


@pytest.mark.parametrize("seed", [*range(7), 413])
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


def edit_and_accept(repo, branch, number, path=FILE):
    repo.git("checkout", "-qb", branch, "main")
    text = repo.read(FILE).replace(f"step({number})", f"other({number})")
    (repo.path / FILE).unlink()
    repo.write(path, text)
    repo.haft("accept", FILE, "--reason", "Fine")
    repo.commit(branch)


def test_a_review_of_a_move_merges_with_a_review_at_the_old_place(repo):
    repo.write(FILE, CODE)
    repo.decide("Steps", FILE)
    repo.commit()
    edit_and_accept(repo, "edit", 1)
    edit_and_accept(repo, "move", 9, "moved.py")
    repo.git("merge", "-q", "--no-edit", "edit")
    assert repo.clone("clone", "--depth=1").drift() == []
    repo.git("checkout", "HEAD~", "--", "moved.py")
    assert repo.drift() == [("modified", "moved.py")]
    repo.haft("accept", "moved.py", "--reason", "Meant")
    assert repo.drift() == []


def blamed(repo):
    return sorted(commit["subject"] for found in repo.json("diff")["findings"] for commit in found["commits"])


@pytest.mark.parametrize("joining", [["merge", "-m", "Join", "one"], ["rebase", "one"], ["cherry-pick", "one"]])
@pytest.mark.parametrize("is_accepted", [True, False])
def test_an_edit_beside_a_branch_is_blamed_however_they_are_joined(repo, joining, is_accepted):
    repo.write(FILE, CODE)
    repo.decide("Steps", FILE)
    repo.commit()
    repo.git("switch", "-qc", "one")
    repo.edit(FILE, "step(1)", "other(1)")
    if is_accepted:
        repo.haft("accept", FILE, "--reason", "Fine")
    repo.commit("Other")
    repo.git("switch", "-q", "main")
    repo.edit(FILE, "step(9)", "pass")
    repo.commit("Sneak")
    repo.git(*joining)
    assert blamed(repo) == (["Sneak"] if is_accepted else ["Other", "Sneak"])


def test_a_commit_that_was_accepted_along_with_an_uncommitted_edit_is_not_blamed(repo):
    repo.write(FILE, CODE)
    repo.decide("Steps", FILE)
    repo.commit()
    repo.edit(FILE, "step(1)", "first(1)")
    repo.commit("First")
    repo.edit(FILE, "step(2)", "second(2)")
    repo.haft("accept", FILE, "--reason", "Fine")
    repo.edit(FILE, "step(3)", "third(3)")
    assert blamed(repo) == []
    repo.commit("The rest")
    assert blamed(repo) == ["The rest"]


def test_accepted_commits_are_not_blamed_and_an_edit_in_a_merge_is(repo):
    repo.write(FILE, CODE)
    repo.decide("Steps", FILE)
    repo.commit()
    edit_and_accept(repo, "one", 1)
    edit_and_accept(repo, "two", 9)
    repo.git("merge", "-q", "-m", "Join", "one")
    repo.write(FILE, repo.read(FILE).replace("step(5)", "pass"))
    repo.commit("Sneak")
    assert blamed(repo) == ["Sneak"]
    repo.git("reset", "-q", "--soft", "HEAD~")
    repo.git("commit", "-q", "--amend", "--no-edit")
    assert blamed(repo) == ["Join"]


def test_a_commit_that_the_accepted_version_had_overwritten_is_not_blamed(repo):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 10\n")
    repo.commit("Before")
    repo.write("src/cache.py", "LIMIT = 20\n")
    repo.haft("accept", "src/cache.py", "--reason", "Fine")
    repo.write("src/cache.py", "LIMIT = 30\n")
    repo.commit("After", env={"GIT_COMMITTER_DATE": "2099-01-01T00:00:00Z"})
    repo.write("src/cache.py", "LIMIT=30\n")
    repo.commit("Reformat")
    assert [commit["subject"] for found in repo.json("diff")["findings"] for commit in found["commits"]] == ["After"]


def test_after_two_reviews_were_merged_only_files_with_a_finding_are_signed(repo):
    repo.write(FILE, CODE)
    repo.decide("Steps", FILE, "src/cache.py")
    repo.commit()
    edit_and_accept(repo, "one", 1)
    edit_and_accept(repo, "two", 9)
    repo.git("merge", "-q", "--no-edit", "one")
    repo.write("src/cache.py", "LIMIT = 2\n")
    assert repo.json("accept", "--all", "--reason", "About the limit")["files"] == ["src/cache.py"]
    assert repo.drift() == []


def test_a_long_run_of_merged_pairs_of_reviews_is_clean(repo):
    """Each pair follows both reviews of the pair before it. They are written as haft 0.1.0 wrote them."""

    def code(first, last):
        return f"A = {first}\n{CODE}Z = {last}\n".encode()

    def review(content, follows, base=()):
        change = lines.change(base, lines.hash_lines(content))
        entry = Entry(FILE, blob_id(content), follows=follows, lines=change, base_lines="".join(base))
        options = {"baselined": False, "author": "Tester", "now": 0, "reason": "Fine"}
        ((file_id, text),) = write_baselines({name: [entry]}, BaselineAction.REVIEW, **options)
        repo.write(f".haft/baselines/{file_id}.toml", text)
        return file_id

    repo.write(FILE, code(0, 0))
    name = repo.decide("Steps", FILE)
    pair = tuple(file.stem for file in repo.path.glob(".haft/baselines/*"))
    for number in range(1, 211):
        base = lines.hash_lines(code(0, 0)) if number == 1 else ()
        pair = review(code(number, number - 1), pair, base), review(code(number - 1, number), pair, base)
    repo.write(FILE, code(210, 210))
    assert repo.drift() == []
    repo.write(FILE, code(209, 210))
    assert repo.drift() == [("modified", FILE)]


def test_a_review_that_follows_a_merge_merges_again(repo):
    repo.write(FILE, CODE)
    repo.decide("Steps", FILE)
    repo.commit()
    for first, second in ((1, 9), (3, 7), (5, 11)):
        edit_and_accept(repo, f"edit{first}", first)
        edit_and_accept(repo, f"edit{second}", second)
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", "--no-edit", f"edit{first}", f"edit{second}")
        assert repo.drift() == []
    repo.edit(FILE, "other(1)", "step(1)")
    assert repo.drift() == [("modified", FILE)]
