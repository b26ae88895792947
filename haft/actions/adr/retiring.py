"""The line that would tell a reader of an ADR that it is retired. haft leaves it to the user to change it."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import quote

from haft.actions.adr import names
from haft.actions.adr.drafting import status_line
from haft.actions.adr.logs import Log, logs, place_of
from haft.actions.adr.pages import Markup, Page
from haft.actions.adr.spelling import DATE, Spelling
from haft.engine.workspace import Workspace
from haft.git.paths import parent
from haft.records import layout
from haft.records.model import Decision, Status


class StatusLine(NamedTuple):
    decision: str
    path: str
    line: int
    old: str | None
    """None if the new line is to be added. It then gets the number `line`."""
    new: str


def status_lines(workspace: Workspace, adrs: list[Decision], successor: Decision | None, now: int) -> list[StatusLine]:
    every = logs(workspace)
    return [_line(workspace, every.get(place_of(adr)) or Log("", [adr]), adr, successor, now) for adr in adrs]


def _line(workspace: Workspace, log: Log, adr: Decision, successor: Decision | None, now: int) -> StatusLine:
    page = Page.of(workspace, adr)
    spelling = Spelling(log.adrs, now, [page.date()])
    status = Status.SUPERSEDED if successor else Status.DEPRECATED
    field = page.status()
    is_in_header = field.line < page.body if field else bool(page.body)
    link = _reference(workspace, adr, successor, is_linked=not is_in_header) if successor else ""
    if not field:
        neighbours = [Page.of(workspace, other) for other in names.recent(log)]
        new = status_line([page, *neighbours], spelling, status, link)
        return StatusLine(adr.id, adr.path, page.offset + _place_for_status(page) + 1, None, new)
    old = page.lines[field.line]
    value = page.value(field)
    start = old[: field.start] if value else old[: field.start].rstrip() + " "
    new = start + spelling.status(value, status, link) + old[field.end :]
    number = page.offset + field.line + 1
    # A dated list keeps its history.
    if field.start == 0 and re.match(rf"\W*(?:{DATE})", value):
        return StatusLine(adr.id, adr.path, number + 1, None, new)
    return StatusLine(adr.id, adr.path, number, old, new)


def _place_for_status(page: Page) -> int:
    """At the end of the header, or else below the title."""
    if page.body:
        return page.body - 1
    below_title = page.title.end if page.title else 0
    return below_title + (page.lines[below_title : below_title + 1] == [""])


def _reference(workspace: Workspace, adr: Decision, successor: Decision, *, is_linked: bool) -> str:
    label = _label(workspace, successor) if place_of(successor) == place_of(adr) else successor.id
    if not is_linked or successor.path == adr.path:
        return re.sub(r"[^\w .-]", "", label)
    target = posixpath.relpath(f"/{successor.path}", f"/{parent(adr.path)}")
    label = re.sub(r"[][<>`|\\]", "", label)
    markup = Markup.of(adr.path)
    if markup is Markup.RST and Markup.of(target) is Markup.RST:
        return f":doc:`{target.removesuffix('.rst')}`"
    target = re.sub(r"[\s()<>\[\]`|%#?]", lambda found: quote(found[0]), target)
    if markup is Markup.RST:
        return f"`{label} <{target}>`_"
    return f"link:{target}[{label}]" if markup is Markup.ASCIIDOC else f"[{label}]({target})"


def _label(workspace: Workspace, adr: Decision) -> str:
    """What its log calls an ADR: "ADR-0005" or "5. Use Redis" where its heading has that, and otherwise its name."""
    title = Page.of(workspace, adr).title if layout.is_adr(adr.path) else None
    number = names.name_of(adr).value
    label = title and re.match(rf"[A-Za-z-]{{2,12}}[-_ ]?0*{number}\b|{number}\. .*", title.name)
    return label[0] if label else adr.adr_ids[0]
