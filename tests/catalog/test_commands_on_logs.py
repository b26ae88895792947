"""What commands do with a one-file log, a renumbered ADR, and an ADR with several annexes."""

import json
import re

import pytest

from tests.catalog.test_logs import adr

LOG = "# Log\n\n### ADR-001: Cache\n\nKeep them a minute.\n\n### ADR-002: Queue\n\n**Status:** accepted\n\nIn order.\n"


@pytest.mark.usefixtures("either_host")
def test_each_entry_of_a_one_file_log_is_a_decision_of_its_own(repo):
    repo.write("docs/decisions.md", LOG)
    repo.commit()
    repo.haft("bind", "ADR-001", "src/cache.py")
    repo.commit()
    shown = repo.decision("ADR-002")
    assert (shown["line"], shown["bindings"]) == (7, [])
    assert shown["body"] == "# ADR-002: Queue\n\n**Status:** accepted\n\nIn order.\n"
    assert "Keep them a minute." in repo.haft("why", "src/cache.py").stdout
    results = json.loads(repo.haft("check", "--format", "sarif").stdout)["runs"][0]["results"]
    assert sorted(each["locations"][0]["physicalLocation"]["region"]["startLine"] for each in results) == [3, 7]
    assert [each["id"] for each in repo.json("recall", "minute")["results"]] == ["ADR-001-cache"]
    repo.write("src/cache.py", "LIMIT = 2\n")
    repo.write("docs/decisions.md", LOG.replace("ADR-001: Cache", "ADR-001: Cache quotes"))
    repo.commit()
    assert [each["decision"] for each in repo.errors("--ref", "HEAD", "--since", "HEAD~")] == ["ADR-001-cache-quotes"]


def test_only_a_new_entry_of_a_teammates_log_is_incoming_and_its_annex_waits_for_it(sandbox):
    _, one, two = sandbox.team({"DECISIONS.md": LOG, "a.py": ""}, "one", "two")
    one.write("DECISIONS.md", LOG.replace("# Log\n", "# Log\n\n### ADR-003: Retry\n"))
    one.haft("tag", "ADR-003", "speed")
    assert "DECISIONS.md is not committed" in one.haft("sync", "--push", status=None).stdout
    one.commit()
    one.git("push", "-q")
    two.git("fetch", "-q")
    assert [each["id"] for each in two.json("list", "--state", "incoming")["decisions"]] == ["ADR-003-retry"]


@pytest.mark.usefixtures("either_host")
def test_all_that_was_recorded_follows_a_renumbered_adr(repo):
    repo.write("docs/adr/0002-cache.md", adr())
    repo.commit()
    repo.haft("bind", "0002", "src/cache.py")
    repo.haft("measure", "0002", "--verdict", "accepted")
    repo.write("src/cache.py", "LIMIT = 2\n")
    repo.commit()
    repo.git("mv", "docs/adr/0002-cache.md", "docs/adr/0005-cache.md")
    repo.commit()
    shown = repo.decision("0005")
    assert (shown["bindings"], shown["baseline"], len(shown["evidence"])) == (["src/cache.py"], "recorded", 1)
    assert [(each["kind"], each["decision"]) for each in repo.errors()] == [("modified", "0005-cache")]
    assert repo.errors("--since", "HEAD~") == []
    repo.haft("accept", "0005", "--reason", "Fine")
    repo.git("mv", "docs/adr/0005-cache.md", "docs/adr/0007-cache.md")
    assert repo.errors() == []


def test_a_proposal_that_is_bound_renumbered_and_accepted_has_its_baseline_in_every_clone(repo):
    repo.write("docs/adr/0002-cache.md", adr("Proposed"))
    repo.haft("bind", "0002", "src/cache.py")
    repo.commit()
    repo.git("mv", "docs/adr/0002-cache.md", "docs/adr/0005-cache.md")
    repo.write("docs/adr/0005-cache.md", adr())
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 2\n")
    repo.git("mv", "docs/adr/0005-cache.md", "docs/adr/0007-cache.md")
    repo.commit()
    assert repo.clone("clone").drift() == [("modified", "src/cache.py")]


def test_two_branches_that_each_bind_an_adr_first_merge_with_no_driver(repo):
    repo.write_all({"docs/adr/0001-cache.md": adr(), "a.py": "", "b.py": ""})
    repo.commit()
    start = repo.head()
    for name in "ab":
        repo.git("switch", "-qc", name, start)
        repo.haft("bind", "0001", f"{name}.py", "src/cache.py")
        repo.haft("rule", "add", "0001", "forbid-path", f"{name}.txt")
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "a")
    assert (sorted(repo.decision("0001")["bindings"]), repo.errors()) == (["a.py", "b.py", "src/cache.py"], [])
    repo.haft("unbind", "0001", "src/cache.py", "--reason", "Too wide")
    repo.write_all({"a.py": "1", "src/cache.py": "2", "a.txt": "", "b.txt": ""})
    assert sorted(each["path"] for each in repo.errors()) == ["a.py", "a.txt", "b.txt"]
    assert len(list((repo.path / ".haft/adrs").iterdir())) == 1


def test_list_shows_each_adrs_own_status(repo):
    statuses = ["accepted", "proposed", "rejected"]
    repo.write_all({f"docs/adr/000{number}-a.md": adr(status) for number, status in enumerate(statuses, 1)})
    assert [line.split()[1] for line in repo.haft("list").stdout.splitlines()[:3]] == statuses


def test_list_lines_up_wide_characters(repo):
    repo.write_all({"docs/adr/1-缓存.md": adr("通过"), "docs/adr/2-abcd.md": adr("done")})
    first, second = repo.haft("list").stdout.splitlines()[:2]
    assert first.replace("缓存", "abcd").replace("通过", "done")[1:] == second[1:]


def test_a_rule_that_was_written_into_an_annex_by_hand_is_removed_after_a_renumbering(repo):
    annex = "---\nkind: AdrAnnex\nadr: 0002-cache\nrules:\n  - forbid_path: src/cache.py\n---\n# Cache\n"
    repo.write_all({"docs/adr/0005-cache.md": adr(), ".haft/adrs/a.md": annex})
    rule = re.search(r"rule-\w+", repo.haft("rule", "list", status=None).stdout)[0]
    repo.haft("rule", "remove", rule, "--reason", "It is needed")
    assert repo.errors() == []


def test_an_entry_of_a_log_is_owned_by_whoever_added_it(repo):
    for author, text in (("one", LOG.partition("### ADR-002")[0]), ("two", LOG.replace("Cache", "Cache quotes"))):
        repo.write("DECISIONS.md", text)
        repo.git("add", "-A")
        repo.git("commit", "-qm", "Decide", f"--author={author} <{author}@example.com>")
    assert [repo.decision(name)["owner"] for name in ("ADR-001", "ADR-002")] == ["one@example.com", "two@example.com"]
