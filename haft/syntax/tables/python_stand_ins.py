"""Spells the Python that the grammar lacks as Python that it has, byte for byte in the same places."""

import re
from collections.abc import Iterator
lazy import ast
lazy import io
lazy import tokenize

from haft.syntax.table import Parse
from haft.syntax.tables import python_compiler

_LAZY = re.compile(rb"lazy(?<![\w.\x80-\xff]lazy)((?:[ \t\f]|\\\n)+)(import|from)\b")


_BLANKS = re.compile(rb"(?:[\s\\]|#.*)*")
_UP_TO_EQUALS = re.compile(rb"(?:#.*|[^=#])*")
_BOM = b"\xef\xbb\xbf"


def stand_ins(source: bytes, _: Parse) -> Iterator[bytes]:
    plain = _LAZY.sub(_without_lazy, source)
    yield plain
    # The rest is rare, and takes Python's own parser to find.
    module = python_compiler.parse(source)
    if module is None:
        return
    respelling = _Respelling(plain)
    for node in ast.walk(module):
        respelling.respell(node)
    if respelling.text != plain:
        yield bytes(respelling.text)
    if respelling.join_dedented_lines(source):
        yield bytes(respelling.text)


def _without_lazy(match: re.Match[bytes]) -> bytes:
    """Moves the keyword to the start, where it keeps the statement's indentation."""
    source, start = match.string, match.start()
    line_start = source.rfind(b"\n", 0, start) + 1
    before = source[line_start:start].rpartition(b";")[2].strip()
    # `lazy` is also a name, as in `from lazy import a` and `raise lazy from error`.
    is_continued = not before and source.endswith(b"\\\n", 0, line_start)
    if is_continued or (before and not before.endswith(b":")):
        return match[0]
    gap, keyword = match.groups()
    return keyword + gap + b"    "


class _Respelling:
    """A blank in place of some text hides nothing: the walk counts the source's text between two nodes."""

    def __init__(self, source: bytes) -> None:
        self.text = bytearray(source)
        self._line_starts = [len(_BOM) if source.startswith(_BOM) else 0]
        self._line_starts += [match.end() for match in re.finditer(rb"\n", source)]

    def respell(self, node: ast.AST) -> None:
        match node:
            case ast.TypeVar() | ast.ParamSpec() | ast.TypeVarTuple() if node.default_value:
                self._default_as_bound(node, node.default_value)
            case ast.DictComp(value=None):
                self._replace(self._after_blanks(self._start(node) + 1), b"**", b"  ")
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                self._star_as_minus(node.elt)
            case ast.Tuple() if not self.text.startswith(b"(", self._start(node)) or self._is_bare(node):
                for element in node.elts:
                    self._star_as_minus(element)
            case ast.Subscript():
                self._star_as_minus(node.slice)
            case ast.arg() if node.annotation:
                self._star_as_minus(node.annotation)
            case ast.ExceptHandler(type=ast.Tuple() as types):
                self._replace(self._end(types) - 1, b",", b" ")
            case ast.MatchValue():
                self._replace(self._start(node), b"+", b"-")
            case ast.MatchMapping():
                for key in node.keys:
                    self._replace(self._start(key), b"+", b"-")
            case ast.FormattedValue() | ast.Interpolation() if node.format_spec:
                self._replace(self._start(node.format_spec), b":=", b":>")

    def join_dedented_lines(self, source: bytes) -> bool:
        """Within brackets, the grammar ends a block at a line that is indented less. Returns whether there was one."""
        was_joined = False
        indentation = 0
        starts_statement = True
        line_ends: list[int] = []
        # Columns must count bytes. A byte above ASCII is part of a name, a string or a comment, as `a` can be.
        letters = re.sub(rb"[\x80-\xff]", b"a", source.removeprefix(_BOM)).decode()
        for token in tokenize.generate_tokens(io.StringIO(letters).readline):
            row, column = token.start
            if token.type == tokenize.NEWLINE:
                starts_statement = True
            elif token.type in (tokenize.NL, tokenize.COMMENT):
                line_ends.append(self._line_starts[row - 1] + column)
            elif token.type not in (tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER):
                if starts_statement:
                    indentation = column
                elif line_ends and column < indentation:
                    end = self._line_starts[row - 1]
                    self.text[line_ends[0] : end] = b" " * (end - line_ends[0])
                    was_joined = True
                starts_statement = False
                line_ends = []
        return was_joined

    def _default_as_bound(self, parameter: ast.TypeVar | ast.ParamSpec | ast.TypeVarTuple, default: ast.expr) -> None:
        """Spells `T = int` as `T : int`."""
        bound = getattr(parameter, "bound", None)
        start = self._end(bound) if bound else self._start(parameter)
        sign = _UP_TO_EQUALS.match(self.text, start)
        if sign:
            self._replace(sign.end(), b"=", b":")
        self._replace(self._start(default), b"*", b"-")

    def _star_as_minus(self, node: ast.expr) -> None:
        """Outside a call or a display, the grammar takes a star only before a name."""
        if isinstance(node, ast.Starred):
            operand = self._after_blanks(self._start(node) + 1)
            if not self.text[operand : operand + 1].replace(b"_", b"a").isalpha():
                self._replace(self._start(node), b"*", b"-")

    def _is_bare(self, node: ast.Tuple) -> bool:
        """Whether the parenthesis that it starts with is that of its first element."""
        return bool(node.elts) and self._end(node.elts[-1]) == self._end(node)

    def _replace(self, at: int, old: bytes, new: bytes) -> None:
        if self.text.startswith(old, at):
            self.text[at : at + len(old)] = new

    def _after_blanks(self, at: int) -> int:
        blanks = _BLANKS.match(self.text, at)
        return blanks.end() if blanks else at

    def _start(self, node: ast.expr | ast.pattern | ast.type_param) -> int:
        return self._line_starts[node.lineno - 1] + node.col_offset

    def _end(self, node: ast.expr) -> int:
        return self._line_starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
