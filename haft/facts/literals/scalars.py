"""The value of one number or one text, as each language spells it."""

import ast
import re
from fractions import Fraction

from tree_sitter import Node

from haft.facts.literals.arithmetic import Constant, convert
from haft.facts.literals.dialects import INT, LONG, UINT, ULONG, Family, Other, Type, Width, type_named
from haft.facts.literals.model import NotALiteral
from haft.syntax import literals, rules
from haft.syntax.tables import python_compiler

_LONGEST_NUMBER = 300
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?:(?P<radix>0x[0-9a-f]+|0o[0-7]+|0b[01]+)"
    r"|(?P<decimal>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?))(?P<suffix>[a-z]*\d*)",
    re.ASCII,
)
_OLD_OCTAL = re.compile(r"0[0-7]+")
_WITH_OLD_OCTAL = frozenset({Family.C, Family.JAVA, Family.GO, Family.RUBY, Family.JAVASCRIPT})
_WITH_SIZES = frozenset({Family.C, Family.JAVA, Family.CSHARP})
_QUOTED = re.compile(rb"""(?P<prefix>\w*+|@)(?P<quote>["'`])(?P<body>.*)(?P=quote)(?:u8)?""", re.DOTALL)
_RAW = re.compile(rb'r(#*)"(?P<rust>.*)"\1|\w*R"([^(]*)\((?P<cpp>.*)\)\3"|("{3,})(?P<csharp>[^\n]*)\5', re.DOTALL)
# These are the escapes that mean the same in every language. A text with any other is not read.
_unescaped = literals.escapes(
    b"bfnrt\\'\"`$",
    rb"x[0-9a-fA-F]{2}(?![0-9a-fA-F])|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|u\{[0-9a-fA-F]{1,6}\}",
    byte=b"x",
)
_CODE_IN_TEXT = frozenset({"interpolation", "template_substitution", "string_interpolation"})
_CHARACTERS = frozenset({"char_literal", "character_literal", "rune_literal"})


def number(family: Family, written: str) -> Constant:
    found = _NUMBER.fullmatch(re.sub(r"[_']", "", written.lower())) if len(written) < _LONGEST_NUMBER else None
    if not found:
        raise NotALiteral
    digits, suffix = found["radix"] or found["decimal"], found["suffix"]
    sign = -1 if found["sign"] == "-" else 1
    if family in _WITH_OLD_OCTAL and _OLD_OCTAL.fullmatch(digits) and suffix not in {"f", "d"}:
        digits = f"0o{digits}"
    is_decimal = digits[:2] not in {"0x", "0o", "0b"}
    if is_decimal and not digits.isdigit():
        return _with_fraction(family, sign * Fraction(digits), suffix)
    whole = int(digits, 10 if is_decimal else 0)
    if family is Family.HCL or suffix in {"f", "d", "m", "f32", "f64"} or (family is Family.JAVASCRIPT and not suffix):
        return _with_fraction(family, Fraction(sign * whole), suffix)
    type = _type_of_whole(family, whole, suffix, is_decimal=is_decimal)
    if family is Family.RUST:
        return Constant(whole, type)  # The 128 of `-128i8` fits only with its sign.
    return convert(family, Constant(sign * whole), type)


def _with_fraction(family: Family, exact: Fraction, suffix: str) -> Constant:
    if suffix not in {"", "f", "d", "l", "m", "f32", "f64"} or (suffix == "m" and family is not Family.CSHARP):
        raise NotALiteral
    if suffix == "m" or family in {Family.GO, Family.HCL}:
        return Constant(exact)
    return convert(family, Constant(exact), Other.FLOAT)


def _type_of_whole(family: Family, whole: int, suffix: str, *, is_decimal: bool) -> Type:
    if family is Family.RUST and suffix:
        return type_named(family, suffix)
    if family not in _WITH_SIZES and (not suffix or (suffix == "n" and family is Family.JAVASCRIPT)):
        return Other.INFERRED
    if family not in _WITH_SIZES or suffix.strip("ul"):
        raise NotALiteral
    if family is Family.JAVA:
        return LONG if suffix else INT
    # It has the first of these types that holds it.
    choices: list[Width] = [LONG, ULONG] if "l" in suffix else [INT, UINT, LONG, ULONG]
    if "u" in suffix:
        choices = [each for each in choices if not each.is_signed]
    elif family is Family.C and is_decimal:
        choices = [each for each in choices if each != UINT]
    for each in choices:
        if each.wrap(whole) == whole:
            return each
    raise NotALiteral


def text(family: Family, node: Node) -> Constant:
    written = rules.text(node)
    if any(child.type in _CODE_IN_TEXT for child in node.named_children):
        raise NotALiteral
    if family is Family.PYTHON:
        return Constant(_python_text(written))
    try:
        return Constant(_body(family, node).decode(), Other.CHARACTER if node.type in _CHARACTERS else Other.INFERRED)
    except UnicodeDecodeError:
        raise NotALiteral("is not UTF-8") from None


def _body(family: Family, node: Node) -> bytes:
    written = rules.text(node)
    if node.type == "simple_symbol":
        return written[1:]
    if node.type == "raw_string_literal" and (raw := _RAW.fullmatch(written)):
        return raw["rust"] or raw["cpp"] or raw["csharp"] or b""
    if family is Family.RUBY and written.startswith(b"%") and b"\\" not in written:
        return b"".join(map(rules.text, node.named_children))
    quoted = _QUOTED.fullmatch(written)
    if not quoted or written.startswith(b'"""'):
        raise NotALiteral
    body = quoted["body"]
    if quoted["prefix"] == b"@":
        return body.replace(b'""', b'"')
    if family is Family.GO and quoted["quote"] == b"`":
        return body
    if family is Family.RUBY and quoted["quote"] == b"'":
        return re.sub(rb"\\([\\'])", rb"\1", body)
    if b"\0" in (value := _unescaped(body)):
        raise NotALiteral("has an escape that haft does not read")
    return value


def _python_text(written: bytes) -> str:
    match python_compiler.parse(written):
        case ast.Module(body=[ast.Expr(value=ast.JoinedStr(values=[ast.Constant(value=str(value))]))]):
            pass
        case ast.Module(body=[ast.Expr(value=ast.Constant(value=str(value)))]):
            pass
        case _:
            raise NotALiteral
    return value.encode(errors="replace").decode()
