"""`haft adopt`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import click
from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from haft.actions import deciding
from haft.actions.plan import Plan
from haft.adopt.proposals import Adoption, Proposal, propose
from haft.cli import findings_text, recording
from haft.cli.command import Text, command
from haft.cli.results.unwatched import UnwatchedJson, unwatched_json
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal, clip
from haft.engine.workspace import Workspace
from haft.records.model import Decision
from haft.report import summary
from haft.wording import count

_NARROWED = "`haft adopt` narrowed it, as the bindings alerted on most commits"


class AdoptionJson(Adoption, frozen=True):
    """The held decisions stay as they are, because narrowing them would hide drift and no reason was given."""

    applied: bool
    held: list[str]
    released_drift: int
    written: list[str] | UnsetType = UNSET
    unwatched: list[UnwatchedJson] | UnsetType = UNSET


@command("adopt", "haft adopt\nhaft adopt 0012 0017 --apply")
@click.argument("parts", nargs=-1, metavar="[ID]...")
@click.option("--apply", "applies", is_flag=True, help="Bind them, with today's code as their baseline.")
@click.option(
    "--reason", type=Text(), help="Why drifted files may be unbound. Without it, their decisions stay as they are."
)
@click.option("--all", "show_all", is_flag=True, help="List everything, not only what fits one screen.")
def adopt(
    session: Session, parts: tuple[str, ...], applies: bool, reason: str | None, show_all: bool
) -> Answer[AdoptionJson]:
    """Propose bindings for decisions that have none, and narrower ones where they alert on most commits.

    Each is replayed over the history, to show what has changed since the decision.
    """
    session.need_caller()  # It reads the whole history.
    plan = recording.start(session, writing=applies)
    workspace, terminal = plan.workspace, session.terminal
    chosen = _chosen(workspace, parts)
    found = propose(workspace, chosen, recording.progress(session, "Trying bindings"))
    by_decision = {name: list(own) for name, own in groupby(found.proposals, lambda each: each.decision)}
    released = {name: number for name, own in by_decision.items() if (number := _released(workspace, own))}
    held = [] if reason else sorted(released)
    names = [name for name in by_decision if name not in held]
    made = _bind(session, plan, [by_decision[name] for name in names], reason or _NARROWED) if applies else 0
    released_drift = sum(released.values())
    result = AdoptionJson(**asdict(found), applied=applies, held=held, released_drift=released_drift)
    if not workspace.cases:
        return Answer(lambda: result, lambda: findings_text.no_decisions(terminal))
    about = [decision.id for decision in chosen] if applies else []
    result = replace(result, written=plan.paths, unwatched=unwatched_json(plan, about))
    lines = list(_lines(terminal, found, by_decision, workspace.catalog.decisions, show_all or not terminal.is_present))
    if released:
        lines += _released_lines(released_drift, held, applies)
    if applies and by_decision:
        lines += ["", f"Made {count(made, 'binding')}"]
        return recording.finish(session, plan, result, lines, about=about)
    if not by_decision:
        lines += ["", summary.watched(workspace.report.watch)]
    step = ("Take them:", "haft adopt [ID]... --apply") if by_decision else ("By hand:", "haft bind ID PATH")
    return recording.finish(session, plan, result, lines, step, about=about)


def _chosen(workspace: Workspace, parts: Sequence[str]) -> list[Decision]:
    if not parts:
        return [case.decision for _, case in sorted(workspace.cases.items()) if not case.retired]
    named = [deciding.live_decision(workspace, part) for part in parts]
    return list({decision.id: decision for decision in named}.values())


def _bind(session: Session, plan: Plan, groups: Sequence[Sequence[Proposal]], reason: str) -> int:
    """Each group has the proposals for one decision. Returns the number of new bindings."""
    made = 0
    for at in recording.progress(session, "Binding")(range(len(groups))):
        proposals = groups[at]
        decision = plan.workspace.catalog.decisions[proposals[0].decision]
        new = [each.binding for each in proposals if each.binding not in decision.bindings]
        deciding.rebind(plan, decision, new, proposals[0].replaces, reason)
        made += len(new)
    return made


def _released_lines(findings: int, held: Sequence[str], is_applied: bool) -> list[str]:
    hidden = f"{count(findings, 'finding')} of today's drift"
    if held:
        return [
            "",
            f"Held back: narrowing {count(len(held), 'decision')} would hide {hidden}.",
            'Review that first, or say why it may go, with --reason "..."',
        ]
    verb = "took" if is_applied else "would take"
    return ["", f"Narrowing {verb} {hidden} out of the bindings"]


def _released(workspace: Workspace, own: Sequence[Proposal]) -> int:
    """How many of a decision's drift findings its proposals no longer reach. An unknown baseline counts as one."""
    if not own[0].replaces or not (comparison := workspace.comparisons.get(own[0].decision)):
        return 0
    bindings = {*comparison.decision.bindings, *(each.binding for each in own)}.difference(own[0].replaces)
    return len(comparison.drift_outside(bindings)) if comparison.is_known else 1


def _lines(
    terminal: Terminal,
    found: Adoption,
    by_decision: Mapping[str, Sequence[Proposal]],
    decisions: Mapping[str, Decision],
    is_whole: bool,
) -> Iterator[str]:
    moved = sum(any(each.alerts for each in own) for own in by_decision.values())
    headline = f"{count(len(found.proposals), 'binding')} for {count(len(by_decision), 'decision')}"
    headline += f". The code has changed under {moved} of them."
    yield terminal.paint(headline if by_decision else "There is nothing to propose.", "bold")
    rows = 0
    for shown, name in enumerate(sorted(by_decision, key=lambda name: -max(each.alerts for each in by_decision[name]))):
        block = ["", findings_text.name(decisions[name], terminal.columns - 1)]
        if replaced := by_decision[name][0].replaces:
            block.append(f"  in place of {clip(', '.join(map(terminal.path, replaced)), terminal.columns - 15)}")
        for each in by_decision[name]:
            label = f"{count(each.alerts, 'alert')} in {each.commits}" if each.alerts else "unchanged"
            painted = terminal.paint(f"{label:<18}", "yellow" if each.alerts else "green")
            block.append(f"  {painted} {terminal.path(each.binding)}")
            last = "".join(f"; last {commit.id[:7]} {commit.subject}" for commit in each.changed_by[:1])
            block.append(" " * 21 + clip(each.reason + last, terminal.columns - 22))
        if not is_whole and shown and (rows + len(block)) > terminal.rows - 7:
            yield "  " + terminal.more(len(by_decision) - shown, "haft adopt --all")
            break
        rows += len(block)
        yield from block
    rest = []
    if found.dropped:
        rest.append(f"{count(len(found.dropped), 'binding')} dropped for alerting on most commits")
    if found.unmatched:
        rest.append(f"{count(len(found.unmatched), 'decision')} with nothing to go on")
    if rest:
        yield from ["", ", and ".join(rest)]
