"""Which of a checkout's files are ADRs."""

import posixpath
import re
from collections.abc import Collection, Iterator, Set

from msgspec.structs import replace

from haft.catalog.named_logs import NamedLogs, Notice
from haft.catalog.record_cache import RecordCache
from haft.git.paths import is_within, parent
from haft.git.worktree import WorkTree
from haft.records import adr_folders, layout
from haft.records.adr_folders import KEP_FACTS
from haft.records.model import AdrLog, Decision, Parsed, ParseFault, Status
lazy from haft.catalog.found_logs import FoundLogs
lazy from haft.records.adr_sites import Sign, Site, is_in_other_format, site_of

_ENDINGS = (".md", "own", "mdx", "rst", "doc", "txt", "org", "pdf", "ocx", "odt", "tml", "qmd", "tex", "dir", "aml")
_LAST_LETTERS = frozenset({*_ENDINGS, *map(str.upper, _ENDINGS), *map(str.title, _ENDINGS)})
"""The last three letters of the pages that may be ADRs, of `.adr-dir` and of `kep.yaml`."""
_HINTS = ("adr", "decis", "décis", "entscheidungen", "rfc", "proposal", "enhancement", "eps/")
_WEAK_HINTS = ("architect", "design")
_WITH_WEAK_HINT = r"/(?:[a-z]{1,5}[-_]|arch ?)?\d{3}|(?:architecture|design)\."
"""`site_of` finds nothing in a path with no hint, and with only a weak one it takes a number or such a name."""
_INNER_POINTER = f"/{adr_folders.ADR_TOOLS}"


class Adrs:
    def __init__(self, tree: WorkTree, record_cache: RecordCache) -> None:
        self._tree = tree
        self._record_cache = record_cache
        self._logs: NamedLogs | None = None
        self._inner_pointers: set[str] = set()
        self._links: set[str] = set()
        self._link_targets: tuple[str, ...] = ()
        self._named: dict[str, Parsed] = {}
        """The ADRs in the named places."""
        self._beside: dict[str, Parsed] = {}
        """The templates and the like in those places. Something may have been recorded of one."""
        self._sites: dict[str, Site] = {}
        """The other files that may be ADRs."""
        self._found: FoundLogs | None = None
        self.paths: set[str] = set()
        """The files that are read as ADRs."""
        self.notices: list[Notice] = []
        """On what looks like an ADR or a folder of them, and is not read."""

    def holds(self, path: str) -> bool:
        """Whether a file at this path is an ADR, or would be one."""
        if path in self.paths:
            return True
        if not self._logs or not adr_folders.may_be_record(path):
            return False
        is_in_found_log = path not in self._tree.files and any(is_within(path, root) for root in self._found_roots)
        return is_in_found_log or self._logs.covers(path)

    def is_established(self, path: str) -> bool:
        """Whether haft 0.1.0 took a file for an ADR too."""
        parsed = self._named.get(path) or self._beside.get(path)
        if not parsed or not self._logs or not self._logs.is_established(path):
            return False
        # It passed over the page of a numbered folder, unless that had a status or a decision.
        is_bare = isinstance(parsed.content, Decision) and not parsed.content.status_text
        return not (is_bare and not parsed.has_decision_section and layout.is_front_page(path))

    def reaches(self, place: str) -> bool:
        """Whether there may be ADRs at or below a path."""
        folders = (*(self._logs.folders if self._logs else ()), *self._found_roots)
        is_near = any(is_within(folder, place) or is_within(place, folder) for folder in folders)
        return is_near or self.holds(place) or bool(_hinting([place]))

    @property
    def places(self) -> tuple[str, ...]:
        """The folders and files in which another commit may have ADRs."""
        named = self._logs.places if self._logs else ()
        return named if named == ("",) else tuple(dict.fromkeys((*named, *self.folders)))

    @property
    def folders(self) -> tuple[str, ...]:
        """The folders that have ADRs. An ADR among other files is listed itself, so that nobody searches all those."""
        named = set(map(self._logs.folder_of, self._named)) if self._logs else set()
        return tuple(sorted({*named, *self._found_roots}))

    @property
    def opened(self) -> Set[str]:
        """The files whose content was needed: the ADRs, and those that might have been."""
        return self.paths.union(self._beside, self._found.opened if self._found else ())

    @property
    def _found_roots(self) -> Set[str]:
        return self._found.roots if self._found else frozenset()

    def take(self, changed: Set[str], links: Set[str], configured: Collection[str]) -> dict[str, Parsed | None]:
        """Catch up with the changed files, of which `links` are links. Returns the ADRs that may be different now.

        One that is gone has None.
        """
        moved_links = (self._links & changed) | links
        self._links = (self._links - changed) | links
        # At first every file counts as changed, and they are gone through faster in the order in which they came.
        pages = _pages(changed if self._logs else self._tree.files)
        pointers = {path for path in pages if path.endswith(_INNER_POINTER)}
        self._inner_pointers = {path for path in self._inner_pointers | pointers if path in self._tree.files}
        touched: set[str] = set()
        is_relocated = not self._logs or bool(pointers) or not self._logs.locating_paths.isdisjoint(changed)
        if not self._logs or is_relocated:
            if self._logs:
                touched = {*self._named, *self._beside, *self._sites}
                pages = _pages(self._tree.files)
            self._named, self._beside, self._sites = {}, {}, {}
            self._logs = NamedLogs(self._tree, configured, self._own_pointers())
        facts = (path.removesuffix(KEP_FACTS) for path in pages if path.endswith(KEP_FACTS))
        touched |= self._update_files(self._logs, [*pages, *(f"{folder}/README.md" for folder in facts)])
        is_behind_link = bool(self._link_targets) and any(path.startswith(self._link_targets) for path in changed)
        if not (touched or is_relocated or moved_links or is_behind_link):
            return {}
        adrs = self._choose(touched)
        self.notices = self._all_notices(self._logs)
        return adrs

    def _own_pointers(self) -> list[str]:
        """A fixture or an example may have an `.adr-dir` too."""
        sites = {path: site_of(f"{parent(path)}/adr/1.md") for path in sorted(self._inner_pointers)}
        return [path for path, site in sites.items() if site and not site.doubt]

    def _update_files(self, logs: NamedLogs, pages: list[str]) -> set[str]:
        """Returns those of the pages that are or were ADRs, or that might be."""
        named = set(logs.among(pages))
        self._record_cache.read_ahead([path for path in pages if path in named and layout.is_document(path)])
        touched = set()
        sites = {path: site for path in _hinting(pages) - named if (site := site_of(path))}
        for path in named.union(sites):
            was_known = self._named.pop(path, None) or self._beside.pop(path, None) or self._sites.pop(path, None)
            if path in self._tree.files and path not in self._links:
                if path in named:
                    self._add_named(logs, path)
                elif not layout.is_reserved(path) and not logs.leaves_out(path):
                    self._sites[path] = sites[path]
            if was_known or path in self._named or path in self._beside or path in self._sites:
                touched.add(path)
        return touched

    def _add_named(self, logs: NamedLogs, path: str) -> None:
        if adr_folders.may_be_record(path):
            if parsed := self._read(path):
                self._named[path] = parsed
        elif adr_folders.is_about_the_log(path):
            if logs.is_established(path) and (parsed := self._read(path)):
                self._beside[path] = parsed
        elif layout.is_document(path):
            if layout.is_front_page(path):
                self._sites[path] = Site(Sign.ONE_FILE, path)
        elif is_in_other_format(path):
            self._sites[path] = Site(Sign.ADR_FOLDER, parent(path))

    def _read(self, path: str) -> Parsed | None:
        parsed = self._record_cache.present(path)
        if not parsed or not isinstance(parsed.content, Decision) or not path.endswith("/README.md"):
            return parsed
        facts = self._record_cache.present(parent(path) + KEP_FACTS)
        return _with_facts(parsed, parsed.content, facts) if facts else parsed

    def _choose(self, touched: set[str]) -> dict[str, Parsed | None]:
        """Whether a file that nobody has named is an ADR also depends on the files around it."""
        before = self._found.adrs if self._found else {}
        self._found = None
        if self._sites or any(isinstance(parsed.content, AdrLog) for parsed in self._named.values()):
            self._found = FoundLogs(self._sites, self._named, self._read)
        now = self._found.adrs if self._found else {}
        self.paths = self._named.keys() | now.keys()
        differing = (path for path in before.keys() | now.keys() if before.get(path) is not now.get(path))
        return {path: self._parsed(path) for path in touched.union(differing)}

    def _parsed(self, path: str) -> Parsed | None:
        return (self._found and self._found.adrs.get(path)) or self._named.get(path) or self._beside.get(path)

    def _all_notices(self, logs: NamedLogs) -> list[Notice]:
        found = self._found.notices if self._found else []
        return [*logs.notices(self.paths), *found, *self._link_notices(logs)]

    def _link_notices(self, logs: NamedLogs) -> Iterator[Notice]:
        prefixes = tuple(f"{root}/" for root in self._found_roots)
        near = {*logs.among(self._links), *(link for link in self._links if link.startswith(prefixes))}
        targets = {link: logs.target(link) for link in sorted(near - logs.locating_paths)}
        self._link_targets = tuple(targets.values())
        for link, target in targets.items():
            if self._hides_any(link, target):
                yield link, ParseFault(1, "haft does not follow this link; put what it leads to in its place")

    def _hides_any(self, link: str, target: str) -> bool:
        """Whether a link leads to ADRs that are not read under their own paths."""
        if adr_folders.may_be_record(link):
            return target not in self.paths
        if adr_folders.is_outside(target):
            # Nothing outside the repository is opened, so a name with no extension is taken for a folder.
            return not posixpath.splitext(link)[1]
        behind = self._tree.within(target)
        return any(each not in self.paths and self.holds(link + each.removeprefix(target)) for each in behind)


def _with_facts(page: Parsed, proposal: Decision, facts: Parsed) -> Parsed:
    """The status and the succession are those of the file beside the page."""
    errors = tuple(fault for fault in page.faults if fault.fatal)
    if not isinstance(stated := facts.content, Decision) or facts.faults:
        fault = ParseFault(1, f"its status in {KEP_FACTS[1:]} was not understood, so this counts as pending")
        return replace(page, content=replace(proposal, status=Status.ACTIVE), faults=(*errors, fault))
    if not stated.status_text:
        return page
    merged = replace(
        proposal,
        status=stated.status,
        status_text=stated.status_text,
        created_at=stated.created_at or proposal.created_at,
        superseded_by=stated.superseded_by,
        replaces=stated.replaces,
    )
    return replace(page, content=merged, faults=errors)


def _pages(paths: Collection[str]) -> list[str]:
    """This sees every path of the repository, so it does as little as it can."""
    return [path for path in paths if path[-3:] in _LAST_LETTERS and path[:6] != ".haft/"]


def _hinting(paths: list[str]) -> set[str]:
    """One search of all the paths together rules out most hints."""
    joined = "\0".join(paths).lower().replace("steps/", "")
    hints = [hint for hint in (*_HINTS, *_WEAK_HINTS) if hint in joined]
    lowered = joined.split("\0") if hints else []
    found: set[str] = set()
    for hint in hints:
        having = [at for at, path in enumerate(lowered) if hint in path]
        if hint in _WEAK_HINTS:
            search = re.compile(_WITH_WEAK_HINT).search
            having = [at for at in having if search(lowered[at])]
        found.update(paths[at] for at in having)
    return found
