"""Dates as people write them. Everything is UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

DAY = 86_400
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST = 253_402_300_799  # The end of the year 9999.
_SPELLINGS = ("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%B-%Y", "%d-%b-%Y", "%B-%d-%Y", "%b-%d-%Y")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_IN_TEXT = (
    r"(?i)(?<!\d)(?:\d{4} ?[-/.\u2010-\u2015年년] ?\d\d? ?[-/.\u2010-\u2015月월] ?\d\d?(?!\d)[日일]?"
    rf"|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?(?:st|nd|rd|th)?[ -]{_MONTH},?[ -]\d{{4}}"
    rf"|\b{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}})"
)


@lru_cache(maxsize=4096)
def parse(text: str, *, end_of_day: bool = False) -> int:
    """The time that a text names. A bare date is its first second, or its last. Raises ValueError."""
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text.upper().removesuffix(" UTC"))
        is_bare = len(text) <= 10
    except ValueError:
        moment, is_bare = _spelled(text), True
    seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(seconds=1)
    return min(max(seconds + (DAY - 1 if is_bare and end_of_day else 0), 0), _LAST)


def _spelled(text: str) -> datetime:
    parts = re.sub(r"[-\u2010-\u2015/.,\s]+", "-", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text[:40]))
    readings = set()
    for spelling in _SPELLINGS:
        with suppress(ValueError):
            readings.add(datetime.strptime(parts, spelling).replace(tzinfo=UTC))
    if len(readings) > 1:
        raise ValueError(f'"{text}" could be {" or ".join(sorted(str(reading.date()) for reading in readings))}')
    if not readings:
        raise ValueError(f'"{text[:60]}" is not a date')
    return readings.pop()


@lru_cache(maxsize=4096)
def within(text: str) -> int | None:
    """The first date in some prose, unless that can be read in two ways."""
    if found := _search(text):
        with suppress(ValueError):
            return parse(found[0] if found[0].isascii() else re.sub("[年月日년월일]", " ", found[0]))
    return None


def without_leading(text: str) -> str:
    """Some prose without the date that it starts with, if it does."""
    found = _search(text[:40])
    return text[found.end() :] if found and not any(map(str.isalnum, text[: found.start()])) else text


def _search(text: str) -> re.Match[str] | None:
    """The usual spelling, and a text with no year, are spared the pattern for all spellings."""
    first_number = re.search(r"\d{4}-\d\d-\d\d(?!\d)|\d", text)
    if not first_number or len(first_number[0]) > 1:
        return first_number
    return re.search(_IN_TEXT, text) if re.search(r"(?<!\d)\d{4}(?!\d)", text) else None


def day(time: int) -> str:
    return instant(time)[:10]


@lru_cache(maxsize=4096)
def instant(time: int) -> str:
    return f"{_EPOCH + timedelta(seconds=time):%Y-%m-%dT%H:%M:%SZ}"


def expiry(time: int) -> str:
    """The shortest text that reads back as this expiry."""
    return day(time) if time % DAY == DAY - 1 else instant(time)


def days_ahead(now: int, days: int) -> int:
    """The end of the day that is so many days from now."""
    return min((now // DAY + days + 1) * DAY - 1, _LAST)
