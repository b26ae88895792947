"""Repositories as git can set them up."""

import os

import pytest

from tests.sandbox import record

pytestmark = pytest.mark.usefixtures("either_host")


def test_autocrlf_causes_no_drift(repo):
    repo.decide("Recorded", "src/")
    repo.write(".haft/decisions/hand.md", record("hand", "db/"))
    repo.commit()
    clone = repo.clone("clone", "-c", "core.autocrlf=true")
    assert "\r\n" in clone.read("src/cache.py")
    assert clone.findings("invalid_record") == clone.drift() == []
    for name in ("src/cache.py", "db/2027/one.sql", ".haft/decisions/hand.md"):
        clone.write(name, clone.read(name))
    assert clone.drift() == clone.json("status")["uncommitted"] == []
    assert clone.json("scan")["summary"]["errors"] == 0


def test_an_edit_accepted_with_crlf_has_the_blob_that_git_commits(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.write("src/cache.py", "LIMIT = 2\r\n")
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    clone = repo.clone("clone")
    clone.write("src/cache.py", "LIMIT = 3\n")
    assert "-LIMIT = 2\n+LIMIT = 3" in clone.haft("diff").stdout


def test_a_mode_is_not_drift_and_a_link_is_its_text(repo):
    (repo.path / "db/link").symlink_to("../src/retry.py")
    repo.decide("Both", "src/cache.py", "db/")
    repo.commit()
    (repo.path / "src/cache.py").chmod(0o755)
    repo.write("src/retry.py", "other")
    assert repo.drift() == []
    (repo.path / "db/link").unlink()
    (repo.path / "db/link").symlink_to("../src/cache.py")
    assert repo.drift() == [("modified", "db/link")]


def test_ignored_files_count_only_while_tracked(repo):
    repo.write_all({".gitignore": "*.log\nbuild/\n", "src/run.log": "1", "src/build/out.py": "1"})
    repo.decide("Source", "src/")
    repo.commit()
    repo.write("src/new.log", "1")
    assert repo.drift() == []
    repo.git("add", "-f", "src/new.log", "src/build/out.py")
    assert repo.drift() == [("added", "src/build/out.py"), ("added", "src/new.log")]
    repo.haft("accept", "--all", "--reason", "Wanted")
    repo.write("src/build/out.py", "2")
    repo.git("rm", "-q", "--cached", "src/new.log")
    assert repo.drift() == [("file_missing", "src/new.log"), ("modified", "src/build/out.py")]


def test_ignore_rules_outside_the_work_tree_are_followed(repo):
    repo.decide("Source", "src/")
    repo.write_all({"src/a.tmp": "1", "src/b.bak": "1"})
    assert len(repo.drift()) == 2
    repo.write(".git/info/exclude", "*.tmp\n")
    assert repo.drift() == [("added", "src/b.bak")]
    repo.write("../home/.config/git/ignore", "*.bak\n")
    assert repo.drift() == []


def test_ignored_records_are_read(repo):
    repo.write(".gitignore", ".haft/\n")
    repo.decide("Private", "src/cache.py")
    repo.write("src/cache.py", "other")
    assert repo.drift() == [("modified", "src/cache.py")]
    assert repo.json("status")["uncommitted"] == []


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_does_not_look_at_is_still_seen(repo, flag):
    repo.decide("Cache", "src/cache.py")
    repo.git("update-index", flag, "src/cache.py")
    repo.write("src/cache.py", "other")
    assert repo.drift() == [("modified", "src/cache.py")]


def test_an_edit_as_new_as_the_index_is_seen(repo):
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    file = repo.path / "src/cache.py"
    was = file.stat()
    file.write_text(file.read_text().replace("1", "2"))
    for path in (file, repo.path / ".git/index"):
        os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert repo.drift() == [("modified", "src/cache.py")]


def test_a_sparse_checkout_causes_no_drift_and_hides_none(repo):
    repo.decide("Data", "db/")
    repo.commit()
    repo.write("db/2027/one.sql", "other")
    repo.commit()
    repo.git("sparse-checkout", "set", "src")
    assert not (repo.path / ".haft").exists()
    assert repo.drift() == [("modified", "db/2027/one.sql")]
    repo.git("checkout", "-q", "HEAD~")
    assert repo.drift() == []


def test_a_clean_filter_causes_no_drift(repo):
    repo.git("config", "filter.shout.clean", "tr A-Z a-z")
    repo.git("config", "filter.shout.smudge", "tr a-z A-Z")
    repo.write_all({".gitattributes": "*.txt filter=shout\n", "a.txt": "HELLO\n"})
    repo.decide("Text", "a.txt")
    repo.commit()
    repo.write("a.txt", "Hello\n")
    assert repo.drift() == []
    repo.write("a.txt", "BYE\n")
    assert repo.drift() == [("modified", "a.txt")]


def test_a_submodule_is_its_commit(sandbox, repo):
    library = sandbox.repo("library", {"lib.py": "1"})
    repo.git("submodule", "-q", "add", library.path.as_uri(), "vendor")
    repo.decide("Vendored", "vendor")
    repo.commit()
    repo.write("vendor/lib.py", "2")
    assert repo.drift() == []
    repo.git("commit", "-qam", "Edit", cwd="vendor")
    assert repo.drift() == [("modified", "vendor")]


@pytest.mark.needs("bash")
def test_odd_names_are_recorded_and_shown_as_text(repo):
    names = [os.fsdecode(b"src/caf\xe9.py"), "src/new\nline", "src/\x1b[31m", "src/:(top)x", "src/-rf"]
    repo.write_all(dict.fromkeys(names, "1"))
    repo.decide("Source", "src/")
    repo.commit()
    assert repo.drift() == []
    repo.write_all(dict.fromkeys(names, "2"))
    assert repo.drift() == sorted(("modified", name) for name in names)
    assert "\x1b" not in repo.haft("check", status=1).stdout + repo.haft("diff").stdout
    for finding in repo.json("scan")["findings"][: len(names)]:
        repo.run("bash", "-c", finding["actions"][1])
    assert repo.drift() == []


def test_a_repository_that_pygit2_cannot_read_is_refused(sandbox):
    sandbox.top.git("init", "-q", "--object-format=sha256", "modern")
    assert "sha256" in sandbox.top.haft("-C", "modern", "check", status=2).stderr


def test_a_partial_clone_knows_what_it_has_and_fetches_nothing(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.decide("Recorded", "src/retry.py")
    repo.write_all({f".haft/decisions/{name}.md": record(name, "src/cache.py") for name in ("plain", "edited")})
    repo.commit()
    repo.write_all({"src/cache.py": "2", "src/retry.py": "# Only a comment\nLIMIT = 1\n"})
    repo.write(".haft/decisions/edited.md", record("edited", "src/cache.py") + "More.\n")
    repo.commit()
    clone = repo.clone("clone", "--filter=blob:none")
    packs = sorted((clone.path / ".git/objects/pack").iterdir())
    found = [(each["kind"], each["decision"]) for each in clone.json("scan")["findings"] if each["severity"] == "error"]
    assert found == [("baseline_unknown", "edited"), ("modified", "plain")]
    assert "not in this clone" in clone.haft("diff").stdout
    assert sorted((clone.path / ".git/objects/pack").iterdir()) == packs
    clone.git("log", "-p", "--", ".haft")
    assert len(clone.drift()) == 2


def test_a_large_binary_is_compared_by_its_hash(repo):
    content = bytes(range(256)) * 20_000
    repo.write("model.py", content)
    repo.decide("Model", "model.py")
    repo.commit()
    repo.write("model.py", content[:-1] + b"x")
    assert [found["change"] for found in repo.errors()] == ["material"]
    assert "larger than 1 MiB" in repo.haft("diff").stdout
    repo.haft("accept", "model.py", "--reason", "Trained again")
    assert repo.errors() == []


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_a_conflict_under_way_is_drift_until_it_is_resolved(repo, operation):
    repo.decide("Cache", "src/cache.py#LIMIT")
    repo.commit()
    for branch in ("one", "two"):
        repo.git("checkout", "-qb", branch, "main")
        repo.write("src/cache.py", f"# {branch}\nLIMIT = 1\n")
        repo.commit()
    repo.git(operation, "one", status=1)
    assert repo.drift() == [("modified", "src/cache.py")]
    repo.write("src/cache.py", "# both\nLIMIT = 1\n")
    assert repo.drift() == []


def test_a_path_inside_a_submodule_is_refused(sandbox, repo):
    repo.git("submodule", "-q", "add", sandbox.repo("library", {"lib.py": "1"}).path.as_uri(), "vendor")
    assert "Bind vendor" in repo.refuses("decide", "Inside", "--file", "vendor/lib.py")


@pytest.mark.needs("git-lfs")
def test_an_lfs_file_is_its_pointer(repo):
    repo.git("lfs", "install")
    repo.git("lfs", "track", "*.bin")
    repo.write("data.bin", b"\0one")
    repo.decide("Data", "data.bin")
    repo.commit()
    repo.write("data.bin", b"\0one")
    repo.sandbox.env["GIT_LFS_SKIP_SMUDGE"] = "1"
    assert repo.drift() == repo.clone("pointers").drift() == []
    repo.write("data.bin", b"\0two")
    assert repo.drift() == [("modified", "data.bin")]


def test_a_submodule_that_only_git_can_read_is_still_its_commit(sandbox, repo):
    inner = sandbox.repo("inner", {"a": "1"})
    repo.git("submodule", "add", "-q", inner.path.as_uri(), "lib")
    repo.git("config", "core.repositoryFormatVersion", "1", cwd="lib")
    repo.git("config", "extensions.partialClone", "origin", cwd="lib")
    repo.decide("Library", "lib")
    repo.commit()
    assert repo.drift() == []
    repo.git("commit", "-qm", "Move on", "--allow-empty", cwd="lib")
    assert repo.drift() == [("modified", "lib")]
