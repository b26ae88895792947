"""Rules as text."""

from collections.abc import Iterator

from haft.cli import findings_text
from haft.cli.terminal import Terminal
from haft.findings.kinds import Severity
from haft.queries.rules import Outcome, RuleState
from haft.rules.sentences import sentence
from haft.wording import count, inert

_COLOURS = {RuleState.HOLDS: "green", RuleState.OFF: "yellow"}


def lines(terminal: Terminal, outcome: Outcome) -> Iterator[str]:
    """Its state and its sentence, and below them its id with what it has found."""
    is_error = any(finding.severity is Severity.ERROR for finding in outcome.findings)
    label = outcome.state.upper() if is_error else outcome.state
    colour = _COLOURS.get(outcome.state, "red" if is_error else "yellow")
    yield f"  {terminal.paint(f'{label:<13}', colour)} {inert(sentence(outcome.rule))}"
    yield findings_text.INDENT + inert(", ".join([outcome.rule.id, *_remarks(outcome, is_error=is_error)]))


def _remarks(outcome: Outcome, *, is_error: bool) -> Iterator[str]:
    if outcome.state is RuleState.UNCHECKED:
        yield outcome.findings[0].sentence
    elif outcome.state is RuleState.BROKEN:
        yield count(outcome.violations, "violation")
        if not is_error and all(each.violated and each.violated.waived_until for each in outcome.findings):
            yield "waived"
    elif outcome.looked_at:
        yield count(outcome.looked_at, "file")
