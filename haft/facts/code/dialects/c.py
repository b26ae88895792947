"""The calls and scopes of C and C++."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from haft.facts.code.dialects.dialect import TYPE, VALUE, Binding, Dialect, Wildcard, child, each, instance, kinds
from haft.facts.code.names import Name, Spelling, split
from haft.syntax.repair.dialect import QUOTED

_TEXT = rb"""//(?:\\\n|.)*|/\*(?s:.*?)(?:\*/|\Z)|R"(?P<tag>[^\s()\\]*)\((?s:.*?)\)(?P=tag)"|""" + QUOTED
_PATH = r"(?:::)?\s*\w+(?:\s*::\s*\w+)*"
_CLASSES = kinds("type_identifier qualified_identifier template_type")
_DECLARATIONS = "declaration field_declaration parameter_declaration optional_parameter_declaration for_range_loop"


class Own(Dialect):
    NAMES = kinds("identifier type_identifier namespace_identifier this")
    MEMBERS = {"field_expression": ("argument", "field"), "qualified_identifier": ("scope", "name")}
    WRAPPERS = {
        **each("template_function template_method template_type", "name"),
        "parenthesized_expression": 0,
        "pointer_expression": "argument",
        "type_descriptor": "type",
    }
    CALLS = {"call_expression": "function", **each("new_expression compound_literal_expression declaration", "type")}
    BINDERS = each(
        f"{_DECLARATIONS} function_definition using_declaration alias_declaration namespace_alias_definition", None
    )
    SCOPES = kinds("compound_statement function_definition lambda_expression field_declaration_list for_range_loop")
    BLOCKS = kinds("compound_statement field_declaration_list declaration_list")
    READS_UNREAD = True

    def wildcards(self) -> Iterator[Wildcard]:
        for found in re.finditer(rb"(?:(using)\s+)?\bnamespace\s+([\w:]+)\s*[;{]", self.source.text):
            if self._is_code(found.start()) and (parts := split(found[2].decode())):
                yield Wildcard(Name(parts, wildcard=len(parts)), found.start() if found[1] else None)

    def member(self, node: Node) -> tuple[Node | None, str] | None:
        """The grammar nests `a::b::c` to the right, so all that follows `a` is given as one member."""
        if node.type != "qualified_identifier":
            return super().member(node)
        parts = []
        rest = child(node, "name")
        while rest is not None:
            part = child(rest, "scope") if rest.type == "qualified_identifier" else rest
            parts.append(self.source.read(part and (self.inner(part) or part)))
            rest = child(rest, "name") if rest.type == "qualified_identifier" else None
        return child(node, "scope"), "::".join(parts)

    def module_of(self, node: Node) -> Name | None:
        """`::a` is the global `a`, whatever is nearer."""
        is_global = node.type == "qualified_identifier" and child(node, "scope") is None
        member = self.member(node) if is_global else None
        return Name((member[1],)) if member else None

    def callee(self, node: Node) -> Node | None:
        """In C++, declaring a variable of a class constructs it."""
        callee = super().callee(node)
        if node.type != "declaration":
            return callee
        declarator = child(node, "declarator") or node
        if declarator.type == "init_declarator":
            declarator = child(declarator, "declarator") or node
        is_object = callee is not None and callee.type in _CLASSES and self.source.language != "c"
        is_local = node.parent is not None and node.parent.type == "compound_statement"
        # In a function, `A a(b);` reads as the declaration of a function.
        is_variable = declarator.type == "identifier" or (is_local and declarator.type == "function_declarator")
        return callee if is_object and is_variable else None

    def is_loose(self, node: Node | None, at: int) -> bool:
        return (node is None or node.type == "preproc_arg") and self._is_code(at)

    def space(self, root: Node) -> str:
        return VALUE if root.type == "identifier" else TYPE

    def spellings(self, name: Name) -> Iterator[Spelling]:
        parts = tuple(part for joined in name.parts for part in joined.split("::"))
        yield Spelling(parts, wildcard=name.wildcard)
        if len(parts) == 2 and parts[0] == "std":
            yield Spelling(parts[1:])

    def bindings(self, node: Node) -> Iterator[Binding]:
        around = self.scope_of(node)
        if node.type in ("using_declaration", "namespace_alias_definition"):
            path = self.source.read(child(node, -1))
            is_directive = node.type == "using_declaration" and node.children[1].type == "namespace"
            if not is_directive and re.fullmatch(_PATH, path):
                parts = split("".join(path.split()))
                name = self.source.read(child(node, "name")) or parts[-1]
                yield Binding(name, around, node.end_byte, Name(parts))
        elif node.type == "alias_declaration":
            yield Binding(self.source.read(child(node, "name")), around, node.end_byte, child(node, "type"))
        elif not node.type.endswith("parameter_declaration") or self._is_of_definition(node):
            for declarator in node.children_by_field_name("declarator"):
                yield from self._declared(node, declarator)

    def _declared(self, node: Node, declarator: Node) -> Iterator[Binding]:
        value = child(declarator, "value")
        name, wrapper = declarator, node
        while name.type.endswith("declarator") and (inner := child(name, "declarator") or child(name, -1)) is not None:
            name, wrapper = inner, name
        is_function = wrapper.type == "function_declarator"
        is_member = node.parent is not None and node.parent.type == "field_declaration_list"
        is_static = any(self.source.read(each) == "static" for each in node.children[:2] if each.child_count == 1)
        # Any other function is the one of that name in the whole program.
        if name.type not in ("identifier", "field_identifier") or (is_function and not is_member and not is_static):
            return
        binding = Binding(
            self.source.read(name), self.scope_of(node), name.end_byte, value, (), is_member, spaces=VALUE
        )
        declared_type = child(node, "type")
        is_object = not is_function and declared_type is not None and declared_type.type in _CLASSES
        yield instance(binding, declared_type if is_object else None)
        if is_object and value is not None:
            yield binding._replace(is_certain=False)

    def _is_of_definition(self, parameter: Node) -> bool:
        """The parameters of a prototype are in no scope."""
        above = self.source.ancestors(parameter)
        owners = (each for each in above if not each.type.endswith(("declarator", "parameter_list")))
        return next(owners, parameter).type in ("function_definition", "lambda_expression")

    def _is_code(self, at: int) -> bool:
        return bisect_right(self._text_bounds, at) % 2 == 0

    @cached_property
    def _text_bounds(self) -> list[int]:
        """Where each comment and string starts and ends."""
        return [bound for found in re.finditer(_TEXT, self.source.text) for bound in found.span()]
