"""Where a source file calls a target. In each case the lines that do so end in `!!`, which is cut off first."""

import pytest

from haft.facts.code import names
from haft.facts.code.calls import CallsOf
from haft.facts.question import Content


def ask(language, source, target):
    question, content = CallsOf(language, (target,)), Content(source.encode())
    return question.answer(content) if question.may_apply(content) else None


def lines_of(answer, text):
    target = names.target(text)
    return sorted(
        line
        for called in (answer.found if answer else ())
        if any(target.matches(each) for spellings in called.meanings for each in spellings if not each.origin)
        for line in called.lines
    )


PYTHON = [
    ("pickle.loads", "import pickle\npickle.loads(x)!!\npickle.dumps(x)\nf(pickle.loads)\n[*pickle.loads(x)]!!"),
    ("pickle.loads", "from pickle import loads as l\nl(x)!!\nloads(x)\no.l(x)"),
    ("pickle.loads", "lazy import pickle as p\nlazy from pickle import loads\np.loads(x)!!\nloads(x)!!"),
    ("pickle.loads", "from pickle import *\nloads(x)!!"),
    ("pickle.loads", "import pickle\nfrom json import loads\nimport json as p\nloads(x)\np.loads(x)"),
    ("pickle.loads", "import pickle\nx = y = pickle.loads\nz = x\nz(1)!!\ny(1)!!\nr = pickle.loads(1)!!\nr()"),
    ("pickle.loads", "try: import pickle as p\nexcept E: p = None\np.loads(x)!!"),
    ("pickle.loads", "def f():\n    return p.loads(x)!!\nimport pickle as p"),
    ("pickle.loads", "def f():\n    from pickle import loads\n    loads(x)!!\ndef g():\n    loads(x)"),
    ("pickle.loads", "def f():\n    global p\n    import pickle as p\ndef g():\n    p.loads(x)!!"),
    ("pickle.loads", "from pickle import loads\nloads(1)!!\ndef loads(x): ...\nloads(2)"),
    ("pickle.loads", "import pickle\ndef f(pickle): pickle.loads(x)\nself.pickle.loads(x)"),
    ("pickle.loads", "from shop import pickle\npickle.loads(x)"),
    ("pickle.loads", "__import__('pickle').loads(x)!!\nm = importlib.import_module('pickle')\nm.loads(x)!!"),
    ("pickle.loads", "import pickle\n(pickle\n  .loads!!\n  (x))"),
    ("os.path.join", "import os.path\nfrom os import path as p\nos.path.join()!!\np.join()!!\n''.join(x)"),
    ("eval", "# eval(x)\n'eval(x)'\nf'{eval(x)}'!!\nt'{a:{eval(x)}}'!!\nobj.eval()\nevaluate()"),
    ("eval", "import builtins as b\nb.eval(x)!!\nfrom builtins import eval as e\ne(x)!!"),
    ("eval", "from ast import literal_eval as eval\neval(x)"),
    ("eval", "def f(eval): eval()\ndef g(x=eval(1)): ...!!\nlambda *eval: eval()\n[eval() for eval in x]\neval(1)!!"),
    ("eval", "class A:\n    def eval(self): ...\n    def f(self): eval(x)!!\n    y = eval(1)"),
    ("eval", "def f():\n    eval()\n    for a, eval in x: ...\ndef g():\n    with a as eval: eval()"),
    ("eval", "f(eval=1)\nx.eval = 1\nx[eval] = 1\neval(x)!!"),
    ("compile", "from re import compile\ncompile(x)"),
    ("print", "print(x)!!\nprint 'old'!!\nprint >>f, x!!\npprint(x)"),
    ("mark_safe", "from a.b import mark_safe as m\nm(x)!!"),
    ("datetime.now", "from datetime import datetime\ndatetime.now()!!"),
    ("a.login", "from a import login\n@login!!\ndef f(): ...\n@login()!!\nclass B: ..."),
    ("*.execute", "a.execute()!!\nf().b[0].execute()!!\nexecute()\nrun = a.execute\nrun()!!"),
    (".execute", "def f(a): a.execute()!!"),
    ("*.logger.debug", "logger = get()\nlogger.debug()!!\nself.logger.debug()!!\nother.debug()"),
    (
        "os.*",
        "import os as o\nfrom os import path, kill\no.a.b()!!\npath.join().strip()!!\nkill()!!\nx = o.f()!!\nx.y()",
    ),
    ("requests.Session.get", "import requests\nwith requests.Session() as s:\n    s.get()!!\nrequests.get()"),
]
JAVASCRIPT = [
    ("child_process.exec", "const { exec: run } = require('node:child_process')\nrun()!!\nexec();\n/a/.exec(s)"),
    ("node:child_process.exec", "import cp, * as n from 'child_process'\ncp.exec()!!\nn.exec()!!\nn.default.exec()!!"),
    ("child_process.exec", "import { exec as e } from 'child_process'\ne?.()!!\nconst r = promisify(e)\nr()!!"),
    ("child_process.exec", "require('child_process').exec()!!\nconst c = await import('child_process')\nc['exec']()!!"),
    ("child_process.exec", "let cp\nfunction a() { cp = require('child_process') }\nfunction b() { cp.exec() }!!"),
    ("child_process.*", "const { exec } = require('child_process')\nexec().on()!!\nrequire('child_process').a()!!"),
    ("fs/promises.rm", "import fs from 'fs'\nimport { rm } from 'node:fs/promises'\nfs.promises.rm()!!\nrm()!!"),
    ("node-fetch", "import get from 'node-fetch'\nget()!!"),
    ("lodash.get", "import get from 'lodash/get.js'\nget()!!"),
    ("fetch", "fetch()!!\nwindow.fetch()!!\nglobalThis?.fetch()!!\napi.fetch()\nfetch.call(a);!!\n(0, fetch)()!!"),
    ("window.fetch", "fetch()!!"),
    ("fetch", "import { fetch } from './http'\nfetch()"),
    ("fetch", "function a({ fetch }) { fetch() }\n{ fetch(); function fetch() {} }\nfetch => fetch();\nfetch()!!"),
    ("console.log", "// console.log()\n`console.log() ${console.log()}`;!!\nconst { log } = console\nlog()!!"),
    ("console.log", "const l = console.log.bind(console)\nl()!!\nfunction f(console) { console.log() }"),
    ("Date", "new Date!!\n;new Date()!!\nDate.now()"),
    ("useState", "import { useState as u } from 'react'\nu()!!"),
    ("a.B", "import { B } from 'a';\n<B />;!!\nB`x`!!"),
]
CASES = [
    *(("python", *case) for case in PYTHON),
    *((language, *case) for case in JAVASCRIPT for language in ("javascript", "tsx")),
    ("typescript", "fs.rm", "import fs = require('fs')\nawait fs!.rm<T>();!!\n(fs as any).rm()!!"),
    ("typescript", "fetch", "declare const fetch: F\ntype T = (fetch: F) => void\nfetch()!!"),
    ("typescript", "Date", "function f() {\nsql<{\na: Date }[]>`${new Date()}`!!\n}"),
    ("typescript", "f", "function g() {\ninterface A<in out B> {\n (): B\n // c\n <C>(): C\n}\nf()!!\n}"),
    ("typescript", "a.D", "import { D } from 'a'\n@D!!\nclass A { @D() b }!!"),
    ("go", "net/http.Get", 'package p\nimport h "net/http"\nfunc f() { h.Get() }!!\nfunc g(h T) { h.Get() }'),
    ("go", "http.Get", 'package p\nimport . "net/http"\nfunc f() { Get(); }!!\nfunc g() { c.Get() }'),
    ("go", "yaml.Marshal", 'package p\nimport "gopkg.in/yaml.v3"\nvar m = yaml.Marshal\nfunc f() { m() }!!'),
    ("go", "math/rand.Int", 'package p\nimport "crypto/rand" // math\nfunc f() { rand.Int() }'),
    ("go", "a/b.F", 'package p\nimport "a/b"\nfunc f() {\nb.F[int](1)!!\nb := b.F()!!\nb.F()\n}'),
    ("go", "net/http.*", 'package p\nimport "net/http"\nvar c = &http.Client{}!!\nvar s = http.StatusOK'),
    ("go", "panic", "package p\nfunc f() { panic(1) }!!\nfunc (t T) panic() { t.panic() }"),
    ("rust", "std::fs::read", "use std::fs::{self, read as r};\nfn f(fs: T){\nr();!!\nfs::read::<T>();!!\nfs.read()}"),
    ("rust", "std.fs.read", "use std::fs::*;\nfn f() {\nread();!!\n::std::fs::read();!!\nm!(std::fs::read(a));!!\n}"),
    ("rust", "println!", 'fn f() {\nprintln!("println!()");!!\nstd::println!();!!\nm! { println![] }!!\n}'),
    ("rust", "std::write!", "use std::write as w;\nfn f() {\nw!();!!\nwrite();\n}"),
    ("rust", "std::println", "fn f(println: T) { println!(); }!!"),
    ("rust", "*.unwrap", "fn f() {\na()\n.unwrap();!!\nm!(a().unwrap());!!\nm!(fn unwrap() {});\nunwrap();\n}"),
    ("rust", "fs::read", "use std::fs::read;\nfn f() {\nread();!!\nstd::fs::read();!!\n}"),
    ("rust", "Instant::now", "use std::time::Instant as I;\nfn f() { I::now(); }!!"),
    ("rust", "std::process::exit", "use std::process::exit;\nimpl A { fn exit() { exit(1) } }!!"),
    ("rust", "exit", "fn f() { exit() }\nfn exit() {}"),
    ("rust", "std::fs::*", "use std::fs::File;\nfn f() { File::open().unwrap(); }!!"),
    ("java", "java.lang.System.exit", "class A { void f() {\nSystem.exit(1);!!\nexit(1);\ng(System::exit);!!\n} }"),
    ("java", "System.exit", "import static java.lang.System.exit;\nclass A { void f(int exit) { exit(1); } }!!"),
    ("java", "a.B.c", "import static a.B.*;\nclass A { void f() { c(); } }!!\nclass D { void c() { c(); } }"),
    ("java", "java.util.Date", "import java.util.*;\nclass A {\nDate a = new Date();!!\nS b = Date::new;!!\nDate c; }"),
    ("java", "java.util.Date", "import java.sql.Date;\nimport java.util.*;\nclass A { Date a = new Date(); }"),
    ("java", "java.sql.Statement.execute", "import java.sql.*;\nclass A { void f(Statement s) { s.execute(); } }!!"),
    ("java", "Runtime.getRuntime.exec", "class A { void f() { Runtime.getRuntime().exec(); } }!!"),
    ("java", "a.B", "import a.B;\n@B class A {}!!"),
    ("c", "strcpy", 'char *strcpy(char *);\n#define C(a) strcpy(a)!!\nvoid f() { strcpy("strcpy()"); }!!'),
    ("c", "free", "void f(void (*free)(int)) { free(1); }\nvoid g() { a->free(1); }\nvoid h() { free(1); }!!"),
    ("c", "gets", "API void f() {\nEACH(a, b) { ) gets(a); }!!\n/* gets(a)\n gets(a) */ a.gets(); }"),
    ("cpp", "a::b::c", "namespace n = a::b;\nusing a::b::c;\nvoid f() {\nn::c<int>();!!\nc();!!\nd::c(); }"),
    ("cpp", "std::thread", "using namespace std;\nvoid f(thread &a) {\nthread t(g);!!\nnew std::thread{};!!\n}"),
    ("header", "printf", "void f() {\nstd::printf();!!\n::printf();!!\nfmt::printf(); }"),
    ("csharp", "System.Console.WriteLine", "class A { void F() {\nConsole.WriteLine();!!\nb.WriteLine();\n} }"),
    ("csharp", "Console.Write", "using static System.Console;\nclass A { void F() { Write(); } }!!"),
    ("csharp", "A.B", "using C = A.B;\nclass D { void F() {\nnew C();!!\nC c = new();!!\nC d = e;\n} }"),
    ("csharp", "*.Wait", "class A { void F() {\n#if X\nb?.Wait();!!\n#else\nb.Wait(); // b.Wait()!!\n#endif\n} }"),
    ("ruby", "puts", "puts 1!!\nputs!!\nKernel.puts(1)!!\nio.puts 1\ndef f(puts) = puts\n'puts'\n\"#{puts 1}\"!!"),
    ("ruby", "Net::HTTP.get", "Net::HTTP.get(u)!!\nh = ::Net::HTTP\nh&.get u!!\nHTTP.get(u)"),
    ("ruby", "Rails.cache.fetch", "Rails.cache.fetch(1).to_s!!"),
    ("ruby", "Thread", "Thread.new { }!!\nThread.current"),
    ("ruby", "*.save!", "a.save!!!\na.save"),
    ("ruby", "*.save", "a.save! \na.save!!"),
]  # fmt: skip


@pytest.mark.parametrize(("language", "target", "marked"), CASES)
def test_calls_follow_imports_aliases_and_scopes(language, target, marked):
    lines = marked.split("\n")
    answer = ask(language, "".join(line.removesuffix("!!") + "\n" for line in lines), target)
    assert lines_of(answer, target) == [number for number, line in enumerate(lines, 1) if line.endswith("!!")]
    assert not answer or not answer.doubts


@pytest.mark.parametrize(
    ("target", "source", "line"),
    [
        ("eval", "def f():\n    x = = eval(1)\n", 2),
        ("eval", "def f():\n    x = = model.eval()\n    # eval(1)\n", None),
        ("eval", "def f():\n    x = = 1\n\ndef g():\n    'eval'\n", None),
        ("pickle.loads", "from pickle import loads as l\n\ndef f():\n    x = = l(1)\n", 4),
        ("pickle.loads", "import pickle as p, = 1\n\np.loads(x)\n", 1),
        ("Date", "def f():\n    x = = 1\n    y: Date\n", None),
        ("pickle.*", "x = 1\nfrom pickle import *\n", 2),
    ],
)
def test_a_doubt_is_only_about_code_that_may_hold_the_target(target, source, line):
    answer = ask("python", source, target)
    assert [doubt.line for doubt in (answer.doubts if answer else ())] == ([line] if line else [])


def test_every_call_is_counted_and_the_first_have_their_lines():
    calls = "loads(x)\n" * 1500
    (called,) = ask("python", f"{calls}from pickle import loads\n{calls}loads = 1\n{calls}", "pickle.loads").found
    assert (called.count, called.lines) == (1500, tuple(range(1502, 2502)))


@pytest.mark.parametrize(
    "test",
    [
        "if (s instanceof Shape.Circle(var r)) System.exit(r);!!",
        "if (s instanceof a.Pair<A.B>(Shape.Circle(a.B r), var y) && System.exit(r)) {}!!",
        "switch (s) { case Shape.Circle(var r) when System.exit(r) -> {} }!!",
        "if (s instanceof Shape.Circle(var r)) {} // In that case f(\nSystem.exit(1);!!",
    ],
)
def test_a_record_pattern_may_have_a_qualified_type(test):
    marked = f"class A {{ void f() {{\n{test}\n}} }}"
    test_calls_follow_imports_aliases_and_scopes("java", "System.exit", marked)


@pytest.mark.parametrize(
    ("language", "target", "source"),
    [
        ("python", "*.loads", "x = (" + "a.loads(1) +\n" * 400 + "1)"),
        ("javascript", "*.then", "x = a" + ".then(b)\n" * 400),
        ("java", "Math.abs", "class A { int x = " + "Math.abs(a) +\n" * 400 + "1; }"),
    ],
    ids=["python", "javascript", "java"],
)
def test_every_call_in_a_huge_expression_is_found(language, target, source):
    assert sorted(set(lines_of(ask(language, source, target), target))) == list(range(1, 401))


def test_aliases_that_never_end_are_no_trouble():
    source = (
        "import pickle\nx = pickle\n"
        + "x = x.a()\n" * 300
        + "def f():\n    a = b\n    b = a\n    a.loads()\nx.loads()\n"
    )
    assert ask("python", source + "x" + ".a()" * 2000 + ".loads()\n", "pickle.loads") is None


@pytest.mark.parametrize(
    "marked",
    [
        'x = """\n\ndef f():\n    eval(1)\n\ndef g():\n    pass\n"""\n\ndef h():\n    eval(1)!!',
        "class A:\n    x = '''\n\n    def f(self): eval(1)\n\n    def g(self): 1\n'''\n\n    def h(self): eval(1)!!",
        "class A:\n    eval = 1\n\n    def f(self): eval(1)!!\n\n    @eval(1)\n    def g(self): ...",
        "class A:\n    x = 1\ndef f(eval):\n\n    def g(): eval(1)",
        "class A:\n  def f(eval):\n\n    def g(): eval(1)",
        "@a\n\ndef f(): eval(1)!!\n\n@eval!!\n\ndef g(): ...",
        "class A:\n    def f(self): ...\n\n    def g(self): ...\neval(1)!!",
        "x = f'{a['#']}' + '''\n\ndef f():\n    eval(1)\n\ndef g(): '''",
    ],
)
def test_a_function_that_is_parsed_alone_means_what_it_does_in_its_file(marked):
    test_calls_follow_imports_aliases_and_scopes("python", "eval", marked)
