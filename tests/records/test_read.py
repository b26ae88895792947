import random

import pytest
from msgspec.structs import replace

from haft.records import dates
from haft.records.compose import compose
from haft.records.model import Document, Status, Verdict
from haft.records.read import read

PATH = ".haft/decisions/one.md"
DECISION = """\
---
id: dec-1   # a remark
title: "Cache quotes"   # another
status: implemented
owner: owner@example.com
created_at: 2027-01-02T09:30:00Z
valid_until: 2028-01-02
affected_files:
  - src/cache.py
  - migrations/**/*.sql
depends_on: []
claims:
  - id: claim-9f3a
    claim: P95 stays under 100 ms
    verify_after: 2027-02-01
---
Free Markdown.
"""


def parse(text, path=PATH):
    parsed = read(path, text.encode())
    assert parsed.content, parsed.faults
    return parsed.content


def refusal(content, path=PATH):
    parsed = read(path, content if isinstance(content, bytes) else content.encode())
    assert parsed.content is None
    (fault,) = parsed.faults
    assert fault.fatal
    return fault.line, fault.cause


def test_a_decision_has_its_fields():
    decision = parse(DECISION)
    assert (decision.id, decision.title, decision.status) == ("dec-1", "Cache quotes", Status.IMPLEMENTED)
    assert decision.bindings == ("src/cache.py", "migrations/**/*.sql")
    assert dates.instant(decision.valid_until) == "2028-01-02T23:59:59Z"
    assert [(claim.id, dates.day(claim.verify_after)) for claim in decision.claims] == [("claim-9f3a", "2027-02-01")]


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text,
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("\n  - src", "\n\t- src").replace("\n  - mig", "\n\t- mig"),
        lambda text: text.replace("\n  - id", "\n\t- id"),
        lambda text: text.replace("id: dec", "id:\xa0dec").replace("  - src", "\xa0\xa0-\xa0src"),
        lambda text: text.replace("status: implemented", "Status: Implemented"),
        lambda text: text.replace("affected_files", "affected-files"),
        lambda text: text.replace("src/cache.py", "./src/cache.py"),
        lambda text: text.replace("src/cache.py", "src\\cache.py"),
        lambda text: text.replace("2028-01-02", "2 January 2028"),
        lambda text: text.replace("2028-01-02", "2028/1/2"),
        lambda text: text.replace("09:30:00Z", "10:30:00+01:00"),
        lambda text: text.replace("\n  - src/cache.py\n  - mig", " src/cache.py, mig"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(retype):
    parsed = read(PATH, retype(DECISION).encode())
    assert (replace(parsed.content, depends_on_line=11), parsed.faults) == (parse(DECISION), ())


def test_defaults_come_from_the_name_the_folder_and_the_heading():
    decision = parse("```\n# not this\n```\n# Use queues\n", ".haft/decisions/2027/queues.md")
    assert (decision.id, decision.title, decision.status) == ("queues", "Use queues", Status.ACTIVE)
    assert parse("---\ntitle: Top\n---\n", ".haft/top.md").bindings == ()
    assert parse("# A note\n", ".haft/notes/n.md") == Document("n", ".haft/notes/n.md", "A note", "Note")


@pytest.mark.parametrize(
    ("path", "text"),
    [(".haft/guide.md", "# No header\n"), (PATH, "---\nkind: MethodRun\n---\n"), (".quint/decisions/a.md", "# Old")],
)
def test_other_files_are_passed_over(path, text):
    parsed = read(path, text.encode())
    assert (parsed.content, parsed.faults) == (None, ())


@pytest.mark.parametrize("value", ["0123456", "no", "12e4567", "1.10", "2027-01-02"])
def test_values_stay_text(value):
    assert parse(f"---\nid: {value}\naffected_files: [{value}]\n---\n").bindings == (value,)


@pytest.mark.parametrize("title", ["Use Redis: it is fast", "Fix #12", "[db] first", "`code` wins", '"a" or "b"'])
def test_a_title_needs_no_quotes(title):
    assert parse(f"---\ntitle: {title}\nstatus: active\n---\n").title == title


def test_a_glob_needs_no_quotes():
    assert parse("---\naffected_files:\n  - **/*.sql\n  - *.py\n---\n").bindings == ("**/*.sql", "*.py")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("2028-01-02", "03/04/2027", 7, "could be 2027-03-04 or 2027-04-03"),
        ("2027-02-01", "soon", 15, "is not a date"),
        ("2027-02-01", "[2027-02-01]", 15, "one value"),
        ("  - id: claim-9f3a", "  c1:", 13, "should be a list"),
        ("verify_after", "verfy_after", 15, "did you mean"),
        ("implemented", "implemnted", 4, "is not a status"),
        ("depends_on: []", "status: active", 11, "status is given twice"),
        ("depends_on: []", "kind: DecisonRecord", 11, "did you mean DecisionRecord"),
        ("depends_on: []", "format: 2", 11, "upgrade haft"),
        ("owner: owner", "owner: a: b", 5, "not YAML"),
        ("  - src/cache.py", "  - src: cache.py", 8, "list of plain values"),
        ("Free", "<<<<<<< HEAD\nFree", 17, "conflict markers"),
        ("---\nFree", "Free", 1, "no closing"),
        ("---\nid", "# Title\n---\nid", 9, "at the very top"),
        ("Cache quotes", "Cache \x1b quotes", 3, "control character"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, line, cause):
    found_line, message = refusal(DECISION.replace(old, new))
    assert cause in message
    assert found_line == line


def test_conflict_markers_in_a_code_fence_are_text():
    assert parse(DECISION + "```\n<<<<<<< HEAD\n```\n").id == "dec-1"


def test_other_encodings_are_named():
    assert "UTF-8" in refusal(DECISION.encode("utf-16"))[1]
    assert refusal(DECISION.replace("Free", "Caf\xe9").encode("cp1252"))[0] == 17


def test_limits_are_enforced():
    assert "1 MiB" in refusal(DECISION + "x" * (1 << 20))[1]
    assert "32 deep" in refusal("---\na: " + "[" * 32 + "]" * 32 + "\n---\n")[1]
    assert "nest" in refusal("---\na: " + "[" * 100_000 + "\n---\n")[1]
    laughs = "".join(f"k{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 20))
    assert "aliases" in refusal(f"---\nk0: &a0 ha\n{laughs}---\n")[1]


def test_a_misspelt_key_is_a_notice_and_an_unknown_one_is_not():
    parsed = read(PATH, DECISION.replace("affected_files", "afected_files").replace("owner", "team").encode())
    assert [(fault.line, fault.fatal) for fault in parsed.faults] == [(8, False)]
    assert "affected_files" in parsed.faults[0].cause


def test_an_unknown_status_on_a_note_is_a_notice():
    parsed = read(".haft/notes/n.md", b"---\nstatus: draft\n---\n")
    assert parsed.content
    assert [fault.fatal for fault in parsed.faults] == [False]


def test_any_title_reads_back():
    chance = random.Random(1)
    for _ in range(300):
        title = "".join(chance.choices("ab #:\"'[]{}*&!|>%@`\\-\n\t\x1b\x85\u2028\xe9\U0001f600", k=8)).strip() or "x"
        content = compose({"id": "one", "title": title}, "Heading", "")
        assert read(PATH, content).content.title == title


class TestEvidence:
    def item(self, header, body=""):
        return read(".haft/evidence/e.md", f"---\ndecision: dec-1\n{header}---\n{body}".encode())

    @pytest.mark.parametrize(
        ("header", "body"),
        [
            ("verdict: weakens\ncongruence_level: 2\nevidence_type: test\n", ""),
            ("evidence_verdict: partial\ncongruence_level: CL2\n", "evidence_type: test\n"),
            ("", "verdict: degrade\ncongruence_level: 2\nevidence_type: test\nverdict: supports\n"),
            ("", "- **verdict**: weakens (a bit)\n- **congruence_level:** CL2\n* EVIDENCE_TYPE: `Test`\n"),
            (
                "evidence_type: test\n",
                "<!--\nverdict: supports\n-->\n```\ncongruence_level: 3\n```\nverdict: supports | weakens\n"
                "congruence_level: 0 | 1 | 2\nverdict: weakens\ncongruence_level: 2\n",
            ),
        ],
    )
    def test_fields_stand_in_the_header_or_the_body(self, header, body):
        parsed = self.item(header, body)
        assert (parsed.content.verdict, parsed.content.level, parsed.content.type) == (Verdict.PARTIAL, 2, "test")
        assert not parsed.faults

    @pytest.mark.parametrize("field", ["verdict: refuts", "congruence_level: 7", "congruence_level: 2.5"])
    def test_a_wrong_value_is_refused(self, field):
        parsed = self.item("", f"Text\n{field}\n")
        assert (parsed.content.unreadable, "dec-1" in parsed.content.decisions, parsed.faults[0].line) == (
            True,
            True,
            5,
        )

    def test_missing_fields_are_a_notice_and_never_a_measurement(self):
        parsed = self.item("congruence_level: 3\nevidence_type: measurement\n")
        assert not parsed.content.is_measurement
        assert "no verdict" in parsed.faults[0].cause
