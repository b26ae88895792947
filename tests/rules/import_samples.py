"""A small project in each language, and rules about it. `importing.py` says what the marks mean."""

PYTHON = {
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["redis>=5"]\n',
    "src/shop/__init__.py": "",
    "src/shop/db/__init__.py": "from . import pool\nfrom shop.db.pool import size\n",
    "src/shop/db/pool.py": "import redis  # !redis\nfrom ..web import views  # !layers\n",
    "src/shop/db/stub.pyi": "",
    "src/shop/db/json.py": "",
    "src/shop/dbx.py": "",
    "src/shop/web/views.py": """\
import json, dbx
import shop.dbx
from os import path  # !ospath !os
from os import getcwd  # !os !allowed
import os.path as p  # !ospath !os
import osmosis
from ..db import pool  # !db !pool
from .. import db  # !db
def late():
    from shop.db.stub import X  # !db
    import shop.db.generated_pb2  # !db
from .redis import cache
""",
    "src/shop/web/run.py": 'from os import *  # !os !allowed !system\nsystem("ls")\n',
    "src/shop/web/redis.py": "import redis  # !redis\n",
    "src/shop/web/other.py": "import redis  # !redis\nfrom os import *  # !os !allowed\n# system\n",
    "tests/test_pool.py": "from shop.db.pool import size  # !db !pool\nimport helper  # !helper\n",
    "tests/helper.py": "",
}
PYTHON_RULES = {
    "redis": "redis",
    "os": "os",
    "ospath": "os.path",
    "system": "os.system",
    "allowed": {"forbid_import": "os", "allow": "os.path"},
    "db": "src/shop/db/",
    "pool": {"forbid_import": "src/shop/db/pool.py", "except": "src/shop/db/"},
    "helper": "helper.py",
    "layers": {"layers": ["src/shop/web/", "src/shop/db/"]},
}

SCRIPT = {
    "package.json": """{"workspaces": ["packages/*"], "imports": {"#db/*": "./src/db/*.js", "#http": "axios"},
        "dependencies": {"lodash": "4", "chart.js": "4", "net2": "npm:axios@1", "store": "*"}}""",
    "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.node.json"}, {"path": "./tsconfig.app.json"}]}',
    "tsconfig.node.json": '{"include": ["tools"], "compilerOptions": {"paths": {"@/*": ["./tools/*"]}}}',
    "tsconfig.app.json": '{"extends": ["@tsconfig/node26", "./conf/a", "./conf/b.json"], "include": ["src"]}',
    "conf/a.json": '{"compilerOptions": {"baseUrl": "../src", "paths": {"@/*": ["nowhere/*"]}}}',
    "conf/b.json": '{\n// Aliases\n"compilerOptions": {"paths": {"@/*": ["gone/*", "./*"], "pool": ["db/pool"],},},}',
    "src/db/index.ts": 'export * from "./pool.js";\nimport "@/db/pool";\n',
    "src/db/pool.ts": 'import type { View } from "../web/view"; // !layers\n',
    "src/dbx.ts": "",
    "src/web/view.tsx": """\
import a from "../db"; // !db
import b from "../db/pool.js"; // !db !pool
import c from "@/db/pool"; // !db !pool
import d from "db/pool"; // !db !pool
import e from "pool"; // !db !pool
import f from "#db/pool"; // !db !pool
import g from "../db/generated"; // !db
import h from "../dbx";
import i from "../../../../db";
import j from "lodash/fp"; // !lodash
import k from "lodash-es";
import l from "node:fs/promises"; // !fs
const m = require("fs"); // !fs
const n = await import("@aws-sdk/client-s3"); // !aws
import "chart.js/auto"; // !chart
import "@acme/store"; // !store !entry
import "@acme/store/sql/read"; // !store !read
import "store"; // !plain
""",
    "src/web/a.js": 'import a from "net2"; // !axios\n',
    "src/web/b.js": 'import a from "#http"; // !axios\n',
    "tools/build.ts": 'import "@/db/pool";\nimport "../packages/store/src/index"; // !store !entry\n',
    "tools/db/pool.ts": "",
    "packages/store/package.json": """{"name": "@acme/store", "exports": {
        ".": {"types": "./dist/index.d.ts", "import": "./dist/esm/index.mjs"}, "./sql/*": "./dist/queries/*.js"}}""",
    "packages/store/src/index.ts": "",
    "packages/store/src/queries/read.ts": 'import "@acme/store"; // !entry\n',
    "packages/plain/package.json": '{"name": "store", "main": "lib/main.js"}',
    "packages/plain/src/main.ts": "",
}
SCRIPT_RULES = {
    "db": "src/db/",
    "pool": {"forbid_import": "src/db/pool.ts", "except": "src/db/"},
    "lodash": "lodash",
    "fs": "node:fs",
    "aws": "@aws-sdk/*",
    "chart": "chart.js",
    "axios": "axios",
    "store": "@acme/store",
    "entry": "packages/store/src/index.ts",
    "read": "packages/store/src/queries/",
    "plain": "packages/plain/src/main.ts",
    "layers": {"layers": ["src/web", "src/db"]},
}

GO = {
    "go.work": "go 1.25\nuse (\n\t./app // the product\n\t./kit\n)\n",
    "app/go.mod": 'module "example.com/app"\n\nreplace (\n\tgithub.com/old/cache v1.0.0 => ../cache\n)\n',
    "app/main.go": """\
package main
import (
    "net/http" // !http
    "net/http/pprof" // !http
    "log" // !log
    "example.com/app/log"
    "example.com/app/internal/db" // !db !pool
    "example.com/app/internal/dbx"
    _ "github.com/old/cache" // !cache
    k "example.com/app/kit/v2/text" // !kit
    "github.com/foo/bar/baz" // !foo
    "github.com/foobar/baz"
)
""",
    "app/internal/db/pool.go": 'package db\nimport "example.com/app/web" // !layers\n',
    "app/internal/db/pool_test.go": 'package db_test\nimport "example.com/app/internal/db" // !pool\n',
    "app/internal/dbx/x.go": "package dbx\n",
    "app/web/web.go": "package web\n",
    "app/log/log.go": "package log\n",
    "log/log.go": "package log\n",
    "cache/go.mod": "module example.com/fork\n",
    "cache/cache.go": "package cache\n",
    "kit/go.mod": "module example.com/app/kit/v2\n",
    "kit/text/text.go": "package text\n",
}
GO_RULES = {
    "http": "net/http",
    "log": "log",
    "db": "app/internal/db/",
    "pool": "app/internal/db/pool.go",
    "cache": "cache/",
    "kit": "kit/",
    "foo": "github.com/foo/*",
    "layers": {"layers": ["example.com/app/web", "app/internal/"]},
}

RUST = {
    "Cargo.toml": """\
[workspace]
members = ["app", "store"]
[workspace.dependencies]
storage = { path = "store", package = "shop-store" }
""",
    "app/Cargo.toml": """\
[package]
name = "shop-app"
[dependencies]
storage.workspace = true
serde-json = "1"
log = "0.4"
[target.'cfg(unix)'.dependencies]
web2 = { package = "hyper", version = "1" }
""",
    "app/src/lib.rs": "pub mod db;\nmod log;\npub mod web;\npub use db::Pool; // !db\nuse log::Own; // !ownlog\n",
    "app/src/main.rs": "use shop_app::db::pool; // !db !pool\nuse log::info; // !log\n",
    "app/src/log.rs": "",
    "app/src/db.rs": "pub mod pool;\nuse self::pool::Pool; // !pool\n",
    "app/src/db/pool.rs": "use super::super::web::View; // !layers\nuse super::*;\n",
    "app/src/web/mod.rs": """\
use crate::db; // !db
use std::{fs, io::Read}; // !fs
use storage::sql::Query; // !store !sql
fn f() {
    db::pool::get(); // !pool
    fs::read("a");
    std::fs::write("a"); // !fs
    serde_json::to_string(1); // !json
    Vec::new();
}
mod tests {
    use super::View;
    use super::super::db::pool::Pool; // !db !pool
}
""",
    "app/src/web/client.rs": "use web2::Client; // !hyper\n",
    "app/src/web/alias.rs": "use crate::db as d; // !db\nuse d::pool; // !pool\nuse storage::open; // !store\n",
    "app/tests/all.rs": "use shop_app::db::*; // !db\n",
    "store/Cargo.toml": '[package]\nname = "shop-store"\n',
    "store/src/lib.rs": "pub mod sql;\npub use crate::sql::Query; // !sql\nmod open;\npub use open::open; // !open\n",
    "store/src/open.rs": "",
    "store/src/sql.rs": "",
}
RUST_RULES = {
    "db": "app/src/db/",
    "pool": "app/src/db/pool.rs",
    "fs": "std::fs",
    "log": "log",
    "ownlog": "crate::log",
    "json": "serde-json",
    "hyper": "hyper",
    "store": "shop-store",
    "open": "store/src/open.rs",
    "sql": "store/src/sql.rs",
    "layers": {"layers": ["crate::web", "crate::db"]},
}

_MAIN = "app/src/main/java/com/shop"
JAVA = {
    f"{_MAIN}/db/Pool.java": "package com.shop.db;\nimport com.shop.web.*; // !layers\nclass Pool {}\n",
    f"{_MAIN}/db/Row.java": "package com.shop.db;\nimport com.shop.db.Pool.Size; // !pool\nclass Row {}\n",
    f"{_MAIN}/dbx/Pool.java": "package com.shop.dbx;\nclass Pool {}\n",
    f"{_MAIN}/web/View.java": """\
package com.shop.web;
import java.util.List; // !util
import java.util.*; // !util !date
import java.utility.Thing;
import com.shop.db.Pool; // !db !pool
import com.shop.db.Pool.Size; // !db !pool
import static com.shop.db.Pool.open; // !db !pool
import static com.shop.db.Pool.*; // !db !pool
import com.shop.db.QGenerated; // !db
import com.shop.dbx.Pool;
import org.flat.Thing; // !flat
class View {
    Date when;
    com.shop.db.Row row; // !db
}
""",
    f"{_MAIN}/web/Page.java": """\
package com.shop.web;
import java.util.*; // !util
import com.shop.db.*; // !db
class Page { Row row; /* Date, Pool */ }
""",
    "flat/Thing.java": "package org.flat;\nclass Thing {}\n",
}
JAVA_RULES = {
    "util": "java.util.*",
    "date": "java.util.Date",
    "db": f"{_MAIN}/db/",
    "pool": f"{_MAIN}/db/Pool.java",
    "flat": "flat/",
    "layers": {"layers": ["com.shop.web", "com.shop.db"]},
}

BY_NAME = {
    "src/net/a.c": '#include <sys/socket.h> // !socket\n#include "../db/pool.h" // !pool\n#include <sys/socketx.h>\n',
    "src/net/b.cpp": '#include <boost/asio.hpp> // !boost\n#include "db/pool.h" // !pool\n',
    "src/db/pool.h": "",
    "A.cs": "using System.Net.Http; // !http\nusing System.Network;\n",
    "lib/shop/web.rb": 'require "net/http" # !rubyhttp\nrequire_relative "db/pool" # !rubydb\n',
    "lib/shop/db/pool.rb": 'require "shop/db/row"\n',
}
BY_NAME_RULES = {
    "socket": "sys/socket.h",
    "pool": "src/db/pool.h",
    "boost": "boost/*",
    "http": "System.Net",
    "rubyhttp": "net/http",
    "rubydb": "shop/db",
}

PROJECTS = {
    "python": (PYTHON, PYTHON_RULES),
    "script": (SCRIPT, SCRIPT_RULES),
    "go": (GO, GO_RULES),
    "rust": (RUST, RUST_RULES),
    "java": (JAVA, JAVA_RULES),
    "by name": (BY_NAME, BY_NAME_RULES),
}
