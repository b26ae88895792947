"""What the Go haft and quint-code 5 keep in a decision's text."""

import re
from collections import Counter

from haft.records import dates
from haft.records.evidence import VERDICTS, verdict_error
from haft.records.markdown import line_at
from haft.records.model import Evidence, RecordError

_MEASUREMENT = re.compile(r"^## Impact Measurement\b[ \t]*(?:\(([^)\n]*)\))?", re.MULTILINE)
_VERDICT = re.compile(r"^\*\*Verdict(?::\*\*|\*\*:)[ \t*`]*(\w*)|^## ", re.MULTILINE)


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
                id=f"{decision}@{day}.{on_day[day]}",
                path=path,
                title="Impact measurement",
                decisions=(decision,),
                verdict=VERDICTS[verdict[1].lower()],
                level=3,
                type="measurement",
                created_at=created_at,
                valid_until=valid_until,
                supersedes=(found[-1].id,) if found else (),
            )
        )
    return tuple(found)
