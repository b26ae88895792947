"""Changes of layout that a grammar overlooks, though the language refuses the result or reads it in another way."""

import pytest

from haft.syntax.outline import outline

# Each section gives its language, and the definition of `f` to put around both sides of each pair.
PAIRS = {
    ("javascript", "function* f() {\n%s\n}\n"): [
        ("return (\n [a, b]\n);", "return\n [a, b];"),
        ("return (\n <div>a</div>\n);", "return\n <div>a</div>;"),
        ("yield (\n [a, b]\n);", "yield\n [a, b];"),
        ("return (\n `a`\n);", "return // Why.\n `a`;"),
        ("throw (\n a\n);", "throw\n a;"),
        ("x = async (a) => b;", "x = async\n(a) => b;"),
        ("x = (a) => b;", "x = (a)\n=> b;"),
        ("x = a || (() => b);", "x = a || () => b;"),
        ("x = (-a) ** b;", "x = -a ** b;"),
        ("(function () {})();", "function () {}();"),
        ("g(a);", "g(, a);"),
        ("[...a] = b;", "[...a,] = b;"),
        ("class A { get;\nb() {} }", "class A { get\nb() {} }"),
        ("x = 'A';", "x = '\\101';"),
    ],
    ("tsx", "function f() {\n%s\n}\n"): [
        ("return (\n <div>a</div>\n);", "return\n <div>a</div>;"),
        ("x = a as B;", "x = a\nas B;"),
        ("let a: B[];", "let a: B\n[];"),
        ("abstract class A {}", "abstract\nclass A {}"),
    ],
    ("python", "def f():\n%s\n"): [
        ("    a()\n    b()", "    a()\n      b()"),
        ("    return (a and\n        b)", "    return a and\n        b"),
        ("    if a:\n        b()\n    c()", "    if a:\n        b()\n   c()"),
        ("    if a:\n        b()\n        c()", "    if a:\n        b()\n\tc()"),
        ("    a = (b := c)", "    a = b := c"),
        ("    g((a for a in b), c)", "    g(a for a in b, c)"),
        ("    from a import (b,)", "    from a import b,"),
        ("    a = 10", "    a = 1_0_"),
        ("    'Why.'", "    # Why."),
        ("    try: a\n    except (A, B) as e: b", "    try: a\n    except A, B as e: b"),
    ],
    ("go", "package a\nfunc f() {\n%s\n}\n"): [
        ("g(\na,\n)", "g(\na\n)"),
        ("x = a +\nb", "x = a\n+ b"),
        ("if a {\n} else {\n}", "if a {\n}\nelse {\n}"),
        ("if a {\n}", "if a\n{\n}"),
        ("return a", "return /*\n*/ a"),
        ("if a == (T{}) {\n}", "if a == T{} {\n}"),
        ("defer g()", "defer (g())"),
        ('x = "\'"', 'x = "\\\'"'),
    ],
    ("ruby", "def f\n%s\nend\n"): [
        ("g(a,\nb)", "g(a\n, b)"),
        ("a +\nb", "a\n+ b"),
        ("return a", "return\na"),
        ("a ? b.c : D.e", "a ? b.c :D.e"),
        ("defined?(a) && b", "defined? (a) && b"),
    ],
    ("c", "void f(void) {\n%s\n}\n"): [
        ("// a\nb();", "// a \\ \nb();"),
        ("// a\nb();", "// a ??/\nb();"),
        ("/* a */ b(); /* c */", "/* a */ b(); /* c *\\\n/ d(); /* */"),
        ("a();\n#define B 1\n", "a(); #define B 1\n"),
        ("#ifdef A\nb();\n#endif", "#ifdef A b();\n#endif"),
        ("#if A\n#endif\nb();", "#if A\n#endif b();"),
        ("#if A && B\nc();\n#endif", "#if A &&\nB\nc();\n#endif"),
    ],
    ("rust", "fn f() {\n%s\n}\n"): [
        ("let x = (a < b) == c;", "let x = a < b == c;"),
        ("if (a == S { b }) {}", "if a == S { b } {}"),
        ("a(); // Why.", "a(); /// Why."),
        ("a();\n// Why.\nb();", "a();\n//! Why.\nb();"),
        ("g();", "g(,);"),
        ("impl A { type B = u8; }", "impl A { type B = u8;; }"),
        ("let A = (b && c) else { d };", "let A = b && c else { d };"),
        ("'a: loop {}", "' a: loop {}"),
    ],
    ("java", "class f { void g() {\n%s\n} }\n"): [
        ("a();", "(a());"),
        ("String.valueOf(a);", "(String).valueOf(a);"),
        ("return;", "return;;"),
        ("r = () -> a();", "r = () -> (a());"),
        ("switch (a) { case B: }", "switch (a) { case (B): }"),
        ('x = "a\\nb";', 'x = "a\nb";'),
        ("// C:/users", "// C:\\users"),
    ],
    ("csharp", "class f { void G() {\n%s\n} }\n"): [
        ("A();", "(A());"),
        ("r = () => A();", "r = () => (A());"),
        ("A();\n#if B\nC();\n#endif", "A(); #if B\nC();\n#endif"),
    ],
}


@pytest.mark.parametrize(
    ("language", "good", "bad"),
    [
        pytest.param(language, frame % good, frame % bad, id=f"{language}-{bad}")
        for (language, frame), pairs in PAIRS.items()
        for good, bad in pairs
    ],
)
def test_it_is_material_for_the_file_and_for_the_symbol(language, good, bad):
    before, after = outline(language, good.encode()), outline(language, bad.encode())
    assert "f" in before.symbols
    if after:
        assert after.fingerprint != before.fingerprint
        assert after.symbols["f"].fingerprint != before.symbols["f"].fingerprint


def test_an_encoding_cannot_hide_code_in_a_comment():
    assert outline("python", b"# coding: utf-7\n# a +AAo-b()\n") is None


def test_the_parentheses_around_exceptions_are_cosmetic():
    frame = b"try:\n    a\nexcept%b:\n    b\n"
    for star in (b"", b"*"):
        before, after = (outline("python", frame % (star + types)) for types in (b" (A, B)", b" A, B"))
        assert before.fingerprint == after.fingerprint
