"""Reads evidence, whose scoring fields may stand in the header or in the text."""

import re

from haft.records.header import Header
from haft.records.markdown import line_at, prose
from haft.records.model import Evidence, Problem, RecordError, Verdict

KEYS = frozenset(
    {"decision", "verdict", "congruence_level", "evidence_type", "claim", "artifact_ref", "evidence_verdict"}
)
VERDICTS = {
    **dict.fromkeys(("supports", "accepted", "pass"), Verdict.ACCEPTED),
    **dict.fromkeys(("weakens", "partial", "degrade"), Verdict.PARTIAL),
    **dict.fromkeys(("refutes", "failed", "fail"), Verdict.FAILED),
}
_SCORING = ("verdict", "congruence_level", "evidence_type")
_FIELD = re.compile(
    r"^[ \t]*+(?:[-*+][ \t]++)?[*_`]*+(verdict|congruence[_ ]level|evidence[_ ]type)[*_`]*+[ \t]*+:[*_`\s]{0,80}?"
    r"(?<!\n)([^\s*_`].*)?$",
    re.MULTILINE | re.IGNORECASE,
)
_CHOICES = re.compile(r"[<\[{(]?\w++[*`]*+\s*+[|/]\s*+[*`]*+\w")
_WORD = re.compile(r"(?:cl[ -]?(?=\d))?(-?\w(?:[\w-]|\.\d)*)")


def verdict_error(line: int, word: str) -> RecordError:
    return RecordError(line, f'"{word[:40]}" is not a verdict; write supports, weakens or refutes')


def read_evidence(header: Header, body: str, record_id: str, path: str, title: str) -> tuple[Evidence, list[Problem]]:
    fields = _fields(header, body)
    verdict, level, kind = (fields.get(name, ("", 1))[0] for name in _SCORING)
    if verdict and verdict not in VERDICTS:
        raise verdict_error(fields["verdict"][1], verdict)
    if level not in {"", "0", "1", "2", "3"}:
        raise RecordError(fields["congruence_level"][1], f'"{level[:40]}" is not a congruence level; write 0 to 3')
    problems = []
    if missing := [name for name in _SCORING if name not in fields]:
        problems.append(Problem(1, f"this evidence has no {' or '.join(missing)}, so it counts as CL0"))
    links = header.mappings("links", "ref")
    named = header.texts("decision")
    linked = [link.get("ref", "") for link in links if link.get("type") in {"supports", "evidence_for"}]
    decisions = tuple(filter(None, dict.fromkeys([*named, header.text("artifact_ref"), *linked])))
    if not decisions and not links:
        problems.append(Problem(1, "this evidence names no decision; add `decision: <id>` to its header"))
    evidence = Evidence(
        id=record_id,
        path=path,
        title=title,
        decisions=decisions,
        verdict=VERDICTS.get(verdict),
        level=None if missing else int(level),
        type=kind,
        created_at=header.time("created_at"),
        valid_until=header.time("valid_until", end_of_day=True),
        claim=header.text("claim"),
        supersedes=header.texts("supersedes"),
        retired=header.text("status").lower() in {"superseded", "deprecated"},
        decision_line=header.line("decision") if named else 0,
    )
    return evidence, problems


def _fields(header: Header, body: str) -> dict[str, tuple[str, int]]:
    """The first word and the line of each scoring field's first occurrence."""
    fields: dict[str, tuple[str, int]] = {}
    for key in (*_SCORING, "evidence_verdict"):
        if word := _word(header.text(key)):
            fields.setdefault("verdict" if key == "evidence_verdict" else key, (word, header.line(key)))
    if len(fields) < len(_SCORING):
        text = prose(body)
        for found in _FIELD.finditer(text):
            name = found[1].lower().replace(" ", "_")
            if name not in fields and (word := _word(found[2] or "")):
                fields[name] = word, line_at(text, found.start())
    return fields


def _word(value: str) -> str:
    """A value's first word, unless the value is a template's list of choices."""
    if value.isalnum() and value[:2].lower() != "cl":
        return value.lower()
    found = None if _CHOICES.match(value) else _WORD.search(value.lower())
    return found[1].strip("_") if found else ""
