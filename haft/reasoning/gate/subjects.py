"""Finds the verdict that a command names."""

import os
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from blake3 import blake3

from haft.engine.workspace import Workspace
from haft.errors import HaftError
from haft.queries import record_text
from haft.reasoning.fpf import scoring
from haft.reasoning.fpf.files import Knowledge
from haft.reasoning.gate.reforge import Subject
from haft.reasoning.gate.verdict import VerdictFile
from haft.records.markdown import digest, first_heading, prose
from haft.records.model import SIZE_LIMIT, Decision, Gate, RecordError, naming
from haft.records.read import take_apart
from haft.trust import evidence, graph

_LARGEST = SIZE_LIMIT // 4


def find(workspace: Workspace, directory: str, given: str) -> Subject:
    root, file = os.path.join(workspace.repo.root, ""), os.path.realpath(os.path.join(directory, given))
    path = file.removeprefix(root).replace(os.sep, "/")
    if os.path.isfile(file):
        parsed = workspace.catalog.files.get(path)
        decision = parsed.content if parsed and isinstance(parsed.content, Decision) else None
        with open(file, "rb") as opened:
            content = opened.read(_LARGEST + 1)
    elif "/" in given or given.endswith(".md"):
        raise HaftError(f"there is no file {given}", "Start one with `haft gate --template`")
    else:
        decision = workspace.catalog.find_decision(given)
        path, content = decision.path, workspace.record_cache.content(decision.path)
        if decision.line:
            content = record_text.body(workspace, decision).encode()
    with naming(path):
        if len(content) > _LARGEST:
            raise RecordError(1, "the gate reads at most 256 KiB")
        body = take_apart(content)[1]
        verdict = VerdictFile(body, partial(_score, workspace, Knowledge(workspace)))
    # A file elsewhere is known by a hash, since the result is committed and its path is this machine's.
    target = path if not os.path.isabs(path) else f"{os.path.basename(path)} {blake3(os.fsencode(path)).hexdigest(4)}"
    heading = first_heading(prose(body)).removeprefix("Verdict: ")
    title = decision.title if decision else heading or os.path.basename(path)
    return Subject(decision.id if decision else target, title, path, body, digest(body), verdict)


def results_of(workspace: Workspace, subject: Subject) -> list[Gate]:
    """The oldest first. A file that was renamed is known by its question."""
    gates, root = workspace.catalog.gates, workspace.repo.root
    gone = (
        own for path, own in gates.items() if path.endswith(".md") and not os.path.lexists(os.path.join(root, path))
    )
    earlier = [each for own in gone for each in own if each.question and each.question == subject.verdict.question]
    return _in_order([*gates.get(subject.target, ()), *earlier])


def _score(workspace: Workspace, knowledge: Knowledge, text: str) -> Decimal | None:
    """The lowest score of the evidence records whose ids a text has, each by its own model."""
    now, scores = workspace.report.at, []
    for word in re.findall(r"[\w@.-]*\w", text)[:40]:
        for item in workspace.catalog.evidence_called(word):
            owners = (workspace.report.assessments[name] for name in workspace.catalog.owners(item))
            counted = [each for owner in owners for each in owner.own.counted if each.id == item.id]
            scores.append(Decimal(evidence.score(counted[0], now) if counted else 0) / 100)
        if file := knowledge.item(word):
            scores.append(scoring.score(file, now).score)
    return min(scores, default=None)


def _in_order(results: Sequence[Gate]) -> list[Gate]:
    """Each after the one that it follows. Where branches have met, a failure outlasts a pass."""
    by_id = {each.id: each for each in results}

    def rank(gate: Gate) -> tuple[int, bool, str]:
        return (
            len(graph.reach([gate.id], lambda name: by_id[name].follows if name in by_id else ())),
            bool(gate.open),
            gate.id,
        )

    return sorted(results, key=rank)
