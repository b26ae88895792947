import hashlib
import json
import sys
from pathlib import Path

import pytest
import yaml

from tests.reasoning.test_gate import NO_GAP, VERDICT, edited

THREAD, MESSAGE = "0b9f6c1e-7a3d-4c58-9e21-5d8f0a6b3c47", "6d2e8a90-1f4b-4e7c-8b35-c9a07d5e1f62"
QUESTION = b"Where should thumbnails live?\n"


def request(repo, name="in/ask.envelope.json", **changes):
    digest = hashlib.sha256(QUESTION).hexdigest()
    artifact = {
        "kind": "reasoning-request",
        "schema_version": "1.0",
        "path": "ask.md",
        "sha256": digest,
        "size_bytes": len(QUESTION),
    }
    fields = {"envelope_version": "2.0", "message_id": MESSAGE, "thread_id": THREAD, "parent_id": None, "x_own": 1}
    fields |= {"from": {"eidolon": "atlas", "version": "1.2.3"}, "to": {"eidolon": "forge", "version": "n/a"}}
    fields |= {"performative": "REQUEST", "objective": "Decide", "integrity": {"method": "sha256", "value": digest}}
    fields |= {"trace": {"ts": "2031-01-01T00:00:00Z", "host": "h", "model": "m", "tier": "standard"}}
    fields |= {**changes, "artifact": artifact | changes.get("artifact", {})}
    repo.write_all({"in/ask.md": QUESTION, name: json.dumps(fields), "verdict.md": VERDICT})
    return name


def events(repo, path):
    return [json.loads(line) for line in repo.read(path).splitlines()]


def test_an_answer_continues_its_requests_thread(repo):
    request(repo, "in/ask.md.envelope.json")
    made = repo.json("emit", "verdict.md", "--request", "in/ask.md", status=0)
    sent, report = json.loads(repo.read(made["envelope"])), repo.read(made["report"])
    assert (sent["thread_id"], sent["parent_id"], sent["to"]["eidolon"], sent["from"]["eidolon"]) == (
        THREAD,
        MESSAGE,
        "atlas",
        "forge",
    )
    assert (sent["confidence"], sent["context_delta"]["tokens_used"], sent["performative"]) == (
        0.76,
        len(report) // 4,
        "PROPOSE",
    )
    assert sent["assumptions"] == ["The design will not need new sizes", "No new sizes"]
    assert sent["integrity"]["value"] == hashlib.sha256(report.encode()).hexdigest()
    assert [each["event"] for each in events(repo, made["trace"])] == ["receive", "verify_pass", "emit"]
    for line in (
        "sources**: 3 (2 high, 1 medium, 0 low",
        "76% (Evidence: 85%, Logic: 65%",
        "2 ASSUMPTION, 1 GAP, 1 RISK, 1 REVERSAL",
    ):
        assert line in report
    assert (made["crystalium"]["status"], repo.json("envelope", "verify", made["report"], status=0)["valid"]) == (
        "skipped",
        True,
    )
    assert repo.json("emit", "verdict.md", "--request", "in/ask.md")["report"] != made["report"]


def test_a_failed_verdict_is_emitted_with_its_open_issues(repo):
    repo.write("verdict.md", edited(NO_GAP, ("Write the upload worker", "Deploy it")))
    made = repo.json("emit", "verdict.md", status=0)
    _, header, body = repo.read(made["report"]).split("---\n", 2)
    assert (yaml.safe_load(header)["requires_checker"], json.loads(repo.read(made["envelope"]))["parent_id"]) == (
        True,
        None,
    )
    assert all(text in body for text in ("## Open Issues\n\n- evidence:", "FAIL (1 open)", "[CHECKER-REQUIRED] deploy"))


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"artifact": {"sha256": "0" * 64}}, "INTEGRITY_MISMATCH"),
        ({"artifact": {"size_bytes": 1}}, "INTEGRITY_MISMATCH"),
        ({"integrity": {"method": "sha256", "value": "0" * 64}}, "INTEGRITY_MISMATCH"),
        ({"integrity": {"method": "hmac-sha256", "value": "0" * 64}}, "UNVERIFIED"),
        ({"artifact": {"path": "../ask.md"}}, "SCHEMA_INVALID"),
        ({"artifact": {"path": "/ask.md"}}, "SCHEMA_INVALID"),
        ({"artifact": {"path": "link.md"}}, "SCHEMA_INVALID"),
        ({"thread_id": "../../escape"}, "SCHEMA_INVALID"),
        ({"extra": 1}, "SCHEMA_INVALID"),
    ],
)
def test_an_unsound_envelope_is_refused(repo, changes, code):
    name = request(repo, **changes)
    repo.write("ask.md", QUESTION)
    (repo.path / "in/link.md").symlink_to("../ask.md")
    assert code in repo.refuses("emit", "verdict.md", "--request", name)
    found = repo.json("envelope", "verify", name, status=1)
    assert [(each["event"], each["verify_failure_code"]) for each in events(repo, found["trace"])] == [
        ("verify_fail", code)
    ]


def test_a_path_from_the_projects_root_is_found(repo):
    assert repo.json("envelope", "verify", request(repo, artifact={"path": "in/ask.md"}))["valid"]


@pytest.mark.parametrize(
    ("prefix", "mood", "status", "calls"),
    [
        ("", "works", "stored", ["ingest", "commit", "commit", "session_end"]),
        ("crystalium.", "works", "stored", ["ingest", "commit", "commit", "session_end"]),
        ("", "fails", "failed", ["session_end"]),
        ("", "hangs", "failed", []),
        ("", "dies", "failed", []),
        ("", "absent", "skipped", []),
    ],
)
def test_crystalium_is_called_in_order_and_can_lose_no_report(sandbox, repo, prefix, mood, status, calls):
    program = "no-such-program" if mood == "absent" else sys.executable
    command = [program, str(Path(__file__).parent / "memory_server.py"), str(sandbox.directory / "calls"), prefix, mood]
    config = f'[crystalium]\ncommand = {json.dumps(command)}\ntimeout = "{3 if mood == "hangs" else 60}s"\n'
    sandbox.top.write_all({"home/.config/haft/config.toml": config, "calls": ""})
    repo.write("verdict.md", VERDICT)
    made = repo.json("emit", "verdict.md", "--note", "One", "--note", "Two", status=0)
    heard = events(sandbox.top, "calls")
    assert (made["crystalium"]["status"], [name for name, _ in heard]) == (status, calls)
    assert repo.json("envelope", "verify", made["envelope"])["valid"]
    if mood == "works":
        assert heard[0][1] == {
            "envelope": json.loads(repo.read(made["envelope"])),
            "payload": repo.read(made["report"]),
        }
        assert (heard[1][1]["provenance"]["author_agent"], heard[1][1]["payload"]["summary"]) == ("forge", "One")
