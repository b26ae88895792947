"""Reads decisions."""

import re

from haft.records import gohaft
from haft.records.header import Header
from haft.records.listed_files import listed_files
from haft.records.markdown import prose
from haft.records.model import Claim, Decision, RecordError, Status

KEYS = frozenset({"affected_files", "depends_on", "claims"})
STATUSES = {
    **{status.value: status for status in Status},
    **dict.fromkeys(("", "refresh_due", "addressed"), Status.ACTIVE),
}


def read_decision(header: Header, body: str, record_id: str, path: str, title: str) -> Decision:
    # An unclosed fence must not hide the bindings below it: that would look like no drift.
    text = prose(body, keep_unclosed=True)
    valid_until = header.time("valid_until", end_of_day=True)
    written = [*header.texts("affected_files"), *(item.binding for item in listed_files(text))]
    links = [link.get("ref", "") for link in header.mappings("links", "ref") if link.get("type") == "supersedes"]
    return Decision(
        id=record_id,
        path=path,
        title=title,
        status=STATUSES[header.text("status").lower()],
        bindings=tuple(dict.fromkeys(map(tidy_binding, written))),
        owner=header.text("owner"),
        created_at=header.time("created_at"),
        valid_until=valid_until,
        depends_on=header.texts("depends_on"),
        supersedes=tuple(name for name in (*header.texts("supersedes"), *links) if name and name != record_id),
        claims=_claims(header),
        measurements=gohaft.measurements(text, record_id, path, valid_until),
    )


def tidy_binding(text: str) -> str:
    """A binding in git's spelling, however it was typed: `./src`, `/src`, `src\\cache.py` or in backticks."""
    if text[0] not in "./`\u201c\u2018" and "\\" not in text and "/." not in text and "//" not in text:
        return text
    # A backslash before a wildcard or another backslash is an escape.
    text = re.sub(r"(\\[][*?\\])|\\", lambda found: found[1] or "/", text.strip("`\u201c\u201d\u2018\u2019"))
    path = "/".join(part for part in text.split("/") if part not in {"", "."})
    return (path or ".") + ("/" if text.endswith("/") or not path else "")


def _claims(header: Header) -> tuple[Claim, ...]:
    claims: dict[str, Claim] = {}
    for number, fields in enumerate(header.mappings("claims", "claim"), 1):
        claim_id = fields.get("id") or f"claim-{number}"
        if claim_id in claims:
            raise RecordError(header.line("claims", claim_id), f"two claims have the id {claim_id}")
        verify_after = header.time("claims", end_of_day=True, text=fields.get("verify_after", ""))
        claims[claim_id] = Claim(claim_id, fields.get("claim", ""), verify_after, fields.get("test", ""))
    return tuple(claims.values())
