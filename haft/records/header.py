"""A record's YAML header, read as text alone: a typed loader would turn `0123456` or `no` into something else."""

import re
from collections.abc import Collection
from functools import lru_cache
lazy import json
lazy from difflib import get_close_matches
lazy from unicodedata import normalize

import yaml
from msgspec import Struct

from haft.records import commas, dates, gohaft_text
from haft.records.late_pattern import late_pattern
from haft.records.markdown import header_span, line_at
from haft.records.model import SIZE_LIMIT, ParseFault, RecordError

type Node = str | list[Node] | dict[str, Node]

_DEEPEST = 32
_MOST_KEYS = 1000
_NULLS = frozenset({"~", "null", "Null", "NULL"})
_QUOTES = frozenset("\"'")
_EXACT = (["rules"], ["violations"])
"""Below these keys, a value in quotes keeps the spaces at its ends."""
_PLAIN_TITLE = late_pattern(r"^(title):[ \t]++(?![|>][-+]?[ \t]*$|# )(.+)$(?!\n[ \t]+[^\s#])", re.MULTILINE)
_QUOTED = late_pattern(r"""("(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')(?:[ \t]+#.*|[ \t]*)""")
_BARE_GLOB = late_pattern(r"^([ \t]*+- ++)(\*[^\s*./]*+[*./]\S*)", re.MULTILINE)
_SPACING = late_pattern(r"^[-\xa0 ]*+(?:\w++:[\xa0 ]++)?", re.MULTILINE)
_LEADING_TABS = late_pattern(r"^\t+", re.MULTILINE)


class Header(Struct, frozen=True):
    fields: dict[str, Node]
    source: str
    """The header as valid YAML. It has the file's lines, from the first on."""
    lines: dict[str, int]

    def line(self, key: str, value: str = "") -> int:
        """The line of a key, or of some text in its value."""
        start = self.lines.get(key, 1)
        below = self.source.split("\n")[start - 1 :] if value else []
        return next((number for number, line in enumerate(below, start) if value in line), start)

    def text(self, key: str) -> str:
        value = self.fields.get(key, "")
        if not isinstance(value, str):
            raise RecordError(self.line(key), f"{key} should be one value, not a list or a mapping")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of values, which may also be written on one line with commas."""
        value = self.fields.get(key)
        if not value:
            return ()
        items = commas.split(value) if isinstance(value, str) else value
        texts = [item for item in items if isinstance(item, str)]
        if isinstance(items, dict) or len(texts) != len(items):
            raise RecordError(self.line(key), f"{key} should be a list of plain values; quote any with a colon")
        return tuple(filter(None, texts))

    def links(self, *relations: str) -> tuple[str, ...]:
        """The ids under `links` that have one of these relations, or any.

        A link is `{type, ref}` or `{relation, target}`, in any record.
        """
        links = self.mappings("links", "ref")
        chosen = [link for link in links if not relations or link.get("type", link.get("relation")) in relations]
        return tuple(filter(None, (link.get("ref") or link.get("target") for link in chosen)))

    def mappings(self, key: str, plain_key: str, plain: Collection[str] = ()) -> list[dict[str, str]]:
        """A list of mappings, in which a plain item is short for `{plain_key: item}`.

        The `plain` keys have to have one value. Other keys that do not are passed over.
        """
        value = self.fields.get(key) or []
        found = []
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, list):
                raise RecordError(self.line(key), f"{key} should not hold a further list")
            fields = {plain_key: item} if isinstance(item, str) else item
            for name, inner in fields.items():
                if not isinstance(inner, str) and (name in plain or item is value):
                    raise RecordError(
                        self.line(key, name), f"{key} should be a list, and {name} one value in an item of it"
                    )
            found.append({name: text for name, text in fields.items() if isinstance(text, str)})
        return found

    def time(self, key: str, *, end_of_day: bool = False, text: str | None = None) -> int | None:
        """The date under a key, or one that stands somewhere in its value."""
        text = self.text(key) if text is None else text
        try:
            return dates.parse(text, end_of_day=end_of_day) if text else None
        except ValueError as error:
            raise RecordError(self.line(key, text), f"{key}: {error}; write it as YYYY-MM-DD") from None

    def misspellings(self, known: Collection[str]) -> list[ParseFault]:
        return [
            ParseFault(self.line(key), f'the key "{key}" is not read; did you mean "{meant}"?')
            for key in self.fields
            if key not in known and (meant := resembled(key, known))
        ]


NO_HEADER = Header({}, "", {})


def resembled(word: str, known: Collection[str]) -> str:
    """The known word that this looks like a slip for, or ""."""
    return _closest(word[:60], frozenset(known))


@lru_cache(maxsize=256)
def _closest(word: str, known: frozenset[str]) -> str:
    """A team's own key is usually in every one of its records."""
    return next(iter(get_close_matches(normalize("NFKC", word), sorted(known), n=1, cutoff=0.82)), "")


def possible_ids(text: str) -> tuple[str, ...]:
    """In a header that cannot be read, every word may be an id. Those that are no record's do no harm."""
    return tuple(dict.fromkeys(re.findall(r"""[^\s"',:\[\]{}]+""", text)))


def split(text: str) -> tuple[Header | None, int]:
    """A file's header, if it has one, and where its body starts."""
    start, end, body = header_span(text)
    if not start:
        return None, 0
    if not end:
        raise RecordError(line_at(text, start - 1), "the header has no closing `---` line")
    source = "\n" * text.count("\n", 0, start) + _as_yaml(text[start:end])
    try:
        return _load(source), body
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        line = line_at(source, mark.index) if mark else 1
        raise RecordError(line, f"the header is not YAML ({error.problem}); check the indent and quotes") from None
    except yaml.reader.ReaderError as error:
        line = source.encode()[: error.position].count(b"\n") + 1
        raise RecordError(line, "the header holds a control character") from None


def _as_yaml(source: str) -> str:
    """Mend, line for line, what has one clear meaning though YAML would refuse it or cut it short."""
    if not source.isascii():
        # YAML ends a line at these too, and then its lines would not be the file's.
        source = source.replace("\x85", " ").replace("\u2028", " ").replace("\u2029", " ")
        source = _SPACING.sub(lambda spacing: spacing[0].replace("\xa0", " "), source)
    if "\t" in source:
        source = _LEADING_TABS.sub(lambda tabs: "  " * len(tabs[0]), source)
    if "*" in source:
        source = _BARE_GLOB.sub(lambda item: item[1] + quote(item[2]), source)
    if unquoted := gohaft_text.unquoted_fields(source):
        return unquoted.sub(lambda field: _quote_field(field, field[2]), source)
    return _PLAIN_TITLE.sub(lambda field: _quote_field(field, field[2].partition(" # ")[0]), source)


def _quote_field(field: re.Match[str], value: str) -> str:
    if _QUOTED.fullmatch(field[2]):
        return field[0]
    return f"{field[1]}: {quote(value.strip())}" + "\n" * field[0].count("\n")


def quote(text: str) -> str:
    """A YAML scalar on one line that reads back as this text."""
    quoted = json.dumps(text, ensure_ascii=False)
    return quoted if quoted.isprintable() else "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)


def _load(source: str) -> Header:
    """Build the values from libyaml's events, which is what lets depth and aliases be limited."""
    key_lines: list[int] = []
    lines: dict[str, int] = {}
    anchors: dict[str, tuple[Node, int]] = {}
    outer: list[tuple[list[Node], yaml.CollectionStartEvent, int]] = []
    items: list[Node] = []
    size = 0
    for event in iter(yaml.CBaseLoader(source).get_event, None):
        if type(event) is yaml.ScalarEvent:
            text = "" if event.value in _NULLS and not event.style else event.value.strip()
            if event.style in _QUOTES and len(outer) > 1 and outer[1][0][-1:] in _EXACT:
                text = event.value
            if len(outer) == 1 and not len(items) % 2:
                key_lines.append(_line(event))
            if event.anchor:
                _anchor(anchors, event, text, len(text) + 1)
            items.append(text)
            size += len(text) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(outer) >= _DEEPEST:
                raise RecordError(_line(event), f"the header nests more than {_DEEPEST} deep")
            outer.append((items, event, size))
            items = []
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            above, start, size_before = outer.pop()
            above.append(_mapping(items, source, start) if isinstance(start, yaml.MappingStartEvent) else items)
            if not outer and isinstance(start, yaml.MappingStartEvent):
                lines = _key_lines(items, key_lines)
            items = above
            if start.anchor:
                _anchor(anchors, start, items[-1], size - size_before)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor is None or event.anchor not in anchors:
                raise RecordError(_line(event), "a value that starts with * needs quotes")
            items.append(anchors[event.anchor][0])
            size += anchors[event.anchor][1]
            if size > SIZE_LIMIT:
                raise RecordError(_line(event), "the header's aliases expand to more than 1 MiB")
    fields = items[0] if items else {}
    if not isinstance(fields, dict) or len(items) > 1:
        raise RecordError(2, "the header should be `key: value` lines, with a space after the colon")
    return Header(fields, source, lines)


def _anchor(anchors: dict[str, tuple[Node, int]], event: yaml.NodeEvent, value: Node, size: int) -> None:
    if event.anchor in anchors:
        raise RecordError(
            _line(event), f"two values are called &{event.anchor}; a value that starts with & needs quotes"
        )
    anchors[str(event.anchor)] = value, size


def _mapping(items: list[Node], source: str, start: yaml.Event) -> dict[str, Node]:
    if len(items) > 2 * _MOST_KEYS:
        raise RecordError(_line(start), f"the header has more than {_MOST_KEYS:,} keys in one mapping")
    fields: dict[str, Node] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key, str):
            raise RecordError(_line(start), "a key should be plain text; quote a value that starts with [ or {")
        # Someone who adds a key by hand may overlook that it is there, empty.
        if (name := tidy_key(key)) in fields and not value:
            continue
        if fields.get(name) and fields[name] != value:
            lines = [n for n, line in enumerate(source.split("\n"), 1) if n > _line(start) and f"{key}:" in line]
            raise RecordError(lines[-1] if lines else _line(start), f"{name} is given twice")
        fields[name] = value
    return fields


def _key_lines(items: list[Node], lines: list[int]) -> dict[str, int]:
    """The line of each key, and of one that is given twice the line that has its value."""
    found: dict[str, int] = {}
    for key, value, line in zip(items[::2], items[1::2], lines, strict=False):
        if (name := tidy_key(str(key))) not in found or value:
            found[name] = line
    return found


@lru_cache(maxsize=256)
def tidy_key(text: str) -> str:
    return "_".join(text.lower().replace("-", " ").split())


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
