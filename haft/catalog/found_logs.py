"""Decides which of the files that nobody has named as ADRs are read as such, and which get a notice."""

import re
from collections.abc import Callable, Collection, Mapping

from haft.catalog.named_logs import Notice
from haft.git.paths import parent
from haft.records import adr_folders, layout
from haft.records.adr_sites import Sign, Site, is_called_adr
from haft.records.model import AdrLog, Parsed, ParseFault
from haft.wording import count

_SMALLEST_COPY = 3
"""Two logs may well start with the same two ADRs, on keeping ADRs and on their format."""
_DEEPEST_LOG = 2
_WORDS_OF_COPIES = ("site", "web", "www", "content", "static", "mirror", "cop")


class FoundLogs:
    def __init__(
        self, sites: Mapping[str, Site], named: Mapping[str, Parsed], read: Callable[[str], Parsed | None]
    ) -> None:
        """`named` are the ADRs that are read in any case."""
        self._read_file = read
        self._named = named
        self.adrs: dict[str, Parsed] = {}
        """Those to read. It also has each named file that is only an index, with no decisions."""
        self.roots: set[str] = set()
        """The folders that hold little but these ADRs, and the ADRs that are in no such folder."""
        self.notices: list[Notice] = []
        self.opened: set[str] = set()
        groups: dict[Site, list[str]] = {}
        for path in sorted(sites):
            groups.setdefault(sites[path], []).append(path)
        # A copy gives way to its original, and an index to the files that it lists.
        for site in sorted(groups, key=_precedence):
            if pages := list(filter(layout.is_document, groups[site])):
                self._take(site, pages)
        for path, parsed in named.items():
            if isinstance(parsed.content, AdrLog) and self._is_index(path, parsed):
                self.adrs[path] = Parsed(AdrLog((), parsed.content.as_one))
        self._note_other_formats([path for path in sorted(sites) if not layout.is_document(path)], sites)

    def _read(self, path: str) -> Parsed:
        self.opened.add(path)
        return self._read_file(path) or Parsed()

    def _take(self, site: Site, pages: list[str]) -> None:
        if site.doubt:
            self._take_doubtful(site, pages)
        elif site.sign is Sign.ONE_FILE:
            self._take_one_file(pages[0])
        elif site.sign is Sign.NUMBER:
            self._take_numbered(site, pages)
        else:
            self._take_folder(site, pages)

    def _take_doubtful(self, site: Site, pages: list[str]) -> None:
        is_noted = any(path.startswith(f"{site.doubt}/") for path, _ in self.notices)
        if not is_noted:
            like = [path for path in _sample(pages) if _is_like_adr(self._read(path), site.sign)]
            logs = site.log
            if like and site.sign is Sign.ONE_FILE:
                logs = f"{site.doubt}/**/{like[0].rpartition('/')[2]}"
            self._note(like, logs, f"as {site.doubt} seldom has a project's own log", site.doubt)

    def _take_one_file(self, path: str) -> None:
        parsed = self._read(path)
        if isinstance(parsed.content, AdrLog):
            if not self._is_index(path, parsed):
                self._accept({path: parsed}, [path])
        elif adr_folders.is_named_as_log(path) and path.count("/") <= _DEEPEST_LOG and path[0] != ".":
            if parsed.faults and parsed.faults[0].fatal:
                self._accept({path: parsed}, [path])
            elif not self.adrs and not self._named:
                cause = (
                    'this looks like a log of decisions, but is not read; give each a heading such as "## ADR-1: Title"'
                    f', or add "!{path}" to adr_dirs in {layout.CONFIG}'
                )
                self.notices.append((path, ParseFault(1, cause)))

    def _take_numbered(self, site: Site, pages: list[str]) -> None:
        """A few of the files speak for all, since there may be thousands that are no ADRs."""
        sample = [self._read(path) for path in _sample(pages)]
        called_adr = list(filter(is_called_adr, pages))
        if 2 * sum(each.has_decision_section for each in sample) > len(sample):
            adrs = {path: self._read(path) for path in pages}
            self._accept_unless_copied(site, adrs, pages)
            return
        if called_adr and called_adr != pages:
            self._take_numbered(site, called_adr)
            return
        # Beside a log of ADRs, numbered designs are something else.
        has_status = any(each.status_text for parsed in sample for each in parsed.decisions)
        is_unread_adr = bool(called_adr) and any(map(_has_content, sample)) and not self._has_numbers_of(pages)
        if is_unread_adr or (has_status and (called_adr or not (self._named or self.adrs))):
            self._note(pages, site.log or pages[0], "as they have no section on a decision")

    def _has_numbers_of(self, pages: list[str]) -> bool:
        """A diagram or a note is named after an ADR that is read."""
        return _numbers(pages) <= _numbers((*self._named, *self.adrs))

    def _take_folder(self, site: Site, pages: list[str]) -> None:
        files = {path: self._read(path) for path in pages}
        for path in [path for path, parsed in files.items() if isinstance(parsed.content, AdrLog)]:
            if self._is_index(path, files[path], files):
                del files[path]
        files = {path: parsed for path, parsed in files.items() if _has_content(parsed)}
        numbered = {path for path in files if adr_folders.number_of(layout.adr_id(path))}
        evident = {path for path, parsed in files.items() if _is_like_adr(parsed, site.sign)}
        if not evident and site.sign is Sign.DECISIONS_FOLDER:
            # The chapters of a course on `if` and `else` are numbered too, but with one digit or two.
            numbered = {path for path in numbered if is_called_adr(path) or re.search(r"\d{3}", layout.adr_id(path))}
        if not evident and not numbered:
            if site.sign is Sign.ADR_FOLDER:
                self._note(list(files), site.log, "as none has a number, a status or a section on its decision")
            return
        # Beside numbered ADRs, a plain page with no number is about the log, and no part of it.
        with_numbers = set(map(parent, numbered))
        chosen = numbered | evident | {path for path in files if parent(path) not in with_numbers}
        self._accept_unless_copied(site, {path: files[path] for path in files if path in chosen}, [site.log])

    def _accept_unless_copied(self, site: Site, adrs: dict[str, Parsed], roots: list[str]) -> None:
        names = set(map(layout.adr_id, adrs))
        if len(names) >= _SMALLEST_COPY and names <= set(map(layout.adr_id, (*self._named, *self.adrs))):
            self._note(list(adrs), site.log, "as another folder has ADRs of the same names")
        else:
            self._accept(adrs, roots)

    def _accept(self, adrs: dict[str, Parsed], roots: list[str]) -> None:
        self.adrs |= adrs
        self.roots.update(roots)

    def _is_index(self, path: str, log: Parsed, beside: Mapping[str, Parsed] = {}) -> bool:
        """Whether most headings of a one-file log repeat ADRs that are read elsewhere."""
        titles: set[str] = set()
        aliases: set[str] = set()
        for other, parsed in (*self._named.items(), *self.adrs.items(), *beside.items()):
            # Of two one-file logs that are alike, the one that was taken first stays.
            is_rival = other != path and (not isinstance(parsed.content, AdrLog) or other in self.adrs)
            for decision in parsed.decisions if is_rival else ():
                titles.add(decision.title.casefold())
                aliases.update(decision.aliases)
        repeated = [
            each
            for each in log.decisions
            if each.title.casefold() in titles or any(a.replace(path, parent(path), 1) in aliases for a in each.aliases)
        ]
        return 2 * len(repeated) > len(log.decisions)

    def _note(self, paths: list[str], place: str, reason: str, whole: str = "") -> None:
        if paths:
            cure = f'in adr_dirs of {layout.CONFIG}, "{place}" has them read and "!{whole or place}" leaves them out'
            cause = f"what look like ADRs in {place} are not read, {reason}; {cure}"
            self.notices.append((paths[0], ParseFault(1, cause)))

    def _note_other_formats(self, paths: list[str], sites: Mapping[str, Site]) -> None:
        """An attachment or an export has the number of an ADR that is read."""
        read: Collection[str] = (*self._named, *self.adrs) if paths else ()
        known = {(adr_folders.log_of(path), adr_folders.number_of(layout.adr_id(path))) for path in read}
        unread: dict[str, list[str]] = {}
        for path in paths:
            log = sites[path].log
            is_own = parent(path) == log and sites[path].sign is Sign.ADR_FOLDER and not sites[path].doubt
            if is_own and (log, adr_folders.number_of(layout.stem(path))) not in known:
                unread.setdefault(log, []).append(path)
        for log, files in unread.items():
            what = count(len(files), "numbered file")
            cause = f"haft does not read {what} in {log}; it reads ADRs in Markdown, reStructuredText and AsciiDoc"
            self.notices.append((files[0], ParseFault(1, cause)))


def _precedence(site: Site) -> tuple[int, bool, int, str]:
    is_like_a_copy = any(word in site.log.lower() for word in _WORDS_OF_COPIES)
    return (
        max(site.sign.value, Sign.DECISIONS_FOLDER.value),
        is_like_a_copy,
        site.log.count("/"),
        f"{site.log} {site.sign} {site.doubt}",
    )


def _numbers(paths: Collection[str]) -> set[str]:
    return {adr_folders.number_of(layout.adr_id(path)) for path in paths}


def _sample(paths: list[str]) -> list[str]:
    return list(dict.fromkeys((paths[0], paths[len(paths) // 2], paths[-1])))


def _has_content(parsed: Parsed) -> bool:
    """A site may have a stub for each ADR, with no title, that only includes the real file."""
    if parsed.unreadable_decision or parsed.has_decision_section:
        return True
    return any(each.title != each.id or each.status_text or each.line for each in parsed.decisions)


def _is_like_adr(parsed: Parsed, sign: Sign) -> bool:
    if isinstance(parsed.content, AdrLog):
        return True
    has_status = any(each.status_text for each in parsed.decisions)
    if sign in {Sign.ONE_FILE, Sign.NUMBER}:
        return parsed.has_decision_section and has_status
    return parsed.has_decision_section or has_status
