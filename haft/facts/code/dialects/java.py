"""Java's calls and scopes."""

from collections.abc import Iterator

from tree_sitter import Node

from haft.facts.code.dialects.dialect import (
    METHOD,
    TOP,
    TYPE,
    VALUE,
    Binder,
    Binding,
    Dialect,
    Wildcard,
    child,
    each,
    instance,
    kinds,
)
from haft.facts.code.names import Name, Spelling, split
from haft.facts.code.statements.java import declarations, name_in, package_of

_CLASSES = "class_declaration interface_declaration enum_declaration record_declaration"
_BODIES = kinds("class_body interface_body enum_body")


class Own(Dialect):
    NAMES = kinds("identifier type_identifier this super")
    MEMBERS = {
        "field_access": ("object", "field"),
        "method_invocation": ("object", "name"),
        "scoped_identifier": ("scope", "name"),
        "scoped_type_identifier": (0, -1),
        "method_reference": (0, -1),
    }
    WRAPPERS = {"parenthesized_expression": 0, "generic_type": 0}
    CALLS = {
        **each("method_invocation method_reference", None),
        **each("annotation marker_annotation", "name"),
        "object_creation_expression": "type",
    }
    BINDERS = {
        **each("local_variable_declaration field_declaration constant_declaration spread_parameter", None),
        **each("formal_parameter catch_formal_parameter resource", Binder("name", spaces=VALUE)),
        **each(_CLASSES, Binder("name", is_hoisted=True, spaces=VALUE + TYPE)),
        "instanceof_expression": Binder("name", spaces=VALUE),
        "enhanced_for_statement": Binder("name", spaces=VALUE, is_own_scope=True),
        "lambda_expression": Binder("parameters", spaces=VALUE, is_own_scope=True),
        "method_declaration": Binder("name", is_hoisted=True, spaces=METHOD),
    }
    PATTERNS = {"inferred_parameters": ""}
    SCOPES = _BODIES | kinds(
        "block method_declaration constructor_declaration constructor_body lambda_expression for_statement"
        " enhanced_for_statement catch_clause try_with_resources_statement record_declaration"
    )
    BLOCKS = _BODIES | {"block", "constructor_body"}
    GLOBALS = (("java", "lang"),)

    def imported(self) -> Iterator[Binding]:
        for declaration in declarations(self.source, b"import"):
            parts = split(name_in(self.source, declaration))
            if parts[-1] == "*":
                continue
            # A target may start at the class or, for a static import, at the member.
            first_class = next((index for index, part in enumerate(parts) if part[0].isupper()), 0)
            for own in {first_class, len(parts) - 1}:
                yield Binding(parts[-1], TOP, 0, Name(parts, own=own, is_short=True), is_certain=False)

    def wildcards(self) -> Iterator[Wildcard]:
        if package := split(package_of(self.source)):
            yield Wildcard(Name(package, wildcard=len(package)))
        for declaration in declarations(self.source, b"import"):
            *module, last = split(name_in(self.source, declaration))
            if last == "*" and module:
                yield Wildcard(Name(tuple(module), wildcard=len(module)), declaration.start_byte)
                if module[-1][0].isupper():
                    yield Wildcard(Name((module[-1],), wildcard=1), declaration.start_byte)

    def member(self, node: Node) -> tuple[Node | None, str] | None:
        """`A::new` constructs an `A`."""
        if node.type == "method_reference" and node.children[-1].type == "new":
            return None
        return super().member(node)

    def callee(self, node: Node) -> Node | None:
        if node.type == "method_reference" and node.children[-1].type == "new":
            return child(node, 0)
        return super().callee(node)

    def space(self, root: Node) -> str:
        if root.type == "method_invocation":
            return METHOD
        return TYPE if root.type == "type_identifier" else VALUE

    def bindings(self, node: Node) -> Iterator[Binding]:
        declared_type = child(node, "type") if node.type != "method_declaration" else None
        if self.source.read(declared_type) == "var":
            declared_type = None
        for binding in super().bindings(node):
            yield instance(binding, declared_type)
        is_field = node.type in ("field_declaration", "constant_declaration")
        for declarator in node.named_children:
            if declarator.type == "variable_declarator":
                name, value = self.source.read(child(declarator, "name")), child(declarator, "value")
                binding = Binding(name, self.scope_of(node), declarator.end_byte, value, (), is_field, spaces=VALUE)
                yield instance(binding, declared_type)
                if declared_type is not None and value is not None:
                    yield binding._replace(is_certain=False)

    def spellings(self, name: Name) -> Iterator[Spelling]:
        yield from super().spellings(name)
        # A name that is written in full can be given by its class too.
        first_class = next((index for index, part in enumerate(name.parts) if part[0].isupper()), 0)
        if first_class > 1 and name.parts[0].isidentifier() and not name.wildcard:
            yield Spelling(name.parts[first_class:])
