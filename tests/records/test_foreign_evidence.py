"""Forgeplan's workspaces, and the Go haft's claims and version 9 records."""

import json

from tests.records.test_gohaft import go_record, parse
from tests.trust.records import Records, refresh

GO = "dec-20260101-001"


def forgeplan(name, kind, status="active", links=(), body=""):
    listed = "".join(f"- target: {target}\n  relation: informs\n" for target in links)
    second = "---\nstatus: Nonsense\n---\n"
    text = (
        f"---\nid: {name}\nkind: {kind}\nlinks:\n{listed}status: {status}\ntitle: 'It: {name}'\n---\n\n{second}{body}"
    )
    return f".forgeplan/{kind}s/{name}-slug.md", text


def fields(verdict):
    return f"- **verdict**: {verdict}\n- **congruence_level**: CL3\n- **evidence_type**: measurement\n"


def structured(data):
    return f"\n<!-- haft:structured_data\n{json.dumps(data)}\nhaft:end -->\n\n## Later\n"


def test_forgeplan_evidence_belongs_to_all_that_it_is_linked_with():
    records = Records(
        [
            forgeplan("PRD-1", "prd", body="## Affected Files\n- `src/a.rs` - the `Store`\n"),
            forgeplan("SPEC-1", "spec", links=["EVID-2", "NOTE-1"]),
            forgeplan("RFC-1", "rfc", "draft"),
            forgeplan("NOTE-1", "note"),
            forgeplan("EVID-1", "evidence", "draft", ["PRD-1", "RFC-1", "SPEC-1"], fields("supports")),
            forgeplan("EVID-2", "evidence", body=fields("weakens")),
            forgeplan("EVID-3", "evidence", "deprecated", ["PRD-1"], fields("refutes")),
        ]
    )
    found = {name: (each.state, each.r_eff) for name, each in records.at().items()}
    assert found == {"PRD-1": ("active", 100), "SPEC-1": ("active", 50), "RFC-1": ("pending", 100)}
    assert (records.cases["PRD-1"].decision.bindings, records.faults.findings()) == (("src/a.rs",), [])


def test_predictions_are_claims_with_no_date():
    table = (
        "**Predictions:**\n| Claim | Observable | Threshold |\n|---|---|---|\n| a \\| b | x | y |\n| c | x | y |\n\n"
    )
    claims = parse(go_record(body=table)).claims
    assert [(c.id, c.text, c.verify_after) for c in claims] == [("claim-001", "a | b", None), ("claim-002", "c", None)]


def test_version_9_has_claims_a_footprint_and_evidence_files():
    claims = [
        {"id": name, "claim": name, "status": status, "verify_after": "2030-01-01"}
        for name, status in (("open", "unverified"), ("met", "unverified"), ("settled", "supported"))
    ]
    data = {"claims": claims, "implementation_footprint": {"files": ["a.go"]}}
    records = Records({"d": go_record(body=structured(data))})
    for name, verdict in (("e1", "supports"), ("e2", "superseded")):
        item = {"type": "test", "verdict": verdict, "congruence_level": 2, "claim_refs": ["met"]}
        body = structured({"schema_version": "haft.evidence-record/v1", "artifact_ref": GO, "evidence": item})
        records.put(
            name, f"---\nkind: EvidencePack\nversion: 1\nlinks:\n  - ref: {GO}\n    type: evidence_for\n---\n{body}"
        )
    found = records.at("2030-01-03")[GO]
    assert (found.r_eff, [each.claim for each in found.findings], records.faults.findings()) == (90, ["open"], [])
    assert found.case.decision.bindings == ("a.go",)
    assert parse(go_record(body="**Affected files:** b.go\n" + structured(data))).bindings == ("b.go",)


def test_a_go_measurement_expires_and_is_waived_with_its_decision():
    records = Records({"d": go_record(body="## Impact Measurement (2026-01-01)\n**Verdict:** accepted\n")})
    found = records.at("2099-06-01")[GO]
    assert (found.r_eff, [each.kind for each in found.findings if not each.caused_by]) == (10, ["decision_expired"])
    records.put("r", refresh("waive", GO, "until: 2100-01-01\n"))
    assert records.at("2099-06-01")[GO].findings == ()
