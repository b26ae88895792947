"""Current syntax that the grammars lack."""

import pytest

from haft.syntax.outline import outline, parse


def fingerprint(source, language="python"):
    return outline(language, source.encode()).fingerprint


@pytest.mark.parametrize(
    "statement", ["import a", "import a.b as c, d", "from a import b", "from . import (a, b)", "from .a import b as c"]
)
@pytest.mark.parametrize("place", ["{}\n", "x = 1\n{}\n", "if x:\n    {}\n    y = 1\n", "if x: {}\n", "x = 1; {}\n"])
def test_lazy_is_material_and_its_spacing_is_not(statement, place):
    lazy = fingerprint(place.format(f"lazy {statement}"))
    assert lazy != fingerprint(place.format(statement))
    assert lazy != fingerprint(place.format(f"lazy {statement.replace('a', 'z', 1)}"))
    assert lazy == fingerprint(place.format(f"lazy   {statement}  # Why."))
    assert lazy == fingerprint(place.format(f"lazy \\\n  {statement}"))


def test_a_lazy_import_leaves_the_symbols_alone():
    rest = b'\ndef f():\n    return """\nlazy import a\n"""\n'
    assert outline("python", b"lazy import a" + rest).symbols == outline("python", b"import a" + rest).symbols
    assert fingerprint('a = """\nlazy import a\n"""') == fingerprint('a = "\\nlazy import a\\n"')


def test_lazy_is_still_a_name():
    assert fingerprint("from lazy import a\nraise lazy from b\n") == fingerprint(
        "from lazy  import a\nraise (lazy) from b\n"
    )
    assert fingerprint("from . lazy import a\n") == fingerprint("from .lazy import a\n")


# Each is followed by a change of meaning.
PYTHON = [
    ("def g[T = int](): pass", "def g[T: int](): pass"),
    ("def g[T = int](): pass", "def g[T, int](): pass"),
    (
        "class A[T: (a, b) = a, *U = *tuple[int], **P = [int]]: pass",
        "class A[T: (a, b) = a, *U = -tuple[int], **P = [int]]: pass",
    ),
    ("type A[T = int, *U = *V] = T", "type A[T = int, *U = V] = T"),
    ("a = {**d for d in e}", "a = {d for d in e}"),
    ("a = {**d for d in e}", "a = {*d for d in e}"),
    ("a = {**(d or {}) for d in e}", "a = {(d or {}) for d in e}"),
    ("a = [*x for x in y]", "a = [x for x in y]"),
    ("a = [*(x or z) for x in y]", "a = [-(x or z) for x in y]"),
    ("f(*[x] for x in y)", "f(-[x] for x in y)"),
    ("a = *[1], 2", "a = -[1], 2"),
    ("a = (1), *[2]", "a = (1), [2]"),
    ("a[*(b or c)]", "a[b or c]"),
    ("def g(*a: *(b or c)): pass", "def g(*a: b or c): pass"),
    ('a = t"{b!r:>{c}}"', 'a = f"{b!r:>{c}}"'),
    ('a = t"{b+c}"', 'a = t"{b + c}"'),
    ('a = f"{b:=^10}"', 'a = f"{b:>^10}"'),
    ("try: pass\nexcept A, B: pass", "try: pass\nexcept A as B: pass"),
    ("try: pass\nexcept* A, B,: pass", "try: pass\nexcept A, B,: pass"),
    ("match a:\n case +1 | {+2: _}: pass", "match a:\n case -1 | {+2: _}: pass"),
    ("if a:\n    é = (b +  # c\n\nd)\n    e", "if a:\n    é = (b +  # c\n\nd)\ne"),
]


@pytest.mark.parametrize(("source", "changed"), PYTHON)
def test_python_parses(source, changed):
    rest = "\ndef last():\n    return [*a], 'é'\n"
    found = outline("python", f"'é'; {{}}\n{source}{rest}".encode())
    assert not parse("python", source.encode()).unread
    first_line = source.count("\n") + 3
    assert found.symbols["last"].spans == ((first_line, first_line + 1),)
    assert found.symbols["last"].fingerprint == outline("python", rest.encode()).symbols["last"].fingerprint
    assert fingerprint(source) == fingerprint(f"# Why.\n{source.replace(' = ', '  =  ')}\n")
    assert fingerprint(source) != fingerprint(changed)


def test_pythons_warnings_are_not_ours(recwarn):
    assert fingerprint("def f[T = int](): return '\\d', 1if a else 2")
    assert not recwarn


@pytest.mark.parametrize(
    ("language", "source", "changed"),
    [
        ("tsx", "x = <p>A & B {c & d}</p>", "x = <p>A | B {c & d}</p>"),
        ("tsx", 'x = <a href="?a=1&b=2">{c && d}</a>', 'x = <a href="?a=1&b=2">{c || d}</a>'),
        ("javascript", "x = <p>Q&A &amp; more</p>", "x = <p>Q|A &amp; more</p>"),
        ("typescript", "x = 1; export type * from 'a'", "x = 1; export * from 'a'"),
    ],
)
def test_jsx_and_typescript_parse(language, source, changed):
    assert not parse(language, source.encode()).unread
    assert fingerprint(source, language) == fingerprint(source.replace("x = ", "x =\n  ") + ";", language)
    assert fingerprint(source, language) != fingerprint(changed, language)
