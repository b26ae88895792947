"""Cuts Python and Ruby into statements by their indentation."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from haft.syntax.repair.statements import Spelling, Statement, Unparsable

_DEEPEST = 16
_BOM = b"\xef\xbb\xbf"
_INDENT = re.compile(rb"[ \t\f]*")


class Line(NamedTuple):
    """A line of code with those that continue it, without its indentation and its last comment."""

    start: int
    end: int
    indent: bytes

    @property
    def width(self) -> int:
        return len(self.indent.expandtabs())


class Indents:
    """The subclasses give the lines, and these patterns for the start of a line."""

    joins: re.Pattern[bytes]
    """It belongs to the statement above, though it is indented no further."""
    container: re.Pattern[bytes]
    """It starts a statement whose members may be definitions."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.lines_of: dict[int, list[Line]] = {}

    def lines(self) -> list[Line]:
        raise NotImplementedError

    def frames(self, indent: bytes) -> Sequence[bytes]:
        raise NotImplementedError

    def line(self, start: int, end: int) -> list[Line]:
        """The line with these bounds, if it is not blank."""
        if start == 0 and self.source.startswith(_BOM):
            start = len(_BOM)
        indent = _INDENT.match(self.source, start, end)
        code = self.source[start:end].rstrip()
        return [Line(indent.end(), start + len(code), indent[0].rpartition(b"\f")[2])] if indent and code else []

    def starts_with(self, line: Line, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        return pattern.match(self.source, line.start, line.end)

    def statements(self) -> Sequence[Statement]:
        return self._cut(self.lines(), b"", 0)

    def _cut(self, lines: list[Line], indent: bytes, depth: int) -> list[Statement]:
        width = len(indent.expandtabs())
        runs: list[list[Line]] = []
        for line in lines:
            if runs and (line.width > width or self.starts_with(line, self.joins) or self._is_decorator(runs[-1][-1])):
                runs[-1].append(line)
            else:
                runs.append([line])
        return [self._statement(run, indent, depth) for run in runs]

    def _statement(self, run: list[Line], indent: bytes, depth: int) -> Statement:
        first = run[0]
        if first.indent != indent or depth == _DEEPEST:
            raise Unparsable(first.start)
        self.lines_of[first.start] = run
        members: list[Statement] = []
        if self.starts_with(self.head(run), self.container):
            blocks: list[list[Line]] = []
            for line in run:
                if line.width > first.width:
                    blocks[-1].append(line)
                else:
                    blocks.append([])
            for block in filter(None, blocks):
                members += self._cut(block, min(block, key=lambda line: line.width).indent, depth + 1)
        return Statement(first.start, run[-1].end, self.frames(indent), members)

    def head(self, run: list[Line]) -> Line:
        """The first line after the decorators."""
        return next((line for line in run if not self._is_decorator(line)), run[0])

    def _is_decorator(self, line: Line) -> bool:
        return False

    def placeholder(self, start: int, end: int, name: re.Match[bytes] | None, around: bytes) -> list[Spelling]:
        """Spells these bytes as one line: `around`, with the name in its own place in that of the `%b`."""
        before, _, after = around.partition(b"%b")
        if not name:
            return [Spelling(start, b"_" * (end - start))]
        text = before.ljust(name.start("name") - start) + name["name"] + after.rjust(end - name.end("name"))
        return [Spelling(start, text)] if len(text) == end - start else []


class Python(Indents):
    joins = re.compile(rb"(?:elif|else|except|finally)\b|[)\]}]")
    container = re.compile(rb"(?:class|if|try|with|for|while)\b")

    _TOKEN = re.compile(
        rb"""(?P<comment>#.*)|'''(?:\\(?s:.)|[^\\])*?'''|\"\"\"(?:\\(?s:.)|[^\\])*?\"\"\"|(?P<unclosed>'''|\"\"\")"""
        rb"""|'(?:\\(?s:.)|[^'\\\n])*+'|"(?:\\(?s:.)|[^"\\\n])*+"|\\\n"""
        rb"|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<end>\n|\Z)"
    )
    _NAME = rb"(?P<name>[A-Za-z_\x80-\xff][\w\x80-\xff]*+)"
    _NEVER_IN_BRACKETS = re.compile(rb"[ \t]*(?:async +)?(?:def|class|import)\b")
    _FUNCTION = re.compile(rb"(?:async\s+)?def\s+" + _NAME)
    _CLASS = re.compile(rb"class\s+" + _NAME)
    _VARIABLE = re.compile(rb"(?:type\s+)?(?!else|try|finally|except)" + _NAME + rb"\s*(?::|[-+*/|&]?=(?!=))")
    _TARGETS = re.compile(rb"(?P<name>[\w\x80-\xff.,* ]+(?:=[\w\x80-\xff.,* ]+)*)=(?!=)")

    def lines(self) -> list[Line]:
        tokens = list(self._TOKEN.finditer(self.source))
        unpaired = self._unpaired(tokens)
        lines: list[Line] = []
        start = depth = 0
        comment = None
        for token in tokens:
            if token.lastgroup in ("open", "close") and token.start() not in unpaired:
                depth += 1 if token.lastgroup == "open" else -1
            elif token.lastgroup == "end" and not depth:
                lines += self.line(start, (comment or token).start())
                start = token.end()
            comment = token if token.lastgroup == "comment" else None
        return lines

    def _unpaired(self, tokens: list[re.Match[bytes]]) -> set[int]:
        unpaired: set[int] = set()
        opened: list[int] = []
        for token in tokens:
            match token.lastgroup:
                case "unclosed":
                    raise Unparsable(token.start())
                case "open":
                    opened.append(token.start())
                case "close" if opened:
                    opened.pop()
                case "close":
                    unpaired.add(token.start())
                case "end" if opened and self._NEVER_IN_BRACKETS.match(self.source, token.end()):
                    unpaired.update(opened)
                    opened.clear()
        return unpaired.union(opened)

    def frames(self, indent: bytes) -> Sequence[bytes]:
        return [b"while 1:\n" + indent + b"%b\n"] if indent else [b"%b\n"]

    def _is_decorator(self, line: Line) -> bool:
        return self.source.startswith(b"@", line.start)

    def spellings(self, statement: Statement) -> Iterator[Sequence[Spelling]]:
        run = self.lines_of[statement.start]
        head = self.head(run)
        name = self.starts_with(head, self._CLASS)
        if statement.members:
            if name:
                yield self.placeholder(statement.start, head.end, name, b"class%b:")
            elif head.end - head.start >= len(b"if 1:"):
                yield [Spelling(head.start, b"if 1:".ljust(head.end - head.start))]
            return
        function = self.starts_with(head, self._FUNCTION)
        body = run[run.index(head) + 1 :]
        # A definition that is wrongly indented would pass for deleted.
        for line in body:
            is_in_function = function and self.source.endswith(b":", 0, head.end) and line.width >= body[0].width
            if not is_in_function and self._defines(line, among_statements=bool(function)):
                raise Unparsable(line.start)
        for found, around in (
            (function, b"def%b():0"),
            (name, b"class%b:0"),
            (self.starts_with(head, self._TARGETS), b"%b=0"),
            (self.starts_with(head, self._VARIABLE), b"%b=0"),
            (self.starts_with(head, self._VARIABLE), b"type%b=0"),
        ):
            if found:
                yield self.placeholder(statement.start, statement.end, found, around)
        if not function and not name:
            yield self.placeholder(statement.start, statement.end, None, b"")

    def _defines(self, line: Line, *, among_statements: bool) -> bool:
        patterns = (self._FUNCTION, self._CLASS) if among_statements else (self._FUNCTION, self._CLASS, self._VARIABLE)
        return any(self.starts_with(line, pattern) for pattern in patterns)


class Ruby(Indents):
    joins = re.compile(rb"(?:end|else|elsif|when|in|rescue|ensure)\b|[)\]}.]|&[.&]|\|\|")
    container = re.compile(rb"(?:class|module|if|unless|begin)\b")

    # A line, with the text of a heredoc that starts on it, or with the lines that a last comma or operator joins to it.
    _LINE = re.compile(
        rb"^=begin\b(?s:.*?)^=end\b.*|^__END__$(?s:.*)|^[ \t]*#.*"
        rb"|(?P<code>^(?:.*[,\\+*&=][ \t]*\n)*?(?:.*?<<[-~]?(?P<quote>['\"`]?)(?P<tag>[A-Z_]\w*)(?P=quote).*\n"
        rb"(?s:.*?)^[ \t]*(?P=tag)$|.*(?<![,\\])$))",
        re.MULTILINE,
    )
    _METHOD = re.compile(rb"(?:\w+ +)?def +(?:self\.)?(?P<name>[\w\x80-\xff]+[?!=]?|[-+*/%<=>!~^&|\[\]@]+)")
    _TYPE = re.compile(rb"(?:class|module) +(?P<name>[\w:]+)")
    _VARIABLE = re.compile(rb"(?P<name>[@$]*[\w:]+) *(?:\|\||[-+*])?=(?![=~>])")
    _END = re.compile(rb"end\b")
    _ENDLESS = re.compile(rb"[^\n]*(?:[) ]= |\bend$)")
    _CLOSED = re.compile(
        rb"""<<[-~]?['"`]?([A-Z_]\w*)['"`]?(?s:.*?)^[ \t]*\1$|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|#.*""", re.MULTILINE
    )
    _OPENS_TEXT = re.compile(rb"""["'`]|<<[-~]?\w|%[a-zA-Z]?[^\w\s=]|[=(,~] */""")

    def lines(self) -> list[Line]:
        matches = self._LINE.finditer(self.source)
        return [line for match in matches if match["code"] for line in self.line(*match.span())]

    def frames(self, indent: bytes) -> Sequence[bytes]:
        return [b"%b\n"]

    def spellings(self, statement: Statement) -> Iterator[Sequence[Spelling]]:
        run = self.lines_of[statement.start]
        head = run[0]
        ends = sum(line.width == head.width and bool(self.starts_with(line, self._END)) for line in run)
        method = self.starts_with(head, self._METHOD)
        needs_end = self.starts_with(head, self.container) or (method and not self.starts_with(head, self._ENDLESS))
        # Ruby does not go by indentation, so it is trusted only where the one `end` lines up.
        if ends > 1 or (needs_end and not ends) or self.starts_with(head, self.joins):
            return
        if statement.members:
            yield self.placeholder(head.start, head.end, self.starts_with(head, self._TYPE), b"class%b")
        elif method and ends:
            yield self.placeholder(statement.start, statement.end, method, b"def%b;end")
        elif self._may_go_on(statement):
            return
        elif method:
            yield self.placeholder(statement.start, statement.end, method, b"def%b()=0")
        else:
            yield self.placeholder(statement.start, statement.end, self.starts_with(head, self._VARIABLE), b"%b=0")

    def _may_go_on(self, statement: Statement) -> bool:
        """Whether a string or a bracket may be open at its end, so that the next lines are not what they seem."""
        code = self._CLOSED.sub(b"", self.source[statement.start : statement.end])
        is_balanced = sum(map(code.count, b"([{")) == sum(map(code.count, b")]}"))
        return not is_balanced or self._OPENS_TEXT.search(code) is not None
