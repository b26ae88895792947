"""Findings as text: grouped by file and cut to a screen."""

from collections.abc import Iterator, Mapping, Sequence

from haft.cli.advice import FIRST_STEP, actions, binding_of
from haft.cli.terminal import Terminal, clip
from haft.findings.details import Drifted, Fault, Unmatched
from haft.findings.finding import Finding
from haft.findings.kinds import DRIFT, FROM_RULES, Folding, Kind, Severity
from haft.git.log import Commit
from haft.records.layout import short_id
from haft.records.model import Decision, Record
from haft.report import summary
from haft.wording import and_more, inert, with_more
lazy from haft.cli import violations_text

INDENT = " " * 16
DECISIONS_NAMED = 3
_COMMITS_NAMED = 2
_SHORTEST_RULE = 4


def row(terminal: Terminal, label: str, text: str, *, is_error: bool = True) -> str:
    label = label if is_error else label.lower()
    return f"  {terminal.paint(f'{label:<13}', 'red' if is_error else 'yellow')} {text}"


def name(record: Record, width: int) -> str:
    tag = f" ({inert(short_id(record.id))})"
    return clip(record.title, width - len(tag)) + tag


def names(decisions: Sequence[Record], width: int) -> str:
    """Some decisions on one line."""
    more = with_more("", len(decisions) - 1)
    return name(decisions[0], width - len(more)) + more


def owner_lines(terminal: Terminal, owners: Sequence[Record], most: int | None, indent: str = INDENT) -> list[str]:
    """A line for each decision. The last that there is room for counts the rest."""
    width, shown = terminal.columns - len(indent) - 1, len(owners[:most])
    return [indent + names(owners[n:] if n == shown - 1 else owners[n : n + 1], width) for n in range(shown)]


def commit_line(terminal: Terminal, commit: Commit, ending: str = "") -> str:
    text = clip(f"{commit.author}: {commit.subject}", terminal.columns - len(INDENT) - len(ending) - 9)
    return f"{INDENT}{terminal.paint(commit.id[:7], 'yellow')} {text}{ending}"


def no_decisions(terminal: Terminal) -> list[str]:
    return ["No decisions yet.", *terminal.steps(FIRST_STEP)]


def listing(
    terminal: Terminal,
    found: Sequence[Finding],
    decisions: Mapping[str, Decision],
    rows: int | None,
    *,
    with_actions: bool = False,
    command: str = "check",
    is_one_decision: bool = False,
) -> list[str]:
    """One entry for each cause, in at most so many lines. Errors come first: what is broken, the rest, and drift."""
    causes = [finding for finding in found if not finding.caused_by]
    groups = sorted(_groups(causes, fold=rows is not None), key=lambda group: (group[0].rank(), group[0].kind in DRIFT))
    may_count_one = rows is not None and not is_one_decision
    lists_all = f"haft {'scan' if with_actions else command} --all"
    lines: list[str] = []
    for shown, group in enumerate(groups):
        folding = group[0].kind.row.folding
        commands = (
            [INDENT + terminal.paint(each, "cyan") for each in actions(terminal, group[0])] if with_actions else []
        )
        if group[0].violated:
            commands = commands if group[0].is_violation else []
            room = None if rows is None else _share(rows - len(lines), groups[shown + 1 :], len(commands))
            entry = violations_text.entry(terminal, group, decisions, room, lists_all) + commands
        elif folding and (len(group) > 1 or (folding.singular and may_count_one)):
            entry = [_counted(terminal, group, folding)]
        else:
            entry = [*block(terminal, group, decisions, named=None if rows is None else DECISIONS_NAMED), *commands]
        if rows is not None and len(lines) + len(entry) > rows - (shown < len(groups) - 1):
            lines.append("  " + terminal.more(len(groups) - shown, lists_all))
            break
        lines += entry
    return ["", *lines] if lines else []


def _share(rows: int, later: Sequence[Sequence[Finding]], commands: int) -> int:
    """The lines for one rule's places. They leave room for the start of each later entry, as far as that is fair."""
    needed = sum((_SHORTEST_RULE if group[0].is_violation else 2) + commands for group in later[:rows])
    return max(rows - needed, rows // 3) - commands


def _counted(terminal: Terminal, group: Sequence[Finding], folding: Folding) -> str:
    text = folding.text.format(len(group)) if len(group) > 1 else folding.singular
    line = f"{text}: {terminal.paint(folding.command, 'cyan')}"
    return row(terminal, group[0].kind.row.label, line, is_error=group[0].severity is Severity.ERROR)


def about_decision(terminal: Terminal, finding: Finding, decision: Decision | None) -> str:
    """A finding on one line, with its decision unless that is plain from the context."""
    width = terminal.columns - len(INDENT) - 1
    who = f"{name(decision, max(width - len(finding.message) - 2, 36))}: " if decision else ""
    # A long message is cut in the middle, since its end usually has the date.
    message, room = " ".join(finding.sentence.split()), max(width - len(who), 60)
    message = message if len(message) <= room else f"{message[: room - 35]}...{message[-32:]}"
    return row(terminal, finding.kind.row.label, who + inert(message), is_error=finding.severity is Severity.ERROR)


def _groups(found: Sequence[Finding], *, fold: bool) -> Iterator[list[Finding]]:
    """Findings are sorted by path, so those of one file are together."""
    if violations := [finding for finding in found if finding.kind in FROM_RULES]:
        yield from violations_text.groups(violations, fold=fold)
        found = [finding for finding in found if not finding.violated]
    alike: dict[Kind, list[Finding]] = {}
    rest = []
    for finding in found:
        if finding.kind.row.folding:
            alike.setdefault(finding.kind, []).append(finding)
        else:
            rest.append(finding)
    for kind, group in alike.items():
        is_always_folded = kind.row.folding and kind.row.folding.singular
        if fold and (is_always_folded or len(group) > DECISIONS_NAMED):
            yield group
        else:
            yield from ([finding] for finding in group)
    cosmetic = [finding for finding in rest if finding.drift.is_cosmetic]
    if fold and len({finding.path for finding in cosmetic}) > DECISIONS_NAMED:
        yield cosmetic
        rest = [finding for finding in rest if not finding.drift.is_cosmetic]
    by_cause: dict[tuple[object, ...], list[Finding]] = {}
    for finding in rest:
        by_cause.setdefault(finding.group(), []).append(finding)
    yield from by_cause.values()


def block(
    terminal: Terminal, group: Sequence[Finding], decisions: Mapping[str, Decision], named: int | None
) -> Iterator[str]:
    first = group[0]
    label, is_error = first.kind.row.label, first.severity is Severity.ERROR
    if first.kind.row.folding:
        yield about_decision(terminal, first, decisions.get(first.decision or ""))
    elif isinstance(first.details, Fault):
        yield row(terminal, label, f"{terminal.path(first.path)}:{first.line}", is_error=is_error)
        yield INDENT + inert(first.details.cause)
    elif not isinstance(first.details, Drifted | Unmatched):
        yield row(terminal, label, inert(first.message), is_error=is_error)
    elif first.path != group[-1].path:
        files = len({finding.path for finding in group})
        yield row(terminal, "cosmetic", f"{files} files changed only in comments or layout", is_error=False)
    else:
        yield from code_rows(terminal, group, named)
        owners = [decisions[each.decision] for each in group if each.decision and each.decision in decisions]
        yield from owner_lines(terminal, owners, named)
        commits = list(dict.fromkeys(commit for finding in group for commit in finding.drift.commits or ()))
        for number, commit in enumerate(commits[: named and _COMMITS_NAMED], 1):
            more = f" ({and_more(len(commits) - number)})" if named and number == _COMMITS_NAMED < len(commits) else ""
            yield commit_line(terminal, commit, more)


def code_rows(terminal: Terminal, group: Sequence[Finding], most_keys: int | None) -> list[str]:
    """A file, symbol or key. The keys that changed in it follow on its line if they fit, and else below it."""
    code_row = _code_row(terminal, group)
    named = _key_changes(group)
    if not named:
        return [code_row]
    remark = inert(", ".join(named))
    width = len(INDENT) + len(terminal.path(binding_of(group[0]))) + 3 + len(remark)
    if width < terminal.columns:
        return [f"{code_row}   {remark}"]
    return [code_row, *key_lines(terminal, group, most_keys)]


def key_lines(terminal: Terminal, group: Sequence[Finding], most: int | None) -> list[str]:
    """A line for each key that changed. The last that there is room for counts the rest."""
    named = _key_changes(group)
    shown = named[:most]
    left_out = len(named) - len(shown) + max(finding.drift.keys_left_out for finding in group)
    if shown and left_out:
        shown[-1] += f" ({and_more(left_out)})"
    # A key's end, with its values, says more than its start.
    room = terminal.columns - len(INDENT) - 1
    return [INDENT + (text if len(text) <= room else f"...{text[3 - room :]}") for text in map(inert, shown)]


def _key_changes(group: Sequence[Finding]) -> list[str]:
    named = (summary.key_change(change, finding.symbol) for finding in group for change in finding.drift.keys)
    return list(dict.fromkeys(filter(None, named)))


def _code_row(terminal: Terminal, group: Sequence[Finding]) -> str:
    """One file or symbol, with what changed in it or where it went."""
    first, subject = group[0], terminal.path(binding_of(group[0]))
    remark, room = "", max(terminal.columns - len(INDENT) - len(subject) - 4, 24)
    if first.drift.moved_to == first.path and first.drift.moved_as:
        remark = f"renamed to {inert(first.drift.moved_as)}"
    elif first.drift.moved_to:
        remark = f"moved to {terminal.path(first.drift.moved_to)}" + (
            f" as {inert(first.drift.moved_as)}" if first.drift.moved_as else ""
        )
    elif isinstance(first.details, Unmatched):
        remark = first.details.reason
    elif first.drift.unread:
        remark = f"compared by its bytes: it {first.drift.unread.phrase(first.drift.error_line)}"
    elif any(finding.drift.keys for finding in group):
        remark = ""
    elif symbols := list(dict.fromkeys(symbol for finding in group for symbol in finding.drift.symbols)):
        remark = clip(", ".join(symbols), room)
    elif via := list(dict.fromkeys(name for finding in group for name in finding.drift.via)):
        remark = clip("via " + ", ".join(via), room)
    elif first.drift.error_line:
        remark = f"does not parse at line {first.drift.error_line}"
    label = summary.label(first)
    return row(terminal, label, f"{subject}   {remark}".rstrip(), is_error=first.severity is Severity.ERROR)
