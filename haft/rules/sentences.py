"""A rule as a sentence."""

import re
from collections.abc import Sequence

from haft.records.model import Rule, Subject

_VERBS = {
    Subject.IMPORT: "imports",
    Subject.CALL: "calls",
    Subject.TEXT: "contains",
    Subject.PATTERN: "matches",
    Subject.DEPENDENCY: "declares",
    Subject.PATH: "matches",
}
_BARE_VERBS = {
    Subject.IMPORT: "import",
    Subject.CALL: "call",
    Subject.TEXT: "contain",
    Subject.PATTERN: "match",
    Subject.DEPENDENCY: "declare",
}
_ONE_FILE = re.compile(r"[^*?{\[]*\w\.[A-Za-z]\w*")


def sentence(rule: Rule) -> str:
    """It has the user's own text in it, so make it inert before showing it."""
    subject = rule.kind.subject
    if subject is Subject.VALUE:
        verb = "is" if len(rule.targets) == 1 else "are"
        return f"{_joined(rule.targets, 'and')} {verb} {_expected(rule)}"
    if subject is Subject.LAYERS:
        return f"No file{where(rule)} imports a higher layer: {' > '.join(rule.targets)}"
    noun = "manifest" if subject is Subject.DEPENDENCY else "file"
    targets = [shown(rule, target) for target in rule.targets]
    is_one_file = len(rule.scope) == 1 and not rule.exceptions and bool(_ONE_FILE.fullmatch(rule.scope[0]))
    is_one_file = is_one_file and subject in _BARE_VERBS
    if not rule.kind.requires:
        allowed = f", apart from {_joined(rule.allowed, 'and')}" if rule.allowed else ""
        start = f"No {noun}{where(rule)} {_VERBS[subject]}"
        if is_one_file:
            start = f"{rule.scope[0]} does not {_BARE_VERBS[subject]}"
        return f"{start} {_joined(targets, 'or')}{allowed}"
    how_many = "Every" if rule.kind.needs_scope else "A"
    version = f", version {rule.minimum} or later" if rule.minimum else ""
    which = rule.scope[0] if is_one_file else f"{how_many} {noun}{where(rule)}"
    return f"{which} {_VERBS[subject]} {_joined(targets, 'and')}{version}"


def shown(rule: Rule, target: str) -> str:
    """A text has quotes and a pattern slashes, to show where it ends."""
    if rule.kind.subject is Subject.TEXT:
        return f'"{target}"'
    return f"/{target}/" if rule.kind.subject is Subject.PATTERN else target


def where(rule: Rule) -> str:
    """The scope as words that follow a noun, or "" for the whole repository."""
    inside = f" in {_joined(rule.scope, 'or')}" if rule.scope else ""
    outside = f" outside {_joined(rule.exceptions, 'and')}" if rule.exceptions else ""
    return inside + outside


def _expected(rule: Rule) -> str:
    if rule.equals:
        return _joined([value or '""' for value in rule.equals], "or")
    if rule.minimum and rule.maximum:
        return f"from {rule.minimum} to {rule.maximum}"
    return f"at least {rule.minimum}" if rule.minimum else f"at most {rule.maximum}"


def _joined(words: Sequence[str], conjunction: str) -> str:
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"
