"""Bindings as people write them: under other keys, with braces, and through links."""

import random
import subprocess

import pytest

from haft.drift import braces
from haft.drift.bindings import parse
from haft.records import splice
from haft.records.read import read
from tests.sandbox import record

PATH = ".haft/decisions/d.md"


def bindings(text, path=PATH):
    return read(path, text if isinstance(text, bytes) else text.encode()).content.bindings


@pytest.mark.parametrize("key", ["files", "file", "paths", "affectedFiles", "Affected-Paths", "bindings", "governs"])
def test_another_key_is_read_and_edited_in_place(key):
    text = f"---\n{key}:\n  - a.py\n  - b.py\n---\n".encode()
    assert bindings(text) == bindings(text, "docs/adr/0001-a.md") == ("a.py", "b.py")
    assert splice.add_bindings(text, ["c.py"]) == text.replace(b"b.py\n", b"b.py\n  - c.py\n")
    assert splice.replace_bindings(text, {"a.py": ["z.py"]}) == text.replace(b"a.py", b"z.py")
    assert bindings(splice.remove_bindings(text, ["a.py"])) == ("b.py",)


def test_keys_add_up_and_one_that_cannot_be_read_is_pointed_out():
    parsed = read(PATH, b"---\naffected_files: [a.py]\nfiles: b.py\npaths:\n  - to: c.py\n---\n")
    assert (parsed.content.bindings, [fault.line for fault in parsed.faults]) == (("a.py", "b.py"), [4])
    assert bindings("---\npath: /adr/one\n---\n", "docs/adr/0001-a.md") == ()


def test_files_are_a_decisions_bindings(repo):
    repo.write(PATH, record("d", "src/cache.py").replace("affected_files", "files"))
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 2\n")
    assert repo.drift() == [("modified", "src/cache.py")]


def test_braces_expand_as_in_bash():
    chance = random.Random(1)

    def pattern(depth):
        if not depth or chance.random() < 0.3:
            return chance.choice(["a", "b/", "c.d", "{e}"])
        inner = ",".join(pattern(depth - 1) for _ in range(chance.randint(2, 3)))
        return f"{pattern(0)}{{{inner}{chance.choice(['', ','])}}}{pattern(chance.randrange(depth))}"

    patterns = [f"x{pattern(2)}" for _ in range(200)]
    script = "".join(f"echo {each}\n" for each in patterns)
    lines = subprocess.run(["bash"], input=script, text=True, capture_output=True, check=True).stdout.splitlines()
    for each, line in zip(patterns, lines, strict=True):
        assert set(braces.expand(each)) == set(line.split()), each


@pytest.mark.parametrize(
    ("binding", "covered"),
    [
        ("src/**/*.{ts,tsx}", ["src/a.ts", "src/deep/b.tsx"]),
        ("{src/deep,lib}/", ["src/deep/b.tsx", "lib/d.ts"]),
        ("{lib,src/{a.ts,c.js}}", ["src/a.ts", "src/c.js", "lib/d.ts"]),
        ("{x,y}/*.ts", ["{x,y}/e.ts"]),
        ("{{name}}/*.ts", ["{{name}}/f.ts"]),
    ],
)
def test_what_braces_cover(binding, covered):
    files = ["src/a.ts", "src/deep/b.tsx", "src/c.js", "lib/d.ts", "{x,y}/e.ts", "{{name}}/f.ts"]
    assert list(filter(parse(binding).covers, files)) == covered


def test_a_comma_in_braces_does_not_split_a_list():
    expected = ("src/*.{ts,{js,jsx}}", "b.py")
    assert bindings("---\nfiles: src/*.{ts,{js,jsx}}, b.py\n---\n") == expected
    assert bindings("---\nid: d\n---\n**Affected files:** src/*.{ts,{js,jsx}}, b.py\n") == expected


def test_archgates_braces_are_expanded(repo):
    repo.write(".archgate/adrs/ARCH-001-a.md", '---\ntitle: A\nfiles: ["src/**/*.{ts,tsx}"]\n---\n')
    repo.write("src/ui/a.tsx", "let a = 1;\n")
    repo.commit()
    repo.write("src/ui/a.tsx", "let a = 2;\n")
    assert (repo.drift(), repo.findings("unmatched_binding")) == ([("modified", "src/ui/a.tsx")], [])


def test_braces_in_a_symbols_binding_and_a_file_of_that_very_name(repo):
    repo.write_all({"c.py": "A = 1\nB = 1\nC = 1\n", "{d,e}.py": "A = 1\n", "d.py": "A = 1\n"})
    repo.decide("Several", "c.py#{A,B}", "src/{cache,retry}.py#LIMIT", "{d,e}.py")
    repo.write_all({"c.py": "A = 1\nB = 1\nC = 2\n", "d.py": "A = 2\n"})
    assert repo.drift() == []
    repo.write_all({"c.py": "A = 1\nB = 2\n", "src/retry.py": "LIMIT = 2\n", "{d,e}.py": "A = 2\n"})
    assert [path for _, path in repo.drift()] == ["c.py", "src/retry.py", "{d,e}.py"]
    assert "a part of the binding c.py#{A,B}" in repo.refuses("unbind", "several", "c.py#A")


def test_braces_past_the_limit_are_refused_or_reported(repo):
    assert (len(braces.expand("{a,b}" * 8)), braces.expand("{a," * 50_000 + "}" * 50_000)) == (256, [])
    assert "more than 256" in repo.refuses("decide", "Many", "--file", "{a,b}" * 9)
    repo.write(PATH, record("d", f'"{"{a,b}" * 60}"'))
    assert "more than 256" in repo.findings("unmatched_binding")[0]["message"]


@pytest.fixture
def linked(repo):
    for link, target in {"code": "src", "again": "code", "cache.py": "src/cache.py", "ring": "ring"}.items():
        (repo.path / link).symlink_to(target)
    repo.commit()
    return repo


def test_a_link_that_is_named_in_a_command_stands_for_what_it_leads_to(linked):
    (linked.path / "out").symlink_to(linked.sandbox.home)
    assert "outside the work tree" in linked.refuses("decide", "Out", "--file", "out/")
    name = linked.decide("Linked", "code/", "again", "code/retry.py", "cache.py#LIMIT")
    assert linked.decision(name)["bindings"] == ["src/", "src/retry.py", "src/cache.py#LIMIT"]
    assert linked.json("unbind", name, "code/")["bindings"] == ["src/retry.py", "src/cache.py#LIMIT"]


def test_a_link_that_is_written_by_hand_is_followed(linked, either_host):
    written = ["code/", "again/cache.py", "code/*.py", "cache.py", "cache.py#LIMIT", "{db,code}/*.py"]
    linked.write_all({f".haft/decisions/d{n}.md": record(f"d{n}", f'"{each}"') for n, each in enumerate(written)})
    linked.write(".haft/decisions/ring.md", record("ring", "ring/a.py"))
    linked.commit()
    assert linked.errors() == []
    linked.write("src/cache.py", "LIMIT = 2\n")
    linked.commit()
    for words in ([], ["--ref", "HEAD"]):
        assert [each["decision"] for each in linked.errors(*words)] == [f"d{n}" for n in range(len(written))]
    linked.haft("accept", "--all", "--reason", "Fine")
    (linked.path / "again").unlink()
    (linked.path / "again").symlink_to("db")
    assert linked.drift() == [("modified", "again")]
    assert not linked.decision("d1")["watched"]
    assert linked.json("unbind", "d0", "code/")["bindings"] == []


def test_an_absolute_link_that_leads_into_the_repository_is_followed(repo):
    home = repo.sandbox.home / "moved"
    home.symlink_to(repo.path.parent)
    (repo.path / "code").symlink_to(repo.path / "src")
    (repo.path / "cache.py").symlink_to(home / repo.path.name / "src/cache.py")
    repo.write_all({".haft/decisions/a.md": record("a", "code/"), ".haft/decisions/b.md": record("b", "cache.py")})
    repo.commit()
    repo.write("src/cache.py", "LIMIT = 2\n")
    assert repo.drift() == [("modified", "src/cache.py")] * 2
