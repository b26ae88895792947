"""Each language's operators and conversions, on values of a bounded size."""

import math
import operator
import sys
from collections.abc import Callable
from decimal import Context
from fractions import Fraction
from typing import Any, NamedTuple

from haft.facts.literals.dialects import INT, LONG, UINT, Family, Other, Type, Width
from haft.facts.literals.model import Kind, NotALiteral

_MOST_BITS = 4096
_LARGEST_FLOAT = sys.float_info.max
_LONGEST_TEXT = 1 << 16
_TOO_LARGE = "is too large to work out"
_OVERFLOWS = "does not fit its type"
_PLAIN: dict[str, Callable[[Any, Any], Any]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BITWISE: dict[str, Callable[[int, int], int]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "&^": lambda left, right: left & ~right,
}
_SHIFTS = frozenset({"<<", ">>", ">>>"})
_FLOORING = frozenset({Family.PYTHON, Family.RUBY})
_PROMOTING = frozenset({Family.C, Family.JAVA, Family.CSHARP})

type Number = int | float | Fraction


class Constant(NamedTuple):
    value: Number | str
    """A fraction is a number that the language keeps exactly. In JavaScript only a BigInt is an `int`."""
    type: Type = Other.INFERRED


def spelled(constant: Constant) -> tuple[Kind, str]:
    match value := constant.value:
        case bool():
            return Kind.BOOLEAN, str(value).lower()
        case str():
            return Kind.TEXT, value
        case Fraction():
            return Kind.NUMBER, str(Context(prec=40).divide(value.numerator, value.denominator))
        case _:
            return Kind.NUMBER, repr(value).removesuffix(".0")


def unary(family: Family, sign: str, operand: Constant) -> Constant:
    if isinstance(operand.value, bool) and sign in {"!", "not"}:
        return Constant(not operand.value)
    number = _number(operand)
    type = _common_type(family, operand, operand)
    if sign == "-" and family is Family.CSHARP and type == UINT:
        type = LONG
    if sign in {"+", "-"}:
        return _fitted(family, number if sign == "+" else -number, type)
    if family is Family.JAVASCRIPT and sign == "~" and isinstance(number, float):
        return Constant(float(~_int32(number)))
    is_complement = sign == {Family.RUST: "!", Family.GO: "^"}.get(family, "~")
    # In Rust the result depends on a type that is inferred from elsewhere.
    is_known = isinstance(type, Width) or (type is Other.INFERRED and family is not Family.RUST)
    if not (is_complement and is_known and isinstance(number, int)):
        raise NotALiteral
    return Constant(type.wrap(~number) if isinstance(type, Width) else ~number, type)


def binary(family: Family, sign: str, left: Constant, right: Constant) -> Constant:
    if sign == "+" and isinstance(left.value, str) and isinstance(right.value, str):
        if left.type is right.type is Other.CHARACTER:
            raise NotALiteral
        return joined([left, right])
    first, second = _number(left), _number(right)
    type = _common_type(family, left, left if sign in _SHIFTS else right)
    if isinstance(type, Width) and sign not in _SHIFTS:
        first = _number(convert(family, Constant(first), type))
        second = _number(convert(family, Constant(second), type))
    try:
        if sign in _SHIFTS or sign in _BITWISE:
            return _on_bits(family, sign, first, second, type)
        if type is Other.UNKNOWN and sign == "/":
            raise NotALiteral
        return _fitted(family, _calculated(family, sign, first, second), type)
    except ZeroDivisionError:
        raise NotALiteral("divides by zero") from None
    except OverflowError:
        raise NotALiteral(_TOO_LARGE) from None


def joined(parts: list[Constant]) -> Constant:
    texts = [part.value for part in parts if isinstance(part.value, str)]
    if len(texts) != len(parts):
        raise NotALiteral
    if sum(map(len, texts)) > _LONGEST_TEXT:
        raise NotALiteral(_TOO_LARGE)
    return Constant("".join(texts))


def convert(family: Family, constant: Constant, type: Type) -> Constant:
    """A cast, or what a declaration's type does to the value."""
    value = constant.value
    if type is Other.INFERRED or (type is Other.UNKNOWN and isinstance(value, str | bool)):
        return constant
    if isinstance(value, str) or (isinstance(value, float) and not math.isfinite(value)):
        raise NotALiteral
    if type is Other.BOOLEAN:
        return Constant(bool(value))
    if isinstance(type, Width):
        whole = math.trunc(value)
        if not isinstance(value, int) and type.wrap(whole) != whole:
            raise NotALiteral(_OVERFLOWS)
        return Constant(type.wrap(whole), type)
    if type is Other.DECIMAL or (type is Other.FLOAT and family is Family.GO):
        return Constant(Fraction(str(value)), type)
    if type is Other.FLOAT and not -_LARGEST_FLOAT <= value <= _LARGEST_FLOAT:
        raise NotALiteral(_TOO_LARGE)
    return Constant(float(value) if type is Other.FLOAT else value, type)


def _number(constant: Constant) -> Number:
    if isinstance(constant.value, str | bool):
        raise NotALiteral
    return constant.value


def _common_type(family: Family, left: Constant, right: Constant) -> Type:
    types = (left.type, right.type)
    if Other.UNKNOWN in types:
        return Other.UNKNOWN
    widths = [type for type in types if isinstance(type, Width)]
    has_fraction = not (isinstance(left.value, int) and isinstance(right.value, int))
    # In Go a constant with no type takes that of the other, so `2.0` may be an integer.
    if not widths or (has_fraction and family is not Family.GO):
        return Other.INFERRED
    if family is Family.CSHARP and set(widths) == {INT, UINT} and min(_number(left), _number(right)) < 0:
        return LONG
    if family in _PROMOTING:
        widths.append(INT)
    return max(widths, key=lambda width: (width.bits, not width.is_signed))


def _calculated(family: Family, sign: str, left: Number, right: Number) -> Number:
    are_whole = isinstance(left, int) and isinstance(right, int)
    result: Number
    if sign in _PLAIN:
        result = _PLAIN[sign](left, right)
    elif sign == "**":
        result = _power(family, left, right)
    elif sign == "//" or (sign == "/" and are_whole and family is Family.RUBY):
        result = left // right
    elif sign == "/" and are_whole and family is not Family.PYTHON:
        result = math.trunc(Fraction(left) / Fraction(right))
    elif sign == "/":
        result = left / right
    elif sign == "%" and family in _FLOORING:
        result = left % right
    elif sign == "%":
        remainder = max(left, -left) % max(right, -right)
        result = -remainder if left < 0 else remainder
    else:
        raise NotALiteral
    return result


def _power(family: Family, base: Number, exponent: Number) -> Number:
    if isinstance(base, int) and isinstance(exponent, int):
        if (abs(base).bit_length() - 1) * abs(exponent) > _MOST_BITS:
            raise NotALiteral(_TOO_LARGE)
        if exponent < 0 and family is not Family.PYTHON:
            raise NotALiteral
    result: Number | complex = base**exponent
    if isinstance(result, complex):
        raise NotALiteral
    return result


def _on_bits(family: Family, sign: str, left: Number, right: Number, type: Type) -> Constant:
    if family is Family.JAVASCRIPT and isinstance(left, float) and isinstance(right, float):
        result = _on_bits(Family.JAVA, sign, _int32(left), _int32(right), INT)
        return Constant(float(UINT.wrap(int(result.value)) if sign == ">>>" else result.value))
    if not isinstance(left, int) or not isinstance(right, int):
        raise NotALiteral
    if sign in _BITWISE:
        return Constant(_BITWISE[sign](left, right), type)
    if isinstance(type, Width) and family in {Family.JAVA, Family.CSHARP}:
        right %= type.bits
    if not 0 <= right < (type.bits if isinstance(type, Width) and family is not Family.GO else _MOST_BITS):
        raise NotALiteral(_TOO_LARGE)
    if sign == ">>>" and isinstance(type, Width):
        left %= 1 << type.bits
    shifted = left << right if sign == "<<" else left >> right
    return Constant(type.wrap(shifted), type) if isinstance(type, Width) else _fitted(family, shifted, type)


def _int32(number: float) -> int:
    return INT.wrap(math.trunc(number)) if math.isfinite(number) else 0


def _fitted(family: Family, number: Number, type: Type) -> Constant:
    """Java's integers wrap around, and so do C's unsigned ones. Any other overflow is an error or has no meaning."""
    if isinstance(number, float):
        if math.isnan(number):
            raise NotALiteral
    elif max(number.numerator.bit_length(), number.denominator.bit_length()) > _MOST_BITS:
        raise NotALiteral(_TOO_LARGE)
    elif isinstance(type, Width) and isinstance(number, int):
        wraps = family is Family.JAVA or (family is Family.C and not type.is_signed)
        if not wraps and type.wrap(number) != number:
            raise NotALiteral(_OVERFLOWS)
        number = type.wrap(number)
    return Constant(number, type)
