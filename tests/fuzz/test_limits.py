"""The limits in docs/format.md, and the hardest files within them, through the command and under caps."""

import json
import os
import resource

import pytest

from tests.format1.frozen import files
from tests.sandbox import record

DECISION, CONFIG = ".haft/decisions/d.md", ".haft/config.toml"
HYPOTHESIS = ".fpf/knowledge/L2/h.md"
COMMANDS = {
    "junit.xml": ["evidence", "import", "junit.xml"],
    "verdict.md": ["gate", "verdict.md", "--draft"],
    "a.json": ["envelope", "verify", "a.json"],
    HYPOTHESIS: ["audit", "h"],
    "../home/.config/haft/config.toml": ["repos", "list"],
}


def capped():
    """Work that grows with the square of these inputs, or holds a vast one whole, is killed."""
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def refusal(repo, path):
    done = repo.haft(*COMMANDS.get(path, ["check"]), "--json", status=None, preexec_fn=capped)
    assert (done.returncode in {1, 2}, "Traceback" in done.stderr) == (True, False), done.stderr
    return done.stdout


def numbered(line, times):
    return "".join(line.format(number) for number in range(times))


def envelope_with(path):
    (text,) = (content for name, content in files("repo").items() if name.endswith(".envelope.json"))
    fields = json.loads(text)
    return json.dumps(fields | {"artifact": fields["artifact"] | {"path": path}})


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        (DECISION, "larger than 1 MiB"),
        ("docs/adr/0001-a.md", "larger than 1 MiB"),
        (".haft/baselines/b.toml", "larger than 1 MiB"),
        (HYPOTHESIS, "larger than 1 MiB"),
        ("a.json", "larger than 1 MiB"),
        ("verdict.md", "at most 256 KiB"),
        ("junit.xml", "larger than 64 MiB"),
        ("../home/.config/haft/config.toml", "larger than 4 MiB"),
    ],
)
def test_a_file_that_is_larger_than_the_memory_is_refused(repo, path, cause):
    repo.write(path, "---\n")
    os.truncate(repo.path / path, 2 << 30)
    assert cause in refusal(repo, path)


LAUGHS = "a0: &a0 ha\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 9}">' for n in range(30))
PAST_A_LIMIT = {
    "more than 32 deep": (DECISION, lambda: f"---\na:\n{'- ' * 450_000}\n---\n"),
    "nest": (DECISION, lambda: f"---\na: {'[' * 900_000}\n---\n"),
    "aliases expand": (DECISION, lambda: f"---\n{LAUGHS}---\n"),
    "more than 1,000 keys": (DECISION, lambda: "---\n" + numbered("titel{}: x\n", 60_000) + "---\n"),
    "structured data is not": (DECISION, lambda: f"---\n---\n<!-- haft:structured_data\n{'[' * 900_000}\nhaft:end -->"),
    "larger than 64 KiB": (CONFIG, lambda: numbered("recal{} = 1\n", 60_000)),
    "max recursion depth": (".haft/baselines/b.toml", lambda: "a = " + "[" * 900_000),
    "recursion limit": (".haft/baselines/b.toml", lambda: "a." * 450_000 + "a = 1"),
    "no DOCTYPE": ("junit.xml", lambda: f'<!DOCTYPE a [<!ENTITY e0 "ha">{ENTITIES}]><testsuite name="&e30;"/>'),
    "more than 64 deep": ("junit.xml", lambda: "<testsuite>" * 900_000),
    "more than 500,000 tests": ("junit.xml", lambda: "<testsuite>" + "<testcase/>" * 6_000_000),
    "more than 50,000 cells": (
        "verdict.md",
        lambda: ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250 + "\n") * 170,
    ),
    "nests too deep": ("a.json", lambda: '{"a":' + "[" * 900_000),
    "length <= 4096": ("a.json", lambda: envelope_with("a/" * 450_000)),
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_past_a_limit_the_cause_is_named(repo, cause):
    path, content = PAST_A_LIMIT[cause]
    repo.write(path, content())
    assert cause in refusal(repo, path)


def test_a_report_with_a_long_name_is_read(repo):
    repo.write(DECISION, record("d", extra="claims:\n  - {claim: Quick, test: test_a}\n"))
    repo.write("junit.xml", f'<testsuite><testcase name="{"a(" * 500_000}"/><testcase name="test_a"/></testsuite>')
    assert repo.json(*COMMANDS["junit.xml"], preexec_fn=capped)["claims"][0]["outcome"] == "passed"


def test_a_long_list_is_edited(repo):
    lists = "depends_on:\nrelated:\ntags:\n" + numbered("  - a{}\n", 20_000) + "claims:\n"
    repo.write(DECISION, f"---\ntitle: Long\naffected_files:\n{lists}---\n")
    assert len(repo.json("tag", "d", "z", preexec_fn=capped)["tags"]) == 20_001
    repo.haft("tag", "d", "--remove", *(f"a{number}" for number in range(2000)), preexec_fn=capped)
    assert repo.read(DECISION).count("  - ") == 18_001


@pytest.mark.parametrize(
    "middle", ["\n" * 300_000, "# again\n" * 40_000, "x:\n" + "  - again\n" * 40_000], ids=["blank", "remarks", "items"]
)
def test_a_long_header_is_merged(repo, middle):
    text = "---\na: {}\n" + middle + "b: {}\n---\n"
    repo.write_all({"base": text.format(0, 0), "ours": text.format(1, 0), "theirs": text.format(0, 1)})
    repo.haft("merge-driver", "base", "ours", "theirs", DECISION, preexec_fn=capped)
    assert repo.read("ours") == text.format(1, 1)


def test_a_record_past_the_limit_is_a_conflict_that_keeps_both_texts(repo):
    repo.write_all({side: f"{side}\n" * 300_000 for side in ("base", "ours", "theirs")})
    repo.haft("merge-driver", "base", "ours", "theirs", DECISION, status=1, preexec_fn=capped)
    assert [repo.read("ours").split("\n").count(side) for side in ("ours", "theirs")] == [300_000] * 2
