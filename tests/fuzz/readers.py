"""Does with a file what haft does. Each returns if it went well or was refused clearly, and raises otherwise."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path

import msgspec

from haft.errors import HaftError
from haft.merge.record import merge_record
from haft.reasoning import envelope
from haft.reasoning.fpf import scoring
from haft.reasoning.fpf.files import File
from haft.reasoning.gate import advice, checks
from haft.reasoning.gate.verdict import VerdictFile
from haft.records import junit, layout, markdown, splice
from haft.records.binding_keys import tidy_binding
from haft.records.model import Decision, Parsed, RecordError
from haft.records.read import read, take_apart


def reading(path, content):
    with suppress(RecordError, HaftError):
        if path == "junit.xml":
            (results := junit.Results()).read(content)
            results.outcome("tests/test_a.py::TestA::test_b", ())
        elif path == "verdict.md":
            verdict = VerdictFile(take_apart(content)[1])
            checks.failures(verdict), advice.flags(verdict), advice.checker_categories(verdict)
        elif path.endswith(".json"):
            with tempfile.TemporaryDirectory() as folder:
                (file := Path(folder, "a.json")).write_bytes(content)
                found = envelope.verify(str(file))
            assert found.code
            envelope.event("verify_fail", found.envelope, 0, found.code)
        elif path.startswith(".fpf/"):
            file = File(path, content, *take_apart(content))
            assert file.title, file.names("evidence")
            scoring.score(file, 0)
        else:
            parsed = read(path, content)
            with suppress(UnicodeEncodeError):  # The cache leaves out a record with a name that is not UTF-8.
                assert msgspec.msgpack.decode(msgspec.msgpack.encode(parsed), type=Parsed) == parsed
            body = take_apart(content)[1]
            markdown.gist(body), markdown.items(body)


def splicing(path, content):
    """An edit is refused, or changes what it should and nothing else."""
    if not is_sound_decision(path, content) or layout.is_adr(path):
        return
    old = read(path, content).content
    edits = [
        (lambda: splice.add_bindings(content, ["new/*.py"]), {"bindings": {*old.bindings, "new/*.py"}}),
        (lambda: splice.remove_bindings(content, old.bindings[:1]), {"bindings": old.bindings[1:]}),
        (lambda: splice.remove_bindings(content, old.bindings[1:]), {"bindings": old.bindings[:1]}),
        (lambda: splice.remove_bindings(content, old.bindings), {"bindings": ()}),
        (
            lambda: splice.replace_bindings(content, {each: [f"new/{each}"] for each in old.bindings}),
            {"bindings": {tidy_binding(f"new/{each}") for each in old.bindings}},
        ),
        (lambda: splice.add_to_list(content, "related", ["no: 1"]), {"related": {*old.related, "no: 1"}}),
        (lambda: splice.remove_from_list(content, "tags", lambda _: True), {"tags": ()}),
        (
            lambda: splice.set_value(content, "status", "deprecated"),
            {"status": "deprecated", "status_text": "deprecated"},
        ),
    ]
    for edit, changes in edits:
        with suppress(RecordError):
            if is_sound_decision(path, edited := edit()):  # Otherwise the command refuses to write it.
                new, expected = meaning(read(path, edited).content), meaning(old) | changes
                differing = [key for key in new if as_set(new[key]) != as_set(expected[key])]
                assert not differing, f"editing {list(changes)} gave the wrong {differing}"


def merging(path, base, ours, theirs):
    """Whichever side is which, what a side added is still there, and two sound records give a sound one."""
    content, conflicts = merge_record(path, base, ours, theirs)
    assert bool(conflicts) == bool(merge_record(path, base, theirs, ours).conflicts), "it is not symmetric"
    if not conflicts and all(is_sound_decision(path, each) for each in (base, ours, theirs)):
        assert is_sound_decision(path, content), "the merge cannot be read"
        old, one, other, merged = (set(read(path, each).content.bindings) for each in (base, ours, theirs, content))
        assert (one | other) - old <= merged, "a binding is lost"
    assert set(re.findall(rb"novel\w", ours + theirs)) <= set(re.findall(rb"novel\w", content)), "a word is lost"


def is_sound_decision(path, content):
    if not layout.is_markdown(path):
        return False
    parsed = read(path, content)
    return isinstance(parsed.content, Decision) and not any(fault.fatal for fault in parsed.faults)


def meaning(decision):
    """Less what follows from which lines of its text stand together."""
    claims = tuple(claim for claim in decision.claims if not claim.id.startswith("claim-00"))
    return msgspec.structs.asdict(decision) | {
        "claims": claims,
        "depends_on_line": 0,
        "digest": "",
        "reversal_conditions": (),
    }


def as_set(value):
    return set(value) if isinstance(value, tuple) else value
