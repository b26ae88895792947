"""What is read from a decision's words, with no repository."""

import pytest

from haft.adopt.package_names import Fit, key_of, keys_of
from haft.adopt.passages import Part, passages, without_asides
from haft.adopt.shortcuts import has_new_code
from haft.adopt.stance import stance
from haft.drift.contents import shape_of
from haft.records.topics import is_about_process

STANCES = {
    "FOR": [
        "We will use Zed.",
        'Chosen option: "Zed", because it is small.',
        "Replace Ant with Zed.",
        "Migrate from Ant to Zed",
        "We drop Ant in favour of Zed.",
        "Use Ant, Bee and `Zed` for this.",
        "Zed will be used for parsing.",
        "캐시는 Zed를 도입한다.",
        "Ant 대신 Zed를 사용한다.",
        "Zed を採用する。",
        "使用 Zed 来解析",
        "Wir verwenden Zed.",
        "Nous utiliserons Zed.",
    ],
    "AGAINST": [
        "We will not use Zed.",
        "We decided not to adopt Zed.",
        "Don't use Zed or Ant.",
        "Use Ant instead of Zed.",
        "Use Ant rather than using Zed.",
        "Choose Ant over Zed",
        "Replace Zed with Ant.",
        "Migrate the jobs from Zed to Ant",
        "Removing Ant and Zed",
        "Stop using Zed",
        "Zed will be removed.",
        "Zed 대신 Ant를 사용한다.",
        "Zed는 도입하지 않는다.",
        "不使用 Zed",
    ],
    "DOUBTFUL": [
        "We could use Zed later.",
        "Tools such as Zed exist.",
        "We currently use Zed.",
        "We will not remove Zed.",
        "Use Ant, because Zed is slow.",
        "The domain has no Zed types.",
    ],
    "MEANS": ["Rows are parsed with Zed."],
    "NONE": ["Zed has a bug."],
}


@pytest.mark.parametrize("expected", STANCES)
def test_a_sentence_takes_a_library_or_gives_it_up(expected):
    found = {text: stance(text, text.index("Zed"), text.index("Zed") + 3).name for text in STANCES[expected]}
    assert found == dict.fromkeys(STANCES[expected], expected)


def test_prose_names_a_package_in_its_own_way():
    fits = {
        ("Spring Boot", "org.springframework.boot:spring-boot-starter-web"): Fit.FAMILY,
        ("Spring Data JPA", "org.springframework.boot:spring-boot-starter-data-jpa"): Fit.SHORT,
        ("EF Core", "Microsoft.EntityFrameworkCore"): Fit.SHORT,
        ("Fluent Assertions", "FluentAssertions"): Fit.WHOLE,
        ("Flyway", "org.flywaydb:flyway-core"): Fit.SHORT,
        ("Postgres", "Npgsql.EntityFrameworkCore.PostgreSQL"): Fit.DRIVER,
        ("PostgreSQL", "psycopg2-binary"): Fit.DRIVER,
        ("chi", "github.com/go-chi/chi/v5"): Fit.WHOLE,
        ("ANTLR", "antlr4"): Fit.WHOLE,
        ("SvelteKit", "@sveltejs/kit"): Fit.WHOLE,
        ("React", "@tanstack/react-query"): None,
        ("React", "@types/react"): None,
        ("mdBook", "mdbook-lint-core"): None,
        ("PostgreSQL", "org.testcontainers:postgresql"): None,
    }
    assert {(name, package): keys_of(package).get(key_of(name)) for name, package in fits} == fits


@pytest.mark.parametrize(
    "body",
    [
        "## Context\nOld.\n## Considered Options\n* Ant\n* Zed\n## Decision Outcome\nZed wins.\n### Consequences\nBee.",
        "**Context:** Old.\n\n**Decision:**\n- Zed wins.\n\n**Alternatives Considered:**\n- Ant -> Rejected: slow",
        "## Possible Solutions\n### A: Ant\nBee.\n### B: Zed\nGood.\n## Decision\nWe follow solution **B**.",
        "# Typed options\n## Decision\n### Background jobs\nZed runs them.\n### Other options\n1. Ant",
        "## 배경\nOld.\n## 검토한 대안\n| Ant | 느림 |\n## 3. 결정 (Decision)\nZed를 쓴다.\n```\nBee\n```",
    ],
)
def test_the_option_that_won_is_told_from_those_that_lost(body):
    found = [each for each in passages("A title", body) if not each.is_code]
    lead = " ".join(each.text for each in found if each.part is Part.LEAD)
    assert [name for name in ("Old", "Ant", "Bee", "Zed") if name in lead] == ["Zed"]
    assert "Ant" in [each.text for each in found if each.part is Part.LOST]


def test_a_title_tells_a_decision_about_process():
    process = ["Record architecture decisions", "Use Markdown Any Decision Records", "Release Process", "브랜치 전략"]
    process += ["Y-Statement Format for ADRs", "Use Log4brains to manage the ADRs"]
    code = ["Use ANTLR for parsing ADRs", "Record audit events", "Process payments in a worker", "Branch pages"]
    assert [title for title in process + code if is_about_process(title)] == process


def test_an_aside_names_nothing():
    text = "`save(order_id)` locks the row (see `OldStore` (v1)), mirroring `Cart` and `Bill`. So does one (`load`)."
    assert without_asides(text) == "`save()` locks the row (), . So does one `load`."


@pytest.mark.parametrize(
    ("path", "old", "new", "is_told"),
    [
        ("a.py", "x = one()\n", "x = two()\n", True),
        ("a.py", "x = one()\ny = two()\n", "x = one()\n", True),
        ("a.py", "x = one()\n", "x = one(\n)  # Why\n", False),
        ("a.py", "def f():\n    pass\n", 'def f():\n    """Why,\n    and how."""\n    pass\n', False),
        ("a.go", "package a\nvar x = 1\n", "package a\nvar x = limit\n", True),
        ("a.go", "package a\nvar x = 1\n", "package a\n/* Why,\nand how */\nvar x = 1 // So\n", False),
        ("a.rb", "x = 1\n", "=begin\nWhy\n=end\nx = 1\n", False),
    ],
)
def test_the_words_of_an_edit_say_what_the_parser_says(path, old, new, is_told):
    differ = shape_of(path, old.encode()).fingerprint != shape_of(path, new.encode()).fingerprint
    assert has_new_code(path, old.encode(), new.encode()) == is_told == differ
