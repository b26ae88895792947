"""Finds where a symbol is given another value, apart from its definitions."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from tree_sitter import Node

from haft.facts.literals.assignments import ASSIGNING, Assignment, Definitions, assigned, is_inner_link
from haft.facts.literals.dialects import Family
from haft.facts.literals.expressions import dotted
from haft.facts.literals.members import path_of
from haft.syntax.grammar import Tree
from haft.syntax.rules import code, name
from haft.syntax.table import kinds

_STEPPING = kinds("update_expression inc_statement dec_statement prefix_unary_expression postfix_unary_expression")
_FUNCTIONS = kinds(
    "function_definition lambda function_declaration function_expression generator_function arrow_function"
    " generator_function_declaration method_definition method_declaration constructor_declaration func_literal"
    " function_item closure_expression lambda_expression local_function_statement accessor_declaration"
    " method singleton_method do_block"
)
_BLOCKS = _FUNCTIONS | kinds(
    "block statement_block compound_statement constructor_body for_statement for_in_statement enhanced_for_statement"
    " foreach_statement if_statement catch_clause expression_case switch_block"
)
_LOCALS = {
    **dict.fromkeys(("variable_declarator", "formal_parameter", "parameter", "var_spec"), "name"),
    **dict.fromkeys(("required_parameter", "optional_parameter", "let_declaration"), "pattern"),
    **dict.fromkeys(("init_declarator", "declaration"), "declarator"),
    "short_var_declaration": "left",
    "parameter_declaration": "",
    "formal_parameters": "",
}
"""The nodes that declare a local name, each with the field that holds it. With no field, it is any child."""
_PYTHON_BINDINGS = {
    "for_statement": "left",
    "named_expression": "name",
    "as_pattern": "alias",
    "import_statement": "name",
    "import_from_statement": "name",
    "delete_statement": "",
}
_LENDING = kinds("unary_expression argument")
"""Go's `&name`, and C#'s `ref name` and `out name`, let other code change it."""
_CALLS = kinds("call call_expression")
_CHANGING = ASSIGNING | _CALLS | _STEPPING | _LENDING | _PYTHON_BINDINGS.keys()
_NAMESPACES = kinds("internal_module mod_item")
_SUBSCRIPTS = kinds("subscript subscript_expression index_expression")
_ANY = "*"
"""As the last name of a change, any member."""
_CHANGE_THEIR_OWNER = frozenset({"update", "pop", "popitem", "clear", "__setitem__", "__delitem__"})
_CHANGE_AN_ARGUMENT = frozenset(
    {"Object.assign", "Object.defineProperty", "Object.defineProperties", "Reflect.set", "setattr", "delattr", "delete"}
)
_SELF = frozenset({"this", "self", "cls", "Self", "type(self)", "self.__class__", "this.constructor"})
_MODULE = frozenset({"exports", "module.exports", "globals()"})
_MEMBERS_NEED_AN_OWNER = frozenset({Family.JAVASCRIPT, Family.RUST, Family.GO})


class Changes:
    def __init__(self, tree: Tree, family: Family, definitions: Definitions) -> None:
        self._root = tree.root
        self._family = family
        self._definitions = definitions

    def of(self, symbol: str) -> list[Assignment]:
        owner, _, last = symbol.rpartition(".")
        found = []
        for written_owner, assignment in self._by_last_name.get(last, ()):
            around = ancestors(assignment.node)
            if self._is_meant(owner, last, written_owner, around):
                found.append(assignment._replace(may_repeat=any(each.type in _FUNCTIONS for each in around)))
        return found

    def of_any_member(self, owner: str) -> list[Assignment]:
        """Such as `owner[key] = 1` and `owner.update(other)`."""
        return self.of(f"{owner}.{_ANY}")

    def _is_meant(self, owner: str, last: str, written_owner: str, around: list[Node]) -> bool:
        bodies = self._definitions.bodies
        holders = [bodies[each.id] for each in around if each.id in bodies]
        if written_owner in _MODULE:
            return not owner
        if written_owner in _SELF and holders:
            return owner == holders[0]
        if written_owner and written_owner not in _SELF:
            first, _, rest = written_owner.partition(".")
            written_owner = rest if first in _SELF else written_owner
            return f".{owner}".endswith(f".{written_owner}") or (bool(owner) and written_owner.endswith(f".{owner}"))
        functions = [each for each in around if each.type in _FUNCTIONS]
        if self._family is Family.PYTHON and functions:
            return not owner and self._is_global(last, functions[0])
        if self._family is Family.PYTHON:
            return owner == "".join(holders[:1])
        if self._family is Family.RUBY and last.startswith("$"):
            return True
        if (
            self._family is Family.RUBY
            and not last.startswith("@@")
            and any("method" in each.type for each in functions)
        ):
            return False
        if not written_owner and self._is_shadowed(last, around):
            return False
        if self._family is Family.C:
            holders += map(_class_in_name, functions)
        elif self._family in _MEMBERS_NEED_AN_OWNER:
            holders = [
                bodies[body.id] for body, holder in pairwise(around) if body.id in bodies and holder.type in _NAMESPACES
            ]
        visible = [each for each in holders if f"{each}.{last}" in self._definitions.by_name]
        return owner == "".join(visible[:1])

    def _is_global(self, last: str, function: Node) -> bool:
        inside = (each for each in self._nodes.get("global_statement", ()) if contains(function, each))
        return any(last in map(name, code(each)) for each in inside)

    def _is_shadowed(self, last: str, around: list[Node]) -> bool:
        used_at = around[0].start_byte
        return any(self._locals.get((last, block.id), used_at) < used_at for block in around)

    @cached_property
    def _nodes(self) -> dict[str, list[Node]]:
        """All of the file's nodes, by their types."""
        found: dict[str, list[Node]] = {}
        waiting = [self._root]
        while waiting:
            node = waiting.pop()
            found.setdefault(node.type, []).append(node)
            waiting += node.named_children
        return found

    @cached_property
    def _locals(self) -> dict[tuple[str, int], int]:
        """Where each local name is declared, by the name and the id of the block that it lasts for."""
        found: dict[tuple[str, int], int] = {}
        for kind, field in _LOCALS.items():
            for node in self._nodes.get(kind, ()):
                around = ancestors(node)
                if any(each.type in _FUNCTIONS for each in around):
                    block = next(each for each in around if each.type in _BLOCKS)
                    for declared in _names_in(node, field):
                        found[name(declared), block.id] = node.start_byte
        return found

    @cached_property
    def _by_last_name(self) -> dict[str, list[tuple[str, Assignment]]]:
        """Each change, with what stands before the last name of its target."""
        found: dict[str, list[tuple[str, Assignment]]] = {}
        for target, assignment in self._targets():
            is_plain = target.type in {"identifier", "constant"} or self._family is not Family.PYTHON
            if assignment.node.id not in self._definitions.visited or not is_plain:
                owner, last = (path_of(target), _ANY) if assignment.node.type in _CALLS else _parted(target)
                found.setdefault(last, []).append((owner, assignment))
        return found

    def _targets(self) -> Iterator[tuple[Node, Assignment]]:
        for node in (node for kind in _CHANGING for node in self._nodes.get(kind, ())):
            kind = node.type
            signs = [child.type for child in node.children if not child.is_named]
            # C#'s `new A { B = 1 }` sets a member of another object.
            is_initializer = kind in ASSIGNING and node.parent and node.parent.type == "initializer_expression"
            if kind in ASSIGNING and not is_initializer and not is_inner_link(node):
                yield from assigned(node)
            elif kind in _STEPPING and signs[:1] in (["++"], ["--"]):
                yield code(node)[0], Assignment(node, None, signs[0])
            elif (kind in _LENDING and signs[:1] in (["&"], ["ref"], ["out"])) or (
                kind in _LENDING and signs[:1] == ["delete"]
            ):
                yield code(node)[-1], Assignment(node, None)
            elif kind in _CALLS and (changed := _changed_by(node)):
                yield changed, Assignment(node, None)
            elif kind == "delete_statement" and self._family is Family.PYTHON:
                targets = code(node)[0]
                each_target = code(targets) if targets.type in {"expression_list", "tuple"} else [targets]
                yield from ((each, Assignment(node, None)) for each in each_target)
            elif kind in _PYTHON_BINDINGS and self._family is Family.PYTHON:
                yield from ((each, Assignment(node, None)) for each in _names_in(node, _PYTHON_BINDINGS[kind]))


def _class_in_name(function: Node) -> str:
    """A method in C++ may be defined outside its class."""
    declarator = function.child_by_field_name("declarator")
    return dotted(declarator).partition("(")[0].rpartition(".")[0].lstrip("*&") if declarator else ""


def _parted(target: Node) -> tuple[str, str]:
    """The owner and the last name of `a.b`, `a::b` or `a["b"]`."""
    inner = code(target)
    if target.type in _SUBSCRIPTS and len(inner) == 2:
        if inner[1].type == "string" and "{" not in name(inner[1]):
            return path_of(inner[0]), name(inner[1]).strip("'\"")
        if path_of(target).endswith("]"):
            return path_of(inner[0]), _ANY
    owner, _, last = path_of(target).rpartition(".")
    return owner, last


def _changed_by(call: Node) -> Node | None:
    """The value whose members a call is known to change."""
    function, arguments = call.child_by_field_name("function"), call.child_by_field_name("arguments")
    if not function or not arguments:
        return None
    if function.type == "attribute" and name(function.child_by_field_name("attribute")) in _CHANGE_THEIR_OWNER:
        return function.child_by_field_name("object")
    return next(iter(code(arguments)), None) if name(function) in _CHANGE_AN_ARGUMENT else None


def _names_in(node: Node, field: str) -> Iterator[Node]:
    waiting = node.children_by_field_name(field) if field else code(node)
    while waiting:
        inner = waiting.pop()
        if inner.type in {"identifier", "dotted_name", "shorthand_property_identifier_pattern"}:
            yield inner
        elif inner.type == "aliased_import":
            waiting += inner.children_by_field_name("alias")
        elif inner.type == "assignment_pattern":
            waiting += inner.children_by_field_name("left")
        elif inner.type.endswith(("_pattern", "_list", "_target")):
            waiting += code(inner)


def ancestors(node: Node) -> list[Node]:
    """A node itself, and those around it, the innermost first."""
    found = [node]
    while parent := found[-1].parent:
        found.append(parent)
    return found


def contains(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte < outer.end_byte
