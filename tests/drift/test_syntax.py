"""Cosmetic changes, symbols, moves and the commits behind them."""

import re

import pytest

from haft.syntax.outline import outline
from tests.sandbox import DRIFT, record

pytestmark = pytest.mark.usefixtures("either_host")

FILE = "src/pricing.py"
TOTAL = "    def total(self):\n        amount = self.price * self.count\n        return round(amount * RATE, 2)\n"
CODE = f"RATE = 1.2\n\n\nclass Quote:\n{TOTAL}\n    def label(self):\n        return 'quote'\n"


@pytest.fixture(params=["recorded", "history", "local"])
def bind(request, repo):
    """Puts the code under the decision `hand`, with each source of a baseline in turn."""

    def bound(*bindings):
        repo.write_all({FILE: CODE, ".haft/decisions/hand.md": record("hand", *bindings)})
        if request.param == "recorded":
            repo.haft("baseline", "hand")
        if request.param != "local":
            repo.commit()
        assert repo.decision("hand")["baseline"] == request.param

    return bound


def seen(repo, *keys):
    return [tuple(found.get(key) for key in ("kind", *keys)) for found in repo.findings(*DRIFT)]


def test_a_cosmetic_change_is_a_notice_and_a_material_one_names_its_symbols(repo, bind):
    bind(FILE)
    repo.write(FILE, "# Prices\n" + CODE.replace("'quote'", '"quote"'))
    assert seen(repo, "severity", "change") == [("modified", "notice", "cosmetic")]
    assert (repo.haft("check").returncode, repo.decision("hand")["state"]) == (0, "pending")
    repo.write(FILE, CODE.replace("1.2", "1.3").replace(", 2)", ", 3)"))
    assert seen(repo, "change", "symbols") == [("modified", "material", ["RATE", "Quote.total"])]
    repo.write(FILE, CODE + "def (")
    assert seen(repo, "change") == [("modified", "material")]


def test_a_symbol_drifts_only_with_its_own_code(repo, bind):
    bind(f"{FILE}#Quote.total")
    repo.write(FILE, "import os\n" + CODE.replace("'quote'", "'offer'"))
    assert seen(repo) == []
    repo.write(FILE, CODE.replace(" * RATE", "*RATE"))
    assert seen(repo, "change") == [("modified", "cosmetic")]
    repo.write(FILE, CODE.replace("    def total", "    @cache\n    def total"))
    assert seen(repo, "change", "symbol", "line") == [("modified", "material", "Quote.total", 5)]
    assert "+    @cache\n     def total" in repo.haft("diff").stdout
    repo.write(FILE, CODE + "def (")
    assert seen(repo) == []
    repo.write(FILE, CODE + "'''")
    assert seen(repo, "change") == [("modified", "material")]
    repo.write(FILE, CODE.replace(TOTAL, ""))
    assert seen(repo, "moved_to") == [("symbol_missing", None)]
    repo.haft("accept", FILE, "--reason", "Gone for good")
    assert (seen(repo), len(repo.findings("unmatched_binding"))) == ([], 1)


def test_the_proof_needs_no_history(repo):
    repo.write(FILE, CODE)
    repo.decide("Prices", FILE, f"{FILE}#Quote.total")
    repo.write(FILE, CODE.replace(" * ", "*"))
    repo.commit()
    assert seen(repo.clone("clone", "--depth=1"), "change") == [("modified", "cosmetic")] * 2


def test_a_fingerprint_of_another_version_is_recomputed_or_else_material(repo):
    repo.write(FILE, CODE)
    written = repo.json("decide", "Prices", "--file", FILE, "--implemented")["written"][0]
    repo.write(written, repo.read(written).replace('fingerprint = "', 'fingerprint = "older'))
    repo.commit()
    repo.write(FILE, "# Prices\n" + CODE)
    repo.commit()
    assert seen(repo, "change") == [("modified", "cosmetic")]
    assert seen(repo.clone("clone", "--depth=1"), "change") == [("modified", "material")]


def test_bind_completes_a_symbol_or_offers_the_nearest(repo):
    repo.write(FILE, CODE)
    name = repo.decide("Prices", f"{FILE}#total")
    assert repo.decision(name)["bindings"] == [f"{FILE}#Quote.total"]
    assert "Quote.label" in repo.refuses("bind", name, f"{FILE}#Quote.lable")
    assert "language" in repo.refuses("bind", name, "db/2027/one.sql#one")
    assert [len(repo.json("why", f"{FILE}{end}")["decisions"]) for end in ("", "#Quote", "#RATE")] == [1, 1, 0]


def test_binding_a_symbol_of_a_drifted_file_hides_nothing(repo):
    repo.write(FILE, CODE)
    name = repo.decide("Prices", FILE)
    repo.write(FILE, CODE.replace(", 2)", ", 3)"))
    repo.haft("bind", name, f"{FILE}#Quote.total", f"{FILE}#RATE")
    repo.haft("unbind", name, FILE, "--reason", "Narrowed")
    assert seen(repo, "symbol") == [("modified", "Quote.total")]


@pytest.mark.parametrize("state", ["untracked", "staged", "committed", "twice"])
def test_a_move_is_named_though_edited_and_accept_follows_it(repo, state):
    repo.write(FILE, CODE)
    name = repo.decide("Prices", FILE, f"{FILE}#Quote.label")
    repo.commit()
    if state == "twice":
        repo.git("mv", FILE, "src/between.py")
        repo.commit()
    (repo.path / ("src/between.py" if state == "twice" else FILE)).unlink()
    repo.write_all({"shop/quotes.py": CODE.replace("1.2", "1.3"), "shop/other.py": "OTHER = 1\n"})
    if state == "staged":
        repo.git("add", "-A")
    if state == "committed":
        repo.commit()
    assert seen(repo, "moved_to") == [("file_missing", "shop/quotes.py")] * 2
    assert "-RATE = 1.2\n+RATE = 1.3" in repo.haft("diff").stdout
    repo.haft("accept", "shop/quotes.py" if state == "staged" else FILE, "--reason", "Moved")
    assert sorted(repo.decision(name)["bindings"]) == ["shop/quotes.py", "shop/quotes.py#Quote.label"]
    assert repo.findings(*DRIFT, "unmatched_binding") == []
    repo.write("shop/quotes.py", CODE)
    assert repo.drift() == [("modified", "shop/quotes.py")]


def test_a_deleted_file_is_not_taken_to_have_moved(repo):
    repo.write_all({FILE: CODE, "src/twin.py": CODE})
    repo.decide("Prices", FILE)
    repo.commit()
    (repo.path / FILE).unlink()
    repo.write("src/new.py", "NEW = 1\n")
    assert seen(repo, "moved_to") == [("file_missing", None)]
    repo.commit()
    assert seen(repo, "moved_to") == [("file_missing", None)]


def test_a_directory_binding_follows_its_files(repo):
    name = repo.decide("Adapters", "src/adapters/", "db/**/*.sql")
    repo.commit()
    repo.git("mv", "src/adapters", "ports")
    repo.git("mv", "db/2027/one.sql", "db/one.sql")
    repo.commit()
    assert ("file_missing", "ports/redis.py") in seen(repo.clone("clone", "--depth=1"), "moved_to")
    repo.haft("accept", name, "--reason", "Moved")
    assert (repo.decision(name)["bindings"], repo.drift()) == (["ports/", "db/**/*.sql"], [])


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("twin", ["", "DEBUG = True\n"])
def test_a_file_with_a_twin_goes_where_its_siblings_went(repo, twin, is_committed):
    repo.write_all({"api/conf.py": twin, "api/serve.py": CODE, "web/conf.py": twin, "web/page.py": "PAGE = 1\n"})
    name = repo.decide("The API", "api/")
    repo.commit()
    repo.write("svc/README", "")
    repo.git("mv", "api", "svc/server")
    repo.git("mv", "web", "svc/client")
    if is_committed:
        repo.commit()
    repo.haft("accept", name, "--reason", "Moved")
    assert repo.decision(name)["bindings"] == ["svc/server/"]


def test_a_directory_is_followed_though_its_files_are_accepted_one_by_one(repo):
    repo.write_all({"old/a.py": CODE, "old/b.py": "B = 1\n"})
    name = repo.decide("Folder", "old/")
    repo.commit()
    repo.git("mv", "old", "new")
    for path in ("old/a.py", "old/b.py"):
        repo.haft("accept", path, "--reason", "Moved")
    assert (repo.decision(name)["bindings"], repo.drift()) == (["new/"], [])


def test_a_move_is_known_after_its_branch_has_rewritten_the_file_and_is_merged(repo):
    repo.write(FILE, CODE)
    repo.decide("Prices", FILE)
    repo.commit()
    repo.git("switch", "-qc", "topic")
    repo.git("mv", FILE, "moved.py")
    repo.commit()
    repo.write("moved.py", "NOTHING = 'alike'\n")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Join", "topic")
    assert seen(repo, "moved_to") == [("file_missing", "moved.py")]


def test_many_files_that_moved_in_two_steps_are_followed_as_directories(repo):
    repo.write_all({f"big/part{n % 3}/file{n}.py": f"def step():\n    return {n}\n" for n in range(300)})
    name = repo.decide("Steps", "big/")
    repo.commit()
    repo.git("mv", "big/part0", "big/first")
    repo.commit()
    repo.git("mv", "big/part1", "src/adapters/second")
    repo.git("mv", "big", "large")
    repo.write("large/first/file0.py", "def step():\n    return 0\nN = 1\n")
    repo.commit()
    places = ["large/first", "src/adapters/second", "large/part2"]
    moves = {found["path"]: found["moved_to"] for found in repo.errors()}
    assert moves == {f"big/part{n % 3}/file{n}.py": f"{places[n % 3]}/file{n}.py" for n in range(300)}
    repo.haft("accept", name, "--reason", "Moved")
    assert (repo.decision(name)["bindings"], repo.drift()) == (["large/", "src/adapters/second/"], [])


@pytest.mark.parametrize("committed", [False, True])
def test_a_symbol_that_moved_to_another_file_is_named_and_followed(repo, committed):
    repo.write(FILE, CODE)
    name = repo.decide("Prices", f"{FILE}#Quote.total")
    repo.commit()
    repo.write_all({FILE: CODE.replace(TOTAL, ""), "src/retry.py": f"class Invoice:\n{TOTAL}"})
    if committed:
        repo.commit()
    assert seen(repo, "moved_to", "moved_as") == [("symbol_missing", "src/retry.py", "Invoice.total")]
    repo.haft("accept", name, "--reason", "Moved")
    assert (repo.decision(name)["bindings"], repo.drift()) == (["src/retry.py#Invoice.total"], [])


def test_the_commits_that_caused_the_drift_are_named_and_only_their_authors_told(repo):
    repo.write(FILE, CODE.replace("1.2", "1.0"))
    repo.commit("Before")
    repo.write(FILE, CODE)
    name = repo.decide("Prices", FILE, f"{FILE}#Quote.total")
    repo.commit("Decide")
    repo.haft("hooks", "install")
    told = {}
    for subject, old, new in (
        ("Comment", "RATE =", "# VAT\nRATE ="),
        ("Label", "'quote'", "'offer'"),
        ("Round", ", 2)", ", 3)"),
    ):
        repo.write(FILE, repo.read(FILE).replace(old, new))
        told[subject] = [line.split(None, 1)[1] for line in repo.commit(subject).splitlines() if "MODIFIED" in line]
    assert told == {"Comment": [], "Label": [f"{FILE}   Quote.label"], "Round": [f"{FILE}#Quote.total"]}
    for words in (["scan"], ["show", name], ["diff"]):
        named = {
            f.get("symbol"): [c["subject"] for c in f["commits"]]
            for f in repo.json(*words)["findings"]
            if f["kind"] in DRIFT
        }
        assert named == {None: ["Round", "Label"], "Quote.total": ["Round"]}
    assert "Tester: Round" in repo.haft("diff").stdout


def test_following_one_file_neither_drops_nor_widens_a_directory(repo):
    repo.write_all({"old/a.py": CODE, "old/b.py": "B = 1\n", "only/c.py": "C = 1\n"})
    name = repo.decide("Folders", "old/", "only/")
    repo.commit()
    repo.write_all({"new/a.py": CODE, "src/c.py": "C = 1\n"})
    repo.git("rm", "-rq", "old", "only")
    repo.haft("accept", "old/a.py", "only", "--reason", "Moved")
    assert sorted(repo.decision(name)["bindings"]) == ["new/a.py", "old/", "only/", "src/c.py"]
    assert repo.drift() == [("file_missing", "old/b.py")]


@pytest.mark.parametrize("symbol_first", [False, True])
def test_a_symbol_is_followed_through_a_move_and_a_rename(repo, symbol_first):
    repo.write(FILE, CODE)
    repo.decide("Prices", f"{FILE}#Quote.total")
    repo.commit()
    if not symbol_first:
        repo.git("mv", FILE, "renamed.py")
        repo.commit()
    repo.write_all(
        {FILE if symbol_first else "renamed.py": CODE.replace(TOTAL, ""), "next.py": f"class Quote:\n{TOTAL}"}
    )
    repo.commit()
    repo.git("mv", "next.py", "last.py")
    repo.commit()
    assert [found["moved_to"] for found in repo.errors()] == ["last.py"]


def test_a_return_that_loses_its_value_is_material(repo):
    repo.write("a.js", "function f() {\n  return (\n    [a, b]\n  );\n}\nfunction g() {}\n")
    repo.decide("Pairs", "a.js", "a.js#f", "a.js#g")
    repo.write("a.js", "function f() {\n  return\n    [a, b];\n}\nfunction g() {}\n")
    assert sorted(seen(repo, "change", "symbol"), key=str) == [
        ("modified", "material", "f"),
        ("modified", "material", None),
    ]


def test_a_file_with_syntax_that_the_grammar_lacks_keeps_its_symbols_and_its_cosmetic_changes(repo):
    code = "package a\n\nconst N = 1\n\nfunc f() *int { return keep(new(42), N) }\n\nfunc g() int { return 2 }\n"
    repo.write("a.go", code)
    repo.decide("Pointers", "a.go", "a.go#f", "a.go#g")
    repo.write("a.go", code.replace("func g", "// Why.\nfunc g"))
    assert seen(repo, "change", "symbol") == [("modified", "cosmetic", None)]
    for old, new in (("42", "43"), ("N = 1", "N = 3")):
        repo.write("a.go", code.replace(old, new))
        assert {found.get("symbol") for found in repo.errors()} == {None, "f"}


@pytest.mark.parametrize("binding", [FILE, f"{FILE}#Quote.total"])
def test_a_baseline_of_version_1_stays_right_with_and_without_history(repo, binding):
    def with_comment(comment):
        return CODE.replace("        amount =", f"        {comment}\n        amount =")

    def changes_after(code):
        repo.write(FILE, code)
        repo.commit()
        clones = repo, repo.clone(f"clone-{len(code)}", "--depth=1")
        return [[change for _, change in seen(clone, "change")] for clone in clones]

    # Version 1 overlooked the comment, and so gave the hash that the code has without it.
    path, _, symbol = binding.partition("#")
    found = outline("python", CODE.encode())
    stored = "1" + (found.symbols[symbol] if symbol else found).fingerprint[1:]
    repo.write(path, with_comment("# MAGIC a"))
    repo.json("decide", "Prices", "--file", binding, "--implemented")
    (baseline,) = (repo.path / ".haft/baselines").iterdir()
    baseline.write_text(re.sub('(?m)^fingerprint = ".*"', f'fingerprint = "{stored}"', baseline.read_text()))

    assert changes_after(with_comment("# MAGIC a")) == [[], []]
    assert changes_after(with_comment("# MAGIC ab")) == [["material"], ["material"]]
    assert changes_after(CODE)[0] == ["material"]


def test_a_reformatted_file_is_cosmetic_against_version_1_without_history(repo):
    repo.write(FILE, CODE)
    written = repo.json("decide", "Prices", "--file", FILE, "--implemented")["written"][0]
    repo.write(written, repo.read(written).replace('fingerprint = "2-', 'fingerprint = "1-'))
    assert 'fingerprint = "1-' in repo.read(written)
    repo.write(FILE, "# Prices\n" + CODE)
    repo.commit()
    assert seen(repo.clone("clone", "--depth=1"), "change") == [("modified", "cosmetic")]
