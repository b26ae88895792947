"""The actions that write evidence."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from haft.actions.baselining import Baselining
from haft.actions.plan import Plan
from haft.records import dates, layout
from haft.records.compose import Field
from haft.records.junit import Results
from haft.records.junit_files import SourceFiles
from haft.records.junit_report import Outcome
from haft.records.model import Claim, Decision, Evidence, Verdict
from haft.trust import evidence
from haft.trust.lifecycle import WARNING

MEASUREMENT = "measurement"
_TEST_VERDICTS = {Outcome.PASSED: Verdict.ACCEPTED, Outcome.FAILED: Verdict.FAILED}


class Observation(Struct, frozen=True):
    """Evidence that is about to be written. With the defaults it is a measurement."""

    decisions: tuple[Decision, ...]
    title: str
    verdict: str
    """Any of the words for a verdict."""
    level: int = 3
    type: str = MEASUREMENT
    claims: tuple[str, ...] = ()
    valid_until: int | None = None
    tags: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()
    note: str = ""

    @property
    def is_measurement(self) -> bool:
        return self.type == MEASUREMENT and self.level == 3


def record(plan: Plan, observations: Sequence[Observation]) -> list[Evidence]:
    """Baselines go first: a measurement without one would make the code of its commit the baseline."""
    measured = {each.id: each for seen in observations if seen.is_measurement for each in seen.decisions}
    if measured:
        Baselining(plan).record(measured.values())
    return [_write(plan, seen) for seen in observations]


def _write(plan: Plan, seen: Observation) -> Evidence:
    topics = set(seen.claims or (("",) if seen.is_measurement else ()))
    counted = (item for each in seen.decisions for item in plan.workspace.report.assessments[each.id].own.counted)
    older = [item.id for item in counted if evidence.topics(item) and topics.issuperset(evidence.topics(item))]
    default_expiry = dates.days_ahead(plan.now, plan.workspace.catalog.config.evidence_days)
    header: dict[str, Field] = {
        "decision": _one_or_many([each.id for each in seen.decisions]),
        "claim": _one_or_many(seen.claims),
        "verdict": seen.verdict,
        "congruence_level": seen.level,
        "evidence_type": seen.type,
        "valid_until": dates.expiry(default_expiry if seen.valid_until is None else seen.valid_until),
        "tags": seen.tags,
        "supersedes": list(dict.fromkeys([*seen.replaces, *older])),
    }
    item = plan.add_record(layout.EVIDENCE, layout.new_id("evid", plan.now), header, seen.title, seen.note)
    assert isinstance(item, Evidence)
    return item


def _one_or_many(names: Sequence[str]) -> Field:
    return names[0] if len(names) == 1 and "," not in names[0] else names


class Checked(Struct, frozen=True):
    """What a test report says of one claim."""

    decision: Decision
    claim: Claim
    outcome: Outcome
    is_news: bool


def check_claims(plan: Plan, results: Results) -> list[Checked]:
    files = SourceFiles(plan.workspace.tree.files, plan.workspace.tree.read)
    checked = []
    for _, assessment in sorted(plan.workspace.report.assessments.items()):
        for claim in () if assessment.case.retired else assessment.case.claims:
            if claim.test:
                outcome = results.outcome(claim.test, files)
                known = [item for item in assessment.own.counted if claim.id in item.claims]
                is_news = outcome in _TEST_VERDICTS and not _says_so(known, _TEST_VERDICTS[outcome], plan.now)
                checked.append(Checked(assessment.case.decision, claim, outcome, is_news))
    return checked


def _says_so(known: Sequence[Evidence], verdict: Verdict, now: int) -> bool:
    """Whether the claim's evidence already has this result, and is far from expiry."""
    # An item that also bears on other claims is not replaced by one test's result, so it cannot call for one.
    own = [item for item in known if len(item.claims) == 1] or known
    return bool(own) and all(
        item.verdict is verdict and evidence.level(item) == 3 and not evidence.is_expired(item, now + WARNING + 1)
        for item in own
    )


def from_tests(checked: Iterable[Checked]) -> list[Observation]:
    return [
        Observation(
            (each.decision,),
            f"Test {each.outcome}: {each.claim.text or each.claim.id}",
            _TEST_VERDICTS[each.outcome],
            claims=(each.claim.id,),
            note=f"From a JUnit report, for the test {' '.join(each.claim.test.split())}",
        )
        for each in checked
        if each.is_news
    ]
