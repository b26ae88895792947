"""Works out an expression of literals."""

import math
from collections.abc import Callable
from functools import partial, reduce

from tree_sitter import Node

from haft.facts.literals import arithmetic, scalars
from haft.facts.literals.arithmetic import Constant
from haft.facts.literals.dialects import Family, Other, type_named
from haft.facts.literals.model import NotALiteral
from haft.syntax.rules import code, name
from haft.syntax.table import kinds

_NUMBERS = kinds(
    "integer float number int_literal float_literal integer_literal real_literal number_literal"
    " decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal"
    " decimal_floating_point_literal"
)
_TEXTS = kinds(
    "string template_string string_literal interpreted_string_literal raw_string_literal verbatim_string_literal"
    " char_literal character_literal rune_literal simple_symbol"
)
_BOOLEANS = kinds("true false boolean_literal")
_JOINED = kinds("concatenated_string chained_string")
_AROUND_ONE = kinds(
    "parenthesized_expression parenthesized_statements arrow_expression_clause checked_expression block"
    " initializer_list argument_list non_null_expression"
)
_UNARY = kinds("unary_operator not_operator unary_expression prefix_unary_expression unary")
_BINARY = kinds("binary_operator binary_expression binary")
_CASTS = kinds("cast_expression type_cast_expression")
_CALLS = kinds("call call_expression")
_NAMES = kinds(
    "identifier constant iota shorthand_property_identifier attribute member_expression field_access"
    " member_access_expression scoped_identifier qualified_identifier scope_resolution"
)
_CHOICES = kinds("conditional_expression ternary_expression conditional")


class Evaluator:
    def __init__(self, family: Family, look_up: Callable[[str], Constant]) -> None:
        """`look_up` gives the value of a dotted name, or raises NotALiteral."""
        self._family = family
        self._look_up = look_up

    def value(self, node: Node | None) -> Constant:
        """Raises NotALiteral, or RecursionError."""
        if node is None:
            raise NotALiteral
        family = self._family
        node = without_types(node) if family is Family.JAVASCRIPT else node
        kind, inner = node.type, code(node)
        if kind in _NUMBERS:
            return scalars.number(family, name(node))
        if kind in _TEXTS:
            return scalars.text(family, node)
        if kind in _BOOLEANS:
            return Constant(name(node).lower() == "true")
        if kind in _JOINED:
            return arithmetic.joined([self.value(each) for each in inner])
        if kind in _AROUND_ONE and len(inner) == 1:
            return self.value(inner[0])
        if kind in _UNARY and len(inner) == 1:
            return arithmetic.unary(family, name(node.children[0]), self.value(inner[0]))
        if kind in _BINARY and len(inner) == 2:
            sign = name(node.child_by_field_name("operator"))
            if family is Family.PYTHON and sign in {"&", "^"}:
                return self._and_before_xor(node)
            return arithmetic.binary(family, sign, self.value(inner[0]), self.value(inner[1]))
        if kind in _CASTS:
            return self._cast(name(node.child_by_field_name("type")), node.child_by_field_name("value"))
        if kind in _CALLS:
            return self._call(node)
        if kind in _NAMES:
            return self._look_up(dotted(node))
        raise NotALiteral

    def _and_before_xor(self, node: Node) -> Constant:
        """Python ranks `&` above `^`, and its grammar does not."""
        groups: list[list[Constant]] = [[]]
        waiting = [node]
        while waiting:
            part = waiting.pop()
            if part.type == "^":
                groups.append([])
            elif part.type == "binary_operator" and name(part.child_by_field_name("operator")) in {"&", "^"}:
                waiting += reversed(part.children)
            elif part.is_named and not part.is_extra:
                groups[-1].append(self.value(part))
        terms = [reduce(partial(arithmetic.binary, self._family, "&"), group) for group in groups]
        return reduce(partial(arithmetic.binary, self._family, "^"), terms)

    def _cast(self, written: str, operand: Node | None) -> Constant:
        if (type := type_named(self._family, written)) is Other.UNKNOWN:
            raise NotALiteral
        return arithmetic.convert(self._family, self.value(operand), type)

    def _call(self, node: Node) -> Constant:
        """Only a conversion is worked out, and Ruby's `freeze`."""
        if self._family is Family.RUBY and name(node.child_by_field_name("method")) == "freeze":
            return self.value(node.child_by_field_name("receiver"))
        function, arguments = name(node.child_by_field_name("function")), node.child_by_field_name("arguments")
        if self._family in {Family.GO, Family.C}:
            return self._cast(function.removeprefix("static_cast<").removesuffix(">"), arguments)
        if self._family is Family.PYTHON and function == "float":
            return self._cast(function, arguments)
        if self._family is Family.PYTHON and function == "int":
            number = self.value(arguments).value
            if not isinstance(number, str) and -math.inf < number < math.inf:
                return Constant(int(number))
        raise NotALiteral


def branches(node: Node, family: Family) -> list[Node]:
    """The expressions that one may come to, whatever its conditions say."""
    found, waiting = [], [node]
    while waiting:
        node = waiting.pop()
        inner = code(node)
        if node.type == "parenthesized_expression" and len(inner) == 1:
            waiting += inner
        elif node.type in _CHOICES and len(inner) == 3:
            waiting += [inner[2], inner[0 if family is Family.PYTHON else 1]]
        else:
            found.append(node)
    return found


def without_types(node: Node) -> Node:
    """TypeScript's `as const`, `satisfies` and `<T>` change no value, and nor does `Object.freeze`."""
    while True:
        arguments = node.child_by_field_name("arguments")
        if node.type in {"as_expression", "satisfies_expression"}:
            node = code(node)[0]
        elif node.type == "type_assertion":
            node = code(node)[-1]
        elif arguments and code(arguments) and name(node.child_by_field_name("function")) == "Object.freeze":
            node = code(arguments)[0]
        else:
            return node


def dotted(node: Node) -> str:
    return "".join(name(node).split()).replace("::", ".").replace("->", ".")
