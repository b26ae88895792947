"""Rust's calls, macros and scopes."""

from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from haft.facts.code.dialects.dialect import (
    METHOD,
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
from haft.facts.code.names import RESULT, UNKNOWN, Name, Parts, Spelling
from haft.facts.code.statements.rust import Declaration, declarations, is_code, modules_around

_TOKENS = kinds("token_tree token_repetition")
_RELATIVE = ("self", "super", "crate")
_RELATIVE_STARTS = (b"self::", b"super::", b"crate::")


class Own(Dialect):
    NAMES = kinds("identifier type_identifier self super crate shorthand_field_identifier primitive_type")
    MEMBERS = each("scoped_identifier scoped_type_identifier", ("path", "name")) | {
        "field_expression": ("value", "field")
    }
    WRAPPERS = {
        **each("parenthesized_expression bracketed_type try_expression await_expression", 0),
        **each("generic_type generic_type_with_turbofish reference_type", "type"),
        "generic_function": "function",
        "qualified_type": "alias",
    }
    CALLS = {"call_expression": "function", "macro_invocation": "macro", "struct_expression": "name", "attribute": 0}
    BINDERS = {
        **each("let_declaration let_condition", Binder("pattern", "value", spaces=VALUE)),
        "parameter": Binder("pattern", spaces=VALUE),
        "closure_parameters": Binder("", spaces=VALUE),
        "for_expression": Binder("pattern", spaces=VALUE, is_own_scope=True),
        "match_pattern": Binder(0, spaces=VALUE),
        **each("function_item const_item static_item", Binder("name", is_hoisted=True, spaces=VALUE)),
        **each("struct_item enum_item trait_item", Binder("name", is_hoisted=True, spaces=VALUE + TYPE)),
        "type_item": Binder("name", "type", is_hoisted=True, spaces=TYPE),
        "mod_item": None,
        "macro_definition": Binder("name", spaces=METHOD),
    }
    PATTERNS = each(
        "tuple_pattern slice_pattern tuple_struct_pattern struct_pattern field_pattern ref_pattern mut_pattern"
        " reference_pattern captured_pattern or_pattern",
        "",
    )
    SCOPES = kinds(
        "block function_item function_signature_item closure_expression mod_item match_arm if_expression"
        " while_expression for_expression"
    )
    MACRO = "macro_invocation"
    BLOCKS = kinds("block declaration_list token_tree")

    def imported(self) -> Iterator[Binding]:
        uses = (use for declaration in self._declarations for use in declaration.uses)
        by_name = {
            use.alias or use.parts[-1]: [use.parts] for use in uses if use.parts[0] != use.parts[-1] or use.alias
        }
        for declaration in self._declarations:
            around = self.scope_of(declaration.keyword)
            for use in declaration.uses:
                if use.parts[-1] != "*":
                    name = self._name(use.parts, declaration.keyword, is_short=True)
                    yield Binding(use.alias or use.parts[-1], around, 0, name, is_certain=False)
                    # A path can start with what another one has brought in: `use std::fs; use fs::read;`.
                    for first in by_name.get(use.parts[0], ()) if len(use.parts) > 1 else ():
                        longer = self._name(first + use.parts[1:], declaration.keyword, is_short=False)
                        yield Binding(use.alias or use.parts[-1], around, 0, longer, is_certain=False)

    def wildcards(self) -> Iterator[Wildcard]:
        for declaration in self._declarations:
            for use in declaration.uses:
                if use.parts[-1] == "*" and len(use.parts) > 1:
                    name = self._name(use.parts, declaration.keyword, is_short=False)
                    module = Name(name.parts[:-1], name.origin, name.own, wildcard=len(name.parts) - 1)
                    # A module of tests takes the names of its own file in this way.
                    yield Wildcard(module, None if name.origin == "self" else use.at)

    def module_of(self, node: Node) -> Name | None:
        is_path = node.type == "scoped_identifier" and self.source.text.startswith(_RELATIVE_STARTS, node.start_byte)
        parts = tuple(self.source.read(node).split("::")) if is_path else ()
        if not parts or parts[0] not in _RELATIVE or not all(map(str.isidentifier, parts)):
            return None
        return self._name(parts, node, is_short=False)

    def is_loose(self, node: Node | None, at: int) -> bool:
        if node is None or not is_code(node):
            return False
        parent = self.source.parent(node)
        return parent is not None and parent.type in _TOKENS

    def space(self, root: Node) -> str:
        parent = self.source.parent(root) or root
        if parent.type == "macro_invocation":
            return METHOD
        return TYPE if root.type == "type_identifier" or parent.type.startswith("scoped_") else VALUE

    def bindings(self, node: Node) -> Iterator[Binding]:
        parent = self.source.parent(node) or node
        # A method is not in scope by its bare name.
        if parent.type == "declaration_list" and (self.source.parent(parent) or node).type != "mod_item":
            return
        if node.type == "mod_item":
            name = self.source.read(child(node, "name"))
            module = self._name(("self", name), node, is_short=True)
            yield Binding(name, self.scope_of(node), 0, module, spaces=TYPE)
        for binding in super().bindings(node):
            is_typed = node.type == "parameter" and (child(node, "pattern") or node).type == "identifier"
            # In a pattern, a name with a capital is a variant or a constant.
            if child(node, "name") is not None or not binding.name[0].isupper():
                yield instance(binding, child(node, "type")) if is_typed else binding

    def spellings(self, name: Name) -> Iterator[Spelling]:
        parts = name.parts
        if name.origin:
            yield Spelling(parts[name.own :], name.origin, wildcard=name.wildcard)
        yield Spelling(parts, wildcard=name.wildcard)
        if name.is_short:
            yield Spelling(parts[name.own :])
        # It is usual to give only the end of a path, as in `fs::read`.
        if parts[0] != UNKNOWN and not name.wildcard:
            path_end = parts.index(RESULT) if RESULT in parts else len(parts)
            yield from (Spelling(parts[start:]) for start in range(1, path_end - 1))
        if parts[0] in ("std", "core", "alloc"):
            yield Spelling(("std", *parts[1:]), wildcard=name.wildcard)
        if len(parts) == 1:
            yield from (Spelling((crate, *parts), wildcard=1) for crate in ("std", "core"))
        elif len(parts) == 2 and parts[0] in ("std", "core"):
            yield Spelling(parts[1:])

    def _name(self, parts: Parts, where: Node, *, is_short: bool) -> Name:
        """The origin of a path from `self` or `super` is the way from the file's own module."""
        parts = parts[1:] if len(parts) > 1 and not parts[0] else parts
        if parts[0] not in _RELATIVE:
            return Name(parts, own=len(parts) - 1, is_short=is_short)
        way = [] if parts[0] == "crate" else list(modules_around(self.source, where))
        for step in parts[parts[0] == "self" : max(len(parts) - 1, 1)]:
            if step == "super" and way and way[-1] != "super":
                way.pop()
            else:
                way.append(step)
        if way[:1] not in (["super"], ["crate"]):
            way.insert(0, "self")
        return Name(parts, "::".join(way), max(len(parts) - 1, 1), is_short)

    @cached_property
    def _declarations(self) -> list[Declaration]:
        return list(declarations(self.source))
