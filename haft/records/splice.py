"""The smallest edits to a person's record. Each raises RecordError if the record cannot take it."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import groupby

import yaml

from haft.records import adr_folders, binding_keys, rules
from haft.records.binding_keys import tidy_binding
from haft.records.compose import BINDINGS, Item, block, entries, is_laid_out, scalar
from haft.records.editor import Edit, Editor, Span, last_value
from haft.records.gohaft import footprint, with_structured_data
from haft.records.listed_files import Listed, listed_files
from haft.records.markdown import section_span
from haft.records.model import ANNEX


def set_value(content: bytes, key: str, value: str) -> bytes:
    return _set(Editor(content), key, scalar(value))


def _set(editor: Editor, key: str, text: str) -> bytes:
    if (node := editor.value(key)) is None:
        return editor.append_to_header(f"{key}: {text}\n")
    start, end = editor.span(node)
    if start == end:
        return editor.replace(start, end, f" {text}")
    # A block of text, as after `|`, takes in its last line end.
    return editor.replace(start, start + len(editor.text[start:end].rstrip("\n")), text)


def set_section(content: bytes, name: str, text: str, *, append: bool = False) -> bytes:
    """Replace or extend what stands under a heading, or add the section at the end."""
    editor = Editor(content)
    whole = editor.text
    if not (span := section_span(editor.prose(), name)):
        gap = "" if whole.endswith("\n\n") else "\n" if whole.endswith("\n") else "\n\n"
        return editor.replace(len(whole), len(whole), f"{gap}## {name}\n\n{text}\n")
    _, start, end = span
    if append and (old := whole[start:end].strip("\n")):
        text = f"{old}\n{text}"
    above = "\n" if whole[start - 1] == "\n" else "\n\n"
    below = "\n" if end == len(whole) else "\n\n"
    return editor.replace(start, end, above + text + below)


def add_to_list(content: bytes, key: str, items: Sequence[Item]) -> bytes:
    """Add items to a list in the header, in the style in which it is written."""
    editor = Editor(content)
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
    return _set(editor, key, _flow([*editor.header.texts(key), *items]))


def _place_in_order(editor: Editor, node: yaml.SequenceNode, item: str) -> int:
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
    editor = Editor(content)
    texts = editor.header.texts(key)
    if not any(map(unwanted, texts)):
        return content
    node = editor.value(key)
    if not isinstance(node, yaml.SequenceNode):
        return _set(editor, key, _flow([text for text in texts if not unwanted(text)]))
    items = [(editor.span(item), bool(text := item.value.strip()) and unwanted(text)) for item in node.value]
    if node.flow_style:
        return editor.apply(_with_separators(items))
    return editor.apply(Edit(*editor.lines_around(*span)) for span, goes in items if goes)


def remove_rule(content: bytes, rule_id: str, decision_id: str) -> bytes:
    editor = Editor(content)
    node, values = editor.value(rules.KEY), editor.header.fields.get(rules.KEY)
    if isinstance(node, yaml.MappingNode):
        return editor.replace(*_own_span(editor, node), "[]")
    if not isinstance(node, yaml.SequenceNode) or not isinstance(values, list):
        return content
    if editor.header.text("kind") == ANNEX:
        decision_id = adr_folders.lasting_name(editor.header.text("adr") or decision_id)
    goes = (rules.id_of(value, decision_id) == rule_id for value in values)
    items = list(zip((_own_span(editor, item) for item in node.value), goes, strict=True))
    if node.flow_style:
        return editor.apply(_with_separators(items))
    # An item's dash may stand on the line above its first key.
    return editor.apply(
        Edit(*editor.lines_around(_dash_before(editor, start), end)) for (start, end), goes in items if goes
    )


def _own_span(editor: Editor, node: yaml.Node) -> Span:
    return editor.span(node)[0], editor.span(last_value(node))[1]


def _dash_before(editor: Editor, position: int) -> int:
    before = editor.text[:position].rstrip()
    return len(before) - 1 if before.endswith("-") else position


def add_bindings(content: bytes, bindings: Sequence[str]) -> bytes:
    """Extend the line of the text that lists the bindings, if the record has one, and else the header."""
    editor = Editor(content)
    inline = [item for item in _listed(editor) if item.is_inline]
    keys = binding_keys.used(editor.header)
    if inline and not keys and not re.search(r"[\s,`]", "".join(bindings)):
        return editor.replace(inline[-1].end, inline[-1].end, "".join(f", {binding}" for binding in bindings))
    key = next((key for key in keys if editor.header.fields[key]), keys[0] if keys else BINDINGS)
    return add_to_list(content, key, [*_footprint(editor), *bindings])


def replace_bindings(content: bytes, replaced: Mapping[str, Sequence[str]]) -> bytes:
    """One binding for another is changed where it stands, so that two branches' moves seldom conflict."""
    editor, rest, edits = Editor(content), dict(replaced), []
    nodes = map(editor.value, binding_keys.used(editor.header))
    for item in (item for node in nodes if isinstance(node, yaml.SequenceNode) for item in node.value):
        if (text := item.value.strip()) and len(replaced.get(old := tidy_binding(text), ())) == 1:
            edits.append(Edit(*editor.span(item), scalar(replaced[old][0])))
            rest.pop(old, None)
    content = editor.apply(edits)
    added = list(dict.fromkeys(new for old, news in rest.items() for new in news if new != old))
    content = add_bindings(content, added) if added else content
    return remove_bindings(content, [old for old, news in rest.items() if old not in news])


def remove_bindings(content: bytes, bindings: Collection[str]) -> bytes:
    if not (gone := set(bindings)):
        return content
    editor = Editor(content)
    kept = [each for each in _footprint(editor) if tidy_binding(each) not in gone]
    for key in binding_keys.used(editor.header):
        content = remove_from_list(content, key, lambda text: tidy_binding(text) in gone)
    editor = Editor(content)
    edits: list[Edit] = []
    for lines, listed in groupby(_listed(editor), lambda item: item.lines):
        items = [((item.start, item.end), tidy_binding(item.binding) in gone) for item in listed]
        edits += [Edit(*lines)] if all(goes for _, goes in items) else _with_separators(items)
    editor = Editor(content := editor.apply(edits))
    # haft does not edit structured data. A list in the header, even an empty one, overrides its footprint.
    return _set(editor, BINDINGS, _flow(kept)) if _footprint(editor) else content


def _listed(editor: Editor) -> list[Listed]:
    return listed_files(editor.prose(keep_unclosed=True))


def _footprint(editor: Editor) -> tuple[str, ...]:
    if _listed(editor) or binding_keys.listed(editor.header):
        return ()
    return footprint(with_structured_data(editor.header, editor.text))


def _with_separators(items: Sequence[tuple[Span, bool]]) -> Iterator[Edit]:
    """Cuts the items that are marked, each with one of the commas beside it."""
    spans = [span for span, _ in items]
    last_kept = max((number for number, (_, goes) in enumerate(items) if not goes), default=-1)
    for number, ((start, end), goes) in enumerate(items):
        if goes and number < last_kept:
            yield Edit(start, spans[number + 1][0])
        elif goes:
            yield Edit(spans[number - 1][1] if number else start, end)


def _flow(value: Item | Sequence[Item]) -> str:
    if isinstance(value, str):
        return scalar(value)
    return f"{{{', '.join(entries(value))}}}" if isinstance(value, Mapping) else f"[{', '.join(map(_flow, value))}]"
