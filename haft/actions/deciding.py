"""The actions that write or edit a decision."""

import os
from collections.abc import Callable, Sequence
from operator import attrgetter
lazy from difflib import get_close_matches

from msgspec import Struct
from msgspec.structs import replace

from haft.actions.baselining import Baselining
from haft.actions.plan import Plan
from haft.drift.bindings import Form, alternatives, is_storable, is_too_branched, parse, spell
from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.findings.details import NoMatch
from haft.git.paths import is_within, parent, self_and_parents
from haft.queries.targets import repository_path, with_quotes
from haft.records import dates, layout, splice
from haft.records.compose import Field
from haft.records.model import Claim, Decision, RefreshAction, Status
from haft.syntax.formats.names import format_of
from haft.syntax.languages import language_of
from haft.trust import graph
lazy from haft.syntax.formats import lookup


def binding_from(workspace: Workspace, directory: str, given: str) -> str:
    """A binding as typed in some directory, as it is stored."""
    root = workspace.repo.root
    path = repository_path(root, directory, given)
    path = _behind_directory_link(root, path, given)
    if layout.is_reserved(path) or ".git" in path.split("/"):
        raise HaftError(f"{given} is not code: no binding reaches records or git's own files", "Name a source file")
    if not is_storable(path):
        raise HaftError(f'the name "{given}" cannot be stored in a header', "Bind its directory, or use a glob")
    workspace.settle(workspace.report.at)
    meaning = parse(path).among(workspace.tree.within)
    submodules = (above for above in self_and_parents(parent(meaning.root)) if above in workspace.tree.submodules)
    if submodule := next(submodules, None):
        raise HaftError(f"{given} is inside a submodule, which counts as one commit", f"Bind {submodule}")
    if meaning.form is not Form.PATH and is_too_branched(path):
        raise HaftError(f"{given} {NoMatch.BRACES}", "Give several bindings, or use a wildcard")
    if len(several := alternatives(path, workspace.tree.within)) > 1:
        for each in filter(attrgetter("symbol"), map(parse, several)):
            _symbol_named(workspace, _real_file(root, each.root), each.symbol)
    elif meaning.symbol:
        file = _real_file(root, meaning.root)
        symbol = parse(with_quotes(workspace, spell(file, meaning.symbol))).symbol if meaning.is_key else meaning.symbol
        return spell(file, _symbol_named(workspace, file, symbol))
    on_disk = os.path.join(root, path)
    is_directory = given.endswith(("/", os.sep)) or (os.path.isdir(on_disk) and not os.path.islink(on_disk))
    if "\\" in path and os.path.lexists(on_disk):
        path = path.replace("\\", "\\\\")
    return (path or ".") + ("/" if is_directory and path not in workspace.tree.files else "")


def _behind_directory_link(root: str, path: str, given: str) -> str:
    """A link to a directory of the repository stands for that directory. One that leads out of it is its text."""
    on_disk = os.path.join(root, path)
    if not os.path.islink(on_disk) or not os.path.isdir(on_disk):
        return path
    real = os.path.realpath(on_disk)
    if is_within(real, root):
        return repository_path(root, root, real)
    if given.endswith(("/", os.sep)):
        raise HaftError(f"{given} leads outside the work tree", "Leave out the slash to bind the link itself")
    return path


def _real_file(root: str, path: str) -> str:
    return repository_path(root, root, os.path.realpath(os.path.join(root, path)))


def _key_named(workspace: Workspace, path: str, key: str) -> str:
    if not (version := workspace.tree.version(path)):
        raise HaftError(f"there is no file {path} to hold the key {key}", "Bind the file until it is written")
    shape = workspace.contents.shape(path, version)
    if not (document := workspace.contents.data.document(path, version)):
        cause = shape.unread.phrase(shape.error_line) if shape.unread else "cannot be read"
        raise HaftError(f"{path} {cause}, so it has no keys", "Bind the whole file")
    if not shape.find(key):
        nearest = lookup.nearest(document.roots, key)
        hint = f"The nearest are {', '.join(nearest)}" if nearest else "Bind the whole file"
        raise HaftError(f"{path} has no key {key}", hint)
    return key


def _symbol_named(workspace: Workspace, path: str, symbol: str) -> str:
    if format_of(path):
        return _key_named(workspace, path, symbol)
    if not (version := workspace.tree.version(path)):
        raise HaftError(f"there is no file {path} to hold the symbol {symbol}", "Bind the file until it is written")
    shape = workspace.contents.shape(path, version)
    if not shape.fingerprint:
        cause = "does not parse" if language_of(path) else "is not in a language whose symbols haft knows"
        raise HaftError(f"{path} {cause}", "Bind the whole file")
    if name := shape.name_of(symbol):
        return name
    ends = [name for name in shape.symbols if name.rpartition(".")[2].lower() == symbol.rpartition(".")[2].lower()]
    nearest = ends[:5] or get_close_matches(symbol, shape.symbols, 5, 0.4) or list(shape.symbols)[:5]
    raise HaftError(
        f"{path} has no one symbol called {symbol}",
        f"The nearest are {', '.join(nearest)}" if nearest else "Bind the whole file",
    )


def live_decision(workspace: Workspace, part: str) -> Decision:
    decision = workspace.catalog.find_decision(part)
    workspace.catalog.refuse_twins(decision)
    if retired := workspace.cases[decision.id].retired:
        raise HaftError(f"{decision.id} is {retired}", "See the live decisions with `haft list`")
    return decision


class Draft(Struct):
    """A decision that is about to be written."""

    title: str
    bindings: list[str]
    implemented: bool
    valid_until: int | None
    depends_on: list[str]
    reason: str
    sections: list[str] = []
    """What follows the reason, in Markdown."""
    related: list[str] = []
    problem: str = ""
    claims: dict[str, int | None] = {}
    """Each claim's due date, by its text."""


def additions(plan: Plan, draft: Draft) -> dict[str, Field]:
    """The fields that a decision has in its header, and an ADR in its annex."""
    expiry = draft.valid_until
    if expiry is None:
        expiry = dates.days_ahead(plan.now, plan.workspace.catalog.config.decision_days)
    return {
        "valid_until": dates.expiry(expiry),
        "problem": draft.problem,
        "affected_files": list(dict.fromkeys(draft.bindings)),
        "depends_on": list(dict.fromkeys(live_decision(plan.workspace, part).id for part in draft.depends_on)),
        "related": draft.related,
        "claims": [_claim_fields(text, due) for text, due in draft.claims.items()],
    }


def decide(plan: Plan, draft: Draft) -> Decision:
    status = Status.IMPLEMENTED if draft.implemented else Status.ACTIVE
    header = {"status": status, **additions(plan, draft)}
    name = layout.new_id("dec", plan.now, draft.title)
    body = "\n\n".join(filter(None, [draft.reason, *draft.sections]))
    decision = plan.add_record(layout.DECISIONS, name, header, draft.title, body)
    assert isinstance(decision, Decision)
    if draft.implemented:
        Baselining(plan).record([decision])
        plan.write_last(decision.path)
    return decision


def bind(plan: Plan, decision: Decision, bindings: Sequence[str]) -> list[str]:
    """Returns the bindings that are new."""
    had = {parse(binding).name for binding in decision.written_bindings}
    new = [binding for binding in dict.fromkeys(bindings) if parse(binding).name not in had]
    if new:
        edited = add_bindings(plan, decision, new)
        added = [binding for binding in edited.bindings if binding not in decision.bindings]
        path = plan.paths[-1]
        Baselining(plan).bind(decision, added)
        plan.write_last(path)
    return new


def add_bindings(plan: Plan, decision: Decision, new: Sequence[str]) -> Decision:
    """Edit the record alone, and leave the baseline to the caller."""
    edited = plan.edit(decision, lambda content: splice.add_bindings(content, new))
    assert isinstance(edited, Decision)
    before, after = set(decision.written_bindings), set(edited.written_bindings)
    verify(decision, before < after and len(after - before) == len(new))
    return edited


def unbind(plan: Plan, decision: Decision, bindings: Sequence[str], reason: str) -> None:
    """`bindings` are among the decision's own, as `bound_as` gives them."""
    remaining = tuple(binding for binding in decision.written_bindings if binding not in bindings)
    still_meant = plan.workspace.catalog.redirected(replace(decision, bindings=remaining)).bindings
    if not Baselining(plan).unbind(decision, still_meant, reason) and reason:
        plan.add_refresh(RefreshAction.UNBIND, [decision.id], f"Unbound {', '.join(sorted(bindings))}", reason)
    edited = plan.edit(decision, lambda content: splice.remove_bindings(content, bindings))
    verify(decision, isinstance(edited, Decision) and set(edited.written_bindings) == set(remaining))


def rebind(
    plan: Plan,
    decision: Decision,
    new: Sequence[str],
    old: Sequence[str],
    reason: str,
    also: Callable[[bytes], bytes] = bytes,
) -> Decision:
    """Bind and unbind in one edit. What the old bindings covered keeps its entries, and so its drift.

    A plan can edit a file only once, so any further change to it comes as `also`.
    """
    Baselining(plan).bind(decision, new)
    old = list(dict.fromkeys(map(decision.as_written, old)))
    if old:
        plan.add_refresh(RefreshAction.UNBIND, [decision.id], f"Unbound {', '.join(old)}", reason)
    edited = plan.edit(decision, lambda content: also(splice.remove_bindings(splice.add_bindings(content, new), old)))
    intended = {*decision.written_bindings, *new} - set(old)
    verify(decision, isinstance(edited, Decision) and set(edited.written_bindings) == intended)
    assert isinstance(edited, Decision)
    return edited


def bound_as(workspace: Workspace, directory: str, decision: Decision, given: str) -> str:
    """The binding that was typed, either as a path from this directory or as the record has it."""
    own = {parse(binding).name: binding for binding in decision.written_bindings}
    for redirect in decision.redirects:
        if len(redirect.targets) == 1:
            own.setdefault(parse(redirect.targets[0]).name, redirect.written)
    if given in own.values() and (directory == workspace.repo.root or given.startswith("../")):
        return given
    path = repository_path(workspace.repo.root, directory, given)
    behind_link = _behind_directory_link(workspace.repo.root, path, path)
    if found := own.get(path) or own.get(parse(given).name) or own.get(behind_link):
        return found
    if found := own.get(with_quotes(workspace, path)):
        return found
    if (written := decision.as_written(path)) != path:
        raise HaftError(f"{given} is only a part of the binding {written}", "Unbind that, and bind the parts that stay")
    raise HaftError(
        f"{given} is not a binding of {decision.id}", f"See them with `haft show {layout.short_id(decision.id)}`"
    )


def verify(decision: Decision, as_intended: bool) -> None:
    if not as_intended:
        raise HaftError(f"haft cannot edit {decision.path} as it is written", "Make this change by hand")


def find_claim(decision: Decision, part: str) -> Claim:
    matches = [claim for claim in decision.claims if claim.id == part]
    matches = matches or [claim for claim in decision.claims if part and part in claim.id]
    if len(matches) == 1:
        return matches[0]
    ids = ", ".join(claim.id for claim in matches or decision.claims)
    cause = f'"{part}" names {len(matches) or "none"} of the claims of {decision.id}'
    raise HaftError(cause, f"Give one of {ids}" if ids else "It has no claims")


def _claim_fields(text: str, due: int | None, test: str = "") -> dict[str, str]:
    verify_after = "" if due is None else dates.expiry(due)
    return {"id": f"claim-{os.urandom(3).hex()}", "claim": text, "verify_after": verify_after, "test": test}


def add_claim(plan: Plan, decision: Decision, text: str, verify_after: int, test: str) -> Claim:
    taken = {claim.id for claim in decision.claims}
    fields = _claim_fields(text, verify_after, test)
    claim_id = fields["id"]
    edited = plan.edit(decision, lambda content: splice.add_to_list(content, "claims", [fields]))
    verify(decision, isinstance(edited, Decision) and {claim.id for claim in edited.claims} == {*taken, claim_id})
    return Claim(claim_id, text, verify_after, test)


def edit_list(
    plan: Plan, decision: Decision, key: str, had: Sequence[str], items: Sequence[str], *, remove: bool
) -> None:
    """Add items to a list in the header, or remove them, unless that is done already."""
    items = [item for item in dict.fromkeys(items) if (item in had) == remove]
    if items and remove:
        plan.edit(decision, lambda content: splice.remove_from_list(content, key, items.__contains__))
        verify(decision, plan.writes[-1].new != plan.writes[-1].old)
    elif items:
        plan.edit(decision, lambda content: splice.add_to_list(content, key, items))


def refuse_cycle(workspace: Workspace, decision: Decision, dependency: Decision) -> None:
    if decision.id in graph.reach([dependency.id], workspace.report.dependencies.of):
        raise HaftError(f"{dependency.id} rests on {decision.id}, so this would be a cycle", "Link them as `related`")
