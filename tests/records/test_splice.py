import pytest

from haft.records.splice import add_bindings, remove_bindings


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("affected_files:\n    - a.py  # why\nx: 1\n", "affected_files:\n    - a.py  # why\n    - new.py\nx: 1\n"),
        ("affected_files:\n- a.py\n# note\n", "affected_files:\n- a.py\n- new.py\n# note\n"),
        ("affected_files: [a.py]  # why\n", "affected_files: [a.py, new.py]  # why\n"),
        ("affected_files:\n\t- a.py\n", "affected_files:\n\t- a.py\n\t- new.py\n"),
        ("affected_files: []\n", "affected_files: [new.py]\n"),
        ("affected_files:\nx: 1\n", "affected_files:\n  - new.py\nx: 1\n"),
        ("title: \xe9: \U0001f600\naffected_files: [*a]\n".replace("*a", "a"), None),
        ("affected_files:\n  - **/*.py\n", "affected_files:\n  - **/*.py\n  - new.py\n"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_adding_and_removing_keeps_every_other_byte(before, after, line_end):
    after = after or before.replace("[a]", "[a, new.py]")
    old, new = (
        f"\ufeff---\n{header}---\nNo final newline".replace("\n", line_end).encode() for header in (before, after)
    )
    assert add_bindings(old, ["new.py"]) == new
    assert remove_bindings(new, ["new.py"]) == old


def test_a_key_or_a_header_is_added_if_need_be():
    assert add_bindings(b"---\nx: 1\n---\n", ["*.py"]) == b'---\nx: 1\naffected_files:\n  - "*.py"\n---\n'
    assert add_bindings(b"# Title\n", ["a"]) == b"---\naffected_files:\n  - a\n---\n# Title\n"
    assert add_bindings(b"---\naffected_files: a, b\n---\n", ["c"]) == b"---\naffected_files: [a, b, c]\n---\n"


def test_bindings_in_the_text_are_edited_there():
    line = b"---\nid: x\n---\n**Affected files:** %b\n## Next\n"
    assert add_bindings(line % b"a, b", ["c"]) == line % b"a, b, c"
    assert remove_bindings(line % b"a, b, c", ["a", "c"]) == line % b"b"
    assert remove_bindings(b"## Affected Files\n- `a` why\n- `b`\n", ["a"]) == b"## Affected Files\n- `b`\n"
