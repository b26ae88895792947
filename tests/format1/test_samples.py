"""Every release has to open what format 1 stored. If one of these fails, change the code and not the sample."""

import base64
import json
import re
import tomllib

import pytest

from haft.drift.contents import shape_of
from haft.recall import projects
from haft.records.model import Config
from haft.records.read import read
from tests.format1.frozen import files
from tests.format1.make import URL, program

AT = "--at", "2027-02-01"
SOURCES = {f"src/{name}": content for name, content in files("code").items()}


@pytest.fixture
def shop(sandbox):
    """With no history, so that all has to come from the files."""
    return sandbox.repo("shop", files("repo") | SOURCES)


def only(pattern, group="repo"):
    (found,) = (path for path in files(group) if re.search(pattern, path))
    return found


def pick(answer, *keys):
    return tuple(answer[key] for key in keys)


def test_the_decisions_have_their_states_and_scores(shop):
    found = {each["title"]: each for each in shop.json("list", *AT)["decisions"]}
    assert {title: pick(each, "state", "r_eff", "baseline", "shipped") for title, each in found.items()} == {
        "Whole files": ("pending", 0, "recorded", None),
        "Symbols": ("pending", 0, "recorded", None),
        "Reviewed": ("pending", 0, "recorded", None),
        "Migrate forwards only": ("pending", 0, "recorded", None),
        "Foundation": ("active", 0.5, "recorded", "partial"),
        'Cache: "quotes" #1': ("active", 0.5, "recorded", "accepted"),
        "Redis": ("pending", 0, None, None),
        "Gated": ("pending", 0.9, None, None),
        "Replaced": ("superseded", 0, None, None),
        "Dropped": ("deprecated", 0, None, None),
    }
    assert found["Migrate forwards only"]["bindings"] == ["db/", "lib/new.txt"]
    assert found["Reviewed"]["bindings"] == ["lib/list.txt", "lib/new.txt", "lib/gone.txt", "odd/"]
    errors = [pick(each, "kind", "decision") for each in shop.errors(*AT)]
    assert errors == [("gate_missing", "0001-migrate")]  # It has no date.
    assert "invalid_record" not in {each["kind"] for each in shop.json("check", *AT)["findings"]}


def test_evidence_and_refresh_records_have_their_effects(shop):
    shown = shop.json("show", "cache-quotes", *AT)
    assert pick(shown, "valid_until", "tags", "reversal_conditions") == ("2034-01-01", ["speed"], ["Prices go live"])
    assert sorted(pick(each, "title", "status", "congruence_level", "valid_until") for each in shown["evidence"]) == [
        ("Load test", "current", 2, "2032-01-01"),
        ("Load test", "superseded", 3, "2029-01-01"),
        ("Mistaken", "withdrawn", 3, "2029-01-01"),
        ("Test passed: P95 under 100 ms", "current", 3, "2027-07-21"),
    ]
    assert [(*pick(each, "verify_after", "test"), len(each["evidence"])) for each in shown["claims"]] == [
        ("2029-06-01", "tests/test_cache.py", 1),
        ("2033-01-01", None, 0),
    ]
    replaced = shop.json("show", "replaced", *AT)
    assert replaced["superseded_by"] == [shown["id"]]
    assert any("Never built" in each["text"] for each in replaced["history"])
    assert "Café" in shown["body"]


def test_the_configuration():
    config = read(".haft/config.toml", files("repo")[".haft/config.toml"]).content
    assert config == Config(1, 400, 200, 32_472_144_000, ("design",), True, False, "records", "main", config.stated)


def test_the_stored_fingerprints_match_their_code():
    baselines = (tomllib.loads(text.decode()) for path, text in files("repo").items() if "/baselines/" in path)
    entries = [entry for each in baselines for entry in each.get("entry", ()) if entry.get("path") in SOURCES]
    assert len(entries) == 2 * len(SOURCES) == 24
    for entry in entries:
        shape = shape_of(entry["path"], SOURCES[entry["path"]])
        now = shape.symbols[entry["symbol"]] if "symbol" in entry else shape
        (version, digest), (stored_version, stored) = now.fingerprint.split(":"), entry["fingerprint"].split(":")
        assert digest == stored or version != stored_version, "a fingerprint changed, and its version did not"
        assert "symbol" not in entry or now.hash == entry["blake3"]


def test_each_language_tells_a_comment_from_a_change(shop):
    shop.write_all({path: content.replace(b"rices.", b"rices, net.", 1) for path, content in SOURCES.items()})
    assert [each["change"] for each in shop.findings("modified")] == ["cosmetic"] * len(SOURCES)
    shop.write_all({path: content.replace(b"* 17", b"* 18") for path, content in SOURCES.items()})
    assert shop.drift() == sorted([("modified", path) for path in SOURCES] * 2)


def test_of_two_concurrent_reviews_only_the_merge_is_clean(shop):
    shop.edit("lib/list.txt", "LINE 2", "line 2")
    assert shop.drift() == [("modified", "lib/list.txt")]
    history = " ".join(each["text"] for each in shop.json("show", "reviewed", *AT)["history"])
    assert all(words in history for words in ("the agent claude", "Tidied", "Not code", "On main", "On other"))


def test_a_name_that_is_not_utf8_is_read():
    baselines = (read(path, text).content for path, text in files("repo").items() if "/baselines/" in path)
    blobs = {entry.blob for each in baselines for _, own in each.groups for entry in own if "\udce9" in entry.path}
    assert blobs == {"1ec227bde04cd4be5c2bf62ebb221928570e2bec", ""}


def test_the_cycle(shop):
    problem = shop.json("show", "quotes-are-slow", *AT)
    assert pick(problem, "state", "criteria") == ("settled", ["latency:min", "reach:max"])
    assert problem["weakest_links"] == {"Redis": "One more service", "Memory": "Cold starts"}
    assert problem["scores"] == {"Redis": {"latency": 4, "reach": 9}, "Memory": {"latency": 0.5, "reach": 1}}
    (reopened,) = shop.json("status", *AT)["problems"]
    assert "foundation" in reopened["reopens"]
    assert "As banks do" in shop.json("show", "round-half", *AT)["body"]
    assert shop.json("show", "audit-", *AT)["kind"] == "AuditReport"


def test_hypotheses_and_their_audit(shop):
    found = [
        (*pick(each, "title", "layer", "r_eff"), len(each["evidence"]))
        for each in shop.json("hypothesis", "list", *AT)["hypotheses"]
    ]
    assert found == [("Queue in SQL", "L2", 0.9, 1), ("Queue in files", "invalid", None, 0)]
    assert shop.json("audit", "in-sql", "--at", "2027-03-01")["r_eff"] == 0.855


def test_the_gate_knows_the_text_that_it_passed(shop):
    shop.edit(".haft/config.toml", "2999-01-01", "true")
    assert not [each for each in shop.errors(*AT) if "gated" in each["decision"]]
    assert pick(shop.json("gate", "gated"), "result", "failures", "written") == ("REFORGED", [], [])


def test_an_envelope_is_verified_and_its_trace_goes_on(shop):
    trace = shop.json("envelope", "verify", only(r"\.envelope\.json$"), status=0)["trace"]
    old, new = map(json.loads, shop.read(trace).splitlines())
    assert (old["event"], new["event"], old.keys() <= new.keys()) == ("emit", "verify_pass", True)


def test_a_build_host_has_its_results_and_tells_nobody_twice(sandbox, shop):
    sandbox.top.write_all({f"home/{path}": content for path, content in files("home").items()})
    shown = sandbox.top.json("repos", "show", "shop")
    assert pick(shown, "source", "ref", "schedule", "errors", "failure") == (URL, "main", "0 6 * * 1-5", 3, None)
    assert [each["path"] for each in shown["findings"] if each["kind"] == "modified"] == ["lib/new.txt"] * 2
    shop.write("lib/new.txt", "Drift\n")
    shop.write("db/1/up.sql", "SELECT 2;\n")
    # What expires in time would crowd the notice.
    for path in files("repo"):
        if re.match(r"\.haft/(evidence|refresh|decisions)/(?!.*reviewed)", path):
            (shop.path / path).unlink()
    shop.commit()
    shop.git("config", "--global", f"url.{shop.path.as_uri()}.insteadOf", URL)
    program(sandbox, "notify-send", f'echo "$@" > {sandbox.directory}/notice')
    sandbox.top.haft("repos", "scan", status=1)
    notice = sandbox.top.read("notice")
    assert ("db/1/up.sql" in notice, "lib/new.txt" in notice) == (True, False)


def test_the_recall_list_and_its_opt_outs(sandbox, shop):
    # A file is named by the path that it holds, and this repository is elsewhere.
    for path in (only("/projects/", "home"), only("/private/", "home")):
        assert path.endswith("/" + projects.key(files("home")[path].decode()))
    sandbox.top.write(
        f"home/{only('/projects/', 'home').rpartition('/')[0]}/{projects.key(str(shop.path))}", str(shop.path)
    )
    shop.edit(".haft/config.toml", "recall = true\n", "")
    assert [each["title"] for each in sandbox.top.json("recall", "foundation", *AT)["results"]][:1] == ["Foundation"]
    clone = str(shop.path / ".git")
    sandbox.top.write(f"home/{only('/private/', 'home').rpartition('/')[0]}/{projects.key(clone)}", clone)
    assert sandbox.top.json("recall", "foundation", *AT)["results"] == []


def test_a_sync_that_was_killed_is_taken_back(sandbox):
    journal = files("git")["haft-sync.json"]
    (step,) = json.loads(journal)["steps"]
    repo = sandbox.repo(files={step["path"]: base64.b64decode(step["during"])})
    repo.write(".git/haft-sync.json", journal)
    repo.haft("sync")
    assert repo.decision("d")["tags"] == ["old", "ours"]
    assert not (repo.path / ".git/haft-sync.json").exists()


def test_a_newer_format_is_refused_whatever_else_has_changed(shop):
    newer = [path for path in files("repo") if path.count("/") == 2 and path.startswith(".haft/")]
    for path in newer:
        text = re.sub(r"(?m)^(kind: |action = .)", r"\1novel", shop.read(path))
        shop.write(path, text.replace("format = 1", "format = 2").replace("---\n", "---\nformat: 2\n", 1))
    assert {each["path"] for each in shop.errors(*AT) if "upgrade haft" in each["message"]} == set(newer)
    shop.write(".haft/config.toml", 'format = 3\ndecision_days = "a year"\n')
    for words in (["check"], ["decide", "More"]):
        assert "format 3" in shop.refuses(*words)


def test_a_newer_build_host_configuration_is_refused(sandbox):
    path = only("/config.toml", "home")
    sandbox.top.write(f"home/{path}", b"format = 2\n" + files("home")[path])
    assert "upgrade haft" in sandbox.top.haft("repos", "list", status=2).stderr
