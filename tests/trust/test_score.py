import pytest

from haft.records import dates
from haft.trust.decay import courses
from tests.sandbox import evidence
from tests.trust.records import NOW, Records, decision, refresh

CLAIM = "claims:\n  - id: c\n    claim: Fast\n    verify_after: 2030-01-31\n"


def assessment(*items, extra="", at=NOW, **more):
    return Records({"d": decision(extra), **{f"e{n}": text for n, text in enumerate(items)}, **more}).at(at)["d"]


def kinds(found):
    return sorted(finding.kind for finding in found.findings)


@pytest.mark.parametrize(
    ("words", "scores"),
    [
        (("supports", "accepted", "pass", "SUPPORTS"), (10, 60, 90, 100)),
        (("weakens", "partial", "degrade"), (0, 10, 40, 50)),
        (("refutes", "failed", "fail"), (0, 0, 0, 0)),
    ],
)
def test_an_item_scores_its_verdict_less_its_penalty_until_it_expires(words, scores):
    for word in words:
        for level, expected in enumerate(scores):
            for until, is_expired in (("2030-06-15", 0), ("2030-06-15T12:00:00Z", 0), ("2030-06-15T13:59:59+02:00", 1)):
                found = assessment(evidence("d", word, level, extra=f"valid_until: {until}\n"))
                assert found.r_eff == (10 if is_expired else expected)


def test_the_weakest_link_decides_and_is_named():
    items = [("supports", 2), ("supports", 1), ("weakens", 1)]
    found = assessment(*(evidence("d", verdict, level, "measurement") for verdict, level in items))
    assert (found.r_eff, found.trust, found.state, found.weakest.item.id) == (10, "at_risk", "stale", "e2")
    assert found.weakest.lift().startswith("haft renew e2")


@pytest.mark.parametrize(("level", "trust"), [(3, "adequate"), (2, "needs_review"), (1, "at_risk")])
def test_bands(level, trust):
    assert assessment(evidence("d", "weakens", level)).trust == trust


def test_a_blind_spot_is_not_stale():
    found = assessment()
    assert (found.r_eff, found.trust, found.state, kinds(found)) == (0, "blind_spot", "pending", ["blind_spot"])


@pytest.mark.parametrize(
    "broken",
    [
        evidence("d", "refuts"),
        evidence("d", "refutes", 7),
        evidence("\n  - other\n  - d", "refuts"),
        "---\nlinks: [{ref: d, type: supports}]\nverdict: refuts\n---\n",
        evidence("d", "refutes", extra="kind: measurement\n"),
        evidence("d", "refutes", extra="valid_until: someday\n"),
        evidence("d", "refutes", extra="tags: [source_tier=T4]\n"),
        evidence("d", "refutes", extra="<<<<<<< HEAD\n"),
        evidence("d", "refutes", extra="x: [\n"),
    ],
)
def test_unreadable_evidence_never_raises_a_score(broken):
    assert assessment(evidence("d"), broken).r_eff == 0


def test_a_tag_that_cannot_be_read_raises_nothing():
    assert assessment(evidence("d"), r=refresh("tag", "e0", "tags: source_tier=T3\ncreated_at: soon\n")).r_eff == 60


def test_evidence_without_fields_never_gets_full_marks():
    assert assessment("---\ndecision: d\n---\n").r_eff == 10


@pytest.mark.parametrize(("tier", "level", "score"), [("T1", 1, 60), ("T2", 3, 90), ("t3", 3, 60)])
def test_the_lower_of_tier_and_level_applies(tier, level, score):
    assert assessment(evidence("d", level=level, extra=f"tags: [source_tier={tier}]\n")).r_eff == score
    assert assessment(evidence("d", level=level) + f"- **Source tier**: {tier}\n").r_eff == score


@pytest.mark.parametrize(
    ("at", "score", "overdue"),
    [("2030-01-31T23:59:59", 100, 0), ("2030-02-01", 100, 1), ("2030-02-11", 90, 1), ("2031-01-01", 10, 1)],
)
def test_an_overdue_claim_loses_a_point_a_day(at, score, overdue):
    found = assessment(evidence("d"), extra=CLAIM, at=at)
    assert (found.r_eff, kinds(found).count("claim_overdue")) == (score, overdue)
    assert assessment(evidence("d", extra="claim: c\n"), extra=CLAIM, at=at).r_eff == 100


class TestSupersession:
    def on(self, day, verdict="supports", level=3, kind="test", extra="claim: c\n"):
        return evidence("d", verdict, level, kind, f"created_at: 2030-01-{day:02}\n{extra}")

    def test_later_evidence_for_a_claim_wins_and_on_a_tie_both_count(self):
        assert assessment(self.on(1, "refutes"), self.on(2), extra=CLAIM).r_eff == 100
        assert assessment(self.on(2, "refutes"), self.on(2), extra=CLAIM).r_eff == 0

    @pytest.mark.parametrize("named", ["", "supersedes: e0\n"])
    def test_weaker_evidence_waits_for_the_older_to_expire(self, named):
        older = self.on(1, "refutes", extra="claim: c\nvalid_until: 2030-12-31\n")
        items = older, self.on(2, level=2, extra=f"claim: c\n{named}")
        assert [assessment(*items, extra=CLAIM, at=at).r_eff for at in ("2030-12-31", "2031-01-01")] == [0, 90]

    def test_a_claim_that_is_met_does_not_hide_a_failure_of_the_whole(self):
        found = assessment(
            self.on(1, "failed", kind="measurement", extra=""), self.on(2, kind="measurement"), extra=CLAIM
        )
        assert (found.r_eff, found.own.shipped) == (0, "failed")

    def test_only_measurements_replace_each_other_with_no_claim(self):
        for kind, score in (("measurement", 100), ("test", 0)):
            assert assessment(self.on(1, "failed", 3, kind, ""), self.on(2, "accepted", 3, kind, "")).r_eff == score

    def test_a_name_outranks_a_wrong_clock(self):
        assert (
            assessment(self.on(9, "refutes"), self.on(1, extra="claim: c\nsupersedes: e0\n"), extra=CLAIM).r_eff == 100
        )

    def test_items_that_supersede_each_other_both_count(self):
        items = evidence("d", "refutes", extra="supersedes: e1\n"), evidence("d", extra="supersedes: e0\n")
        assert len(assessment(*items).own.counted) == 2

    def test_withdrawing_an_item_brings_back_what_it_replaced(self):
        assert assessment(self.on(1, "weakens"), self.on(2), extra=CLAIM, r=refresh("deprecate", "e1")).r_eff == 50


class TestDependencies:
    def scored(self, **extras):
        files = {name: decision(extra) for name, extra in extras.items()}
        return Records(files | {"e1": evidence("d1"), "e2": evidence("d2", level=2), "e3": evidence("d3", level=1)})

    def test_the_weakest_of_a_chain_is_named(self):
        found = self.scored(d1="depends_on: d2\n", d2="depends_on: d3\n", d3="").at()["d1"]
        assert (found.r_eff, found.weakest.decision) == (60, "d3")

    def test_a_successor_stands_in(self):
        assert self.scored(d1="depends_on: d3\n", d2="supersedes: d3\n", d3="").scores()["d1"] == 90

    def test_no_other_link_counts(self):
        assert self.scored(d1="related: d3\nlinks: [{ref: d3, type: based_on}]\n", d3="").scores()["d1"] == 100

    @pytest.mark.parametrize("fate", [None, "deprecated", "superseded"])
    def test_a_dependency_that_is_gone_is_a_finding_and_left_out(self, fate):
        records = self.scored(d1="depends_on: d3\n")
        if fate:
            records.put("d3", f"---\nstatus: {fate}\n---\n")
        found = records.at()["d1"]
        assert (found.r_eff, [(each.kind, each.line) for each in found.findings]) == (100, [("invalid_record", 3)])

    def test_a_dependency_that_cannot_be_read_raises_nothing(self):
        records = self.scored(d1="depends_on: d3\n", d3="valid_until: 03/04/2030\n")
        assert records.scores() == {"d1": 0}
        records.put("d3", None)
        assert records.scores() == {"d1": 100}

    def test_a_cycle_is_a_finding_and_raises_nothing(self):
        records = self.scored(d1="depends_on: d2\n", d2="depends_on: d1\n", d3="depends_on: d1\n")
        assert records.scores() == {"d1": 90, "d2": 90, "d3": 60}
        assert sorted(finding.decision for finding in records.report.findings()) == ["d1", "d2"]

    def test_decisions_that_supersede_each_other_stay_live(self):
        records = self.scored(d1="supersedes: d2\n", d2="supersedes: d1\n")
        assert [each.case.retired for each in records.at().values()] == [None, None]
        assert sorted(fault.decision for fault in records.faults.findings() if fault.decision) == ["d1", "d2"]

    def test_a_long_chain_needs_no_recursion(self):
        files = {f"d{n}": decision(f"depends_on: d{n + 1}\n" * (n < 2999)) for n in range(3000)}
        records = Records(files | {f"e{n}": evidence(f"d{n}", level=3 - (n == 2999)) for n in range(3000)})
        assert set(records.scores().values()) == {90}
        assert len(courses(records.report)) == 3000


class TestWaivers:
    UNTIL = "until: 2030-12-31\n"

    def test_it_moves_an_expiry_but_hides_no_refutation(self):
        for verdict, score in (("supports", 100), ("refutes", 0)):
            item = evidence("d", verdict, extra="valid_until: 2030-01-01\n")
            assert assessment(item, r=refresh("waive", "e0", self.UNTIL)).r_eff == score

    def test_it_moves_only_the_claim_that_it_names(self):
        extra = f"valid_until: 2030-01-01\n{CLAIM}"
        found = assessment(evidence("d"), extra=extra, r=refresh("waive", "d", f"{self.UNTIL}claim: c\n"))
        assert kinds(found) == ["decision_expired"]

    def test_it_revives_nothing(self):
        assert assessment(r1=refresh("deprecate", "d"), r2=refresh("waive", "d", self.UNTIL)).state == "deprecated"


def test_an_expiry_gets_a_notice_thirty_days_ahead():
    item, extra = evidence("d", extra="valid_until: 2030-03-31\n"), "valid_until: 2030-03-31\n"
    assert [kinds(assessment(item, extra=extra, at=at)) for at in ("2030-03-01", "2030-03-02", "2030-04-01")] == [
        [],
        ["decision_expiring", "evidence_expiring"],
        ["decision_expired", "evidence_expired", "low_trust"],
    ]


def test_decay_follows_claims_and_dependencies():
    item = evidence("d2", extra="valid_until: 2030-04-01\n")
    records = Records({"d1": decision(f"depends_on: d2\n{CLAIM}"), "d2": decision(), "e1": evidence("d1"), "e2": item})
    records.at("2030-01-01")
    course = [(dates.day(time), link.score) for time, link in courses(records.report)["d1"]]
    assert course == [("2030-01-01", 100), ("2030-02-01", 99), ("2030-03-23", 49), ("2030-04-02", 10)]


def test_a_successor_that_gets_a_deprecated_twin_no_longer_retires_the_old():
    records = Records({"d1": decision(), ".haft/decisions/z.md": decision("id: new\nsupersedes: d1\n")})
    assert records.at()["d1"].state == "superseded"
    records.put(".haft/decisions/a.md", "---\nid: new\nstatus: deprecated\n---\n")
    assert records.at()["d1"].state != "superseded"
