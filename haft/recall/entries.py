"""Which of a work tree's records go into the index, and which decisions each one leads to."""

from functools import partial

from haft.engine.workspace import Workspace
from haft.queries import record_text
from haft.recall.index import Entry
from haft.records.model import NOTE, PROBLEM, Decision, Document

_ANSWERS_SHOWN = 3


def entries(workspace: Workspace) -> dict[str, Entry]:
    """By path: the decisions, the notes, and the problems that have an answer."""
    catalog, answers = workspace.catalog, _answers(workspace)
    records: list[Decision | Document] = list(catalog.decisions.values())
    records += [each for each in catalog.documents.values() if each.kind == NOTE or each.id in answers]
    found = {}
    for record in records:
        ids = [record.id] if isinstance(record, Decision) or record.kind == NOTE else []
        version = workspace.record_cache.version(record.path)
        if record.id in answers:
            ids += sorted(answers[record.id])[:_ANSWERS_SHOWN]
            version += repr(ids)  # They can change while the problem's file does not.
        is_entry = isinstance(record, Decision) and record.line
        # An ADR's id can change while its file does not.
        found[f"{record.path}#{record.id}" if is_entry else record.path] = Entry(
            version + record.id, ids, record.title, partial(_text, workspace, record)
        )
    return found


def _text(workspace: Workspace, record: Decision | Document) -> str:
    labels = (*record.tags, *record.bindings) if isinstance(record, Decision) else ()
    return "\n".join([record_text.body(workspace, record), *labels])


def _answers(workspace: Workspace) -> dict[str, set[str]]:
    """For a problem, the decisions that are linked with it. Someone with a like problem is looking for those."""
    decisions, documents = workspace.catalog.decisions, workspace.catalog.documents
    problems = {name for name, each in documents.items() if each.kind == PROBLEM}
    problems |= {name for name, each in decisions.items() if each.states_problem}
    found: dict[str, set[str]] = {}
    for name, decision in decisions.items():
        for other in (*decision.problems, *decision.attached):
            for problem, answer in ((other, name), (name, other)):
                if problem in problems and answer in decisions and answer not in problems:
                    found.setdefault(problem, set()).add(answer)
    return found
