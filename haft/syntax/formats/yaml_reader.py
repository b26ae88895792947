"""YAML, from libyaml's events. Nothing is constructed, so a tag is only text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import yaml
from msgspec.structs import replace

from haft.findings.data import Cause
from haft.syntax.formats import directives, yaml_scalars
from haft.syntax.formats.unread import DEEPEST, Unreadable
from haft.syntax.formats.values import Kind, Span, Value, line_at

# What aliases may add to a file, in characters. Each value counts for a few, besides its text.
_MOST_EXPANDED = 2 << 20
_WEIGHT_OF_A_VALUE = 16
# YAML 1.1 ends a line at these, and YAML 1.2 does not.
_OLD_LINE_ENDS = re.compile("[\x85\u2028\u2029]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_HASH = re.compile(rb"(?<!\S)#")
_ENDS = frozenset({yaml.MappingEndEvent, yaml.SequenceEndEvent})
_USUAL_TAGS = frozenset({None, "tag:yaml.org,2002:map", "tag:yaml.org,2002:seq"})


class _Anchor(NamedTuple):
    value: Value
    weight: int
    height: int


def read(source: bytes) -> list[Value]:
    text = source.decode()
    if _OLD_LINE_ENDS.search(text):
        raise Unreadable(Cause.ENCODING)
    composer = _Composer(source, _byte_offsets(text))
    try:
        roots = composer.documents()
    except yaml.YAMLError as error:
        # libyaml reads ahead, and may reach its own limit first.
        if "nesting depth" in str(error):
            raise Unreadable(Cause.NESTING) from None
        mark = getattr(error, "problem_mark", None)
        raise Unreadable(Cause.INVALID, mark.line + 1 if mark else None) from None
    directives.attach(source, roots, _comments(source, composer.scalars))
    return roots


def _byte_offsets(text: str) -> Callable[[int], int]:
    """libyaml counts characters."""
    if text.isascii():
        return int
    places = [found.start() for found in _NOT_ASCII.finditer(text)]
    extra = [0, *accumulate(len(text[place].encode()) - 1 for place in places)]
    return lambda offset: offset + extra[bisect_left(places, offset)]


def _comments(source: bytes, scalars: list[Span]) -> Iterator[Span]:
    """libyaml does not report comments. One starts at each `#` that follows a space and is in no scalar."""
    position = 0
    while found := _HASH.search(source, position):
        start = found.start()
        before = bisect_right(scalars, (start, len(source)))
        if before and start < scalars[before - 1][1]:
            position = scalars[before - 1][1]
        else:
            position = _line_end(source, start)
            yield start, position


def _line_end(source: bytes, offset: int) -> int:
    end = source.find(b"\n", offset)
    return len(source) if end < 0 else end


class _Composer:
    def __init__(self, source: bytes, offset: Callable[[int], int]) -> None:
        self._source = source
        self._offset = offset
        self._event: Callable[[], Any] = yaml.CBaseLoader(source).get_event
        self._anchors: dict[str, _Anchor | None] = {}
        """None while the anchor's value is being read."""
        self._weight = 0
        """Of all the values so far, with aliases expanded."""
        self._expanded = 0
        self._deepest = 0
        """The greatest depth within the innermost open anchor."""
        self.scalars: list[Span] = []
        """The places in which a `#` may be text."""

    def documents(self) -> list[Value]:
        roots = []
        while not isinstance(event := self._event(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                self._anchors.clear()
                root = self._value(self._event(), 0)
                if event.version or event.tags:
                    root.mark += f" %{event.version} {event.tags}"
                # A `---` with nothing after it holds no data.
                if root.start < root.end or root.mark:
                    roots.append(root)
        return roots

    def _value(self, event: Any, depth: int) -> Value:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if not event.anchor:
            return self._written(event, depth)
        self._anchors[event.anchor] = None
        weight, deepest = self._weight, self._deepest
        self._deepest = depth
        value = self._written(event, depth)
        # If the name was used again inside the value, that later anchor holds.
        if self._anchors[event.anchor] is None:
            self._anchors[event.anchor] = _Anchor(replace(value), self._weight - weight, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Any, depth: int) -> Value:
        if event.anchor not in self._anchors:
            raise Unreadable(Cause.INVALID, event.start_mark.line + 1)
        anchor = self._anchors[event.anchor]
        if anchor is None or self._expanded + anchor.weight > _MOST_EXPANDED:
            raise Unreadable(Cause.ALIASES, event.start_mark.line + 1)
        self._expanded += anchor.weight
        self._count(anchor.weight, depth + anchor.height)
        start, end = self._offset(event.start_mark.index), self._offset(event.end_mark.index)
        return replace(anchor.value, start=start, end=end, elsewhere=((anchor.value.start, anchor.value.end),))

    def _count(self, weight: int, depth: int) -> None:
        self._weight += weight
        if depth > self._deepest:
            self._deepest = depth
            if depth > DEEPEST:
                raise Unreadable(Cause.NESTING)

    def _written(self, event: Any, depth: int) -> Value:
        start = self._offset(event.start_mark.index)
        if isinstance(event, yaml.ScalarEvent):
            self._count(_WEIGHT_OF_A_VALUE + len(event.value), depth)
            return self._scalar(event, start)
        self._count(_WEIGHT_OF_A_VALUE, depth)
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        children = []
        read_child = self._member if is_mapping else self._value
        inner = self._event()
        while type(inner) not in _ENDS:
            children.append(read_child(inner, depth + 1))
            inner = self._event()
        # A block runs on over the comments that follow it, to the next token.
        end = self._offset(inner.end_mark.index) if event.flow_style else children[-1].end
        mark = "" if event.tag in _USUAL_TAGS else event.tag
        if is_mapping:
            return Value(Kind.MAPPING, start, end, "", _merged(children), None, mark)
        return Value(Kind.LIST, start, end, "", children, None, mark)

    def _scalar(self, event: Any, start: int) -> Value:
        end = self._offset(event.end_mark.index)
        kind, text, mark = yaml_scalars.resolve(event.value, event.tag, is_plain=not event.style)
        if event.style in {"|", ">"}:
            self.scalars.append((min(_line_end(self._source, start), end), end))
            # The empty lines after it are part of it only with `|+`.
            written = self._source[start:end]
            end = start + len(written.removesuffix(b"\n") if text.endswith("\n\n") else written.rstrip(b"\n"))
        elif event.style:
            self.scalars.append((start, end))
        return Value(kind, start, end, text, None, None, mark)

    def _member(self, event: Any, depth: int) -> Value:
        key = self._value(event, depth)
        if key.children is not None:
            raise Unreadable(Cause.COMPLEX_KEY, line_at(self._source, key.start))
        member = self._value(self._event(), depth)
        member.name, member.start = key.text, key.start
        if key.mark == yaml_scalars.MERGE and not member.mark and _can_merge(member):
            member.mark = yaml_scalars.MERGE
        elif key.mark or key.kind is not Kind.TEXT:
            member.name = getattr(event, "value", key.text)
            member.mark += f" key {key.kind} {key.mark}"
        return member


def _sources(merge: Value) -> list[Value]:
    return merge.children or [] if merge.kind is Kind.LIST else [merge]


def _can_merge(merge: Value) -> bool:
    return all(source.kind is Kind.MAPPING and not source.mark for source in _sources(merge))


def _is_merge(member: Value) -> bool:
    return member.mark == yaml_scalars.MERGE and member.children is not None


def _merged(members: list[Value]) -> list[Value]:
    """Puts what each merge key brings in its place. A mapping's own keys win, and then the earlier source's."""
    if not any(map(_is_merge, members)):
        return members
    own = {member.name for member in members if not _is_merge(member)}
    merged = []
    for member in members:
        if not _is_merge(member):
            merged.append(member)
            continue
        # Parsers differ on which of two merge keys wins, so what both bring is kept.
        brought: set[str | None] = set()
        for source in _sources(member):
            new = [each for each in source.children or () if each.name not in own and each.name not in brought]
            brought.update(each.name for each in new)
            merged += new
    return merged
