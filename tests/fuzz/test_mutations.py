"""Damaged and inflated files. HAFT_TEST_SEEDS=100 makes it a long run, and what that finds goes into test_finds.py."""

import os
import random
import sys

import pytest

from tests.format1.frozen import files
from tests.fuzz import readers
from tests.fuzz.corpus import CORPUS, inflate, mutate
from tests.fuzz.test_limits import capped
from tests.sandbox import PROJECT

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("HAFT_TEST_SEEDS", "1"))))
DECISIONS = [path for path, content in CORPUS.items() if readers.is_sound_decision(path, content)]


def attempt(check, path, *contents):
    try:
        check(path, *contents)
    except Exception as error:
        error.add_note(f"{check.__name__}({path!r}, *{contents!r})")
        raise


def with_line(chance, content, word):
    lines = content.splitlines(keepends=True)
    lines.insert(chance.randint(0, len(lines)), chance.choice([b"%b\n", b"# %b\n", b"%b: x\n", b"  - %b\n"]) % word)
    return b"".join(lines)


def test_a_damaged_file_is_read_or_refused(seed):
    chance = random.Random(seed)
    for path, content in CORPUS.items():
        for _ in range(60):
            attempt(readers.reading, path, mutate(chance, content))


def test_an_edit_changes_only_what_it_should(seed):
    chance = random.Random(seed)
    for path in DECISIONS * 50:
        attempt(readers.splicing, path, mutate(chance, CORPUS[path]))


def test_a_merge_of_damaged_files_loses_nothing(seed):
    chance = random.Random(seed)
    for path in [*DECISIONS, ".haft/config.toml"] * 60:
        sides = (with_line(chance, mutate(chance, CORPUS[path]), word) for word in (b"novel1", b"novel2"))
        attempt(readers.merging, path, CORPUS[path], *sides)


def test_an_inflated_file_is_done_with_under_the_caps(seed, sandbox):
    script = f"from tests.fuzz.test_mutations import inflated; inflated({seed})"
    sandbox.top.run(sys.executable, "-c", script, env={"PYTHONPATH": str(PROJECT)}, preexec_fn=capped)


def inflated(seed):
    chance = random.Random(seed)
    for path, content in CORPUS.items():
        large, piece = inflate(chance, content, 100_000)
        print(path, piece, flush=True)  # The last line names the file at which a cap struck.
        readers.reading(path, large)
        if path in DECISIONS and chance.random() < 0.3:
            readers.merging(path, large, with_line(chance, large, b"novel1"), with_line(chance, large, b"novel2"))


def test_no_command_breaks_on_a_damaged_file(seed, sandbox):
    repo = sandbox.repo(files=files("repo") | CORPUS)
    repo.run(sys.executable, "-m", "tests.fuzz.commands", str(seed), "30", env={"PYTHONPATH": str(PROJECT)})
