import pytest

from haft.facts.literals.model import Kind
from haft.facts.literals.values import sort_of, values_of
from haft.facts.question import Content
from tests.rules.ruling import DECISION

HOLDS = None


@pytest.mark.parametrize(
    ("target", "text", "terms", "said"),
    [
        ("a.py#TTL", "TTL = 5 * 60", {"min": "300", "max": "300"}, HOLDS),
        ("a.py#TTL", "TTL = 600", {"max": "300"}, "broken: TTL is 600, above 300"),
        ("a.py#RATE", "RATE = 0.1", {"min": "0.1", "max": "0.1"}, HOLDS),
        ("a.py#RATE", "RATE = 0.5", {"equals": "0.50"}, HOLDS),
        ("a.py#ON", "ON = False", {"equals": "FALSE"}, HOLDS),
        ("a.py#ON", "ON = True", {"equals": "1"}, "broken: ON is true, not 1"),
        ("a.py#V", "V = '3.10'", {"equals": ["3.1", "3.2"]}, 'broken: V is "3.10", not one of 3.1, 3.2'),
        ("a.py#TTL", "TTL = f()", {"max": "1"}, "rule_unchecked: TTL is not a literal"),
        ("a.py#TTL", "OTHER = 1", {"max": "1"}, "rule_unchecked: TTL is not defined in this file"),
        ("a.yml#ttl", "ttl: '30'", {"min": "60"}, 'broken: ttl is "30", below 60'),
        ("a.yml#ttl", "ttl: 30s", {"min": "60"}, 'rule_unchecked: ttl is "30s", not a number'),
        ("a.yml#ttl", "ttl: .inf", {"max": "60"}, "broken: ttl is Infinity, above 60"),
        ("a.yml#tls", "tls: yes", {"equals": "true"}, HOLDS),
        ("a.yml#rate", "rate: 1.50", {"equals": "1.5"}, HOLDS),
        ("a.yml#python-version", "python-version: 3.10", {"min": "3.9"}, HOLDS),
        ("a.yml#python.conversion", "python: {conversion: 0.25}", {"max": "0.5"}, HOLDS),
        ("a.toml#versions.junit", "versions.junit = '5.10'", {"min": "5.9"}, HOLDS),
        ("a.py#API", "API = '1.2.3'", {"min": "1.10"}, 'broken: API is "1.2.3", below 1.10'),
        ("a.yml#version", "version: 3.1", {"equals": "3.10"}, "broken: version is 3.1, not 3.10"),
        ("a.yml#a", "a: ${A}", {"equals": "b"}, "rule_unchecked: a is not a literal: it has a placeholder"),
        ("a.toml#a", "a = nan", {"max": "1"}, "rule_unchecked: a is nan, not a number"),
        ("a.xml#a.b", "<a><b>True</b></a>", {"equals": "true"}, HOLDS),
        ("a.xml#a.b", "<a><b>30.0</b></a>", {"equals": "30"}, HOLDS),
        ("a.xml#a.b", "<a><b>3.10</b></a>", {"equals": "3.1"}, "broken: a.b is 3.10, not 3.1"),
        ("a.json#password", '{"password": "hunter2"}', {"equals": "x"}, "broken: password is not what the rule wants"),
        ("a.py#A", "SECRET = 'hunter2'\nA = SECRET", {"equals": "x"}, "broken: A is not what the rule wants"),
        ("a.ini#A", "A=1", {"max": "1"}, "rule_unchecked: A is in a file whose language or format haft does not read"),
        ("app/[id]/a.ts#A", "const A = 2", {"max": "1"}, "broken: A is 2, above 1"),
    ],
)
def test_a_finding_says_what_the_value_is_and_what_the_rule_wants(ruling, target, text, terms, said):
    ruling.change({target.partition("#")[0]: text + "\n"})
    ruling.set_rules({"require_value": target, **terms})
    assert not ruling.workspace.catalog.troubled_paths
    assert [f"{each.kind}: {each.message}" for each in ruling.findings()] == ([said] if said else [])


def test_each_value_of_each_target_counts_as_the_files_change(ruling):
    ruling.change({"a.py": "TTL = 300\nTTL += 1\n", "vendor/b.yml": "ttl: 1\n---\nother: 1\n---\nttl: 900\n"})
    ruling.set_rules({"require_value": ["a.py#TTL", "vendor/b.yml#ttl"], "max": "300"})
    assert ruling.broken() == ["a.py:2", "vendor/b.yml:5"]
    ruling.change({"a.py": "TTL = 1\n", "vendor/b.yml": None})
    [finding] = ruling.findings()
    assert (finding.kind, finding.path, finding.details.empty_place) == ("rule_unchecked", DECISION, "vendor/b.yml")
    assert ruling.agrees_with_a_fresh_start()


def test_a_link_is_judged_by_the_file_that_it_leads_to(ruling):
    (ruling.repo.path / "link.py").symlink_to("a.py")
    ruling.change({"a.py": "A = 1\nB = 2\n"})
    ruling.repo.commit("Link")
    ruling.workspace = ruling._open()
    ruling.set_rules({"require_value": ["a.py#A", "link.py#B"], "max": "1"})
    assert ruling.broken() == ["link.py:2"]
    ruling.change({"a.py": "A = 1\nB = 1\n"})
    assert ruling.broken() == []


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("a.js", "export const C = {a: {b: 1}}", ""),
        ("a.ts", "const C = {a: {b: 9} as const} satisfies T", "broken"),
        ("a.js", "const C = {a: {b: 1}}; C['a'].b = 9", "broken"),
        ("a.js", "const C = {a: {b: 1}, ...other}", "rule_unchecked"),
        ("a.js", "const C = {a: {b: 1, [key]: 9}}", "rule_unchecked"),
        ("a.js", "let C = {a: {b: 1}}; C = load()", "rule_unchecked"),
        ("a.js", "const C = {a: {b: 1}}; Object.assign(C, other)", "rule_unchecked"),
        ("a.js", "const C = {a: {b: 1}}; delete C.a", "rule_unchecked"),
        ("a.js", "const C = {a: {b: 1}}; C.a[key] = 9", "rule_unchecked"),
        ("a.py", "C = None\nC = {**other, 'a': {'b': 1}}\nC['c'] = 9\nC['a'].get('b')", ""),
        ("a.py", "N = 3\nC: dict = {'a': dict(b=N * 3)}", "broken"),
        ("a.py", "C = Settings(a=Part(b=9))", "broken"),
        ("a.py", "C = {'a': {'b': 1}}\ndef f():\n    C['a']['b'] = 9", "broken"),
        ("a.py", "class K:\n    C = {'a': {'b': 1}}\n    def f(self):\n        self.C['a']['b'] = 9", "broken"),
        ("a.py", "C = load(a=dict(b=1))", "rule_unchecked"),
        ("a.py", "C = {'a': {'b': 1}, **other}", "rule_unchecked"),
        ("a.py", "C = {'a': {'b': 1}}\nC = load()", "rule_unchecked"),
        ("a.py", "if x:\n    C = load()\nelse:\n    C = {'a': {'b': 1}}", "rule_unchecked"),
        ("a.py", "C = {'a': {'b': 1}}\nC |= other", "rule_unchecked"),
        ("a.py", "C = {'a': {'b': 1}}\nC['a'].update(b=9)", "rule_unchecked"),
        ("a.py", "C = {'a': {'b': 1}}\ndel C['a']['b']", "rule_unchecked"),
        ("a.go", "package p\nvar C = &T{a: U{b: 1}}", ""),
        ("a.go", 'package p\nvar C = map[string]U{"a": {b: 9}}', "broken"),
        ("a.go", "package p\nvar C = T{a: U{b: 1}}\nfunc f() { C.a.b = 9 }", "broken"),
        ("a.rs", "const C: T = T { a: U { b: 9, ..D } };", "broken"),
    ],
)
def test_a_member_of_a_value_that_is_written_out(path, text, found):
    literals = values_of(sort_of(path), Content(text.encode() + b"\n"), "C.a.b")
    wrong = {"rule_unchecked" if each.kind is Kind.UNKNOWN else "broken" for each in literals if each.text != "1"}
    assert wrong == {found} - {""}
