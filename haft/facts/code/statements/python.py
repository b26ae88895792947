"""Python's `import` and `from`, and the functions that import a module by its name."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from haft.facts.code.model import Import
from haft.facts.code.source import Source, operands
from haft.facts.code.statements.reading import Reading, doubts_at, in_order
from haft.facts.code.text import offsets
lazy from haft.facts.code.call_search import Search
lazy from haft.facts.code.meanings import Meanings
lazy from haft.facts.code.names import target

STATEMENTS = frozenset({"import_statement", "import_from_statement", "future_import_statement"})
_LOADERS = (b"import_module", b"__import__")
_OF_IMPORTLIB = ("name", "package")
_OF_BUILTIN = ("name", "globals", "locals", "fromlist", "level")


class Clause(NamedTuple):
    """`import module as alias`, or `from module import name as alias`."""

    module: str
    name: str
    alias: str


def read(source: Source) -> Reading:
    found = [*_statements(source), *_dynamic(source)]
    return Reading(in_order(found), doubts_at(source, (b"import", *_LOADERS), b""))


def clauses(source: Source, statement: Node) -> Iterator[Clause]:
    module = "__future__" if statement.type == "future_import_statement" else ""
    module = module or _dotted(source, statement.child_by_field_name("module_name"))
    if any(child.type == "wildcard_import" for child in statement.named_children):
        yield Clause(module, "*", "")
    for each in statement.children_by_field_name("name"):
        name = _dotted(source, each.child_by_field_name("name") or each)
        alias = source.read(each.child_by_field_name("alias"))
        yield Clause(module, name, alias) if module else Clause(name, "", alias)


def _statements(source: Source) -> Iterator[Import]:
    for statement in statement_nodes(source):
        line = source.line(statement.start_byte)
        listed = list(clauses(source, statement))
        if statement.type == "import_statement":
            yield from (Import(line, clause.module) for clause in listed)
        elif listed:
            yield Import(line, listed[0].module, tuple(clause.name for clause in listed))


def statement_nodes(source: Source) -> Iterator[Node]:
    for at in offsets(source.text, b"import"):
        # In a lazy import the tree has the keyword elsewhere, so the node here may be the statement or its first name.
        node = source.node_at(at, at + len(b"import"))
        if node is not None and node.type == "import":
            node = node.parent
        if node is not None and node.type in STATEMENTS:
            yield node


def _dotted(source: Source, node: Node | None) -> str:
    return "".join(source.read(node).replace("\\", "").split())


def _dynamic(source: Source) -> Iterator[Import]:
    if not any(loader in source.text for loader in _LOADERS):
        return
    meanings = Meanings(source)
    for loader in ("import_module", "__import__", "importlib.import_module", "importlib.__import__"):
        for call in Search(meanings, target(loader)).calls():
            if call.node and (found := _loaded_by(source, call.node, loader.endswith("__import__"))):
                yield found


def _loaded_by(source: Source, call: Node, is_builtin: bool) -> Import | None:
    arguments = _arguments(source, call, _OF_BUILTIN if is_builtin else _OF_IMPORTLIB)
    module = literal(source, arguments.get("name"))
    line = source.line(call.start_byte)
    if module is None:
        return None
    if is_builtin:
        level = source.read(arguments.get("level"))
        dots = "." * int(level) if len(level) == 1 and level.isdecimal() else ""
        names = (literal(source, each) for each in operands(arguments.get("fromlist")))
        return Import(line, dots + module, tuple(filter(None, names))) if dots or module else None
    if not module.startswith("."):
        return Import(line, module) if module else None
    if (package := literal(source, arguments.get("package"))) is None:
        is_own_package = source.read(arguments.get("package")) in ("__package__", "__name__", "__spec__.parent")
        return Import(line, module) if is_own_package else None
    rest = module.lstrip(".")
    base = package.rsplit(".", len(module) - len(rest) - 1)[0]
    return Import(line, f"{base}.{rest}".rstrip("."))


def _arguments(source: Source, call: Node, parameters: tuple[str, ...]) -> dict[str, Node | None]:
    given = operands(call.child_by_field_name("arguments"))
    positional = [each for each in given if each.type != "keyword_argument"]
    arguments: dict[str, Node | None] = dict(zip(parameters, positional, strict=False))
    for each in given:
        if each.type == "keyword_argument":
            arguments[source.read(each.child_by_field_name("name"))] = each.child_by_field_name("value")
    return arguments


def module_loaded_by(source: Source, call: Node) -> str | None:
    """The first argument, if it is a literal."""
    return literal(source, _arguments(source, call, _OF_IMPORTLIB).get("name"))


def literal(source: Source, node: Node | None) -> str | None:
    """The value of a string, or of adjacent ones, with nothing put into it."""
    if node is None or node.type not in ("string", "concatenated_string"):
        return None
    strings = [node] if node.type == "string" else operands(node)
    parts = [part for string in strings for part in operands(string)[1:-1]]
    return "".join(map(source.read, parts)) if all(part.type == "string_content" for part in parts) else None
