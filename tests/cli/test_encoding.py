"""The one encoder behind every command's JSON."""

import json
import os

import pytest
from msgspec import UNSET, Struct, UnsetType

from haft.cli import encoding


class File(Struct, frozen=True):
    path: str
    note: str | UnsetType = UNSET


def test_a_pipe_gets_compact_utf_8_and_a_terminal_indented_ascii():
    assert encoding.encode(File("é"), for_terminal=False) == '{"path":"é"}'.encode()
    assert encoding.encode(File("é\x9b"), for_terminal=True) == b'{\n  "path": "\\u00e9\\u009b"\n}'


@pytest.mark.parametrize("for_terminal", [False, True])
def test_a_name_that_is_not_utf_8_survives_beside_parts_that_were_encoded_in_advance(for_terminal):
    names = ["é.py".encode(), b"\xff.py"]
    parts = [encoding.in_advance(File(os.fsdecode(name))) for name in names]
    printed = json.loads(encoding.encode(parts, for_terminal=for_terminal))
    assert [os.fsencode(file["path"]) for file in printed] == names


@pytest.mark.parametrize("text", ["plain", "\x7f", 'é "😀" \\ \x1b\n\u2028'])
def test_a_terminal_gets_what_the_standard_library_would_write(text):
    value = {text: [text, [], {}, None, 0.35, 1.0], "nested": {"more": [{"deep": True}]}}
    printed = encoding.encode([encoding.in_advance(value), value], for_terminal=True)
    assert printed.decode() == json.dumps([value, value], indent=2)
