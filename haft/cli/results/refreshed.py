"""The refresh record that `waive`, `renew`, `supersede` or `deprecate` wrote."""

from msgspec import Struct


class RefreshedJson(Struct, frozen=True):
    """A refresh record. With no id, there was nothing to record."""

    id: str | None
    path: str | None
    targets: list[str]
    written: list[str]
