"""Reads the claims, measurements and bindings that the Go haft and quint-code 5 keep in a record's text."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any
lazy import json

from haft.records import dates, layout
from haft.records.header import Header, Node
from haft.records.late_pattern import late_pattern
from haft.records.markdown import line_at
from haft.records.model import Claim, Evidence, RecordError
from haft.records.scales import VERDICTS, verdict_error

_MEASUREMENT = late_pattern(r"^## Impact Measurement\b[ \t]*(?:\(([^)\n]*)\))?", re.MULTILINE)
_VERDICT = late_pattern(r"^\*\*Verdict(?::\*\*|\*\*:)[ \t*`]*(\w*)|^## ", re.MULTILINE)
_PREDICTIONS = late_pattern(r"^\*\*Predictions:\*\*\s*+\|.*\n[-|: \t]++\n((?:\|.*\n?)*+)", re.MULTILINE)
_DATA_START, _DATA_END = "\n<!-- haft:structured_data", "\nhaft:end -->"
_EVIDENCE_KEYS = {"type": "evidence_type", "claim_refs": "claim"} | {
    key: key for key in ("verdict", "congruence_level", "valid_until", "created_at")
}

_CLAIMS, _FILES = "structured_claims", "structured_files"
KEYS = frozenset({_CLAIMS, _FILES})
"""The keys that `with_structured_data` adds to a decision's header."""


def is_refresh_report(header: Header) -> bool:
    """The Go haft's refresh records are reports to be read. They name no action for haft to apply."""
    return "action" not in header.fields and "targets" not in header.fields


def is_of_quint_4(path: str, content: bytes) -> bool:
    """quint-code 4 writes headers that need not be YAML. Its evidence is about hypotheses, not decisions."""
    if not path.startswith(f"{layout.QUINT_CODE}/"):
        return False
    header = content.partition(b"\n---")[0]
    return b"\ncontent_hash: " in header and not re.search(rb"(?m)^kind: *\W?[A-Z]", header)


def successors(prose: str) -> tuple[str, ...]:
    """Those that the sections on a supersession name."""
    if "**Replaced by:**" not in prose:
        return ()
    return tuple(dict.fromkeys(re.findall(r"(?m)^\*\*Replaced by:\*\*[ \t`]+([^\s`]+)", prose)))


def claims(header: Header, prose: str, read_key: Callable[[Header, str], list[Claim]]) -> list[Claim]:
    """Those of the structured data, or else of the predictions table. `read_key` reads a header's list of claims."""
    return read_key(header, _CLAIMS) or _predictions(prose)


def footprint(header: Header) -> tuple[str, ...]:
    """The files in version 9's structured data, which are the bindings unless the header has a list of its own."""
    if header.fields.get("affected_files", "") != "":
        return ()
    return header.texts(_FILES)


def _predictions(prose: str) -> list[Claim]:
    """The rows of the predictions table, numbered as the Go haft numbers them. They have no dates."""
    table = _PREDICTIONS.search(prose) if "**Predictions:**" in prose else None
    if not table or not table[1]:
        return []
    rows = table[1].strip().split("\n")
    cells = (re.split(r"(?<!\\)\|", row)[1] for row in rows)
    return [Claim(f"claim-{number:03}", cell.strip().replace("\\|", "|")) for number, cell in enumerate(cells, 1)]


def with_structured_data(header: Header, body: str) -> Header:
    """The header, together with what version 9 keeps as JSON in a comment, under haft's own keys."""
    if (start := body.rfind(_DATA_START)) < 0:
        return header
    line = line_at(body, start + 1)
    try:
        data = json.loads(body[start + len(_DATA_START) : body.index(_DATA_END, start)], parse_int=str, parse_float=str)
        fields = _fields(data)
    except json.JSONDecodeError as error:
        raise RecordError(line + error.lineno - 1, f"the structured data is not JSON ({error.msg})") from None
    except ValueError, AttributeError, TypeError, RecursionError:
        raise RecordError(line, "the structured data is not as the Go haft writes it") from None
    return Header(header.fields | fields, header.source, header.lines | dict.fromkeys(fields, line))


def _fields(data: Any) -> dict[str, Node]:
    claims: list[Node] = []
    for claim in data.get("claims") or ():
        is_open = (claim.get("status") or "unverified") == "unverified"
        keys = ("id", "claim", "verify_after") if is_open else ("id", "claim")
        claims.append({key: claim[key] for key in keys if claim.get(key)})
    item = data.get("evidence") if isinstance(data.get("evidence"), dict) else {}
    fields = {
        _CLAIMS: claims,
        _FILES: (data.get("implementation_footprint") or {}).get("files"),
        "artifact_ref": data.get("artifact_ref"),
        **{ours: item.get(theirs) for theirs, ours in _EVIDENCE_KEYS.items()},
    }
    return {key: value for key, value in fields.items() if value}


def measurements(prose: str, decision: str, path: str, valid_until: int | None) -> tuple[Evidence, ...]:
    """The measurement sections in order. The last one counts, and is valid as long as the decision."""
    found: list[Evidence] = []
    on_day: Counter[str] = Counter()
    for heading in _MEASUREMENT.finditer(prose):
        verdict = _VERDICT.search(prose, heading.end())
        if not verdict or verdict[1] is None:
            raise RecordError(line_at(prose, heading.start()), "this measurement has no **Verdict:** line")
        if verdict[1].lower() not in VERDICTS:
            raise verdict_error(line_at(prose, verdict.start()), verdict[1])
        try:
            created_at = dates.parse(heading[1]) if heading[1] else None
        except ValueError as error:
            raise RecordError(line_at(prose, heading.start()), f"{error}; write it as YYYY-MM-DD") from None
        # Named by its day, so that removing an older section does not make this one look new.
        day = "undated" if created_at is None else dates.day(created_at)
        on_day[day] += 1
        found.append(
            Evidence(
                id=layout.section_id(decision, f"{day}.{on_day[day]}"),
                path=path,
                title="Impact measurement",
                decisions=(decision,),
                verdict=VERDICTS[verdict[1].lower()],
                level=3,
                type="measurement",
                is_measurement=True,
                created_at=created_at,
                valid_until=valid_until,
                lasts_with_decision=True,
                supersedes=(found[-1].id,) if found else (),
            )
        )
    return tuple(found)
