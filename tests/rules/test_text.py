import pytest

from tests.rules.ruling import DECISION

TEXT = "one\ncafé: TODO\n\nexport let x\n"
SAVED_AS = {
    "plain.txt": TEXT.encode(),
    "crlf.txt": TEXT.replace("\n", "\r\n").encode(),
    "cr.txt": TEXT.replace("\n", "\r").encode(),
    "bom.txt": TEXT.encode("utf-8-sig"),
    "utf16.txt": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "unended.txt": TEXT.rstrip().encode(),
    "latin1.txt": TEXT.encode("latin-1"),
}


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        ({"forbid_text": "TODO"}, 2),
        ({"forbid_text": "one\ncaf"}, 1),
        ({"forbid_pattern": "^one$"}, 1),
        ({"forbid_pattern": "^caf.: TODO$"}, 2),
        ({"forbid_pattern": "^$"}, 3),
        ({"forbid_pattern": "let x$"}, 4),
    ],
)
def test_a_file_gives_the_same_line_however_it_was_saved(ruling, rule, line):
    ruling.change({f"src/{name}": content for name, content in SAVED_AS.items()})
    ruling.set_rules(rule | {"in": "src/"})
    assert ruling.broken() == [f"src/{name}:{line}" for name in sorted(SAVED_AS)]


def test_a_legacy_encoding_is_a_doubt_for_a_text_that_it_would_spell_otherwise(ruling):
    ruling.change({"src/old.txt": SAVED_AS["latin1.txt"]})
    ruling.set_rules({"forbid_text": "café", "in": "src/"})
    assert ruling.unchecked() == ["src/old.txt:1"]


def test_the_spaces_in_a_quoted_text_count(ruling):
    ruling.change({"src/a.py": "printer = 1\nprint 2\n"})
    ruling.set_rules({"forbid_text": "print ", "in": "src/"})
    assert ruling.broken() == ["src/a.py:2"]


@pytest.mark.parametrize("kind", ["require_text", "require_pattern"])
def test_every_text_file_needs_each_target(ruling, kind):
    files = {"both.js": "init cleanup", "one.js": "\ninit", "empty.js": "", "logo.png": b"\x89PNG\0"}
    ruling.change({f"js/{name}": content for name, content in files.items()})
    ruling.set_rules({kind: ["init", "cleanup"], "in": "js/"})
    assert ruling.broken() == ["js/empty.js:1", "js/empty.js:1", "js/one.js:1"]


def test_a_scope_of_binary_files_is_unchecked_but_a_source_file_may_have_a_nul(ruling):
    ruling.change({"art/logo.png": b"\0TODO"})
    ruling.set_rules({"forbid_text": "TODO", "in": "art/"})
    assert ruling.unchecked() == [f"{DECISION}:6"]
    ruling.change({"art/draw.js": b"'\0' // TODO"})
    assert ruling.broken() == ["art/draw.js:1"]


def test_a_pattern_that_would_backtrack_ends_on_a_long_line(ruling):
    ruling.change({"src/long.txt": "a" * 10_000_000 + "b\naa\n"})
    ruling.set_rules({"forbid_pattern": "(a+)+$", "in": "src/"}, {"forbid_pattern": "b.*c|b", "in": "src/"})
    assert sorted(ruling.broken()) == ["src/long.txt:1", "src/long.txt:2"]


@pytest.mark.parametrize("kind", ["forbid_text", "forbid_pattern"])
def test_very_many_violations_give_a_count_and_the_first_few(ruling, kind):
    ruling.change({f"src/{number}.txt": f"{number}\n" + "TODO\n" * 25_000 for number in range(4)})
    ruling.set_rules({kind: "TODO", "in": "src/"})
    found = ruling.findings()
    assert ruling.broken() == [f"src/0.txt:{line}" for line in range(2, 102)]
    assert len(found) + found[0].violated.left_out == 100_000
    assert "100000" in found[0].message
