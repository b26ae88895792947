"""The hypothesis model: congruence, times freshness, times the verdict. It is not the decisions' model."""

import re
from decimal import Decimal
from typing import NamedTuple

from haft.errors import HaftError
from haft.reasoning.fpf.files import File
from haft.records import dates
from haft.records.model import Verdict
from haft.records.scales import VERDICTS

_BASES = {3: Decimal(1), 2: Decimal("0.9"), 1: Decimal("0.7"), 0: Decimal("0.1")}
_DECAYS = ((29, Decimal(1)), (89, Decimal("0.95")), (180, Decimal("0.85")))
_OLDEST = Decimal("0.7")
_WEIGHTS = {Verdict.ACCEPTED: Decimal(1), Verdict.PARTIAL: Decimal("0.5"), Verdict.FAILED: Decimal(0)}
_WORDS = VERDICTS | {"confirmed": Verdict.ACCEPTED, "refine": Verdict.PARTIAL, "refuted": Verdict.FAILED}
_LEVELS = {"high": 3, "medium": 2, "low": 1}


class Scored(NamedTuple):
    file: File
    level: int
    age: int | None
    verdict: Verdict | None
    flags: list[str]

    @property
    def base(self) -> Decimal:
        return _BASES[self.level]

    @property
    def decay(self) -> Decimal:
        return next((decay for last, decay in _DECAYS if self.age is not None and self.age <= last), _OLDEST)

    @property
    def score(self) -> Decimal:
        return self.base * self.decay * _WEIGHTS[self.verdict or Verdict.ACCEPTED]


def score(file: File, now: int) -> Scored:
    """Raises HaftError for an item that cannot be understood: it may be a refutation."""
    if file.fault:
        raise HaftError(file.fault, "Correct that first")
    given = str(file.header.fields.get("verdict") or "")
    word = next(iter(re.findall(r"\w+", given.lower())), "")
    if given and (word not in _WORDS or re.match(r"\W*\w+\s*[|/]", given)):
        cause = f'{file.path}:{file.header.line("verdict")}: "{given[:40]}" is not a verdict'
        raise HaftError(cause, "Write supports, weakens or refutes")
    level, created = _level(file), file.time("created", "created_at")
    expiry = file.time("expires", "valid_until", end_of_day=True)
    flags = []
    if level is None:
        flags.append(f"{file.id} has no readable congruence level, and counts as CL1")
    if created is None:
        flags.append(f"{file.id} has no date, and counts as over 180 days old")
    if expiry is not None and now > expiry:
        flags.append(f"{file.id} was valid until {dates.expiry(expiry)}")
    age = None if created is None else max(now - created, 0) // dates.DAY
    return Scored(file, 1 if level is None else level, age, _WORDS.get(word), flags)


def _level(file: File) -> int | None:
    older = file.header.fields.get("congruence")
    if isinstance(older, dict):
        older = older.get("level")
    text = file.text("cl", "congruence_level") or str(older or "")
    if not (found := re.match(r"(?:cl[ -]?)?([0-3])(?!\.?\d)|high|medium|low", text.lower())):
        return None
    return int(found[1]) if found[1] else _LEVELS[found[0]]
