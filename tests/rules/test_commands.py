import pytest

from tests.rules.ruling import DECISION, decision
from tests.sandbox import record

ADR = "docs/adr/0001-one.md"
UNTIL = ("--until", "2999-01-01", "--reason", "Later")


@pytest.fixture
def ruled(repo):
    repo.write(DECISION, record("ruled"))
    return repo


def states(repo):
    return {rule["id"]: rule["state"] for rule in repo.json("rule", "list")["rules"]}


@pytest.mark.usefixtures("either_host")
def test_a_rule_is_added_broken_waived_and_removed(ruled):
    words = "rule", "add", "ruled", "forbid-text", "LIMIT ", "--in", ".", "--except", "adapters", "--hint", "Ask."
    before = ruled.snapshot()
    assert len(ruled.json(*words, "--dry-run", cwd="src")["findings"]) == 2
    assert ruled.snapshot() == before

    added = ruled.json(*words, cwd="src")
    assert added["rule"] == {"forbid_text": "LIMIT ", "in": "src/", "except": "src/adapters/", "hint": "Ask."}
    assert (added["files"], added["unwatched"]) == (2, [])
    assert added["findings"] == ruled.errors()
    assert "format = 2" in ruled.read(".haft/config.toml")
    assert ruled.json(*words, cwd="src").items() >= {"id": added["id"], "written": []}.items()

    ruled.haft("waive", "ruled", "--broken", *UNTIL)
    assert (ruled.errors(), states(ruled)) == ([], {added["id"]: "broken"})
    ruled.write("src/new.py", "LIMIT = 2\n")
    assert [found["path"] for found in ruled.errors()] == ["src/new.py"]

    assert ruled.json("rule", "remove", added["id"], "--reason", "Not so")["unwatched"]
    assert (ruled.errors(), states(ruled)) == ([], {})
    assert "Not so" in ruled.haft("show", "ruled").stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("forbid-txt TODO --in src", 'did you mean "forbid-text"'),
        ("forbid-text TODO", "needs `in`"),
        ("forbid-text TODO --in src --in scr", "scr matches no file"),
        ("forbid-text TODO --in src --except src", "no text file in its scope"),
        ("forbid-text TODO --in ..", "outside the work tree"),
        ("forbid-pattern (a --in src", "RE2 refuses"),
        ("require-value src/cache.py#LIMIT --min 2 --max 1", "min is above max"),
        ("require-value src/cache.py#LIMT --max 1", "The nearest are LIMIT"),
    ],
)
def test_bad_input_writes_nothing(ruled, words, cause):
    assert cause in ruled.refuses("rule", "add", "ruled", *words.split())


def test_a_decision_that_is_not_implemented_may_have_an_empty_scope(repo):
    repo.write(DECISION, record("ruled", status="active"))
    assert "not implemented yet" in repo.haft("rule", "add", "ruled", "forbid-text", "TODO", "--in", "later/").stdout
    assert [found["severity"] for found in repo.findings("rule_unchecked")] == ["notice"]


def test_an_adr_is_never_edited(repo):
    text = "---\nstatus: accepted\nrules:\n  - {id: own, require_path: LICENSE}\n---\n# One\n"
    repo.write(ADR, text)
    added = repo.json("rule", "add", "0001", "forbid-path", "**/*.orig")["id"]
    assert states(repo) == {"own": "broken", added: "holds"}
    for name in ("own", added):
        repo.haft("rule", "remove", name, "--reason", "No")
    assert (states(repo), repo.read(ADR)) == ({}, text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "rules:\n- id: go\n  forbid_path:\n  - a\n# Stays.\n- forbid_path: b\n",
            "rules:\n# Stays.\n- forbid_path: b\n",
        ),
        ("rules:\n  - Be kind\n  -\n    id: go\n    forbid_path: a\n", "rules:\n  - Be kind\n"),
        ("rules: [{forbid_path: b}, {id: go, forbid_path: a}]\n", "rules: [{forbid_path: b}]\n"),
        ("rules:\n  id: go\n  forbid_path: a\n", "rules:\n  []\n"),
    ],
)
def test_removing_a_rule_leaves_the_rest_as_it_was_written(repo, before, after):
    repo.write(DECISION, record("ruled", extra=before + "owner: me\n").replace("\n", "\r\n"))
    repo.haft("rule", "remove", "go", "--reason", "No")
    assert repo.read(DECISION) == record("ruled", extra=after + "owner: me\n").replace("\n", "\r\n")


def test_a_large_waiver_spans_several_files_and_moves_no_expiry(repo):
    repo.write(DECISION, decision({"forbid_path": "old/"}).replace("rules:", "valid_until: 2500-01-01\nrules:"))
    repo.write_all({f"old/{'long' * 60}/{'name' * 60}{number}": "" for number in range(1500)})
    written = repo.json("waive", "ruled", "--broken", *UNTIL)["written"]
    assert sum(path.startswith(".haft/refresh/") for path in written) > 1
    assert repo.errors() == []
    assert [found["kind"] for found in repo.errors("--at", "2600-01-01")] == ["decision_expired"]


def test_supersede_names_the_rules_that_end(repo):
    repo.write_all({DECISION: decision({"require_path": "LICENSE"}), ".haft/decisions/next.md": record("next")})
    assert "A file matches LICENSE" in repo.haft("supersede", "ruled", "--by", "next", "--reason", "New").stdout
    assert repo.findings("broken") == []


@pytest.mark.parametrize("words", ["forbid-text TODO --in *.py", "forbid-path retry.py"])
def test_it_says_when_a_name_means_only_the_top_directory(ruled, words):
    ruled.write("top.py", "")
    assert "means only the top directory" in ruled.haft("rule", "add", "ruled", *words.split(), "--dry-run").stdout


def test_a_bound_may_be_a_version(ruled):
    ruled.write("package.json", '{"overrides": {"parser": "5.10.0"}}')
    words = "rule", "add", "ruled", "require-value", "package.json#overrides.parser", "--dry-run", "--min"
    assert [ruled.json(*words, lowest)["state"] for lowest in ("5.9.4", "5.10.1")] == ["holds", "broken"]
    assert "min is above max" in ruled.refuses(*words, "5.10.1", "--max", "5.9")


def test_a_long_adr_gets_a_short_id_and_is_told_where_to_correct_a_rule(repo):
    adr = "docs/adr/0009-frontend-state-is-held-in-one-store-and-never-copied.md"
    repo.write(adr, "# 9. Frontend state is held in one store\n\nStatus: accepted\n")
    repo.write("old.py", "STATE = {'cache': {'ttl': 5}}\n")
    added = repo.haft("rule", "add", "0009-frontend-state-is", "require-value", "old.py#cache.ttl", "--max", "9")
    assert "held in one store (0009-frontend-state-is)\n  old.py#STATE.cache.ttl is at most 9" in added.stdout
    repo.commit()
    repo.git("mv", "old.py", "new.py")
    [annex] = (repo.path / ".haft/adrs").iterdir()
    line = annex.read_text().split("\n").index("rules:") + 2
    told = repo.haft("check", status=1).stdout
    assert f"old.py has moved to new.py; correct the rule at .haft/adrs/{annex.name}:{line}" in told
    assert f"$EDITOR .haft/adrs/{annex.name}" in told
