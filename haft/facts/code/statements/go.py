"""Go's `import`."""

from collections.abc import Iterator

from tree_sitter import Node

from haft.facts.code.model import Import
from haft.facts.code.source import Source, operands
from haft.facts.code.statements.reading import Reading, doubts_at, in_order


def read(source: Source) -> Reading:
    found = (Import(source.line(spec.start_byte), path_of(source, spec)) for spec in specs(source))
    clause = next((token.parent for token in source.nodes(b"package") if token.type == "package"), None)
    package = source.read(operands(clause)[0]) if clause else ""
    return Reading(in_order(found), doubts_at(source, [b"import"], rb"""import\s*(?:[\w.]+\s*)?[("`]"""), package)


def specs(source: Source) -> Iterator[Node]:
    for token in source.nodes(b"import"):
        if token.type == "import":
            for child in operands(token.parent):
                yield from operands(child) if child.type == "import_spec_list" else [child]


def path_of(source: Source, spec: Node) -> str:
    return source.read(spec.child_by_field_name("path"))[1:-1]
