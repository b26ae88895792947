"""Cuts the text of a YAML mapping or list into its entries. A line of comment is an entry too."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import yaml

from haft.records.compose import Item, block
from haft.records.editor import last_value
from haft.records.header import Header, Node, split
from haft.records.model import RecordError

_COMMENT = re.compile(r""""(?:[^"\\]|\\.)*+"|(?<!\w)'(?:[^']|'')*+'|((?:^|[ \t]++)#.*)""", re.MULTILINE)
COMMENT = "\U0010ffff"
"""Starts a comment's key. It sorts after what the other side added, and so stays above its entry."""


class Part(NamedTuple):
    above: str
    """The blank lines before it."""
    text: str
    value: Node


class Parts(NamedTuple):
    entries: dict[str, Part]
    below: str
    head: str = ""
    """For a list, the line with its key."""
    indent: str | None = None
    """For a list, what its lines start with. Its entries are without that."""


def fields(text: str) -> Parts:
    """Raises RecordError if the text is not a mapping with a line for each key."""
    header, root = _parse(text)
    if root is None:
        return _with_comments({}, text)
    if root.flow_style:
        raise RecordError(1, "the header is in braces")
    nodes = {key.start_mark.line + 1: value for key, value in root.value}
    names = sorted(header.fields, key=header.line)
    if len(nodes) < len(root.value) or len(names) < sum(bool(value.value) for value in nodes.values()):
        raise RecordError(1, "a key is given twice")
    spans = [(header.line(name) - 2, nodes[header.line(name)]) for name in names]
    cut, below = _cut(lines_of(text), spans)
    return _with_comments(
        {name: Part(*part, header.fields[name]) for name, part in zip(names, cut, strict=True)}, below
    )


def items(name: str, field: Part | None) -> Parts:
    """The items of a field, in block style however they were written. A claim or a rule is known by its id."""
    if field is None:
        return Parts({}, "")
    header, root = _parse(field.text)
    assert root is not None
    node, lines = root.value[0][1], lines_of(field.text)
    values = field.value if isinstance(field.value, list) else list(header.texts(name))
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        first, indent = node.start_mark.line - 1, re.split(r"\S", lines[node.start_mark.line - 1])[0]
        dashes = [n for n in range(first, len(lines)) if re.match(rf"{indent}-\s", lines[n])]
        if len(dashes) != len(values):
            raise RecordError(1, "the items are indented unevenly")
        cut, below = _cut(lines, list(zip(dashes, node.value, strict=True)), 1)
        cut = [(re.sub(f"(?m)^{indent}", "", above), re.sub(f"(?m)^{indent}", "", text)) for above, text in cut]
        head = lines[0]
    else:
        cut, below, indent = [("", block([plain(value)], "")) for value in values], "", None
        head = f"{lines[0].partition(':')[0]}:{''.join(comments(field))}\n"
    seen = Counter[str]()
    entries = {_numbered(_identity(value), seen): Part(*part, value) for part, value in zip(cut, values, strict=True)}
    return _with_comments(entries, below)._replace(head=head, indent=indent)


def comments(part: Part) -> list[str]:
    """The comments in its text. A ` #` that was read as part of the value, as in an unquoted title, is none."""
    found = (match[1] for match in _COMMENT.finditer(part.text))
    return [each for each in found if each and not (isinstance(part.value, str) and each.strip() in part.value)]


def _with_comments(entries: dict[str, Part], below: str) -> Parts:
    found: dict[str, Part] = {}
    seen = Counter[str]()

    def take_comments(text: str) -> str:
        """Returns the blank lines after the last one."""
        blank: list[str] = []
        for line in lines_of(text):
            if line.isspace():
                blank.append(line)
            else:
                found[_numbered(COMMENT + line.strip(), seen)] = Part("".join(blank), line, "")
                blank = []
        return "".join(blank)

    for key, part in entries.items():
        found[key] = part._replace(above=take_comments(part.above))
    return Parts(found, take_comments(below))


def _numbered(key: str, seen: Counter[str]) -> str:
    """A key that comes again gets its count, after a character that no header has."""
    seen[key] += 1
    return key if seen[key] == 1 else f"{key}\x1f{seen[key]}"


def _identity(value: Node) -> str:
    return str(value.get("id") or value.get("claim") or sorted(value.items()) if isinstance(value, dict) else value)


def plain(value: Node) -> Item:
    """Raises RecordError for an item that haft cannot write again."""
    if isinstance(value, list):
        raise RecordError(1, "the list is nested")
    return value if isinstance(value, str) else {key: _texts(inner) for key, inner in value.items()}


def _texts(value: Node) -> str | list[str]:
    if isinstance(value, str):
        return value
    texts = [item for item in value if isinstance(item, str)]
    if isinstance(value, dict) or len(texts) < len(value):
        raise RecordError(1, "the list is nested")
    return texts


def _parse(text: str) -> tuple[Header, yaml.MappingNode | None]:
    header = split(f"---\n{text}---\n")[0]
    assert header is not None
    root = yaml.compose(header.source, Loader=yaml.CBaseLoader)
    return header, root if isinstance(root, yaml.MappingNode) else None


def lines_of(text: str) -> list[str]:
    return re.findall(r".*\n", text)


def _cut(lines: list[str], spans: Sequence[tuple[int, yaml.Node]], done: int = 0) -> tuple[list[tuple[str, str]], str]:
    """What is above each entry and its own lines, then what is left. A node counts the `---` line too."""
    cut = []
    for (start, node), limit in zip(spans, [*(start for start, _ in spans[1:]), len(lines)], strict=False):
        mark = last_value(node).end_mark
        end, own_end = limit, max(start + 1, mark.line - (not mark.column))
        while end > own_end and lines[end - 1].strip()[:1] in {"", "#"}:
            end -= 1
        cut.append(("".join(lines[done:start]), "".join(lines[start:end])))
        done = end
    return cut, "".join(lines[done:])
