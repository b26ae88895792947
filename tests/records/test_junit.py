import pytest

from haft.records.junit import Results
from haft.records.model import RecordError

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
