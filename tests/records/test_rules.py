import pytest

from haft.records.read import read
from haft.records.rules import as_fields, read_rule

PATH = ".haft/decisions/one.md"


def parsed(header, path=PATH):
    return read(path, f"---\nstatus: implemented\n{header}\n---\n# One\n".encode())


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("forbid_imprt: requests", 'did you mean "forbid_import"'),
        ("{forbid_import: requests, exept: src/}", 'did you mean "except"'),
        ("{forbid_import: a, forbid_call: b}", "one kind"),
        ("in: src/", "no kind"),
        ("forbid_import:", "needs a target"),
        ("forbid_import:requests", "a space after the colon"),
        ("forbid_text: TODO", "needs `in`"),
        ("{forbid_import: a, in: []}", "`in` is empty"),
        ("{forbid_import: a, max: 3}", "takes no `max`"),
        ("{forbid_import: a, allow: a}", "both forbidden and allowed"),
        ("{forbid_import: a, except: 'a.py#main'}", "is a symbol"),
        ("forbid_call: eval()", "is no name"),
        ("require_dependency: redis>=4", "goes in `min`"),
        ("{require_dependency: redis, min: new}", "should be a version"),
        ("{forbid_pattern: '(?<=a)b', in: .}", "RE2 refuses"),
        ("layers: src/", "two places"),
        ("{require_value: a.py, max: 1}", "FILE#SYMBOL"),
        ("require_value: a.py#TTL", "needs `min`, `max` or `equals`"),
        ("{require_value: a.py#TTL, max: 5m}", "should be a number"),
        ("{require_value: a.py#TTL, min: 10, max: 9}", "min is above max"),
        ("{id: fine, forbid_import: other}", "two rules have the id fine"),
    ],
)
def test_a_rule_that_makes_no_sense_is_an_error_at_its_line_and_the_others_stay(rule, cause):
    found = parsed(f"rules:\n  - id: fine\n    forbid_import:\n      - a\n  - {rule}")
    [fault] = found.faults
    assert (fault.fatal, fault.line) == (True, 7)
    assert cause in fault.cause
    assert [each.id for each in found.content.rules] == ["fine"]


@pytest.mark.parametrize("header", ["rule:\n  - forbid_import: a", "rules:\nforbid_import: a"])
def test_a_rule_in_the_wrong_place_is_an_error(header):
    assert any(fault.fatal and "`rules:`" in fault.cause for fault in parsed(header).faults)


@pytest.mark.parametrize("header", ["rules: true", "rules:\n  - Be kind\n  - Never guess", "layers: [web, db]"])
def test_what_other_tools_keep_there_is_passed_over(header):
    found = parsed(header)
    assert (found.content.rules, found.faults) == ((), ())


@pytest.mark.parametrize("path", [PATH, "docs/adr/0001-one.md"])
def test_each_way_to_write_a_rule_gives_the_same(path):
    headers = [
        "rules:\n  - forbid_import: [a, b]\n    in: src/",
        "rules:\n- Forbid-Import: a, b\n  in: [./src/]\n  hint: Not here.",
        "rules:\n  forbid_import: [a, b]\n  in: src\\",
    ]
    rules = [rule for header in headers for rule in parsed(header, path).content.rules]
    assert len(rules) == 3
    assert len({(rule.id, rule.terms) for rule in rules}) == 1


def test_a_rule_reads_back_from_its_fields():
    rule = read_rule({"forbid_text": "a, b", "in": ["x,y/"], "except": "*.{md,txt}", "hint": "No."}, "one")
    assert read_rule(as_fields(rule), "one") == rule
