"""The calls and scopes of JavaScript and TypeScript."""

from collections.abc import Iterator

from tree_sitter import Node

from haft.facts.code.dialects.dialect import TOP, Binder, Binding, Dialect, child, each, instance, kinds, scope
from haft.facts.code.names import MOST_PARTS, RESULT, Name, Parts, Spelling, split
from haft.facts.code.source import operands
from haft.facts.code.statements.javascript import literal, loaded_by

_FUNCTIONS = kinds(
    "function_declaration function_expression generator_function generator_function_declaration arrow_function"
    " method_definition class_static_block"
)
_SIGNATURES = kinds(
    "function_signature method_signature abstract_method_signature call_signature construct_signature function_type"
    " constructor_type"
)
_ELEMENTS = kinds("jsx_opening_element jsx_self_closing_element")
_BUILT_IN = kinds(
    "eval Function fetch alert confirm prompt open close print setTimeout setInterval setImmediate queueMicrotask"
    " parseInt parseFloat atob btoa escape unescape require structuredClone console process crypto performance document"
    " window location history navigator localStorage sessionStorage Object Array String Number Boolean Symbol BigInt"
    " Date Math JSON RegExp Promise Proxy Reflect Error Map Set URL Buffer Request Response Worker WebSocket"
    " XMLHttpRequest fs path os http https net util"
)
"""A target that starts with one of these means the global or Node's module, and nothing imported under that name."""
_ENDINGS = ("js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx")


class Own(Dialect):
    NAMES = kinds("identifier type_identifier shorthand_property_identifier_pattern this")
    MEMBERS = {
        **each("member_expression nested_identifier", ("object", "property")),
        "nested_type_identifier": ("module", "name"),
        "subscript_expression": ("object", "index"),
    }
    WRAPPERS = {
        **each("non_null_expression await_expression as_expression satisfies_expression type_annotation", 0),
        **each("instantiation_expression generic_type", 0),
        **each("parenthesized_expression sequence_expression type_assertion", -1),
        "assignment_expression": "right",
    }
    CALLS = {
        "call_expression": "function",
        "new_expression": "constructor",
        "decorator": 0,
        **dict.fromkeys(_ELEMENTS, "name"),
    }
    BINDERS = {
        **each("import_statement import_alias variable_declarator assignment_expression formal_parameters", None),
        **each("function_declaration generator_function_declaration class_declaration", Binder("name", "", True)),
        **each("abstract_class_declaration enum_declaration", Binder("name", "", True)),
        **each("function_expression generator_function class", Binder("name", is_own_scope=True)),
        **each("arrow_function catch_clause", Binder("parameter", is_own_scope=True)),
        "for_in_statement": Binder("left", is_own_scope=True),
    }
    PATTERNS = (
        each("object_pattern array_pattern rest_pattern", "")
        | each("assignment_pattern object_assignment_pattern", "left")
        | each("required_parameter optional_parameter", "pattern")
        | {"pair_pattern": "value"}
    )
    SCOPES = _FUNCTIONS | _SIGNATURES
    SCOPES |= kinds("statement_block for_statement for_in_statement catch_clause switch_body class")
    FUNCTIONS = _FUNCTIONS
    BLOCKS = kinds("statement_block class_body")
    GLOBALS = (("globalThis",), ("window",), ("global",), ("self",))
    IMPORT_WORDS = ("import", "require")

    def member(self, node: Node) -> tuple[Node | None, str] | None:
        if node.type != "subscript_expression":
            return super().member(node)
        key = literal(self.source, child(node, "index"))
        return None if key is None else (child(node, "object"), key)

    def inner(self, node: Node) -> Node | None:
        if node.type == "call_expression" and self._ends_in(child(node, "function"), b"promisify"):
            return next(iter(operands(child(node, "arguments"))), None)
        return super().inner(node)

    def callee(self, node: Node) -> Node | None:
        callee = super().callee(node)
        if callee is None or (node.type == "decorator" and callee.type == "call_expression"):
            return None
        is_html = node.type in _ELEMENTS and callee.type == "identifier" and self.source.read(callee)[0].islower()
        return None if is_html else callee

    def continues(self, parent: Node, node: Node) -> bool:
        """A name can be in a string too: `a["b"]` and `require("a").b`."""
        if parent.type in ("string", "template_string"):
            return node.type == "string_fragment"
        if parent.type == "arguments":
            return node.type in ("string", "template_string")
        if node.type == "arguments":
            return self.module_of(parent) is not None
        return super().continues(parent, node)

    def module_of(self, node: Node) -> Name | None:
        module = loaded_by(self.source, node) if node.type == "call_expression" else None
        return _module(module) if module else None

    def spellings(self, name: Name) -> Iterator[Spelling]:
        parts = name.parts
        if name.is_short and not _BUILT_IN.isdisjoint(parts[name.own : name.own + 1]):
            name = Name(parts, name.origin, name.own)
        yield from super().spellings(name)
        if name.origin and parts[name.own : name.own + 1] == ("default",):
            parts = parts[: name.own] + parts[name.own + 1 :]
        if parts[-2:] == ("bind", RESULT):
            parts = parts[:-2]
        elif parts[-1] in ("call", "apply"):
            parts = parts[:-1]
        if parts and parts != name.parts and len(parts) >= name.own:
            yield from super().spellings(Name(parts, name.origin, name.own, name.is_short))

    def bindings(self, node: Node) -> Iterator[Binding]:
        match node.type:
            case "import_statement":
                yield from self._imports(node)
            case "import_alias":
                name, value = operands(node)
                yield Binding(self.source.read(name), self.scope_of(node), node.end_byte, value, is_hoisted=True)
            case "variable_declarator":
                yield from self._variables(node)
            case "assignment_expression":
                assigned = Binding("", None, node.end_byte, child(node, "right"), is_certain=False)
                yield from self._destructured(child(node, "left"), assigned)
            case "formal_parameters":
                for parameter in operands(node):
                    is_plain = (child(parameter, "pattern") or parameter).type == "identifier"
                    for declared in self.names_in(parameter):
                        binding = Binding(declared, scope(node.parent), node.start_byte, is_hoisted=True)
                        yield instance(binding, child(parameter, "type") if is_plain else None)
            case _:
                yield from super().bindings(node)

    def _variables(self, node: Node) -> Iterator[Binding]:
        declaration = node.parent or node
        # `declare const a` says that there is a global of that name.
        if declaration.parent is not None and declaration.parent.type == "ambient_declaration":
            return
        scopes = self.scopes_around(node)
        is_var = declaration.type == "variable_declaration"
        if is_var:
            scopes = (around for around in scopes if around.type in _FUNCTIONS)
        around = scope(next(scopes, None))
        declared = Binding("", around, node.end_byte, child(node, "value"), is_hoisted=True, is_certain=not is_var)
        yield from self._destructured(child(node, "name"), declared)

    def _destructured(self, pattern: Node | None, whole: Binding) -> Iterator[Binding]:
        if pattern is None:
            return
        if pattern.type in self.NAMES:
            yield whole._replace(name=self.source.read(pattern))
        elif pattern.type in ("assignment_pattern", "object_assignment_pattern"):
            yield from self._destructured(child(pattern, "left"), whole)
        elif pattern.type == "object_pattern" and len(whole.members) < MOST_PARTS:
            for entry in operands(pattern):
                key = child(entry, "key") or child(entry, "left") or entry
                member: Parts = (literal(self.source, key) or self.source.read(key),)
                taken = whole._replace(members=whole.members + member)
                yield from self._destructured(child(entry, "value") or entry, taken)
        else:
            yield from (whole._replace(name=name, value=None, members=()) for name in self.names_in(pattern))

    def _imports(self, statement: Node) -> Iterator[Binding]:
        clause = child(statement, 0) or statement
        if not (written := literal(self.source, child(statement, "source") or child(clause, "source"))):
            return
        module = _module(written)
        for part in operands(clause):
            if part.type in ("identifier", "namespace_import"):
                yield Binding(self.source.read(child(part, 0) or part), TOP, 0, module)
            for specifier in operands(part) if part.type == "named_imports" else ():
                name = child(specifier, "name")
                exported = literal(self.source, name) or self.source.read(name)
                local = self.source.read(child(specifier, "alias") or name)
                yield Binding(local, TOP, 0, module, () if exported == "default" else (exported,))

    def _ends_in(self, node: Node | None, word: bytes) -> bool:
        return node is not None and self.source.text.endswith(word, 0, node.end_byte)


def _module(written: str) -> Name:
    parts = split(written) or (written,)
    if "/" in written and len(parts) > 1 and parts[-1] in _ENDINGS:
        parts = parts[:-1]
    return Name(parts, written, len(parts), is_short=True)
