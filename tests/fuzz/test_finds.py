"""What fuzzing found, and files as people save them. The slow inputs are in test_limits.py."""

import pytest

from haft.merge.record import merge_record
from haft.records import splice
from haft.records.model import RecordError
from haft.records.read import read
from tests.fuzz.corpus import CORPUS

PATH = ".haft/decisions/d.md"


def fault(path, text):
    (fault,) = read(path, text.encode()).faults
    return fault.line, fault.cause


@pytest.mark.parametrize("line", [b"## Affected files\n- %b (new)\n", b"**Affected files:** %b\n"])
def test_unbinding_leaves_the_other_files_on_a_line(line):
    assert read(PATH, old := line % b"`a`, `b` and `c`").content.bindings == ("a", "b", "c")
    assert splice.remove_bindings(old, ["a"]) == line % b"`b` and `c`"
    assert splice.remove_bindings(old, ["b", "c"]) == line % b"`a`"


def test_a_file_in_the_go_hafts_footprint_can_be_unbound():
    old = CORPUS[".haft/decisions/go9.md"]
    for content, gone in ((old, ["a.go"]), (splice.add_bindings(old, ["b.go"]), ["a.go", "b.go"])):
        assert read(PATH, content).content.bindings == tuple(gone)
        assert read(PATH, splice.remove_bindings(content, gone)).content.bindings == ()


def test_a_binding_is_replaced_wherever_it_stands_and_its_remark_stays_one():
    text = b"---\naffected_files:\n  - %b  # why\n  - %b\n---\n"
    assert splice.replace_bindings(text % (b"**/a", b"./**/a"), {"**/a": ["b"]}) == text % (b"b", b"b")


def test_a_value_in_a_block_or_in_braces_is_replaced():
    assert splice.set_value(b"---\na: >\n  x\nb: y\n---\n", "a", "z") == b"---\na: z\nb: y\n---\n"
    assert splice.set_value(b"---\n{a: x, b: x}\n---\n", "b", "z") == b"---\n{a: x, b: z}\n---\n"


@pytest.mark.parametrize("header", [b"related: &x [a]\ntags: *x\n", b"tags: [a]\ntags: [a]\n"])
def test_an_edit_that_would_reach_another_key_is_refused(header):
    with pytest.raises(RecordError, match=r"alias|twice"):
        splice.remove_from_list(b"---\n%b---\n" % header, "tags", lambda _: True)


def test_an_anchor_that_is_given_twice_is_refused_and_merges_as_text():
    text = "---\na: &x {}\nb: &x 1\nc: {}\n---\n"
    assert fault(PATH, text.format(0, 0))[0] == 3
    sides = (text.format(*values).encode() for values in ((0, 0), (1, 0), (0, 1)))
    assert merge_record(PATH, *sides) == (text.format(1, 1).encode(), ())


@pytest.mark.parametrize("separator", ["\x85", "\u2028", "\u2029"])
def test_a_line_separator_in_a_header_is_no_line_end(separator):
    text = f'---\nowner: "a{separator * 9}b"\nb: {{}}\nc: {{}}\n---\n'
    sides = (text.format(*values).encode() for values in ((0, 0), (1, 0), (0, 1)))
    assert merge_record(PATH, *sides) == (text.format(1, 1).encode(), ())


def test_a_merge_that_would_cut_off_a_binding_is_a_conflict():
    base = b"## Affected files\n- a\n- b\n- c\n"
    assert merge_record(PATH, base, base.replace(b"- b", b"## Notes\n- b"), base + b"- d\n").conflicts


def test_a_status_that_haft_does_not_know_is_not_outranked():
    sides = (b"---\nstatus: %b\n---\n" % status for status in (b"active", b"on hold", b"implemented"))
    assert merge_record(PATH, *sides).conflicts == ("status",)


def test_settings_merge_the_same_way_round():
    base = b"decision_days = 1\n#\n#\nrecall = true\n"
    ours, theirs = base.replace(b"1", b"2"), base.replace(b"true", b"maybe")
    assert merge_record(".haft/config.toml", base, ours, theirs).conflicts
    assert merge_record(".haft/config.toml", base, theirs, ours).conflicts


@pytest.mark.parametrize(
    ("text", "name"),
    [("recall =\xa0false", "no-break space, U+00A0"), ("adr_dirs = [\u201ca\u201d]", "quotation mark")],
)
def test_a_lookalike_in_toml_is_named(text, name):
    line, message = fault(".haft/config.toml", f"format = 1\n{text}\n")
    assert (line, name in message) == (2, True)


def test_a_fault_in_the_configuration_has_its_own_line():
    assert fault(".haft/config.toml", "# No recall here\nrecall = 3\n")[0] == 2


@pytest.mark.parametrize("path", [".haft/decisions/go.md", ".forgeplan/prds/PRD-1-slug.md", "adr/1-a.md"])
def test_no_break_spaces_in_the_text_change_nothing(path):
    header, rule, body = CORPUS[path].rpartition(b"\n---\n")
    assert read(path, header + rule + body.replace(b" ", "\xa0".encode())) == read(path, CORPUS[path])


def test_an_emptied_record_and_a_waiver_with_no_action_are_faults():
    assert "empty" in fault(PATH, "\n")[1]
    assert "not an action" in fault(".haft/refresh/r.md", "---\ntargets: [d]\nuntil: 2030-01-01\n---\nWhy.\n")[1]


def test_evidence_that_is_empty_or_a_link_supports_no_hypothesis(repo):
    repo.write_all({".fpf/knowledge/L2/h.md": "---\nevidence: [e]\n---\n", ".fpf/evidence/e.md": ""})
    assert "empty" in repo.json("audit", "h", status=1)["message"]
    (link := repo.path / ".fpf/evidence/e.md").unlink()
    link.symlink_to("../../src/cache.py")
    assert "link" in repo.json("audit", "h", status=1)["message"]


def test_a_file_that_names_adr_folders_is_read_or_pointed_out(repo):
    repo.write_all({".log4brains.yml": "project:\r  adrFolder: log\r", "log/1-a.md": "# A\n"})
    repo.write(".adr-dir", "design\r\n".encode("utf-16"))
    assert repo.decision("1-a")["title"] == "A"
    assert [(each["path"], "UTF-8" in each["message"]) for each in repo.findings("invalid_record")] == [
        (".adr-dir", True)
    ]
