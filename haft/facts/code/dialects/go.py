"""Go's calls and scopes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from haft.facts.code.dialects.dialect import TOP, Binder, Binding, Dialect, Wildcard, child, each, instance, kinds
from haft.facts.code.names import Name, split
from haft.facts.code.source import operands
from haft.facts.code.statements.go import path_of, specs

_LISTS = {"short_var_declaration": ("left", "right"), "var_spec": ("name", "value"), "const_spec": ("name", "value")}


class Own(Dialect):
    NAMES = kinds("identifier type_identifier package_identifier")
    MEMBERS = {"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")}
    WRAPPERS = {
        **each("parenthesized_expression parenthesized_type pointer_type", 0),
        **each("generic_type type_instantiation_expression", "type"),
        **each("index_expression unary_expression", "operand"),
    }
    CALLS = {"call_expression": "function", **each("type_conversion_expression composite_literal", "type")}
    BINDERS = {
        **dict.fromkeys(_LISTS),
        **each("parameter_declaration variadic_parameter_declaration", Binder("name")),
        **each("function_declaration type_spec", Binder("name")),
        "type_alias": Binder("name", "type"),
        "range_clause": Binder("left"),
        "receive_statement": Binder("left"),
        "type_switch_statement": Binder("alias", is_own_scope=True),
    }
    PATTERNS = {"expression_list": ""}
    SCOPES = kinds(
        "block function_declaration method_declaration func_literal function_type method_elem if_statement"
        " for_statement"
        " expression_switch_statement type_switch_statement expression_case type_case default_case communication_case"
    )

    def imported(self) -> Iterator[Binding]:
        for spec in specs(self.source):
            path = path_of(self.source, spec)
            packages = _package_names(path)
            alias = self.source.read(child(spec, "name"))
            for local in [alias] if alias else packages:
                yield Binding(local, TOP, 0, Name(split(path) or (path,)))
                # A target may start with the package's own name, whatever its path.
                for package in packages:
                    yield Binding(local, TOP, 0, Name((package,)), is_certain=False)

    def wildcards(self) -> Iterator[Wildcard]:
        for spec in specs(self.source):
            if self.source.read(child(spec, "name")) == ".":
                path = path_of(self.source, spec)
                for parts in (split(path), *((package,) for package in _package_names(path))):
                    yield Wildcard(Name(parts, wildcard=len(parts)), spec.start_byte)

    def bindings(self, node: Node) -> Iterator[Binding]:
        found = self._listed(node) if node.type in _LISTS else super().bindings(node)
        for binding in found:
            if node.type in ("parameter_declaration", "var_spec") and binding.value is None:
                yield instance(binding, child(node, "type"))._replace(is_hoisted=binding.scope == TOP)
            else:
                yield binding._replace(is_hoisted=binding.scope == TOP)

    def _listed(self, node: Node) -> Iterator[Binding]:
        left, right = _LISTS[node.type]
        names = operands(child(node, left)) if left == "left" else node.children_by_field_name(left)
        values = dict(enumerate(operands(child(node, right))))
        for index, name in enumerate(name for name in names if name.is_named):
            yield Binding(self.source.read(name), self.scope_of(node), node.end_byte, values.get(index))


def _package_names(path: str) -> list[str]:
    """A package has the name that its own files give it. By custom that is the end of its path, less some affixes."""
    steps = path.split("/")
    is_version = len(steps) > 1 and re.fullmatch(r"v\d+", steps[-1]) is not None
    last = re.sub(r"^go[-.]|[-.]go$|\.v\d+$", "", steps[-2] if is_version else steps[-1])
    names = [last.replace("-", "").replace(".", ""), last.rpartition("-")[2], *steps[-1:] * is_version]
    return list(dict.fromkeys(filter(None, names)))
