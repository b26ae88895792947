import re
from pathlib import Path

import pytest

from haft.reasoning.gate import advice, checks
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
