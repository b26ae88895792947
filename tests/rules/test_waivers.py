import pytest
from blake3 import blake3

from haft.rules.pairs import digests
from haft.rules.violation import MOST_PLACES
from tests.rules.ruling import DECISION, decision, waiver

NO_TODO = {"forbid_text": "TODO", "in": "src/"}
TWO = "TODO one\nTODO two\n"
WAIVER = ".haft/refresh/waiver.md"


def listed(count, path="src/a.py"):
    digest = blake3(TWO.encode()).hexdigest()
    return {"rule": "forbid_text", "target": "TODO", "path": path, "count": count, "hash": digest}


def errors(ruling, at=None):
    return [f"{finding.path}:{finding.line}" for finding in ruling.findings(at) if finding.severity == "error"]


@pytest.fixture
def waived(ruling):
    ruling.change({"src/a.py": TWO, WAIVER: waiver(listed(2)), DECISION: decision(NO_TODO)})
    return ruling


def test_it_lasts_to_the_end_of_its_date(waived):
    assert len(waived.findings()) == 2
    assert errors(waived, "2030-12-31T23:59:59Z") == []
    assert errors(waived, "2031-01-01T00:00:00Z") == ["src/a.py:1", "src/a.py:2"]


def test_a_further_violation_is_an_error(waived):
    waived.change({"src/a.py": "\n" + TWO + "TODO three\n", "src/copy.py": TWO})
    assert errors(waived) == ["src/a.py:4", "src/copy.py:1", "src/copy.py:2"]


def test_the_highest_count_holds_for_as_long_as_its_waiver(waived):
    waived.change({"src/a.py": TWO * 2, ".haft/refresh/other.md": waiver(listed(3), until="2030-09-30")})
    assert errors(waived) == ["src/a.py:4"]
    assert errors(waived, "2030-10-01") == ["src/a.py:3", "src/a.py:4"]


def test_it_follows_a_file_that_moves_unchanged_but_not_into_two(waived):
    waived.change({"src/a.py": None, "src/b.py": TWO})
    assert errors(waived) == []
    assert {finding.violated.waived_as for finding in waived.findings()} == {"src/a.py"}
    waived.change({"src/c.py": TWO})
    assert errors(waived) == ["src/c.py:1", "src/c.py:2"]
    waived.change({"src/c.py": None, "src/b.py": TWO + "\n"})
    assert errors(waived) == ["src/b.py:1", "src/b.py:2"]


def test_a_new_violation_is_listed_among_very_many_waived_ones(waived):
    waived.change({"src/a.py": "TODO\n" * 5000, WAIVER: waiver(listed(5000)), "src/z.py": "TODO"})
    assert errors(waived) == ["src/z.py:1"]


def since(repo, base="HEAD"):
    found = repo.json("check", "--since", base, "--at", "2030-06-15")["findings"]
    return [f"{each['path']}:{each['line']}" for each in found if each["severity"] == "error"]


def test_since_names_the_line_that_is_new_in_a_file_that_broke_the_rule_before(repo):
    repo.write_all({DECISION: decision(NO_TODO), "src/a.py": TWO, "src/many.py": "TODO\n" * 2000})
    repo.commit()
    repo.git("mv", "src/many.py", "src/moved.py")
    assert since(repo) == []
    repo.write_all({"src/a.py": "TODO first\n" + TWO, "src/z.py": "TODO"})
    assert since(repo) == ["src/a.py:1", "src/z.py:1"]


def test_since_reports_what_comes_back_under_an_older_waiver(repo):
    repo.write_all({DECISION: decision(NO_TODO), "src/a.py": "TODO two\n", WAIVER: waiver(listed(2))})
    repo.commit()
    repo.write("src/a.py", TWO)
    assert since(repo) == ["src/a.py:1"]
    repo.write(".haft/refresh/again.md", waiver(listed(2)))
    assert since(repo) == []


def test_since_reports_what_a_deleted_waiver_covered(repo):
    repo.write_all({DECISION: decision(NO_TODO), "src/a.py": TWO, WAIVER: waiver(listed(2))})
    repo.commit()
    repo.git("rm", "-q", WAIVER)
    assert since(repo) == ["src/a.py:1", "src/a.py:2"]


def test_the_digests_of_its_lines_say_which_violation_is_new_and_not_how_many(waived):
    lines = " ".join(digests([b"TODOone", b"TODOtwo"]))
    waived.change({WAIVER: waiver({**listed(2), "lines": lines}), "src/a.py": "TODO new\n  TODO two\nTODO one\n"})
    assert errors(waived) == ["src/a.py:1"]
    waived.change({"src/a.py": "TODO new\nTODO other\n"})
    assert errors(waived) == []


def test_a_new_violation_among_more_than_are_kept_for_a_file(waived):
    old = [f"TODO{number}" for number in range(MOST_PLACES + 1)]
    lines = " ".join(digests([line.encode() for line in old[:MOST_PLACES]]))
    waived.change({WAIVER: waiver({**listed(len(old)), "lines": lines}), "src/a.py": "\n".join(["TODO new", *old])})
    assert errors(waived) == ["src/a.py:1"]
    assert waived.findings()[0].message.endswith("here or further down")


def test_a_waiver_does_not_pass_from_a_file_that_was_fixed_to_a_new_one(waived):
    waived.change({"src/a.py": "", "src/b.py": TWO})
    assert errors(waived) == ["src/b.py:1", "src/b.py:2"]


def test_since_follows_a_file_that_was_moved_and_edited_and_no_other(repo):
    body = "".join(f"line {number}\n" for number in range(9))
    repo.write_all({DECISION: decision(NO_TODO), "src/a.py": body + TWO, "src/fixed.py": "TODO\n", "src/x.py": TWO})
    repo.commit()
    repo.git("rm", "-q", "src/a.py", "src/x.py")
    repo.write_all({"src/to/a.py": "TODO more\n" + body + TWO, "src/fixed.py": "", "src/twin.py": "TODO\n"})
    repo.write("src/y.py", TWO + "other\n")
    expected = ["src/to/a.py:1", "src/twin.py:1", "src/y.py:1", "src/y.py:2"]
    assert since(repo) == expected
    repo.haft("init")
    told = repo.commit()
    assert [place for place in (*expected, "src/to/a.py:11") if place in told] == expected
