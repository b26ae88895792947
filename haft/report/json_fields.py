"""The types of single fields in haft's JSON. docs/schema.json states their constraints."""

from typing import Annotated

from msgspec import Meta

from haft.records import dates

type Score = Annotated[float, Meta(title="Score", ge=0, le=1)]
type Level = Annotated[int, Meta(ge=0, le=3)]
type Instant = Annotated[str, Meta(title="Instant", pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")]
type Expiry = Annotated[
    str,
    Meta(
        title="Expiry",
        description="A bare date lasts to the end of that day, in UTC.",
        pattern=r"^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?$",
    ),
]


def one_of(*words: str) -> Meta:
    """Annotates a field that the code holds as a plain string, but that has only these values."""
    return Meta(extra_json_schema={"enum": sorted(words)})


def instant(time: int | None) -> Instant | None:
    return None if time is None else dates.instant(time)


def expiry(time: int | None) -> Expiry | None:
    return None if time is None else dates.expiry(time)
