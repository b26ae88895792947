"""C and C++."""

import re
from collections.abc import Sequence
from dataclasses import replace

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Node

from haft.syntax import literals, misread, rules
from haft.syntax.rules import shaped, text
from haft.syntax.table import Item, Rule, Table, directives, each, kinds
lazy from haft.syntax.repair import dialects
lazy from haft.syntax.repair.braces import Braces

# Above ASCII, what a \u gives depends on the compiler's character set, so it is left as it is written.
_BYTE = rb"[0-7]{1,3}|x[0-9a-fA-F]{1,16}"
_VALUE = literals.escapes(b"\\'\"?abfnrtv", _BYTE, byte=_BYTE, also={b"\n": b""})
_TOKEN = re.compile(
    rb"""(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z))|(?:u8|[uUL])?R"(?s:.*)|"(?P<string>(?:\\.|[^"\\\n])*)"(?!\w)"""
    rb"""|\w*"(?:\\.|[^"\\\n])*"?\w*|\.?\d(?:[eEpP][+-]|'\w|[\w.])*|\w*'(?:\\.|[^'\\\n])*'?|[\w$\x80-\xff]+"""
    rb"""|<<=|>>=|<=>|->\*?|\.\.\.|\.\*|[-+*/%^&|<>=!]=|::|\#\#|&&|\|\||<<|>>|\+\+|--|\S"""
)
_DEFINE = re.compile(rb"#\s*define\s+[\w$]+\(")
_MACRO = re.compile(rb"\b[A-Z_][A-Z0-9_]*\b")
_DIRECTIVE = directives(
    rb"NOLINT|clang-format o|IWYU pragma|cppcheck-suppress|coverity\[|^/[/*]lint\b|NOTREACHED"
    rb"|^//\s*(?:RUN|CHECK[\w-]*):"
    # Compilers disagree on whether these join the next line to the comment.
    rb"|\\[ \t]+\n|\?\?/$"
    rb"|(?i:^/[/*]\W*fall(?:s|ing)?[ -]?thr(?:ough|u)\W*$)"
)
_NAMES = kinds(
    "identifier field_identifier type_identifier primitive_type qualified_identifier destructor_name operator_name"
    " operator_cast template_function"
)
_TYPES = kinds("struct_specifier union_specifier enum_specifier class_specifier")
_WHOLE = kinds("return_statement init_declarator condition_clause expression_statement assignment_expression")
_SPACED_JOIN = re.compile(rb"\\([ \t]+)\n")
_MACRO_WITH_PARAMETERS = re.compile(rb"define[ \t]+(\w+)\(((?:\\\n|.)*)")
_STRINGIFIES = re.compile(rb"(?<!#)#[ \t]*\w")
_LINE_END = re.compile(rb"(?<!\\)\n")
_ARGUMENTS = re.compile(r"<[^<>]*>")


def _directive(node: Node, parent: Node) -> list[Item]:
    """The grammar leaves a macro's body as text, so it is cut into the preprocessor's tokens here."""
    source = text(node).replace(b"\\\n", b"").strip()
    # #define F (x) has no parameter.
    items: list[Item] = [b"\0function" if _DEFINE.match(source) else b"\0object"]
    is_macro = node.type != "preproc_call"
    strings: list[Item] = []
    for match in _TOKEN.finditer(source):
        if match.lastgroup == "string" and is_macro:
            strings.append(_VALUE(match["string"]))
        elif match.lastgroup != "comment" or _DIRECTIVE.search(match[0]):
            items += [*literals.string(b"", strings), match[0]] if strings else [match[0]]
            strings = []
    return shaped(node.type, items + (literals.string(b"", strings) if strings else []))


def _string(node: Node, parent: Node) -> list[Item]:
    if parent.type == "preproc_include":
        return [text(node)]
    kind, parts = b"", list[Item]()
    for piece in [node] if node.type == "string_literal" else node.children:
        if piece.type == "string_literal":
            prefix, _, body = text(piece)[:-1].partition(b'"')
            kind = kind if prefix in (b"", kind) else kind + prefix
            parts.append(_VALUE(body))
        elif not piece.is_extra or _DIRECTIVE.search(text(piece)):
            parts.append(piece)
    return literals.string(kind, parts)


def _is_in_call(node: Node) -> bool:
    """Whether this may be within a macro's arguments."""
    above = node.parent
    while above and above.type not in ("argument_list", "compound_statement"):
        above = above.parent
    return above is not None and above.type == "argument_list"


def _parentheses_matter(inner: Node, node: Node, parent: Node) -> bool:
    """Macros, casts and decltype all give them meaning, so they go only where none of those can."""
    if parent.type in ("if_statement", "while_statement", "do_statement", "switch_statement"):
        return False
    if inner.type in ("comma_expression", "compound_statement", "assignment_expression"):
        return True
    if parent.type == "binary_expression":
        return inner.type != "binary_expression" or _MACRO.search(text(inner)) is not None or _is_in_call(node)
    if parent.type not in _WHOLE or parent.child_by_field_name("left") == node:
        return True
    if inner.type not in ("identifier", "field_expression", "qualified_identifier"):
        return False
    # Under decltype(auto), (x) is a reference and x is not.
    owner: Node | None = parent
    while owner and owner.type not in ("function_definition", "lambda_expression", "declaration"):
        owner = owner.parent
    heads = (owner.child_by_field_name(field) for field in ("type", "declarator")) if owner else ()
    return any(b"decltype" in text(head) for head in heads)


def _stand_ins(source: bytes, _: object) -> list[bytes]:
    """A backslash joins two lines even if spaces follow it, which the grammars do not know."""
    return [_SPACED_JOIN.sub(rb"\1\\\n", source)]


def _own_rules(source: bytes) -> dict[str, Rule]:
    """A macro that turns its argument into a string keeps the argument's spelling, and where it has spaces."""
    bodies = _MACRO_WITH_PARAMETERS.findall(source)
    names = {name for name, body in bodies if _STRINGIFIES.search(body)}
    if not names:
        return {}
    for _ in range(4):  # One macro may pass its argument on to another.
        names |= {name for name, body in bodies if not names.isdisjoint(re.findall(rb"\w+", body))}

    def spelled(node: Node, parent: Node) -> list[Item] | None:
        if text(node.prev_named_sibling) not in names:
            return None
        arguments = [b"\0=" + b" ".join(text(argument).split()) for argument in rules.code(node)]
        return shaped(node.type, [*arguments, *node.children])

    return each("argument_list parameter_list", spelled)


def _is_off_its_line(sign: Node) -> bool:
    """Whether a directive's name, condition or parameters run on into the next line."""
    directive = sign.parent
    if not directive or not misread.is_directive(sign):
        return False
    parts = map(directive.child_by_field_name, ("parameters", "name", "condition", "path"))
    last = next(filter(None, parts), None)
    if not last or last.end_point[0] == sign.start_point[0] or sign.type == "#endif":
        return False
    line = text(directive)[: last.end_byte - directive.start_byte]
    return _LINE_END.search(re.sub(rb"/\*(?s:.*?)\*/|[ \t]", b"", line)) is not None


def _is_a_class(word: Node) -> bool:
    """The grammar takes `class API A {...}` for a function `A` that returns a `class API`."""
    function = word.parent.parent if word.parent else None
    declarator = function.child_by_field_name("declarator") if function else None
    is_definition = function is not None and function.type == "function_definition"
    return is_definition and declarator is not None and declarator.type == "identifier"


def _dotted(node: Node | None) -> str:
    name, operator, symbol = "".join(rules.name(node).split()).partition("operator")
    for _ in range(8):
        name = _ARGUMENTS.sub("", name)
    symbol = "()" if symbol.startswith("()") else symbol.partition("(")[0]
    return (name + operator + symbol).replace("::", ".").lstrip(".")


def _type(node: Node) -> list[tuple[str, Node | None]]:
    body = node.child_by_field_name("body")
    return [(_dotted(node.child_by_field_name("name")), body)] if body else []


def _declared(node: Node) -> Sequence[tuple[str, Node | None]]:
    specifier = node.child_by_field_name("type")
    found = _type(specifier) if specifier and specifier.type in _TYPES else []
    # The members of `typedef struct {...} T` go by T.
    members = found.pop()[1] if found and not found[0][0] and node.type == "type_definition" else None
    for declarator in node.children_by_field_name("declarator"):
        inner: Node | None = declarator
        while inner and inner.type not in _NAMES:
            nested = (child for child in inner.named_children if child.type in _NAMES or "declarator" in child.type)
            inner = inner.child_by_field_name("declarator") or next(nested, None)
        found.append((_dotted(inner), members))
    return found


C = Table(
    grammar=tree_sitter_c.language,
    layout=lambda source: Braces(dialects.C, source),
    comments=kinds("comment"),
    directive=_DIRECTIVE,
    stand_ins=_stand_ins,
    own_rules=_own_rules,
    # A comment can end in the middle of a joined line.
    unreadable=lambda source: re.search(rb"\*(?:\\[ \t]*\n)+/", source) is not None,
    misread=misread.any_of(
        misread.directive_after_code,
        misread.token(rb"#", _is_off_its_line),
        # The compiler drops what follows these on their line.
        misread.token(
            rb"#(?=[ \t]*(?:endif|else|(?:el)?ifn?def[ \t]+\w+)\b(?:[ \t]|/\*.*?\*/)*+[^\n/\\])", misread.is_directive
        ),
        misread.token(rb"(?:class|struct)(?=\s+\w+\s+\w+\s*\{)", _is_a_class),
        misread.stray_comma(kinds("initializer_list enumerator_list")),
    ),
    optional=each("initializer_list enumerator_list", ","),
    rules=each("preproc_def preproc_function_def preproc_call", _directive)
    | each("string_literal concatenated_string", _string)
    | each(
        "'#if' '#ifdef' '#ifndef' '#elif' '#elifdef' '#elifndef' '#else' '#endif' '#include'",
        lambda node, _: [b"".join(text(node).split())],
    )
    | {
        "'\n'": lambda node, _: [b"\n"],
        "raw_string_literal": rules.verbatim,
        "user_defined_literal": rules.verbatim,
        "char_literal": literals.quoted(_VALUE),
        "number_literal": literals.number(any_radix=False),
        "parenthesized_expression": rules.parentheses("", "", "", _parentheses_matter),
    },
    definitions=each("function_definition declaration field_declaration type_definition", _declared)
    | each("preproc_def preproc_function_def alias_declaration concept_definition", rules.leaf)
    | dict.fromkeys(_TYPES, _type)
    | {"namespace_definition": rules.scope},
    wrappers=kinds("template_declaration"),
    groups=kinds(
        "preproc_if preproc_ifdef preproc_else preproc_elif preproc_elifdef linkage_specification declaration_list"
    ),
    indivisible={"linkage_specification": lambda node: not rules.count(node, "declaration_list")},
)
CPP = replace(C, grammar=tree_sitter_cpp.language)
