"""Seeded random sets of records."""

import random

import pytest

from haft.records import dates
from haft.trust.decay import courses
from tests.sandbox import evidence
from tests.trust.records import NOW, Records, decision, refresh

pytestmark = pytest.mark.parametrize("seed", range(3))
DECISIONS = [f"d{number}" for number in range(5)]
ITEMS = [f"e{number}" for number in range(14)]


def any_record(chance, name):
    def maybe(key, value, odds=0.5):
        return f"{key}: {value}\n" if chance.random() < odds else ""

    def day():
        return dates.day(NOW + chance.randint(-4, 12) * 10 * dates.DAY)

    if name in DECISIONS:
        extra = maybe("depends_on", chance.sample(DECISIONS, 2), 0.4) + maybe(
            "supersedes", chance.choice(DECISIONS), 0.15
        )
        return decision(extra + maybe("valid_until", day()) + f"claims: [{{id: c, verify_after: {day()}}}]\n")
    if name in ITEMS:
        extra = maybe("claim", "c") + maybe("created_at", day(), 0.9) + maybe("valid_until", day())
        verdict, kind = chance.choice(["supports"] * 4 + ["weakens", "refutes"]), chance.choice(["test", "measurement"])
        extra += maybe("supersedes", chance.choice(ITEMS), 0.2)
        return evidence(chance.choice(DECISIONS), verdict, chance.choice([1, 2, 3, 3]), kind, extra)
    return refresh(
        chance.choice(["waive", "waive", "deprecate"]), chance.choice(DECISIONS + ITEMS), f"until: {day()}\n"
    )


def worlds(seed):
    chance = random.Random(seed)
    for _ in range(60):
        yield chance, {name: any_record(chance, name) for name in (*DECISIONS, *ITEMS, "r1", "r2")}


def everything(records, time=NOW):
    return dict(records.at(time)), sorted(records.faults.findings(), key=lambda finding: finding.order())


def test_the_order_of_files_never_matters(seed):
    for chance, files in worlds(seed):
        assert everything(Records(chance.sample(list(files.items()), len(files)))) == everything(Records(files))


def test_keeping_current_gives_what_starting_afresh_gives(seed):
    for chance, files in worlds(seed):
        records, names = Records(files), list(files)
        for _ in range(8):
            name, time = chance.choice(names[:7] * 2 + names), NOW + chance.randint(-100, 5000) * 3600
            files[name] = None if chance.random() < 0.2 else any_record(chance, name)
            records.put(name, files[name])
            assert everything(records, time) == everything(Records(files), time)


def test_time_raises_a_score_only_where_an_item_expires(seed):
    """An expired item scores 0.1 even if it refutes, and weaker evidence for its claim then takes its place."""
    for _, files in worlds(seed):
        records = Records(files)
        before = dict(records.at())
        for days in range(1, 130):
            now = NOW + days * dates.DAY
            for name, assessment in records.at(now).items():
                if assessment.r_eff > before[name].r_eff:
                    assert now - dates.DAY <= before[name].weakest.item.valid_until < now
            before = dict(records.report.assessments)


def test_a_tag_never_raises_a_score(seed):
    for chance, files in worlds(seed):
        plain = Records(files).scores()
        for item in ITEMS:
            tag = refresh("tag", item, f"tags: [source_tier=T{chance.randint(1, 3)}]\n")
            assert all(score <= plain[name] for name, score in Records(files | {"r9": tag}).scores().items())


def test_decay_foretells_the_scores(seed):
    for _, files in worlds(seed):
        records = Records(files)
        records.at()
        for name, course in courses(records.report).items():
            assert [link.score for _, link in course] == [records.scores(time)[name] for time, _ in course]
