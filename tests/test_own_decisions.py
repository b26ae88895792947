"""The claims in this project's `.haft/` stay tied to tests that exist."""

from haft.records.read import read
from tests.sandbox import PROJECT


def test_each_decision_has_a_claim_and_each_claim_a_test():
    files = sorted((PROJECT / ".haft/decisions").iterdir())
    assert files
    for file in files:
        claims = read(file.relative_to(PROJECT).as_posix(), file.read_bytes()).content.claims
        assert claims, file.name
        for claim in claims:
            path, _, name = claim.test.partition("::")
            assert f"\ndef {name}(" in (PROJECT / path).read_text(), claim.test
