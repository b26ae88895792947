"""A file's outline is the same whether it is made in sections or at once. HAFT_TEST_SEEDS lengthens the random part."""

import os
import random

import pytest

from haft.syntax import sections
from haft.syntax.outline import outline, outline_of_tree, parse
from haft.syntax.tables import python_sections
from tests.sandbox import PROJECT

SEEDS = range(int(os.environ.get("HAFT_TEST_SEEDS", "1")))
F, G = "\n\n\ndef f():\n    return 1\n", "\n\n\n@d\nclass G:\n    def m(self): ...\n"
PIECES = [
    *(F, G, "\n\nasync def f(): pass\n", "\n", "\n\n", "    x = 1\n", "x = 1; y = 2\n", "@d\n", "\f\n", "x = \\\n"),
    *("'doc'\n", "    '''>>> f()'''\n", "x = '''\n", "'''\n", "x = (\n", ")\n", "if x:\n", "else:\n    pass\n"),
    *("# noqa\n", "    # noqa\n", "    x = 1  # noqa\n", "x = 1  # type: a\n", "# /// script\n", "#SBATCH a\n"),
    *("#!/bin/a\n", "# coding: utf-8\n", "lazy import a\n", "type A[T = int] = T\n", "x = *[1], 2\n", "f.__doc__\n"),
    *("from __future__ import annotations\n", "x: (yield) = 1\n", "x: (y := 1) = 1\n", "x: (await y) = 1\n"),
]


@pytest.fixture(autouse=True)
def every_cut(monkeypatch):
    monkeypatch.setattr(python_sections, "_USUAL_SIZE", 1)


def assert_same_as_at_once(source):
    tree = parse("python", source)
    expected, found = tree and outline_of_tree("python", source, tree), outline("python", source)
    assert found == expected, source
    assert not found or list(found.symbols) == list(expected.symbols), source


@pytest.mark.parametrize(
    "source",
    [
        f"x = 1{F}global x\n",
        f"from __future__ import barry_as_FLUFL{F}x = 1 != 2\n",
        f"# coding: shift_jis_2004\nx = 1{F}x = 1 + \\\n 2\n",
        f"'doc'{F}{G}from __future__ import annotations\n",
        f"x = 1{F}    # noqa{G}",
        "x = 1\n\ndef f(): pass\n# coding: utf-8\n",
        f"x = 1\n\ndef f():\n    'doc'{G}f.__doc__\n",
        f"x = *a.b, *(c){F}type A[T = int] = T\n",
        f"f = 1{F}{G}{F}",
        F,
    ],
)
def test_what_reaches_across_a_cut(source):
    assert_same_as_at_once(source.encode())


@pytest.mark.parametrize("seed", SEEDS)
def test_random_files(seed):
    chance, in_sections = random.Random(seed), 0
    for _ in range(400):
        pieces = [chance.choice(PIECES[: chance.choice([3, None])]) for _ in range(6)]
        source = (chance.choice(["x = 0\n", "'doc'\n", "#!/bin/a\nx = 0\n"]) + "".join(pieces)).encode()
        assert_same_as_at_once(source)
        in_sections += sections.outline_in_sections("python", source) is not None
    assert in_sections > 40


def test_real_files():
    for file in sorted((PROJECT / "haft/drift").glob("*.py")):
        assert_same_as_at_once(file.read_bytes())


def test_the_next_version_costs_only_the_section_that_differs(monkeypatch):
    outline("python", f"x = 1{F}{G}".encode())
    read, texts = sections._read, []
    monkeypatch.setattr(sections, "_read", lambda language, text: texts.append(text) or read(language, text))
    assert_same_as_at_once(f"x = 1\ny = 2{F}{G}".encode())
    assert texts == [b"x = 1\ny = 2\n\n\n"]
