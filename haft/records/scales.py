"""The words for verdicts and source tiers."""

from collections.abc import Iterable

from haft.records.model import RecordError, Verdict

VERDICTS = {
    **dict.fromkeys(("supports", "accepted", "pass"), Verdict.ACCEPTED),
    **dict.fromkeys(("weakens", "partial", "degrade"), Verdict.PARTIAL),
    **dict.fromkeys(("refutes", "failed", "fail"), Verdict.FAILED),
}
_TIERS = {"1": 3, "2": 2, "3": 1}


def verdict_error(line: int, word: str) -> RecordError:
    return RecordError(line, f'"{word[:40]}" is not a verdict; write supports, weakens or refutes')


def ceiling(tags: Iterable[str]) -> int:
    """The highest congruence level that the `source_tier` tags among these allow. Raises ValueError."""
    level = 3
    for tag in tags:
        key, _, tier = tag.lower().replace(" ", "").partition("=")
        if key.replace("-", "_") == "source_tier":
            if (allowed := _TIERS.get(tier.removeprefix("tier").removeprefix("t"))) is None:
                raise ValueError(f'"{tag[:40]}" is not a source tier; write T1, T2 or T3')
            level = min(level, allowed)
    return level
