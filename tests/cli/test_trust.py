"""The trust commands, end to end."""

import difflib
import sys

import pytest

from tests.records.test_gohaft import go_record
from tests.sandbox import evidence, record

pytestmark = pytest.mark.usefixtures("either_host")

LATER = "2999-01-01"
WHY = ("--reason", "For a reason")


def r_eff(repo, name, *words):
    return repo.json("score", name, *words)["r_eff"]


def add(repo, name, verdict, level, *words):
    return repo.json("evidence", "add", name, "Seen", "--verdict", verdict, "--cl", level, "--type", "test", *words)[
        "id"
    ]


def test_a_refuted_claim_recovers_and_the_old_item_stays_visible(repo):
    name = repo.decide("Cache", "src/cache.py")
    claim = repo.json("claim", name, "P95: under 100 ms", "--verify-after", "2001-01-01")["id"]
    assert [found["claim"] for found in repo.findings("claim_overdue")] == [claim]
    old = add(repo, name, "refutes", "3", "--claim", claim)
    assert (r_eff(repo, name), repo.decision(name)["state"]) == (0.0, "stale")
    assert f"haft measure {name[-8:]} --claim {claim}" in repo.haft("score", name).stdout
    new = repo.json("measure", name, "--verdict", "accepted", "--claim", claim)["id"]
    shown = repo.decision(name)
    assert {item["id"]: item["status"] for item in shown["evidence"]} == {old: "superseded", new: "current"}
    assert (shown["r_eff"], shown["state"], repo.errors()) == (1.0, "active", [])
    repo.commit()
    assert repo.clone("clone").json("score", "--all") == repo.json("score", "--all")


def test_forty_expired_decisions_are_one_line_and_one_command(repo):
    body = "## Impact Measurement (2001-01-01)\n**Verdict:** accepted\n"
    for number in range(40):
        text = go_record(body=body).replace("20260101-001", str(number)).replace("2099", "2001")
        repo.write(f".haft/decisions/d{number}.md", text)
    repo.commit()
    assert len(repo.errors()) == 120
    shown = repo.haft("check", status=1).stdout
    assert (shown.count("EXPIRED"), "LOW TRUST" in shown, "haft waive --expired" in shown) == (1, False, True)
    assert len(repo.json("waive", "--expired", "--until", LATER, *WHY)["written"]) == 1
    assert repo.errors() == []
    assert len(repo.json("stale", "--at", "2999-01-02")["decisions"]) == 40
    assert "waived until 2999-01-01 (tester@example.com): For a reason" in repo.haft("show", "dec-17").stdout


def test_evidence_is_renewed_waived_tagged_and_withdrawn_without_being_edited(repo):
    name = repo.decide("Cache", "src/cache.py")
    old = add(repo, name, "supports", "3", "--valid-until", "2001-01-01")
    repo.commit()
    assert r_eff(repo, name) == 0.1
    repo.haft("waive", old, "--until", LATER, *WHY)
    assert r_eff(repo, name) == 1.0
    new = repo.json("renew", old, "--verdict", "weakens")["id"]
    assert r_eff(repo, name) == 0.5
    assert "no longer counts" in repo.refuses("renew", old, "--verdict", "supports")
    repo.haft("tag", new, "source_tier=T2")
    assert r_eff(repo, name) == 0.4
    repo.haft("deprecate", new, *WHY)
    assert (r_eff(repo, name), repo.json("show", new)["status"], repo.git("diff")) == (1.0, "withdrawn", "")


def test_a_waiver_hides_no_drift_and_revives_nothing(repo):
    repo.write(".haft/decisions/hand.md", record("hand", "src/cache.py", extra="valid_until: 2001-01-01\n"))
    repo.commit()
    repo.write("src/cache.py", "2")
    assert len(repo.json("stale")["decisions"][0]["reasons"]) == 2
    repo.haft("renew", "hand", *WHY)
    assert [found["kind"] for found in repo.errors()] == ["modified"]
    repo.haft("deprecate", "hand", *WHY)
    assert "deprecated" in repo.refuses("waive", "hand", "--until", LATER, *WHY)


@pytest.mark.parametrize("status", ["status: active  # so far\r\n", ""])
def test_deprecating_changes_one_line(repo, status):
    text = f"---\r\n# Mine\r\nid: hand\r\n{status}team: [a,   b]\r\n---\r\nNo final newline"
    repo.write(".haft/decisions/hand.md", text)
    repo.haft("deprecate", "hand", *WHY)
    changed = difflib.ndiff(text.splitlines(True), repo.read(".haft/decisions/hand.md").splitlines(True))
    assert [line for line in changed if line[0] == "+"] == [f"+ status: deprecated{status[14:] or chr(13) + chr(10)}"]


def test_links_and_supersession(repo):
    top, weak, strong = (repo.decide(title, "src/cache.py") for title in ("Top", "Weak", "Strong"))
    for name, verdict in ((top, "accepted"), (weak, "partial"), (strong, "accepted")):
        repo.haft("measure", name, "--verdict", verdict)
    repo.write(".haft/notes/bare.md", "# Bare\n")
    repo.haft("link", top, "bare")
    repo.haft("link", top, weak)
    assert r_eff(repo, top) == 1.0
    repo.haft("link", top, weak, "--relation", "depends_on")
    assert repo.json("score", top)["weakest_link"]["decision"] == weak
    assert "cycle" in repo.refuses("link", weak, top, "--relation", "depends_on")
    repo.haft("supersede", weak, "--by", strong, *WHY)
    assert (r_eff(repo, top), repo.decision(weak)["superseded_by"]) == (1.0, [strong])
    repo.write(".haft/evidence/shared.md", evidence(strong, level=2))
    repo.haft("link", top, weak, "--remove")
    assert (r_eff(repo, top), repo.json("link", "shared", top)["relation"], r_eff(repo, top)) == (1.0, "evidence", 0.9)
    repo.haft("tag", top, "cache", "hot path")
    assert [each["id"] for each in repo.json("list", "--tag", "hot path")["decisions"]] == [top]


def test_a_real_pytest_report_keeps_claims_verified(repo):
    def run_and_import(passes):
        tests = f"import pytest\ndef test_fast(): assert {passes}\ndef test_later(): pytest.skip()\n"
        repo.write("tests/test_it.py", tests)
        options = ["-p", "no:cacheprovider", "--disable-plugin-autoload", "--junit-xml=../r.xml"]
        repo.run(sys.executable, "-B", "-m", "pytest", *options, status=None)
        return repo.json("evidence", "import", "../r.xml")["written"]

    name = repo.decide("Cache", "src/cache.py")
    claims = [
        repo.json("claim", name, test, "--verify-after", LATER, "--test", f"tests/test_it.py::{test}")["id"]
        for test in ("test_fast", "test_later")
    ]
    (written,) = run_and_import(passes=True)
    assert (r_eff(repo, name), run_and_import(passes=True)) == (1.0, [])
    assert [len(claim["evidence"]) for claim in repo.decision(name)["claims"]] == [1, 0]
    repo.write(written, repo.read(written).replace("valid_until: 2", "valid_until: 1"))
    assert (len(run_and_import(passes=True)), r_eff(repo, name)) == (1, 1.0)
    assert (len(run_and_import(passes=False)), repo.json("score", name)["weakest_link"]["claim"]) == (1, claims[0])


def test_coverage(sandbox):
    modules = [f"src/m{number}" for number in range(9)]
    others = ("vendor/x/a.go", "docs/a.md", "src/api/a.pb.go", "made/a.go")
    files = dict.fromkeys([*(f"{module}/a.go" for module in modules), *others], "1")
    repo = sandbox.repo(files=files | {".gitattributes": "made/** linguist-generated\n"})
    repo.decide("Most", *modules[:6])
    repo.decide("Stale", "src/m5/a.go", "src/m6/a.go")
    repo.write_all({"src/m6/a.go": "2", "src/m8/a.go": "2"})
    repo.commit()
    repo.write("untracked/a.go", "1")
    covered = repo.json("coverage")
    states = [(module["path"], module["state"]) for module in covered["modules"]]
    assert states[:4] == [("src/m8", "blind"), ("src/m7", "blind"), ("src/m6", "partial"), ("src/m0", "governed")]
    assert (covered["percent"], len(states)) == (77, 9)
    assert "Coverage: 77% of 9 modules (6 governed, 1 partial, 2 blind)" in repo.haft("status").stdout
    repo.git("add", "untracked")
    assert repo.json("coverage")["percent"] == 70


def test_the_views_of_time(repo):
    blind, name = repo.decide("Blind", "src/retry.py"), repo.decide("Cache", "src/cache.py")
    add(repo, name, "supports", "2", "--valid-until", "2998-01-01")
    assert [each["id"] for each in repo.json("blindspots")["decisions"]] == [blind]
    (course,) = repo.json("decay")["decisions"]
    assert [(change["at"], change["r_eff"]) for change in course["changes"]] == [("2998-01-02T00:00:00Z", 0.1)]
    assert "2998-01-02  0.90 to 0.10  Cache" in repo.haft("decay").stdout
    assert [r_eff(repo, name, "--at", at) for at in (LATER, "2998-01-01", LATER)] == [0.1, 0.9, 0.1]
    assert repo.json("status", "--at", "2997-01-01")["next_due"] == {"decision": name, "date": "2998-01-01"}
    for view in (
        ["list"],
        ["show", name],
        ["why", "src"],
        ["diff"],
        ["stale"],
        ["blindspots"],
        ["coverage"],
        ["decay"],
    ):
        assert repo.haft(*view, "--at", LATER).stdout
