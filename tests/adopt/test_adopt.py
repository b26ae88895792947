import pytest

from haft.cli.recording import _files_or_directories

CODE = "def get_quote():\n    return {}\n\n\ndef put_quote():\n    return {}\n"


def proposed(repo, *words):
    return [(each["decision"], each["binding"], each["alerts"]) for each in repo.json("adopt", *words)["proposals"]]


def edit(repo, path, *versions):
    for version in versions:
        repo.write(path, version)
        repo.commit()


def test_what_the_text_names_is_replayed_and_bound_only_when_asked(repo):
    edit(repo, "lib/quotes.py", CODE.format(1, 1))
    texts = {"1-path": "See `src/cache.py`.", "2-symbol": "All goes through `get_quote`.", "3-vague": "Be kind."}
    for name, text in texts.items():
        edit(repo, f"docs/adr/{name}.md", f"# A rule\n\n{text}\n")
    edit(repo, "src/cache.py", "LIMIT = 2\n", "LIMIT = 2  # Cosmetic\n", "LIMIT = 3\n")
    edit(repo, "lib/quotes.py", CODE.format(1, 2), CODE.format(2, 2))
    before = repo.snapshot()
    assert proposed(repo) == [("1-path", "src/cache.py", 2), ("2-symbol", "lib/quotes.py#get_quote", 1)]
    assert (repo.json("adopt")["unmatched"], repo.snapshot()) == (["3-vague"], before)
    repo.haft("adopt", "1-path", "--apply")
    assert (repo.drift(), [each[0] for each in proposed(repo)]) == ([], ["2-symbol"])
    repo.write("src/cache.py", "LIMIT = 4\n")
    assert repo.drift() == [("modified", "src/cache.py")]


def test_the_commits_that_add_or_mention_a_decision_lead_to_its_code(repo):
    repo.write("lib/retry.py", "TRIES = 1\n")
    edit(repo, "docs/adr/0001-one.md", "# One\n")
    edit(repo, "docs/adr/0002-two.md", "# Two\n")
    repo.write("lib/money.py", "CENTS = 100\n")
    repo.commit("Use integers, as in ADR 2")
    assert proposed(repo) == [("0001-one", "lib/retry.py", 0), ("0002-two", "lib/money.py", 1)]


def test_a_member_of_several_classes_is_a_clue_only_with_its_class(repo):
    edit(repo, "lib/models.py", "".join(f"class {name}:\n    def cache_key(self): ...\n" for name in ("Quote", "Bill")))
    edit(repo, "docs/adr/1-any.md", "# A rule\n\nAll have a `cache_key`.\n")
    edit(repo, "docs/adr/2-one.md", "# A rule\n\nSee `Quote.cache_key` in lib/models.py.\n")
    assert proposed(repo, "1-any") == []
    edit(repo, "lib/models.py", *(repo.read("lib/models.py") + f"N = {number}\n" for number in range(6)))
    assert proposed(repo) == [("2-one", "lib/models.py#Quote.cache_key", 0)]


def test_in_a_large_file_each_edit_to_a_symbol_is_counted_and_no_other(repo):
    def version(other, tail=""):
        return f"A = '{'x' * 9000}'\nB = {other}\nC = 0\ndef get_quote():\n    run()\n{tail}\nD = 0\nE = 0\n"

    edit(repo, "lib/big.py", version(0))
    edit(repo, "docs/adr/1-a.md", "# A rule\n\nAll goes through `get_quote`.\n")
    tail = "\n    more()\n"
    edit(repo, "lib/big.py", version(1), version(1, tail), version(2, tail), version(2), version(3), version(4))
    assert proposed(repo) == [("1-a", "lib/big.py#get_quote", 2)]


def test_what_is_named_in_passing_is_not_bound(repo):
    edit(repo, "lib/models.py", "class Bill:\n    order_id = 0\n\n\nclass OldStore: ...\n")
    edit(repo, "docs/adr/1-aside.md", "# A rule\n\n## Decision\n\nLock by order_id (as `OldStore` does).\n")
    around = "## Decision\n\nBe quick, as said (in src/cache.py).\n\n## Consequences\n\nsrc/cache.py grows.\n"
    edit(repo, "docs/adr/2-twice.md", f"# A rule\n\n{around}")
    assert proposed(repo) == [("2-twice", "src/cache.py", 0)]


def test_a_file_that_is_created_with_a_decision_says_more_than_one_that_is_edited(repo):
    repo.write_all(dict.fromkeys(("src/cache.py", "src/retry.py", "lib/money.py", "tests/test_money.py"), "N = 1\n"))
    edit(repo, "docs/adr/1-one.md", "# A rule\n")
    assert proposed(repo) == [("1-one", "lib/money.py", 0)]


def test_a_noisy_proposal_is_dropped_and_a_noisy_binding_narrowed(repo):
    edit(repo, "lib/quotes.py", CODE.format(1, 1))
    edit(repo, "docs/adr/1-all.md", "# All\n\nSee lib/quotes.py\n")
    wide = repo.json("decide", "Wide", "--file", "lib/", "--implemented", "--reason", "Only `get_quote` may read")["id"]
    repo.commit()
    edit(repo, "lib/quotes.py", *(CODE.format(1, number) for number in range(2, 8)))
    found = repo.json("adopt", "--apply", "--reason", "It is elsewhere")
    assert [(each["binding"], each["alerts"]) for each in found["dropped"]] == [("lib/quotes.py", 6)]
    assert (repo.decision(wide)["bindings"], repo.drift()) == (["lib/quotes.py#get_quote"], [])


def test_narrowing_keeps_the_drift_of_what_stays_bound(repo):
    edit(repo, "lib/quotes.py", CODE.format(1, 1))
    repo.haft("decide", "Wide", "--file", "lib/", "--implemented", "--reason", "Only `get_quote` may read")
    repo.commit()
    edit(repo, "lib/quotes.py", *(CODE.format(2, number) for number in range(2, 8)))
    assert [each[1:] for each in proposed(repo, "--apply", "--reason", "Too wide")] == [("lib/quotes.py#get_quote", 1)]
    assert [path for _, path in repo.drift()] == ["lib/quotes.py"]


def test_the_replay_starts_at_the_decision_however_it_came_in(repo):
    edit(repo, "docs/adr/0001-moved.md", "# Moved\n\nSee src/cache.py\n")
    edit(repo, "src/cache.py", "LIMIT = 2\n", "LIMIT = 3\n")
    repo.git("mv", "docs/adr", "docs/decisions")
    edit(repo, "docs/decisions/0001-moved.md", "# Moved, and edited\n\nSee src/cache.py\n")
    edit(repo, "docs/decisions/0002-late.md", "# Late\n\nDate: 2001-01-01\nStatus: Draft\n\nSee src/cache.py\n")
    assert [each[2] for each in proposed(repo)] == [2, 2]
    assert "shallow" in repo.clone("shallow", "--depth=1").refuses("adopt")
    assert "haft baseline 0002-late" in repo.haft("adopt", "--apply").stdout


def test_bindings_that_are_noisy_only_together_are_narrowed_until_they_are_not(repo):
    places = {"one": 4, "two": 3, "three": 3}
    for place in places:
        edit(repo, f"{place}/quotes.py", CODE.format(1, 1))
    names = {}
    for place in places:
        reason = "Only `get_quote` may read"
        names[place] = repo.json("decide", "A rule", "--file", f"{place}/", "--implemented", "--reason", reason)["id"]
    repo.commit()
    for place, edits in places.items():
        edit(repo, f"{place}/quotes.py", *(CODE.format(1, 2 + number) for number in range(edits)))
    edit(repo, "src/cache.py", "LIMIT = 2\n", "LIMIT = 3\n")
    assert proposed(repo) == [(names["one"], "one/quotes.py#get_quote", 0)]


def test_narrowing_goes_by_the_title_and_the_first_commit_and_hides_no_missing_file(repo):
    repo.write_all({"lib/quotes.py": CODE.format(1, 1), "tests/test_quotes.py": "N = 0\n", "lib/old.py": "N = 0\n"})
    repo.commit()
    repo.write("lib/quotes.py", CODE.format(1, 1) + "\n\ndef round_cents():\n    return 0\n")
    name = repo.decide("Prices are whole cents", "lib/quotes.py", "tests/test_quotes.py", "lib/old.py")
    repo.commit()
    for number in range(1, 6):
        repo.write_all({"tests/test_quotes.py": f"N = {number}\n", "lib/old.py": f"N = {number}\n"})
        repo.edit("lib/quotes.py", f"put_quote():\n    return {number}", f"put_quote():\n    return {number + 1}")
        repo.commit()
    repo.git("rm", "-q", "lib/old.py")
    repo.commit()
    before = repo.snapshot()
    assert "narrowing 1 decision would hide 2 findings" in repo.haft("adopt").stdout
    assert (repo.json("adopt", "--apply")["held"], repo.snapshot()) == ([name], before)
    repo.haft("accept", "lib/quotes.py", "tests/test_quotes.py", "--reason", "Fine")
    assert repo.json("adopt", "--apply")["held"] == []
    assert sorted(repo.decision(name)["bindings"]) == ["lib/old.py", "lib/quotes.py#round_cents"]
    assert repo.drift() == [("file_missing", "lib/old.py")]


def test_code_that_cites_a_decision_is_proposed_and_what_a_rejected_option_names_is_not(repo):
    options = (
        "## Considered Options\n\n### Cache it\n\nIn `src/cache.py`, all of src/cache.py.\n\n## Outcome\n\nNo cache."
    )
    edit(repo, "docs/adr/0012-money.md", f"# Integers\n\n{options}\n")
    repo.write_all({"lib/money.py": "CENTS = 100  # ADR-012\n", "lib/other.py": "N = 1  # ADR-120, padr-12\n"})
    repo.commit()
    assert proposed(repo) == [("0012-money", "lib/money.py", 1)]


def test_narrowing_finds_the_symbol_that_a_citation_stands_above_or_in(repo):
    edit(repo, "lib/quotes.py", "")
    name = repo.decide("A rule", "lib/")
    repo.commit()
    code = "class Q:\n    def a(self):\n        return {0}\n\n    # {1}\n    def b(self): ...\n\n    def c(self):\n"
    code += "        return 0  # {1}\n    def d(self):\n        return {0}\n"
    edit(repo, "lib/quotes.py", *(code.format(number, name) for number in range(6)))
    assert [each[1] for each in proposed(repo)] == ["lib/quotes.py#Q.b", "lib/quotes.py#Q.c"]


def test_the_title_decides_whether_tests_stay_and_whether_the_manifest_is_enough(repo):
    repo.write_all({"go.mod": "module shop\n", "app/a.go": "", "app/b.go": "", "log/c.go": "", "tests/t.txt": ""})
    repo.commit()
    built = repo.decide("One static Go binary", "app/", "log/")
    repo.decide("Go runtime errors are reported", "log/")
    repo.decide("Testing standards", "tests/", "go.mod")
    repo.commit()
    for number in range(6):
        code = f"package shop\nconst N = {number}\n"
        repo.write_all({"app/a.go": code, "log/c.go": code, "tests/t.txt": code})
        repo.commit()
    found = repo.json("adopt")["proposals"]
    assert [(each["decision"], each["binding"], each["replaces"]) for each in found] == [
        (built, "go.mod", ["app/", "log/"])
    ]


@pytest.mark.parametrize(
    ("adrs", "line", "cited"),
    [
        (["docs/adr/s3-names.md"], "upload to s3", []),
        (["docs/adr/2020-01-01-a.md", "docs/adr/2020-02-01-b.md"], "docs/adr/2020-02-01-b.md", ["2020-02-01-b"]),
        (["docs/adr/use-postgres.md"], "see docs/adr/use-postgres.md", ["use-postgres"]),
        (["web/adr/0001-a.md", "shop/adr/0001-a.md"], "ADR #1", ["web-adr-0001-a"]),
    ],
)
def test_a_citation_names_one_decision(repo, adrs, line, cited):
    repo.write_all({"web/app.py": f"# {line}\n", ".haft/config.toml": 'adr_dirs = ["web/adr", "shop/adr"]\n'})
    repo.commit()
    for path in adrs:
        edit(repo, path, "# A rule\n")
    assert [each[:2] for each in proposed(repo)] == [(name, "web/app.py") for name in cited]


def test_a_name_that_cannot_be_bound_is_not_proposed(repo):
    repo.write_all({"lib/lat\udce9.py": "# ADR-3\n", "lib/end.py ": "# ADR-3\n", "lib/good.py": "# ADR-3\n"})
    repo.commit()
    edit(repo, "docs/adr/0003-a.md", "# A rule\n")
    assert proposed(repo, "--apply") == [("0003-a", "lib/good.py", 0)]


def test_a_sparse_clone_has_the_same_proposals_and_a_partial_one_is_refused(repo):
    edit(repo, "lib/money.py", "# ADR-3\n")
    edit(repo, "docs/adr/0003-a.md", "# A rule\n")
    edit(repo, "lib/money.py", "# See ADR-3\n")
    repo.git("config", "uploadpack.allowFilter", "true")
    partial = repo.clone("partial", "--filter=blob:none")
    assert "--refetch" in partial.refuses("adopt")
    partial.git("fetch", "-q", "--refetch", "--no-filter")
    partial.git("sparse-checkout", "set", "docs")
    assert proposed(partial) == proposed(repo) == [("0003-a", "lib/money.py", 0)]


def test_a_rule_for_a_kind_of_file_stays_and_a_busy_symbol_is_not_left_out(repo):
    tests = "mod tests {\n    fn test_get_quote() {}\n}\n"
    repo.write_all({"lib/quotes.py": CODE.format(1, 1), "lib/a.py": "", "lib/b.rs": tests})
    repo.commit()
    reason = "In lib/quotes.py `get_quote` and `put_quote` do it, and in lib/b.rs `test_get_quote` shows how"
    for binding in ("lib/**/*.py", "lib/"):
        name = repo.json("decide", "A rule", "--file", binding, "--implemented", "--reason", reason)["id"]
    repo.commit()
    edit(repo, "lib/quotes.py", *(CODE.format(1, number) for number in range(2, 8)))
    edit(repo, "lib/a.py", "N = 1\n")
    found = {each[:2] for each in proposed(repo)}
    assert found == {(name, f"lib/{each}") for each in ("quotes.py#get_quote", "quotes.py#put_quote", "b.rs")}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("tests/list.expected", "docs/adr/0008-cache.md\n"),
        ("lib/listing.py", "# It prints doc/adr/0008-eighth-decision.md\n"),
        ("lib/listing.py", 'EXAMPLE = "Supersedes ADR-8"\n'),
        ("lib/listing.rs", "fn a() {}\n#[cfg(test)]\nmod tests {\n    // ADR-8\n}\n"),
    ],
)
def test_expected_output_is_no_citation(repo, path, text):
    edit(repo, path, text)
    edit(repo, "docs/adr/0008-cache.md", "# A rule\n")
    assert proposed(repo) == []


def test_a_constant_in_a_shared_list_is_bound_without_the_list(repo):
    edit(repo, "lib/order_codes.py", "ORDER_NOT_FOUND = 1\nORDER_RETRY_RUNNING = 2\n")
    edit(repo, "docs/adr/1-a.md", "# Retry an order\n\nA second try gets `ORDER_RETRY_RUNNING`.\n")
    assert proposed(repo) == [("1-a", "lib/order_codes.py#ORDER_RETRY_RUNNING", 0)]


def test_the_commit_hint_leaves_out_what_a_listed_folder_covers():
    paths = [".haft/config.toml", ".haft/adrs/a.md", ".haft/adrs/b.md", ".haft/baselines/a.md", ".haft-notes"]
    assert sorted(_files_or_directories(paths)) == [".haft", ".haft-notes"]
