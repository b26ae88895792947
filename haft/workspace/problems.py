"""The problems that still wait for a decision."""

from typing import cast

from haft.records.model import PROBLEM, Document
from haft.trust.case import State
from haft.workspace.engine import Workspace


def open_problems(workspace: Workspace) -> list[Document]:
    """The newest first. One is settled by a decision, by being deprecated, or by the end of what it reopened."""
    if open_problems not in workspace.record_memo:
        workspace.record_memo[open_problems] = _find(workspace)
    return cast("list[Document]", workspace.record_memo[open_problems])


def _find(workspace: Workspace) -> list[Document]:
    catalog, cases = workspace.catalog, workspace.cases
    problems = [each for each in catalog.documents.values() if each.kind == PROBLEM and each.is_live]
    if not problems:
        return []
    decided = {
        name for case in cases.values() if case.retired is not State.DEPRECATED for name in case.decision.problems
    }
    # The Go haft's decisions may name only the problem's variants.
    decided |= {
        name
        for each in decided & catalog.documents.keys()
        if catalog.documents[each].kind != PROBLEM
        for name in catalog.documents[each].about
    }
    found = [
        each
        for each in problems
        if each.id not in decided
        and not catalog.is_deprecated(each.id)
        and not (each.reopens in cases and cases[each.reopens].retired)
    ]
    return sorted(found, key=lambda each: (-(each.created_at or 0), each.id))
