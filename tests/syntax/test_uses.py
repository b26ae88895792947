"""What a symbol covers in its file besides its own text, in each language.

In uses_cases/, a line `=== SYMBOL` starts a case, in which each edit is marked as `«old¦new¦via»`. The edits are made
one at a time. With no `via`, the symbol must not notice the edit. Otherwise it must, under that name.
"""

import re
import sysconfig
from functools import lru_cache
from pathlib import Path

import pytest

from haft.syntax.outline import outline
from haft.syntax.uses.closure import MOST_NAMES, OTHERS, file_uses
from haft.syntax.uses.model import differing, digests
from haft.syntax.uses.source import Source
from tests.benchmarks.replay import Module

EDIT = re.compile(r"«(.*?)¦(.*?)(?:¦(.*?))?»", re.DOTALL)


@lru_cache(maxsize=4)  # The edits of one case all start from one text.
def covered(language, source, symbol):
    content = source.encode()
    own = outline(language, content).symbols[symbol].fingerprint
    return own, digests(file_uses(language, content).pieces(symbol))


def cases():
    for file in sorted((Path(__file__).parent / "uses_cases").glob("*.txt")):
        for case in file.read_text("utf-8").split("=== ")[1:]:
            symbol, _, source = case.partition("\n")
            yield file.stem, symbol, source


def edits():
    for language, symbol, source in cases():
        for chosen in EDIT.finditer(source):
            edited = source[: chosen.start()] + chosen[2] + source[chosen.end() :]
            name = f"{language}-{symbol}-{source.count('\n', 0, chosen.start()) + 1}-{chosen[1][:30]}-{chosen[2][:30]}"
            yield pytest.param(language, symbol, EDIT.sub(r"\1", source), EDIT.sub(r"\1", edited), chosen[3], id=name)


@pytest.mark.parametrize(("language", "symbol", "before", "after", "via"), list(edits()))
def test_a_symbol_notices_what_makes_its_meaning_and_nothing_else(language, symbol, before, after, via):
    (own, old), (own_after, new) = covered(language, before, symbol), covered(language, after, symbol)
    assert own == own_after, "the edit is meant to lie outside the symbol's own text"
    assert via in differing(old, new) if via else differing(old, new) == []


def test_a_long_chain_and_a_cycle_are_followed_and_the_pieces_stay_few():
    def chain(last):
        functions = "".join(f"def f{n}():\n    return f{n + 1}()\n" for n in range(900))
        return f"{functions}def f900():\n    return f0() + {last}\n"

    _, old = covered("python", chain(1), "f0")
    _, new = covered("python", chain(2), "f0")
    assert (len(old), differing(old, new)) == (MOST_NAMES + 2, [OTHERS])


def test_where_the_order_would_take_long_to_tell_any_change_of_it_counts():
    functions = "".join(f"def f{n}():\n    return f{n + 1}()\n" for n in range(400))
    calls = "".join(f"X.append(f0({n}))\n" for n in range(400))
    last = "def f400():\n    return 1\n"
    _, old = covered("python", f"X = []\n{functions}{last}{calls}", "X")
    _, new = covered("python", f"X = []\n{functions}{calls}{last}", "X")
    assert differing(old, new)


def test_aliases_that_form_cycles_come_to_an_end():
    source = "".join(f"a = b.x{n}\nb = a.y{n}\n" for n in range(6)) + "def f(): return a.z\n"
    assert covered("python", source, "f")[1].keys() >= {"a", "b"}


def test_where_code_cannot_be_followed_a_symbol_uses_all_of_its_file():
    assert Source("a.js", b"}\nlet a = 1;\n").pieces("a") != Source("a.js", b"}\nlet a = 2;\n").pieces("a")


@pytest.mark.parametrize("module", ["argparse", "configparser", "ipaddress", "tempfile"])
def test_all_that_pythons_own_symbol_tables_say_a_function_uses_is_covered(module):
    source = (Path(sysconfig.get_path("stdlib")) / f"{module}.py").read_bytes()
    uses = file_uses("python", source)
    meanings = Module(source).meanings()
    assert len(meanings) > 30
    for name in sorted(meanings)[::3]:
        assert meanings[name].used.keys() - uses.pieces(name).keys() == set(), name
