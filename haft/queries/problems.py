"""The problems that still wait for a decision."""

from collections.abc import Mapping

from haft.engine.workspace import Workspace
from haft.records.model import PROBLEM, Document
from haft.trust import graph
from haft.trust.case import Case


def open_problems(workspace: Workspace) -> list[Document]:
    """The newest first. One is settled by a decision, by being deprecated, or by the end of what it reopened."""
    return workspace.record_memo.of(open_problems, lambda: _find(workspace))


def _find(workspace: Workspace) -> list[Document]:
    catalog, cases = workspace.catalog, workspace.cases
    problems = [each for each in catalog.documents.values() if each.kind == PROBLEM and each.is_live]
    if not problems:
        return []
    decided = {name for key, case in cases.items() for name in case.decision.problems if _lives_on(cases, key)}
    # A decision may name a record that belongs to the problem, such as its variants, in place of the problem.
    for name in decided & catalog.documents.keys():
        document = catalog.documents[name]
        if document.kind != PROBLEM:
            decided.update(document.about)
    found = [
        each
        for each in problems
        if each.id not in decided
        and not catalog.is_deprecated(each.id)
        and not (each.reopens in cases and cases[each.reopens].retired)
    ]
    return sorted(found, key=lambda each: (-(each.created_at or 0), each.id))


def _lives_on(cases: Mapping[str, Case], name: str) -> bool:
    """Whether the decision, or what has replaced it, is live."""
    line = graph.reach([name], lambda each: cases[each].successors if each in cases else ())
    return any(each not in cases or not cases[each].retired for each in (name, *line))
