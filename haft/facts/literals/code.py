"""The values of symbols in source files."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from tree_sitter import Node

from haft import wording
from haft.drift.shapes import meant_by
from haft.facts.literals import arithmetic
from haft.facts.literals.arithmetic import Constant
from haft.facts.literals.assignments import Assignment, Definitions
from haft.facts.literals.changes import Changes, ancestors, contains
from haft.facts.literals.dialects import FAMILIES, Family, type_named
from haft.facts.literals.expressions import Evaluator, branches
from haft.facts.literals.model import Kind, Literal, NotALiteral, unknown
from haft.facts.question import Content
from haft.syntax import outline, rules
from haft.syntax.formats import secrets
from haft.syntax.formats.values import Kind as DataKind
from haft.syntax.formats.values import Value
from haft.syntax.grammar import Tree

_LOOP = re.compile(r"(?:for|foreach|while|until|do|loop|enhanced_for)(?:_|$)")
_CONDITION = re.compile(r"(?:if|unless|try|case|switch|match|begin|preproc|rescue|conditional|ternary|binary)(?:_|$)")
_WORD = re.compile(r"[\w$@]+")
_CHOOSING = frozenset({"", "||", "&&", "??"})
_STEPS = {"++": "+", "--": "-"}
_MOST_CHOICES = 100
_TOO_DEEP = "nests too deeply to work out"


class _Outcome(NamedTuple):
    line: int
    constant: Constant | None
    cause: str = ""
    """Why there is no constant."""


def values_of(language: str, content: Content, symbol: str) -> tuple[Literal, ...]:
    if not (source := content.shared(_source, language)):
        line = outline.outline_or_error(language, content.text)[1]
        return (
            unknown(line or 1, "is in a file that does not parse" if line else "is in a file that haft cannot read"),
        )
    names = meant_by(symbol, source.names)
    if len(names) > 1:
        return (unknown(1, f"may be {wording.listed(names, 3)}; give the whole name"),)
    if names:
        return source.literals(names[0])
    return source.doubts(symbol.rpartition(".")[2]) or (unknown(1, "is not defined in this file"),)


def names_in(language: str, content: Content) -> list[str]:
    source = content.shared(_source, language)
    return list(source.names) if source else []


def all_values(language: str, content: Content) -> dict[str, tuple[Literal, ...]]:
    source = content.shared(_source, language)
    found = {name: source.literals(name) for name in source.names} if source else {}
    return {name: values for name, values in found.items() if any(each.kind is not Kind.UNKNOWN for each in values)}


def hcl_arithmetic(expression: str) -> str:
    """On numbers alone, HCL's operators are written and ranked as Python's are. Raises NotALiteral."""
    tree = outline.parse("python", expression.encode())
    if not tree or tree.unread:
        raise NotALiteral
    try:
        return arithmetic.spelled(Evaluator(Family.HCL, _no_name).value(rules.code(tree.root.children[0])[0]))[1]
    except RecursionError:
        raise NotALiteral(_TOO_DEEP) from None


def _no_name(_: str) -> Constant:
    raise NotALiteral


def _source(content: Content, language: str) -> _Source | None:
    tree = outline.parse(language, content.text)
    try:
        return tree and _Source(language, tree, content.text)
    except RecursionError:
        return None


class _Source:
    def __init__(self, language: str, tree: Tree, text: bytes) -> None:
        self._language = language
        self._family = FAMILIES[language]
        self._tree = tree
        self._text = text
        self._definitions = Definitions(tree, self._family)
        self._changes = Changes(tree, self._family, self._definitions)
        self.names = self._definitions.by_name.keys()
        self._outcomes: dict[str, list[_Outcome]] = {}
        self._made_of: dict[str, set[str]] = {}
        """For each symbol, those that its values were worked out from."""

    def literals(self, symbol: str) -> tuple[Literal, ...]:
        found = []
        for line, constant, cause in self._outcomes_of(symbol):
            if constant is None:
                found.append(unknown(line, cause))
                continue
            kind, text = arithmetic.spelled(constant)
            found.append(Literal(line, kind, text, kind is not Kind.BOOLEAN and self._may_be_secret(symbol, text)))
        return tuple(dict.fromkeys(found)) or (unknown(1, "is given no value in this file"),)

    def doubts(self, last_name: str) -> tuple[Literal, ...]:
        return tuple(unknown(line, "is named in code that does not parse") for line in self._unread.get(last_name, ()))

    @cached_property
    def _unread(self) -> dict[str, list[int]]:
        """For each word, the lines where code that was not parsed has it."""
        spans = [(each.start, each.end) for each in self._tree.unread]
        spans += [(node.start_byte, node.end_byte) for node in self._definitions.unparsed]
        lines: dict[str, list[int]] = {}
        for start, end in spans:
            first = self._text.count(b"\n", 0, start) + 1
            for number, line in enumerate(self._text[start:end].decode(errors="replace").split("\n"), first):
                for word in set(_WORD.findall(line)):
                    lines.setdefault(word, []).append(number)
        return lines

    def _may_be_secret(self, symbol: str, text: str) -> bool:
        names = (symbol, *sorted(self._made_of.get(symbol, ())))
        return secrets.may_be_secret(names, Value(DataKind.TEXT, 0, 0, text), set())

    def _outcomes_of(self, symbol: str) -> list[_Outcome]:
        if symbol not in self._outcomes:
            # While it is worked out it has no value, which ends a circle of names.
            self._outcomes[symbol] = []
            self._outcomes[symbol] = self._worked_out(symbol)
        return self._outcomes[symbol]

    def _worked_out(self, symbol: str) -> list[_Outcome]:
        """Goes through a symbol's assignments in order. Those in functions run after the others."""
        assignments = [*self._definitions.by_name[symbol], *self._changes.of(symbol), *self._replacements(symbol)]
        assignments = [each for each in assignments if not self._is_unread(each.node)]
        if len(assignments) > _MOST_CHOICES:
            return [_Outcome(assignments[0].node.start_point.row + 1, None, "is assigned too often to follow")]
        assignments.sort(key=lambda each: (each.may_repeat, each.node.start_byte))
        type = next((each.type for each in assignments if each.type), "")
        outcomes: list[_Outcome] = []
        present: list[Constant | None] = []
        """The values that it may have at this point."""
        for assignment in assignments:
            kinds = [each.type for each in ancestors(assignment.node)] if len(assignments) > 1 else []
            may_repeat = assignment.may_repeat or any(map(_LOOP.match, kinds))
            earlier = [None] if may_repeat or not 0 < len(present) < _MOST_CHOICES else present
            new = [each for old in earlier for each in self._given(symbol, assignment._replace(type=type), old)]
            outcomes += dict.fromkeys(new)
            is_certain = (
                not may_repeat and assignment.sign not in _CHOOSING - {""} and not any(map(_CONDITION.match, kinds))
            )
            present = list(dict.fromkeys([*([] if is_certain else present), *(each.constant for each in new)]))
        return outcomes + [_Outcome(each.line, None, each.text) for each in self.doubts(symbol.rpartition(".")[2])]

    def _is_unread(self, node: Node) -> bool:
        """Its tree is that of the simpler code which the parser was given in its place."""
        return any(each.start < node.end_byte and node.start_byte < each.end for each in self._tree.unread)

    def _replacements(self, symbol: str) -> list[Assignment]:
        """A member is lost when something else takes the place of a value that holds it, at any depth."""
        definitions = self._definitions
        own = [each.node for each in definitions.by_name[symbol]]
        found = []
        owner = symbol
        while owner := owner.rpartition(".")[0]:
            if owner not in definitions.containers:
                continue
            others = (each for each in definitions.by_name[owner] if not any(contains(each.node, node) for node in own))
            found += [
                *(each for each in others if not _is_placeholder(each, own)),
                *self._changes.of(owner),
                *self._changes.of_any_member(owner),
            ]
        return [Assignment(each.node, None) for each in found]

    def _given(self, symbol: str, assignment: Assignment, old: Constant | None) -> list[_Outcome]:
        """What one assignment makes of the value that the symbol had, if that is known."""
        line = assignment.node.start_point.row + 1
        value = assignment.value
        if value and value.type == "preproc_arg":
            value = self._macro(value)
        evaluator = Evaluator(self._family, partial(self._look_up, symbol, assignment, old))
        choices: list[Node | None] = list(branches(value, self._family)) if value else [None]
        return [_attempt(line, partial(self._result, evaluator, assignment, each, old)) for each in choices]

    def _result(
        self, evaluator: Evaluator, assignment: Assignment, value: Node | None, old: Constant | None
    ) -> Constant:
        sign = _STEPS.get(assignment.sign, assignment.sign)
        result = Constant(1) if assignment.sign in _STEPS else evaluator.value(value)
        if sign not in _CHOOSING:
            if old is None:
                raise NotALiteral("is changed here, from a value that is not known")
            result = arithmetic.binary(self._family, sign, old, result)
        return arithmetic.convert(self._family, result, type_named(self._family, assignment.type))

    def _look_up(self, symbol: str, assignment: Assignment, old: Constant | None, name: str) -> Constant:
        """Another symbol is followed only if it has one value in all."""
        if name == "iota" and assignment.iota is not None:
            return Constant(assignment.iota)
        if name in {"Infinity", "math.inf"} and self._family in {Family.JAVASCRIPT, Family.PYTHON}:
            return Constant(float("inf"))
        if name.startswith("Self."):
            name = symbol.rpartition(".")[0] + name.removeprefix("Self")
        meant = next((scope + name for scope in assignment.scopes if self._is_there(scope + name, assignment)), None)
        if meant == symbol and old:
            return old
        outcomes = self._outcomes_of(meant) if meant else []
        if not meant or len(outcomes) != 1 or not outcomes[0].constant or self._is_loose_macro(meant):
            raise NotALiteral
        self._made_of.setdefault(symbol, set()).update([meant], sorted(self._made_of.get(meant, ()))[:_MOST_CHOICES])
        return outcomes[0].constant

    def _is_there(self, symbol: str, assignment: Assignment) -> bool:
        """Python and Ruby know a name only once its statement has run."""
        definitions = self._definitions.by_name.get(symbol)
        if definitions and self._family in {Family.PYTHON, Family.RUBY}:
            return definitions[0].node.end_byte <= assignment.node.start_byte
        return definitions is not None

    def _macro(self, body: Node) -> Node | None:
        """The grammar leaves the body of a `#define` as text."""
        tree = outline.parse(self._language, b"int value = %b\n;\n" % rules.text(body))
        if not tree or tree.unread or len(statements := rules.code(tree.root)) != 1:
            return None
        declarators = statements[0].children_by_field_name("declarator")
        return declarators[0].child_by_field_name("value") if len(declarators) == 1 else None

    def _is_loose_macro(self, symbol: str) -> bool:
        """A macro is put in as text, so `2 * A` is not twice the value of `#define A 1 + 1`."""
        values = [each.value for each in self._definitions.by_name[symbol] if each.value]
        bodies = [self._macro(value) for value in values if value.type == "preproc_arg"]
        return any(not body or body.type in {"binary_expression", "conditional_expression"} for body in bodies)


def _is_placeholder(assignment: Assignment, definitions: list[Node]) -> bool:
    """Whether a later definition is sure to replace what it gives, as after `CONFIG = None`."""
    later = (node for node in definitions if node.start_byte > assignment.node.start_byte)
    return any(not any(_CONDITION.match(each.type) for each in ancestors(node)) for node in later)


def _attempt(line: int, work: Callable[[], Constant]) -> _Outcome:
    try:
        return _Outcome(line, work())
    except NotALiteral as error:
        return _Outcome(line, None, str(error))
    except RecursionError:
        return _Outcome(line, None, _TOO_DEEP)
