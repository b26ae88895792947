import random
from decimal import Decimal

import pytest

from haft.reasoning import pareto

SCORES = {"Redis": (4, 30), "In process": (1, 90), "CDN": (9, 40)}


def cells(scores):
    rows = ((name, on, value) for name, row in scores.items() for on, value in zip(("lat", "cost"), row, strict=False))
    return [str(word) for row in rows for word in ("--score", *row)]


@pytest.mark.usefixtures("either_host")
def test_from_a_problem_through_a_failure_to_its_successor(repo):
    def open_problems():
        return [each["id"] for each in repo.json("status")["problems"]]

    facts = ("--signal", "P95 is 900 ms", "--constraint", "No new vendor", "--acceptance", "P95 under 100 ms")
    problem = repo.json("frame", "Quotes are slow", *facts, "--criterion", "latency:min")["id"]
    assert "1 open problem: Quotes are slow" in repo.haft("status").stdout
    for name in SCORES:
        repo.haft("explore", problem, "--variant", name, f"{name} may | break")
    assert "before any score" in repo.refuses("compare", problem, "--criterion", "cost:min", *cells(SCORES))
    assert "which way" in repo.refuses("compare", problem, "--criterion", "cost")
    repo.haft("compare", problem, "--criterion", "cost:min")
    assert 'unfair, with no score for "CDN" on cost' in repo.refuses("compare", problem, *cells(SCORES | {"CDN": (9,)}))
    repo.haft("compare", problem, *cells(SCORES | {"CDN": (0, 0)}))
    compared = repo.json("compare", problem, *cells(SCORES))
    assert (sorted(compared["front"]), compared["dominated"]) == (["In process", "Redis"], {"CDN": "Redis"})
    assert repo.json("compare", problem)["scores"] == compared["scores"]

    assert "which variant" in repo.refuses("decide", "Cache", "--problem", problem)
    why = ("--variant", "redis", "--counter-argument", "It can serve stale prices", "--rejected", "process", "Too big")
    first = repo.json("decide", "Cache quotes", "--problem", problem, "--file", "src/cache.py", *why)["id"]
    shown = repo.decision(first)
    assert [(each["claim"], bool(each["verify_after"])) for each in shown["claims"]] == [
        ("latency is at most 4", False),
        ("cost is at most 30", False),
        ("P95 under 100 ms", True),
    ]
    for text in ("rejected. Too big", "worse on latency (9 against 4), cost (40 against 30)", "stale prices"):
        assert text in shown["body"]
    assert open_problems() == []

    failed = repo.json("measure", first, "--verdict", "failed")
    assert failed["suggestion"].startswith("haft reopen")
    again = repo.json("reopen", first, "--reason", "Still 400 ms")
    assert all(text in repo.read(again["path"]) for text in (first, failed["id"], "No new vendor", "latency:min"))
    assert (open_problems(), repo.decision(first)["state"]) == ([again["id"]], "stale")
    printed = repo.haft("decide", "Precompute", "--problem", again["id"]).stdout
    assert ("strongest case against" in printed, f"haft supersede {first[-8:]}" in printed) == (True, True)
    repo.haft("supersede", first, "--by", "dec-" + first.split("-")[1] + "-precompute", "--reason", "It failed")
    assert (open_problems(), repo.errors()) == ([], [])


def test_a_problem_can_be_dropped_and_the_go_hafts_are_read(repo):
    link = "links:\n  - ref: {}\n    type: based_on\n"
    repo.write_all({f".haft/problems/{name}.md": "---\nkind: ProblemCard\n---\n" for name in ("p1", "p2", "p3")})
    repo.write(".haft/solutions/s1.md", f"---\n{link.format('p1')}---\n### V1. Old\n\nText\n\n**Weakest link:** Age\n")
    repo.write(".haft/decisions/d1.md", f"---\n{link.format('s1')}---\n")
    repo.haft("deprecate", "p2", "--reason", "It went away")
    assert [each["id"] for each in repo.json("status")["problems"]] == ["p3"]
    assert repo.decision("p1")["variants"] == ["Old"]


def test_the_front_is_exactly_what_nothing_beats():
    chance, criteria = random.Random(3), [pareto.criterion(text) for text in ("a:min", "b:max", "c:max")]
    for _ in range(200):
        rows = {str(n): [chance.randrange(3) for _ in criteria] for n in range(5)}
        scores = {name: dict(zip("abc", map(Decimal, row), strict=True)) for name, row in rows.items()}
        beaten = {
            n
            for n, x in rows.items()
            for y in rows.values()
            if y != x and y[0] <= x[0] and y[1] >= x[1] and y[2] >= x[2]
        }
        found = pareto.dominated(criteria, scores)
        assert (found.keys(), beaten & set(found.values())) == (beaten, set())


def test_mistakes_can_be_corrected_but_not_after_scoring(repo):
    problem = repo.json("frame", "Slow", "--criterion", "cost:min")["id"]
    assert "both" in repo.refuses("compare", problem, "--criterion", "lat:min", "--criterion", "LAT:max")
    for way in ("min", "max", "min", "max", "min"):
        repo.haft("compare", problem, "--criterion", f"lat:{way}")
        assert repo.decision(problem)["criteria"] == ["cost:min", f"lat:{way}"]
    repo.haft("explore", problem, *(word for name in SCORES for word in ("--variant", name, "Load")))
    repo.haft("deprecate", repo.json("explore", problem, "--variant", "Typo", "t")["id"], "--reason", "A slip")
    scored = repo.json("compare", problem, *cells(SCORES))["id"]
    assert repo.decision(problem)["scores"]["CDN"] == {"lat": 9, "cost": 40}
    assert "other way round" in repo.refuses("compare", problem, "--criterion", "lat:max")
    repo.haft("deprecate", scored, "--reason", "The wrong way round")
    repo.haft("compare", problem, "--criterion", "lat:max")
    assert repo.decision(problem)["scores"] == {}


@pytest.mark.parametrize("text", ["a stray <!-- marker", "a log:\n```\ncut", "## Acceptance\n- the ticket's"])
def test_markup_in_a_signal_leaves_the_claims_alone(repo, text):
    problem = repo.json("frame", "A <!-- shows", "--signal", text, "--acceptance", "No <!-- or --> shows")["id"]
    decision = repo.json("decide", "Escape", "--problem", problem)["id"]
    assert [each["claim"] for each in repo.decision(decision)["claims"]] == ["No <!-- or --> shows"]


def test_a_problem_is_open_again_once_nothing_answers_it(repo):
    problem = repo.json("frame", "Slow")["id"]
    first, second = repo.json("decide", "One", "--problem", problem)["id"], repo.json("decide", "Two")["id"]
    repo.haft("supersede", first, "--by", second, "--reason", "Better")
    assert repo.json("status")["problems"] == []
    repo.haft("reopen", second, "--reason", "Still slow")
    assert "reopened already" in repo.refuses("reopen", second, "--reason", "Still slow")
    repo.haft("deprecate", second, "--reason", "No good")
    assert [each["id"] for each in repo.json("status")["problems"]] == [problem]
