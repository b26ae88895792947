"""Rules about calls, as a user sees them."""

import pytest


def messages(ruling):
    return [finding.message for finding in ruling.findings()]


def test_a_forbidden_call_is_broken_on_its_line_until_it_is_gone(ruling):
    ruling.change({"a.py": "from pickle import loads as l\n\nl(x)\n", "b.py": "# pickle.loads(x)\n", "c.md": "l(x)"})
    ruling.set_rules({"forbid_call": ["eval", "pickle.loads"]})
    assert ruling.broken() == ["a.py:3"]
    assert "calls pickle.loads" in messages(ruling)[0]
    ruling.change({"a.py": "from json import loads as l\n\nl(x)\n", "new.js": "\neval(x)\n"})
    assert ruling.broken() == ["new.js:2"]
    assert ruling.agrees_with_a_fresh_start()


def test_allow_names_what_is_fine_within_a_target(ruling):
    ruling.change({"a.py": "import os\nos.path.join(a)\nos.getenv(a)\nos.system(a)\n"})
    ruling.set_rules({"forbid_call": "os.*", "allow": ["os.path.*", "os.getenv"]})
    assert ruling.broken() == ["a.py:4"]
    assert "calls os.system" in messages(ruling)[0]


def test_each_file_has_to_make_each_required_call(ruling):
    ruling.change({"s/a.py": "a()\nb()\n", "s/b.py": "a()\n'b()'\n", "s/c.py": "a()\ndef f():\n    b() = = 1\n"})
    ruling.set_rules({"require_call": ["a", "b"], "in": "s/"})
    assert [(each.kind, each.path, each.line) for each in sorted(ruling.findings(), key=lambda each: each.path)] == [
        ("broken", "s/b.py", 1),
        ("rule_unchecked", "s/c.py", 3),
    ]


PYTHON = {"src/shop/__init__.py": "", "src/shop/db/__init__.py": "", "src/shop/web/__init__.py": ""}
RUST = {"Cargo.toml": '[package]\nname = "shop"\n', "src/lib.rs": "mod db;\nmod web;\n", "src/db.rs": ""}
SCRIPT = {"src/db/index.ts": "", "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}'}


@pytest.mark.parametrize(
    ("files", "target", "path", "sources"),
    [
        (PYTHON, "shop.db.connect", "src/shop/web/a.py", ["from ..db import connect\nconnect()"]),
        (PYTHON, "shop.db.*", "src/shop/db/a.py", ["from . import connect\nconnect()", "from .. import db\ndb.a()"]),
        (RUST, "crate::db::connect", "src/web.rs", ["use super::db;\nfn f() { db::connect() }"]),
        (RUST, "shop::db::connect", "src/web.rs", ["\nfn f() { crate::db::connect() }"]),
        (RUST, "crate::db::connect", "src/web.rs", ["mod m {\nfn f() { super::super::db::connect() } }"]),
        (
            SCRIPT,
            "src/db.connect",
            "src/a.ts",
            [f"import {{connect}} from '{db}'\nconnect()" for db in ("./db", "@/db")],
        ),
    ],
)
def test_a_call_through_a_relative_import_has_its_absolute_name(ruling, files, target, path, sources):
    ruling.change(files)
    ruling.set_rules({"forbid_call": target})
    for source in sources:
        ruling.change({path: source + "\n"})
        assert ruling.broken() == [f"{path}:2"]
    ruling.change(
        {path: sources[0].replace("db", "dc").replace("from . ", "from .. ") + "\n# db\n" * path.endswith("y")}
    )
    assert not ruling.broken()


def test_a_star_import_leaves_open_whether_anything_of_its_module_is_called(ruling):
    ruling.change(PYTHON | {"src/shop/a.py": "from .db import *\n", "src/shop/b.py": "from .web import *\ndb()\n"})
    ruling.set_rules({"forbid_call": "shop.db.*"})
    assert ruling.unchecked() == ["src/shop/a.py:1"]


def test_a_target_that_no_call_can_have_is_unchecked(ruling):
    ruling.change({"a.py": "os.execv(a)\n"})
    ruling.set_rules({"forbid_call": "os.exec*"})
    assert len(ruling.unchecked()) == 1


def test_a_nul_does_not_hide_the_end_of_a_large_file(ruling):
    ruling.change({"a.js": "x = '\0'\n" + f"// {'-' * 1000}\n" * 1100 + "eval(x)\n"})
    ruling.set_rules({"forbid_call": "eval"})
    assert ruling.broken() == ["a.js:1102"]
