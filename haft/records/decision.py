"""Reads decisions."""

from haft.records import binding_keys, gohaft
from haft.records.binding_keys import tidy_binding
from haft.records.dialect import Dialect
from haft.records.header import Header, resembled
from haft.records.listed_files import listed_files
from haft.records.markdown import digest, prose, reversal_conditions
from haft.records.model import Claim, Decision, RecordError, Status

KEYS = gohaft.KEYS | binding_keys.IN_RECORD | {"depends_on", "related", "evidence", "claims", "problem", "rules"}
KEYS |= {"superseded_by"}
_CLAIM_KEYS = frozenset({"id", "claim", "verify_after", "test"})


def read_decision(
    header: Header, body: str, record_id: str, path: str, title: str, status: Status, dialect: Dialect
) -> Decision:
    # An unclosed fence must not hide the bindings below it: that would look like no drift.
    text = prose(body, keep_unclosed=True)
    valid_until = header.time("valid_until", end_of_day=True)
    written = [*binding_keys.listed(header), *(item.binding for item in listed_files(text))]
    replaced = (*header.texts("supersedes"), *dialect.superseded_links(header))
    successors = (*header.texts("superseded_by"), *gohaft.successors(text)) if status is Status.SUPERSEDED else ()
    claims = {claim.id: claim for claim in gohaft.claims(header, text, _claims)}
    return Decision(
        id=record_id,
        path=path,
        title=title,
        status=status,
        bindings=tuple(dict.fromkeys(map(tidy_binding, written or gohaft.footprint(header)))),
        named_by_file=not header.text("id"),
        owner=header.text("owner"),
        created_at=header.time("created_at"),
        valid_until=valid_until,
        depends_on=header.texts("depends_on"),
        depends_on_line=header.line("depends_on"),
        supersedes=tuple(name for name in replaced if name != record_id),
        related=header.texts("related"),
        attached=(*header.texts("evidence"), *dialect.evidence_links(header)),
        tags=header.texts("tags"),
        claims=tuple((claims | {claim.id: claim for claim in _claims(header, "claims")}).values()),
        measurements=gohaft.measurements(text, record_id, path, valid_until),
        superseded_by=tuple(name for name in successors if name != record_id),
        problems=(*header.texts("problem"), *header.links("based_on")),
        reversal_conditions=reversal_conditions(text),
        digest=digest(body) if "|" in body and "verdict" in body.lower() else "",
        states_problem=dialect.states_problem(path),
        status_text=header.text("status").lower(),
    )


def _claims(header: Header, key: str) -> list[Claim]:
    claims: dict[str, Claim] = {}
    for number, fields in enumerate(header.mappings(key, "claim", _CLAIM_KEYS), 1):
        claim_id = fields.get("id") or f"claim-{number}"
        if claim_id in claims:
            raise RecordError(header.line(key, claim_id), f"two claims have the id {claim_id}")
        # A due date under a misspelt key would never fall due.
        for name in fields.keys() - _CLAIM_KEYS:
            if meant := resembled(name, _CLAIM_KEYS - fields.keys()):
                raise RecordError(header.line(key, name), f'a claim has no "{name}"; did you mean "{meant}"?')
        verify_after = header.time(key, end_of_day=True, text=fields.get("verify_after", ""))
        claims[claim_id] = Claim(claim_id, fields.get("claim", ""), verify_after, fields.get("test", ""))
    return list(claims.values())
