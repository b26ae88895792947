"""What a source file imports."""

import pytest

from haft.facts.code import trees
from haft.facts.code.imports import ImportsOf
from haft.facts.question import Content
from haft.syntax import parsing


def ask(language, source, *words):
    question, content = ImportsOf(language, words), Content(source if isinstance(source, bytes) else source.encode())
    return question.answer(content) if question.may_apply(content) else None


def shown(found):
    names = f"({' '.join(found.names)})" if found.names else ""
    return "~" * found.is_mention + "".join(f"{each}>" for each in found.inside) + found.module + names


CASES = [
    ("python", "import a.b as c, d", "a.b d"),
    ("python", "from ..a import (b as x,  # no\n c)\nfrom . import *", "..a(b c) .(*)"),
    ("python", "from __future__ import annotations", "__future__(annotations)"),
    ("python", "lazy import a\nlazy from b import c\nlazy  import d", "a b(c) d"),
    ("python", "def f():\n    if x: import a; import b", "a b"),
    ("python", "# import a\n'import b'\n'''\nimport c\n'''\nimportant = 'import'", ""),
    ("python", "import a\nprint 'old'", "a"),
    ("python", "importlib.import_module('a.b')\n__import__('c', fromlist=['d'])", "a.b c(d)"),
    ("python", "importlib.import_module(name)\nimportlib.import_module(f'a.{b}')", ""),
    ("python", "importlib.import_module('..c', 'a.b')\nimportlib.import_module('.d', package=__package__)", "a.c .d"),
    ("javascript", "import a, {b} from 'a'\nimport 'b'\nexport * from \"c\"\nexport {d} from 'd'", "a b c d"),
    ("javascript", "const a = require('a'),\nb = await import(/* c */ `b`); require(c); import(`${d}`)", "a b"),
    ("javascript", "// import 'a'\nx.require('b'); Array.from('c'); `import 'd' ${require('e')}`", "e"),
    ("javascript", r"import a from '\x61' with {type: 'json'}", "a"),
    ("typescript", "import type {A} from 'a'\nimport b = require('b')\nexport type * from 'c'", "a b c"),
    ("typescript", "type A = import('a').A\nlet b: typeof import('b')\nlet c: import('c').C<1>", "a b c"),
    ("typescript", "import defer * as a from 'a'\nlet b: import('b').B[]", "a b"),
    ("typescript", "const a = await f<typeof import('a')>()", "a"),
    ("javascript", "import\n* as a from 'a'\n/* b */ import 'b'\nimport(\n// c\n'c')", "a b c"),
    ("javascript", "import 'a'\nx = `\nimport 'b'\n`", "a"),
    ("javascript", "import 'a'\n/*\nimport 'b'\n*/", "a"),
    ("tsx", "import a from 'a'\nconst b = <p>import 'b' & {require('c')}</p>", "a c"),
    ("go", 'package p\nimport "a"\nimport (\n\t_ "b/c" // "d"\n\t. `e`\n)\nvar s = "import"', "a b/c e"),
    ("rust", "use a::{self, b as x, /* no */ c::{*, d}};\npub use ::e::r#f;", "a a::b a::c::* a::c::d ::e::f"),
    ("rust", "extern crate a as b;\nmod m { mod n { use super::c; } }", "a m>n>super::c"),
    (
        "rust",
        '#[a::b]\nfn f() { c::d::<E>(); m!(crate::g::h(), "i::j"); Vec::new(); } // k::l',
        "~a::b ~c::d ~crate::g::h",
    ),
    ("rust", "cfg_if! { use a::{b, c}; }\nmacro_rules! m { () => { $crate::d::e() } }", "a::b a::c ~crate::d::e"),
    ("rust", "/// use a::b;\nfn f() -> impl A + use<> { <T as U>::v::w() }", ""),
    ("java", "package p.q;\nimport a.b.C;\nimport static a.D.e;\nimport f.*;", "a.b.C a.D.e f.*"),
    ("java", 'class A { a.b.C c = new d.E("f.G"); void h() { i.j.k(); l.M.n(); } }', "~a.b.C ~d.E ~l.M.n"),
    ("c", '#include <a/b.h>\n # include "c.h" // d\n/*\n#include <e.h>\n*/\nnot C at all {', "a/b.h c.h"),
    ("cpp", 'import std;\nauto s = R"(\n#include <a>\n)";\n#if 0\n#include <b>\n#endif', "std b"),
    ("csharp", "global using A.B;\nusing static C.D;\nusing E = global::F.G<int>;\n// using H;", "A.B C.D F.G"),
    ("csharp", "#if X\nusing A;\n#else\nusing B;\n#endif\nusing var c = D();\nusing (e) {}\nusing F g = h;", "A B"),
    ("ruby", "require 'a'\nrequire_relative 'b'\nload('c.rb')\nautoload :D, 'd'", "a ./b c.rb d"),
    ("ruby", "# require 'a'\nYAML.load('b')\nparams.require('c')\nrequire \"d/#{e}\"", ""),
]


@pytest.mark.parametrize(("language", "source", "expected"), CASES)
def test_imports_are_found_wherever_they_stand(language, source, expected):
    answer = ask(language, source + "\n")
    assert " ".join(map(shown, answer.found if answer else ())) == expected
    assert not answer or answer.unread_line is None
    for found in answer.found if answer and language.endswith(("script", "tsx")) and "\\x" not in source else ():
        assert ask(language, source + "\n", found.module) == answer


@pytest.mark.parametrize(
    ("language", "source"), [("java", "package a.b;"), ("csharp", "namespace a.b;"), ("java", "@A package a.b;")]
)
def test_the_package_is_given(language, source):
    assert ask(language, source).package == "a.b"


def test_a_file_with_none_of_the_words_has_no_answer():
    assert ask("python", "import a", "b", "c") is None
    assert [each.line for each in ask("python", "import a\r\n\r\nimport c", "b", "c").found] == [1, 3]


@pytest.mark.parametrize(
    ("language", "source", "line"),
    [
        ("python", "import json\ndef f():\n    import requests\n    x = = 1\n", 3),
        ("python", "import requests\ndef f():\n    import json\n    x = = 1\n", None),
        ("python", "def f():\n    # import requests\n    requests = = 1\n", None),
        ("python", "x = 1\n<<<<<<< ours\nimport requests\n=======\n>>>>>>> theirs\n", 2),
        ("typescript", "import 'a'\nfunction f() {\n  require('requests') = = 1\n}\n", 3),
        ("typescript", "import 'requests'\nfunction f() {\n  Array.from(requests) = = 1\n}\n", None),
        ("rust", "fn f() {\n  requests::get() = = 1\n}\n", 2),
        ("java", "class A {\n  void f() { requests.Get.x() = = 1; }\n}\n", 2),
    ],
)
def test_code_that_does_not_parse_is_a_doubt_only_if_it_may_hold_the_import(language, source, line):
    answer = ask(language, source, "requests")
    assert (answer and answer.unread_line) == line


@pytest.mark.parametrize(
    "source",
    [
        b"x = '\0'\nimport requests\n",
        "x = 'é'\nimport requests\n".encode("latin-1"),
        "# coding: shift_jis\nx = '表'; import requests\n".encode("shift_jis"),
        b"# coding: utf-7\nimport +AHI-equests\n",
        *("x = 1\nimport requests\n".encode(wide) for wide in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    ],
)
def test_no_encoding_hides_an_import(source):
    assert [(each.line, each.module) for each in ask("python", source, "requests").found] == [(2, "requests")]


def test_a_video_is_no_typescript():
    assert ask("typescript", bytes(range(256)) * 9 + b"import 'a'", "a") is None


def test_a_file_that_is_too_large_to_parse_is_a_doubt(monkeypatch):
    monkeypatch.setattr(trees, "LARGEST", 10)
    monkeypatch.setattr(parsing, "_REPORTS_IF_SPARSE", 10)
    assert ask("javascript", "let b\nimport 'a'\n" + "c()\n" * 1000, "a").unread_line == 2
    assert ask("javascript", f"b = '{'c()' * 1000}'\nimport 'a'\n", "a").unread_line is None
