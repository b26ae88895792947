"""Cuts a language with braces into statements."""

import re
from collections.abc import Iterator, Sequence

from haft.syntax.repair import tokens
from haft.syntax.repair.brace_spellings import Piece, Speller
from haft.syntax.repair.dialect import ALONE, MACRO, Container, Dialect
from haft.syntax.repair.statements import Spelling, Statement, Unparsable
from haft.syntax.repair.tokens import OTHER_BRANCH, Token

_FILE = Container(b"")
_BOM = b"\xef\xbb\xbf"
_DEEPEST = 16
_LONGEST_HEAD = 200
# No statement starts with one of the first, or ends with one of the second.
_GO_ON = frozenset(b"else catch finally as satisfies from with extends implements in instanceof is where".split())
_WANT_MORE = _GO_ON | frozenset(
    b"export default declare abstract async static public private protected readonly const let var function class"
    b" interface enum namespace new await typeof keyof import func type do".split()
)
_CAN_END = re.compile(rb'[\w$\x80-\xff"(\[{>!]')
_DECORATORS = re.compile(rb"(?:export )?(?:@ [\w$]+ (?:\. [\w$]+ )*(?:\(\) )?)+")
_MACRO_CALLS = re.compile(rb"(?:" + MACRO + rb" (?:\(\) )?|\w+ \(\) (?=$))+")
_LABEL = re.compile(rb"(?:public|protected|private|signals|Q_SIGNALS)(?: slots| Q_SLOTS)? : $")
_TYPE = re.compile(rb"\b(?:struct|union|enum|class)\b(?: " + MACRO + rb" \(\))*(?: \w+| ::| :)* \{\} $")
_BLANK_LINE = re.compile(rb"\n[ \t]*\n")
_CONDITIONAL_FRAMES = {b"#if": b"%b\n#endif\n", b"#el": b"#if A\n%b\n#endif\n", b"#en": b"#if A\n%b\n"}


class Braces:
    def __init__(self, dialect: Dialect, source: bytes) -> None:
        self._dialect = dialect
        self._source = source
        self._starts = re.compile(dialect.starts)
        # A line that starts with a byte order mark is still a directive.
        scanned = b"\n" * len(_BOM) + source[len(_BOM) :] if source.startswith(_BOM) else source
        self._tokens = tokens.with_one_branch(tokens.scan(scanned, tokens.pattern(dialect.tokens)))
        self._partners = tokens.partners(self._tokens)
        self._conditionals = {line: lines for lines in tokens.conditionals(self._tokens) for line in lines}
        self._pieces: dict[int, list[Piece]] = {}

    def statements(self) -> Sequence[Statement]:
        return self._cut(0, len(self._tokens), _FILE, 0)

    def spellings(self, statement: Statement) -> Iterator[Sequence[Spelling]]:
        speller = Speller(self._dialect, self._source, statement, _with_angles(self._pieces[statement.start]))
        return speller.spellings()

    def _cut(self, at: int, stop: int, container: Container, depth: int) -> list[Statement]:
        runs: list[list[Piece]] = []
        while at < stop:
            run = self._run(at, stop, container)
            at = self._after(run[-1].token)
            if self._dialect.has_macros and run[0].text == b"{}":
                run = _with_old_style_head(runs, run)
            runs.append(run)
        alone = {self._tokens[run[0].token] for run in runs if len(run) == 1}
        return [self._statement(run, container, alone, depth) for run in runs]

    def _after(self, index: int) -> int:
        return self._partners.get(index, index) + 1

    def _run(self, at: int, stop: int, container: Container) -> list[Piece]:
        """The pieces of the statement that starts with this token."""
        run: list[Piece] = []
        while True:
            first, after = self._tokens[at], self._after(at)
            last = self._tokens[after - 1]
            run.append(Piece(first.text if first is last else first.text + last.text, first.start, last.end, at))
            at = after
            if at == stop or (len(run) == 1 and first.is_directive):
                return run
            if run[-1].text == b"," if container.separator == b"," else self._ends(run, at):
                return run

    def _ends(self, run: list[Piece], at: int) -> bool:
        last, following = run[-1], self._tokens[at]
        goes_on = following.text in _GO_ON or (following.text == b"while" and run[0].text == b"do")
        if last.text == b";":
            return following.text != b"else"
        if self._dialect.has_macros and self._is_macro_or_label(run, following):
            return True
        if (
            goes_on
            or (following.is_directive and self._body_follows(following))
            or not self._starts.match(following.text)
        ):
            return False
        if last.text == b"{}" and self._dialect.ends_at_brace:
            return not (self._dialect.has_macros and _TYPE.search(_shape(run)))
        if not self._dialect.ends_at_line_break or self._source.find(b"\n", last.end, following.start) < 0:
            return False
        is_condition = last.text == b"()" and len(run) > 1 and run[-2].text in (b"if", b"for", b"while")
        wants_more = last.text in _WANT_MORE and not (len(run) > 1 and run[-2].text in (b".", b"as"))
        if is_condition or wants_more or not _CAN_END.match(last.text):
            return False
        return not _DECORATORS.fullmatch(_shape(run))

    def _is_macro_or_label(self, run: list[Piece], following: Token) -> bool:
        """A macro needs no semicolon. One that stands straight above a definition may be a part of it."""
        if run[-1].text == b":":
            return _LABEL.search(_shape(run[-3:])) is not None
        is_set_off = following.is_directive or _BLANK_LINE.search(self._source, run[-1].end, following.start)
        if following.text == b"{" or not (is_set_off or following.text in (b"public", b"protected", b"private")):
            return False
        # A head that differs by platform is followed by the `#else` or the `#endif` of its conditional.
        is_head = following.is_directive and self._body_follows(following)
        return not is_head and _MACRO_CALLS.fullmatch(_shape(run)) is not None

    def _body_follows(self, line: Token) -> bool:
        end = self._conditionals.get(line, [line])[-1].end
        return self._source[end : end + 80].lstrip().startswith(b"{")

    def _statement(self, run: list[Piece], container: Container, alone: set[Token], depth: int) -> Statement:
        start, end = run[0].start, run[-1].end
        self._pieces[start] = run
        first = self._tokens[run[0].token]
        if lines := self._conditionals.get(first):
            # The grammar reads a conditional only if each of its lines stands between the statements of one block.
            is_regular = all(line in alone and line.text != OTHER_BRANCH for line in lines)
            frames = [_CONDITIONAL_FRAMES[first.text[:3]]] if is_regular else []
            return Statement(start, end, frames, reach=(lines[0].start, lines[-1].end))
        if first.is_directive:
            return Statement(start, end, ALONE)
        members: list[Statement] = []
        for index, inner in self._bodies(run):
            if depth == _DEEPEST:
                raise Unparsable(start)
            members += self._cut(index + 1, self._partners[index], inner, depth + 1)
        return Statement(start, end, container.frames, members)

    def _bodies(self, run: list[Piece]) -> Iterator[tuple[int, Container]]:
        """The index of each bracket that opens a list of members."""
        pieces = _with_angles(run[:_LONGEST_HEAD])
        for count, piece in enumerate(pieces, 1):
            if piece.text == b"{}" or (piece.text == b"()" and count == 2):
                head = _shape(pieces[:count]).rstrip()
                for container in self._dialect.containers:
                    if re.search(container.head, head):
                        yield piece.token, container
                        break


def _shape(run: list[Piece]) -> bytes:
    return b"".join([piece.text + b" " for piece in run[-_LONGEST_HEAD:]])


def _with_old_style_head(runs: list[list[Piece]], body: list[Piece]) -> list[Piece]:
    """In `int f(a) int a; {...}` the semicolon ends nothing. This takes the head off the end of `runs`."""
    for count in range(1, min(len(runs), _LONGEST_HEAD) + 1):
        head = runs[-count]
        if any(piece.text == b"{}" for piece in head):
            break
        if re.search(rb"\w \(\) [\w#]", _shape(head)):
            pieces = [piece for run in runs[-count:] for piece in run]
            del runs[-count:]
            return pieces + body
    raise Unparsable(body[0].start)


def _with_angles(run: list[Piece]) -> list[Piece]:
    """With each list of type parameters or arguments as one piece."""
    pieces: list[Piece] = []
    opened: list[int] = []
    for piece in run:
        if piece.text == b">" and opened:
            at = opened.pop()
            pieces[at:] = [pieces[at]._replace(text=b"<>", end=piece.end)]
            continue
        if piece.text == b"<" and not any(each.text == b"operator" for each in pieces[-2:]):
            opened.append(len(pieces))
        pieces.append(piece)
    return pieces
