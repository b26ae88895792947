import os
import tomllib

import pytest

from haft.records.baseline_file import write_baselines
from haft.records.model import SIZE_LIMIT, BaselineAction, Entry
from haft.records.read import read

BLOB, HASH = "a" * 40, "b" * 64
PATH = ".haft/baselines/b.toml"


def write(entries, reason=""):
    return [
        text
        for _, text in write_baselines(
            entries, BaselineAction.SNAPSHOT, baselined=True, author="A", now=0, reason=reason
        )
    ]


def test_a_version_is_listed_once_for_all_its_decisions():
    (text,) = write({"one": [Entry("a.py", BLOB, HASH)], "two": [Entry("a.py", BLOB, HASH), Entry("b.py", "")]})
    assert tomllib.loads(text.decode())["entry"] == [
        {"path": "a.py", "blake3": HASH, "blob": BLOB, "decisions": ["one", "two"]},
        {"path": "b.py", "absent": True, "decisions": ["two"]},
    ]


def test_any_name_and_reason_reads_back():
    entry = Entry(os.fsdecode(b"caf\xe9\n.py"), BLOB, HASH, ("base-1",))
    reason = 'Line\n<<<<<<< two "\\ \x1b\n'
    baseline = read(PATH, write({"one": [entry]}, reason)[0]).content
    assert (baseline.groups, baseline.reason) == (((("one",), (entry,)),), reason)


@pytest.mark.parametrize("name", ["x", "x" * 400])
def test_a_large_snapshot_is_split_and_counts_only_with_its_last_file(name):
    texts = write({"one": [Entry(f"{name}{n}", BLOB, HASH) for n in range(9000)]})
    files = [read(PATH, text.replace(b"\n", b"\r\n")).content for text in texts]
    sizes = [len(entries) for file in files for _, entries in file.groups]
    assert (sum(sizes), max(sizes) <= 4000, max(map(len, texts)) < SIZE_LIMIT) == (9000, True, True)
    assert [file.baselined for file in files] == [()] * (len(files) - 1) + [("one",)]


def test_keys_of_a_later_haft_are_passed_over():
    (text,) = write({"one": [Entry("a.py", BLOB, HASH)]})
    later = text + b'future = "x"\n'
    assert read(PATH, later) == read(PATH, text)


@pytest.mark.parametrize(("old", "new"), [(b"format = 1", b"format = 2"), (b"blob", b"blub"), (b'"a.py"', b"a.py")])
def test_a_damaged_or_newer_file_is_refused(old, new):
    (text,) = write({"one": [Entry("a.py", BLOB, HASH)]})
    parsed = read(PATH, text.replace(old, new))
    assert (parsed.content, parsed.faults[0].fatal) == (None, True)
