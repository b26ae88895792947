"""Parentheses are dropped on the grammar's word, so each grammar is checked against its language's precedence."""

import itertools
import random

import pytest

from haft.syntax.outline import outline
from tests.benchmarks.cosmetic_judges import python_meaning

# Loosest first. Operators of one rank group to the left.
_C = "||, &&, |, ^, &, == !=, < > <= >=, << >>, + -, * / %"
LANGUAGES = {
    "c": ("int f() { return %s; }", _C),
    "cpp": ("int f() { return %s; }", _C.replace("<< >>", "<=>, << >>")),
    "java": ("class A { int x = %s; }", _C),
    "csharp": ("class A { int x = %s; }", _C),
    "javascript": ("x = %s", _C.replace("<= >=", "<= >= in instanceof")),
    "typescript": ("x = %s", _C.replace("<= >=", "<= >= in instanceof")),
    "go": ("package a\nvar x = %s\n", "||, &&, == != < > <= >=, + - | ^, * / % << >> & &^"),
    "rust": ("const X: u8 = %s;", "||, &&, == != < > <= >=, |, ^, &, << >>, + -, * / %"),
    "ruby": ("x = %s", "||, &&, == != <=> =~, < > <= >=, | ^, &, << >>, + -, * / %"),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_parentheses_that_regroup_are_material(language):
    frame, ranks = LANGUAGES[language]
    rank = {operator: level for level, group in enumerate(ranks.split(", ")) for operator in group.split()}
    pairs = [(f"-a {one} b", f"-(a {one} b)") for one in rank] + [(f"!a {one} b", f"!(a {one} b)") for one in rank]
    pairs += [(f"a {one} b ? c : d", f"a {one} (b ? c : d)") for one in rank]
    pairs += [(f"a ? b : c {one} d", f"(a ? b : c) {one} d") for one in rank]
    pairs += [("a ? b : c ? d : e", "(a ? b : c) ? d : e")]
    for one, other in itertools.product(rank, repeat=2):
        if not (one == other and one in ("&&", "||")):
            wrong = f"a {one} (b {other} c)" if rank[one] >= rank[other] else f"(a {one} b) {other} c"
            pairs.append((f"a {one} b {other} c", wrong))
    outlines = {pair: [outline(language, (frame % side).encode()) for side in pair] for pair in pairs}
    parsed = {pair: found for pair, found in outlines.items() if all(found)}
    assert len(parsed) > 300
    assert [pair for pair, (one, other) in parsed.items() if one.fingerprint == other.fingerprint] == []


_FORMS = [
    f"_ {operator} _" for operator in ("or", "and", "<", "in", "is not", "|", "^", "&", "<<", "-", "*", "**", ",")
]
_FORMS += [
    "not _",
    "-_",
    "await _",
    "_ if _ else _",
    "lambda: _",
    "n := _",
    "*_",
    "_.m",
    "_(_)",
    "_[_]",
    "_[_:_]",
    "_,",
]
_FORMS += ["yield _", "[_ for i in _]", "[i for i in _ if _]", "{_: _}", "f(k=_)", "f(**_)", "f'{_}'"]
_FRAMES = ["_", "x = _", "f(_)", "x[_]", "assert _", "with _: pass", "with _ as x: pass", "for x in _: pass", "del _"]
_FRAMES += ["_ = x", "print(_)", "x: _", "try: pass\nexcept _: pass", "return _"]


def _spellings(chance, depth):
    """One run of tokens, with parentheses in different places."""
    if not depth:
        return [chance.choice("abc")]
    spellings = [""]
    *parts, last = chance.choice(_FORMS).split("_")
    for part in parts:
        inner = _spellings(chance, chance.randrange(depth))
        spellings = [start + part + end for start in spellings for end in inner]
    spellings = [form % (start + last) for start in spellings for form in ("%s", "(%s)")]
    return chance.sample(spellings, min(len(spellings), 12))


def python_collisions(rounds):
    chance = random.Random(1)
    compared, wrong = 0, []
    for _ in range(rounds):
        frame, seen = chance.choice(_FRAMES), {}
        for spelling in _spellings(chance, 3):
            source = frame.replace("_", spelling).encode() + b"\n"
            if (meaning := python_meaning(source)) and (found := outline("python", source)):
                first, expected = seen.setdefault(found.fingerprint, (source, meaning))
                compared += first != source
                wrong += [(first, source)] if meaning != expected else []
    return compared, wrong


def test_python_sources_with_one_fingerprint_have_one_ast():
    compared, wrong = python_collisions(1500)
    assert compared > 1000
    assert wrong == []
