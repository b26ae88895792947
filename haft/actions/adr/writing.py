"""Plans the next ADR of a log, and its annex."""

import posixpath
import re
from collections.abc import Mapping

from msgspec.structs import replace

from haft.actions.adr import names
from haft.actions.adr.drafting import Drafting
from haft.actions.adr.logs import Log
from haft.actions.adr.pages import Markup, Page, text_of
from haft.actions.adr.spelling import Spelling
from haft.actions.adr.top import Facts
from haft.actions.baselining import Baselining
from haft.actions.deciding import Draft, additions
from haft.actions.plan import Plan
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.git.paths import is_within, parent
from haft.records import annex, layout, splice
from haft.records.compose import Field
from haft.records.model import SIZE_LIMIT, Annex, Decision, Status, with_annexes
from haft.records.read import read
from haft.wording import inert, one_line

_SEPARATOR = rb"\s*?^([-*_])\1{2,}[ \t]*\r?$"


def decide(plan: Plan, draft: Draft, log: Log) -> Decision:
    """It is accepted if the code is in place, and otherwise proposed, which haft reads as not implemented yet."""
    added = additions(plan, draft)
    adr = _write(plan, draft, log)
    path = layout.new_annex_path(adr.id)
    record = plan.create(path, annex.edited(adr, None, lambda content: _with(content, {"owner": plan.email, **added})))
    assert isinstance(record, Annex)
    decision = plan.workspace.catalog.redirected(with_annexes(adr, [record]))
    plan.records.append(decision)
    if draft.implemented:
        Baselining(plan).record([decision])
        plan.write_last(path)
    return decision


def _with(content: bytes, fields: Mapping[str, Field]) -> bytes:
    for key, value in fields.items():
        if value and isinstance(value, str):
            content = splice.set_value(content, key, value)
        elif value and not isinstance(value, int | str):
            content = splice.add_to_list(content, key, value)
    return content


def _write(plan: Plan, draft: Draft, log: Log) -> Decision:
    workspace = plan.workspace
    workspace.settle(plan.now)
    models = names.recent(log)
    pages = [Page.of(workspace, adr) for adr in models]
    status = Status.IMPLEMENTED if draft.implemented else Status.ACTIVE
    number = names.next_number(workspace, log, models[0])
    facts = Facts(draft.title, status, number, plan.author.rpartition("<")[0].strip())
    spelling = Spelling(log.adrs, plan.now, (page.date() for page in pages))
    drafting = Drafting(facts, spelling, pages, names.name_of(models[0]).value)
    template = None if log.is_one_file else _template(workspace, log, pages[0].markup)
    path = log.place if log.is_one_file else names.next_path(log, models, number, draft.title, status, plan.now)
    old = workspace.tree.on_disk(path, SIZE_LIMIT + 1) if log.is_one_file else None
    has_crlf = b"\r\n" in workspace.record_cache.content(models[0].path)
    # The user's text may look like a status, and a stated one goes before that.
    for states_status in (False, True):
        text = drafting.text(template, draft.reason, draft.sections, states_status=states_status)
        content = text.replace("\n", "\r\n" if has_crlf else "\n").encode(errors="replace")
        if old is not None:
            content = _with_entry(old, log, models[0], content)
        if adr := _read_back(path, content, old, facts):
            plan.write(path, content, old)
            return _with_free_id(workspace, adr)
    cause = f"haft would not read the new ADR in {log.place or '.'} with the title and status that are meant"
    raise HaftError(cause, "Reword the title or the reason, or write the ADR by hand")


def _template(workspace: Workspace, log: Log, markup: Markup) -> Page | None:
    """The nearest one: in the log, in a folder of it that has no ADRs, or above it in the same folder of ADRs."""
    root = names.root_of(workspace, log)
    adrs = {path for path in workspace.adrs.paths if (file := workspace.catalog.files.get(path)) and file.decisions}
    with_adrs = set(map(parent, adrs))
    found: list[tuple[int, int, str, str]] = []
    for path in workspace.tree.within(root):
        name, folder = re.sub(r"\.(?:template|tmpl|tpl)$", "", path), parent(path)
        is_template = "template" in path.removeprefix(root).lower() and path not in adrs and layout.is_document(name)
        is_above = is_within(log.place, folder)
        is_inside = bool(root) and folder not in with_adrs and is_within(log.place, parent(folder))
        if is_template and (is_above or is_inside) and Markup.of(name) is markup and not workspace.tree.is_link(path):
            distance = posixpath.relpath(f"/{folder}", f"/{log.place}").count("..")
            found.append((distance, len(path), path, name))
    if not found:
        return None
    *_, path, name = min(found)
    return Page(name, text_of(workspace.tree.read(path, SIZE_LIMIT)))


def _with_entry(old: bytes, log: Log, newest: Decision, entry: bytes) -> bytes:
    """Below the last entry, or above the first if that is the newest. Every byte that is there stays."""
    lines = old.splitlines(keepends=True)
    end_of_line = b"\r\n" if entry.endswith(b"\r\n") else b"\n"
    first, last = log.adrs[0], log.adrs[-1]
    gap = end_of_line
    if rule := first is not last and re.match(_SEPARATOR, b"".join(lines[first.last_line :]), re.MULTILINE):
        gap = end_of_line + rule[0].strip() + end_of_line * 2
    if newest is first and first is not last:
        at = (first.line or 1) - 1
        return b"".join([*lines[:at], entry, gap, *lines[at:]])
    # A comment such as "Add new decisions above this line" stays at the end.
    at = last.last_line
    unended = b"" if lines[at - 1].endswith((b"\n", b"\r")) else end_of_line
    return b"".join([*lines[:at], unended, gap, entry, *lines[at:]])


def _read_back(path: str, content: bytes, old: bytes | None, facts: Facts) -> Decision | None:
    """The new ADR, if haft reads it as it is meant, and the others in its file as before."""
    before = [_gist(adr) for adr in read(path, old).decisions] if old is not None else []
    after = read(path, content).decisions
    new = [adr for adr in after if _gist(adr) not in before]
    if len(new) != 1 or len(after) != len(before) + 1:
        return None
    adr, title = new[0], one_line(facts.title)
    # A label that haft does not know stays in the title, as it does for the log's other ADRs.
    has_title = adr.title.endswith((title, inert(title)))
    return adr if has_title and adr.status is facts.status and not adr.replaces else None


def _gist(adr: Decision) -> tuple[object, ...]:
    return adr.id, adr.title, adr.status, adr.replaces


def _with_free_id(workspace: Workspace, adr: Decision) -> Decision:
    """Where another record has its name, its folder goes before that."""
    catalog = workspace.catalog
    adrs = (other for other in catalog.decisions.values() if layout.is_adr(other.path))
    is_taken = adr.id in catalog.records or any(other.adr_ids[0] == adr.id for other in adrs)
    return replace(adr, id=adr.adr_ids[1]) if is_taken else adr
