"""Ruby's `require`, `require_relative`, `load` and `autoload`."""

from collections.abc import Iterator

from haft.facts.code.model import Import
from haft.facts.code.source import Source, operands
from haft.facts.code.statements.reading import Reading, doubts_at, in_order

_LOADERS = (b"require", b"require_relative", b"load", b"autoload")


def read(source: Source) -> Reading:
    return Reading(in_order(_imports(source)), doubts_at(source, _LOADERS, rb"""\w+[ \t(]*['":%]"""))


def _imports(source: Source) -> Iterator[Import]:
    """The module of `require_relative` starts with `./` or `../`."""
    for loader in _LOADERS:
        for token in source.nodes(loader):
            call = token.parent
            if call is None or call.child_by_field_name("method") != token:
                continue
            receiver = call.child_by_field_name("receiver")
            if receiver is not None and loader != b"autoload" and source.read(receiver).lstrip(":") != "Kernel":
                continue
            index = 1 if loader == b"autoload" else 0
            arguments = operands(call.child_by_field_name("arguments"))
            if len(arguments) <= index or arguments[index].type != "string":
                continue
            parts = operands(arguments[index])
            if [part.type for part in parts] == ["string_content"]:
                module = source.read(parts[0])
                if loader == b"require_relative" and not module.startswith(("./", "../", "/")):
                    module = f"./{module}"
                yield Import(source.line(call.start_byte), module)
