"""A decision that haft wrote merges as plain text, as on a forge, whichever two things were done to it."""

from itertools import combinations

from haft.git.merging import merge_lines
from haft.records import splice
from haft.records.compose import compose
from haft.records.layout import slug
from haft.records.read import read

FIELDS = {"id": "d", "kind": "DecisionRecord", "title": "T", "owner": "a@example.com", "created_at": "2027-01-02"}
FIELDS |= {"status": "active", "valid_until": "2028-01-02", "affected_files": ["b.py", "d.py", "f.py"]}
BASE = compose(FIELDS, "T", "Because.")
EDITS = {
    "title": lambda text: splice.set_value(text, "title", "Other"),
    "status": lambda text: splice.set_value(text, "status", "deprecated"),
    "owner": lambda text: splice.set_value(text, "owner", "b@example.com"),
    "date": lambda text: splice.set_value(text, "valid_until", "2029-01-02"),
    "move": lambda text: splice.replace_bindings(text, {"b.py": ["x.py"]}),
    "unbind": lambda text: splice.remove_bindings(text, ["d.py"]),
    "bind": lambda text: splice.add_bindings(text, ["z.py"]),
    "depend": lambda text: splice.add_to_list(text, "depends_on", ["e"]),
    "relate": lambda text: splice.add_to_list(text, "related", ["e"]),
    "tag": lambda text: splice.add_to_list(text, "tags", ["db"]),
    "claim": lambda text: splice.add_to_list(text, "claims", [{"id": "c", "claim": "Fast"}]),
    "text": lambda text: text + b"More.\n",
}


def plain_merge(*sides):
    merged = merge_lines(*([line.hex() for line in side.splitlines(True)] for side in sides))
    return merged and bytes.fromhex("".join(merged))


def test_any_two_different_edits_merge():
    for (one, first), (other, second) in combinations(EDITS.items(), 2):
        assert plain_merge(BASE, first(BASE), second(BASE)) == second(first(BASE)), (one, other)


def test_additions_to_one_list_go_in_order_and_so_seldom_meet():
    merged = plain_merge(BASE, splice.add_bindings(BASE, ["a.py"]), splice.add_bindings(BASE, ["e.py"]))
    assert read(".haft/d.md", merged).content.bindings == ("a.py", "b.py", "d.py", "e.py", "f.py")


def test_a_key_added_by_hand_outranks_the_empty_one():
    for text in (BASE.replace(b"id: d", b"tags: [db]\nid: d"), BASE.replace(b"claims:", b"claims:\ntags: [db]")):
        assert read(".haft/d.md", splice.add_to_list(text, "tags", ["more"])).content.tags == ("db", "more")


def test_an_apostrophe_splits_no_word_of_an_id():
    assert slug("A header's values") == slug("A header\N{RIGHT SINGLE QUOTATION MARK}s values") == "a-headers-values"
