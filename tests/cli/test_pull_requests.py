import json

import pytest
import yaml

from tests.sandbox import PROJECT, Repo, evidence, record

CODE = "A = 1\nB = 1\n"


@pytest.fixture
def branch(repo):
    """A branch of a main that has drift, an expired decision and a broken record already."""
    repo.write("src/cache.py", CODE)
    repo.decide("Cache", "src/cache.py#A", "src/retry.py", "db/")
    repo.write(".haft/decisions/old.md", record("old", status="active", extra="valid_until: 2001-01-01\n"))
    repo.write_all(
        {"src/cache.py": CODE.replace("A = 1", "A = 2"), ".haft/decisions/bad.md": record("bad", status="x")}
    )
    repo.commit()
    repo.git("checkout", "-qb", "work")
    return repo


def new(repo, *words):
    return [(found["kind"], found["path"]) for found in repo.errors("--since", "main", *words)]


@pytest.mark.usefixtures("either_host")
def test_old_findings_block_nobody_until_they_change_again(branch):
    assert len(branch.errors()) == 3
    branch.write_all(
        {"src/cache.py": "# Cache\nA = 2\nB = 5\n", ".haft/decisions/bad.md": "\n" + record("bad", status="x")}
    )
    assert "3 from before the merge base" in branch.haft("check", "--since", "main").stdout
    assert new(branch, "--at", "2999-01-01") == []
    branch.write_all({"src/cache.py": "A = 3\n", "db/new.sql": "", ".haft/evidence/e.md": evidence("old", "refutes")})
    assert new(branch) == [
        ("low_trust", ".haft/decisions/old.md"),
        ("added", "db/new.sql"),
        ("modified", "src/cache.py"),
    ]


def test_what_main_did_after_the_branch_left_is_not_the_branchs(branch):
    branch.git("checkout", "-q", "main")
    branch.haft("accept", "--all", "--reason", "Fine")
    branch.commit()
    branch.git("checkout", "-q", "work")
    assert new(branch) == []


def test_with_no_merge_base_it_says_how_to_fetch(branch):
    branch.commit()
    clone = branch.clone("clone", "--depth=1")
    assert "git fetch" in clone.refuses("check", "--since", "origin/main")
    clone.git("fetch", "-q", "--depth=1", "origin", "main:main")
    assert "git fetch --unshallow" in clone.refuses("check", "--since", "main")
    assert "no commit called" in clone.refuses("check", "--since", "--output=x")


def test_an_unknown_baseline_fails_only_a_change_to_its_code(repo):
    repo.write(".haft/decisions/hand.md", record("hand", "src/cache.py"))
    repo.commit()
    clone = repo.clone("clone", "--depth=1")
    clone.write("src/retry.py", "2")
    assert new(clone) == []
    clone.write("src/cache.py", "2")
    assert new(clone) == [("baseline_unknown", ".haft/decisions/hand.md")]


def test_a_ref_is_read_without_the_work_tree_and_in_a_bare_repository(sandbox, branch):
    branch.write_all({".haft/decisions/hand.md": record("hand", "src/adapters/"), "src/cache.py": CODE})
    branch.commit()
    branch.git("mv", "src/adapters/redis.py", "redis.py")
    branch.commit()
    expected = branch.json("check")
    branch.write("src/retry.py", "uncommitted")
    bare = branch.clone("bare.git", "--bare")
    assert branch.json("check", "--ref", "HEAD") == bare.json("check", "--ref", "work") == expected
    assert new(bare, "--ref", "work") == [("file_missing", "src/adapters/redis.py")]
    assert "--ref" in Repo(sandbox, bare.path).haft("check", status=2).stderr


@pytest.fixture
def hostile(repo):
    repo.write("src/a, b%.py", CODE)
    repo.decide("@all | `x` <b>[link](1) {0} 100%\n::error::x", "src/a, b%.py")
    repo.write("src/a, b%.py", "A = 1\nB = 2\n")
    return repo


def test_sarif(hostile):
    (run,) = json.loads(hostile.haft("check", "--format", "sarif", status=1).stdout)["runs"]
    first = run["results"][0]
    assert [(each["ruleId"], each["level"]) for each in run["results"]] == [
        ("modified", "error"),
        ("blind_spot", "note"),
    ]
    assert run["tool"]["driver"]["rules"][first["ruleIndex"]]["id"] == "modified"
    assert first["locations"] == [
        {"physicalLocation": {"artifactLocation": {"uri": "src/a%2C%20b%25.py"}, "region": {"startLine": 2}}}
    ]
    assert "\\[link\\](1) {{0}}" in first["message"]["text"]


def test_github_annotations_stay_one_command_each(hostile):
    annotation, headline = hostile.haft("check", "--format", "github", status=1).stdout.splitlines()
    assert annotation.startswith("::error file=src/a%2C b%25.py,line=2,title=haft%3A modified::@all")
    assert "100%25 ::error::x" in annotation
    assert headline == "1 file drifted under 1 decision, 1 notice; 1 of 1 decision is watched"


def test_markdown_keeps_users_text_in_code_spans(hostile):
    row = hostile.haft("check", "--format", "markdown", status=1).stdout.splitlines()[4]
    assert row.startswith("| modified | ` src/a, b%.py has changed since the baseline (B) ` | `` @all \\| `x` <b>")
    assert row.endswith(") `` |")


def test_the_pre_commit_hook_stops_only_new_drift(sandbox, branch):
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    branch.run(*hook["entry"].split())
    sandbox.repo("unborn").run(*hook["entry"].split())
    branch.write("src/retry.py", "2")
    branch.run(*hook["entry"].split(), status=1)


def test_an_edit_to_a_file_that_had_moved_is_new(repo):
    repo.write("src/cache.py", CODE * 3)
    repo.decide("Cache", "src/cache.py")
    repo.commit()
    repo.git("mv", "src/cache.py", "moved.py")
    repo.commit()
    assert new(repo) == []
    repo.write("moved.py", CODE * 3 + "C = 1\n")
    assert new(repo) == [("file_missing", "src/cache.py")]


def test_a_partial_clone_fetches_the_records_that_it_compares_with(branch):
    branch.git("config", "uploadpack.allowFilter", "true")
    branch.haft("tag", "old", "kept")
    branch.commit()
    assert branch.clone("clone", "--filter=blob:none").errors("--since", "origin/main") == []
    assert branch.clone("bare.git", "--bare", "--filter=blob:none").errors("--ref", "HEAD") == branch.errors()
