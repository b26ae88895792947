"""`haft adopt`. Most imports are lazy, so that git reads the history while they load."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import click
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from haft.adopt.adoption import Adoption, Proposal
from haft.cli.command import Text, command
from haft.cli.session import Answer, Session
from haft.errors import HaftError
from haft.git import log
from haft.wording import count
lazy from haft.actions import deciding, ruling
lazy from haft.actions.plan import Plan, Progress
lazy from haft.adopt.proposals import Proposals, propose
lazy from haft.adopt.rule_proposals import ProposedRule
lazy from haft.cli import adopt_text, adopt_walk, findings_text, recording
lazy from haft.cli.adopt_text import Offer
lazy from haft.cli.results.unwatched import UnwatchedJson, unwatched_json
lazy from haft.engine.workspace import Workspace
lazy from haft.records.model import Decision
lazy from haft.records.rules import as_fields
lazy from haft.report import summary

_NARROWED = "`haft adopt` narrowed it, as the bindings alerted on most commits"


class ProposedRuleJson(Struct, frozen=True):
    """`rule` has the keys of a rule in a header. `broken_in` is the commit that broke it, if it held before that."""

    decision: str
    rule: dict[str, str | list[str]]
    holds: bool
    broken_in: str | None
    reason: str
    quote: str


class AdoptionJson(Adoption, frozen=True):
    """The held decisions stay as they are, because narrowing them would hide drift and no reason was given."""

    rules: list[ProposedRuleJson]
    about_process: list[str]
    applied: bool
    held: list[str]
    released_drift: int
    written: list[str] | UnsetType = UNSET
    unwatched: list[UnwatchedJson] | UnsetType = UNSET


@command("adopt", "haft adopt\nhaft adopt 0012 0017 --apply")
@click.argument("parts", nargs=-1, metavar="[ID]...")
@click.option("--apply", "applies", is_flag=True, help="Take them all, with today's code as the bindings' baseline.")
@click.option(
    "--reason", type=Text(), help="Why drifted files may be unbound. Without it, their decisions stay as they are."
)
@click.option("--all", "show_all", is_flag=True, help="List everything, and ask nothing.")
def adopt(
    session: Session, parts: tuple[str, ...], applies: bool, reason: str | None, show_all: bool
) -> Answer[AdoptionJson]:
    """Propose rules and bindings for decisions, and narrower bindings where they alert on most commits.

    Each is tried on the history, to show what has broken or changed since the decision. In a terminal it asks about
    one after the other.
    """
    with log.reading_main_line(session.repository()) as main_line:
        plan = recording.start(session, writing=applies)
        workspace, terminal = plan.workspace, session.terminal
        chosen = _chosen(workspace, parts)
        found = propose(workspace, chosen, main_line, partial(_progress, session))
    groups = [list(own) for _, own in groupby(found.bindings.proposals, lambda each: each.decision)]
    released = {own[0].decision: number for own in groups if (number := _released(workspace, own))}
    held = [] if reason else sorted(released)
    if not workspace.cases:
        return Answer(lambda: _as_json(found, applies, held, released), lambda: findings_text.no_decisions(terminal))
    offers = adopt_text.offers(workspace, found)
    open_offers = [each for each in offers if each.rule or each.decision.id not in held]
    asks = terminal.is_present and os.isatty(0) and not (applies or show_all or session.wants_json)
    if asks and open_offers:
        taken = adopt_walk.walk(terminal, adopt_text.headline(terminal, offers), open_offers)
        # The lock is not held while a person thinks.
        plan = recording.start(session, writing=bool(taken))
        lines = []
    else:
        taken = open_offers if applies else []
        lines = list(adopt_text.listing(terminal, offers, is_whole=show_all or not terminal.is_present))
    _take(session, plan, taken, reason or _NARROWED)
    lines += adopt_text.remainder(found, offers)
    if released:
        lines += _released_lines(sum(released.values()), held, applies)
    about = [each.id for each in chosen if each.id not in found.about_process] if applies else []
    result = _as_json(found, applies, held, released, written=plan.paths, unwatched=unwatched_json(plan, about))
    if taken:
        lines += ["", f"Took {adopt_text.amount(taken)}"]
    elif not offers:
        lines += ["", summary.watched(workspace.report.watch)]
    # The decisions that are left have been counted above, so they are not named one by one.
    return recording.finish(session, plan, result, lines, *_steps(found, offers, taken))


def _steps(found: Proposals, offers: Sequence[Offer], taken: Sequence[Offer]) -> Iterator[tuple[str, str]]:
    if any(each.rule and not each.rule.holds for each in taken):
        yield "See what is broken:", "haft check"
    if offers and not taken:
        yield "Take them:", "haft adopt [ID]... --apply"
    if found.bindings.unmatched:
        yield "Bind the rest by hand:", "haft bind ID PATH"
        yield "Or set up an agent for h-adopt:", "haft init --agent claude"


def _progress(session: Session, label: str) -> Progress:
    """A stage of one step has no bar, so it is only named while it runs."""

    def shown(steps: range) -> Iterator[int]:
        if len(steps) != 1 or not session.terminal.is_present or not sys.stderr.isatty():
            yield from recording.progress(session, label)(steps)
            return
        click.echo(f"{label}...", nl=False, err=True)
        try:
            yield from steps
        finally:
            click.echo("\r" + " " * (len(label) + 3) + "\r", nl=False, err=True)

    return shown


def _as_json(
    found: Proposals,
    applied: bool,
    held: list[str],
    released: dict[str, int],
    written: list[str] | UnsetType = UNSET,
    unwatched: list[UnwatchedJson] | UnsetType = UNSET,
) -> AdoptionJson:
    return AdoptionJson(
        **asdict(found.bindings),
        rules=list(map(_rule_json, found.rules)),
        about_process=found.about_process,
        applied=applied,
        held=held,
        released_drift=sum(released.values()),
        written=written,
        unwatched=unwatched,
    )


def _rule_json(proposed: ProposedRule) -> ProposedRuleJson:
    outcome = proposed.outcome
    broken_in = proposed.broken_in.id if proposed.broken_in else None
    fields = as_fields(outcome.rule)
    return ProposedRuleJson(outcome.decision.id, fields, proposed.holds, broken_in, proposed.reason, proposed.quote)


def _chosen(workspace: Workspace, parts: Sequence[str]) -> list[Decision]:
    if not parts:
        return [case.decision for _, case in sorted(workspace.cases.items()) if not case.retired]
    named = [deciding.live_decision(workspace, part) for part in parts]
    return list({decision.id: decision for decision in named}.values())


def _take(session: Session, plan: Plan, offers: Sequence[Offer], reason: str) -> None:
    by_decision: dict[str, list[Offer]] = {}
    for offer in offers:
        by_decision.setdefault(offer.decision.id, []).append(offer)
    groups = list(by_decision.values())
    for at in recording.progress(session, "Writing")(range(len(groups))):
        own = groups[at]
        decision = own[0].decision
        if plan.workspace.catalog.decisions.get(decision.id) != decision:
            raise HaftError(f"{decision.id} has changed meanwhile, so nothing was written", "Run `haft adopt` again")
        rules = [each.rule.outcome.rule for each in own if each.rule]
        bindings = [proposal for each in own for proposal in each.bindings]
        if bindings:
            new = [each.binding for each in bindings if each.binding not in decision.bindings]
            ruling.add_and_rebind(plan, decision, rules, new, bindings[0].replaces, reason)
        else:
            ruling.add(plan, decision, rules)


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
