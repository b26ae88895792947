"""The commits that caused a drift."""

from collections.abc import Sequence

from haft.drift.compare import Comparison
from haft.drift.contents import Contents
from haft.drift.subjects import split
from haft.git.content import stored
from haft.git.log import Commit, Edit

MOST = 20
_MOST_PARSED = 100


def culprits(
    contents: Contents, comparison: Comparison, key: str, edits: Sequence[Edit], since: int
) -> tuple[Commit, ...]:
    """`edits` are those of the file, the newest first. `since` is when its baseline was recorded, if it was."""
    path, symbol = split(key)
    baselines = {entry.blob for entry in comparison.entries_for(key)} or {""}

    def is_clean(blob: str) -> bool:
        drift = comparison.judge(key, stored(blob))
        return not drift or not drift.is_error

    # A merge comes before the commits that it brought, so that it started from the baseline ends nothing.
    ends = (
        n + (edit.new not in baselines)
        for n, edit in enumerate(edits)
        if baselines & {edit.new, edit.new if edit.is_merge else edit.old}
    )
    end = next(ends, None)
    if end is None or len(baselines) > 1:
        # What was accepted may never have been committed as it was: a formatter ran, or branches were merged.
        end = next((n for n, edit in enumerate(edits[:_MOST_PARSED]) if is_clean(edit.new)), end)
    later = [edit for edit in edits if edit.time >= since] if end is None else edits[:end]
    if not comparison.drift[key].cosmetic:
        later = [
            edit
            for edit in later[:_MOST_PARSED]
            if not contents.mean_the_same(path, symbol, stored(edit.old), stored(edit.new))
        ]
    # A merge is named only if the change was made in it.
    return tuple(edit.commit for edit in ([edit for edit in later if not edit.is_merge] or later)[:MOST])
