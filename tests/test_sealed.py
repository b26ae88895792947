import pytest

from haft import sealed
from haft.told import Topics

VALUE = {"name": [1, 2]}
KIND = dict[str, list[int]]


def flips(content):
    for position, byte in enumerate(content):
        yield content[:position] + bytes([byte ^ 1]) + content[position + 1 :]


def test_a_file_decodes_only_whole_and_in_its_scope():
    stored = bytes(sealed.encode(VALUE, b"build 1"))
    assert sealed.decode(stored, b"build 1", KIND) == VALUE
    assert sealed.decode(stored, b"build 2", KIND) is None
    assert sealed.decode(stored, b"build 1", list[int]) is None
    for damaged in (b"", stored[:-1], *flips(stored)):
        assert sealed.decode(damaged, b"build 1", KIND) is None


def test_damage_to_what_was_told_changes_no_key(tmp_path):
    file = tmp_path / "told.json"
    told = Topics(str(file))
    told.take_new("topic", ["caf\udce9"])
    told.save()
    assert Topics(str(file)).memo() is None
    assert Topics(str(file)).entries == told.entries == {"topic": {"caf\udce9": ""}}
    for damaged in flips(file.read_bytes()):
        file.write_bytes(damaged)
        assert Topics(str(file)).entries in ({}, told.entries)


@pytest.mark.parametrize("content", [b"", b"[]", b"1", b'{"targets": 1}', b'{"topic": []}', b"\xff"])
def test_a_file_of_another_shape_means_that_nothing_was_told(tmp_path, content):
    file = tmp_path / "told.json"
    file.write_bytes(content)
    assert Topics(str(file)).entries == {}
