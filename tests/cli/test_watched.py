"""An all-clear says how much it covers, and a command says when it leaves a decision unwatched."""

import shutil

import pytest

from tests.sandbox import record

WHY = "--reason", "Fine"


def adr(status, title="Cache"):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\nIt is slow.\n"


def counts(repo, *words):
    summary = repo.json("check", *words)["summary"]
    return summary["watched"], summary["unwatched"]


def test_adrs_with_no_bindings_never_get_an_all_clear(repo):
    repo.write_all({f"docs/adr/000{number}-a.md": adr("Accepted") for number in range(1, 10)})
    repo.commit()
    shutil.rmtree(repo.path / "src")
    formats = [("check", "--format", form) for form in ("markdown", "github")]
    views = [(name,) for name in ("check", "scan", "status", "report", "sync", "diff", "stale", "doctor")]
    for words in (*views, *formats, ("accept", "--all", *WHY), ("board-rows", "attention", "", "--json")):
        out = repo.haft(*words).stdout
        assert "0 of 9 decisions are watched" in out, words
        assert "haft adopt" in out, words
        assert "All is well" not in out, words
    assert counts(repo) == (0, 9)
    lines = [line for line in repo.haft("check").stdout.splitlines() if "blind spot" in line]
    assert lines == ["  blind spot    9 implemented decisions have no evidence: haft blindspots"]


def test_an_all_clear_counts_the_live_decisions(repo):
    repo.decide("Cache", "src/cache.py")
    later = repo.decide("Later", "src/retry.py", implemented=False)
    repo.haft("deprecate", repo.decide("Gone", "db/"), *WHY)
    out = repo.haft("check").stdout
    assert out.startswith("All is well: no drift, 1 notice; 1 of 2 decisions are watched\n")
    assert "haft list --state unwatched" in out
    assert [each["id"] for each in repo.json("list", "--state", "unwatched")["decisions"]] == [later]
    assert "until it is implemented" in repo.haft("diff", later).stdout


def test_list_shows_each_own_status_and_whether_it_is_watched(repo):
    statuses = ["accepted", "proposed", "rejected"]
    repo.write_all({f"docs/adr/000{n}-a.md": adr(status.title()) for n, status in enumerate(statuses, 1)})
    repo.haft("bind", "0001", "src/cache.py")
    listed = [(each["status"], each["watched"]) for each in repo.json("list")["decisions"]]
    assert listed == [("accepted", True), ("proposed", False), ("rejected", False)]
    rows = [line.split()[1:3] for line in repo.haft("list").stdout.splitlines()[:3]]
    assert rows == [["accepted", "watched"], ["proposed", "unwatched"], ["rejected", "retired"]]


@pytest.mark.parametrize(
    "binding", ["src/adapters/redis.py", "src/adapters/", "src/*/*.py", "src/adapters/redis.py#LIMIT"]
)
def test_accepting_the_deletion_of_the_last_code_says_so(repo, binding):
    name = repo.decide("Redis", binding)
    repo.commit()
    if "#" in binding:
        repo.write("src/adapters/redis.py", "def other(): pass\n")
    else:
        shutil.rmtree(repo.path / "src/adapters")
    out = repo.haft("accept", "--all", *WHY).stdout
    assert "watches nothing" in out
    assert f"haft deprecate {name[-8:]}" in out
    assert counts(repo) == (0, 1)


def test_the_daemon_follows_what_is_watched(repo, daemon):
    repo.decide("Limit", "src/cache.py#LIMIT")
    repo.decide("Database", "db/")
    assert counts(repo) == (2, 0)
    repo.write("src/cache.py", "def other(): pass\n")
    assert counts(repo) == (1, 1)
    (repo.path / "db/2027/one.sql").unlink()
    assert counts(repo) == (0, 2)
    repo.write_all({"src/cache.py": "LIMIT = 1\n", "db/two.sql": ""})
    assert counts(repo) == (2, 0)


def test_a_shallow_or_sparse_clone_counts_the_same(repo):
    for name, binding in {"file": "src/cache.py", "symbol": "src/retry.py#LIMIT", "none": "src/retry.py#NO"}.items():
        repo.write(f".haft/decisions/{name}.md", record(name, binding))
    repo.commit()
    repo.commit()
    sparse = repo.clone("sparse")
    sparse.git("sparse-checkout", "set", ".haft")
    assert [counts(each) for each in (repo, repo.clone("shallow", "--depth=1"), sparse)] == [(2, 1)] * 3


def test_binding_a_proposed_adr_says_how_to_start_now(repo):
    repo.write("docs/adr/0001-a.md", adr("Proposed"))
    for _ in range(2):
        out = repo.haft("bind", "0001", "src/cache.py").stdout
        assert "Nothing is watched until the ADR is accepted" in out
        assert "haft baseline 0001-a" in out
    assert "Not watched" not in repo.haft("baseline", "0001").stdout
    assert counts(repo) == (1, 0)


def test_each_command_that_leaves_a_decision_unwatched_says_so(repo):
    def reason(*words):
        (left,) = repo.json(*words)["unwatched"]
        return left["reason"]

    assert reason("decide", "Bare", "--implemented") == "no_bindings"
    assert reason("measure", "bare", "--verdict", "accepted") == "no_bindings"
    assert reason("bind", "bare", "src/later.py") == "no_match"
    assert reason("baseline", "--all") == "no_match"
    assert "Not watched: Bare" in repo.haft("tag", "bare", "speed").stdout
    bound = repo.json("bind", "bare", "src/cache.py")
    assert (bound["watched"], bound["unwatched"]) == (True, [])
    assert reason("unbind", "bare", "src/cache.py") == "no_match"
    assert reason("decide", "Planned", "--file", "src/cache.py") == "not_implemented"
    assert reason("supersede", "bare", "--by", "planned", *WHY) == "not_implemented"


def test_an_adr_that_is_superseded_in_part_still_drifts(repo):
    repo.write("docs/adr/0001-a.md", adr("Accepted"))
    repo.haft("bind", "0001", "src/cache.py")
    repo.write_all({"docs/adr/0001-a.md": adr("Superseded in part by 2"), "docs/adr/0002-b.md": adr("Accepted")})
    repo.write("src/cache.py", "LIMIT = 2\n")
    assert repo.drift() == [("modified", "src/cache.py")]


@pytest.mark.parametrize(
    ("path", "text"), [(".haft/config.toml", "adr_dirs = ["), (".haft/decisions/b.md", "---\nid: [\n---\n")]
)
def test_a_view_says_what_it_could_not_read(repo, either_host, path, text):
    repo.decide("Cache", "src/cache.py")
    repo.write(path, text)
    for words in (["list"], ["list"], ["list", "--json"], ["why", "src"], ["diff"], ["coverage"], ["recall", "cache"]):
        (line,) = repo.haft(*words).stderr.splitlines()
        assert line.startswith(f"haft: {path}:"), words
    assert repo.haft("check", status=1).stderr == ""


def test_coverage_says_when_its_decisions_are_not_watched(repo):
    repo.decide("Later", "src/cache.py", implemented=False)
    assert "0 of 1 decision is watched. Run `haft baseline`" in repo.haft("coverage").stdout
