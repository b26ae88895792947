"""The smallest edits to a person's record. Every other byte stays as it was."""

import codecs
import re
from collections.abc import Callable, Mapping, Sequence

import yaml

from haft.records.compose import BINDINGS, Item, block, entries, is_laid_out, scalar
from haft.records.decision import tidy_binding
from haft.records.gohaft import with_structured_data
from haft.records.header import Header, split
from haft.records.listed_files import Listed, listed_files
from haft.records.markdown import prose, section_span
from haft.records.text import decode

_LINE_END = re.compile(r"\r\n|\r|\n")


class _Editor:
    """Takes positions in the text as it is read, and edits the text as it is stored."""

    def __init__(self, content: bytes) -> None:
        self._bom = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        self._stored = content.decode("utf-8-sig")
        self.text = decode(content)
        header, self.body_start = split(self.text)
        self.header = header or Header({}, "", {})

    def replace(self, start: int, end: int, new: str) -> bytes:
        first_end = _LINE_END.search(self._stored)
        new = new.replace("\n", first_end[0] if first_end else "\n")
        start, end = (_carry(position, self.text, self._stored) for position in (start, end))
        return self._bom + (self._stored[:start] + new + self._stored[end:]).encode()

    def value(self, key: str) -> yaml.Node | None:
        """The YAML node under a key of the header."""
        if key not in self.header.fields or not (root := yaml.compose(self.header.source, Loader=yaml.CBaseLoader)):
            return None
        pairs = root.value
        node: yaml.Node = next(value for name, value in pairs if name.start_mark.line + 1 == self.header.line(key))
        return node

    def span(self, node: yaml.Node) -> tuple[int, int]:
        source = self.header.source
        return self._place(node.start_mark.index, source), self._place(node.end_mark.index, source)

    def _place(self, position: int, source: str) -> int:
        """The YAML has two spaces for each tab that a line starts with."""
        start = source.rfind("\n", 0, position) + 1
        line = self.text[_carry(start, source, self.text) :][:40]
        return _carry(max(position - (len(line) - len(line.lstrip("\t"))), start), source, self.text)

    def lines_around(self, start: int, end: int) -> tuple[int, int]:
        return self.text.rfind("\n", 0, start) + 1, self.text.find("\n", max(start, end - 1)) + 1 or len(self.text)

    def listed(self) -> list[Listed]:
        return listed_files("\n" * self.body_start + prose(self.text[self.body_start :], keep_unclosed=True))

    def append_to_header(self, lines: str) -> bytes:
        if not self.body_start:
            return self.replace(0, 0, f"---\n{lines}---\n")
        closing = self.text.rfind("\n", 0, self.body_start) + 1
        return self.replace(closing, closing, lines)


def _carry(position: int, text: str, other: str) -> int:
    """The same line and column in another spelling of a text."""
    line, column = text.count("\n", 0, position), position - text.rfind("\n", 0, position) - 1
    ends = [(0, 0), *(found.span() for found in _LINE_END.finditer(other)), (len(other), len(other))]
    return min(ends[line][1] + column, ends[line + 1][0])


def set_value(content: bytes, key: str, value: str) -> bytes:
    editor = _Editor(content)
    if (node := editor.value(key)) is None:
        return editor.append_to_header(f"{key}: {scalar(value)}\n")
    start, end = editor.span(node)
    return editor.replace(start, end, scalar(value) if start < end else f" {scalar(value)}")


def set_section(content: bytes, name: str, text: str, *, append: bool = False) -> bytes:
    """Replace or extend what stands under a heading, or add the section at the end."""
    editor = _Editor(content)
    whole = editor.text
    if not (span := section_span("\n" * editor.body_start + prose(whole[editor.body_start :]), name)):
        gap = "" if whole.endswith("\n\n") else "\n" if whole.endswith("\n") else "\n\n"
        return editor.replace(len(whole), len(whole), f"{gap}## {name}\n\n{text}\n")
    old = whole[span[1] : span[2]].strip("\n")
    lead = "\n" * (whole[span[1] - 1] != "\n") + "\n" + f"{old}\n" * bool(append and old)
    return editor.replace(span[1], span[2], f"{lead}{text}\n" + "\n" * (span[2] < len(whole)))


def add_to_list(content: bytes, key: str, items: Sequence[Item]) -> bytes:
    """Add items to a list in the header, in the style in which it is written."""
    editor = _Editor(content)
    node = editor.value(key)
    gap = "\n" if key == BINDINGS and is_laid_out(editor.header) else ""
    if node is None:
        return editor.append_to_header(f"{key}:\n{block(items, '  ')}")
    start, end = editor.span(node)
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        lines = block(items, editor.text[editor.lines_around(start, end)[0] : start], gap)
        if isinstance(items[0], str) and (line_start := _place_in_order(editor, node, items[0])):
            return editor.replace(line_start, line_start, lines + gap)
        line_end = editor.lines_around(*editor.span(last_value(node)))[1]
        return editor.replace(line_end, line_end, gap + lines)
    if isinstance(node, yaml.SequenceNode) and node.value:
        end = editor.span(node.value[-1])[1]
        return editor.replace(end, end, "".join(f", {_flow(item)}" for item in items))
    if start == end:
        line_end = editor.lines_around(start, end)[1]
        return editor.replace(line_end, line_end, block(items, "  ", gap))
    return editor.replace(start, end, _flow([*editor.header.texts(key), *items]))


def last_value(node: yaml.Node) -> yaml.Node:
    """A block ends where the next key starts, so it is the last value in it that tells where its text ends."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1] if isinstance(node, yaml.SequenceNode) else node.value[-1][1]
    return node


def _place_in_order(editor: _Editor, node: yaml.SequenceNode, item: str) -> int:
    """Where an item goes in a list that haft laid out, or 0 for its end. Two additions at the end always conflict."""
    for other in node.value if is_laid_out(editor.header) else ():
        start = editor.span(other)[0]
        line_start, line_end = editor.lines_around(start, start)
        above = editor.text[editor.lines_around(line_start - 1, line_start)[0] : line_start]
        is_plain = "#" not in above and editor.text[line_start:start].strip() == "-"
        if is_plain and editor.text[start:line_end] > scalar(item):
            return line_start
    return 0


def remove_from_list(content: bytes, key: str, unwanted: Callable[[str], bool]) -> bytes:
    while any(map(unwanted, (editor := _Editor(content)).header.texts(key))):
        node = editor.value(key)
        assert node is not None
        if not isinstance(node, yaml.SequenceNode):
            return editor.replace(*editor.span(node), _flow([t for t in editor.header.texts(key) if not unwanted(t)]))
        spans = [editor.span(item) for item in node.value]
        index = next(n for n, item in enumerate(node.value) if item.value.strip() and unwanted(item.value.strip()))
        cut = _with_separator(spans, index) if node.flow_style else editor.lines_around(*spans[index])
        content = editor.replace(*cut, "")
    return content


def add_bindings(content: bytes, bindings: Sequence[str]) -> bytes:
    """Extend the Go haft's `**Affected files:**` line if the record has one, and else the header."""
    editor = _Editor(content)
    listed = editor.listed()
    inline = [item for item in listed if item.inline]
    if not listed and not editor.header.texts(BINDINGS):
        # Version 9's footprint counts only while there are no other bindings, so it has to come along.
        bindings = [*with_structured_data(editor.header, editor.text).texts("structured_files"), *bindings]
    if inline and BINDINGS not in editor.header.fields and not re.search(r"[\s,`]", "".join(bindings)):
        return editor.replace(inline[-1].end, inline[-1].end, "".join(f", {binding}" for binding in bindings))
    return add_to_list(content, BINDINGS, bindings)


def replace_bindings(content: bytes, replaced: Mapping[str, Sequence[str]]) -> bytes:
    """One binding for another is changed where it stands, so that two branches' moves seldom conflict."""
    rest = dict(replaced)
    for old, news in replaced.items():
        editor = _Editor(content)
        node = editor.value(BINDINGS)
        items = node.value if isinstance(node, yaml.SequenceNode) and len(news) == 1 else []
        if item := next(
            (item for item in items if item.value.strip() and tidy_binding(item.value.strip()) == old), None
        ):
            content = editor.replace(*editor.span(item), scalar(rest.pop(old)[0]))
    added = list(dict.fromkeys(new for old, news in rest.items() for new in news if new != old))
    content = add_bindings(content, added) if added else content
    return remove_bindings(content, [old for old, news in rest.items() if old not in news])


def remove_bindings(content: bytes, bindings: Sequence[str]) -> bytes:
    content = remove_from_list(content, BINDINGS, lambda text: tidy_binding(text) in bindings)
    while True:
        editor = _Editor(content)
        listed = editor.listed()
        item = next((item for item in listed if tidy_binding(item.binding) in bindings), None)
        if item is None:
            return content
        line = editor.lines_around(item.start, item.end)
        spans = [(other.start, other.end) for other in listed if other.inline and other.label == item.label]
        cut = _with_separator(spans, spans.index((item.start, item.end))) if len(spans) > 1 else line
        content = editor.replace(*cut, "")


def _with_separator(spans: Sequence[tuple[int, int]], index: int) -> tuple[int, int]:
    """An item's span together with one of the commas beside it."""
    if index + 1 < len(spans):
        return spans[index][0], spans[index + 1][0]
    return (spans[index - 1][1], spans[index][1]) if index else spans[index]


def _flow(value: Item | Sequence[Item]) -> str:
    if isinstance(value, str):
        return scalar(value)
    return f"{{{', '.join(entries(value))}}}" if isinstance(value, dict) else f"[{', '.join(map(_flow, value))}]"
