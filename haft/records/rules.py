"""Reads the rules in a header."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
lazy from decimal import Decimal
lazy from difflib import get_close_matches

from blake3 import blake3
from msgspec.structs import replace

from haft.records import commas
from haft.records.binding_keys import tidy_binding
from haft.records.header import Header, Node, resembled, tidy_key
from haft.records.late_pattern import late_pattern
from haft.records.model import ParseFault, Rule, RuleKind, Subject
lazy from haft.records import patterns

KEY = "rules"
REMOVED = "removed_rules"
"""In an annex, the ids of those of the ADR's own rules that are taken away."""
SINGLE_KEYS = frozenset({"min", "max", "hint"})
_KINDS = frozenset(kind.value for kind in RuleKind)
_FOR_EVERY_KIND = frozenset({"id", "hint", "in", "except"})
_FURTHER_KEYS = {
    RuleKind.FORBID_IMPORT: {"allow"},
    RuleKind.FORBID_CALL: {"allow"},
    RuleKind.FORBID_DEPENDENCY: {"allow"},
    RuleKind.REQUIRE_DEPENDENCY: {"min"},
    RuleKind.REQUIRE_VALUE: {"min", "max", "equals"},
}
_KEYS = _KINDS.union(_FOR_EVERY_KIND, *_FURTHER_KEYS.values())
_MOST_RULES = 1000
_NUMBER = late_pattern(r"[-+]?(?:\d++(?:_\d++)*+(?:\.\d*+)?|\.\d++)(?:[eE][-+]?\d{1,4})?", re.ASCII)
_VERSION = late_pattern(r"v?\d++(?:\.\d++)*+(?:[-+._]?[A-Za-z][\w.+-]*+)?", re.ASCII)
_RELEASE = late_pattern(r"v?\d{1,9}(?:\.\d{1,9})*", re.ASCII)
_SYMBOL = late_pattern(r"\.\w+#[^/]+$")
_STARTS_LIKE_A_RULE = late_pattern(r"(?i)(?:forbid|require)[-_][a-z]+\b|layers:")
_NO_NAME = late_pattern(r"[\s()'\"`\u2018\u2019\u201c\u201d]")
_NAMED = frozenset({Subject.IMPORT, Subject.CALL, Subject.DEPENDENCY})


class BadRule(Exception):
    """Its text says why a rule makes no sense."""


def read_rules(header: Header, decision_id: str) -> tuple[tuple[Rule, ...], list[ParseFault]]:
    """The rules that make sense, and an error for each of the others."""
    faults = list(_misplaced(header))
    value = header.fields.get(KEY)
    if not value:
        return (), faults
    items = value if isinstance(value, list) else [value]
    if len(items) > _MOST_RULES:
        return (), [*faults, ParseFault(header.line(KEY), f"a decision can have {_MOST_RULES:,} rules", fatal=True)]
    rules: dict[str, Rule] = {}
    for item, line in zip(items, _item_lines(header, len(items)), strict=True):
        try:
            rule = _read_item(item, decision_id)
        except BadRule as error:
            faults.append(ParseFault(line, str(error), fatal=True))
            continue
        if rule is None:
            continue
        if rule.id not in rules:
            rules[rule.id] = replace(rule, line=line)
        elif rules[rule.id].terms != rule.terms:
            faults.append(ParseFault(line, f"two rules have the id {rule.id}", fatal=True))
    return tuple(rules.values()), faults


def read_rule(fields: Mapping[str, Node], decision_id: str) -> Rule:
    """One rule, from the keys that it has in a header. Raises BadRule."""
    kind = _kind(fields)
    rule = Rule(
        kind=kind,
        targets=_targets(kind, fields),
        scope=_places(fields, "in"),
        exceptions=_places(fields, "except"),
        allowed=_list(fields, "allow"),
        minimum=_text(fields, "min"),
        maximum=_text(fields, "max"),
        equals=_values(fields, "equals"),
        hint=" ".join(_text(fields, "hint").split()),
    )
    _refuse_nonsense(rule)
    return replace(rule, id=_text(fields, "id") or _derived_id(rule, decision_id))


def kind_named(word: str) -> RuleKind:
    """As a command spells it, such as `forbid-import`. Raises BadRule."""
    key = tidy_key(word)
    if key in RuleKind:
        return RuleKind(key)
    meant = get_close_matches(key[:60], sorted(_KINDS), n=1, cutoff=0.6)
    cure = f'did you mean "{meant[0]}"?' if meant else f"write one of {', '.join(RuleKind)}"
    raise BadRule(f'"{word[:40]}" is no kind of rule; {cure.replace("_", "-")}')


def id_of(item: Node, decision_id: str) -> str | None:
    """The id of the rule that an item of the list holds, if it holds one that makes sense."""
    with suppress(BadRule):
        return rule.id if (rule := _read_item(item, decision_id)) else None
    return None


def as_fields(rule: Rule) -> dict[str, str | list[str]]:
    """A rule with the keys that it has in a header, apart from its id. `read_rule` gives it back."""
    lists = {
        rule.kind.value: rule.targets,
        "in": rule.scope,
        "except": rule.exceptions,
        "allow": rule.allowed,
        "equals": rule.equals,
    }
    fields: dict[str, str | list[str]] = {}
    for key, values in lists.items():
        # On its own, a value with a comma would be read as several.
        if len(values) == 1 and values[0] and "," not in values[0]:
            fields[key] = values[0]
        elif values:
            fields[key] = list(values)
    texts = {"min": rule.minimum, "max": rule.maximum, "hint": rule.hint}
    return fields | {key: text for key, text in texts.items() if text}


def number(text: str) -> Decimal | None:
    """The number that a bound or an expected value stands for, if it is one."""
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def release(text: str) -> list[int] | None:
    """The numbers of a version such as 5.3.4, with no zeros at their end, if the text is one."""
    if not _RELEASE.fullmatch(text):
        return None
    numbers = [int(part) for part in text.removeprefix("v").split(".")]
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers


def _read_item(item: Node, decision_id: str) -> Rule | None:
    """Other tools have a key `rules` too, with `true` or with sentences. Those are passed over."""
    if isinstance(item, dict):
        return read_rule(item, decision_id)
    if isinstance(item, str) and _STARTS_LIKE_A_RULE.match(item):
        raise BadRule("a rule reads `KIND: TARGET`, with a space after the colon")
    if isinstance(item, list) and any(isinstance(inner, dict) for inner in item):
        raise BadRule("rules should not hold a further list")
    return None


def _misplaced(header: Header) -> Iterator[ParseFault]:
    """A rule that is indented wrongly, or stands under another key, would be checked by nobody."""
    for key, value in header.fields.items():
        if key in _KINDS and key != RuleKind.LAYERS:
            yield ParseFault(header.line(key), f"{key} is a rule; put it in a list under `{KEY}:`", fatal=True)
        elif key != KEY and not isinstance(value, str) and _holds_a_rule(value):
            yield ParseFault(header.line(key), f'the rules under "{key}" are not read; write `{KEY}:`', fatal=True)


def _holds_a_rule(value: list[Node] | dict[str, Node]) -> bool:
    items = value if isinstance(value, list) else [value]
    return any(isinstance(item, dict) and not _KINDS.isdisjoint(item.keys() - {RuleKind.LAYERS}) for item in items)


def _item_lines(header: Header, count: int) -> list[int]:
    """The line of each item of the list. A list that is written with brackets has the line of its key."""
    first = header.line(KEY)
    below = enumerate(header.source.split("\n")[first:], first + 1)
    dashes = [(len(found[1]), line) for line, text in below if (found := re.match(r"( *)-(?: |$)", text))]
    lines = [line for indent, line in dashes if indent == dashes[0][0]][:count]
    is_block = header.source.split("\n")[first - 1].partition("#")[0].rstrip().endswith(":")
    return lines if is_block and len(lines) == count else [first] * count


def _kind(fields: Mapping[str, Node]) -> RuleKind:
    for key in fields:
        if key not in _KEYS:
            raise BadRule(_unknown(key, has_kind=not _KINDS.isdisjoint(fields)))
    kinds = [RuleKind(key) for key in fields if key in _KINDS]
    if not kinds:
        raise BadRule("this rule has no kind, such as forbid_import; its keys should all follow one `-`")
    if len(kinds) > 1:
        raise BadRule(f"a rule has one kind, and this has {kinds[0]} and {kinds[1]}; start each with its own `-`")
    if unfit := fields.keys() - _KINDS - _FOR_EVERY_KIND - _FURTHER_KEYS.get(kinds[0], set()):
        raise BadRule(f"{kinds[0]} takes no `{min(unfit)}`")
    return kinds[0]


def _unknown(key: str, *, has_kind: bool) -> str:
    further = _KEYS - _KINDS
    candidates = further if has_kind else _KINDS
    close = get_close_matches(key[:60], sorted(candidates), n=1, cutoff=0.6)
    if meant := resembled(key, _KEYS) or next(iter(close), ""):
        return f'a rule has no "{key[:40]}"; did you mean "{meant}"?'
    return f'a rule has no "{key[:40]}"; write one of {", ".join(sorted(candidates))}'


def _targets(kind: RuleKind, fields: Mapping[str, Node]) -> tuple[str, ...]:
    if kind.subject in {Subject.TEXT, Subject.PATTERN}:
        targets = _values(fields, kind)
    elif kind.subject in {Subject.PATH, Subject.LAYERS}:
        targets = _places(fields, kind)
    elif kind.subject is Subject.VALUE:
        targets = tuple(map(tidy_binding, _list(fields, kind)))
    else:
        targets = _list(fields, kind)
    if not targets or "" in targets:
        raise BadRule(f"{kind} needs a target; quote one that starts with # or reads as null")
    return targets


def _text(fields: Mapping[str, Node], key: str) -> str:
    value = fields.get(key, "")
    if not isinstance(value, str):
        raise BadRule(f"{key} should be one value; quote one with a colon or with brackets")
    return value.strip()


def _values(fields: Mapping[str, Node], key: str) -> tuple[str, ...]:
    """One value or a list, each exactly as it is written."""
    value = fields.get(key, [])
    items = value if isinstance(value, list) else [value]
    texts = [item for item in items if isinstance(item, str)]
    if len(texts) != len(items):
        raise BadRule(f"{key} should be a plain value or a list of them; quote any with a colon or with brackets")
    return tuple(dict.fromkeys(texts))


def _list(fields: Mapping[str, Node], key: str) -> tuple[str, ...]:
    """A list of names, which may also be written on one line with commas."""
    value = fields.get(key)
    items = commas.split(value) if isinstance(value, str) else [item.strip() for item in _values(fields, key)]
    return tuple(dict.fromkeys(filter(None, items)))


def _places(fields: Mapping[str, Node], key: str) -> tuple[str, ...]:
    places = tuple(dict.fromkeys(map(tidy_binding, _list(fields, key))))
    if key == "in" and key in fields and not places:
        raise BadRule("`in` is empty; give a file, a directory or a glob")
    for place in places:
        if _SYMBOL.search(place):
            raise BadRule(f"{key} takes files, directories and globs, and {place} is a symbol")
    return places


def _refuse_nonsense(rule: Rule) -> None:
    kind = rule.kind
    if kind.needs_scope and not rule.scope:
        raise BadRule(f"{kind} needs `in` (or --in), with the files that it is about")
    if kind.subject in _NAMED:
        _refuse_bad_names(rule)
    if kind is RuleKind.LAYERS and len(rule.targets) < 2:
        raise BadRule("layers needs two places or more, the highest first")
    if kind.subject is Subject.PATTERN:
        for pattern in rule.targets:
            if cause := patterns.fault(pattern):
                raise BadRule(f"RE2 refuses this pattern: {cause}")
    if kind is RuleKind.REQUIRE_VALUE:
        _refuse_bad_value(rule)
    elif rule.minimum and not _VERSION.fullmatch(rule.minimum):
        raise BadRule(f'min should be a version such as 2.1, not "{rule.minimum[:40]}"')


def _refuse_bad_names(rule: Rule) -> None:
    """No code has such a name, so a rule against it would hold for ever."""
    for name in (*rule.targets, *rule.allowed):
        is_place = rule.kind.subject is Subject.IMPORT and "/" in name
        if not is_place and _NO_NAME.search(name):
            raise BadRule(f'"{name[:60]}" is no name; write it with no spaces, quotes or parentheses')
        if rule.kind.subject is Subject.DEPENDENCY and re.search(r"[<>=~^!\[]|.@", name):
            raise BadRule(f'"{name[:60]}" should be the name alone; a lowest version goes in `min`')
    if both := set(rule.targets).intersection(rule.allowed):
        raise BadRule(f"{min(both)} is both forbidden and allowed")


def _refuse_bad_value(rule: Rule) -> None:
    for target in rule.targets:
        if "#" not in target.strip("#"):
            raise BadRule(f"require_value needs FILE#SYMBOL or FILE#KEY, not {target}")
    if rule.scope or rule.exceptions:
        raise BadRule("require_value names its file itself, and takes no `in` or `except`")
    if not (rule.minimum or rule.maximum or rule.equals):
        raise BadRule("require_value needs `min`, `max` or `equals`")
    if rule.equals and (rule.minimum or rule.maximum):
        raise BadRule("require_value takes either `equals`, or `min` and `max`")
    for key, text in {"min": rule.minimum, "max": rule.maximum}.items():
        if text and number(text) is None and release(text) is None:
            raise BadRule(f'{key} should be a number or a version, not "{text[:40]}"')
    if _is_above(rule.minimum, rule.maximum):
        raise BadRule(f"min is above max: {rule.minimum} against {rule.maximum}")


def _is_above(one: str, other: str) -> bool:
    first, second = number(one), number(other)
    if first is not None and second is not None:
        return first > second
    first_release, second_release = release(one), release(other)
    return first_release is not None and second_release is not None and first_release > second_release


def _derived_id(rule: Rule, decision_id: str) -> str:
    """It stays the same when the rule moves in its list, or gets another hint."""
    fields = as_fields(rule.terms)
    return f"rule-{blake3(ascii((decision_id, fields)).encode()).hexdigest(4)}"
