"""Puts files into the catalog, with each ADR under an id that no other record has.

An ADR's id comes from its file's name, so it changes when the ADR is renumbered. The stored records are never rewritten
for that. They are read as if they gave the new id.
"""

from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from haft.catalog.catalog import Catalog
from haft.catalog.record_index import RecordIndex
from haft.records import adr_folders, layout
from haft.records.model import AdrLog, Annex, Decision, Parsed, Refresh, RefreshAction, Status
lazy from haft.catalog import renames

_RETIRING = (RefreshAction.SUPERSEDE, RefreshAction.DEPRECATE)


class Filing:
    def __init__(self, catalog: Catalog, is_established: Callable[[str], bool]) -> None:
        """`is_established` says of a path whether haft 0.1.0 read the ADR there."""
        self._catalog = catalog
        self._is_established = is_established
        self._adrs: dict[str, Parsed] = {}
        """By path, as they were read."""
        self._bearers: dict[str, set[str]] = {}
        """For a name, the paths of the ADRs that would have it as their id."""
        self._annexes = RecordIndex[Annex]()
        """By the id that they give."""
        self._as_written: dict[str, Parsed] = {}
        """The stored files that give an old id."""
        self._orphans: set[str] = set()
        """The ids that stored files give and no record has."""
        self._passed_on: set[str] = set()
        """The names that are only a number, and that belong to another ADR now than when their annex was written."""

    def put_stored(self, path: str, parsed: Parsed | None) -> set[str]:
        """For a file in a records folder. Returns the ids that it bears on."""
        catalog = self._catalog
        old = self._as_written.pop(path, None) or catalog.files.get(path)
        names: set[str] = set()
        for file, is_old in ((old, True), (parsed, False)):
            if file and isinstance(file.content, Annex):
                self._annexes.enter([file.content.adr], file.content, remove=is_old)
                names.add(file.content.adr)
        if parsed and catalog.renames and not renames.mentioned(parsed).isdisjoint(catalog.renames):
            self._as_written[path] = parsed
            parsed = renames.renamed(parsed, catalog.renames)
        affected = catalog.put(path, parsed)
        return affected | names if names else affected

    def put_adrs(self, files: Mapping[str, Parsed | None], changed_ids: set[str]) -> set[str]:
        """Call this after `put_stored`, with the ids that it has returned. Returns the ids that it bears on."""
        if not files and not (changed_ids and (self._adrs or self._catalog.renames)):
            return set()
        names = set(changed_ids)
        for path, parsed in files.items():
            names |= self._enter(path, parsed)
        passed_on = set(filter(self._is_passed_on, self._annexes))
        names |= passed_on ^ self._passed_on
        self._passed_on = passed_on
        affected = self._file({*files, *self._bearing(names), *self._dependent_on_references()})
        if renamed := self._follow_renames(names | affected):
            affected |= renamed | self._file(self._dependent_on_references())
        return affected

    def _enter(self, path: str, parsed: Parsed | None) -> set[str]:
        """Returns the names that the file had or has."""
        before = _names(self._adrs.pop(path, None))
        for name in before:
            self._bearers[name].discard(path)
        if parsed:
            self._adrs[path] = parsed
        for name in _names(parsed):
            self._bearers.setdefault(name, set()).add(path)
        return before | _names(parsed)

    def _bearing(self, names: set[str]) -> Iterable[str]:
        return (path for name in self._bearers.keys() & names for path in self._bearers[name])

    def _dependent_on_references(self) -> list[str]:
        """The few files whose filing depends on whether a stored record refers to them."""
        return [path for path, parsed in self._adrs.items() if not isinstance(parsed.content, Decision)]

    def _file(self, paths: Iterable[str]) -> set[str]:
        affected: set[str] = set()
        for path in sorted(paths):
            parsed = self._adrs.get(path)
            filed = parsed and self._with_ids(path, parsed)
            if filed != self._catalog.files.get(path):
                affected |= self._catalog.put(path, filed)
        return affected

    def _with_ids(self, path: str, parsed: Parsed) -> Parsed:
        match parsed.content:
            case Decision() as adr:
                named = self._named(adr)
                return parsed if named is adr else replace(parsed, content=named)
            case AdrLog(decisions, as_one):
                if as_one and self._is_established(path) and self._catalog.is_referred_to(self._named(as_one).id):
                    return Parsed(self._named(as_one))
                return replace(parsed, content=AdrLog(tuple(map(self._named, decisions))))
        if parsed.passed_over and self._is_established(path):
            return self._if_referred_to(parsed.passed_over) or parsed
        if not (name := parsed.unreadable_decision):
            return parsed
        if not self._may_bear(path, name):
            name = layout.adr_id(path, with_folder=True)
        # Nobody has asked haft to read this file or relies on it, so its fault fails no check.
        if not self._is_established(path) and not self._is_relied_on(path, name):
            return Parsed(None, tuple(replace(fault, fatal=False) for fault in parsed.faults), name)
        return replace(parsed, unreadable_decision=name)

    def _if_referred_to(self, page: Decision) -> Parsed | None:
        """What was recorded of a page while it counted as an ADR keeps it one."""
        namesakes = self._bearers.get(page.id, ())
        taken = {layout.adr_id(path, with_folder=whole) for path in namesakes for whole in (False, True)}
        for name in page.adr_ids:
            if name not in taken and self._catalog.is_referred_to(name):
                return Parsed(replace(page, id=name))
        return None

    def _is_relied_on(self, path: str, name: str) -> bool:
        files = (annex.adr_file for annexes in self._annexes.values() for annex in annexes)
        return self._catalog.is_referred_to(name) or path in files

    def _named(self, adr: Decision) -> Decision:
        if self._may_bear(adr.path, adr.id):
            return adr
        return replace(adr, id=adr.adr_ids[1] + self._ending_if_twin(adr.path, adr.id))

    def _ending_if_twin(self, path: str, name: str) -> str:
        """Not even the folder tells `x.rst` from `x.md` beside it. All but the first of such files get their ending."""
        place = layout.adr_id(path, with_folder=True)
        twins = [each for each in self._bearers[name] if layout.adr_id(each, with_folder=True) == place]
        twins = [each for each in twins if not self._may_bear(each, name)]
        first = min(twins, key=lambda each: (not self._is_established(each), not each.endswith(".md"), each))
        return "" if path == first else f"-{path.rpartition('.')[2].lower()}"

    def _may_bear(self, path: str, name: str) -> bool:
        """Whether an ADR's own name is its id. Otherwise its folder goes before that."""
        if name in self._passed_on:
            return False
        bearers = self._bearers[name]
        if len(bearers) > 1:
            owners = {annex.adr_file for annex in self._annexes.get(name, ())} & bearers
            return {path} == (owners or set(filter(self._is_established, bearers)))
        stored = (record for record in self._catalog.records.get(name, ()) if not layout.is_adr(record.path))
        return not any(stored) or self._is_established(path)

    def _is_passed_on(self, name: str) -> bool:
        if adr_folders.without_number(name) or not self._bearers.get(name):
            return False
        annexes = self._annexes[name]
        adrs = (adr for parsed in self._adrs.values() for adr in parsed.decisions)
        bearers = [adr for path in self._bearers[name] for adr in self._adrs[path].decisions if adr.id == name]
        if not bearers or any(adr.title == annex.title for adr in bearers for annex in annexes):
            return False
        return sum(adr.title == annexes[0].title for adr in renames.in_log_of(annexes, list(adrs))) == 1

    def _follow_renames(self, changed: set[str]) -> set[str]:
        catalog = self._catalog
        given = {name for parsed in self._as_written.values() for name in renames.mentioned(parsed)}
        unknown = (changed | self._orphans).difference(catalog.records)
        self._orphans = {
            name for name in unknown if not catalog.unreadable[name] and (name in given or catalog.is_referred_to(name))
        }
        found = self._find_renames() if self._orphans else {}
        if found == catalog.renames:
            return set()
        old_ids = found.keys() | catalog.renames.keys()
        affected = {*old_ids, *found.values(), *catalog.renames.values()}
        catalog.renames = found
        for path, parsed in [*catalog.files.items()]:
            written = self._as_written.get(path, parsed)
            if path not in self._adrs and not renames.mentioned(written).isdisjoint(old_ids):
                affected |= self.put_stored(path, written)
        return affected

    def _find_renames(self) -> dict[str, str]:
        files = self._catalog.files
        adrs = [adr for path in self._adrs for adr in files[path].decisions]
        found = {}
        for old in sorted(self._orphans):
            candidates = [adr for adr in adrs if old not in self._passed_on or adr.path not in self._bearers[old]]
            adr = renames.present_adr(old, self._annexes_for(old), candidates)
            if adr and not self._would_retire(old, adr):
                found[old] = adr.id
        return found

    def _annexes_for(self, old: str) -> list[Annex]:
        """An id that an ADR had only between two renumberings has none of its own."""
        words = adr_folders.without_number(old)
        alike = (name for name in sorted(self._orphans) if words and adr_folders.without_number(name) == words)
        return self._annexes.get(old) or [annex for name in alike for annex in self._annexes.get(name, ())]

    def _would_retire(self, old: str, adr: Decision) -> bool:
        """A retired ADR may have been deleted, and a later one have the same title. That one must stay live."""
        if adr.status in {Status.SUPERSEDED, Status.DEPRECATED} or old in adr.adr_ids:
            return False
        written = (parsed.content for parsed in self._as_written.values())
        refreshes = [*self._catalog.refreshes.get(old, ()), *(each for each in written if isinstance(each, Refresh))]
        return any(each.action in _RETIRING and old in each.targets for each in refreshes)


def _names(parsed: Parsed | None) -> set[str]:
    if not parsed:
        return set()
    as_one = parsed.content.as_one if isinstance(parsed.content, AdrLog) else None
    return {*(adr.id for adr in parsed.decisions), as_one.id if as_one else parsed.unreadable_decision} - {""}
