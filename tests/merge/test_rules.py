import pytest

from haft.merge.record import merge_record
from haft.records.read import read
from haft.records.rules import as_fields

PATH = ".haft/decisions/one.md"
BLOCK = "rules:\n  - id: a\n    forbid_import: [x, y]\n    in: src/\n  - id: b\n    layers: [web/, db/]\n"
FLOW = "rules:\n  - {id: a, forbid_import: [x, y], in: src/}\n  - {id: b, layers: [web/, db/]}\n"


def merged(*headers):
    return merge_record(PATH, *(f"---\nid: one\n{header}---\nBecause.\n".encode() for header in headers))


def rules(result):
    assert not result.conflicts
    return {rule.id: as_fields(rule) for rule in read(PATH, result.content).content.rules}


def test_the_first_rules_of_two_branches_are_both_kept():
    sides = (f'rules:\n  - id: {name}\n    forbid_text: ["{name} ", b]\n    in: src/\n' for name in "xy")
    assert rules(merged("", *sides)) == {name: {"forbid_text": [f"{name} ", "b"], "in": "src/"} for name in "xy"}


@pytest.mark.parametrize("base", [BLOCK, FLOW])
def test_one_rule_is_merged_key_by_key(base):
    ours = base.replace("x, y", "x, y, z") + "  - {id: c, forbid_path: old/}\n"
    theirs = base.replace("x, y", "y").replace("src/", "lib/").rpartition("  - ")[0]
    assert rules(merged(base, ours, theirs)) == {
        "a": {"forbid_import": ["y", "z"], "in": "lib/"},
        "c": {"forbid_path": "old/"},
    }


@pytest.mark.parametrize("base", [BLOCK, FLOW])
@pytest.mark.parametrize(
    ("old", "ours", "theirs"), [("src/", "lib/", "app/"), ("web/, db/", "db/, web/", "web/, api/, db/")]
)
def test_two_changes_to_one_meaning_conflict(base, old, ours, theirs):
    assert merged(base, base.replace(old, ours), base.replace(old, theirs)).conflicts
