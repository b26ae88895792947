import re
from datetime import date, timedelta

import pytest
import yaml

from tests.sandbox import evidence, record

TODAY = date(2031, 6, 1)


def hypothesis(repo, name, *items, layer="L2", extra=""):
    """Each item is its level, its age in days, and perhaps more of its header."""
    for number, (level, age, *more) in enumerate(items):
        fields = (
            f"id: {name}-{number}\nsource: internal\nCL: {level}\ncreated: {TODAY - timedelta(age)}\n{''.join(more)}"
        )
        repo.write(f".fpf/evidence/{name}-{number}.md", f"---\n{fields}---\n")
    listed = ", ".join(f"{name}-{number}" for number in range(len(items)))
    repo.write(
        f".fpf/knowledge/{layer}/{name}.md",
        f"---\nid: {name}\nlayer: {layer}\nevidence: [{listed}]\n{extra}---\n# About\n",
    )


def audit(repo, name, *words, **options):
    return repo.json("audit", name, "--at", str(TODAY), *words, **options)


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([(3, 0)], (1.0, 0.9, 1.0)),
        ([(3, 0), (2, 45)], (0.855, 0.7843, 0.8904)),
        ([(3, 0), (2, 45), (1, 200), (3, 100)], (0.49, 0.44, 0.515)),
        ([(0, 0, "verdict: refutes\n")], (0.0, 0.0, 0.05)),
    ],
)
def test_the_score_and_its_interval(repo, items, expected):
    hypothesis(repo, "h", *items)
    found = audit(repo, "h", status=0)
    assert (found["r_eff"], *found["confidence_interval"].values()) == expected
    header = yaml.safe_load(repo.read(found["report"]).split("---\n")[1])
    assert (found["report"], header["hypothesis_id"]) == (f".fpf/evidence/audit-h-{TODAY}.md", "h")
    assert all(header[key] == found[key] for key in ("r_eff", "confidence_interval", "weakest_link", "model"))


def test_each_boundary_of_the_tables(repo):
    ages = {0: 1, 29: 1, 30: 0.95, 89: 0.95, 90: 0.85, 180: 0.85, 181: 0.7}
    levels = {2: 0.9, "CL1": 0.7, 0: 0.1, "seven": 0.7}
    hypothesis(repo, "h", *((3, age) for age in ages), *((level, 0) for level in levels), (3, 0, "verdict: weakens\n"))
    found = audit(repo, "h")
    assert [each["score"] for each in found["evidence"]] == [*ages.values(), *levels.values(), 0.5]
    assert "h-10 has no readable congruence level, and counts as CL1" in found["risk_flags"]


def test_a_failed_or_blocked_audit_writes_nothing(repo):
    hypothesis(repo, "early", (3, 0), layer="L1")
    hypothesis(repo, "bare")
    hypothesis(repo, "slip", (3, 0), (3, 0, "verdict: refuts\n"))
    hypothesis(repo, "base", (1, 0))
    hypothesis(repo, "top", (3, 0), (3, 0), extra="depends_on: [base]\n")
    (repo.path / ".fpf/evidence/top-1.md").unlink()
    before = repo.snapshot()
    statuses = [audit(repo, name, status=1)["status"] for name in ("nothing", "early", "bare", "slip", "top")]
    assert (statuses, repo.snapshot()) == (["FAILURE"] * 4 + ["BLOCKED"], before)
    for day in ("2001-01-01", "2033-01-01"):
        repo.haft("audit", "base", "--at", day)
    found = audit(repo, ".fpf/knowledge/L2/top.md")
    assert (found["r_eff"], found["weakest_link"], found["risk_flags"][0]) == (
        0.7,
        "base",
        "top-1 has no file, and is left out",
    )


def test_auditing_again_replaces_the_section_and_nothing_else(repo):
    hypothesis(repo, "h", (3, 0))
    path = ".fpf/knowledge/L2/h.md"
    repo.write(
        path,
        (repo.read(path) + "\n# Audit\nMine\n\n## Audit\n\nOld\n\n### Summary\n\nOld\n\n## Notes\nKept").replace(
            "\n", "\r\n"
        ),
    )
    assert [each["answer"] for each in audit(repo, "h")["biases"]] == ["not reviewed"] * 3
    once = repo.read(path)
    found = audit(repo, "h", "--nih", "clear: weighed | two", "--pet-idea", "found")
    assert (repo.read(path), once.count("## Audit"), "Old" in once, once.endswith("\r\n\r\n## Notes\r\nKept")) == (
        once,
        1,
        False,
        True,
    )
    assert "- [x] NIH bias: clear (weighed \\| two). Signal: no alternatives on record." in repo.read(found["report"])
    assert "Mine" in once
    assert "Pet Idea bias was found" in found["risk_flags"]


def answers(found):
    return [(each["answer"], each["note"]) for each in found["biases"]]


@pytest.mark.parametrize("kind", ["hypothesis", "decision"])
def test_an_answer_stands_until_it_is_given_anew(repo, kind):
    if kind == "hypothesis":
        hypothesis(repo, "h", (3, 0))
    else:
        repo.write_all({".haft/decisions/h.md": record("h"), ".haft/evidence/e.md": evidence("h")})
    note = "only *my* a_b | c\\d (twice). Signal: none."
    audit(repo, "h", "--pet-idea", f"found: {note}", "--nih", "found")
    audit(repo, "h", "--nih", "clear")
    expected = [("found", note), ("clear", ""), ("not reviewed", "")]
    again = audit(repo, "h")
    assert (answers(again), "Pet Idea bias was found" in again["risk_flags"]) == (expected, True)
    assert re.findall(r"- (\[.\]) ", repo.read(again["report"])) == ["[!]", "[x]", "[ ]"]
    later = repo.json("audit", "h", "--at", "2031-07-01")
    assert (answers(later), repo.read(later["report"]).count(f"Answered on {TODAY}.")) == (expected, 2)
    audit(repo, "h", "--pet-idea", "clear: a second team tried it")
    assert answers(repo.json("audit", "h", "--at", "2031-08-01"))[0] == ("clear", "a second team tried it")


def test_what_a_person_wrote_into_the_days_report_is_kept(repo):
    hypothesis(repo, "h", (3, 0))
    path = audit(repo, "h")["report"]
    repo.edit(path, "Pet Idea bias: not reviewed", "Pet Idea bias: found (my own)")
    repo.edit(path, "NIH bias: not reviewed", "NIH bias: ask the\n  platform team")
    repo.edit(path, "## R_eff", "Read this first.\n\n## R_eff")
    repo.write(path, repo.read(path) + "\n## Follow-up\n\nRun it again.\n")
    assert answers(audit(repo, "h"))[:2] == [("found", "my own"), ("not reviewed", "ask the platform team")]
    once = repo.read(path)
    audit(repo, "h")
    assert (repo.read(path), once.count("Read this first."), once.count("## Follow-up\n\nRun it again.")) == (
        once,
        1,
        1,
    )


def test_the_older_layout(repo):
    repo.write(
        ".fpf/knowledge/L1/old-hypothesis.md",
        "---\nid: old\nstatus: L1\nevidence:\n  - ../../evidence/2031-one.md\n---\n",
    )
    for name, level in (("one", "high"), ("two", "medium")):
        fields = f"hypothesis: ../knowledge/L0/old-hypothesis.md\ncreated: {TODAY}\ncongruence:\n  level: {level}\n"
        repo.write(f".fpf/evidence/2031-{name}.md", f"---\nid: {name}\n{fields}---\n")
    repo.write(".fpf/evidence/waiver-one.md", "---\nhypothesis_id: old\n---\n")
    path = repo.json("hypothesis", "validate", "old", "--verdict", "PASS")["path"]
    assert "status: L2\n" in repo.read(path)
    assert [each["score"] for each in audit(repo, "old")["evidence"]] == [1, 0.9]


@pytest.mark.usefixtures("either_host")
def test_from_a_conjecture_to_a_decision_that_keeps_its_evidence(repo):
    def step(*words):
        return repo.json("hypothesis", *words)

    base = step("new", "Base", "--context", "q")["id"]
    top, wrong = (step("new", title, "--context", "q", "--depends-on", base)["id"] for title in ("Top: #1", "Wrong"))
    proof = ("--verdict", "pass", "--evidence", "It ran", "--cl", "2")
    assert "Verify it first" in repo.refuses("hypothesis", "validate", top, *proof)
    for name, verdict in ((top, "refine"), (top, "pass"), (base, "pass"), (wrong, "fail")):
        step("verify", name, "--verdict", verdict)
    assert "no evidence" in repo.refuses("hypothesis", "validate", base, *proof[:2])
    assert "which is at L1" in repo.refuses("hypothesis", "validate", top, *proof)
    for name in (base, top):
        assert "layer: L2\n" in repo.read(step("validate", name, *proof)["path"])
        assert "not an audited" in repo.refuses("decide", "It", "--hypothesis", name)
        repo.haft("audit", name)
    assert [(each["layer"], each["r_eff"]) for each in step("list")["hypotheses"]] == [
        ("L2", 0.9),
        ("L2", 0.9),
        ("invalid", None),
    ]
    assert "no decision yet" in repo.refuses("decide", "Top", "--hypothesis", top)
    first, second = (repo.json("decide", "It", "--hypothesis", name)["id"] for name in (base, top))
    shown = repo.decision(second)
    assert (shown["r_eff"], shown["implemented"], shown["depends_on"][0]["id"]) == (0.9, False, first)
    repo.haft("evidence", "add", first, "Slower", "--verdict", "weakens", "--cl", "3", "--type", "test")
    found = repo.json("audit", second)
    assert (found["model"], found["r_eff"], found["weakest_link"], found["report"][:13]) == (
        "decision",
        0.5,
        first,
        ".haft/audits/",
    )
    assert (len(repo.json("list")["decisions"]), repo.findings()) == (2, [])
