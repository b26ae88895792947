"""What the grammars of JavaScript and TypeScript accept, and the languages do not."""

from tree_sitter import Node

from haft.syntax import misread
from haft.syntax.misread import GAP, following, is_broken, parent_type, previous
from haft.syntax.rules import count, text
from haft.syntax.table import each, kinds

# After one of these a line break ends the statement, or makes the keyword a name.
_WORDS = (
    b"return yield throw break continue async using await const declare abstract namespace module type interface"
    b" asserts readonly override accessor public private protected"
)
_MODIFIERS = b"get set static let"
_ONLY_IN = {"await": "using_declaration", "const": "type_parameter"}
# By token, the nodes in which no line break may come before it.
_BOUND = (
    each("++ --", kinds("update_expression"))
    | each("as satisfies", kinds("as_expression satisfies_expression"))
    | {
        "=>": kinds("arrow_function"),
        "!": kinds("non_null_expression public_field_definition variable_declarator"),
        "is": kinds("type_predicate"),
        "extends": kinds("conditional_type"),
        "[": kinds("array_type lookup_type"),
        "?": kinds("optional_type"),
    }
)
_WHOLES = kinds("field_definition public_field_definition property_signature expression_statement")
_BREAK = rb"(?=[ \t]*(?:\n|/[/*]))"


def _is_cut_after(word: Node) -> bool:
    if word.is_named or (word.type in _ONLY_IN and parent_type(word) != _ONLY_IN[word.type]):
        return False
    if parent_type(word).endswith("_modifier"):
        word = word.parent or word
    after = following(word)
    return after is not None and after.type != ";" and is_broken(word, after)


def _is_cut_before(token: Node) -> bool:
    parent = token.parent
    if parent and parent.type == "type_arguments" and token.type == "<":
        return parent_type(parent) in ("generic_type", "instantiation_expression") and _starts_a_line(parent)
    return parent is not None and parent.type in _BOUND.get(token.type, ()) and _starts_a_line(token)


def _is_a_modifier(word: Node) -> bool:
    """A line break after `get`, `set`, `static` or `let` ends nothing, but the grammars make a name of the word."""
    whole = word.parent
    if not word.is_named or text(word) not in _MODIFIERS.split():
        return False
    if not whole or whole.type not in _WHOLES or misread.last_token(whole) != word:
        return False
    after = following(whole)
    return after is not None and after.is_named


def _is_a_method(bracket: Node) -> bool:
    """In an interface, `a` and then `(b): C` on the next line are one method."""
    signature = bracket.parent.parent if bracket.parent else None
    before = previous(signature) if signature and signature.type == "call_signature" else None
    return before is not None and before.type == "property_signature" and not before.child_by_field_name("type")


def _starts_a_line(node: Node) -> bool:
    return is_broken(previous(node), node)


def _is_dangling_dot(dot: Node) -> bool:
    """TypeScript takes `a.` at the end of a line for unfinished, if the next line starts with two words."""
    return dot.type in (".", "?.") and is_broken(dot, following(dot))


def _rest_has_comma(dots: Node) -> bool:
    rest = dots.parent
    if not rest or rest.type != "rest_pattern":
        return False
    if parent_type(rest) == "required_parameter":
        rest = rest.parent or rest
    after = following(rest)
    return after is not None and after.type == ","


def _lacks_semicolons(word: Node) -> bool:
    """In the head of a loop, a line break stands for no semicolon."""
    loop = word.parent
    if not loop or loop.type != "for_statement":
        return False
    parts = (loop.child_by_field_name("initializer"), loop.child_by_field_name("condition"))
    return count(loop, ";") + sum(count(part, ";") for part in parts if part) < 2


def _type_import_has_comma(word: Node) -> bool:
    arguments = following(word.parent) if word.parent and word.parent.type == "import" else None
    if not arguments or count(arguments, ",") < max(arguments.named_child_count, 1):
        return False
    return word.parent is not None and word.parent.parent is not None and "type" in parent_type(word.parent.parent)


COMMA_LISTS = (
    "arguments formal_parameters object object_pattern named_imports export_clause enum_body type_arguments"
    " type_parameters tuple_type"
)
MISREAD = misread.any_of(
    misread.last_word(_WORDS + b" " + _MODIFIERS, lambda word: _is_cut_after(word) or _is_a_modifier(word)),
    misread.token(
        rb"[\n/][ \t]*+(?:=>|\+\+|--|[!\[<?(]|(?:as|satisfies|is|extends)\b)",
        lambda first: _is_cut_before(first) or _is_a_method(first),
    ),
    misread.token(rb"\." + _BREAK + rb"(?=" + GAP + rb"[\w$]+[ \t]+[\w$])", _is_dangling_dot),
    misread.token(rb"\{" + GAP + rb";", lambda sign: parent_type(sign) in ("object_type", "interface_body")),
    misread.token(rb"\.\.\.", _rest_has_comma),
    misread.token(rb"for(?=" + GAP + rb"\()", _lacks_semicolons),
    misread.token(rb"import(?=" + GAP + rb"\()", _type_import_has_comma),
    misread.stray_comma(kinds(f"{COMMA_LISTS} object_type interface_body")),
)
