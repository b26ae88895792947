"""Python."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import tree_sitter_python
from tree_sitter import Node

from haft.syntax import literals, rules
from haft.syntax.rules import code, count, shaped, text, without
from haft.syntax.table import Embedded, Item, Rule, Table, directives, each, kinds
from haft.syntax.tables import python_compiler, python_sections
from haft.syntax.tables.python_stand_ins import stand_ins
lazy from haft.syntax.repair import indents

_LETTERS, _JOINS = b"\\'\"abfnrtv", {b"\n": b""}
# An unknown escape is a backslash and a character, except that \N names a character.
_UNKNOWN = {bytes([c]): b"\\" + bytes([c]) for c in range(32, 127) if c not in _LETTERS + b"NuUx"}
_BYTE = rb"[0-7]{1,3}|x[0-9a-fA-F]{2}"
_STR = literals.escapes(_LETTERS, _BYTE + rb"|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}", also=_UNKNOWN | _JOINS)
_BYTES = literals.escapes(_LETTERS, _BYTE, also=_UNKNOWN | _JOINS)
_CODING = re.compile(rb"(?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
# Few files need these, so they are compiled on use.
_EXAMPLE = rb"(?m)^>>>.*(?:\n.+)*"
_OWNER = rb"\b(\w+)[\s)]*\.\s*\Z"
_GETDOC = rb"getdoc\(\s*(?:\w+\.)*(\w+)"
_MODULE = b"<module>"
# PLY takes its grammar from docstrings.
_PLY = rb"import ply\b|from ply\b"
_ESCAPING = rb"u(?:tf)?(?:7|16|32)|escape|punycode|idna|hz"
_PLAIN_STRING = re.compile(rb"""'[^'\\]*+'|["][^"\\]*+["]""")
_STRINGS = kinds("string concatenated_string")
_TARGETS = kinds("pattern_list tuple_pattern list_pattern list_splat_pattern")
_IDENTIFIER = kinds("identifier")


def _pieces(node: Node) -> tuple[bytes, list[Item], list[Node]]:
    """The kind, text and comments of a string, or of adjacent strings."""
    kind, parts, comments = b"", list[Item](), list[Node]()
    for piece in [node] if node.type == "string" else node.children:
        if piece.type != "string":
            comments.append(piece)
            continue
        source, base, children = text(piece), piece.start_byte, piece.children
        at = children[0].end_byte - base
        prefix = source[:at].lower().rstrip(b"'\"")
        kind = b"b" if b"b" in prefix else b"t" if b"t" in prefix else kind
        # The grammar's closing quote can take a backslash with it, so its length comes from the opening one.
        last = len(source) - (at - len(prefix))
        for field in [*(child for child in children if child.type == "interpolation"), None]:
            body = source[at : field.start_byte - base if field else last]
            if b"f" in prefix or b"t" in prefix:
                body = body.replace(b"{{", b"{").replace(b"}}", b"}")
            parts.append(body if b"r" in prefix else _BYTES(body) if b"b" in prefix else _STR(body))
            if field:
                parts.append(field)
                at = field.end_byte - base
    return kind, parts, comments


def _string(node: Node, parent: Node) -> list[Item]:
    if plain := _PLAIN_STRING.fullmatch(text(node)):  # Most are, and this is much quicker.
        return literals.string(b"", [plain[0][1:-1]])
    kind, parts, comments = _pieces(node)
    return [*literals.string(kind, parts), *comments]


def _interpolation(node: Node, parent: Node) -> list[Item] | None:
    # {a = } prints its own source, and in {a:=1} the grammar sees an assignment where Python sees a format.
    prints_source = count(node, "=") or b":=" in text(node)
    # A template string hands its reader the source of each expression.
    is_in_template = parent.type == "string" and b"t" in text(parent.child(0)).lower()
    return rules.verbatim(node, parent) if prints_source or is_in_template else None


def _body(node: Node, parent: Node, is_read: Callable[[Node], bool] | None = None) -> list[Item] | None:
    first = node.child(0) if node.child_count else None
    if first and first.is_extra:
        first = next(iter(code(node)), None)
    if not first or first.type != "expression_statement" or first.child_count != 1:
        return None
    if node.type == "block" and parent.type not in ("function_definition", "class_definition"):
        return None
    value = first.children[0]
    if value.type == "parenthesized_expression":
        value = rules.unwrap(value)[0]
    if value.type not in _STRINGS:
        return None
    pieces = [value] if value.type == "string" else code(value)
    if any(text(piece.child(0)).lower().strip(b"ru'\"") for piece in pieces):
        return None
    rest: list[Item] = [child for child in without(node, ";") if child != first]
    if b">>>" in text(value):  # doctest runs the examples.
        lines = b"\n".join(map(bytes.strip, _docstring(value).split(b"\n")))
        rest[:0] = literals.string(b"examples", [b"\n\n".join(re.findall(_EXAMPLE, lines))])
    # A decorator may read the docstring: as a command's help, or as a prompt.
    is_decorated = (owner := parent.parent) and owner.type == "decorated_definition"
    if is_decorated or (is_read and is_read(parent)):
        rest[:0] = literals.string(b"doc", [b" ".join(_docstring(value).split())])
    return shaped(node.type, rest)


def _docstring(value: Node) -> bytes:
    return b"".join(part for part in _pieces(value)[1] if isinstance(part, bytes))


def _own_rules(source: bytes) -> dict[str, Rule]:
    """A docstring counts in a file that reads it."""
    is_grammar = b"ply" in source and re.search(_PLY, source) is not None
    if not is_grammar and b"__doc__" not in source and b"getdoc" not in source:
        return {}
    owners = set(re.findall(_GETDOC, source))
    for match in re.finditer(rb"__doc__", source):
        owner = re.compile(_OWNER).search(source, max(match.start() - 80, 0), match.start())
        owners.add(owner[1] if owner else _MODULE)

    def is_read(definition: Node) -> bool:
        name = text(definition.child_by_field_name("name")) or _MODULE
        if definition.type == "class_definition" and owners & {b"self", b"cls", b"__class__"}:
            return True
        return name in owners or (is_grammar and name.startswith((b"t_", b"p_")))

    return each("module block", partial(_body, is_read=is_read))


def _tuple(node: Node, parent: Node) -> Sequence[Item] | None:
    items = without(node, "(", ")", ",")
    if len(code(node)) != 1 or count(node, ","):
        return shaped("tuple", items)
    # (a): int declares no annotation, and a lone starred element is the grammar's reading of no valid code.
    return None if count(parent, "type") or node.type == "tuple" else items


def _statement(node: Node, parent: Node) -> list[Item] | None:
    if node.child_count == 1:
        return None
    return shaped(node.type, shaped("tuple", without(node, ",")))


def _except(node: Node, parent: Node) -> list[Item] | None:
    """Gives `except A, B:` the form of `except (A, B):`."""
    if not count(node, ","):
        return None
    children = node.children
    first = next(at for at, child in enumerate(children) if child.is_named and not child.is_extra)
    colon = next(at for at, child in enumerate(children) if child.type == ":")
    types = [child for child in children[first:colon] if child.type != ","]
    return shaped(node.type, [*children[:first], *shaped("tuple", types), *children[colon:]])


def _subscript(node: Node, parent: Node) -> list[Item] | None:
    # The comma in a[1,] makes a tuple.
    if count(node, ",") == 1 and len(code(node)) == (2 if node.type == "subscript" else 1):
        return shaped(node.type, node.children)
    return None


def _arguments(node: Node, parent: Node) -> Sequence[Item] | None:
    if node.named_child_count > 1:
        return None
    inside = code(node)
    if not inside and parent.type == "class_definition":
        return node.named_children
    return inside if inside and inside[0].type == "generator_expression" else None


def _import(node: Node, parent: Node) -> list[Item] | None:
    """In a lazy import, the grammar's first keyword lies where the source has `lazy`."""
    if not text(node).startswith(b"lazy"):
        return None
    keyword, *rest = without(node, "(", ")")
    if node.type != "import_statement":
        rest = [child for child in rest if child.type != ","]
    return shaped(node.type, [b"lazy", keyword.type.encode(), *rest])


def _parentheses_matter(inner: Node, node: Node, parent: Node) -> bool:
    if inner.type == parent.type == "binary_operator":
        # The grammar ranks ^ above &, and Python below.
        return all(text(each.child_by_field_name("operator")) in (b"^", b"&") for each in (inner, parent))
    if inner.type == "named_expression":
        return parent.type in ("with_item", "tuple")
    return inner.type == "tuple" and parent.type in ("with_item", "print_statement")


_PARENTHESES = rules.parentheses(
    operators="binary_operator boolean_operator comparison_operator not_operator unary_operator await"
    " conditional_expression attribute call subscript",
    atoms="identifier integer float string concatenated_string true false none call attribute subscript list"
    " set dictionary tuple list_comprehension set_comprehension dictionary_comprehension generator_expression",
    ranked="binary_operator boolean_operator comparison_operator not_operator unary_operator conditional_expression",
    matter=_parentheses_matter,
)


def _parentheses(node: Node, parent: Node) -> Sequence[Item] | None:
    """The grammar reads `A[B] | C` as a type in an annotation, but as an expression once it is in parentheses."""
    items = _PARENTHESES(node, parent)
    if parent.type != "type" or items is None:
        return items
    written = text(rules.unwrap(node)[0])
    if any(sign in text(node) for sign in (b"#", b"\\", b"'''", b'"""', b"=")):
        return items
    return [Embedded(b"a: %b\n" % written.replace(b"\n", b" "), items, _annotation)]


def _annotation(module: Node) -> list[Node]:
    return module.children[0].children[0].children[-1].children


def _assigned(node: Node) -> list[tuple[str, Node | None]]:
    names: list[Node] = []
    link: Node | None = node
    while link and link.type in ("assignment", "augmented_assignment"):
        names += rules.find(link.child_by_field_name("left"), _IDENTIFIER, _TARGETS)
        link = link.child_by_field_name("right")
    return [(rules.name(each), None) for each in names]


def _alias(node: Node) -> list[tuple[str, Node | None]]:
    found = rules.find(node.child_by_field_name("left"), _IDENTIFIER, kinds("type generic_type"))
    return [(rules.name(each), None) for each in found]


def _unreadable(source: bytes) -> bool:
    """In another encoding, the same bytes are other characters."""
    if not (match := _CODING.match(source)):
        return False
    encoding = match[1].lower().translate(None, b"-_")
    # Some encodings spell a line end with other characters, even in a comment.
    return not encoding.startswith(b"utf8") and (not source.isascii() or re.search(_ESCAPING, encoding) is not None)


PYTHON = Table(
    grammar=tree_sitter_python.language,
    comments=kinds("comment"),
    directive=directives(
        rb"^#!|(?P<top>coding[:=])|(?i:#\s*(?:noqa|pragma\b))"
        rb"|#\s*(?:type|ty|mypy|pyright|pyrefly|pytype|pylint|ruff|flake8|fmt|isort|yapf|cython|distutils)\s*:"
        rb"|#\s*(?:pyre-|noinspection\b|(?:MAGIC|DBTITLE|COMMAND -+)(?:\s|$)|Databricks notebook source)"
    ),
    passage=re.compile(rb"# /// \w"),
    unreadable=_unreadable,
    stand_ins=stand_ins,
    own_rules=_own_rules,
    sections=python_sections.cuts,
    compiler=python_compiler.refused_line,
    layout=lambda source: indents.Python(source),  # noqa: PLW0108  (it defers the import)
    optional=each("module block", ";")
    | each("argument_list parameters lambda_parameters list set dictionary subscript type_parameter", ",")
    | each("list_pattern dict_pattern class_pattern", ",")
    | each("import_from_statement future_import_statement with_clause", "( ) ,"),
    rules=each("string concatenated_string", _string)
    | each("interpolation format_expression", _interpolation)
    | each("module block", _body)
    | each("tuple expression_list pattern_list tuple_pattern", _tuple)
    | each("subscript type_parameter", _subscript)
    | each("import_statement import_from_statement future_import_statement", _import)
    | each("integer float", literals.number(any_radix=True))
    | {
        "format_specifier": rules.exact,
        "line_continuation": rules.nothing,
        "expression_statement": _statement,
        "argument_list": _arguments,
        "except_clause": _except,
        "parenthesized_expression": _parentheses,
    },
    definitions=each("assignment augmented_assignment", _assigned)
    | {"function_definition": rules.leaf, "class_definition": rules.scope, "type_alias_statement": _alias},
    indented=True,
    wrappers=kinds("decorated_definition expression_statement"),
    groups=kinds(
        "block if_statement elif_clause else_clause try_statement except_clause finally_clause with_statement"
        " for_statement while_statement match_statement case_clause"
    ),
)
