"""What a score rests on, for a breakdown and for an audit."""

from msgspec import Struct

from haft.report.json_fields import Score


class DependencyJson(Struct, frozen=True):
    id: str
    r_eff: Score
