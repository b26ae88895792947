"""The actions that add a rule to a decision, or remove one."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
lazy from difflib import get_close_matches

from msgspec.structs import replace

from haft.actions import deciding
from haft.actions.plan import Plan
from haft.drift.bindings import parse, spell
from haft.drift.glob import is_pattern
from haft.drift.shapes import meant_by
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.findings.kinds import Kind
from haft.git.content import MissingObject
from haft.queries.rules import Outcome
from haft.queries.targets import repository_path
from haft.records import layout, rules, splice
from haft.records.compose import Item
from haft.records.header import Node
from haft.records.model import Decision, RefreshAction, Rule, RuleKind, Subject
from haft.records.rules import BadRule
from haft.rules.sentences import sentence
from haft.syntax.languages import language_of
from haft.trust.case import Case
from haft.wording import listed
lazy from haft.facts.literals import code
lazy from haft.facts.question import Content
lazy from haft.facts.reader import LARGEST

_HELP = "See `haft rule add --help`"


def draft(workspace: Workspace, directory: str, case: Case, word: str, given: Mapping[str, Sequence[str]]) -> Rule:
    """A rule as it was typed in some directory. `given` has the keys of a header, and the targets under ""."""
    try:
        kind = rules.kind_named(word)
        fields: dict[str, Node] = {"id": f"rule-{os.urandom(4).hex()}"}
        for key, values in given.items():
            stored = [_as_stored(workspace, directory, case, kind, key, value, given) for value in values]
            if stored:
                fields[key or kind] = stored[0] if key in rules.SINGLE_KEYS else list[Node](stored)
        return rules.read_rule(fields, case.decision.id)
    except BadRule as error:
        raise HaftError(str(error), _HELP) from None


def _as_stored(
    workspace: Workspace,
    directory: str,
    case: Case,
    kind: RuleKind,
    key: str,
    value: str,
    given: Mapping[str, Sequence[str]],
) -> str:
    """A place is typed from the present directory, and stored from the root."""
    root, subject = workspace.repo.root, kind.subject
    if key in {"in", "except"} or (not key and subject is Subject.LAYERS):
        return deciding.binding_from(workspace, directory, value)
    if not key and subject is Subject.PATH:
        is_a_name = bool(given.get("in")) and "/" not in value.rstrip("/")
        return value if is_a_name else deciding.binding_from(workspace, directory, value)
    if not key and subject is Subject.VALUE:
        # Its symbol has to be there, unless the code is still to be written.
        if is_pattern(parse(value).root) and parse(value).root not in workspace.tree.files:
            raise BadRule("require_value takes one file for each target, and no glob")
        if case.implemented and parse(value).symbol:
            return _named_value(workspace, directory, value) or deciding.binding_from(workspace, directory, value)
        return repository_path(root, directory, value)
    if key in {"", "allow"} and subject is Subject.IMPORT and _is_relative_place(root, directory, value):
        return deciding.binding_from(workspace, directory, value)
    return value


def _named_value(workspace: Workspace, directory: str, value: str) -> str:
    """A target in code, with its whole name. Unlike a binding, it may be inside a value such as a dict."""
    target = parse(repository_path(workspace.repo.root, directory, value)).among(workspace.tree.within)
    language = language_of(target.root)
    if not language or target.root not in workspace.tree.files or workspace.tree.is_link(target.root):
        return ""
    try:
        names = code.names_in(language, Content(workspace.tree.read(target.root, LARGEST)))
    except OSError, MissingObject:
        return ""
    meant = meant_by(target.symbol, names)
    if not meant and (nearest := get_close_matches(target.symbol, names, 5)):
        raise HaftError(f"{target.root} has no value called {target.symbol}", f"The nearest are {', '.join(nearest)}")
    return spell(target.root, meant[0]) if len(meant) == 1 else ""


def _is_relative_place(root: str, directory: str, value: str) -> bool:
    """Whether an import's target has to be respelled. Any other is a module's name, or a place from the root."""
    if value.startswith(("./", "../", root + "/")):
        return True
    place = parse(value).root
    return directory != root and "/" in value and bool(place) and os.path.lexists(os.path.join(directory, place))


def refuse_empty(outcome: Outcome) -> None:
    """A rule that looks at nothing is most likely a slip."""
    for finding in outcome.findings:
        if finding.kind is Kind.RULE_UNCHECKED and finding.violated and finding.violated.sees_nothing:
            raise HaftError(f"the rule would check nothing: {finding.message}", "Check the spelling of its places")


def twin_of(decision: Decision, rule: Rule) -> Rule | None:
    """The rule with the same terms that the decision has already."""
    twin = next((each for each in decision.rules if each.terms == rule.terms), None)
    if twin and rule.hint not in {"", twin.hint}:
        raise HaftError(f"{twin.id} is this rule with another hint", f"Edit the hint in {twin.file or decision.path}")
    return twin


def add(plan: Plan, decision: Decision, new: Sequence[Rule]) -> None:
    edited = plan.edit(decision, partial(_with_rules, new))
    _verify(decision, edited, [*decision.rules, *new])


def add_and_rebind(
    plan: Plan, decision: Decision, new: Sequence[Rule], bound: Sequence[str], unbound: Sequence[str], reason: str
) -> None:
    edited = deciding.rebind(plan, decision, bound, unbound, reason, partial(_with_rules, new))
    _verify(decision, edited, [*decision.rules, *new])


def _with_rules(new: Sequence[Rule], content: bytes) -> bytes:
    return splice.add_to_list(content, rules.KEY, [_item(rule) for rule in new]) if new else content


def _item(rule: Rule) -> Item:
    fields: dict[str, str | int | list[str]] = {"id": rule.id, **rules.as_fields(rule)}
    for key, bound in {"min": rule.minimum, "max": rule.maximum}.items():
        if bound.isascii() and bound.isdecimal() and str(int(bound)) == bound:
            fields[key] = int(bound)  # It needs no quotes.
    return fields


def find(workspace: Workspace, part: str) -> tuple[Decision, Rule]:
    """By its id or a part of it. Where two decisions use one id, `DECISION/RULE` tells them apart."""
    catalog = workspace.catalog
    named = {
        f"{decision.id}/{rule.id}": (decision, rule)
        for decision in catalog.decisions.values()
        for rule in decision.rules
    }
    matches = [name for name, (_, rule) in named.items() if part in {name, rule.id}]
    matches = matches or [name for name, (_, rule) in named.items() if part and part in rule.id]
    if len(matches) == 1:
        return named[matches[0]]
    if matches:
        raise HaftError(f'"{part}" names {len(matches)} rules', f"Give one of {listed(sorted(matches), 4)}")
    raise HaftError(f'no rule has "{part}" in its id', "See the ids with `haft rule list`")


def remove(plan: Plan, decision: Decision, rule: Rule, reason: str) -> None:
    """The reason is written first, so that stopping halfway leaves the rule in force."""
    plan.add_refresh(RefreshAction.REMOVE_RULE, [decision.id], f"Removed {rule.id}: {sentence(rule)}"[:2000], reason)
    if layout.is_adr(decision.path) and not rule.file:
        edited = plan.edit(decision, lambda content: splice.add_to_list(content, rules.REMOVED, [rule.id]))
    else:
        edited = plan.edit(decision, lambda content: splice.remove_rule(content, rule.id, decision.id))
    _verify(decision, edited, [each for each in decision.rules if each.id != rule.id])


def _verify(decision: Decision, edited: object, intended: Sequence[Rule]) -> None:
    found = edited.rules if isinstance(edited, Decision) else ()
    deciding.verify(decision, set(map(_unplaced, found)) == set(map(_unplaced, intended)))


def _unplaced(rule: Rule) -> Rule:
    return replace(rule, line=1, file="")
