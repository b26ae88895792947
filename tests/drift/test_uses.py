"""A bound symbol drifts with what makes its meaning in its file. tests/syntax/test_uses.py has each language's ways."""

import re

import pytest

from tests.sandbox import DRIFT, record

FILE = "cache.py"
SYMBOL = f"{FILE}#get_quote"
CODE = """\
from hashlib import sha256 as digest

TTL_SECONDS = 60


def _key(symbol):
    symbol = symbol.strip()
    check(symbol)
    note(symbol)
    return digest(symbol)


def get_quote(symbol):
    key = _key(symbol)
    log(key)
    count(key)
    return fetch(key, TTL_SECONDS)


def other():
    return 1
"""
TTL = "= 60", "= 300"
HELPER = "strip()", "upper()"
HELPER_END = "digest(symbol)", "digest(symbol * 2)"
OWN = "_key(symbol)\n    log", "_key(symbol + '!')\n    log"
OWN_END = "fetch(", "load("
OTHER = "return 1", "return 2"

ROWS = [
    (SYMBOL, CODE, *TTL, ["TTL_SECONDS"]),
    (SYMBOL, CODE, *HELPER, ["_key"]),
    (SYMBOL, CODE, "sha256 as", "md5 as", ["digest"]),
    ("a.py#DATABASES", 'DATABASES = {}\nX = 1\nDATABASES["default"] = 1\n', '"] = 1', '"] = 2', ["DATABASES"]),
    ("b.py#MIDDLEWARE", 'MIDDLEWARE = []\nMIDDLEWARE.append("a")\n', 'MIDDLEWARE.append("a")\n', "", ["MIDDLEWARE"]),
    ("a.js#TTL", "let TTL; TTL = 60;\n", "60", "99999", ["TTL"]),
    ("b.js#A", "function A() {}\nA.prototype.f = function () { return 1; };\n", "1", "2", ["A.f"]),
    ("c.js#f", "function f() {}\nexport {f};\n", "export {f};\n", "", ["f"]),
    (
        "d.js#config.timeout",
        "const config = {\n...b,\nt: 1,\ntimeout: 5,\n};\n",
        "...b,\nt: 1,\ntimeout: 5,",
        "t: 1,\ntimeout: 5,\n...b,",
        ["config"],
    ),
    ("a.cpp#A", "class A { int f(); };\nint A::f() { return 1; }\n", "1", "2", ["A.f"]),
    ("a.rs#Q.total", "struct Q;\nimpl Q {\n    fn total() {}\n}\n", "impl", "#[cfg(test)]\nimpl", ["Q"]),
    (
        "a.rb#A.f",
        "class A\n  private\n  def f\n  end\nend\n",
        "  private\n  def f\n  end\n",
        "  def f\n  end\n  private\n",
        ["A.f"],
    ),
]


def seen(repo, *keys):
    return [tuple(found.get(key) for key in ("change", *keys)) for found in repo.findings(*DRIFT)]


def changed_lines(repo):
    return [line for line in repo.haft("diff").stdout.splitlines() if line.startswith(("+", "-"))]


def blamed(repo):
    return [commit["subject"] for found in repo.json("diff")["findings"] for commit in found["commits"]]


@pytest.fixture
def bound(repo):
    repo.write(FILE, CODE)
    repo.decide("Cache quotes", SYMBOL)
    repo.commit("Decide")
    return repo


@pytest.mark.parametrize(("binding", "code", "old", "new", "via"), ROWS, ids=[f"{row[0]}-{row[4][0]}" for row in ROWS])
def test_a_change_outside_a_symbols_text_is_named_shown_and_accepted(repo, binding, code, old, new, via):
    path = binding.partition("#")[0]
    repo.write(path, code)
    repo.decide("It stays so", binding)
    repo.commit()
    repo.edit(path, old, new)
    assert seen(repo, "via") == [("material", via)]
    assert changed_lines(repo)
    repo.haft("accept", path, "--reason", "Fine")
    assert seen(repo) == []


@pytest.mark.usefixtures("either_host")
@pytest.mark.parametrize("source", ["recorded", "history", "local", "file"])
def test_each_source_of_a_baseline_covers_what_a_symbol_uses(repo, source):
    decision = ".haft/decisions/hand.md"
    repo.write_all({FILE: CODE, decision: record("hand", FILE if source == "file" else SYMBOL)})
    if source in ("recorded", "file"):
        repo.haft("baseline", "hand")
        repo.write(decision, record("hand", SYMBOL))
    if source != "local":
        repo.commit()
    assert seen(repo) == []
    repo.edit(FILE, *OTHER)
    repo.edit(FILE, "    check(symbol)", "    # Refuse what is empty.\n    check( symbol )")
    repo.write(FILE, repo.read(FILE).replace("TTL_SECONDS = 60\n", "") + "TTL_SECONDS = 60\n")
    assert seen(repo) == []
    repo.edit(FILE, *TTL)
    assert seen(repo, "via") == [("material", ["TTL_SECONDS"])]
    repo.haft("baseline", "--all")
    assert seen(repo, "via") == [("material", ["TTL_SECONDS"])]


def test_via_is_in_every_form_of_a_finding_and_needs_no_history(bound):
    bound.haft("hooks", "install")
    bound.edit(FILE, *OTHER)
    assert bound.commit("Other") == ""
    bound.edit(FILE, *TTL)
    assert "via TTL_SECONDS" in bound.commit("Longer")
    for form in ("text", "markdown", "github"):
        assert "via TTL_SECONDS" in bound.haft("check", "--format", form, status=1).stdout
    assert changed_lines(bound) == ["-TTL_SECONDS = 60", "+TTL_SECONDS = 300"]
    assert blamed(bound) == ["Longer"]
    assert seen(bound.clone("shallow", "--depth=1"), "via") == [("material", ["TTL_SECONDS"])]


def test_via_leaves_out_what_changed_code_merely_starts_or_stops_using(bound):
    bound.edit(FILE, "TTL_SECONDS)", "other())")
    assert seen(bound, "via") == [("material", None)]
    assert "-TTL_SECONDS = 60" not in changed_lines(bound)
    bound.edit(FILE, *HELPER)
    assert seen(bound, "via") == [("material", ["_key"])]


def test_since_fails_old_drift_again_only_if_what_the_symbol_uses_changed_again(bound):
    bound.edit(FILE, *OWN)
    bound.commit()
    bound.git("switch", "-qc", "topic")
    bound.edit(FILE, *OTHER)
    bound.commit()
    assert bound.errors("--since", "main") == []
    bound.edit(FILE, *TTL)
    bound.commit()
    assert [found["via"] for found in bound.errors("--since", "main")] == [["TTL_SECONDS"]]


def test_a_commit_to_a_helper_that_was_accepted_with_uncommitted_code_is_not_blamed(bound):
    bound.edit(FILE, *HELPER)
    bound.commit("Helper")
    bound.edit(FILE, *OWN)
    bound.haft("accept", FILE, "--reason", "Fine")
    bound.edit(FILE, *TTL)
    bound.commit("The rest")
    assert blamed(bound) == ["The rest"]


def test_unbinding_and_binding_again_keeps_the_drift_of_a_helper(bound):
    (name,) = (each["id"] for each in bound.json("list")["decisions"])
    bound.edit(FILE, *TTL)
    bound.haft("unbind", name, SYMBOL, "--reason", "Not now")
    bound.haft("bind", name, SYMBOL)
    assert seen(bound, "via") == [("material", ["TTL_SECONDS"])]


def test_digests_of_another_version_are_worked_out_again_or_else_compared_as_they_are(bound):
    for file in bound.path.glob(".haft/baselines/*.toml"):
        file.write_text(file.read_text().replace('uses_version = "', 'uses_version = "older'))
    bound.edit(FILE, *OTHER)
    bound.commit()
    assert seen(bound) == seen(bound.clone("clean", "--depth=1")) == []
    bound.edit(FILE, *TTL)
    bound.commit()
    assert seen(bound, "via") == seen(bound.clone("drifted", "--depth=1"), "via") == [("material", ["TTL_SECONDS"])]


def review_on_branches(repo, *edits, after=lambda repo: None):
    for number, edit in enumerate(edits):
        repo.git("switch", "-qc", f"branch{number}", "main")
        repo.edit(FILE, *edit)
        repo.haft("accept", FILE, "--reason", "Fine")
        after(repo)
        repo.commit(f"Edit {number}")
    for number in range(len(edits) - 1):
        repo.git("merge", "-q", "--no-edit", f"branch{number}")


@pytest.mark.parametrize("edits", [(OWN, HELPER), (HELPER, HELPER_END), (OWN, OWN_END, TTL)])
def test_reviews_of_a_symbol_and_of_its_helpers_merge_and_what_a_merge_loses_is_drift(bound, edits):
    review_on_branches(bound, *edits)
    clone = bound.clone("clone", "--depth=1")
    assert seen(clone) == []
    for old, new in edits:
        clone.edit(FILE, new, old)
        assert seen(clone) == [("material",)]
        clone.git("checkout", FILE)
    bound.edit(FILE, "sha256 as", "md5 as")
    assert changed_lines(bound) == ["-from hashlib import sha256 as digest", "+from hashlib import md5 as digest"]
    bound.haft("accept", FILE, "--reason", "Fine")
    assert seen(bound) == []


def test_after_a_merge_of_reviews_a_comment_is_at_most_cosmetic(bound):
    review_on_branches(bound, OWN, HELPER)
    bound.edit(FILE, "note(symbol)", "note(symbol)  # Why")
    assert seen(bound) == []
    bound.edit(FILE, "log(key)", "log(key)  # Why")
    assert seen(bound) == [("cosmetic",)]


def test_a_helper_that_one_branch_starts_to_use_and_another_changes_unreviewed_is_drift(bound):
    review_on_branches(bound, ("count(key)", "count(other())"), OTHER)
    assert seen(bound, "via") == [("material", ["other"])]


def as_version_0_1_0(repo):
    for file in repo.path.glob(".haft/baselines/*.toml"):
        text = re.sub(r"(?ms)^uses_version = .*?$\n|^uses(_lines)? = \[.*?^\]\n", "", file.read_text())
        file.write_text(text.replace('fingerprint = "2-', 'fingerprint = "1-'))


@pytest.fixture
def narrow(repo):
    repo.write(FILE, CODE)
    repo.decide("Cache quotes", SYMBOL, f"{FILE}#other")
    as_version_0_1_0(repo)
    repo.commit("Decide")
    return repo


def test_an_old_baseline_covers_its_own_text_in_every_clone_and_one_notice_counts_those(narrow):
    narrow.edit(FILE, *TTL)
    narrow.commit("Longer")
    for number, (edit, expected) in enumerate(
        [(TTL[1:] * 2, []), (("log(key)", "log( key )"), ["cosmetic"]), (OWN, ["material"])]
    ):
        narrow.edit(FILE, *edit)
        narrow.commit(f"Edit {number}")
        for clone in (narrow, narrow.clone(f"shallow{number}", "--depth=1")):
            assert seen(clone, "via") == [(change, None) for change in expected]
            assert [found["message"][:9] for found in clone.findings("baseline_narrow")] == ["2 symbols"]
    assert blamed(narrow) == ["Edit 2"]


@pytest.mark.usefixtures("either_host")
def test_widening_keeps_the_drift_and_shows_what_has_changed_since(narrow):
    narrow.edit(FILE, *TTL)
    narrow.edit(FILE, *OTHER)
    narrow.commit()
    shallow = narrow.clone("shallow", "--depth=1")
    assert "git fetch --unshallow" in shallow.haft("baseline", "--all").stdout
    assert shallow.git("status", "--porcelain") == ""
    assert len(narrow.json("baseline", "--all")["widened"]) == 1
    narrow.commit()
    for clone in (narrow, narrow.clone("later", "--depth=1")):
        assert seen(clone, "symbol", "via") == [("material", "get_quote", ["TTL_SECONDS"]), ("material", "other", None)]
        assert clone.findings("baseline_narrow") == []
    assert narrow.json("baseline", "--all")["written"] == []


def test_an_old_baseline_that_was_never_committed_as_it_was_is_widened_from_the_present(repo):
    repo.write(FILE, CODE)
    repo.decide("Cache quotes", SYMBOL)
    as_version_0_1_0(repo)
    repo.edit(FILE, *OWN)
    repo.commit()
    clone = repo.clone("clone")
    clone.haft("baseline", "--all")
    assert (seen(clone, "via"), clone.findings("baseline_narrow")) == ([("material", None)], [])
    clone.edit(FILE, *OWN[::-1])
    assert seen(clone) == []
    clone.edit(FILE, *TTL)
    assert seen(clone, "via") == [("material", ["TTL_SECONDS"])]


def test_merged_old_reviews_are_widened_and_stay_merged(narrow):
    review_on_branches(narrow, OWN, OWN_END, after=as_version_0_1_0)
    narrow.haft("baseline", "--all")
    assert (seen(narrow), narrow.findings("baseline_narrow")) == ([], [])
    narrow.edit(FILE, *TTL)
    assert seen(narrow, "via") == [("material", ["TTL_SECONDS"])]


def test_widening_on_one_branch_merges_with_a_review_on_another(narrow):
    narrow.git("switch", "-qc", "topic")
    narrow.edit(FILE, *OWN)
    narrow.edit(FILE, *TTL)
    narrow.haft("accept", FILE, "--reason", "Fine")
    narrow.commit()
    narrow.git("switch", "-q", "main")
    narrow.haft("baseline", "--all")
    narrow.commit()
    narrow.git("merge", "-q", "--no-edit", "topic")
    assert (seen(narrow), narrow.findings("baseline_narrow")) == ([], [])
    narrow.edit(FILE, *TTL[::-1])
    assert seen(narrow, "via") == [("material", ["TTL_SECONDS"])]


def test_a_file_that_does_not_parse_at_all_says_where(repo):
    repo.write("a.js", "function f() {\n  return 1;\n}\n")
    repo.decide("It stays so", "a.js", "a.js#f")
    repo.write("a.js", "function f() {\n  return 1;\n}\n}\n")
    assert seen(repo, "error_line", "line") == [("material", 4, 4)] * 2
    assert "does not parse at line 4" in repo.haft("check", status=1).stdout


def test_a_helper_that_does_not_parse_counts_by_its_text_and_another_function_does_not(repo):
    code = CODE.replace("note(symbol)", "note(symbol $ LIMIT)").replace("return 1", "return 1 $ TTL_SECONDS")
    repo.write(FILE, f"{code}LIMIT = 5\n")
    repo.decide("Cache quotes", SYMBOL)
    repo.edit(FILE, *OTHER)
    assert seen(repo) == []
    repo.edit(FILE, "= 5", "= 6")
    repo.edit(FILE, "symbol $", "symbol ?")
    assert seen(repo, "via") == [("material", ["LIMIT", "_key"])]


def test_a_partial_clone_that_lacks_the_old_file_does_not_call_a_symbol_modified(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.write_all({FILE: CODE, ".haft/decisions/hand.md": record("hand", SYMBOL)})
    repo.commit()
    repo.edit(FILE, *OTHER)
    repo.commit()
    clone = repo.clone("clone", "--filter=blob:none")
    assert [found["kind"] for found in clone.errors()] == ["baseline_unknown"]
    assert clone.json("baseline", "--all")["written"] == []
    (fix,) = re.findall("git log .*", clone.haft("doctor", status=None).stdout)
    clone.run("sh", "-c", fix)
    assert clone.errors() == []


@pytest.mark.parametrize("attribute", ["-text", ""])
def test_a_clone_of_one_commit_sees_crlf_break_a_script_along_with_an_edit_outside_the_symbol(repo, attribute):
    script = f"#!/usr/bin/python3\n{CODE}"
    repo.write_all({".gitattributes": f"{FILE} {attribute}\n", FILE: script})
    repo.decide("Cache quotes", SYMBOL)
    repo.commit()
    repo.write(FILE, script.replace(*OTHER).replace("\n", "\r\n"))
    repo.commit()
    assert repo.drift() == repo.clone("shallow", "--depth=1").drift() == [("modified", FILE)]
