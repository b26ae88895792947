"""Finds the definitions of a source file's symbols, by the names that bindings use, and what each assigns."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from haft.facts.literals.dialects import Family
from haft.facts.literals.expressions import dotted, without_types
from haft.facts.literals.members import members
from haft.syntax.grammar import Tree
from haft.syntax.rules import code, name
from haft.syntax.table import kinds

ASSIGNING = kinds(
    "assignment augmented_assignment operator_assignment assignment_expression augmented_assignment_expression"
    " assignment_statement compound_assignment_expr"
)
_LISTS = kinds(
    "pattern_list tuple_pattern list_pattern expression_list tuple list left_assignment_list right_assignment_list"
    " array array_pattern"
)
_DECLARING = kinds("variable_declarator field_declaration constant_declaration declaration event_field_declaration")
_WITH_A_VALUE = kinds(
    "pair field_definition public_field_definition const_item static_item property_declaration enum_assignment"
    " enumerator enum_member_declaration preproc_def"
)
_ENUMERATORS = kinds("enum_assignment enumerator enum_member_declaration")
_OPEN_IN_JAVASCRIPT = kinds("internal_module module enum_declaration")


class Assignment(NamedTuple):
    node: Node
    """The statement or the declarator."""
    value: Node | None
    """None if it is no expression, as for a function or the variable of a loop."""
    sign: str = ""
    """The `+` of `+=`."""
    type: str = ""
    scopes: tuple[str, ...] = ()
    """What may go before a name in its value to make that whole, the likeliest first."""
    iota: int | None = None
    may_repeat: bool = False
    """It is in a function."""


class Definitions:
    def __init__(self, tree: Tree, family: Family) -> None:
        self._table = tree.grammar.table
        self._family = family
        self.by_name: dict[str, list[Assignment]] = {}
        """A name that is only declared has none."""
        self.visited: set[int] = set()
        """The ids of the nodes that define something."""
        self.bodies: dict[int, str] = {}
        """By the id of the node that holds a symbol's members, the name of that symbol."""
        self.containers: set[str] = set()
        """The names that are given a value with members, such as an object."""
        self.unparsed: list[Node] = []
        self._search(tree.root, "", ("",))

    def _search(self, parent: Node, prefix: str, scopes: tuple[str, ...]) -> None:
        """It goes where `haft.syntax.symbols` goes, and also into enums, and objects under `as const`."""
        table = self._table
        keys: list[str] = []
        """Those of an object so far. A spread may override each."""
        for node in parent.named_children:
            kind = node.type
            if kind in {"pair", "shorthand_property_identifier"}:
                keys.append(name(node.child_by_field_name("key") or node).strip("'\""))
            if kind == "pair" and (key := node.child_by_field_name("key")) and key.type == "computed_property_name":
                self._override(prefix, keys, node)
            if kind in table.definitions or kind in _ENUMERATORS:
                self._define(node, prefix, scopes)
            elif kind == "const_declaration":
                self._define_constants(node)
            elif kind in table.wrappers or kind in table.groups or kind in table.indivisible:
                self._search(node, prefix, scopes)
            elif kind in table.unparsed:
                self.unparsed.append(node)
            elif parent.type == "object" and kind == "shorthand_property_identifier":
                self.by_name.setdefault(prefix + name(node), []).append(Assignment(node, node, scopes=scopes))
            elif parent.type == "object" and kind == "spread_element":
                self._override(prefix, keys, node)
            elif kind in {"as_expression", "satisfies_expression"} and parent.type == "export_statement":
                self._enter(node, without_types(node), f"{prefix}default.", scopes)

    def _define(self, node: Node, prefix: str, scopes: tuple[str, ...]) -> None:
        define = self._table.definitions.get(node.type)
        defined = list(define(node)) if define else [(name(node.child_by_field_name("name")), None)]
        given = _given(node, [own for own, _ in defined], self._family)
        if defined:
            # Only in Python does each link of a chain define a symbol.
            self.visited.update(link.id for link in (_chain(node) if self._family is Family.PYTHON else [node]))
        for (own, body), assignment in zip(defined, given, strict=True):
            if own:
                found = self.by_name.setdefault(prefix + own, [])
                found += [assignment._replace(scopes=scopes)] if assignment else []
            if own and assignment and assignment.value and not assignment.sign:
                self._define_members(prefix + own, assignment.value, scopes)
            if body := body or self._further_members(node, assignment):
                if own and body.type == "object":
                    self.containers.add(prefix + own)
                self._enter(node, body, f"{prefix}{own}." if own else prefix, scopes)

    def _define_members(self, owner: str, value: Node, scopes: tuple[str, ...]) -> None:
        if (found := members(value, self._family)) is None:
            return
        self.containers.add(owner)
        keys: list[str] = []
        for node, key, inner in found:
            if key is None or inner is None:
                self._override(f"{owner}.", keys, node)
                continue
            keys.append(key)
            self.by_name.setdefault(f"{owner}.{key}", []).append(Assignment(node, inner, scopes=scopes))
            self._define_members(f"{owner}.{key}", inner, scopes)

    def _override(self, prefix: str, keys: list[str], node: Node) -> None:
        """A spread or a computed key may replace each member before it. This empties `keys`."""
        while keys:
            self.by_name.get(prefix + keys.pop(), []).append(Assignment(node, None))

    def _define_constants(self, group: Node) -> None:
        """In Go a constant with no value repeats the one before it, with the next `iota`."""
        written = group
        for iota, node in enumerate(code(group)):
            written = node if node.child_by_field_name("value") else written
            names = [own for own, _ in self._table.definitions[node.type](node)]
            for own, assignment in zip(names, _given_in_go(node, names, written, iota), strict=True):
                self.by_name[own] = [assignment._replace(scopes=("",))] if assignment else []

    def _further_members(self, node: Node, assignment: Assignment | None) -> Node | None:
        if node.type == "enum_declaration":
            return node.child_by_field_name("body")
        if (
            self._family is Family.JAVASCRIPT
            and assignment
            and assignment.value
            and node.type != "assignment_expression"
        ):
            value = without_types(assignment.value)
            return value if value.type == "object" else None
        return None

    def _enter(self, node: Node, body: Node, prefix: str, scopes: tuple[str, ...]) -> None:
        self.bodies[body.id] = prefix.removesuffix(".")
        if self._family is Family.PYTHON:
            scopes = (prefix, "")
        elif self._family is Family.RUST:
            scopes = (prefix,) if node.type == "mod_item" else scopes
        elif self._family is not Family.JAVASCRIPT or node.type in _OPEN_IN_JAVASCRIPT:
            scopes = (prefix, *scopes)
        self._search(body, prefix, scopes)


def assigned(node: Node) -> Iterator[tuple[Node, Assignment]]:
    """Each target of an assignment, with what it gets."""
    links = _chain(node)
    for link in links:
        left, right = link.child_by_field_name("left"), links[-1].child_by_field_name("right")
        if left and right:
            yield from ((target, Assignment(link, value, _sign(link))) for target, value in _paired(left, right))


def is_inner_link(node: Node) -> bool:
    """Whether it is the `b = 1` of `a = b = 1`."""
    return node.parent is not None and node.parent.type == node.type and not _sign(node)


def _sign(assignment: Node) -> str:
    signs = [child.type for child in assignment.children if not child.is_named and child.type.endswith("=")]
    return "".join(signs[:1]).removesuffix("=")


def _chain(node: Node) -> list[Node]:
    links = [node]
    while (right := links[-1].child_by_field_name("right")) and right.type == node.type and not _sign(right):
        links.append(right)
    return links


def _paired(left: Node, right: Node | None) -> Iterator[tuple[Node, Node | None]]:
    if left.type in {"object_pattern", "pair_pattern", "list_splat_pattern", "rest_pattern", "rest_assignment"}:
        for inner in code(left):
            yield from _paired(inner, None)
    elif left.type in _LISTS:
        targets = code(left)
        values: list[Node | None] = list(code(right)) if right and right.type in _LISTS else []
        is_spread = any("splat" in each.type or "spread" in each.type for each in [*targets, *values] if each)
        if len(values) != len(targets) or is_spread:
            values = [None] * len(targets)
        for target, value in zip(targets, values, strict=True):
            yield from _paired(target, value)
    else:
        yield left, right


def _given(node: Node, names: list[str], family: Family) -> list[Assignment | None]:
    """What a definition gives each of its names. It is None for one that it only declares."""
    no_expression = Assignment(node, None)
    if node.type in ASSIGNING:
        by_target = {dotted(target): assignment for target, assignment in assigned(node)}
        if family is Family.JAVASCRIPT:
            return [next(iter(by_target.values()), None) for _ in names]
        return [by_target.get(own, no_expression) if by_target else None for own in names]
    if node.type == "var_spec":
        return _given_in_go(node, names, node, None)
    if node.type in _DECLARING:
        declared = _declared(node, family)
        # In C the type may be a definition too, and comes first.
        return [no_expression] * (len(names) - len(declared)) + declared[-len(names) :] if names else []
    if node.type in _WITH_A_VALUE:
        value = node.child_by_field_name("value")
        type = "" if family is Family.JAVASCRIPT else name(node.child_by_field_name("type"))
        is_declaration = not value and node.type.endswith("field_definition")
        return [None if is_declaration else Assignment(node, value, type=type) for _ in names]
    return [no_expression for _ in names]


def _declared(node: Node, family: Family) -> list[Assignment | None]:
    if family is Family.JAVASCRIPT:
        target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if not target or target.type != "identifier":
            return []
        return [value and Assignment(node, value)]
    holder = next((child for child in node.named_children if child.type == "variable_declaration"), node)
    type = name(holder.child_by_field_name("type"))
    if family is Family.CSHARP:
        declarators = [child for child in code(holder) if child.type == "variable_declarator"]
        return [Assignment(each, code(each)[-1], type=type) if len(code(each)) > 1 else None for each in declarators]
    found: list[Assignment | None] = []
    for position, child in enumerate(node.children):
        field = node.field_name_for_child(position)
        if field == "declarator":
            value = child.child_by_field_name("value")
            found.append(value and Assignment(child, value, type=type))
        elif field == "default_value" and found:
            found[-1] = Assignment(child, child, type=type)
    return found


def _given_in_go(node: Node, names: list[str], written: Node, iota: int | None) -> list[Assignment | None]:
    """`written` has the values. For a constant with none of its own, that is an earlier one of its group."""
    if not (values := written.child_by_field_name("value")):
        return [None for _ in names]
    own_names = [name(each) for each in node.children_by_field_name("name") if each.is_named]
    by_name = dict(zip(own_names, code(values), strict=True)) if len(own_names) == len(code(values)) else {}
    type = name(written.child_by_field_name("type"))
    return [Assignment(node, by_name.get(own), type=type, iota=iota) for own in names]
