"""One decision's baseline against the code."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property

from haft.drift.bindings import Binding, is_too_branched, parse
from haft.drift.contents import Contents
from haft.drift.judge_cache import JudgeCache
from haft.drift.ledger import Entries
from haft.drift.subjects import path_of, spelled, split, subject
from haft.findings.details import Drifted, NoMatch, Unmatched
from haft.findings.finding import Finding
from haft.findings.kinds import Kind
from haft.git.content import Version
from haft.git.paths import SortedPaths, is_within
from haft.records.layout import is_reserved
from haft.records.model import Decision, Entry
lazy from haft.drift import matching
lazy from haft.drift.judge import Drift, is_narrow
lazy from haft.drift.merged import Merged
lazy from haft.syntax.formats.names import format_of


class Source(StrEnum):
    """Where a baseline comes from."""

    RECORDED = "recorded"
    HISTORY = "history"
    LOCAL = "local"
    UNKNOWN = "unknown"


PROVISIONAL = frozenset({Source.HISTORY, Source.LOCAL})

_MESSAGES = {
    Kind.MODIFIED: "has changed since the baseline",
    Kind.FILE_MISSING: "was in the baseline and is gone",
    Kind.SYMBOL_MISSING: "was in the baseline and is gone",
    Kind.ADDED: "is covered by a binding and is not in the baseline",
}


class Comparison:
    """Its keys are subjects. Call `recheck` for each changed file, after `admit` if the file was added or removed."""

    def __init__(
        self, decision: Decision, source: Source, entries: Callable[[], Entries], judge_cache: JudgeCache
    ) -> None:
        self.decision = decision
        self.source = source
        self._get_entries = entries
        self._judge_cache = judge_cache
        self._tree = judge_cache.tree
        self.drift: dict[str, Drift] = {}
        self._plain: Sequence[str] = ()
        self._others: Collection[str] = ()
        self._symbols: dict[str, list[str]] = {}
        self._unmatched: list[str] = []
        self._wide: dict[str, Binding] = {}
        """The directories and globs, which one file more or less cannot leave unmatched."""
        self.is_known = source is not Source.UNKNOWN
        if self.is_known:
            self._compare()

    def _compare(self) -> None:
        files, entries = self._tree.files, self._get_entries()
        # Nearly every binding is one file that has not changed. If all are, the entries need not even be kept.
        self._plain = [
            binding
            for binding in self.decision.bindings
            if (known := entries.get(binding)) and len(known) == 1 and known[0].blob == (files.get(binding) or None)
        ]
        if len(self._plain) == len(self.decision.bindings):
            self._plain = self.decision.bindings
            return
        self.entries, plain = entries, set(self._plain)
        self._others = others = set[str]()
        for binding in (each for each in self.decision.bindings if each not in plain):
            meaning = self.meaning(binding)
            then = meaning.select(self._baseline_within)
            paths = {*meaning.select(self._tree.within), *then}
            if len(then) > 1:
                self._wide[binding] = meaning
            if not paths:
                self._unmatched.append(binding)
            for key in {subject(path, meaning.symbol) for path in paths} - others:
                others.add(key)
                if meaning.symbol:
                    self._symbols.setdefault(path_of(key), []).append(key)
                # A directory may hold very many files, and of those too nearly all are unchanged.
                known = () if meaning.symbol else entries.get(key, ())
                if len(known) != 1 or known[0].blob != (files.get(key) or None):
                    self._check(key)

    @cached_property
    def entries(self) -> Entries:
        return self._get_entries()

    @cached_property
    def covered(self) -> set[str]:
        """The files and symbols under the bindings, then or now."""
        covered, self._others = {*self._others, *self._plain}, ()
        return covered

    @property
    def has_errors(self) -> bool:
        return any(drift.is_error for drift in self.drift.values())

    def matches_any(self, contents: Contents) -> bool:
        """Whether a binding matches a file or a symbol that exists now."""
        if not self.is_known or self.decision.redirects:
            return matching.matches_any(contents, self.decision)
        if self._plain:
            return True
        return any(self._exists(contents, key) for key in self.covered)

    def _exists(self, contents: Contents, key: str) -> bool:
        path, symbol = split(key)
        if path not in self._tree.files:
            return False
        if not symbol:
            return True
        if drift := self.drift.get(key):
            return drift.kind not in {Kind.SYMBOL_MISSING, Kind.UNMATCHED_BINDING}
        # A symbol that is as its own entry has it is there, which spares parsing its file.
        entries = self.entries.get(key, ())
        return (len(entries) == 1 and bool(entries[0].blob)) or matching.has_symbol(contents, path, symbol)

    def recheck(self, path: str) -> None:
        if path in self.covered:
            self._check(path)
        for key in self._symbols.get(path, ()):
            self._check(key)

    def admit(self, path: str) -> bool:
        """Take in a file that has come or gone, if that needs no fresh comparison. Returns whether it did."""
        near = [each for each in self.decision.bindings if any(is_within(path, root) for root in parse(each).roots)]
        if any(self._wide.get(binding) != self.meaning(binding) for binding in near):
            return False
        if path in self._tree.files and any(self._wide[binding].covers(path) for binding in near):
            self.covered.add(path)
        elif path not in self._baseline_paths:
            self.covered.discard(path)
            self.drift.pop(path, None)
        return True

    def entries_for(self, key: str) -> tuple[Entry, ...]:
        """A symbol with no entry of its own is compared with that of its file."""
        return self.entries.get(key) or self.entries.get(path_of(key), ())

    def merged(self, key: str) -> Merged | None:
        return self._judge_cache.merge(self.decision.id, key) if len(self.entries.get(key, ())) > 1 else None

    def recorded_blobs(self, key: str) -> set[str]:
        """Every version of a subject that has been its baseline."""
        return {entry.blob for entry in self._judge_cache.recorded(self.decision.id, key).values() if entry.blob}

    def recorded_at(self, key: str) -> int:
        return self._judge_cache.recorded_at(self.decision.id, key)

    def accepted_lines(self, key: str) -> list[str] | None:
        """The hashes of a subject's lines as its reviews have them, if it has any."""
        is_reviewed = any(entry.lines for entry in self.entries.get(key, ()))
        merged = self._judge_cache.merge(self.decision.id, key) if is_reviewed else None
        return merged.lines if merged else None

    def is_narrow(self, key: str) -> bool:
        """Whether a symbol's baseline covers only its own text."""
        return self.is_known and is_narrow(self.entries_for(key))

    def narrow_symbols(self) -> list[str]:
        of_code = (keys for path, keys in self._symbols.items() if not format_of(path))
        return [key for keys in of_code for key in keys if self.is_narrow(key)]

    def judge(self, key: str, version: Version | None) -> Drift | None:
        entries = self.entries_for(key)
        if (
            version
            and len(entries) == 1
            and entries[0].blob == version.blob
            and (entries[0].fingerprint or "\0" not in key)
        ):
            return None
        return self._judge_cache.judge(key, entries, version, self.merged(key))

    def meaning(self, binding: str) -> Binding:
        return parse(binding).among(self._tree.within, self._baseline_within)

    def drift_outside(self, bindings: Iterable[str]) -> list[str]:
        """The drifted subjects that would not be reported with only these bindings."""
        meanings = [self.meaning(binding) for binding in bindings]
        return sorted(
            key
            for key, drift in self.drift.items()
            if drift.is_error and not any(s.covers(path_of(key)) and s.symbol == split(key)[1] for s in meanings)
        )

    def bindings_of(self, path: str) -> Iterator[tuple[str, str]]:
        """Each subject in a file that is covered, with the narrowest binding that covers it."""
        if path in self.decision.bindings and path not in self._symbols:
            if not is_reserved(path):
                yield path, path
            return
        covering = [(self.meaning(binding), binding) for binding in self.decision.bindings]
        covering = sorted((each for each in covering if each[0].covers(path)), key=lambda each: len(each[0].root))
        yield from {subject(path, meaning.symbol): binding for meaning, binding in covering}.items()

    def findings(self) -> list[Finding]:
        owner = self.decision.id
        if not self.is_known:
            message = "this clone lacks its baseline: git fetch --unshallow"
            return [Finding.of(Kind.BASELINE_UNKNOWN, owner, self.decision.path, message, line=self.decision.line)]
        found = [as_finding(owner, key, drift) for key, drift in self.drift.items()]
        for binding in self._unmatched:
            reason = _why_unmatched(binding)
            found.append(Finding.of(Kind.UNMATCHED_BINDING, owner, binding, f"{binding} {reason}", Unmatched(reason)))
        return found

    def _check(self, key: str) -> None:
        if drift := self.judge(key, self._tree.version(path_of(key))):
            self.drift[key] = drift
        else:
            self.drift.pop(key, None)

    def _baseline_within(self, place: str) -> list[str]:
        return [place] if place in self._baseline_paths else self._baseline_paths.below(place)

    @cached_property
    def _baseline_paths(self) -> SortedPaths:
        return SortedPaths(list({entry.path for entries in self.entries.values() for entry in entries if entry.blob}))


def _why_unmatched(binding: str) -> NoMatch:
    if is_reserved(parse(binding).name):
        return NoMatch.RESERVED
    return NoMatch.BRACES if is_too_branched(binding) else NoMatch.FILE


def as_finding(decision: str, key: str, drift: Drift) -> Finding:
    path, symbol = split(key)
    if drift.kind is Kind.UNMATCHED_BINDING:
        unmatched = Unmatched(NoMatch.KEY if format_of(path) else NoMatch.SYMBOL, symbol)
        return Finding.of(drift.kind, decision, path, f"{spelled(key)} {unmatched.reason}", unmatched)
    what = "has changed only in comments or layout" if drift.cosmetic else _MESSAGES[drift.kind]
    if drift.unread:
        what += f", and is compared by its bytes because the file {drift.unread.phrase(drift.error_line)}"
    elif drift.error_line:
        what += f", and the file does not parse at line {drift.error_line}"
    details = Drifted(
        symbol or None,
        drift.cosmetic,
        drift.symbols,
        via=drift.via,
        error_line=drift.error_line,
        unread=drift.unread,
        keys=drift.keys,
        keys_left_out=drift.keys_left_out,
    )
    finding = Finding.of(drift.kind, decision, path, f"{spelled(key)} {what}", details, drift.line)
    return finding if drift.is_error else finding.as_notice()
