import random
from contextlib import closing

import pytest

from haft.recall import stored_text
from haft.recall.index import Entry, Index

RECORDS = {
    "Queue jobs": "Jobs were lost.\n\nWe keep them in\nPostgreSQL, e.g. in a table. It is there already.",
    "Authenticate with tokens": "# Authenticate with tokens\n\nPasswords leak.",
    "Redirect old addresses": "We decided to use a table. See [the proxy](docs/nginx.md) for **more** of it.",
    "Map by hand": "- Tags: mapper\n- We drop AutoMapper\n- It is slow",
    "Renew on time": "A certificate lasts 90 days.",
    "재고 차감": "동시 주문이 많다. 재고는 비관적 락으로 보호하고 Grafana로 본다.",
    "부하 테스트 도구": "현재 고객이 많아서 k6를 사용한다.",
    "报价": "价格很少变化。我们使用缓存保存报价。这样更快。",
    "保存日志": "我们使用文件，慢慢地存。",  # noqa: RUF001
    "Who we are": "Nothing.",
    **{f"Topic {number}": "The service does it." for number in range(9)},
    "Split the service": "It grew.",
}


@pytest.fixture(scope="module")
def index():
    with closing(Index(None)) as made:
        entries = {title: Entry("1", [title], title, lambda text=text: text) for title, text in RECORDS.items()}
        made.update("project", "stamp", entries)
        yield made


def found(index, question):
    hits, query = index.search(question, 50)
    excerpts = index.excerpts(query, [hit.row for hit in hits])
    return {hit.id: excerpts[hit.row].sentence for hit in hits}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("postgres", {"Queue jobs": "We keep them in PostgreSQL, e.g. in a table."}),
        ("auth", {"Authenticate with tokens": "Authenticate with tokens"}),
        ("certs", {"Renew on time": "A certificate lasts 90 days."}),
        ("mapper", {"Map by hand": "We drop AutoMapper"}),
        ("proxy", {"Redirect old addresses": "See the proxy for more of it."}),
        ("redis", {}),
        ("why did we decide to use kafka?", {}),
        ("a service for payroll", {"Split the service": "Split the service"}),
        ("who are we", {"Who we are": "Who we are"}),
        ("재고를 왜", {"재고 차감": "재고는 비관적 락으로 보호하고 Grafana로 본다."}),
        ("락을", {"재고 차감": "재고는 비관적 락으로 보호하고 Grafana로 본다."}),
        ("grafana는", {"재고 차감": "재고는 비관적 락으로 보호하고 Grafana로 본다."}),
        ("부하테스트", {"부하 테스트 도구": "부하 테스트 도구"}),
        ("카프카를 사용한다", {}),
        ("我们为什么使用缓存", {"报价": "我们使用缓存保存报价。"}),
        ("我们为什么使用队列", {}),
    ],
)
def test_a_question_finds_these_sentences_and_no_others(index, question, expected):
    assert found(index, question) == expected


def test_a_common_word_counts_when_nothing_else_is_asked_for(index):
    assert len(found(index, "the service")) == 10


def test_any_text_is_found_and_shown_without_the_indexs_own_characters():
    chance = random.Random(1)
    parts = [*'\0\2\3\4\5\6\n\n  .#*"[]()缓存の재를', "needle ", "aNeedle", "x" * 200, "\u30fb", "İ", "\u0301"]
    for _ in range(150):
        text = "".join(chance.choices(parts, k=30)) + " needle"
        with closing(Index(None)) as index:
            index.update("project", "stamp", {"path": Entry("1", ["id"], "Title", lambda text=text: text)})
            assert not set(found(index, "needle")["id"]) & set("\0\2\3\4\5\6")
            assert "id" in found(index, text)


def test_the_matched_words_are_given_as_the_text_spells_them():
    assert stored_text.excerpt("Title", "Use \2PostgreSQL\3 and \2Redis\3.").matched == ("PostgreSQL", "Redis")
