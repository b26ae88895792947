"""Findings in a word, a line or a few numbers."""

from collections.abc import Mapping, Sequence

from haft.findings.data import KeyChange
from haft.findings.finding import Finding
from haft.findings.kinds import DRIFT, FROM_RULES, Kind, Severity
from haft.records.layout import short_id
from haft.records.model import Decision
from haft.trust.report import Report, Watch
from haft.wording import count, inert, listed, one_line, with_more

_MOST_SYMBOLS = 10
_MOST_KEYS = 5


def label(finding: Finding) -> str:
    if finding.violated and not finding.is_violation:
        return finding.kind.row.label.lower()
    return "cosmetic" if finding.drift.is_cosmetic else finding.kind.row.label


def places(found: Sequence[Finding]) -> int:
    """How many violations some findings stand for."""
    return sum(1 + finding.violated.left_out for finding in found if finding.violated)


def what(finding: Finding) -> str:
    if changes := finding.drift.keys:
        named = [key_change(change, finding.symbol) for change in changes[:_MOST_KEYS]]
        left_out = len(changes) - len(named) + finding.drift.keys_left_out
        return inert(f"{finding.message} ({with_more(', '.join(named), left_out)})" if any(named) else finding.message)
    if finding.drift.via:
        return inert(f"{finding.message} (via {listed(finding.drift.via, _MOST_SYMBOLS)})")
    if not finding.drift.symbols:
        return inert(finding.sentence)
    more = ", ..." if len(finding.drift.symbols) > _MOST_SYMBOLS else ""
    return inert(f"{finding.message} ({', '.join(finding.drift.symbols[:_MOST_SYMBOLS])}{more})")


def key_change(change: KeyChange, bound: str | None) -> str:
    """The key that is bound goes without saying."""
    return change.remark if change.key == bound else f"{change.name}  {change.remark}".rstrip()


def whose(finding: Finding, decisions: Mapping[str, Decision]) -> str:
    decision = decisions.get(finding.decision or "")
    return inert(f"{one_line(decision.title)} ({short_id(decision.id)})") if decision else ""


def describe(finding: Finding, decisions: Mapping[str, Decision]) -> str:
    return ": ".join(filter(None, (whose(finding, decisions), what_with_hint(finding))))


def hint(finding: Finding) -> str:
    """What to do in place of breaking a rule."""
    return inert(finding.violated.hint) if finding.violated and finding.kind is Kind.BROKEN else ""


def what_with_hint(finding: Finding) -> str:
    return ". ".join(filter(None, (what(finding), hint(finding))))


def headline(found: Sequence[Finding], watch: Watch, *, with_hint: bool = True) -> str:
    """It is an all-clear only if some decision is watched. Leave the hint out where the next commands follow."""
    errors, lesser = error_counts(found), _lesser_counts(found)
    if errors:
        line = f"{', '.join([*errors, *lesser])}; {watched(watch)}"
    elif any(finding.old and finding.violated for finding in found):
        line = f"Nothing is newly broken: {', '.join(['no new drift', *lesser])}; {watched(watch)}"
    elif watch.watched:
        drift = "new drift" if any(finding.old and not finding.caused_by for finding in found) else "drift"
        line = f"All is well: {', '.join([f'no {drift}', *lesser])}; {watched(watch)}"
    else:
        line = ", ".join([watched(watch), *lesser])
    return line + _hint(watch) if with_hint else line


def watched(watch: Watch) -> str:
    if watch.watched is None:
        return "The scan did not count the watched decisions"
    return f"{watch.watched} of {count(watch.live, 'decision is', 'decisions are')} watched"


def watched_with_hint(watch: Watch) -> str:
    return watched(watch) + _hint(watch)


def _hint(watch: Watch) -> str:
    if watch.watched is None:
        return ". Run `haft repos scan`"
    if watch.watched or (watch.live and watch.is_complete):
        return ""
    if not watch.live:
        return ". Run `haft decide` and `haft bind`"
    if watch.waits_only_for_code:
        return ". Run `haft baseline` once one is built"
    if watch.unbuilt:
        return ". Run `haft baseline` once one is built, or `haft adopt` or `haft bind`"
    return ". Run `haft adopt` or `haft bind`"


def error_counts(found: Sequence[Finding]) -> list[str]:
    errors = [finding for finding in found if finding.severity is Severity.ERROR and not finding.caused_by]
    drift = [finding for finding in errors if finding.kind in DRIFT]
    violations = [finding for finding in errors if finding.kind in FROM_RULES]
    parts = violation_counts(violations)
    if drift:
        files, decisions = len({f.path for f in drift}), len({f.decision for f in drift})
        parts.append(f"{count(files, 'file')} drifted under {count(decisions, 'decision')}")
    if others := len(errors) - len(drift) - len(violations):
        parts.append(count(others, "other error" if parts else "error"))
    return parts


def violation_counts(found: Sequence[Finding]) -> list[str]:
    broken = [finding for finding in found if finding.is_broken]
    unchecked = [finding for finding in found if finding.is_violation and not finding.is_broken]
    parts = []
    if broken:
        # Of the violations that have no finding, some may be waived.
        where = f" in {len(broken)} places" if 1 < len(broken) == places(broken) else ""
        parts.append(f"{count(len({finding.decision for finding in broken}), 'decision')} broken{where}")
    if rules := {(finding.decision, finding.violated.rule) for finding in unchecked if finding.violated}:
        parts.append(f"{count(len(rules), 'rule')} unchecked")
    return parts


def _lesser_counts(found: Sequence[Finding]) -> list[str]:
    notices = [finding for finding in found if finding.severity is Severity.NOTICE and not finding.caused_by]
    old = sum(finding.old for finding in notices)
    waived = [finding for finding in notices if finding.is_waived]
    parts = []
    if waived:
        parts.append(count(places(waived), "waived violation"))
    if others := len(notices) - old - len(waived):
        parts.append(count(others, "notice"))
    if old:
        parts.append(f"{old} from before the merge base")
    return parts


def counts(report: Report, found: Sequence[Finding]) -> dict[str, int]:
    errors = sum(finding.severity is Severity.ERROR for finding in found)
    return {
        "decisions": len(report.assessments),
        **{key.value: len(names) for key, names in (*report.by_state.items(), *report.by_trust.items())},
        "watched": len(report.watched),
        "unwatched": report.unwatched,
        "errors": errors,
        "notices": len(found) - errors,
    }
