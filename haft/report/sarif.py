"""SARIF 2.1.0, for code scanning."""

import os
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from haft import __version__
from haft.findings.finding import Finding
from haft.findings.kinds import Kind, Severity
from haft.records.model import Decision
from haft.report.summary import describe


def sarif(found: Sequence[Finding], decisions: Mapping[str, Decision]) -> dict[str, object]:
    kinds = sorted({finding.kind for finding in found})
    rules = [{"id": kind, "shortDescription": {"text": kind.replace("_", " ").capitalize()}} for kind in kinds]
    run = {
        "tool": {"driver": {"name": "haft", "version": __version__, "rules": rules}},
        "results": [_result(finding, kinds, decisions) for finding in found],
    }
    return {"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "runs": [run]}


def _result(finding: Finding, kinds: list[Kind], decisions: Mapping[str, Decision]) -> dict[str, object]:
    decision = decisions.get(finding.decision or "")
    # What is gone has no place to point at, so its record stands in.
    is_gone = finding.kind in {Kind.FILE_MISSING, Kind.UNMATCHED_BINDING}
    path = finding.drift.moved_to or (decision.path if decision and is_gone else finding.path)
    line = decision.line if decision and is_gone and path == decision.path else finding.line
    # In a message, brackets make a link and braces a placeholder.
    text = describe(finding, decisions).translate({ord(c): f"\\{c}" for c in "\\[]"} | {ord(c): c * 2 for c in "{}"})
    place = {"artifactLocation": {"uri": quote(os.fsencode(path))}, "region": {"startLine": line or 1}}
    return {
        "ruleId": finding.kind,
        "ruleIndex": kinds.index(finding.kind),
        "level": "error" if finding.severity is Severity.ERROR else "note",
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
        "properties": {"decision": finding.decision} | ({"rule": finding.violated.rule} if finding.violated else {}),
    }
