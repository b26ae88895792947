"""Reads evidence, whose scoring fields may stand in the header or in the text."""

import re

from haft.records import layout
from haft.records.dialect import Dialect
from haft.records.header import Header, possible_ids
from haft.records.late_pattern import late_pattern
from haft.records.markdown import header_span, line_at, prose
from haft.records.model import Evidence, ParseFault, RecordError
from haft.records.scales import VERDICTS, ceiling, verdict_error

KEYS = frozenset(
    {
        "decision",
        "claim",
        "artifact_ref",
        "evidence_verdict",
        "verdict",
        "congruence_level",
        "evidence_type",
        "source_tier",
    }
)
_SCORING = ("verdict", "congruence_level", "evidence_type")
_FIELD = late_pattern(
    r"^[ \t]*+(?:[-*+][ \t]++)?[*_`]*+"
    r"(verdict|congruence[_ ]level|evidence[_ ]type|source[_ ]tier)[*_`]*+[ \t]*+:[*_`\s]{0,80}?"
    r"(?<!\n)([^\s*_`].*)?$",
    re.MULTILINE | re.IGNORECASE,
)
_LOOSE_FIELD = late_pattern(r"""^[- \t]*+(\w++):[-\s"'\[]*+([^\s"',\]]+)""", re.MULTILINE)
_CHOICES = late_pattern(r"[<\[{(]?\w++[*`]*+\s*+[|/]\s*+[*`]*+\w")
_WORD = late_pattern(r"(?:cl[ -]?(?=\d))?(-?\w(?:[\w-]|\.\d)*)")


def read_evidence(
    header: Header, body: str, record_id: str, path: str, title: str, dialect: Dialect
) -> tuple[Evidence, list[ParseFault]]:
    fields = _fields(header, body)
    verdict, level, kind, tier = (fields.get(name, ("", 1))[0] for name in (*_SCORING, "source_tier"))
    withdrawn = verdict == "superseded" or header.text("status").lower() in {"superseded", "deprecated"}
    if verdict not in {"", "superseded", *VERDICTS}:
        raise verdict_error(fields["verdict"][1], verdict)
    if level not in {"", "0", "1", "2", "3"}:
        raise RecordError(fields["congruence_level"][1], f'"{level[:40]}" is not a congruence level; write 0 to 3')
    tags = (*header.texts("tags"), *([f"source_tier={tier.upper()}"] if tier else []))
    for tag in tags:
        try:
            ceiling([tag])
        except ValueError as error:
            raise RecordError(
                header.line("tags", tag) if tag in header.source else fields["source_tier"][1], str(error)
            ) from None
    missing = [name for name in _SCORING if name not in fields]
    named = header.texts("decision")
    linked = dialect.decision_links(header)
    decisions = tuple(filter(None, dict.fromkeys([*named, header.text("artifact_ref"), *linked])))
    faults = []
    if missing and not withdrawn:
        faults.append(ParseFault(1, f"this evidence has no {' or '.join(missing)}, so it counts as CL0"))
    if dialect.evidence_needs_decision and not decisions and not header.links():
        faults.append(ParseFault(1, "this evidence names no decision; add `decision: <id>` to its header"))
    is_measurement = kind == "measurement" and level == "3" and verdict in VERDICTS
    evidence = Evidence(
        id=record_id,
        path=path,
        title=title,
        decisions=decisions,
        verdict=VERDICTS.get(verdict),
        level=None if missing else int(level),
        type=kind,
        is_measurement=is_measurement and dialect.measurement_implements,
        created_at=header.time("created_at"),
        valid_until=header.time("valid_until", end_of_day=True),
        claims=header.texts("claim"),
        supersedes=header.texts("supersedes"),
        tags=tags,
        withdrawn=withdrawn,
        decision_line=header.line("decision") if named else 0,
    )
    return evidence, faults


def salvage(path: str, text: str) -> Evidence:
    """What can still be told of evidence that cannot be read: whose it is, and whether it was withdrawn."""
    start, end, _ = header_span(text)
    header = text[start : end or len(text)]
    values = {key.lower(): value for key, value in reversed(_LOOSE_FIELD.findall(header))}
    decisions = possible_ids(header + text.rpartition("artifact_ref")[2][:200])
    return Evidence(
        id=values.get("id", layout.stem(path)),
        path=path,
        title="Unreadable evidence",
        decisions=decisions,
        withdrawn=values.get("status") in {"superseded", "deprecated"},
        unreadable=True,
    )


def _fields(header: Header, body: str) -> dict[str, tuple[str, int]]:
    """The first word and the line of each field's first occurrence."""
    fields: dict[str, tuple[str, int]] = {}
    for key in (*_SCORING, "source_tier", "evidence_verdict"):
        if word := _word(header.text(key)):
            fields.setdefault("verdict" if key == "evidence_verdict" else key, (word, header.line(key)))
    if not all(map(fields.__contains__, _SCORING)) or "tier" in body.lower():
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
