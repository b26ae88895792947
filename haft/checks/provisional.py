"""The baseline of an implemented decision that has none recorded."""

from haft import cache
from haft.catalog.adrs import Adrs
from haft.catalog.catalog import Catalog
from haft.catalog.record_cache import RecordCache
from haft.drift.bindings import Binding, parse
from haft.drift.compare import Source
from haft.drift.ledger import Entries
from haft.drift.local import LocalBaselines
from haft.drift.subjects import path_of, subject_of
from haft.errors import CallerNeeded
from haft.git.content import MissingObject
from haft.git.paths import SortedPaths
from haft.git.worktree import Mode, WorkTree
from haft.records import layout
from haft.records.model import Decision
lazy from haft.drift.history import BindingHistory, History

_CACHE = "history"


def needs_no_baseline(decision: Decision) -> bool:
    """Most ADRs bind nothing, nor need a decision with rules. Then there is no history to read for it either."""
    return not decision.bindings and (bool(decision.rules) or layout.is_adr(decision.path))


def _with_redirects(decision: Decision, origins: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The history knows bindings as they are written. What one stands for dates from the same commit."""
    if not decision.redirects:
        return origins
    meant = {each.written: (*each.links, *each.targets) for each in decision.redirects}
    return [(each, commit) for binding, commit in origins for each in (binding, *meant.get(binding, ()))]


class Provisional:
    def __init__(self, tree: WorkTree, record_cache: RecordCache, adrs: Adrs, catalog: Catalog) -> None:
        self._catalog = catalog
        self._adrs = adrs
        self._tree = tree
        self._record_cache = record_cache
        self.local = LocalBaselines(tree)
        self._history: History | None = None
        self._is_blind = False
        self._saved: tuple[str, int] = ("", 0)

    def follow_head(self) -> set[str]:
        """Returns the decisions whose baseline has moved with HEAD."""
        return self._move(self._history) if self._history else set()

    def baseline(self, decision: Decision) -> tuple[Source, Entries]:
        if needs_no_baseline(decision):
            return Source.HISTORY, {}
        if self._history and layout.is_adr(decision.path) and not self._history.reads(decision, self._catalog.renames):
            self._history = None
        try:
            history = self._history or self._load_history()
            origins = _with_redirects(decision, history.origins(decision))
            if history.is_cut(origins):
                return Source.UNKNOWN, {}
            if history.has_gap(decision):
                raise MissingObject
            layers = [(binding, history.files(binding, commit)) for binding, commit in origins if binding]
            if self._tree.repo.is_partial and any(self._lacks_symbols(files) for _, files in layers):
                raise MissingObject
        except MissingObject:
            # Nothing tells the daemon when a partial clone fetches what it lacked.
            if self._tree.mode is Mode.BACKGROUND:
                raise CallerNeeded from None
            self._is_blind = self._history is None
            return Source.UNKNOWN, {}
        committed = {binding for binding, _ in origins}
        uncommitted = [binding for binding in decision.bindings if binding not in committed]
        if origins and not uncommitted:
            self.local.forget(decision.id)
            return Source.HISTORY, self._flatten(layers)
        snapshots = self.local.get(decision.id, uncommitted)
        layers += [
            (binding, {subject_of(entry): (entry,) for entry in entries}) for binding, entries in snapshots.items()
        ]
        return Source.LOCAL, self._flatten(layers)

    def _lacks_symbols(self, entries: Entries) -> bool:
        """A file's blob id tells whether it has changed. For a symbol that takes the blob, which may not be here."""
        tree = self._tree
        blobs = ((entry.path, entry.blob) for known in entries.values() for entry in known if entry.symbol)
        return any(tree.files.get(path) != blob and not tree.repo.objects.has(blob) for path, blob in blobs)

    def origin(self, decision: Decision) -> str:
        """The oldest commit that a `history` baseline is taken from."""
        return next((commit for _, commit in self._history.origins(decision)), "") if self._history else ""

    def save(self) -> None:
        if self._history and (state := (self._history.binding_history.tip, len(self._tree.hashes))) != self._saved:
            cache.save(
                self._tree.repo.cache_dir,
                _CACHE,
                (self._history.binding_history, dict(list(self._tree.hashes.items())[-20_000:])),
            )
            self._saved = state

    def _flatten(self, layers: list[tuple[str, Entries]]) -> Entries:
        """The oldest binding that covers a file decides, so that binding it once more clears nothing."""
        entries: Entries = {}
        older_roots: set[str] = set()
        older_trees: list[Binding] = []
        for binding, files in layers:
            for key, known in files.items():
                if (path := path_of(key)) not in older_roots and not any(older.covers(path) for older in older_trees):
                    entries.setdefault(key, known)
            if binding in files:
                older_roots.add(binding)
            elif len(layers) > 1 and not (meaning := parse(binding).among(SortedPaths(list(files)).below)).symbol:
                older_trees.append(meaning)
        return entries

    def _load_history(self) -> History:
        if self._is_blind:
            raise MissingObject
        binding_history, hashes = cache.load(
            self._tree.repo.cache_dir, _CACHE, tuple[BindingHistory, dict[str, str]]
        ) or (BindingHistory(), {})
        self._tree.hashes |= hashes
        self._saved = binding_history.tip, len(hashes)
        objects, read = self._tree.repo.objects, self._record_cache.past
        history = History(objects, read, binding_history, self._adrs.folders, self._catalog.renames)
        self._move(history)
        self._history = history
        return history

    def _move(self, history: History) -> set[str]:
        try:
            return history.move_to(self._tree.head())
        finally:
            self._record_cache.forget_past()
