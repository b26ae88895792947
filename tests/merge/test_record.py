import random
import re

import pytest

from haft.merge.record import merge_record
from haft.records import splice
from haft.records.header import split
from haft.records.read import read

PATH = ".haft/decisions/d.md"
BASE = """---
# Reviewed by the platform team
id: d
title: Cache quotes
status: active
valid_until: 2028-01-02  # a year
x-team: pricing
affected_files:
  # the core
  - a.py
  - b.py  # generated
tags: [db, speed]
notes: |
  # not a comment
  second line
claims:
  - id: c1
    claim: Fast
    verify_after: 2027-06-01
---
# Cache quotes

First sentence.
Second sentence.

## Options

Memcached was too small.

## Risks

Stale prices.
"""


def merged(ours, theirs, base=BASE):
    sides = [base.replace(*edit).encode() for edit in (ours, theirs)]
    assert base.encode() not in sides
    content, conflicts = merge_record(PATH, base.encode(), *sides)
    return content.decode(), conflicts


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (("title: Cache quotes", "title: Cache"), ("active", "implemented")),
        (("First", "1st"), ("Second s", "2nd s")),
        (("2028-01-02", "2029-01-02"), ("a year", "a while")),
        (("claim: Fast", "claim: Quick"), ("2027-06-01", "2027-07-01")),
        (("## Options", "## Alternatives"), ("too small", "too slow")),
        (("  - a.py\n", ""), ("generated", "by hand")),
        (("x-team: pricing\n", ""), ("id: d\n", "id: d\nx-new:\n  deep: [1, 2]\n")),
        (("# not a", "# still no"), ("second line", "last line")),
    ],
)
def test_edits_of_different_things_both_hold(ours, theirs):
    assert merged(ours, theirs) == (BASE.replace(*ours).replace(*theirs), ())


@pytest.mark.parametrize(
    ("old", "ours", "theirs", "result"),
    [
        ("active", "deprecated", "superseded", "superseded"),
        ("active", "deprecated", "implemented", "deprecated"),
        ("2028-01-02", "2030-01-01", "2029-01-01", "2029-01-01"),
        ("2027-06-01", "2027-03-01", "2027-09-01", "2027-03-01"),
        ("valid_until: 2028-01-02  # a year\n", "", "valid_until: 2029-01-02\n", "valid_until: 2029-01-02\n"),
        ("  - a.py\n", "  - a.py\n  - y.py\n", "  - a.py\n  - x.py\n", "  - a.py\n  - x.py\n  - y.py\n"),
        (" [db, speed]", " [db, speed, one]", " [speed, two]", "\n  - speed\n  - one\n  - two"),
        ("prices.\n", "prices.\n\nOurs.\n", "prices.\n\nAnother.\n", "prices.\n\nAnother.\n\nOurs.\n"),
        ("prices.\n", "prices.\n\n## N\nB.\n", "prices.\n\n## N\nA.\n", "prices.\n\n## N\nA.\nB.\n"),
    ],
)
def test_two_edits_of_one_thing_follow_its_rule(old, ours, theirs, result):
    assert merged((old, ours), (old, theirs)) == (BASE.replace(old, result), ())


@pytest.mark.parametrize(
    ("old", "ours", "theirs", "place"),
    [
        ("title: Cache quotes", "title: One", "title: Other", "title"),
        ("claim: Fast", "claim: One", "claim: Other", "claims c1 claim"),
        ("Stale prices.", "One.", "Other.", "Risks"),
        ("# Cache quotes", "# One", "# Other", "Cache quotes"),
        ("\n## Risks\n\nStale prices.\n", "", "\n## Risks\n\nStale prices.\nOther.\n", "Risks"),
        (
            "  - id: c1\n    claim: Fast\n    verify_after: 2027-06-01\n",
            "",
            "  - id: c1\n    claim: Other\n",
            "claims c1",
        ),
    ],
)
def test_a_true_conflict_keeps_both_texts_and_names_its_place(old, ours, theirs, place):
    text, conflicts = merged((old, ours), (old, theirs))
    assert conflicts == (place,)
    assert ours in text
    assert theirs.strip() in text
    assert "conflict markers" in read(PATH, text.encode()).faults[0].cause


def test_the_go_hafts_records_merge():
    base = "---\nid: d\nversion: 1\ntitle: Fix #12: now\n---\n**Affected files:** a, b\n"
    entry = "\n## Impact Measurement (2027-01-02)\n\n**Verdict:** {}\n"
    ours = base.replace("n: 1", "n: 2").replace("a, b", "a, b, c") + entry.format("failed")
    theirs = base.replace("n: 1", "n: 10").replace("a, b", "b, d") + entry.format("partial")
    content, conflicts = merge_record(PATH, base.encode(), ours.encode(), theirs.encode())
    decision = read(PATH, content).content
    assert (conflicts, decision.title, decision.bindings) == ((), "Fix #12: now", ("b", "c", "d"))
    assert (content.count(b"**Verdict:**"), b"version: 10\n" in content) == (2, True)


def test_what_cannot_be_merged_keeps_both_files():
    for path, sides in {
        ".haft/config.toml": (b"format = 1\n", b"format = 1\nevidence_days = 1\n", b"evidence_days = 2\nformat = 1\n"),
        PATH: (b"a\n", b"caf\xe9\n", b"b\n"),
        ".haft/notes/n.md": (b"a\n", None, b"b\n"),
        ".haft/notes/new.md": (None, b"TTL is 5\n", b"TTL is 10\n"),
    }.items():
        content, conflicts = merge_record(path, *sides)
        assert conflicts
        assert all(line in content for side in sides[1:] for line in (side or b"").splitlines())


def edit(chance, text, word):
    """One thing that a person or haft does to a record. Each leaves `word` in it, or removes something."""
    header, start = split(text)
    lines = text[start:].splitlines(True)
    prose = [n for n, line in enumerate(lines) if line.strip()]
    at = chance.choice(prose)
    content = text.encode()
    choices = [
        lambda: splice.add_bindings(content, [f"{word}.py"]).decode(),
        lambda: splice.remove_bindings(content, [chance.choice(["a.py", "b.py"])]).decode(),
        lambda: splice.add_to_list(content, chance.choice(["tags", "related"]), [word]).decode(),
        lambda: splice.add_to_list(content, "claims", [{"id": word, "claim": "So"}]).decode(),
        lambda: splice.set_value(content, "status", chance.choice(["implemented", "deprecated"])).decode(),
        lambda: splice.set_value(content, "valid_until", f"20{chance.randrange(30, 99)}-01-01").decode(),
        lambda: splice.set_value(content, f"x_{word}", word).decode(),
        lambda: splice.set_value(content, "title", word).decode(),
        lambda: re.sub(rf"(?m)^(?={chance.choice(['status', 'tags', 'claims', '  - b'])})", f"# {word}\n", text),
        lambda: re.sub(r"(?m)^(status|x-team|  - a\.py).*", lambda found: f"{found[0]}  # {word}", text),
        lambda: text[:start] + "".join([*lines[:at], f"{lines[at][:-1]} {word}\n", *lines[at + 1 :]]),
        lambda: text[:start] + "".join([*lines[: at + 1], f"\n{word}.\n", *lines[at + 1 :]]),
        lambda: text + f"\n## {word}\n\nAbout {word}.\n",
    ]
    assert header
    return chance.choice(choices)()


@pytest.mark.parametrize("seed", range(4))
def test_it_is_symmetric_and_idempotent_and_loses_no_word(seed):
    chance, clean = random.Random(seed), 0
    for _ in range(150):
        sides = [BASE, BASE, BASE]
        for side in (1, 2):
            for number in range(chance.randint(1, 4)):
                sides[side] = edit(chance, sides[side], f"word{side}{number}")
        line_end = chance.choice(["\n", "\r\n"])
        base, ours, theirs = (text.replace("\n", line_end).encode() for text in sides)
        content, conflicts = merge_record(PATH, base, ours, theirs)
        swapped = merge_record(PATH, base, theirs, ours)
        assert set(re.findall(rb"word\d+", ours + theirs)) == set(re.findall(rb"word\d+", content))
        assert all(kept in content for kept in (b"# Reviewed by", b"x-team: pricing", b"# a year", b"# not a comment"))
        assert conflicts == swapped.conflicts
        if not conflicts:
            clean += 1
            assert content == swapped.content
            assert not read(PATH, content).faults
            assert [merge_record(PATH, base, content, side) for side in (ours, theirs, content)] == [(content, ())] * 3
    assert clean > 120


OPTIONS = "# T\n\n## Redis\n\n### Pros\n\n- fast\n\n### Cons\n\n- cost\n- size\n\n## Why\n\nOne.\n\nTwo.\n"
SQLITE = "## SQLite\n\n### Pros\n\n- small\n\n### Cons\n\n- slow\n\n"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (("## Redis", SQLITE + "## Redis"), ("- size\n", "- size\n- licence\n")),
        (("## Why", "## Risks\n\nNone.\n\n## Rationale"), ("Two.\n", "Two.\nThree.\n")),
        (("Two.", "## Half\n\nTwo."), ("Two.\n", "Two.\n\nThree.\n")),
        (("Two.\n", "Two.\n\n## After\n"), ("Two.\n", "Two.\n\nThree.\n")),
        (("- cost", "- a\n- cost"), ("- cost", "- b\n- cost")),
        (("- cost\n", ""), ("- size", "- bulk")),
        (("Two.\n", "Two.\n\n## Y\n\n### Pros\n\n- y\n"), ("Two.\n", "Two.\n\n## X\n\n### Pros\n\n- x\n")),
    ],
)
def test_text_stays_under_its_own_heading(ours, theirs):
    assert merged(ours, theirs, OPTIONS) == (OPTIONS.replace(*ours).replace(*theirs), ())


def test_a_claim_with_no_id_is_known_by_its_place():
    base = "---\nclaims:\n  - claim: Under 100\n  - claim: Other\n---\n"
    assert merged(("100", "50"), ("100", "200"), base)[1] == ("claims Under 100 claim",)


def test_a_setting_stays_in_its_table():
    sides = b"format = 1\n", b"format = 1\n[sync]\npush = true\n", b"format = 1\nevidence_days = 3\n"
    assert merge_record(".haft/config.toml", *sides).content == sides[2] + b"[sync]\npush = true\n"
