"""What `haft adopt` proposes, as text."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from haft.adopt.adoption import Proposal
from haft.adopt.proposals import Proposals
from haft.adopt.rule_proposals import ProposedRule
from haft.cli import advice, findings_text
from haft.cli.terminal import Terminal, clip
from haft.engine.workspace import Workspace
from haft.records import layout
from haft.records.model import Decision, RuleKind
from haft.rules.sentences import sentence
from haft.wording import count, inert

_LABEL = 18
_INDENT = " " * (_LABEL + 3)
_ROWS_AROUND = 9
_WHAT_BROKE_IT = {
    RuleKind.REQUIRE_DEPENDENCY: "which left the manifest in",
    RuleKind.FORBID_DEPENDENCY: "which came into a manifest in",
    RuleKind.REQUIRE_VALUE: "which changed in",
    RuleKind.REQUIRE_PATH: "which was removed in",
    RuleKind.FORBID_PATH: "which came back in",
    RuleKind.FORBID_IMPORT: "which began in",
}


class Offer(NamedTuple):
    """What is taken or left as one: a rule, a binding, or all the narrower bindings of a decision."""

    decision: Decision
    rule: ProposedRule | None = None
    bindings: Sequence[Proposal] = ()
    contrary: Decision | None = None
    """Another decision that forbids what a broken rule requires."""

    @property
    def is_broken(self) -> bool:
        return bool(self.rule and not self.rule.holds)


def offers(workspace: Workspace, found: Proposals) -> list[Offer]:
    """What is broken comes first. The rest is by decision: those with rules, and then the most changed."""
    broken = [
        Offer(each.outcome.decision, each, contrary=_contrary(each, found)) for each in found.rules if not each.holds
    ]
    by_decision: dict[str, list[Offer]] = {}
    for rule in (each for each in found.rules if each.holds):
        by_decision.setdefault(rule.outcome.decision.id, []).append(Offer(rule.outcome.decision, rule))
    groups = [list(own) for _, own in groupby(found.bindings.proposals, lambda each: each.decision)]
    for group in sorted(groups, key=lambda own: -max(each.alerts for each in own)):
        decision = workspace.catalog.decisions[group[0].decision]
        parts = [group] if group[0].replaces else [[each] for each in group]
        by_decision.setdefault(decision.id, []).extend(Offer(decision, bindings=part) for part in parts)
    return broken + [offer for own in by_decision.values() for offer in own]


def _contrary(broken: ProposedRule, found: Proposals) -> Decision | None:
    for other in found.rules:
        rule = other.outcome.rule
        if other.holds and rule.kind is RuleKind.FORBID_DEPENDENCY and broken.outcome.rule.targets[0] in rule.targets:
            return other.outcome.decision
    return None


def amount(some: Sequence[Offer]) -> str:
    rules = sum(bool(each.rule) for each in some)
    bindings = sum(len(each.bindings) for each in some)
    counts = [count(number, noun) for number, noun in ((rules, "rule"), (bindings, "binding")) if number]
    return f"{' and '.join(counts)} for {count(len({each.decision.id for each in some}), 'decision')}"


def headline(terminal: Terminal, some: Sequence[Offer]) -> str:
    if not some:
        return terminal.paint("There is nothing to propose.", "bold")
    broken = len({each.decision.id for each in some if each.is_broken})
    changed = len({each.decision.id for each in some if any(proposal.alerts for proposal in each.bindings)})
    text = f"haft proposes {amount(some)}."
    if broken:
        text = f"The code breaks {count(broken, 'decision')}. {text}"
    elif changed:
        text += f" The code has changed under {changed} of them."
    return terminal.paint(text, "bold")


def listing(terminal: Terminal, some: Sequence[Offer], *, is_whole: bool) -> Iterator[str]:
    yield headline(terminal, some)
    groups = [list(own) for _, own in groupby(some, lambda each: each.decision.id)]
    rows = 0
    for shown, group in enumerate(groups):
        block = ["", findings_text.name(group[0].decision, terminal.columns - 1)]
        block += [line for offer in group for line in lines(terminal, offer)]
        rows += len(block)
        if not is_whole and shown and rows > terminal.rows - _ROWS_AROUND:
            yield "  " + terminal.more(len(groups) - shown, "haft adopt --all")
            return
        yield from block


def lines(terminal: Terminal, offer: Offer) -> Iterator[str]:
    width = terminal.columns - len(_INDENT) - 1
    if offer.rule:
        yield from _rule_lines(terminal, offer.rule, width)
        if offer.contrary:
            yield _row(terminal, "given up by", "yellow", findings_text.name(offer.contrary, width))
            old, new = advice.handle(offer.decision.id), advice.handle(offer.contrary.id)
            yield f'{_INDENT}haft supersede {old} --by {new} --reason "..."'
    elif replaced := offer.bindings[0].replaces:
        yield f"  in place of {clip(', '.join(map(terminal.path, replaced)), terminal.columns - 15)}"
    for each in offer.bindings:
        label = f"changed {count(each.alerts, 'time')}" if each.alerts else "unchanged"
        yield _row(terminal, label, "yellow" if each.alerts else "green", terminal.path(each.binding))
        last = "".join(f"; last changed in {commit.id[:7]} {commit.subject}" for commit in each.changed_by[:1])
        yield _INDENT + clip(each.reason + last, width)


def remainder(found: Proposals, some: Sequence[Offer]) -> list[str]:
    rest = []
    if some and (unmatched := found.bindings.unmatched):
        rest.append(f"There is no proposal for {count(len(unmatched), 'decision')}.")
    if dropped := found.bindings.dropped:
        rest.append(f"haft left out {count(len(dropped), 'binding')} that would have alerted on most commits.")
    return ["", *rest] if rest else []


def _rule_lines(terminal: Terminal, proposed: ProposedRule, width: int) -> Iterator[str]:
    decision, rule = proposed.outcome.decision, proposed.outcome.rule
    if proposed.holds:
        yield _row(terminal, "holds", "green", inert(sentence(rule)))
    else:
        commit = proposed.broken_in
        fate = f"{_WHAT_BROKE_IT[rule.kind]} {commit.id[:7]}" if commit else "which no manifest has ever declared"
        yield _row(terminal, "BROKEN", "red", inert(f"It {proposed.reason}, {fate},"))
        noun = "ADR" if layout.is_adr(decision.path) else "decision"
        status = f"says {decision.status_text}" if decision.status_text else "stands"
        yield _INDENT + clip(f"and the {noun} still {status}.", width)
        if commit:
            yield _INDENT + clip(f"{commit.id[:7]} {commit.subject} ({commit.author})", width)
        yield _row(terminal, "rule", "cyan", inert(sentence(rule)))
    yield f'{_INDENT}"{clip(proposed.quote, width - 2)}"'


def _row(terminal: Terminal, label: str, colour: str, text: str) -> str:
    return f"  {terminal.paint(f'{label:<{_LABEL}}', colour)} {text}"
