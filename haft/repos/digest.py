"""What a target has yet to hear about a repository, as one message."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from blake3 import blake3
from msgspec.structs import replace

from haft.findings.finding import Finding
from haft.findings.kinds import TIMED, Kind, Severity
from haft.records.layout import short_id
from haft.report import summary
from haft.repos.store import Heard, Result, Status
from haft.wording import count, cut_line, inert, one_line, with_more

_MOST_LINES = 15
_MOST_IN_SUMMARY = 5
_LONGEST_PIECE = 160
_APART = "\u200b"
# What Slack, Teams, Discord and the like would take for a mention, a link, a tag or an entity.
_ACTIVE = re.compile(
    r"(?<!\w)@|@(?=everyone|here|channel|all\b|room)|:(?=//)|\](?=[(\[:])|&(?=#?\w+;)|(?<=www)(?=\.)", re.I
)
_LOOKALIKES = str.maketrans("<>*`~|", "\u2039\u203a\u2217\u02cb\u223c\u2223")
_EMPHASIS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")


class Message(NamedTuple):
    title: str
    body: str
    is_bad: bool


def plain(text: str, *, is_path: bool = False) -> str:
    """A repository's text, such that no chat service pings anyone for it or formats it."""
    text = inert(one_line(text))
    text = text if len(text) <= _LONGEST_PIECE else text[: _LONGEST_PIECE - 43] + "..." + text[-40:]
    text = _ACTIVE.sub(lambda found: found[0].replace("@", "\uff20") + _APART, text).translate(_LOOKALIKES)
    return text if is_path else _EMPHASIS.sub("\uff3f", text)


def compose(label: str, status: Status, result: Result, heard: Heard) -> tuple[Message | None, Heard]:
    """The message, if there is anything to tell, and what the target will have heard once it has that."""
    is_failing = bool(status.failure) and status.last_success != status.last_scan
    if is_failing:
        body = f"{plain(status.failure or '', is_path=True)}\nUntil this is fixed, drift there goes unnoticed."
        message = None if heard.is_failing else Message(f"haft: cannot scan {label}", body, is_bad=True)
        return message, replace(heard, is_failing=True)
    if not result.build:
        return None, heard
    worth = _worth_telling(result.findings)
    told = _as_counted(heard.findings or {}, worth)
    new = [each for key, each in worth.items() if key not in told and not each.caused_by]
    # An item that has gone from expiring to expired is not resolved.
    places = {key.partition(" ")[0] for key in worth}
    unknown = {key: line for key, line in told.items() if key.split(" ", 3)[3] in result.unreadable}
    waived = {each.decision for each in result.findings if each.is_waived}
    resolved = [
        f"{line}. Fixed or waived" if _ruled_decision(key) in waived else line
        for key, line in told.items()
        if key.partition(" ")[0] not in places and key not in unknown
    ]
    lines = list(_events(result, heard))
    if heard.findings is None:
        title = f"haft: now {'watching' if result.watch.watched else 'scanning'} {label}"
        lines += [summary.headline(result.findings, result.watch), *_listed(_new_lines(new, result), _MOST_IN_SUMMARY)]
    else:
        parts = []
        if new:
            parts.append(count(len(new), "new finding"))
            lines += ["New:", *_listed(_new_lines(new, result), _MOST_LINES)]
        if resolved:
            parts.append(f"{len(resolved)} resolved")
            lines += ["Resolved:", *_listed(resolved, _MOST_LINES)]
        if parts or (lines and not result.watch.watched):
            lines.append(summary.watched_with_hint(result.watch))
        title = f"haft: {', '.join(parts) or 'news'} in {label}"
    now_told = {
        key: told.get(key) or _line([each], result, is_kept=True)
        for key, each in worth.items()
        if key in told or not each.caused_by
    }
    is_bad = any(each.severity is Severity.ERROR for each in new)
    message = Message(title, "\n".join(lines), is_bad) if lines else None
    has_decisions = bool(result.live or result.unreadable)
    return message, Heard(now_told | unknown, False, result.rewritten, has_decisions, bool(result.watch.watched))


def _worth_telling(found: Sequence[Finding]) -> dict[str, Finding]:
    """By their keys. A decision with too many violations to list has one, since those that are listed come and go."""
    counted = {each.decision: each for each in found if each.is_violation and summary.places([each]) > 1}
    worth = {_counted_key(name or ""): each for name, each in counted.items()}
    for each in found:
        if (each.severity is Severity.ERROR or each.kind in TIMED) and not (each.violated and each.decision in counted):
            worth[_key(each)] = each
    return worth


def _as_counted(told: dict[str, str], worth: Mapping[str, Finding]) -> dict[str, str]:
    """What was told, in today's keys: violations that are now only counted are not resolved, nor new when listed."""
    kept = {key: line for key, line in told.items() if key in worth or _counted_key(_ruled_decision(key)) not in worth}
    for key, finding in worth.items():
        if finding.violated and (count_key := _counted_key(finding.decision or "")) in told and count_key != key:
            kept[key] = ""
            kept.pop(count_key, None)
    return kept


def _counted_key(decision: str) -> str:
    return f"{blake3(ascii(decision).encode()).hexdigest(8)} {Kind.BROKEN}  {decision}"


def _ruled_decision(key: str) -> str:
    """The decision in the key of a violation, and otherwise ""."""
    _, kind, _, decision = key.split(" ", 3)
    return decision if kind in {Kind.BROKEN, Kind.RULE_UNCHECKED} else ""


def _events(result: Result, heard: Heard) -> Iterator[str]:
    """What has happened to the repository as a whole."""
    if heard.is_failing:
        yield "Scans work again."
    if heard.has_decisions and not result.live and not result.unreadable:
        yield "It no longer has any live decision."
    elif heard.has_watched and not result.watch.watched:
        yield "None of its decisions is watched any more."
    if heard.findings is not None and result.rewritten not in {"", heard.rewritten}:
        yield f"Its history was rewritten: commit {result.rewritten[:10]} is no longer on the scanned ref."


def _key(finding: Finding) -> str:
    """Where it is, then what is wrong there. A date counts, so that what falls due again is told again."""
    kind, *place = finding.identity()
    if kind is Kind.INVALID_RECORD:
        place[-1] = f": {place[-1]}"  # Keys are stored, and format 1 has the cause so.
    return f"{blake3(repr(place).encode()).hexdigest(8)} {kind} {finding.due_date} {finding.decision or ''}"


def _new_lines(found: Sequence[Finding], result: Result) -> list[str]:
    by_cause: dict[object, list[Finding]] = {}
    for finding in found:
        by_cause.setdefault(finding.group(), []).append(finding)
    return [_line(group, result) + "".join(_people(group, result)) for group in by_cause.values()]


def _line(group: Sequence[Finding], result: Result, *, is_kept: bool = False) -> str:
    """One that is kept, for when it is resolved, has no line number. That would be out of date by then."""
    first = group[0]
    label = first.kind.row.label
    has_place = first.violated and first.violated.has_file
    what = f"{first.path} {first.message}" if is_kept and has_place else summary.what(first)
    cause = plain(what, is_path=first.kind not in TIMED and not first.evidence and not first.claim)
    if not (governing := result.decisions.get(first.decision or "")):
        return f"{label} {cause}"
    decision = f"{plain(governing.title)} ({plain(short_id(first.decision or ''))})"
    return f"{label} {cause}. Decision: {with_more(decision, len(group) - 1)}"


def _people(group: Sequence[Finding], result: Result) -> Iterator[str]:
    known: Mapping[str, str] = {name: each.owner for name, each in result.decisions.items()}
    if owners := list(dict.fromkeys(filter(None, (known.get(each.decision or "") for each in group)))):
        yield f". Owner: {plain(', '.join(owners))}"
    if commits := list(dict.fromkeys(commit for each in group for commit in each.commits or ())):
        yield f". Changed by {plain(', '.join(dict.fromkeys(each.author for each in commits)))} in {commits[0].id[:7]}"
    if hint := summary.hint(group[0]):
        yield f". {plain(hint)}"


def _listed(lines: Sequence[str], most: int) -> list[str]:
    more = [cut_line(len(lines) - most, "see haft repos show")] if len(lines) > most else []
    return [f"- {line}" for line in (*lines[:most], *more)]
