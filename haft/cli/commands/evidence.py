"""`haft measure` and `haft evidence`."""

import os
from collections import Counter

import click
from msgspec import Struct

from haft.actions import deciding, measuring
from haft.actions.measuring import Observation
from haft.cli import advice, findings_text, recording
from haft.cli.command import Date, Text, command, group
from haft.cli.evidence_options import VERDICT, Level, Word
from haft.cli.new_evidence import MeasuredJson, add_evidence
from haft.cli.session import Answer, Session
from haft.cli.terminal import clip
from haft.errors import HaftError
from haft.records import junit
from haft.records.junit_report import LARGEST, Outcome
from haft.records.model import naming
from haft.wording import count

_ABOUT_UNCERTAIN = (
    "An uncertain test is not recorded: in this report it cannot be told from a pass.",
    "It may be an it.todo of jest, or a test of `node --test` that failed after its subtests passed.",
)

_claim = click.option("--claim", metavar="ID", help="It bears on this claim, not on the whole decision.")
_note = click.option("--note", type=Text(), help="What was found, and how.")
_valid_until = click.option("--valid-until", type=Date(end_of_day=True), help="When it expires. Default: in 180 days.")


class TestedClaimJson(Struct, frozen=True):
    decision: str
    claim: str
    test: str
    outcome: Outcome
    recorded: bool


class ImportedJson(Struct, frozen=True):
    """The id and path are those of the last evidence that was recorded."""

    id: str | None
    path: str | None
    claims: list[TestedClaimJson]
    written: list[str]


@command("measure", 'haft measure 1a2b3c4d --verdict accepted --note "P95 is 41 ms in production"')
@click.argument("part", metavar="ID")
@click.option(
    "--verdict",
    required=True,
    type=click.Choice(["accepted", "partial", "failed"], case_sensitive=False),
    help="How it turned out. They score 1.0, 0.5 and 0.",
)
@_claim
@_note
@_valid_until
def measure(
    session: Session, part: str, verdict: str, claim: str | None, note: str | None, valid_until: int | None
) -> Answer[MeasuredJson]:
    """Record how a decision turned out. The first measurement also records its baseline."""
    plan = recording.start(session)
    decision = deciding.live_decision(plan.workspace, part)
    claims = [] if claim is None else [deciding.find_claim(decision, claim)]
    title = f"Measured as {verdict}: {claims[0].text if claims else decision.title}"
    ids = tuple(each.id for each in claims)
    seen = Observation((decision,), title, verdict, claims=ids, valid_until=valid_until, note=note or "")
    return add_evidence(session, plan, seen)


@command("add", 'haft evidence add 1a2b3c4d "Load test on staging" --verdict supports --cl 2 --type benchmark')
@click.argument("part", metavar="ID")
@click.argument("title", type=Text())
@click.option(
    "--verdict", required=True, type=VERDICT, metavar="supports|weakens|refutes", help="What it says of the decision."
)
@click.option(
    "--cl",
    "level",
    required=True,
    type=Level(),
    help="3: this project; 2: a similar one; 1: another context; 0: an opposed one.",
)
@click.option("--type", "kind", required=True, type=Word(), help="Any word, such as test, benchmark or audit.")
@_claim
@_note
@_valid_until
def add(
    session: Session,
    part: str,
    title: str,
    verdict: str,
    level: int,
    kind: str,
    claim: str | None,
    note: str | None,
    valid_until: int | None,
) -> Answer[MeasuredJson]:
    """Record evidence for or against a decision."""
    plan = recording.start(session)
    decision = deciding.live_decision(plan.workspace, part)
    claims = () if claim is None else (deciding.find_claim(decision, claim).id,)
    seen = Observation((decision,), title.strip(), verdict, level, kind, claims, valid_until, note=note or "")
    return add_evidence(session, plan, seen)


@command("import", "pytest --junit-xml=report.xml; haft evidence import report.xml")
@click.argument("reports", nargs=-1, required=True, metavar="JUNIT.xml...")
def import_reports(session: Session, reports: tuple[str, ...]) -> Answer[ImportedJson]:
    """Measure the claims that name a test, from JUnit reports.

    A skipped test is not evidence, and a result that is already recorded and far from expiry writes nothing.
    """
    session.need_caller()  # A report may be a pipe, or be large.
    results = junit.Results()
    for report in reports:
        try:
            with (
                open(os.path.join(session.directory, report), "rb") as file,
                naming(report, "Check that the test run finished"),
            ):
                results.read(file.read(LARGEST + 1))
        except FileNotFoundError, IsADirectoryError:
            raise HaftError(f"{report} is not a file", "Name the XML that the test run wrote") from None
    plan = recording.start(session)
    checked = measuring.check_claims(plan, results)
    items = measuring.record(plan, measuring.from_tests(checked))
    terminal = session.terminal

    outcomes = Counter(each.outcome for each in checked)
    tally = ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in Outcome if outcomes[outcome])
    lines = [
        f"Recorded {count(len(items), 'measurement')} for {count(len(checked), 'claim')} with a test"
        + (tally and f": {tally}")
    ]
    notable = [each for each in checked if each.outcome is not Outcome.PASSED]
    for each in notable[: terminal.rows - 5]:
        what = f"{clip(each.claim.test, terminal.columns - 30)} ({advice.handle(each.decision.id)})"
        lines.append(findings_text.row(terminal, each.outcome.upper(), what, is_error=each.outcome is Outcome.FAILED))
    if outcomes[Outcome.UNCERTAIN]:
        lines += _ABOUT_UNCERTAIN
    claims = [
        TestedClaimJson(each.decision.id, each.claim.id, each.claim.test, each.outcome, each.is_news)
        for each in checked
    ]
    name, path = recording.id_and_path(items)
    result = ImportedJson(name, path, claims, plan.paths)
    steps = [] if checked else [("Name a test:", 'haft claim ID "..." --verify-after DATE --test NODE_ID')]
    return recording.finish(session, plan, result, lines, *steps)


evidence = group(
    "evidence", "Add evidence by hand or from test reports.", "haft evidence import report.xml", add, import_reports
)
