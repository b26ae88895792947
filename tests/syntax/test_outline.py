"""Limits, bad input, and the stability of stored fingerprints."""

import random
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from haft.syntax import rules
from haft.syntax.languages import LARGEST, language_of, version, was_the_same
from haft.syntax.outline import outline, outline_or_error
from haft.syntax.tables import javascript
from tests.benchmarks.cosmetic_judges import python_meaning
from tests.benchmarks.cosmetic_mutants import Mutator
from tests.syntax.test_symbols import SOURCES, read

ROOT = Path(__file__).parents[2]


def source_of(language):
    return "\n".join([*read(language)[0], ""]).encode()


def test_language_of():
    paths = ["a/b.py", "a.d.ts", "a.jsx", "a.h", "a.C", "a.py/b", "py", "a.txt"]
    assert list(map(language_of, paths)) == ["python", "typescript", "javascript", "header", "cpp", None, None, None]


def test_languages_loads_no_parser():
    check = "import sys, haft.syntax.languages; sys.exit('tree_sitter' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)


def test_versions_name_the_series_that_the_grammars_are_held_to():
    required = " ".join(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    series = dict(re.findall(r"tree-sitter-([\w-]+)~=(\d+\.\d+)", required))
    series |= {"csharp": series["c-sharp"], "tsx": series["typescript"], "header": f"{series['c']}+{series['cpp']}"}
    for language in SOURCES:
        assert version(language).endswith(f"-{language}-{series[language]}")


# People have committed these. If one changes, raise the algorithm's version and revise `was_the_same`.
STORED = [
    "1-python-0.25:9ab36b2faab5e6fc48697086d8f7ecff",
    "1-javascript-0.25:67b279e249d3d1b7a10ab5224242ef28",
    "1-typescript-0.23:8516543898d82087afab839148e2081a",
    "1-tsx-0.23:bd5cd353e9e9819461c212aa47dc9a96",
    "1-go-0.25:4317ac4d87e1b929be6b171225686901",
    "1-rust-0.24:3079550ac8e99695d77f63d6c42aa7a2",
    "1-c-0.24:945b24b4e5efe1f20728526fd5db3c56",
    "1-cpp-0.23:eacf6918f2220aa3029f8d8da860d0e1",
    "1-header-0.24+0.23:abf80e203fab64e58ecd289f489b148d",
    "1-java-0.23:163a6fb2328ae92815c015a77a06137e",
    "1-csharp-0.25:13b587a8dfd9c4d786ce2e219fd8665c",
    "1-ruby-0.23:382e3ab253820d6b6276bb97ed19271f",
]


def test_stored_fingerprints_stay_valid():
    for language, stored in zip(SOURCES, STORED, strict=True):
        assert was_the_same(stored, outline(language, source_of(language)).fingerprint)
        assert not was_the_same(stored, outline(language, source_of(language).replace(b"1", b"2")).fingerprint)


def test_the_line_of_an_error_that_leaves_no_outline():
    assert outline_or_error("go", b"package a\n\nfunc f() {}\n}\n")[1] == 4
    assert outline_or_error("go", b"package a\n")[1] is None


@pytest.mark.parametrize(
    ("language", "content"),
    [
        pytest.param("python", b"a = '''\n", id="open-string"),
        pytest.param("c", b"int f() {", id="open-brace"),
        pytest.param("python", b"a = '\0'\n", id="nul"),
        pytest.param("python", b"# a\rb()\n", id="lone-cr"),
        pytest.param("python", b"#" * (LARGEST + 1), id="large"),
        pytest.param("python", "# coding: latin-1\na = 'é'\n".encode(), id="other-encoding"),
        pytest.param("java", b"class A { // \\u000a int a;\n}", id="escaped-line-end"),
        pytest.param("javascript", b"[" * 50_000 + b"]" * 50_000, id="deep"),
        pytest.param("go", b"package a\nvar a = 1" + b" + 1" * 50_000 + b"\n", id="long-chain"),
        pytest.param("typescript", b"x = a" + b" as B" * 20_000, id="long-chain-of-casts"),
        pytest.param("rust", b"fn f() { " + b"vec![" * 200 + b"]" * 200 + b" }", id="deep-macros"),
        pytest.param("python", b"a = 1\n" + b"# a\n" * 200_000, id="slow-to-scan"),
        pytest.param("cpp", b"a<(b{" * 20_000, id="large-nonsense"),
    ],
)
def test_nothing_is_proven(language, content):
    assert outline(language, content) is None


def test_the_work_on_a_chain_of_casts_grows_with_its_length(monkeypatch):
    calls = []
    monkeypatch.setattr(javascript, "code", lambda node: calls.append(node) or rules.code(node))
    assert outline("typescript", b"x = a" + b" as B" * 200)
    assert 200 < len(calls) < 2000


def test_the_largest_file_is_read():
    line = b"a = '" + b"b" * 1017 + b"'\n"
    assert len(outline("python", line * (LARGEST // len(line))).symbols["a"].spans) == 1024


@pytest.mark.parametrize("language", SOURCES)
def test_damaged_input_never_raises(language):
    chance, source = random.Random(1), source_of(language)
    assert outline(language, b"").symbols == {}
    for _ in range(300):
        at, other = chance.randrange(len(source)), chance.randrange(len(source))
        added = chance.choice([b"", b"\xff", b"()", b"/**/", b"\n", source[other : other + 5]])
        outline(language, source[:at] + added + source[at + chance.randrange(8) :])


def test_threads_agree():
    languages = list(SOURCES) * 10
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(outline, languages, map(source_of, languages)))
    assert found == [outline(language, source_of(language)) for language in languages]


def test_no_change_to_pythons_own_tree_is_cosmetic():
    source = Path(__file__).with_name("test_precedence.py").read_bytes()
    before, meaning = outline("python", source), python_meaning(source)
    mutator, judged = Mutator("python", source, random.Random(1)), 0
    for kind, edit in filter(None, (mutator.mutant() for _ in range(150))):
        changed = edit.apply(source)
        if (after := outline("python", changed)) and python_meaning(changed) != meaning:
            judged += 1
            assert after.fingerprint != before.fingerprint, (kind, edit)
    assert judged > 50
