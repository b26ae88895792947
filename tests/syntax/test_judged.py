"""Line breaks, indentation, parentheses and separators are moved at random, and each language's own parser judges."""

import random
from pathlib import Path

import pytest

from haft.syntax.outline import outline
from tests.benchmarks.cosmetic_judges import has_judge, judge
from tests.benchmarks.cosmetic_mutants import trials


@pytest.mark.parametrize(
    "language",
    [
        "python",
        pytest.param("javascript", marks=pytest.mark.needs("node_modules/typescript")),
        pytest.param("typescript", marks=pytest.mark.needs("node_modules/typescript")),
        pytest.param("go", marks=pytest.mark.needs("go")),
        pytest.param("ruby", marks=pytest.mark.needs("ruby")),
    ],
)
def test_what_a_judge_refuses_or_reads_otherwise_is_not_cosmetic(language):
    if not has_judge(language):
        pytest.skip("needs Ruby 3.3 or later, for its parser")
    # Each paragraph of a sample is a program.
    programs = (Path(__file__).parent / "samples" / f"{language}.txt").read_bytes().strip().split(b"\n\n")
    chance = random.Random(1)
    changes, cosmetic, wrong = 0, 0, []
    with judge(language) as meanings:
        for program in programs:
            source = program + b"\n"
            before = outline(language, source).fingerprint
            judged = trials(language, source, meanings, chance, 1200 // len(programs))
            assert judged, f"the judge refuses {source}"
            same = [trial for trial in judged if trial.after and trial.after.fingerprint == before]
            wrong += [trial.edit.apply(source) for trial in same if trial.is_change]
            changes += sum(trial.is_change for trial in judged)
            cosmetic += len(same)
    assert wrong == []
    assert changes > 250
    assert cosmetic > 100
