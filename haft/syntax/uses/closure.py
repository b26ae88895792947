"""Follows what a symbol uses, and hashes it name by name."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from blake3 import blake3

from haft.syntax.uses.changes import Reach
from haft.syntax.uses.dialect import CALL, CONTAINERS, Role
from haft.syntax.uses.dialects import dialect_of
from haft.syntax.uses.goals import Aim, Cover, Goal, Goals, Step, label
from haft.syntax.uses.model import Piece, Pieces, joined
from haft.syntax.uses.names import Names
from haft.syntax.uses.tree import Tree, read
from haft.syntax.uses.units import Collector, Unit
from haft.syntax.walk import TooDeep

MOST_NAMES = 500
"""Beyond so many pieces, the others are hashed as one. A baseline has to stay small."""
OTHERS = "(others)"
_LONGEST_NAME = 120
_MOST_STEPS = 500_000
_MOST_STEPS_FOR_ORDER = 50_000
_DIGEST_SIZE = 8
_OWN = b"\0own"


class FileUses:
    """One version of a file, to be asked about any of its symbols."""

    def __init__(self, language: str, tree: Tree) -> None:
        self.tree = tree
        self.collected = Collector(tree, dialect_of(language))
        self.goals = Goals(Names(self.collected))
        self.digest = cache(self._digest)
        self._surroundings: dict[Unit, bytes] = {}

    def pieces(self, symbol: str) -> Pieces:
        """`symbol` is a whole name from the file's outline. Raises TooDeep if it takes too many steps."""
        return _Closure(self, symbol).pieces()

    def _digest(self, unit: Unit) -> bytes:
        text = self.tree.digest(unit.nodes, unit.holes, with_directives=unit.has_directives)
        return _hashed([*unit.words, text])

    def surroundings(self, unit: Unit) -> bytes:
        """The digest of the conditions around a unit. A type's header is a piece of its own."""
        known, pending = self._surroundings, [unit]
        while pending:
            top = pending[-1]
            if missing := [each for each in top.around if each not in known]:
                pending += missing
                continue
            pending.pop()
            conditions = [each for each in top.around if not _is_header(each)]
            known[top] = _hashed(self.digest(each) + known[each] for each in conditions)
        return known[unit]

    def spans(self, unit: Unit) -> list[tuple[int, int]]:
        return [self.tree.lines(extent) for extent in self.collected.ranges(unit)]


def file_uses(language: str, content: bytes) -> FileUses | None:
    """None if the content does not parse. Raises TooDeep."""
    tree = read(language, content)
    return FileUses(language, tree) if tree else None


class _Closure:
    def __init__(self, file: FileUses, symbol: str) -> None:
        self._file = file
        self._goals = file.goals
        self._symbol = symbol
        self._extents = joined(file.tree.extents.get(symbol, ()))
        self._covers: dict[str, dict[Unit, Cover]] = {symbol: {}}
        self._labels: dict[Unit, str] = {}
        self._seen: set[tuple[Step, Reach]] = set()
        self._steps = 0
        self._follow()

    def _follow(self) -> None:
        name = tuple(self._symbol.split("."))
        start: list[Step] = [Goal(Aim.BOUND, name)]
        # The outline and the units may cut a statement differently, and all of the symbol's text has to be read.
        start += [Cover("", unit) for unit in self._file.collected.units if self._is_own(unit)]
        self._visit(start, Reach.ALL)
        while self._visit(list(self._callers()), Reach.SURE):
            pass

    def _visit(self, steps: list[Step], reach: Reach) -> bool:
        """Returns whether any of the steps was new."""
        pending = [(step, reach) for step in steps if (step, reach) not in self._seen]
        was_new = bool(pending)
        self._seen.update(pending)
        while pending:
            step, reach = pending.pop()
            if reach is not Reach.ALL and step.reach is not Reach.ALL:
                continue
            reach = min(reach, step.reach)
            following = self._goals.expand(step) if isinstance(step, Goal) else self._take(step, reach)
            self._steps += len(following)
            if self._steps > _MOST_STEPS:
                raise TooDeep
            new = [(each, reach) for each in following if (each, reach) not in self._seen]
            self._seen.update(new)
            pending += new
        return was_new

    def _take(self, cover: Cover, reach: Reach) -> list[Step]:
        unit = cover.unit
        if cover.label:
            own = self._covers.setdefault(cover.label, {})
            if unit not in own or not cover.is_change:
                own[unit] = cover
            self._labels[unit] = min(cover.label, self._labels.get(unit, cover.label))
        if reach is Reach.TEXT:
            return []
        if reach is Reach.VALUES:
            return self._goals.values_of(unit)
        following = list(self._goals.of_unit(unit))
        for outer in unit.around:
            if not _is_header(outer):
                following.append(Cover("", outer))
                continue
            name = outer.names[0]
            following.append(Cover(label(name), outer))
            if outer.role is Role.TYPE:
                # A partial class has the attributes of all its parts.
                following.append(Goal(Aim.HEADER, name))
            following += [Cover(label(name), each) for each in self._file.collected.headers.get(name, ())]
        return following

    def _callers(self) -> Iterator[Cover]:
        """`configure(60)` changes what `configure` assigns to, which matters if something else reads that."""
        for name, covers in self._covers.items():
            functions = dict.fromkeys(cover.function for cover in covers.values() if cover.function)
            if not functions:
                continue
            spelling = self._goals.names.spelling(name.rpartition(".")[2])
            readers = (unit for unit in spelling if unit in self._labels and unit not in covers)
            if name == self._symbol or any(unit not in functions for unit in readers):
                for function in functions:
                    yield from (Cover(name, each, is_change=True) for each in self._goals.changes.callers(function))

    def _is_own(self, unit: Unit) -> bool:
        """Whether it is within the symbol's own text."""
        end = unit.extent[1] if unit.extent else unit.nodes[-1].end_byte
        index = bisect_right(self._extents, unit.start, key=lambda extent: extent[0])
        return index > 0 and end <= self._extents[index - 1][1]

    def pieces(self) -> Pieces:
        late = self._late()
        pieces = {}
        for name in sorted(self._covers):
            if piece := self._piece(name, late):
                pieces[name] = piece
        return _bounded(pieces, self._symbol)

    def _piece(self, name: str, late: dict[Unit, list[Unit]]) -> Piece | None:
        covers = sorted(self._covers[name].values(), key=self._place)
        if name != self._symbol and all(self._is_own(cover.unit) for cover in covers):
            # The symbol's own text has all of it, except for what is around a member that stands outside its type.
            covers = [cover for cover in covers if late.get(cover.unit) or self._has_outer_conditions(cover.unit)]
            if not covers:
                return None
        parts: list[bytes] = []
        shown: list[Unit] = []
        for cover in covers:
            unit = cover.unit
            is_own = self._is_own(unit)
            if is_own and cover.function:
                continue
            part = self._part(name, unit, late.get(unit, []))
            # A further overload changes only the symbol's own text, and a further `impl` with the same header nothing.
            if not ((is_own or _is_header(unit)) and parts[-1:] == [part]):
                parts.append(part)
            shown += [unit, *late.get(unit, ())]
        shown += _conditions(cover.unit for cover in covers)
        spans = (span for unit in shown if not self._is_own(unit) for span in self._file.spans(unit))
        return Piece(_hashed(parts)[:_DIGEST_SIZE].hex(), tuple(joined(spans)))

    def _part(self, name: str, unit: Unit, late: list[Unit]) -> bytes:
        """The digest of a unit's text, of its conditions, and of what it needs that comes after it."""
        text, surroundings = _OWN, b""
        if not self._is_own(unit):
            text = self._file.digest(unit)
        if text is not _OWN or self._has_outer_conditions(unit):
            surroundings = self._file.surroundings(unit)
        waiting = Counter(self._labels[each] for each in late)
        return _hashed([text, surroundings, repr(sorted(waiting.items())).encode(), self._held(name, unit)])

    def _has_outer_conditions(self, unit: Unit) -> bool:
        outer = [each for each in unit.around if not self._is_own(each)]
        is_in_own_type = any(_is_header(each) for each in unit.around if each not in outer)
        return not is_in_own_type and not all(map(_is_header, outer))

    def _held(self, name: str, header: Unit) -> bytes:
        """Where a type has headers that differ, as Rust's `impl` blocks can, it matters which holds which member."""
        if not _is_header(header) or self._is_own(header):
            return b""
        extensions = {self._file.digest(unit) for unit in self._covers[name] if unit.role is header.role}
        if len(extensions) < 2:
            return b""
        return repr(sorted({name for unit, name in self._labels.items() if header in unit.around})).encode()

    def _place(self, cover: Cover) -> tuple[int, bytes, int]:
        """Statements that run in turn keep the order of the file. The others are put in an order of their own."""
        unit, file = cover.unit, self._file
        if cover.function and cover.function.names:
            return 1, repr(cover.function.names).encode(), unit.nodes[-1].start_byte
        is_replaceable = self._goals.names.dialect.is_dynamic and unit.role in {Role.FUNCTION, Role.IMPORT}
        if unit.is_ordered or is_replaceable or cover.function:
            return 0, b"", unit.start
        return 2, _OWN if self._is_own(unit) else file.digest(unit) + file.surroundings(unit), 0

    def _late(self) -> dict[Unit, list[Unit]]:
        """For each unit that runs as the file is loaded, what it needs that has not run by then."""
        late: dict[Unit, list[Unit]] = {}
        ordered = sorted((unit for unit in self._labels if unit.is_ordered), key=lambda unit: unit.start)
        steps_left = _MOST_STEPS_FOR_ORDER
        for unit in self._labels:
            needed, steps = self._needed_at_load(unit, steps_left)
            steps_left -= steps
            if steps_left < 0:
                # It would take too long to tell, so any change of order counts.
                return {one: [other] for one, other in pairwise(ordered)}
            after = [each for each in needed if each.is_ordered and each.start > unit.start and each in self._labels]
            after = [each for each in after if self._labels[each] != self._labels[unit]]
            late[unit] = [each for each in after if not (self._is_own(each) and self._is_own(unit))]
        return late

    def _needed_at_load(self, unit: Unit, limit: int) -> tuple[set[Unit], int]:
        """Also returns the number of steps that it took."""
        if unit.role is Role.MACRO:
            return set(), 0
        goals = self._goals
        pending: list[tuple[Step, bool]] = []
        conditions = _conditions([unit])
        for each in (unit, *conditions):
            for mention in goals.distinct(each):
                if mention.at_load or goals.names.dialect.has_macros:
                    is_run = mention.at_load and CALL in mention.path
                    pending += [(step, is_run) for step in goals.of_mention(each, mention)]
        seen, needed = set(pending), set[Unit]()
        while pending and len(seen) <= limit:
            step, is_run = pending.pop()
            following: Iterable[Step] = ()
            if isinstance(step, Goal):
                following = goals.expand(step)
            elif not step.function:
                needed.add(step.unit)
                if step.unit.role is Role.MACRO or (is_run and step.unit.role is Role.FUNCTION):
                    following = goals.of_unit(step.unit)
            new = [(each, is_run) for each in following if (each, is_run) not in seen]
            seen.update(new)
            pending += new
        if unit.role is Role.FUNCTION and goals.names.dialect.has_macros:
            # Only its macros have to come before a function.
            needed = {each for each in needed if each.role is Role.MACRO}
        return needed, len(seen) + len(conditions)


def _is_header(unit: Unit) -> bool:
    return unit.role in CONTAINERS and bool(unit.names)


def _conditions(units: Iterable[Unit]) -> list[Unit]:
    found = list(dict.fromkeys(each for unit in units for each in unit.around if not _is_header(each)))
    seen = set(found)
    for condition in found:
        outer = [each for each in condition.around if not _is_header(each) and each not in seen]
        seen.update(outer)
        found += outer
    return found


def _hashed(parts: Iterable[bytes]) -> bytes:
    return blake3(b"\0".join(parts)).digest(16)


def _bounded(pieces: Pieces, symbol: str) -> Pieces:
    short = [name for name in pieces if name != symbol and len(name) <= _LONGEST_NAME]
    kept = {name: pieces[name] for name in (symbol, *short[:MOST_NAMES])}
    others = {name: piece for name, piece in pieces.items() if name not in kept}
    if others:
        digest = _hashed(f"{name} {piece.digest}".encode() for name, piece in others.items())
        spans = (span for piece in others.values() for span in piece.spans)
        kept[OTHERS] = Piece(digest[:_DIGEST_SIZE].hex(), tuple(joined(spans)))
    return kept
