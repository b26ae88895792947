"""Python's calls and scopes."""

import builtins
import re
import sys
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from haft.facts.code.dialects.dialect import Binder, Binding, Dialect, Scope, Wildcard, child, each, kinds, scope
from haft.facts.code.names import RESULT, Name, split
from haft.facts.code.source import operands
from haft.facts.code.statements import python as statements

_COMPREHENSIONS = kinds("list_comprehension set_comprehension dictionary_comprehension generator_expression")
_FUNCTIONS = kinds("function_definition lambda")
_UNCONDITIONAL = kinds("expression_statement block decorated_definition assignment module")
_LOADERS = ("importlib.import_module", "import_module")


class Own(Dialect):
    MEMBERS = {"attribute": ("object", "attribute")}
    # The grammar reads `[*a.b()]` as if the star were on `a`.
    WRAPPERS = each("parenthesized_expression list_splat type", 0) | {
        "assignment": "right",
        "named_expression": "value",
    }
    CALLS = {"call": "function", "decorator": 0}
    BINDERS = {
        **each("import_statement import_from_statement parameters lambda_parameters as_pattern", None),
        **each("function_definition class_definition", Binder("name")),
        **each("for_statement for_in_clause", Binder("left")),
        "assignment": Binder("left", "right"),
        "named_expression": Binder("name", "value"),
        "case_clause": Binder(0),
    }
    PATTERNS = (
        each("pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern tuple list", "")
        | each("as_pattern_target typed_parameter case_pattern splat_pattern union_pattern", "")
        | each("default_parameter typed_default_parameter", "name")
    )
    SCOPES = _FUNCTIONS | _COMPREHENSIONS | {"class_definition"}
    FUNCTIONS = _FUNCTIONS
    GLOBALS = (("builtins",), ("__builtins__",))
    IMPORT_WORDS = ("import",)

    def wildcards(self) -> Iterator[Wildcard]:
        for found in re.finditer(rb"import[ \t\\\n]*\*", self.source.text):
            token = self.source.node_at(found.end() - 1, found.end())
            for statement in () if token is None else self.source.ancestors(token):
                if statement.type == "import_from_statement":
                    module = next(statements.clauses(self.source, statement)).module
                    parts = split(module)
                    name = Name(parts, _origin(module), len(parts), wildcard=len(parts) or 1)
                    yield Wildcard(name, statement.start_byte)

    def callee(self, node: Node) -> Node | None:
        callee = super().callee(node)
        # In `@a()` the decorator is what the call gives back.
        return None if node.type == "decorator" and callee is not None and callee.type == "call" else callee

    def calls_alone(self, token: Node) -> bool:
        """In Python 2 these two are statements."""
        return token.type in ("print", "exec")

    def module_of(self, node: Node) -> Name | None:
        if node.type != "call" or (function := child(node, "function")) is None:
            return None
        if not self.source.text.endswith((b"import_module", b"__import__"), 0, function.end_byte):
            return None
        module = statements.module_loaded_by(self.source, node)
        if not module or not (parts := split(module)):
            return None
        return Name(parts if self.source.read(function) in _LOADERS else parts[:1])

    def may_bind_before_dot(self, at: int) -> bool:
        """`import a.b` binds `a`."""
        text = self.source.text
        before = text[max(at - 200, 0) : at].replace(b"\\\n", b"").rpartition(b"\n")[2]
        return b"import" in before

    def scopes_around(self, node: Node) -> Iterator[Node]:
        is_innermost = True
        for around in super().scopes_around(node):
            # Defaults and base classes are worked out in the scope outside, and methods do not see their class's names.
            body = None if around.type in _COMPREHENSIONS else child(around, "body")
            if body is not None and node.start_byte < body.start_byte:
                continue
            if is_innermost or around.type != "class_definition":
                yield around
            is_innermost = False

    def bindings(self, node: Node) -> Iterator[Binding]:
        if node.type in ("parameters", "lambda_parameters"):
            yield from self._parameters(node)
            return
        scopes = self.scopes_around(node)
        if node.type == "named_expression":
            scopes = (around for around in scopes if around.type not in _COMPREHENSIONS)
        around = next(scopes, None)
        is_local = around is not None and around.type != "class_definition"
        is_certain = self._is_unconditional(node, around)
        for binding in self._declared(node):
            if around is not None and (scope(around), binding.name) in self._outer_names:
                yield binding._replace(scope=None, is_certain=False)
            else:
                yield binding._replace(scope=scope(around), is_hoisted=is_local, is_certain=is_certain)

    def _declared(self, node: Node) -> Iterator[Binding]:
        if node.type in statements.STATEMENTS:
            yield from self._imports(node)
        elif node.type == "as_pattern":
            value, pattern = operands(node)[0], operands(node)[-1]
            # A context manager that is made on the spot gives itself, as a rule.
            for name in self.names_in(pattern):
                yield Binding(name, None, node.end_byte, value if value.type == "call" else None)
        elif node.type != "assignment" or child(node, "right") is not None:
            yield from super().bindings(node)

    def _imports(self, statement: Node) -> Iterator[Binding]:
        for module, name, alias in statements.clauses(self.source, statement):
            parts = split(module)
            if not name:
                value = Name(parts if alias else parts[:1])
                yield Binding(alias or parts[0], None, statement.end_byte, value)
            elif name != "*":
                is_taken = name in vars(builtins) or name in sys.stdlib_module_names
                is_short = not is_taken or parts[:1] == (name,)
                value = Name((*parts, name), _origin(module), len(parts), is_short)
                yield Binding(alias or name, None, statement.end_byte, value)

    def _parameters(self, node: Node) -> Iterator[Binding]:
        for parameter in operands(node):
            default, annotation = child(parameter, "value"), child(parameter, "type")
            for name in self.names_in(parameter):
                binding = Binding(name, scope(node.parent), node.end_byte, default, is_hoisted=True)
                yield binding
                if annotation is not None:
                    yield binding._replace(value=annotation, members=(RESULT,), is_certain=False)

    def _is_unconditional(self, node: Node, around: Node | None) -> bool:
        if node.type in ("for_statement", "case_clause"):
            return False
        return next((each for each in self.source.ancestors(node) if each.type not in _UNCONDITIONAL), None) == around

    @cached_property
    def _outer_names(self) -> set[tuple[Scope, str]]:
        """Those that a scope declares `global` or `nonlocal`."""
        keywords = (token for word in (b"global", b"nonlocal") for token in self.source.nodes(word))
        declarations = [token.parent for token in keywords if token.parent and not token.is_named]
        return {(self.scope_of(each), self.source.read(name)) for each in declarations for name in operands(each)}


def _origin(module: str) -> str:
    return module if module.startswith(".") else ""
