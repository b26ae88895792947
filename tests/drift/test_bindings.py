import itertools
import random

from haft.drift.glob import Glob


def test_globs_match_as_git_does(sandbox):
    names = ["a", "ab", "b.py", ".c"]
    files = [
        "/".join((*above, name + "1"))
        for n in range(3)
        for above in itertools.product(names, repeat=n)
        for name in names
    ]
    repo = sandbox.repo(files=dict.fromkeys(files, ""))
    chance = random.Random(1)
    pieces = ["*", "**", "a", "a*", "?", "*1", "[ab]*", "[!a]*", "[^b]?", "*.py?", "\\a", "[[:alpha:]]1", "*b**"]
    for _ in range(200):
        pattern = "/".join([*chance.choices(pieces, k=chance.randrange(3)), chance.choice(pieces[:2] + pieces[3:])])
        expected = repo.git("ls-files", f":(glob){pattern}").split()
        assert sorted(filter(Glob(pattern).matches, files)) == sorted(expected), pattern


def test_no_pattern_takes_exponential_time():
    assert not Glob("**/a/" * 30 + "*a" * 30 + "b").matches("a/" * 60 + "a" * 100)


def test_a_directory_a_glob_and_an_unwritten_file_all_stay_bound(repo):
    name = repo.decide("Three", "src/adapters", "db/**/*.sql", "src/later.py", implemented=False)
    repo.haft("baseline", name)
    assert repo.decision(name)["bindings"] == ["src/adapters/", "db/**/*.sql", "src/later.py"]
    assert [found["path"] for found in repo.findings("unmatched_binding")] == ["src/later.py"]
    repo.write_all({"src/later.py": "", "db/two.sql": "", "db/notes.txt": "", "src/adapters/redis.py": "other"})
    (repo.path / "db/2027/one.sql").unlink()
    assert repo.drift() == [
        ("added", "db/two.sql"),
        ("added", "src/later.py"),
        ("file_missing", "db/2027/one.sql"),
        ("modified", "src/adapters/redis.py"),
    ]


def test_a_literal_path_wins_over_a_glob(repo):
    repo.write_all({"app/[id]/page.tsx": "1", "app/i/page.tsx": "1"})
    repo.decide("Page", "app/[id]/page.tsx")
    repo.write("app/i/page.tsx", "2")
    assert repo.drift() == []
    (repo.path / "app/[id]/page.tsx").unlink()
    assert repo.drift() == [("file_missing", "app/[id]/page.tsx")]


def test_the_root_covers_everything_but_the_records(repo):
    name = repo.decide("All", ".")
    repo.haft("measure", name, "--verdict", "accepted")
    repo.write("new.py", "")
    assert repo.drift() == [("added", "new.py")]
