from random import Random

import pytest

from haft.syntax.formats.changes import changes
from haft.syntax.formats.names import Format
from tests.syntax.formats import judges
from tests.syntax.formats.samples import SAMPLES, document


def told(format, old, new, key=""):
    found, _ = changes(document(format, old), document(format, new), key)
    return [(each.key, each.how, each.old, each.new, each.line) for each in found]


@pytest.mark.parametrize(
    ("format", "old", "new", "change"),
    [
        ("yaml", "ttl: 300", "ttl: 30", ('spring."cache.ttl"', "changed", "300", "30", 7)),
        ("yaml", "3.10", "'3.10'", ("jobs.build.steps[2].python", "changed", "3.10", '"3.10"', 17)),
        ("yaml", "      - run", "      - id: 1\n      - run", ("jobs.build.steps[1]", "added", None, None, 13)),
        ("toml", 'log = "0.4"\n', "", ("dependencies.log", "removed", '"0.4"', None, 9)),
        ("toml", "[1, 2.5", "[1.0, 2.5", ("dependencies.automerge.weights[0]", "changed", "1", "1.0", 20)),
        ("toml", "[[bin]]", "[lib]\na = 1\n[[bin]]", ("lib", "added", None, None, 15)),
        ("json", "60, 2.5", "2.5, 60", ("limits", "reordered", None, None, 10)),
        ("json", '"café"', f'"{"long " * 9}"', ("name", "changed", None, None, 2)),
        ("json", '"café"', '"\\u001b[2J"', ("name", "changed", '"café"', '"\\u001b[2J"', 2)),
        ("xml", ">2<", ">3<", ("project.dependencies.dependency[1].version", "changed", '"2"', '"3"', 10)),
        ("xml", '"yes"', '"no"', ("project.properties.encoding.@strict", "changed", '"yes"', '"no"', 6)),
        ("xml", "till", "bar", ("project.about", "changed", None, None, 12)),
        ("hcl", "443", "var.port", ("resource.aws_db_instance.main.ingress[1].port", "changed", "443", "var.port", 12)),
        ("hcl", "allow", "deny", ("resource.aws_db_instance.copy.policy", "changed", None, None, 17)),
    ],
)
def test_the_narrowest_key_is_named_with_its_short_values(format, old, new, change):
    assert told(format, SAMPLES[format], SAMPLES[format].replace(old, new)) == [change]


def test_a_change_of_order_is_named_beside_a_change_of_value():
    found = told("yaml", "a: {b: 1, c: 2}", "a: {c: 2, b: 3}")
    assert found == [("a.b", "changed", "1", "3", 1), ("a", "reordered", None, None, 1)]


def test_only_changes_below_the_given_key_are_named():
    assert told("yaml", "a: {b: 1}\nc: 1", "a: {b: 2}\nc: 2", "a") == [("a.b", "changed", "1", "2", 1)]


def test_a_new_document_is_named_by_its_keys():
    assert told("yaml", "a: 1", "b: 2\n---\na: 1") == [("b", "added", None, "2", 1)]


@pytest.mark.parametrize(
    ("line", "is_shown"),
    [
        ("password: x", False),
        ("DB_PASS: x", False),
        ("apiKey: x", False),
        ("accessToken: x", False),
        ("secrets: {db: x}", False),
        ("url: pg://me:x@db", False),
        ("env: [{name: DB_PASSWORD, value: x}]", False),
        ("{kind: Secret, data: {db: x}}", False),
        ("env: [{name: DB_HOST, value: x}]", True),
        ("url: pg://x", True),
        ("jsonwebtoken: x", True),
        ("max_tokens: x", True),
        ("author: x", True),
    ],
)
def test_a_value_that_may_be_a_secret_is_not_shown(line, is_shown):
    ((_, _, old, new, _),) = told("yaml", line, line.replace(" x", " z").replace(":x@", ":z@").replace("/x", "/z"))
    assert (old is not None, new is not None) == (is_shown, is_shown)


def test_each_change_in_a_long_list_is_found():
    old = list(range(20_000))
    new = [-number if number % 2 else number for number in old]
    first, left_out = changes(document("json", str(old)), document("json", str(new)))
    assert (first[-1].key, len(first) + left_out) == ("[99]", 10_000)


@pytest.mark.parametrize("format", Format)
def test_no_change_that_another_parser_sees_is_called_cosmetic(format):
    random, before = Random(18), document(format)
    old_data = judges.data(format, SAMPLES[format])
    assert old_data
    seen = 0
    for _ in range(250):
        text = judges.mutate(SAMPLES[format], format, random)
        document(format, text)
        new_data = judges.data(format, text)
        if new_data is not None and judges.differ(old_data, new_data):
            seen += 1
            assert judges.miss(before, text, old_data, new_data) is None, text
    assert seen > 40


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("xml", "<dict><key>Password</key><string>%s</string></dict>"),
        ("yaml", "args: [--password, %s]"),
        ("yaml", "id: 0123456789abcdef%s"),
        ("yaml", "github: ghp_%s"),
        ("yaml", "SENTRY_DSN: %s"),
    ],
)
def test_a_secret_is_known_by_its_form_or_by_the_item_before_it(format, text):
    (change,), _ = changes(document(format, text % "a"), document(format, text % "b"))
    assert (change.old, change.new) == (None, None)
