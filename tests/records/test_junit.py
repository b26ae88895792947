import pytest

from haft.records.junit import Results
from haft.records.junit_files import SourceFiles
from haft.records.model import RecordError
from tests.sandbox import record

REPORT = b"""<?xml version="1.0" encoding="utf-8"?>
<testsuites>
<testsuite name="pytest">
  <testcase classname="tests.test_cache" name="test_p95"/>
  <testcase classname="tests.test_cache" name="test_p95_cold"><failure/></testcase>
  <testcase classname="tests.test_cache.TestKeys" name="test_each[a.b]"/>
  <testcase classname="tests.test_cache.TestKeys" name="test_each[c]"><error/></testcase>
  <testcase classname="tests.test_retry" name="test_p95"/>
  <testcase classname="tests.test_retry" name="test_later"><skipped/></testcase>
</testsuite>
<testsuite name="jest"><testcase classname="Cache keeps a quote" name="Cache keeps a quote"/></testsuite>
<testsuite><testcase classname="runs on Node.js" name="runs on Node.js"><failure/></testcase></testsuite>
<testsuite><testcase classname="com.shop.CacheTest" name="braces{String}[1]"/></testsuite>
<testsuite name="go">
  <testcase classname="example.com/shop/cache" name="TestGet"><failure/></testcase>
  <testcase classname="example.com/shop/cache" name="TestGet/warm"/>
</testsuite>
<testsuite name="surefire">
  <testcase classname="com.shop.CacheTest" name="keeps(String)[1]"><flakyFailure/></testcase>
</testsuite>
</testsuites>"""


@pytest.mark.parametrize(
    ("test", "outcome"),
    [
        ("tests/test_cache.py::test_p95", "passed"),
        ("backend/tests/test_cache.py::test_p95", "passed"),
        ("other/test_cache.py::test_p95", "absent"),
        ("tests/test_cache.py::TestKeys::test_each", "failed"),
        ("tests/test_cache.py::TestKeys::test_each[a.b]", "passed"),
        ("tests/test_cache.py", "failed"),
        ("tests/test_retry.py", "passed"),
        ("tests/test_retry.py::test_later", "skipped"),
        ("tests/test_cache.py::test_p9", "absent"),
        ("test_p95", "ambiguous"),
        ("backend/tests/test_retry.py::test_p95", "absent"),
        ("tests/test_cache.py::TestKeys::test_each[a/b]", "absent"),
        ("example.com/shop", "absent"),
        ("runs on Node.js", "failed"),
        ("CacheTest#braces", "passed"),
        ("Cache keeps a quote", "passed"),
        ("src/cache.test.ts::Cache::keeps a quote", "passed"),
        ("a quote", "absent"),
        ("TestGet", "failed"),
        ("cache.TestGet/warm", "passed"),
        ("cache/cache_test.go::TestGet", "failed"),
        ("com.shop.CacheTest#keeps", "passed"),
        ("CacheTest.keeps", "passed"),
    ],
)
def test_a_claim_finds_its_test(test, outcome):
    results = Results()
    results.read(REPORT)
    assert results.outcome(test, {"tests/test_retry.py"}) == outcome


# These have the form that pytest 9, vitest 5, Node.js 26, nextest 0.9 and jest-junit 17 write.
PYTEST = """<testsuites name="pytest tests"><testsuite name="pytest" tests="6">
<testcase classname="" name="tests.test_b"><error message="collection failure"/></testcase>
<testcase classname="tests.test_a.TestOuter" name="test_ok"/>
<testcase classname="tests.test_a.TestOuter.TestInner" name="test_ok"/>
<testcase classname="tests.test_a.TestOuter.TestInner.TestDeep" name="test_bad"><failure/></testcase>
<testcase classname="shop.tests" name="test_top"/>
<testcase classname="shop.tests.Orders" name="test_bad"><failure/></testcase>
<testcase classname="unit.test_twice" name="test_ok"/>
</testsuite></testsuites>"""
SUREFIRE = """<testsuite name="com.shop.CacheTest">
<testcase classname="com.shop.CacheTest" name="keeps"/>
<testcase classname="com.shop.CacheTest$WhenFull" name="evicts"><failure/></testcase>
</testsuite>"""
VITEST = """<testsuites name="vitest tests"><testsuite name="src/cache.test.ts" tests="5">
<testcase classname="src/cache.test.ts" name="Cache &gt; expires" time="0.001"/>
<testcase classname="src/cache.test.ts" name="Cache &gt; when full &gt; evicts"><failure/></testcase>
<testcase classname="src/cache.test.ts" name="Cache &gt; warms" time="0"><skipped/></testcase>
<testcase classname="src/cache.test.ts" name="get() &gt; calls load()"/>
<testcase classname="src/cache.test.ts" name="top level"/>
</testsuite><testsuite name="src/sub/cache.test.ts" tests="1">
<testcase classname="src/sub/cache.test.ts" name="top level"/>
</testsuite><testsuite name="src/broken.test.ts" tests="1">
<testcase classname="src/broken.test.ts" name="src/broken.test.ts"><failure/></testcase>
</testsuite><testsuite name="twice.test.ts" tests="1">
<testcase classname="twice.test.ts" name="works"/>
</testsuite></testsuites>"""
NODE = """<testsuites><testsuite name="Cache" tests="3">
<testcase name="expires" classname="Cache" file="/ci/src/cache.test.ts"/>
<testcase name="warms" classname="Cache" file="/ci/src/cache.test.ts"><skipped type="todo"/></testcase>
<testsuite name="when full" tests="1">
<testcase name="evicts" classname="Cache.when full" file="/ci/src/cache.test.ts"><failure/></testcase>
</testsuite></testsuite><testsuite name="get()" tests="1">
<testcase name="calls load()" classname="get()" file="/ci/src/cache.test.ts"/>
</testsuite>
<testcase name="top level" classname="test" file="/ci/src/cache.test.ts"/>
<testcase name="top level" classname="test" file="/ci/src/sub/cache.test.ts"/>
<testcase name="src/broken.test.ts" classname="test" file="/ci/src/broken.test.ts"><failure/></testcase>
<testcase name="src/empty.test.ts" classname="test" file="/ci/src/empty.test.ts"/>
<!-- fail 2 --></testsuites>"""
NEXTEST = """<testsuites name="nextest-run"><testsuite name="my-shop" tests="3">
<testcase name="cache::tests::expires" classname="my-shop"/>
<testcase name="tests::root" classname="my-shop"/>
<testcase name="cache::lru::tests::evicts" classname="my-shop"><failure/></testcase>
</testsuite><testsuite name="my-shop::api" tests="2">
<testcase name="expires" classname="my-shop::api"><failure/></testcase>
<testcase name="m::deep" classname="my-shop::api"/>
</testsuite><testsuite name="my-shop::bin/my-shop" tests="1">
<testcase name="in_main" classname="my-shop::bin/my-shop"/>
</testsuite></testsuites>"""
JEST = """<testsuites name="jest tests"><testsuite name="Cache" tests="1">
<testcase classname="Cache expires" name="Cache expires" time="0.001"/>
<testcase classname="Cache warms" name="Cache warms" time="0"/>
</testsuite><testsuite name="undefined" tests="2">
<testcase classname=" slow" name=" slow" time="0.01" file="src/two.test.js"/>
<testcase classname=" quick" name=" quick" time="0" file="src/two.test.js"/>
<testcase classname=" todo" name=" todo" time="0" file="src/two.test.js"/>
</testsuite><testsuite name="Hooks" tests="2">
<testcase classname="Hooks quick" name="Hooks quick" time="0"/>
<testcase classname=" works" name=" works" time="0"><skipped/></testcase>
<testcase classname=" Test execution failure: hooks" name=" Test execution failure: hooks"><failure/></testcase>
</testsuite><testsuite name="undefined" tests="1">
<testcase classname=" works" name=" works" time="0"/>
</testsuite></testsuites>"""
FILES = ["src/cache.test.ts", "src/sub/cache.test.ts", "sub/cache.test.ts", "a/twice.test.ts", "b/twice.test.ts"]
FILES += ["a/unit/test_twice.py", "b/unit/test_twice.py", "shop/src/cache/mod.rs", "shop/src/cache/lru.rs"]
MANIFESTS = {"shop/Cargo.toml": b'[package]\nname = "my-shop"', "other/Cargo.toml": b'[package]\nname = "other"'}
SCRIPTS = {
    "src/cache.test.ts": "failed",
    "src/sub/cache.test.ts": "passed",
    "sub/cache.test.ts": "absent",
    "src/broken.test.ts": "failed",
    "src/cache.test.ts::Cache::expires": "passed",
    "src/cache.test.ts > Cache > expires": "passed",
    "./src/cache.test.ts::Cache expires": "passed",
    "src/cache.test.ts::expires": "passed",
    "src/cache.test.ts::warms": "skipped",
    "src/cache.test.ts::Cache": "failed",
    "src/cache.test.ts::Cache::when": "absent",
    "src/cache.test.ts::get() > calls load()": "passed",
    "src/cache.test.ts::top level": "passed",
    "src/cache.test.ts::top": "absent",
    "src/sub/cache.test.ts::expires": "absent",
    "Cache > when full > evicts": "failed",
    "top level": "ambiguous",
}
RUNNERS = {
    "pytest": (
        PYTEST,
        {
            "tests/test_a.py::TestOuter": "failed",
            "tests/test_a.py::TestOuter::TestInner": "failed",
            "TestOuter": "failed",
            "tests/test_a.py": "failed",
            "tests/test_a.py::TestOuter::test_ok": "passed",
            "tests/test_a.py::test_ok": "absent",
            "tests/test_b.py": "failed",
            "shop/tests.py": "failed",
            "a/unit/test_twice.py::test_ok": "ambiguous",
        },
    ),
    "surefire": (
        SUREFIRE,
        {
            "com.shop.CacheTest": "failed",
            "src/test/java/com/shop/CacheTest.java": "failed",
            "src/test/java/com/shop/CacheTest.java::keeps": "passed",
        },
    ),
    "vitest": (VITEST, SCRIPTS | {"a/twice.test.ts": "ambiguous"}),
    "node": (NODE, SCRIPTS | {"src/empty.test.ts": "skipped", "get()": "passed"}),
    "node, with a todo that failed": (
        NODE.replace("fail 2", "fail 3").replace('"todo"/>', '"todo"/><failure/>'),
        {"get()": "uncertain"},
    ),
    "node, with a parent that failed": (NODE.replace("fail 2", "fail 3"), SCRIPTS | {"get()": "uncertain"}),
    "nextest": (
        NEXTEST,
        {
            "shop/src/cache/mod.rs": "passed",
            "shop/src/cache/lru.rs": "failed",
            "shop/src/lib.rs": "passed",
            "shop/src/main.rs::in_main": "passed",
            "shop/src/cache/mod.rs::expires": "passed",
            "shop/src/cache/mod.rs::tests::expires": "passed",
            "shop/src/cache/mod.rs::evicts": "absent",
            "shop/tests/api.rs::expires": "failed",
            "shop/tests/api.rs::m": "passed",
            "shop/tests/api.rs": "failed",
            "other/src/lib.rs::root": "absent",
            "cache::tests::expires": "passed",
            "my-shop::api m::deep": "passed",
        },
    ),
    "jest": (
        JEST,
        {
            "Cache expires": "passed",
            "Cache warms": "skipped",
            "src/two.test.js::slow": "passed",
            "src/two.test.js::quick": "uncertain",
            "src/two.test.js::todo": "uncertain",
            "src/two.test.js": "passed",
            "Hooks quick": "passed",
            "works": "ambiguous",
        },
    ),
}


@pytest.mark.parametrize("runner", RUNNERS)
def test_each_runners_report_is_read_in_its_own_way(runner):
    report, expected = RUNNERS[runner]
    results = Results()
    results.read(report.encode())
    files = SourceFiles({*FILES, *MANIFESTS}, lambda path, _: MANIFESTS.get(path, b""))
    assert {test: results.outcome(test, files) for test in expected} == expected


def test_a_todo_is_told_from_a_quick_pass_by_the_source_or_else_not_recorded(repo):
    claims = "".join(f"  - {{claim: It is {test}, test: {test}}}\n" for test in ("quick", "todo"))
    repo.write_all({".haft/decisions/d.md": record("d", "src/", extra=f"claims:\n{claims}"), "r.xml": JEST})
    told = repo.haft("evidence", "import", "r.xml").stdout
    assert ("Recorded 0 measurements" in told, "cannot be told from a pass" in told) == (True, True)
    repo.write("src/two.test.js", "it('quick', () => {})\nit.todo('todo')\n")
    found = repo.json("evidence", "import", "r.xml")["claims"]
    assert [(each["outcome"], each["recorded"]) for each in found] == [("passed", True), ("skipped", False)]


@pytest.mark.parametrize(
    ("report", "cause"),
    [
        (REPORT[:-20], "not XML"),
        (b"", "not XML"),
        (b"<coverage/>", "not a JUnit report"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>', "DOCTYPE"),
        (b"<testsuite>" * 100, "nests"),
    ],
)
def test_a_malformed_report_is_refused(report, cause):
    with pytest.raises(RecordError, match=cause):
        Results().read(report)
