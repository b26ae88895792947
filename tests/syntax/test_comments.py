"""Which comments and docstrings count."""

import pytest

from haft.syntax.outline import outline

CODE = {
    "python": "def f():\n    return 1\n",
    "ruby": "def f\n  1\nend\n",
    "javascript": "function f() {}\n",
    "go": "func f() {}\n",
    "rust": "fn f() {}\n",
    "c": "int f(void);\n",
}

# In each, the edit turns `one` into `two`. Most of the tools are in no table.
INSTRUCTIONS = [
    ("python", "# MAGIC DELETE FROM t WHERE one"),
    ("python", "# MAGIC select one"),
    ("python", "# OTHER DELETE FROM t WHERE a = one"),
    ("python", "# OTHER select a\n# OTHER from one"),
    ("python", "#SBATCH --partition one"),
    ("python", "# PBS -q one"),
    ("python", "#$ -N one"),
    ("python", "#| label: one"),
    ("python", "# %% one"),
    ("python", "# renovate: datasource=one depName=a"),
    ("python", "# checkov:skip=one"),
    ("python", "# sourcery skip: one"),
    ("python", "# skipcq: one"),
    ("python", "# language=one"),
    ("python", "# -*- mode: one -*-"),
    ("ruby", "# :one:"),
    ("ruby", "# strictness: one"),
    ("javascript", "//= require one"),
    ("javascript", "/*\n *= require one\n */"),
    ("javascript", "// @inject one"),
    ("javascript", "/**\n * Prose.\n * @openapi\n * /one:\n */"),
    ("javascript", "/*:: type A = one */"),
    ("javascript", "// dprint-ignore one"),
    ("javascript", "// Stryker disable next-line one"),
    ("javascript", "// #if one"),
    ("go", "// @Router /one [get]"),
    ("go", "// swagger:route GET /one"),
    ("rust", "//> using one"),
    ("rust", "/// ```\n/// one();\n/// ```"),
    ("c", "// VERIFY: %cc one %s"),
    ("c", "/* splint:ignore one */"),
]
PROSE = [
    ("python", "# This is one."),
    ("python", "#one more thing"),
    ("python", "# TODO: one\n# TODO: more"),
    ("python", "# NOTE: see one"),
    ("python", "# FIXME(a): one"),
    ("python", "# HTTP requests take one second"),
    ("python", "# DO NOT change one"),
    ("python", "# a = one(b)"),
    ("python", "# https://example.com/one"),
    ("python", "## The one part"),
    ("python", "# ---- one ----"),
    ("python", "# - one item"),
    ("python", "# We ignore all of one kind"),
    ("python", "# Returns: one"),
    ("javascript", "/**\n * Gives one.\n * @param {string} a one\n * @returns one\n */"),
    ("javascript", "// ===== one ====="),
    ("javascript", "//#region one"),
    ("javascript", "// re-enable one"),
    ("go", "// Deprecated: use one."),
    ("rust", "/// Gives one.\n/// ```\n/// a();\n/// ```\n/// And one."),
    ("rust", "// SAFETY: there is only one."),
    ("c", "/* SPDX-License-Identifier: one */"),
    ("c", "//#include <one.h>"),
]


def is_cosmetic(language, one, other):
    before, after = outline(language, one.encode()), outline(language, other.encode())
    for_the_file = before.fingerprint == after.fingerprint
    if "f" in before.symbols:
        assert for_the_file == (before.symbols["f"].fingerprint == after.symbols["f"].fingerprint)
    return for_the_file


@pytest.mark.parametrize(("language", "comment"), INSTRUCTIONS)
def test_a_comment_that_reads_like_an_instruction_counts(language, comment):
    source = f"{comment}\n{CODE[language]}"
    assert not is_cosmetic(language, source, source.replace("one", "two"))
    assert not is_cosmetic(language, source, CODE[language])


@pytest.mark.parametrize(("language", "comment"), PROSE)
def test_prose_does_not(language, comment):
    source = f"{comment}\n{CODE[language]}"
    assert is_cosmetic(language, source, source.replace("one", "two"))


def test_a_space_switches_off_a_word_in_capitals():
    assert not is_cosmetic("python", "#SBATCH --exclusive\n", "# SBATCH --exclusive\n")


@pytest.mark.parametrize(
    ("language", "source", "reader"),
    [
        ("python", '"""Usage: one."""\nparse(%s)\n', "__doc__"),
        ("python", 'def f():\n    """Takes one."""\nshow(%s)\n', "f.__doc__"),
        ("python", 'def f():\n    """Takes one."""\nshow(%s)\n', "inspect.getdoc(f)"),
        ("python", 'class f:\n    """Takes one."""\n    def g(self): return %s\n', "type(self).__doc__"),
        ("python", 'import %s\ndef p_sum(p):\n    "sum : one"\n', "ply.yacc"),
        ("python", 'def f():\n    """Adds.\n\n    %s f()\n    one\n    """\n', ">>>"),
        ("rust", "/// Takes one.\n#[derive(Debug, %s)]\nstruct f;\n", "Parser"),
        ("rust", "#[derive(%s)]\nstruct f {\n    /// Takes one.\n    a: u8,\n}\n", "clap::Args"),
    ],
)
def test_documentation_counts_where_the_program_reads_it(language, source, reader):
    for word, expected in ((reader, False), ("Clone", True)):
        assert is_cosmetic(language, source % word, (source % word).replace(" one", " two")) == expected


def test_a_macro_that_the_file_defines_may_read_its_arguments_text():
    call = "\nchar *f = NAME(a%s+ b);\n"
    for macros, expected in (("#define STR(x) #x\n#define NAME(x) STR(x)", False), ("#define NAME(x) x ## y", True)):
        assert is_cosmetic("c", macros + call % "", macros + call % " ") == expected
    call = "\nfn f() { info!(a%s); }\n"
    for macros, expected in (("macro_rules! info { ($a:tt) => {} }", False), ("", True)):
        assert is_cosmetic("rust", macros + call % "", macros + call % ",") == expected
