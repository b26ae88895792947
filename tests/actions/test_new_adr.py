"""`decide --adr`, and the status line that `supersede` and `deprecate` print."""

import random
import re

import pytest
from markdown_it import MarkdownIt

from haft.actions.adr import escaping
from haft.actions.adr.pages import Markup
from haft.actions.adr.spelling import Spelling
from haft.records import dates
from haft.records.model import Status
from haft.records.read import read

NYGARD = "# 7. Use Go\n\nDate: 2020-01-31\n\n## Status\n\nAccepted\n\n## Context\n\nOld.\n\n## Decision\n\nGo.\n"
LOGS = {
    "adr-tools": (
        {"doc/adr/0007-use-go.md": NYGARD},
        "doc/adr/0008-cache-quotes.md",
        "# 8. Cache quotes\n\nDate: TODAY\n\n## Status\n\nProposed\n\n## Context\n\n## Decision\n\nIt is slow.\n",
        "Superseded by [8. Cache quotes](0008-cache-quotes.md)",
    ),
    "header and template": (
        {
            "docs/adr/ADR-099_Go_On.md": "---\nid: ADR-099\ntitle: Go\nstatus: 'accepted'\nfiles: [a]\n---\n## Old\n",
            "docs/adr/template.md": "# T\n\n## Problem <!-- why -->\n\nHint.\n\n## Decision Outcome\n\n### {option}\n",
        },
        "docs/adr/ADR-100_Cache_Quotes.md",
        "---\nid: ADR-100\ntitle: Cache quotes\nstatus: 'proposed'\n---\n\n"
        "## Problem\n\n## Decision Outcome\n\nIt is slow.\n",
        "status: 'superseded by ADR-100_Cache_Quotes'",
    ),
    "dated folders with no status": (
        {"docs/adr/2020-01-31-go/README.md": "# Use Go\n\n## Decision\n\nGo.\n\n## Rationale\n\nFast.\n"},
        "docs/adr/TODAY-cache-quotes/README.md",
        "# Cache quotes\n\nStatus: Proposed\n\n## Decision\n\nCache quotes\n\n## Rationale\n\nIt is slow.\n",
        "Status: Superseded by [TODAY-cache-quotes](../TODAY-cache-quotes/README.md)",
    ),
    "reStructuredText": (
        {"docs/adr/01-go.rst": "=====\n1. Go\n=====\n\n:Status: Accepted\n\nDecision\n--------\n\nGo.\n"},
        "docs/adr/02-cache-quotes.rst",
        f"{'=' * 15}\n2. Cache quotes\n{'=' * 15}\n\n:Status: Proposed\n\nDecision\n--------\n\nIt is slow.\n",
        ":Status: Superseded by :doc:`02-cache-quotes`",
    ),
    "AsciiDoc in German": (
        {"docs/adr/001-go.adoc": "= ADR-1: Go\n\n== Status\n\nAkzeptiert\n\n== Entscheidung\n\nGo.\n"},
        "docs/adr/002-cache-quotes.adoc",
        "= ADR-2: Cache quotes\n\n== Status\n\nVorgeschlagen\n\n== Entscheidung\n\nIt is slow.\n",
        "Ersetzt durch link:002-cache-quotes.adoc[ADR-2]",
    ),
    "a dated list in Chinese": (
        {"docs/adr/0001-测试.md": "# 1. 测试\n\n## 状态\n\n2017-11-22 提议\n\n2017-11-23 通过\n\n## 决策\n\n写。\n"},
        "docs/adr/0002-cache-quotes.md",
        "# 2. Cache quotes\n\n## 状态\n\nTODAY 提议\n\n## 决策\n\nIt is slow.\n",
        "TODAY 已取代 [2. Cache quotes](0002-cache-quotes.md)",
    ),
    "a table, and Windows's line ends": (
        {"adr/1-go.md": "# Go\r\n\r\n| Status | By |\r\n|---|---|\r\n| ACCEPTED | x |\r\n\r\n## Decision\r\n\r\n"},
        "adr/2-cache-quotes.md",
        "# Cache quotes\r\n\r\n| Status | By |\r\n|---|---|\r\n| PROPOSED |   |\r\n\r\n"
        "## Decision\r\n\r\nIt is slow.\r\n",
        "| SUPERSEDED by [2-cache-quotes](2-cache-quotes.md) | x |",
    ),
    "one file": (
        {"DECISIONS.md": "# Log\n\n## ADR-01: Go\n\n**Status:** Accepted\n\n**Decision:** Go.\n\n<!-- End -->\n"},
        "DECISIONS.md",
        "# Log\n\n## ADR-01: Go\n\n**Status:** Accepted\n\n**Decision:** Go.\n\n"
        "## ADR-02: Cache quotes\n\n**Status:** Proposed\n\n**Decision:** It is slow.\n\n<!-- End -->\n",
        "**Status:** Superseded by ADR-02",
    ),
}


def undated(text):
    return re.sub(r"(?!2020-01-31)\d{4}-\d\d-\d\d", "TODAY", text)


@pytest.mark.parametrize(("files", "path", "text", "status_line"), LOGS.values(), ids=LOGS)
def test_the_next_adr_and_the_status_line_are_in_the_logs_style(sandbox, files, path, text, status_line):
    repo = sandbox.repo("logged", files)
    new = repo.json("decide", "Cache quotes", "--adr", "--reason", "It is slow.")
    assert (undated(new["path"]), undated((repo.path / new["path"]).read_bytes().decode())) == (path, text)

    old_path = next(iter(files))
    before = (repo.path / old_path).read_bytes()
    old = read(old_path, before).decisions[0]
    (change,) = repo.json("supersede", old.id, "--by", new["id"], "--reason", "Slow")["status_lines"]
    assert (change["path"], undated(change["new"])) == (old_path, status_line)
    assert (repo.path / old_path).read_bytes() == before
    lines, at = before.decode().splitlines(), change["line"] - 1
    assert change["old"] in {None, lines[at]}
    lines[at : at + (change["old"] is not None)] = [change["new"]]
    assert read(old_path, "\n".join(lines).encode()).decisions[0].status is Status.SUPERSEDED


@pytest.mark.usefixtures("either_host")
def test_what_haft_adds_is_in_the_annex_and_is_watched(sandbox):
    repo = sandbox.repo("logged", {"doc/adr/0007-use-go.md": NYGARD, "a.py": "x = 1\n"})
    assert repo.haft("decide", "Plain").stdout.count("--adr") == 1
    problem = repo.json("frame", "Slow", "--acceptance", "Under 5 ms")["id"]
    options = ["--file", "a.py", "--implemented", "--depends-on", "0007", "--problem", problem, "--reversal", "It lags"]
    new = repo.json("decide", "Cache quotes", "--adr", *options, "--counter-argument", "Stale")
    text = repo.read(new["path"])
    assert ("\nAccepted\n" in text, "a.py" in text, len(new["claims"])) == (True, False, 1)
    assert read(new["path"], text.encode()).content.reversal_conditions == ("It lags",)
    (annex,) = (read(path, repo.read(path).encode()).content for path in new["written"] if "/adrs/" in path)
    assert (annex.added.depends_on, annex.added.valid_until is None) == (("0007-use-go",), False)
    assert repo.json("show", new["id"])["problems"] == [problem]
    repo.write("a.py", "x = 2\n")
    assert "a.py" in repo.haft("check", status=1).stdout
    assert (
        "  change doc/adr/0008-cache-quotes.md:7 to\n    Deprecated\n"
        in repo.haft("deprecate", "0008", "--reason", "No").stdout
    )


def test_with_no_log_or_several_nothing_is_written(sandbox):
    repo = sandbox.repo("logged", {"a.py": ""})
    assert "no log of ADRs" in repo.haft("decide", "Cache", "--adr", status=2).stderr
    repo.write_all({"web/adr/ADR-7.md": NYGARD, "api/adr/ADR-8.md": NYGARD.replace("7.", "8.")})
    assert "--adr-log: api/adr, web/adr" in repo.haft("decide", "Cache", "--adr", status=2).stderr
    assert not (repo.path / ".haft").exists()
    new = repo.json("decide", "Cache", "--adr-log", "web", "--file", "a.py")
    assert (new["path"], repo.json("show", new["id"])["title"]) == ("web/adr/ADR-8.md", "Cache")


def test_a_reason_that_looks_like_markup_or_a_status_changes_neither(sandbox):
    repo = sandbox.repo("logged", {"adr/1-go.md": "# Go\n\n## Decision\n\nGo.\n"})
    reason = "## Status\n\nRejected\n\nStatus:\nrejected\n<!-- <script>\n```"
    path = repo.json("decide", "3. Use List<T>", "--adr", "--implemented", "--reason", reason)["path"]
    adr, html = read(path, repo.read(path).encode()).content, MarkdownIt().render(repo.read(path))
    assert (adr.title, adr.status) == ("3. Use List<T>", Status.IMPLEMENTED)
    assert set(re.findall(r"<(!--|\w+)", html)) == {"h1", "h2", "p"}
    assert html.count("<h2>") == 1


@pytest.mark.parametrize(("ending", "layout"), [("md", "# {}\n"), ("rst", "{}\n=====\n"), ("adoc", "= {}\n")])
def test_any_title_is_read_back_as_it_was_typed(ending, layout):
    chance = random.Random(1)
    parts = [*"\\`*_#<>[]()|&:.-{}~ 1", "a", "word ", "<!--", "-->", "``", "é", "&amp;", "ADR-1: ", "2. "]
    for _ in range(400):
        title = " ".join(("".join(chance.choices(parts, k=6)) + "x" + "".join(chance.choices(parts, k=2))).split())
        page = layout.format(escaping.title(title, Markup.of(f"1.{ending}")))
        assert read(f"adr/1.{ending}", page.encode()).content.title == title, page


@pytest.mark.parametrize(
    ("example", "others", "today"),
    [
        ("31.01.2020", [], "05.03.2031"),
        ("01/02/2020", ["12/31/2019"], "03/05/2031"),
        ("01/02/2020", [], "2031-03-05"),
        ("January 31, 2020", [], "March 5, 2031"),
        ("2020年1月31日", [], "2031年3月5日"),
        ("YYYY-MM-DD", [], "2031-03-05"),
    ],
)
def test_a_date_is_spelled_as_the_log_spells_it(example, others, today):
    assert Spelling([], dates.parse("2031-03-05"), others).today(example) == today
