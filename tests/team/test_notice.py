import pytest

from tests.sandbox import record


@pytest.fixture(autouse=True)
def hooked(either_host, repo):
    repo.haft("hooks", "install")


def test_a_binding_is_told_of_once_until_it_is_accepted(repo):
    repo.decide("Cache", "src/cache.py")
    told = []
    for step, content in enumerate("12345"):
        if step == 3:
            repo.haft("accept", "--all", "--reason", "Fine")
        repo.write("src/cache.py" if step else "src/retry.py", content)
        told.append("MODIFIED" in repo.commit())
    assert told == [False, True, False, True, False]


def test_drift_that_is_reverted_and_comes_back_is_told_again(repo):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    repo.write("src/cache.py", "2")
    assert repo.commit()
    assert repo.run("git", "revert", "--no-edit", "HEAD").stderr == ""
    repo.write("src/cache.py", "3")
    assert repo.commit()


def test_drift_is_told_once_on_each_branch(repo):
    def commit(path, content, *options):
        repo.write(path, content)
        return "MODIFIED" in repo.run("git", "commit", "-qam", "Edit", *options).stderr

    def switch(*words):
        return repo.run("git", "switch", "-q", *words).stderr

    repo.decide("Source", "src/")
    repo.commit()
    for branch, path in (("one", "src/cache.py"), ("two", "src/cache.py"), ("three", "src/retry.py")):
        assert switch("-c", branch, "main") == ""
        told = [commit(path, f"{branch}_1"), commit(path, f"{branch}_2", "--amend"), commit(path, f"{branch}_3")]
        assert told == [True, False, False]
    assert (switch("two"), switch("one"), commit("src/cache.py", "4")) == ("", "", False)


def test_each_branch_with_drift_from_elsewhere_is_told_of_once(repo):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    for branch in ("one", "two"):
        repo.git("switch", "-qc", branch, "main")
        repo.write("src/cache.py", branch)
        repo.git("-c", "core.hooksPath=/dev/null", "commit", "-qam", "Theirs")
    told = [repo.run("git", "switch", "-q", branch).stderr for branch in ("main", "one", "two", "one", "two")]
    assert ["MODIFIED" in each for each in told] == [False, True, True, False, False]


def test_only_what_was_committed_is_told(repo):
    repo.decide("Source", "src/cache.py", "src/retry.py")
    repo.commit()
    repo.write_all({"src/cache.py": "2", "src/retry.py": "2"})
    told = repo.run("git", "commit", "-qm", "One", "src/retry.py").stderr
    assert ("src/retry.py" in told, "src/cache.py" in told) == (True, False)


def test_twenty_decisions_on_a_file_and_a_move_get_one_entry_each(repo):
    repo.write_all({f".haft/decisions/d{n}.md": record(f"d{n}", "src/cache.py") for n in range(20)})
    repo.write(".haft/decisions/retry.md", record("retry", "src/retry.py"))
    assert repo.commit() == ""
    repo.write("src/cache.py", "2")
    repo.git("mv", "src/retry.py", "src/net.py")
    assert repo.commit().splitlines()[:6] == [
        "haft: this commit changed code under 21 decisions",
        "",
        "  MODIFIED      src/cache.py   LIMIT",
        "                About d0 (d0) and 19 more",
        "  FILE MISSING  src/retry.py   moved to src/net.py",
        "                About retry (retry)",
    ]


def test_a_directory_takes_one_line_and_the_whole_at_most_twelve(repo):
    files = [f"src/file{number:02}.py" for number in range(30)]
    repo.write_all(dict.fromkeys(files, "1"))
    repo.write_all({".haft/decisions/a.md": record("a", "db/"), ".haft/decisions/b.md": record("b", *files)})
    repo.commit()
    repo.write_all(dict.fromkeys([*files, "db/a.sql", "db/b.sql"], "2"))
    repo.git("add", ".")
    repo.write(".haft/notes/draft.md", "# Draft\n")
    lines = repo.run("git", "commit", "-qm", "Much").stderr.splitlines()
    assert lines[2] == "  ADDED         db/ (2 files)   About a (a)"
    assert len(lines) <= 12
    assert "git add .haft/notes/draft.md" in lines[-1]


def test_a_review_that_is_left_behind_is_named_once(repo):
    repo.decide("Source", "src/")
    repo.commit()
    repo.write_all({"src/cache.py": "2", "src/retry.py": "2"})
    review = repo.json("accept", "--all", "--reason", "Fine")["path"]
    assert f"git add {review}" in repo.run("git", "commit", "-qm", "One", "src/cache.py").stderr
    assert repo.run("git", "commit", "-qam", "Two").stderr == ""


def test_a_rebase_of_fifty_commits_is_silent(repo):
    repo.write(".haft/decisions/d.md", record("d", *(f"src/f{number}.py" for number in range(50))))
    repo.commit()
    repo.git("checkout", "-qb", "side")
    for number in range(50):
        repo.write(f"src/f{number}.py", "1")
        repo.git("add", ".")
        repo.git("-c", "core.hooksPath=/dev/null", "commit", "-qm", "Add")
    repo.git("checkout", "-q", "main")
    repo.commit()
    assert repo.run("git", "rebase", "-q", "main", "side").stderr == ""
    assert len(repo.drift()) == 50


def test_paths_are_given_from_where_the_commit_was_made(repo):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    repo.write("src/cache.py", "2")
    assert "haft accept cache.py " in repo.commit(cwd="src")


def test_what_time_brings_is_told_once_and_many_are_one_count(repo):
    def expired(name):
        repo.write(f".haft/decisions/{name}.md", record(name, status="active", extra="valid_until: 2001-01-01\n"))

    expired("first")
    assert repo.commit() == "haft: EXPIRED       About first (first): it was valid until 2001-01-01\n"
    assert repo.commit() == ""
    for name in "abcd":
        expired(name)
    assert repo.commit() == "haft: 4 expiries and claims are due or nearly so: haft status\n"
    assert repo.commit() == ""
