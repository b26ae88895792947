"""XML, from expat. It stops at a file's own declarations, so no entity is ever expanded or fetched."""

import re
from xml.parsers import expat

from haft.findings.data import Cause
from haft.syntax.formats import directives
from haft.syntax.formats.unread import DEEPEST, Unreadable
from haft.syntax.formats.values import Kind, Span, Value, line_at

_TAG_NAME = re.compile(rb"<[^\s/>]++")
_ATTRIBUTE = re.compile(rb"""\s*+([^\s=/>]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'))""")
_ENTITY = re.compile(rb"&(?!#|(?:amp|lt|gt|quot|apos);)[^\s&;]++;")
_LAYOUT = re.compile(rb"(?:\s++|<!--(?:(?!-->).)*+-->)*+", re.DOTALL)


def read(source: bytes) -> list[Value]:
    builder = _Builder(source)
    roots = [builder.document()]
    directives.attach(source, roots, builder.comments)
    return roots


class _Open:
    """An element whose end has not come yet."""

    def __init__(self, element: Value, attributes: list[Value], *, keeps_space: bool) -> None:
        self.element = element
        self.attributes = attributes
        self.keeps_space = keeps_space
        self.content: list[Value] = []
        """Its elements, and the runs of text around them."""
        self.pieces: list[str] = []
        """Of the run of text that is being read."""
        self.run_start = element.end

    def end_run(self, offset: int) -> None:
        if self.pieces:
            self.content.append(Value(Kind.TEXT, self.run_start, offset, "".join(self.pieces)))
            self.pieces = []


class _Builder:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._root = Value(Kind.MAPPING, 0, 0)
        self._open = [_Open(self._root, [], keeps_space=False)]
        self.comments: list[Span] = []
        self._parser = expat.ParserCreate("utf-8")

    def document(self) -> Value:
        parser = self._parser
        parser.buffer_text = True
        parser.XmlDeclHandler = self._declaration
        parser.StartDoctypeDeclHandler = self._doctype
        parser.ProcessingInstructionHandler = self._instruction
        parser.CommentHandler = self._comment
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        try:
            parser.Parse(self._source, True)
        except expat.ExpatError as error:
            raise Unreadable(Cause.INVALID, error.lineno) from None
        finally:
            # The parser and its handlers refer to each other, and would keep the whole tree alive.
            del self._parser
        self._root.children = self._open[0].content
        return self._root

    def _declaration(self, version: str, _encoding: str | None, _standalone: int) -> None:
        if version != "1.0":
            self._root.mark += f"version {version}\n"

    def _doctype(self, name: str, system: str | None, public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            raise Unreadable(Cause.ENTITIES, self._parser.CurrentLineNumber)
        # expat would pass over an entity that the external DTD may define.
        if entity := _ENTITY.search(self._source):
            raise Unreadable(Cause.ENTITIES, line_at(self._source, entity.start()))
        self._root.mark += f"doctype {name} {system!r} {public!r}\n"

    def _instruction(self, target: str, data: str) -> None:
        start = self._parser.CurrentByteIndex
        end = self._source.index(b"?>", start) + 2
        self._add(Value(Kind.EXPRESSION, start, end, data.rstrip(), None, f"?{target}"))

    def _comment(self, _: str) -> None:
        start = self._parser.CurrentByteIndex
        self.comments.append((start, self._source.index(b"-->", start + 4) + 3))

    def _text(self, text: str) -> None:
        self._open[-1].pieces.append(text)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > DEEPEST:
            raise Unreadable(Cause.NESTING)
        start = self._parser.CurrentByteIndex
        position = self._match(_TAG_NAME, start).end()
        members = []
        for attribute, text in attributes.items():
            written = self._match(_ATTRIBUTE, position)
            position = written.end()
            members.append(Value(Kind.TEXT, written.start(1), position, text, None, f"@{attribute}"))
        # XML gives the order of attributes no meaning.
        members.sort(key=lambda member: member.name or "")
        element = Value(Kind.ELEMENT, start, self._source.index(b">", position) + 1, "", None, name)
        space = attributes.get("xml:space")
        keeps_space = space == "preserve" if space else self._open[-1].keeps_space
        self._open.append(_Open(element, members, keeps_space=keeps_space))

    def _end(self, _: str) -> None:
        closed = self._open.pop()
        element = closed.element
        if not self._source.endswith(b"/>", 0, element.end):
            closed.end_run(self._parser.CurrentByteIndex)
            element.end = self._source.index(b">", self._parser.CurrentByteIndex) + 1
        content = self._without_layout(closed)
        if len(content) == 1 and content[0].name is None:
            element.text = content.pop().text
        element.children = closed.attributes + content
        self._add(element)

    def _add(self, value: Value) -> None:
        parent = self._open[-1]
        parent.end_run(value.start)
        parent.content.append(value)
        parent.run_start = value.end

    def _without_layout(self, closed: _Open) -> list[Value]:
        """Whitespace is layout only in an element that has no other text."""
        content = closed.content
        runs = [each for each in content if each.name is None]
        if closed.keeps_space or not all(_LAYOUT.fullmatch(self._source, run.start, run.end) for run in runs):
            return content
        if len(runs) == len(content):
            # With no elements to lay out, the line break may be the value. The indentation of the end tag is not.
            for run in runs:
                run.text = "\n" if "\n" in run.text else run.text
            return content
        # A space between two elements on one line may part two words, as in `<b>a</b> <i>b</i>`.
        last = len(content) - 1
        return [
            each
            for position, each in enumerate(content)
            if each.name is not None or (0 < position < last and "\n" not in each.text)
        ]

    def _match(self, pattern: re.Pattern[bytes], offset: int) -> re.Match[bytes]:
        found = pattern.match(self._source, offset)
        assert found, "expat has accepted this tag"
        return found
