import re
from decimal import Decimal
from pathlib import Path

import pytest

from haft.reasoning.gate import advice, calibration, checks
from haft.reasoning.gate.verdict import SECTIONS, VerdictFile

VERDICT = (Path(__file__).parent / "verdict.md").read_text()
NO_REVERSAL = ("[REVERSAL-CONDITION]", "")
NO_GAP = ("[GAP] ", "")


def failed(text):
    return {f"{each.dimension} {each.check}" for each in checks.failures(VerdictFile(text))}


def edited(*edits):
    text = VERDICT
    for old, new in edits:
        assert old in text
        text = text.replace(old, new, 1)
    return text


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("enough | E-1, E-2", "enough | E-1, S-3", "logic cycle"),
        ("| [ASSUMPTION] |", "| |", "logic ungrounded_step"),
        ("S-3, E-3", "S-3, E-9", "logic unknown_premise"),
        ("S-3, E-3", "E-3", "logic distinct_sources"),
        ("| VERDICT |", "| S-4 |", "logic verdict_step"),
        ("### H-3: In the browser REJECTED", "", "logic three_hypotheses, completeness three_alternatives"),
        ("shift | clear", "shift | found", "logic ambiguity_shift"),
        ("shift | clear", "shift | ", "logic ambiguity_shift"),
        ("shift | clear", "shift | not reviewed", "logic ambiguity_shift"),
        ("shift | clear", "shift | no idea", "logic ambiguity_shift"),
        ("quick | E-1, E-2", "quick | E-7", "evidence unknown_evidence"),
        ("quick | E-1, E-2", "quick | experience", "evidence unsupported_claim"),
        ("guide | L", "guide | H", "evidence unsupported_claim"),
        ("E-2 | H | None", "E-2 | L | None", "evidence unmarked_assumption"),
        (*NO_GAP, "evidence unmarked_gap"),
        ("Hard | PASS", "Hard | CONDITIONAL", "completeness hard_constraint"),
        ("Old photos would get none.", "", "completeness rejection_reason"),
        ("upload SELECTED", "upload", "completeness winner, completeness rejection_reason"),
        ("| Logical Coherence | 65 |\n", "", "completeness four_factors"),
        (*NO_REVERSAL, "completeness reversal_condition"),
        (
            "[REVERSAL-CONDITION] The design needs more than six sizes.",
            "<!-- [REVERSAL-CONDITION] x -->",
            "completeness reversal_condition",
        ),
        ("| Write the upload worker | human | P0 | none |", "", "completeness hand_offs"),
        ("acted on | yes", "acted on | no", "completeness can_be_acted_on"),
        ("Where should thumbnails live next year?", "", "completeness question"),
        ("| 85 |", "| 105 |", "confidence factor_range"),
        ("| 85 |", "| high |", "confidence factor_range"),
        ("| 74 |", "| 74 |\n| Composite | 90 |", "confidence composite"),
        ("store.\n", "store.\n\n**Confidence**: 90%\n", "confidence composite"),
        ("| 65 |", "| 25 |", "confidence red_flag"),
        ("| 74 |", "| 20 |\n\nSensitivity needed: 90 days", "confidence red_flag"),
        ("## Confidence", "## Confidence: 95%", "confidence composite"),
        ("shift | clear", "shift | clear / found", "logic ambiguity_shift"),
        ("Hard | PASS", "Hard | unknown, should pass", "completeness hard_constraint"),
        ("The design needs more than six sizes.", "None", "completeness reversal_condition"),
        ("PASS | E-1", "PASS | E-9", "evidence unknown_evidence"),
    ],
)
def test_one_defect_fails_its_own_check(old, new, expected):
    assert failed(edited((old, new))) == set(expected.split(", "))


@pytest.mark.parametrize("name", SECTIONS)
def test_a_missing_section_fails(name):
    assert failed(re.sub(rf"(?s)## {re.escape(name)}\n.*?(?=\n## |\Z)", "", VERDICT))


def reversed_columns(text):
    return re.sub(r"(?m)^\|(.*)\|$", lambda row: f"|{'|'.join(row[1].split('|')[::-1])}|", text)


@pytest.mark.parametrize(
    "rewrite",
    [
        reversed_columns,
        lambda text: text.replace("| Gaps |", "| Known gaps |").replace("| None |", "| None identified |"),
        lambda text: text.replace("| clear |", "| No, it is sound |").replace(" PASS", " Passed (none is lost)"),
        lambda text: (
            text.replace("S-", "").replace("CONDITION] ", "CONDITION]\n\n- ").replace("E-3 |\n", "E-3 (S3) |\n")
        ),
        lambda text: text.replace("## Review", "Overall: fairly sure.\n\nReview\n------").replace(
            "## Reas", "### Notes\n\n## Reas"
        ),
        str.lower,
        str.upper,
        lambda text: re.sub(r"(?<=\| )([^|\n]*\w) (?=\|)", r"**\1** ", text),
        lambda text: re.sub(r"(?m)^\| ?| ?\|$", "", text.replace("| |\n", "| - |\n")),
        lambda text: re.sub(r"\b([ES])-", r"\1", text),
        lambda text: text.replace(" PASS", " \u2705 PASS").replace("| H |", "| High |").replace("| 85 |", "| 85% |"),
        lambda text: re.sub(r"(?m)^## (?=\w)", "## 1. ", text).replace("[GAP]", "`[GAP]`"),
    ],
)
def test_tables_as_people_write_them_read_the_same(rewrite):
    assert (failed(rewrite(VERDICT)), advice.confidence(VerdictFile(rewrite(VERDICT)))) == (set(), 76)
    assert failed(rewrite(edited(NO_GAP))) == {"evidence unmarked_gap"}


@pytest.mark.parametrize(
    ("action", "categories"),
    [
        ("Issue a Press Release", ["public"]),
        ("Read the released notes", []),
        ("DROP TABLE, then roll-out", ["deploy", "destructive"]),
        ("Revoke access", ["security"]),
    ],
)
def test_the_checker_matches_whole_words_and_the_longest_phrase(action, categories):
    text = edited(("Write the upload worker", action), ("Old photos", "Deploy and purchase"))
    assert (advice.checker_categories(VerdictFile(text)), failed(text)) == (categories, set())


def test_sensitivity_and_a_flagged_winner():
    assert advice.sensitivity(VerdictFile(VERDICT)).flips == []
    close = edited(
        ("Evidence: 3, Constraints: 3, Risk: 3", "Evidence: 5, Constraints: 3, Risk: 4"),
        ("Reversibility: 3", "Reversibility: 4"),
    )
    assert advice.sensitivity(VerdictFile(close)).flips == [
        "At upload: evidence -1",
        "At upload: constraints -1",
        "A resize proxy: constraints +1",
    ]
    flagged = VerdictFile(VERDICT + "| Winner holds | no | |\n")
    assert (advice.confidence(flagged), advice.band(advice.confidence(flagged))) == (49, "escalate")


SURE = [(f"| {value} |", "| 100 |") for value in (85, 65, 80, 74)]
WINNERS_SCORES = "4.2 (Evidence: 5, Constraints: 4, Risk: 4, Reversibility: 4, Second-order: 3)"
RIVALS_SCORES = "3.0 (Evidence: 3, Constraints: 3, Risk: 3, Reversibility: 3, Second-order: 3)"
SCORE_TABLE = "| Option | Risk | Total |\n|-|-|-|\n| H-1 | 4 | 4.2 |\n| In the browser | 4 | 4.5 |\n\n## Reasoning"


def rated(*levels):
    """Edits that give E-1, E-2 and E-3 these reliabilities."""
    olds = ("90 ms | H", "two sizes | H", "memory | M")
    edits = [(old, old[:-1] + level) for old, level in zip(olds, levels, strict=True)]
    return [*edits, ("Uploads stay quick", "[ASSUMPTION] Uploads stay quick")]


@pytest.mark.parametrize(
    ("edits", "check"),
    [
        ([("Hard | PASS", "Hard | FAIL")], "failed_constraint"),
        ([("Hard | PASS", "| \u274c **Failed** (for now)")], "failed_constraint"),
        ([("Hard | PASS", "Hard | PASS (H-2), FAIL (H-1)")], "failed_constraint"),
        ([("Hard | PASS", "Hard | PASS (H-2) / FAIL (H-1)")], "failed_constraint"),
        ([("Hard | PASS", "Hard | PASS (H-2)<br>FAIL (H-1, H-3)")], "failed_constraint"),
        ([("**Score**: 4.2", "**Hard constraints**: FAIL\n**Score**: 4.2")], "failed_constraint"),
        ([(WINNERS_SCORES, WINNERS_SCORES.replace(": 4", ": 1"))], "outscored"),
        ([(WINNERS_SCORES, "2.9/5"), (RIVALS_SCORES, "3")], "outscored"),
        ([(WINNERS_SCORES, "Risk: 9"), (RIVALS_SCORES, "Risk: 10")], "outscored"),
        ([(RIVALS_SCORES, "4,9")], "outscored"),
        ([("## Reasoning", SCORE_TABLE)], "outscored"),
    ],
)
def test_a_winner_that_its_own_verdict_refutes_fails_and_is_capped(edits, check):
    text = edited(*SURE, *edits)
    assert (failed(text), advice.confidence(VerdictFile(text))) == ({f"logic {check}"}, 49)


@pytest.mark.parametrize(
    "edit",
    [
        ("Soft | open", "Soft | FAIL"),
        ("Hard | PASS", "Hard | PASS (H-2 fails)"),
        ("Hard | PASS", "Hard | FAIL (H-2); PASS (H-1)"),
        ("Hard | PASS", "Hard | PASS (H-1, H-3) FAIL (H-2)"),
        ("**Score**: 3.0", "**Hard constraints**: FAIL\n**Score**: 3.0"),
    ],
)
def test_what_is_soft_or_a_rivals_does_not_refute_the_winner(edit):
    assert (failed(edited(edit)), advice.confidence(VerdictFile(edited(edit)))) == (set(), 76)


@pytest.mark.parametrize(
    ("edits", "factors", "failures"),
    [
        ([], [100, 100, 100, 100], set()),
        (rated("L", "L", "L"), [25, 100, 100, 100], {"confidence red_flag"}),
        (rated("L", "H", ""), [25, 100, 100, 100], {"confidence red_flag"}),
        (
            [
                *rated("L", "L", "L"),
                ("| E-1 | B", "".join(f"| E-{n} | Unused {n} | H |\n" for n in "4567") + "| E-1 | B"),
            ],
            [25, 100, 100, 100],
            {"confidence red_flag"},
        ),
        (rated("M", "M", "L"), [50, 100, 100, 100], set()),
        (rated("M", "H", "M"), [75, 100, 100, 100], set()),
        ([("S-1, S-2", "S-1, S-2, [ASSUMPTION]")], [100, 50, 100, 100], set()),
        ([("shift | clear", "shift | found")], [100, 25, 100, 100], {"logic ambiguity_shift"}),
        ([("Soft | open", "Soft |")], [100, 100, 50, 100], set()),
        ([("Hard | PASS", "Hard |")], [100, 100, 25, 100], {"completeness hard_constraint"}),
        ([(RIVALS_SCORES, WINNERS_SCORES)], [100, 100, 100, 25], {"confidence red_flag"}),
        ([(RIVALS_SCORES, WINNERS_SCORES.replace(": 5", ": 4"))], [100, 100, 100, 75], set()),
    ],
)
def test_a_factor_counts_for_no_more_than_its_band(edits, factors, failures):
    verdict = VerdictFile(text := edited(*SURE, *edits))
    assert (list(calibration.factors(verdict).values()), failed(text)) == (factors, failures)
    assert advice.confidence(verdict) == sum(factors) / 4
    assert len(advice.flags(verdict)) == sum(value < 100 for value in factors)


def test_a_reliability_is_no_higher_than_that_of_the_record_it_names():
    verdict = VerdictFile(VERDICT, lambda source: Decimal("0.1" if "Benchmark" in source else "1"))
    assert [source.reliability for source in verdict.sources] == ["L", "H", "M"]


@pytest.mark.parametrize(("answer", "confidence"), [("yes", 76), ("", 76), ("n/a", 76), ("probably not", 49)])
def test_any_answer_but_yes_doubts_the_winner(answer, confidence):
    assert advice.confidence(VerdictFile(f"{VERDICT}| Winner holds | {answer} | |\n")) == confidence


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        (VERDICT, ["The design will not need new sizes", "No new sizes"]),
        (reversed_columns(VERDICT), ["The design will not need new sizes", "No new sizes"]),
        ("|Step|Statement|From|\n|-|-|-|\n|S-1|Load is flat [ASSUMPTION]|E-1|", ["Load is flat"]),
        ("|ID|Source|Reliability|\n|-|-|-|\n|E-1|Load is flat|[ASSUMPTION]|", ["Load is flat"]),
        ("|No|What|Kind|\n|-|-|-|\n|1|Load is flat|[ASSUMPTION]|\n|2|Other|Fact|", ["Load is flat"]),
        ("[ASSUMPTION] Load is\nflat. It was last year.\n[RISK] It grows.", ["Load is flat. It was last year."]),
        ("[ASSUMPTION]: One\n[ASSUMPTION] Two\n**Owner**: ops", ["One", "Two"]),
        ("[ASSUMPTION] One. [ASSUMPTION] Two. [GAP] Three.", ["One.", "Two."]),
        ("We looked. Load is\nflat [ASSUMPTION]. So it fits.", ["Load is flat."]),
        ("Load is flat ([ASSUMPTION]), so it fits.", ["Load is flat, so it fits."]),
        ("We looked. Load is flat.\n[ASSUMPTION]", ["Load is flat."]),
        ("**Basis**: [ASSUMPTION] Load is flat", ["Load is flat"]),
        ("[ASSUMPTION]\n\n- One\n- Two, over\n  two lines\n\nOther", ["One", "Two, over two lines"]),
        ("[ASSUMPTION]\n\n## Next\nOther", []),
        ("There is no [ASSUMPTION] here.", []),
    ],
)
def test_a_marker_gives_its_whole_statement(text, statements):
    assert VerdictFile(text).marked("ASSUMPTION") == statements


def gate(repo, text, *options):
    repo.write("verdict.md", text)
    done = repo.json("gate", "verdict.md", *options)
    return done["result"], [each["check"] for each in done["failures"]]


@pytest.mark.usefixtures("either_host")
def test_there_is_exactly_one_revision(repo):
    assert gate(repo, edited(NO_GAP), "--draft") == ("FAIL", ["unmarked_gap"])
    assert not (repo.path / ".haft").exists()
    for _ in range(2):
        assert gate(repo, edited(NO_GAP, NO_REVERSAL)) == ("FAIL", ["unmarked_gap", "reversal_condition"])
    assert "verdict.md:54: evidence: the claim" in repo.haft("gate", "verdict.md", status=1).stdout
    for overreach in (
        ("At upload S", "Never S"),
        ("next year?", "ever?"),
        ("| E-3 | Out", "| E-4 | New | H |\n| E-3 | Out"),
    ):
        assert gate(repo, edited(overreach)) == ("FAIL", ["reforge"])
    assert gate(repo, edited(("Make them at upload, and", "Use a resize proxy;"))) == ("FAIL", ["reforge"])
    assert gate(repo, edited(NO_GAP)) == ("REFORGED", ["unmarked_gap"])
    assert repo.json("gate", "verdict.md", status=1)["fixed"] == ["completeness: there is no [REVERSAL-CONDITION]"]
    assert gate(repo, VERDICT) == ("REFORGED", ["reforge"])
    assert len(list((repo.path / ".haft/gates").iterdir())) == 2
    (repo.path / "verdict.md").rename(repo.path / "other.md")
    assert repo.json("gate", "other.md", status=1)["result"] == "REFORGED"


def test_the_template_passes_nothing_by_default(repo):
    result, checks_failed = gate(repo, repo.haft("gate", "--template").stdout, "--draft")
    assert result == "FAIL"
    assert {"question", "verdict", "reversal_condition", "hand_offs", "four_factors", "ambiguity_shift"} <= set(
        checks_failed
    )


@pytest.mark.usefixtures("either_host")
def test_a_team_can_require_a_passed_gate(repo):
    repo.write(".haft/decisions/old.md", "---\ncreated_at: 2001-01-01\n---\n")
    repo.write(".haft/config.toml", "require_gate = 2002-01-01\n")
    made = repo.json("decide", "Thumbnails", "--file", "src/cache.py")
    assert [(each["kind"], each["decision"]) for each in repo.errors()] == [("gate_missing", made["id"])]
    item = repo.json("evidence", "add", made["id"], "Bench", "--verdict", "weakens", "--cl", "2", "--type", "test")[
        "id"
    ]
    header = repo.read(made["path"])
    repo.write(
        made["path"], header + edited(("90 ms | H", f"90 ms, {item} |"), ("quick | E-1, E-2 | H", "quick | E-1 |"))
    )
    assert [each["check"] for each in repo.json("gate", made["id"], status=1)["failures"]] == ["unmarked_assumption"]
    repo.edit(made["path"], "quick | E-1", "quick | E-2")
    assert repo.json("gate", made["path"], status=0)["result"] == "REFORGED"
    repo.haft("tag", made["id"], "images")
    assert repo.findings("gate_missing") == []
    for words in (["show", made["id"]], ["why", "src/cache.py"]):
        assert "Undo it if: The design needs more than six sizes." in repo.haft(*words).stdout
    repo.edit(made["path"], *NO_REVERSAL)
    assert "has changed since" in repo.findings("gate_missing")[0]["message"]


def test_check_imports_none_of_this(repo):
    repo.write_all({".haft/config.toml": "require_gate = true\n", ".haft/decisions/d.md": VERDICT})
    repo.haft("gate", "d")
    imported = repo.haft("check", env={"PYTHONVERBOSE": "1"}).stderr
    assert [f"import '{name}" in imported for name in ("haft.engine", "haft.reasoning", "markdown_it", "mcp")] == [
        True,
        False,
        False,
        False,
    ]


def test_a_verdict_with_a_check_open_is_never_one_to_act_on(repo):
    repo.write("verdict.md", edited(*SURE, *rated("L", "L", "L")))
    found = repo.json("gate", "verdict.md", status=1)
    assert (found["advice"], found["confidence"], found["factors"]["evidence_quality"]) == ("escalate", 81.25, 25)
