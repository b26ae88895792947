import pytest

from tests.rules.import_samples import PROJECTS
from tests.rules.importing import as_windows_saves, assert_marks, marked, outcomes
from tests.rules.ruling import NOW


@pytest.mark.parametrize("saved", [dict, as_windows_saves])
@pytest.mark.parametrize("project", PROJECTS)
def test_rules_find_the_marked_imports(ruling, project, saved):
    files, rules = PROJECTS[project]
    assert all(marked(files, mark) for mark in rules)
    assert_marks(ruling, saved(files), **rules)


@pytest.mark.parametrize(
    ("project", "spellings"),
    [
        ("python", "shop.db shop.db.* shop/db src/shop/db ./src/shop/db/ src/shop/db/** src/shop/db/* **/db/ sh*.db"),
        ("script", "src/db src/db/** /src/db/ db"),
        ("go", "example.com/app/internal/db example.com/app/internal/db/... ./app/internal/db/... internal/db"),
        ("rust", "crate::db shop-app::db crate::db::* app/src/db"),
        ("java", "com.shop.db com.shop.db.* com/shop/db com.*.db **/db/**"),
    ],
)
def test_each_spelling_of_a_target_finds_the_same(ruling, project, spellings):
    files, _ = PROJECTS[project]
    found = outcomes(ruling, files, {text: {"forbid_import": text} for text in spellings.split()})
    assert found == dict.fromkeys(spellings.split(), marked(files, "db"))


SHOP = {
    "shop/__init__.py": "",
    "shop/web/__init__.py": "from shop import db\n",
    "shop/db/__init__.py": "",
    "ui/app.ts": "",
    "ui/tsconfig.json": '{"compilerOptions": {"paths": {"@ui/*": ["./*"]}}}',
    "cmd/go.mod": "module example.com/cmd\n",
    "cmd/main.go": "package main\n",
    "net/A.cs": "",
    "net/db/B.cs": "",
    "jvm/A.java": "",
}


def test_a_rule_that_could_match_nothing_is_unchecked(ruling):
    lost = ["shop/gone/", "gone/", "shop/gone", "shop/gone.py", "gone.py", "shop/gone/**", "gone/*", "../db", "@/gone/"]
    cases = [({"forbid_import": text}, f"{text} matches no file") for text in [*lost, "@ui/gone"]]
    cases += [
        ({"require_import": "shop/gone/", "in": "shop/"}, "shop/gone/ matches no file"),
        ({"layers": ["shop/web/", "shop.gone"]}, "shop.gone matches no file"),
        ({"layers": ["gone/", "shop/db/"]}, "gone/ matches no file"),
        ({"layers": ["shop/web/", "shop/db/"], "in": "shop/web/"}, "no source file of a lower layer"),
        ({"layers": ["ui/", "shop/"]}, "no file in its scope is in a language that can import ui/"),
        ({"layers": ["net/A.cs", "net/db/"]}, "imports in C# are matched only by name"),
        ({"forbid_import": "net/db/"}, "imports in C# are matched only by name"),
        ({"forbid_import": "shop/db/", "in": "ui/"}, "can import shop/db/"),
        ({"forbid_import": "ui/"}, "can import ui/"),
        ({"forbid_import": "scikit-learn", "in": "shop/"}, "no import in Python is called scikit-learn"),
        ({"forbid_import": "gin", "in": "cmd/"}, "no import in Go is called gin"),
        ({"forbid_import": "Date", "in": "jvm/"}, "no import in Java is called Date"),
    ]
    found = outcomes(ruling, SHOP, {f"r{number}": rule for number, (rule, _) in enumerate(cases)})
    for (rule, cause), messages in zip(cases, found.values(), strict=True):
        assert len(messages) == 1, rule
        assert messages[0].startswith("?"), rule
        assert cause in messages[0], rule


def test_a_library_that_nobody_imports_is_no_cause_for_doubt(ruling):
    names = ["@aws-sdk/*", "@aws-sdk/", "java.util.*", "github.com/foo/*", "chart.js", "net/http", "javax.ws.rs"]
    names += ["lodash/fp", "lodash*", "github.com/nats-io/nats.go", "std::fs::*", "scikit-learn"]
    assert outcomes(ruling, SHOP, {"all": {"forbid_import": names}}) == {"all": []}


def test_aliases_styles_and_bare_file_names_are_targets_too(ruling):
    files = {
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"], "@data/*": ["./src/db/*"]}}}',
        "src/db/pool.ts": "",
        "src/look/a.css": "",
        "src/web/state.js": 'import "../db/pool"; // !a !b !c !d !e !f\nimport "../look/a.css?inline"; // !css\n',
        "src/web/other.ts": 'import "@data/pool"; // !a !b !c !d !e !f\nimport "./state"; // !state\n',
        "src/twin/a.ts": "",
        "src/twin/a.js": "",
        "src/twin/b.ts": 'import "./a.js";',
        "src/twin/c.js": 'import "./a.js"; // !twin',
        "site/package.json": "{}",
        "site/jsconfig.json": "{}",
        "site/src/lib/db.js": "",
        "site/src/page.js": 'import "$lib/db"; // !usual\n',
    }
    targets = {"a": "@/db/", "b": "@/db", "c": "@/db/*", "d": "@data", "e": "pool.ts", "f": "src/db/pool"}
    assert_marks(ruling, files, **targets, css="*.css", state="state.js", usual="site/src/lib/", twin="src/twin/a.js")


def test_a_rule_about_files_within_its_target_keeps_them_apart(ruling):
    files = {
        "js/coo-a.js": 'import "./coo-b.js"; // !views\nimport "./state.js";\n',
        "js/coo-b.js": 'import "./plant-a.js"; // !views\n',
        "js/plant-a.js": "",
        "js/state.js": 'import "./coo-a.js";\n',
        "shop/__init__.py": "",
        "shop/base.py": "",
        "shop/apps/cart/a.py": "from ..pay import c  # !glob !name !rest\nfrom ... import base  # !rest !x",
        "shop/apps/cart/b.py": "from . import a",
        "shop/apps/pay/c.py": "",
    }
    views = ["js/coo-*.js", "js/plant-*.js"]
    assert_marks(
        ruling,
        files,
        views={"forbid_import": views, "in": views},
        glob={"forbid_import": "shop/apps/*", "in": "shop/apps/"},
        name={"forbid_import": "shop.apps.*", "in": "shop/apps/"},
        rest={"forbid_import": "shop", "in": "shop/apps/cart/"},
        x={"forbid_import": "shop/", "in": "shop/apps/cart/", "allow": "shop/apps/"},
        whole={"forbid_import": "shop/apps/", "in": "shop/apps/"},
    )


def test_every_file_but_the_target_needs_a_required_import(ruling):
    files = {
        "shop/__init__.py": "from . import log  # !future",
        "shop/log.py": "from __future__ import annotations\n",
        "shop/empty.py": "# !future !name !place",
        "shop/near.py": "import shop.logs  # !future !name !place",
    }
    targets = {"future": "__future__.annotations", "name": "shop.log", "place": "shop/log.py"}
    assert_marks(ruling, files, **{mark: {"require_import": text, "in": "shop/"} for mark, text in targets.items()})


def test_a_file_belongs_to_the_most_specific_layer(ruling):
    files = {
        "app/__init__.py": "",
        "app/main.py": "from .web import views  # !nested\nfrom .web.text import slug\n",
        "app/web/views.py": "from .. import main\nfrom .text import slug\n",
        "app/web/text/slug.py": "from .. import views  # !nested\nfrom ... import main  # !nested\n",
        "tools/x.py": "import app.web.views\n",
    }
    assert_marks(ruling, files, nested={"layers": ["app/web/", "app/", "app/web/text/"]})
    targets = {(finding.path, finding.line): finding.violated.target for finding in ruling.findings()}
    assert [targets["app/web/text/slug.py", line] for line in (1, 2)] == ["app/web/", "app/"]


def test_python_finds_its_roots_and_takes_no_module_for_a_library(ruling):
    files = {
        "src/shop/web/requests.py": "import requests  # !requests\n",
        "src/shop/web/views.py": "import requests  # !requests\nimport json\nfrom shop.db import pool  # !db\n",
        "src/shop/web/json.py": "",
        "src/shop/db/pool.py": "from ..web import views  # !web !named\nfrom .requests import x\nfrom ..... import y\n",
        "backend/billing/__init__.py": "",
        "backend/billing/yaml/__init__.py": "",
        "backend/billing/tax.py": "import yaml\n",
        "tests/shop/db/test_it.py": "import billing  # !billing !backend\nimport shop.db.pool  # !db\nimport yaml\n",
        "one/requirements.txt": "celery\n",
        "one/app/models.py": "",
        "one/app/main.py": "from app import models  # !one\n",
        "one/jobs/celery.py": "",
        "one/jobs/run.py": "import celery\n",
        "src/services/api/mail/send.py": "from mail import queue  # !mail\n",
        "src/services/api/mail/queue.py": "",
        "two/requirements.txt": "",
        "two/app/models.py": "",
        "two/app/main.py": "from app import models\n",
    }
    nobody = ["backend/billing/yaml/", "one/jobs/celery.py", "src/shop/web/json.py", "src/shop/web/requests.py"]
    places = {"db": "src/shop/db/", "web": "src/shop/web/", "billing": "backend/billing/", "backend": "backend/"}
    names = {"requests": "requests", "named": "shop.web", "one": "one/app/models.py"}
    assert_marks(ruling, files, **places, **names, mail="**/queue.py", nobody={"forbid_import": nobody})


SCRIPTS = {"db/a.ts": "", "web/a.ts": 'import "./b";\nimport "node:fs";\nimport "data/a";\n', "web/b.ts": ""}
GO = {"db/a.go": "package db\n", "web/a.go": 'package web\nimport "fmt"\nimport "example.com/x/db"\n'}
RUST = {"db/src/lib.rs": "", "web/src/lib.rs": "use std::fs;\nuse crate::a;\nuse data::A;\n"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (SCRIPTS | {"tsconfig.json": '{"compilerOptions": '}, "tsconfig.json cannot be read"),
        (SCRIPTS | {"tsconfig.json": '{"extends": "./.nuxt/tsconfig.json"}'}, "is not in the repository"),
        (SCRIPTS | {"tsconfig.json": '{"extends": "./a"}', "a.json": '{"extends": "./tsconfig"}'}, "extends itself"),
        (SCRIPTS | {"package.json": '{"workspaces": ["*"]}', "db/package.json": "{"}, "db/package.json cannot be"),
        (GO | {"go.mod": "module example.com/x\nreplace (\n"}, "go.mod cannot be read"),
        (GO, "there is no go.mod"),
        (RUST | {"web/Cargo.toml": "[package"}, "web/Cargo.toml cannot be read"),
    ],
)
def test_settings_that_cannot_be_read_are_a_doubt_only_where_they_matter(ruling, files, cause):
    found = outcomes(ruling, files, {"place": {"forbid_import": "db/"}, "name": {"forbid_import": "left.pad"}})
    assert found["name"] == []
    assert cause in found["place"][0]
    assert [place.rpartition(":")[2] for place in ruling.unchecked()] == ["3"]


def test_an_import_through_a_symbolic_link_leads_to_the_real_file(ruling):
    files = {
        "db/a.ts": "",
        "db/a.py": "",
        "web/a.ts": 'import "./data/a"; // !db\n',
        "web/a.py": "from .data import a  # !db\n",
    }
    assert outcomes(ruling, files, {"db": {"forbid_import": "db/"}}) == {"db": []}
    (ruling.repo.path / "web/data").symlink_to("../db")
    ruling.workspace.refresh(NOW, ["web/data"])
    assert ruling.broken() == marked(files, "db")


def test_a_finding_says_what_is_imported(ruling):
    files = {
        "package.json": '{"dependencies": {"web": "npm:axios@1"}}',
        "ui/index.ts": "",
        "ui/db/a.ts": 'import "..";\nimport "web";\nimport "node:fs";\n',
        "shop/a.py": "from os import path, sep\nfrom .b import c\n",
    }
    outcomes(ruling, files, {"all": {"forbid_import": ["ui/index.ts", "axios", "fs", "os.path", "shop.b"]}})
    shown = ["axios as web", "node:fs", "os.path", "shop.b", "ui/index.ts"]
    assert sorted(finding.message for finding in ruling.findings()) == [f"imports {name}" for name in shown]
