"""The formats, languages and layouts in which people write ADRs."""

import pytest

from haft.records import dates
from haft.records.markup import as_markdown
from haft.records.read import read

NYGARD = "# 2. Cache quotes\n\n## Status\n\n{}\n\n## Context\n\nQuotes are slow.\n"
RST = "2. Cache quotes\n===============\n\n{}\n\nContext\n-------\n\nQuotes are slow.\n"
ADOC = "= 2. Cache quotes\n{}\n\n== Context\n\nQuotes are slow.\n"


def adr(text, name="0002-cache.md"):
    return read(f"docs/adr/{name}", text.encode())


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("rst", RST.format("Status\n------\n\n**Rejected** *2026-01-05*")),
        ("rst", RST.format("Status\n******\nRejected")),
        ("rst", RST.format(":Author: Ops\n:Status: Rejected")),
        ("rst", ".. _cache:\n\n===============\n" + RST.format("* **Status:** rejected")),
        ("rst", RST.format(".. Status: accepted\n   was the draft\n\n:Status: rejected")),
        ("rst", RST.format("Write this::\n\n   Status: accepted\n\nStatus\n------\n\nRejected")),
        ("rst", RST.format(".. code-block:: yaml\n\n   status: accepted\n\n:Status: rejected")),
        ("adoc", ADOC.format("\n== Status\n\nRejected")),
        ("adoc", ADOC.format(":status: rejected")),
        ("adoc", ADOC.format(":state-of-it: rejected\n\n== Status\n\n{state-of-it}")),
        ("adoc", ADOC.format("\nStatus:: [.red]#Rejected#")),
        ("adoc", ADOC.format("\n|===\n|Date |2026-01-05\n|Status |Rejected\n|===")),
        ("adoc", ADOC.format("\n|===\n|Status\n|Rejected\n\n|Date\n|2026-01-05\n|===")),
        ("adoc", ADOC.format("\n|===\n|Date |Status\n\n|2026-01-05 |Rejected\n|===")),
        ("adoc", ADOC.format("\n////\nStatus: accepted\n////\n----\nStatus: accepted\n----\n*Status:* rejected")),
        ("asciidoc", "Cache quotes\n============\n\nStatus\n------\n\nRejected\n"),
        ("mdx", "---\nstatus: rejected\n---\nimport X from './x'\n\n# Cache quotes\n"),
        ("md", '+++\ntitle = "Cache quotes"\nstatus = "rejected"\n+++\n'),
        ("md", '+++\ntitle = "Cache quotes"\n[extra]\nstatus = "rejected"\n+++\n'),
        ("md", "# Cache quotes\n\n- **Status** deprecated\n"),
        ("md", "# Cache quotes\n\n> 📌 **Status**: :x: Rejected\n"),
        ("md", "# Cache quotes\n\n## Metadata\n\n- Status: rejected\n\n## Context\n"),
        ("md", "# Cache quotes\n\n<table><tr><th>Status</th>\n<td><b>Rejected</b></td></tr></table>\n"),
        ("md", "# Cache quotes\n\n![](https://img.shields.io/badge/status-rejected-red)\n"),
        ("md", "# Cache quotes\n\n> **Deprecated**\n"),
        ("md", "# Cache quotes\n\nState: rejected\n"),
        ("md", "---\nstage: rejected\n---\n# Cache quotes\n"),
        ("md", "# Cache quotes\n\n## 状态\n\n列表：提议/通过\n\n2026-01-05 提议\n\n2026/02/05 已弃用\n"),  # noqa: RUF001
        ("md", "# Cache quotes\n\n## Statut\n\nRejetée le 5 janvier\n"),
        ("md", "# Cache quotes\n\n- 상태: 폐기됨\n"),
        ("md", "# Cache quotes\n\n## ステータス (Status)\n\n却下\n"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_status_is_read_in_every_format_and_layout(ending, text, line_end):
    parsed = adr(text.replace("\n", line_end), f"0002-cache.{ending}")
    assert (parsed.content.title, parsed.content.status, parsed.faults) == ("Cache quotes", "deprecated", ())
    assert as_markdown(f"a.{ending}", text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("valid", "implemented"),
        ("retired", "deprecated"),
        ("2026-01-05 proposed\n\n2026-02-05 accepted", "implemented"),
        ("2026-01-05 proposed\n2026-02-05 accepted", "implemented"),
        ("- 2026-02-05: accepted\n- 2026-01-05: proposed", "implemented"),
        ("2026-01-05 rejected\n\n2026-02-05 accepted", "implemented"),
        ("Proposed (5 Jan 2026), accepted (5 Feb 2026)", "implemented"),
        ("| Date | Status |\n|---|---|\n| 2026-01-05 | Proposed |\n| 2026-02-05 | Accepted |", "implemented"),
        ("2026-01-05 accepted\n\nSuperseded by 3", "superseded"),
        ("Proposed → Accepted", "implemented"),
        ("Proposed\n\nAccepted", "implemented"),
        ("Accepted -> Deprecated", "deprecated"),
        ("Not accepted", "deprecated"),
        ("implementable", "active"),
        ("Remplacée partiellement par 3", "implemented"),
        ("Ersetzt durch ADR-3", "superseded"),
        ("Angenommen\n\nErsetzt ADR-1", "implemented"),
        ("Accepted\n\nSuperseded by: none", "implemented"),
        ("Accepted\n\n**Superseded by:** N/A\n\nDeprecated: false", "implemented"),
        ("Accepted\n\nSuperseded by:", "implemented"),
        ("Accepted\n\nSuperseded by [ADR-XXXX](xxxx-title.md)", "implemented"),
        ("Accepted\n\nSuperseded by: 7", "superseded"),
        ("- ☐ Proposed\n- ☑ Accepted\n- [] Deprecated", "implemented"),
        ("Superseded by ADR-7 (caching only)", "implemented"),
        ("Accepted (Memcached was rejected)", "implemented"),
        ("Accepted, but later deprecated", "deprecated"),
        ("Accepted on 2024-01-01. Deprecated on 2025-01-01.", "deprecated"),
        ("Accepted - **Superseded** by ADR-7", "superseded"),
    ],
)
def test_the_status_that_holds_now(words, status):
    parsed = adr(NYGARD.format(words))
    assert (parsed.content.status, parsed.faults) == (status, ())


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("# Hifadhi bei\n\n## Hali\n\nImekataliwa\n\n## Muktadha\n\nBei ni polepole.\n", 1),
        ("", 1),
        ("# Cache\n\n## Statut\n\nBof\n", 5),
        ("# Cache\n\nThe status of this one is: rejected\n", 3),
        ("# Cache\n\n## Verdict\n\nRejected\n\n## Context\n", 5),
        ("# Cache\n\n## Context\n\nIt is slow.\n\nStatus - rejected\n", 7),
        ("# Cache\n\n## Status\n\n## Context\n", 3),
        (NYGARD.format("accepted | rejected | superseded"), 5),
        (NYGARD.format("2026-01-05 accepted\n\n2026-02-05 mothballed"), 7),
        ("---\ntitle: Cache\nstatus: mothballed\n---\n", 3),
        ("---\nmeta:\n  status: rejected\n---\n# Cache\n", 3),
        ("---\ndraft: true\n---\n# Cache\n", 2),
        ("---\ntags: [adr, rejected]\n---\n# Cache\n", 2),
        ("# Cache - REJECTED\n", 1),
        ("# Cache\n\n**Document status:** shelved\n", 3),
        ("# Cache\n\n**Estado del ADR:** Rechazado\n\n## Decision\n", 3),
        ("# Cache\n\n:::caution\nThis ADR is obsolete\n:::\n", 4),
        ("# Cache\n\n<!-- status: rejected -->\n", 1),
        ("# Cache\n\n## Options\n\n### Memcached\n\n#### Status\n\nRejected\n", 7),
        *((NYGARD.format(words), 5) for words in ("Final review", "Approved: no", "Decided not to", "채택 안 됨")),
    ],
)
def test_a_status_that_is_missed_is_pointed_out_and_not_taken_for_accepted(text, line):
    parsed = adr(text)
    assert (parsed.content.status, [(each.line, each.fatal) for each in parsed.faults]) == ("active", [(line, False)])


@pytest.mark.parametrize(
    "text",
    [
        "# Cache\n\n## State\n\nIt is kept in the cache.\n",
        "# Cache\n\n## Decision\n\nCache.\n\n- Memcached -> Rejected: too slow\n",
        "# Cache\n\nProposed by Ops\n\n**Rejected:**\n- Memcached\n\nWe let it\ndraft 2 of them.\n",
        "# Remove (deprecated) endpoints\n",
        "---\ntitle: Deprecated\n---\n",
        "# Cache\n\nDeprecated by its makers, the old client has to go.\n",
        "# Cache\n\n## Contexte\n\nLent.\n\n## Décision\n\nUn cache.\n",
    ],
)
def test_an_adr_that_plainly_has_no_status_is_accepted(text):
    parsed = adr(text)
    assert (parsed.content.status, parsed.faults) == ("implemented", ())


@pytest.mark.parametrize(
    "words", ["- Rejected: Memcached", "Reverted in 2.1 and restored in 2.2", "> **Note:** this ADR is deprecated."]
)
def test_an_accepted_adr_stays_live_with_a_notice_where_other_words_may_retire_it(words):
    parsed = adr(NYGARD.format(f"Accepted\n\n{words}"))
    assert (parsed.content.status, [(each.line, each.fatal) for each in parsed.faults]) == ("implemented", [(7, False)])


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("DECISIONS.md", "---\nforbid_path: a\n---\n## ADR-1: A\n", 2),
        ("DECISIONS.md", "## ADR-1: A\n\n---\nrules:\n  - forbid_path: a\n---\n", 5),
        ("docs/adr/README.md", "---\nrules:\n  - forbid_path: a\n---\n## ADR-1: A\n## ADR-2: B\n", 3),
        ("docs/adr/1-a.md", '+++\n[extra.haft]\nrules = [{forbid_path = "a"}]\n+++\n', 3),
    ],
)
def test_a_rule_that_is_not_read_is_refused(path, text, line):
    assert [each.line for each in read(path, text.encode()).faults if each.fatal] == [line]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("1-a.md", "---\ncreation-date: 2026-01-05\nlast-updated: 2026-09-09\n---\n"),
        ("1-a.md", "# A\n\n- **Created**: 2026-01-05\n- **Updated**: 2026-09-09\n"),
        ("1-a.md", "# A\n\n**Created** January 5th, 2026 by Ops\n"),
        ("1-a.md", "# A\n\n日期: 2026年1月5日\n"),
        ("1-a.md", "+++\ndate = 2026-01-05T10:00:00Z\n+++\n"),
        ("1-a.rst", RST.format(":Created: 5 Jan 2026")),
        ("1-a.md", NYGARD.format("Accepted 2026-01-05")),
        ("2026-01-05-a/README.md", "# A\n"),
    ],
)
def test_the_date_is_read(name, text):
    assert dates.day(adr(text, name).content.created_at) == "2026-01-05"


@pytest.mark.parametrize(
    "name", ["adr.template.md", "adr-template.rst", "template.adoc", "index.rst", "_index.md", "README.fr.md"]
)
def test_a_template_or_an_index_is_no_decision(name):
    assert adr(NYGARD.format("Accepted"), name).content is None


def test_no_other_file_is_included(tmp_path):
    (other := tmp_path / "other").write_text("Status: rejected\n")
    texts = {
        "1-a.rst": RST.format(f".. include:: {other}\n\n.. raw:: html\n   :file: {other}"),
        "1-a.adoc": ADOC.format(f"\ninclude::{other}[]"),
    }
    assert adr(f".. include:: {other}\n", "1-a.rst").content is None
    assert [adr(text, name).content.status for name, text in texts.items()] == ["implemented"] * 2


def test_a_rule_keeps_its_id_when_its_adr_is_renumbered():
    text = "---\nrules:\n  - forbid_import: pickle\n---\n"
    assert adr(text, "0002-cache.md").content.rules[0].id == adr(text, "0005-cache.md").content.rules[0].id


def test_a_toml_header_has_bindings_and_rules_too():
    parsed = adr('+++\nfiles = ["src/"]\n[[rules]]\nforbid_import = "pickle"\n+++\n# A\n')
    assert (parsed.content.bindings, [rule.targets for rule in parsed.content.rules]) == (("src/",), [("pickle",)])


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        (
            "# Log\n\n## Entries\n\n### ADR-004: Cache (2026-01-05)\n\n**Status:** rejected\n\n"
            "```\n### ADR-009: An example\n```\n\n### ADR-XXX: Title\n\n### ADR-005 - Queue\n\n#### Status\n\nDraft\n",
            [("ADR-004-cache", 5, "deprecated"), ("ADR-005-queue", 15, "active")],
        ),
        (
            "---\ntitle: Log\n---\n## D-1 Cache\n\nWhy.\n\n## D-2 Queue\n\n- **Replaced by:** D-1\n",
            [("D-1-cache", 4, "implemented"), ("D-2-queue", 8, "superseded")],
        ),
        (
            "# Log\n\n## 2026\n\n### 2026-01-05: Cache\n\nDecision: yes\n\n### 2026-02-05: Queue\n\nStatus: draft\n",
            [("2026-01-05-cache", 5, "implemented"), ("2026-02-05-queue", 9, "active")],
        ),
        (
            "## ADR 1: Cache\n\n### ADR 1: Amendment\n\n## ADR 1: Cache\n",
            [("ADR-1-cache", 1, "implemented"), ("ADR-1-cache-2", 5, "implemented")],
        ),
        (
            "## 2026-01-05 Cache\n\nIt is slow.\n\n## 2026-02-05 Queue\n",
            [("2026-01-05-cache", 1, "implemented"), ("2026-02-05-queue", 5, "implemented")],
        ),
        ("# Index\n\n## ADR-1: Cache\n\nSee [it](adr/0001-cache.md).\n", []),
    ],
)
def test_a_log_in_one_file_has_a_decision_for_each_heading(text, entries):
    log = read("DECISIONS.md", text.encode())
    assert [(each.id, each.line, each.status) for each in log.decisions if each.line] == entries
