"""A statement that does not parse is compared by its text, and the rest of the file is not."""

import random

import pytest

from haft.syntax.outline import outline, outline_or_error, parse
from tests.syntax.test_outline import source_of
from tests.syntax.test_symbols import SOURCES

# Around a `%s`, a definition of `first` and one of `last`.
AROUND = {
    "python": "def first(): return 1\n%s\ndef last(): return 2\n",
    "javascript": "function first() { return 1 }\n%s\nconst last = () => { return 2 }\n",
    "go": "package a\nfunc first() { return 1 }\n%s\nfunc last() { return 2 }\n",
    "rust": "fn first() { return 1 }\n%s\nfn last() { return 2 }\n",
    "c": "int first(void) { return 1; }\n%s\nint last(void) { return 2; }\n",
    "java": "class first { int a() { return 1; } }\n%s\nclass last { int a() { return 2; } }\n",
    "ruby": "def first\n  return 1\nend\n%s\ndef last\n  return 2\nend\n",
}
AROUND |= dict.fromkeys(("typescript", "tsx"), AROUND["javascript"])
AROUND |= dict.fromkeys(("cpp", "header"), AROUND["c"]) | {"csharp": AROUND["java"]}

# Each holds one `7` in the symbol that is named. A sibling `ok` holds an `8`.
BROKEN = [
    ("python", "f", "def f(:\n    return 7"),
    ("python", "f", "@a\ndef f():\n    print 'a'\n\n    return 7"),
    ("python", "A.f", "class A:\n    def f(self):\n        a b\n        return 7\n    def ok(self): return 8"),
    ("python", "A", "class A(B C, 7):\n    def ok(self): return 8"),
    ("python", "f", "if a:\n    def f(): a b; 7\nelse:\n    ok = 8"),
    ("python", "X", "X = a ? b : 7"),
    ("python", "X", "X = {}\nX[a b] = 7"),
    ("javascript", "f", "function f() {\n  a |> b(%);\n  return `}${ {a: 7} }` + /[}]/\n}"),
    ("javascript", "f", "export const f = a |> 7"),
    ("javascript", "A.f", "class A {\n  f() { a b; 7 }\n  ok() { return 8 }\n}"),
    ("javascript", "api.f", "const api = {\n  f() { a b; 7 },\n  ok() { return 8 },\n}"),
    ("typescript", "f", "async function f() {\n  await sql<Row[]>`a`;\n  return 7\n}"),
    ("typescript", "A", "interface A<in T extends 7> {\n  ok: 8\n}"),
    ("typescript", "A.f", "class A {\n  @a()\n  f(a b) { 7 }\n  @a()\n  ok = 8\n}"),
    ("tsx", "f", "const f = () => (\n  <p>Don't see https://a.b { a b } 7</p>\n)"),
    ("go", "f", "func f() *int {\n\ta := new(42)\n\treturn g(a, 7)\n}"),
    ("go", "A.f", "func (a *A) f[T any](b T) int {\n\treturn 7\n}"),
    ("go", "f", "var (\n\tf = new(7)\n\tok = 8\n)"),
    ("rust", "A.f", "impl A {\n    #[a]\n    fn f<'a>() { a b; '}'; 7 }\n    fn ok() { return 8 }\n}"),
    ("java", "A.A", "class A {\n  A(int a) { check(a); super(7); }\n  int ok() { return 8; }\n}"),
    ("java", "A.f", "enum A {\n  B;\n  int f = a b 7;\n  int ok() { return 8; }\n}"),
    ("csharp", "A.f", 'namespace N {\nclass A {\n  int f() { a b c @"}"; 7; }\n  int ok() { return 8; }\n}\n}'),
    ("ruby", "A.f", "class A\n  def f\n    a b c ]\n    7\n  end\n\n  def ok\n    return 8\n  end\nend"),
    ("c", "f", "EXPORT int CALL f(int a UNUSED) { return 7; }"),
    ("c", "f", "void f(void) {\n  each(a, b) { g(struct c, 7); }\n}"),
    ("c", "f", "int f(a) int a; { a b c d; return 7; }"),
    ("c", "f", "void f(void) {\n#if A\n  if (a) {\n#else\n  if (7) {\n#endif\n  }\n}"),
    ("c", "f", "#if A == 7\nint f(int a) {\n#else\nint f(long a) {\n#endif\n  return 0;\n}"),
    ("c", "f", "int f(int a) {\n#if A\n  return 0; }\n#else\n  return 7; }\n#endif"),
    ("c", "f", "typedef int (CALL *f)(int a[7]);"),
    ("header", "f", '#ifdef __cplusplus\nextern "C" {\n#endif\nAPI int f(int a[7]);\nint ok = 8;\n#ifdef B\n}\n#endif'),
    ("cpp", "A", "class API A : public B<7> {\n  Q_OBJECT\npublic:\n  int ok() { return 8; }\n};"),
    ("cpp", "A", "class API A {\n  int a = 7;\n  int ok() { return 8; }\n};"),
    ("cpp", "n.A.f", "namespace n {\nstruct A {\n  int f GUARDED_BY(m[7]);\n  int ok = 8;\n};\n}"),
    ("cpp", "A.operator==", "API bool A::operator==(A a) const NOTHROW { return 7; }"),
]


def fingerprints(language, source):
    found = outline(language, source.encode())
    return {"": found.fingerprint} | {name: symbol.fingerprint for name, symbol in found.symbols.items()}


def changed(language, source, old, new):
    assert source.count(old) == 1
    before, after = fingerprints(language, source), fingerprints(language, source.replace(old, new))
    assert before.keys() == after.keys()
    return {name for name in before if before[name] != after[name]}


@pytest.mark.parametrize(("language", "name", "broken"), BROKEN)
def test_an_error_stays_in_its_definition(language, name, broken):
    source = AROUND[language] % broken
    assert parse(language, source.encode()).unread
    assert outline_or_error(language, source.encode())[1] is None
    with_it, without_it = fingerprints(language, source), fingerprints(language, AROUND[language] % "")
    assert [with_it[other] for other in ("first", "last")] == [without_it[other] for other in ("first", "last")]

    edited = changed(language, source, "7", "9")
    assert {"", name} <= edited
    assert not any(other.endswith(("first", "last", "ok")) for other in edited)
    for digit in "128" if "8" in source else "12":
        assert changed(language, source, f" {digit}", f"  {digit}") == set()
        assert changed(language, source, f" {digit}", " 9") > {""}


@pytest.mark.parametrize(("language", "name", "broken"), BROKEN)
def test_its_lines_are_known(language, name, broken):
    source = AROUND[language] % broken
    symbols = outline(language, source.encode()).symbols
    assert symbols["last"].spans[0][1] == source.count("\n")
    if "#" not in broken:
        line = source.count("\n", 0, source.index("7")) + 1
        assert any(first <= line <= last for first, last in symbols[name].spans)


def test_a_broken_definition_is_compared_by_all_its_text():
    source = AROUND["c"] % "API int CALL f(void) { return g(a, 7); }"
    assert changed("c", source, "a, 7", "a,  7") == {"", "f"}


def test_a_statement_with_no_name_keeps_its_place():
    one, other = "import module java.base;\n", "import a.B;\n"
    rest = "class A {}\n"
    before, after = fingerprints("java", one + other + rest), fingerprints("java", other + one + rest)
    assert before[""] != after[""]
    assert before["A"] == after["A"] == fingerprints("java", rest)["A"]


@pytest.mark.parametrize(
    ("language", "source", "line"),
    [
        ("python", "a = 1\nb = '''\nc = 2\n", 2),
        ("python", "a = 1\n  b = 2\n", 2),
        ("python", "class A:\n    def f(): pass\n      def g(): pass\n", 3),
        ("javascript", "a()\nb = `\nc()\n", 2),
        ("go", "package a\n\nfunc f() {\n\nfunc g() {}\n", 3),
        ("c", "int a;\n/* b\nint c;\n", 2),
        ("c", "int a;\n#if B\nint c;\n", 2),
        ("ruby", "a = 1\ndef f\n  b\n\ndef g\nend\n", 2),
    ],
)
def test_an_error_whose_end_cannot_be_told_has_a_line(language, source, line):
    assert outline(language, source.encode()) is None
    assert outline_or_error(language, source.encode())[1] == line


@pytest.mark.parametrize("language", SOURCES)
def test_in_a_damaged_file_every_word_still_counts(language):
    chance, source = random.Random(2), source_of(language)
    compared = 0
    for _ in range(25):
        at = chance.choice([at for at in range(len(source)) if source[at] == ord(" ") and source[at - 1] > ord(" ")])
        damaged = source[:at] + chance.choice([b" a b ", b" ( ", b" ) ", b" ?? ", b" = = "]) + source[at:]
        if before := outline(language, damaged):
            for at in (at for at in range(len(damaged)) if damaged[at] == ord("1")):
                line = damaged[damaged.rfind(b"\n", 0, at) + 1 : at]
                after = outline(language, damaged[:at] + b"2" + damaged[at + 1 :])
                if after and b"# " not in line and b"//" not in line:
                    compared += 1
                    assert after.fingerprint != before.fingerprint, damaged
    assert compared > 15
