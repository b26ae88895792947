import json
import shutil

import pytest

pytestmark = pytest.mark.usefixtures("either_host")


@pytest.fixture
def other(sandbox):
    made = sandbox.repo("billing", {"a.py": ""})
    made.haft("decide", "Retry webhooks with jitter", "--reason", "Bursts of retries overloaded the gateway")
    made.haft("decide", "Store money as integers", "--reason", "Floats round badly")
    return made


def recalled(repo, text):
    return [
        (each["project"], each["title"])
        for each in json.loads(repo.haft("recall", "--json", "--", text).stdout)["results"]
    ]


def test_a_sentence_finds_decisions_everywhere_as_they_are_now(sandbox, repo, other):
    repo.decide("Cache quotes in Redis", "src/cache.py")
    repo.haft("note", "Quotes are rounded half to even")
    question = "why were we overloading the gateway when retrying?"
    (found,) = repo.json("recall", question)["results"]
    assert (found["project"], found["state"], found["r_eff"]) == ("billing", "pending", 0)
    other.haft("measure", found["id"], "--verdict", "partial", env={"HAFT_DAEMON": "off"})
    other.edit(found["path"], "Bursts", "Thundering herds")
    (found,) = sandbox.top.json("recall", "a thundering herd")["results"]
    assert (found["state"], found["r_eff"]) == ("active", 0.5)
    assert recalled(repo, "caching of quotes") == [
        ("repo", "Cache quotes in Redis"),
        ("repo", "Quotes are rounded half to even"),
    ]
    framed = repo.json("frame", "The gateway is overloaded")
    assert (framed["related"][0]["id"], "jitter" in repo.read(framed["path"])) == (found["id"], False)
    (other.path / found["path"]).unlink()
    assert recalled(repo, question) == []


def test_a_decision_is_found_by_its_problems_words(repo, other):
    problem = other.json("frame", "Invoices are a cent off", "--signal", "Auditors complained")["id"]
    assert recalled(repo, "complaining auditors") == []
    other.haft("decide", "Use decimals", "--problem", problem)
    assert recalled(repo, "complaining auditors") == [("billing", "Use decimals")]


def test_operators_and_punctuation_are_text(repo, other):
    for text in (
        '"jitter',
        "jitter AND (",
        "NOT jitter",
        "title:jitter*",
        "-jitter^ NEAR(x",
        "jitter'; DROP TABLE files",
    ):
        assert recalled(repo, text) == [("billing", "Retry webhooks with jitter")]
    assert recalled(repo, "*?") == recalled(repo, "") == []


def test_a_clone_is_one_result_and_a_repository_that_has_gone_none(repo, other):
    other.commit()
    clone = other.clone("clone")
    assert recalled(clone, "jitter") == [("clone", "Retry webhooks with jitter")]
    for gone in (other, clone):
        assert len(recalled(repo, "jitter")) == 1
        shutil.rmtree(gone.path)
    assert recalled(repo, "jitter") == []


def test_a_repository_can_opt_out(sandbox, repo, other):
    assert recalled(repo, "jitter")
    other.write(".haft/config.toml", "recall = false\n")
    assert (recalled(repo, "jitter"), len(recalled(other, "jitter"))) == ([], 1)
    assert not any(b"jitter" in file.read_bytes() for file in sandbox.home.rglob("*") if file.is_file())


def test_a_damaged_index_is_rebuilt(sandbox, repo, other):
    assert recalled(repo, "jitter")
    next(sandbox.home.rglob("*.sqlite")).write_bytes(b"nonsense" * 999)
    assert recalled(repo, "jitter")


def test_an_opt_out_holds_for_older_branches_and_other_work_trees(repo, other):
    other.commit()
    other.git("worktree", "add", "-b", "old", "../a-tree")
    other.haft("-C", "../a-tree", "status")
    assert recalled(repo, "jitter")
    other.write(".haft/config.toml", "recall = false\n")
    assert recalled(repo, "jitter") == []
    (other.path / ".haft/config.toml").unlink()
    assert recalled(repo, "jitter") == []
    other.write(".haft/config.toml", "recall = true\n")
    assert recalled(repo, "jitter")


@pytest.mark.parametrize("text", ["recal = false", "[sync]\nrecall = false", "[other]\nrecall = false"])
def test_an_opt_out_with_a_slip_counts_and_is_pointed_out(repo, other, text):
    other.write(".haft/config.toml", text)
    assert (recalled(repo, "jitter"), '"recall"' in str(other.json("check")["findings"]).replace("\\", "")) == (
        [],
        True,
    )


def test_equal_ids_in_two_projects_differ_and_a_retired_copy_wins(sandbox, repo, other):
    for name in ("Postgres", "Mongo"):
        sandbox.repo(name, {".haft/decisions/ADR-1.md": f"# Use {name} for the ledger\n"}).haft("status")
    assert len(recalled(repo, "ledger")) == 2
    other.commit()
    other.clone("a-clone").haft("status")
    other.haft("deprecate", "retry", "--reason", "Gone")
    assert [each["state"] for each in repo.json("recall", "--force jitter")["results"]] == ["deprecated"]


def test_words_are_found_in_scripts_without_spaces(repo):
    repo.haft("note", "使用缓存保存报价")
    assert recalled(repo, "缓存") == [("repo", "使用缓存保存报价")]


def test_an_edit_of_an_adr_in_another_repositorys_root_is_seen(repo, other):
    other.write_all({".adr-dir": ".\n", "0001-queue.md": "# Queue jobs\n\nIn PostgreSQL.\n"})
    assert recalled(repo, "postgresql") == [("billing", "Queue jobs")]
    other.edit("0001-queue.md", "PostgreSQL", "Kafka")
    assert recalled(repo, "kafka") == [("billing", "Queue jobs")]


def test_a_log_that_another_repository_gains_or_edits_is_seen(repo, other):
    def found(word):
        return [each["id"] for each in repo.json("recall", word)["results"]]

    assert found("zebra") == []
    other.write("web/DECISIONS.md", "## ADR-1: Paint\n\nA zebra.\n")
    other.commit()
    assert found("zebra") == found("zebra") == ["ADR-1-paint"]
    other.write("web/DECISIONS.md", "## ADR-1: Paint\n\nA giraffe.\n")
    assert found("giraffe") == ["ADR-1-paint"]


def test_the_sentence_that_matched_is_shown_with_the_match_in_view(repo):
    sentence = f"Jobs {'wait and ' * 14}stay in PostgreSQL\x1b[31m."
    repo.haft("decide", "Queue jobs", "--reason", f"Some were lost. {sentence} That is all.")
    (found,) = repo.json("recall", "postgres")["results"]
    assert (found["sentence"], found["matched"]) == (sentence, ["PostgreSQL"])
    shown = repo.haft("recall", "postgres").stdout.splitlines()[1]
    assert shown.startswith("      ...")
    assert shown.endswith("stay in PostgreSQL\\x1b[31m.")


def test_decide_names_live_decisions_with_a_like_title_or_the_same_binding(repo):
    def alike(*words):
        found = repo.json("decide", *words)["alike"]
        return [(each["title"], each["like_title"], each["same_bindings"]) for each in found]

    assert alike("Cache quotes in Redis", "--file", "src") == []
    assert alike("Use PostgreSQL for the quotes") == []
    assert alike("Use Redis for caching") == [("Cache quotes in Redis", True, [])]
    repo.haft("deprecate", "use-redis", "--reason", "A twin")
    assert alike("Redis caches", "--depends-on", "cache-quotes") == []
    text = repo.haft("decide", "Keep quotes in Postgres", "--file", "src/").stdout
    assert "  Its title is like that of Use PostgreSQL for the quotes (" in text
    assert "  It shares src/ with Cache quotes in Redis (" in text


def test_a_like_title_is_found_among_many_with_the_same_words(repo):
    titles = [f"Cache policy for tenant t{number}" for number in range(310)] + ["Cache policy"]
    repo.write_all({f".haft/decisions/d-{at}.md": f"# {title}\n" for at, title in enumerate(titles)})
    assert repo.json("decide", "Policy of caching")["alike"][0]["title"] == "Cache policy"
    assert repo.json("decide", "Tenant t77 cache policy")["alike"][0]["title"] == titles[77]
