"""The calls and scopes of C#."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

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
from haft.facts.code.names import RESULT, UNKNOWN, Name, Spelling, split
from haft.facts.code.statements.csharp import TOKENS, usings

_CLASSES = "class_declaration struct_declaration record_declaration interface_declaration"


class Own(Dialect):
    NAMES = kinds("identifier implicit_parameter predefined_type this base")
    MEMBERS = {
        "member_access_expression": ("expression", "name"),
        "qualified_name": ("qualifier", "name"),
        "member_binding_expression": ("condition", "name"),
    }
    WRAPPERS = {
        **each("parenthesized_expression generic_name postfix_unary_expression nullable_type await_expression", 0),
        "alias_qualified_name": "name",
    }
    CALLS = {
        "invocation_expression": "function",
        "object_creation_expression": "type",
        "attribute": "name",
        "variable_declaration": "type",
    }
    BINDERS = {
        **each("parameter catch_declaration declaration_pattern declaration_expression", Binder("name")),
        **each("method_declaration local_function_statement", Binder("name", is_hoisted=True, spaces=METHOD)),
        **each(_CLASSES, Binder("name", is_hoisted=True, spaces=VALUE + TYPE)),
        "property_declaration": Binder("name", is_hoisted=True, spaces=VALUE),
        "foreach_statement": Binder("left", is_own_scope=True),
        "lambda_expression": Binder("parameters", is_own_scope=True),
        "variable_declaration": None,
    }
    SCOPES = kinds(
        "block declaration_list method_declaration constructor_declaration local_function_statement lambda_expression"
        f" foreach_statement for_statement catch_clause using_statement {_CLASSES}"
    )
    BLOCKS = kinds("block declaration_list")

    def imported(self) -> Iterator[Binding]:
        for using in usings(self.source):
            if using.alias:
                yield Binding(using.alias, TOP, 0, Name(split(using.name)))

    def wildcards(self) -> Iterator[Wildcard]:
        for using in usings(self.source):
            if not using.alias:
                parts = split(using.name)
                yield Wildcard(Name(parts, wildcard=len(parts)), None if using.is_namespace else using.at)
                if using.is_static:
                    yield Wildcard(Name(parts[-1:], wildcard=1), using.at)

    def member(self, node: Node) -> tuple[Node | None, str] | None:
        """In `a?.B()` the receiver is not a child of the member."""
        member = super().member(node)
        if member is None or node.type != "member_binding_expression":
            return member
        above = self.source.ancestors(node)
        access = next((each for each in above if each.type == "conditional_access_expression"), None)
        return access and child(access, "condition"), member[1]

    def callee(self, node: Node) -> Node | None:
        """`A a = new();` constructs an `A`."""
        if node.type == "variable_declaration":
            value = child(child(node, -1) or node, -1)
            if value is None or value.type != "implicit_object_creation_expression":
                return None
        return super().callee(node)

    def is_loose(self, node: Node | None, at: int) -> bool:
        """The grammar leaves all but the first branch of an `#if` as text."""
        if node is None or "preproc_else" not in (node.type, (self.source.parent(node) or node).type):
            return False
        return bisect_right(self._text_bounds, at) % 2 == 0

    def space(self, root: Node) -> str:
        parent = self.source.parent(root) or root
        if parent.type == "generic_name":
            root, parent = parent, self.source.parent(parent) or parent
        if parent.type == "invocation_expression":
            return METHOD
        return TYPE if child(parent, "type") == root or parent.type in ("qualified_name", "attribute") else VALUE

    def bindings(self, node: Node) -> Iterator[Binding]:
        declared_type = child(node, "type") if node.type != "local_function_statement" else None
        if declared_type is not None and declared_type.type == "implicit_type":
            declared_type = None
        for binding in super().bindings(node):
            yield instance(binding, declared_type)
        for declarator in node.named_children if node.type == "variable_declaration" else ():
            if declarator.type == "variable_declarator":
                name, value = self.source.read(child(declarator, "name")), child(declarator, 1)
                binding = Binding(name, self.scope_of(node), declarator.end_byte, value, (), True, True, VALUE + METHOD)
                yield instance(binding, declared_type)

    def spellings(self, name: Name) -> Iterator[Spelling]:
        """Another file or the project can open any namespace, so the end of a name is enough."""
        parts = name.parts
        yield Spelling(parts, is_open=not name.wildcard and parts[0] != UNKNOWN, wildcard=name.wildcard)
        if parts[0] != UNKNOWN and not name.wildcard and RESULT not in parts and len(parts) > 2:
            yield Spelling(parts[-2:])

    @cached_property
    def _text_bounds(self) -> list[int]:
        """Where each comment and string starts and ends."""
        texts = TOKENS.finditer(self.source.text)
        return [bound for found in texts for bound in found.span()]
