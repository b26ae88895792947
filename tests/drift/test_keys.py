"""Decisions that bind configuration files and manifests, or keys in them."""

import json
import re

import pytest

from tests.sandbox import record
from tests.syntax.formats.samples import SAMPLES

APP = "# Settings.\ncache:\n  ttl: 60\n  size: 5\nlog: info\n"
CONFIG = ".haft/config.toml"


@pytest.fixture
def shop(sandbox):
    return sandbox.repo(files={"conf/app.yml": APP, **{f"data.{format}": text for format, text in SAMPLES.items()}})


def changed(repo, *words):
    return [(each["kind"], each.get("symbol"), each.get("keys")) for each in repo.errors(*words)]


def signed(repo):
    return [line for line in repo.haft("diff").stdout.splitlines() if line.startswith(("+", "-"))]


@pytest.mark.parametrize(
    ("binding", "elsewhere", "own", "line"),
    [
        ("data.toml#dependencies.automerge", ("0.4", "0.6"), ('"0.5"', '"0.7"'), 19),
        ("data.json#dependencies.@types/node", ("4.4.2", "5"), ("^26", "^27"), 5),
        ("data.json#imports.#db", ("true", "false"), ("db.js", "pg.js"), 8),
        ("data.yaml#jobs.build.steps[0]", ("make", "just"), ("v5", "v6"), 12),
        ('data.yaml#spring."cache.ttl"', ("60", "61"), ("300", "30"), 7),
        ("data.yaml#spring", ("debug: no", "debug: off"), ("60", "61"), 3),
        ("data.xml#project.properties.encoding", ("redis", "valkey"), ("yes", "no"), 6),
        ("data.hcl#resource.aws_db_instance.main.engine", ("443", "444"), ("postgres", "mysql"), 3),
    ],
)
def test_a_key_drifts_only_with_its_own_value(shop, binding, elsewhere, own, line):
    path, _, key = binding.partition("#")
    decision = shop.decide("Why", binding)
    shop.commit()
    shop.edit(path, *elsewhere)
    assert shop.findings("modified", "baseline_narrow", "invalid_record") == []
    shop.commit("Elsewhere")
    shop.edit(path, *own)
    shop.commit("Own")
    (found,) = shop.errors()
    assert (found["kind"], found["path"], found["symbol"], found["line"]) == ("modified", path, key, line)
    assert [commit["subject"] for commit in shop.json("scan")["findings"][0]["commits"]] == ["Own"]
    assert [each["id"] for each in shop.json("why", binding)["decisions"]] == [decision]
    assert [text[0] for text in signed(shop)] == ["-", "+"]
    shop.haft("accept", binding, "--reason", "Meant")
    assert shop.errors() == []


@pytest.mark.usefixtures("either_host")
@pytest.mark.parametrize("binding", ["conf/app.yml", "conf/", "conf/app.yml#cache"])
def test_a_finding_names_the_keys_and_their_values(shop, binding):
    shop.decide("Why", binding)
    shop.commit()
    shop.write("conf/app.yml", "cache: {ttl: 0x3c, 'size': 5}\nlog: info\n")
    assert [(each["severity"], each["change"]) for each in shop.findings("modified")] == [("notice", "cosmetic")]
    shop.write("conf/app.yml", APP.replace("60", "300"))
    (found,) = shop.errors()
    assert found["keys"] == [{"key": "cache.ttl", "how": "changed", "old": "60", "new": "300", "line": 3}]
    assert "cache.ttl  60 -> 300" in shop.haft("check", status=1).stdout
    assert re.search(r"line=3.*cache\.ttl  60 -> 300", shop.haft("check", "--format", "github", status=1).stdout)


def test_the_commit_notice_gives_the_values(shop):
    shop.haft("init")
    shop.decide("Key", "conf/app.yml#cache.ttl")
    shop.commit()
    shop.edit("conf/app.yml", "info", "debug # louder")
    assert shop.commit() == ""
    shop.edit("conf/app.yml", "60", "300")
    assert "conf/app.yml#cache.ttl   60 -> 300" in shop.commit()


def test_many_changed_keys_are_counted(shop):
    shop.write("many.json", json.dumps({f"key{number}": 1 for number in range(80)}))
    shop.decide("Why", "many.json")
    shop.write("many.json", shop.read("many.json").replace(": 1", ": 2"))
    (found,) = shop.errors()
    assert (len(found["keys"]), found["keys_left_out"]) == (50, 30)
    assert "key2  1 -> 2 (and 77 more)" in shop.haft("check", status=1).stdout


@pytest.mark.parametrize("binding", ["conf/app.yml", "conf/app.yml#log"])
@pytest.mark.parametrize(
    ("ending", "cause", "words"),
    [
        ("- x\n", "invalid", "does not parse at line 6"),
        ("a: {{ .Values.a }}\n", "template", "is a template"),
        pytest.param("#" * (1 << 20), "size", "is larger than 1 MiB", id="large"),
    ],
)
def test_a_file_that_is_not_read_is_compared_by_its_bytes(shop, binding, ending, cause, words):
    decision = shop.decide("Why", binding)
    shop.write("conf/app.yml", APP + ending)
    assert [each["unread"] for each in shop.errors()] == [cause]
    assert f"compared by its bytes: it {words}" in shop.haft("check", status=1).stdout
    assert words in shop.refuses("bind", decision, "conf/app.yml#cache")
    shop.haft("accept", decision, "--reason", "Meant")
    assert shop.errors() == []
    shop.write("conf/app.yml", "# More.\n" + APP + ending)
    assert [each["unread"] for each in shop.errors()] == [cause]


def test_a_key_that_does_not_exist_is_refused_with_the_nearest(shop):
    assert "nearest are cache.ttl" in shop.refuses("decide", "Why", "--file", "conf/app.yml#ttl")
    assert "nearest are cache.size" in shop.refuses("decide", "Why", "--file", "conf/app.yml#cache.sise")
    assert "no file none.yml" in shop.refuses("decide", "Why", "--file", "none.yml#a")


@pytest.mark.parametrize("name", ["./", "https://a/../b", "a\\b", "a, b #c", "*", "/users/", 'say "é"'])
def test_any_name_can_be_bound_from_any_directory(shop, name):
    shop.write("conf/odd.json", json.dumps({"top": {name: 1}}))
    typed = f"odd.json#'top'.{json.dumps(name)}"
    decision = shop.json("decide", "Why", "--file", typed, "--implemented", cwd="conf")["id"]
    assert shop.findings("unmatched_binding") == []
    shop.edit("conf/odd.json", "1", "2")
    (found,) = shop.errors()
    assert f"odd.json#{found['symbol']}" in shop.haft("check", status=1, cwd="conf").stdout
    shop.haft("accept", typed, "--reason", "Meant", cwd="conf")
    assert shop.json("unbind", decision, typed, cwd="conf")["bindings"] == []


def test_the_quotes_that_a_shell_removes_are_put_back(shop):
    shop.write("ui.json", '{"a b": {"c.d": 1}}')
    assert shop.decision(shop.decide("Why", "ui.json#a b.c.d"))["bindings"] == ['ui.json#"a b"."c.d"']
    typed = "data.yaml#spring.cache.ttl"
    decision = shop.decide("Why", typed)
    assert [each["id"] for each in shop.json("why", typed)["decisions"]] == [decision]
    shop.edit("data.yaml", "cache.ttl", "other")
    assert [each["symbol"] for each in shop.errors()] == ['spring."cache.ttl"']
    assert signed(shop) == [line for line in shop.haft("diff", typed).stdout.splitlines() if line.startswith("-")]
    assert shop.json("unbind", decision, typed, "--reason", "Gone")["bindings"] == []


def test_a_file_with_a_hash_in_its_name_is_still_a_file(shop):
    shop.write("a.json#b c", "1")
    assert shop.decision(shop.decide("Why", "a.json#b c"))["bindings"] == ["a.json#b c"]
    assert not (shop.path / CONFIG).exists()


def test_braces_and_links_lead_to_keys(shop):
    shop.write("conf/prod.yml", APP)
    (shop.path / "link.yml").symlink_to("conf/app.yml")
    shop.decide("Why", "conf/{app,prod}.yml#cache.ttl", "link.yml#log")
    assert shop.read(CONFIG) == "format = 2\n"
    shop.edit("conf/prod.yml", "60", "61")
    shop.edit("conf/app.yml", "info", "debug")
    assert [(each["path"], each["symbol"]) for each in shop.errors()] == [
        ("conf/app.yml", "log"),
        ("conf/prod.yml", "cache.ttl"),
    ]


def test_why_follows_keys_up_and_down(shop):
    decision = shop.decide("Why", "data.yaml#jobs.build.steps[0]")
    for asked in ("data.yaml", "data.yaml#jobs.build.steps", "data.yaml#jobs.build.steps[0].uses"):
        assert [each["id"] for each in shop.json("why", asked)["decisions"]] == [decision]
    assert shop.json("why", "data.yaml#jobs.build.steps[1]")["decisions"] == []


def test_a_key_names_the_bound_keys_below_it_and_one_that_moved_there(shop):
    shop.decide("Why", "conf/app.yml#cache.ttl", "conf/app.yml#log")
    shop.commit()
    shop.write("conf/app.yml", "cache:\n  ttl: 61\nall:\n  log: info\n")
    assert "has a baseline for" in shop.refuses("accept", "app.yml#cache.ttl.x", "--reason", "Meant", cwd="conf")
    shop.haft("accept", "conf/app.yml#cache", "--reason", "Meant")
    assert [each["symbol"] for each in shop.errors()] == ["log"]
    shop.haft("accept", "conf/app.yml#all.log", "--reason", "Moved")
    assert shop.errors() == []


def test_a_shallow_clone_needs_no_old_version(shop):
    shop.decide("Why", "conf/app.yml#cache.ttl", "data.toml")
    shop.commit()
    shop.edit("conf/app.yml", "ttl: 60\n  size: 5", "ttl:  60\n  size: 6")
    shop.edit("data.toml", "A crate", "Our crate")
    shop.commit()
    clone = shop.clone("shallow", "--depth", "1")
    assert clone.errors() == []
    clone.edit("conf/app.yml", "60", "61")
    assert [(each["symbol"], each["line"]) for each in clone.errors()] == [("cache.ttl", 3)]


def test_since_blames_only_a_branch_that_changed_the_key(shop):
    shop.decide("Why", "conf/app.yml#cache.ttl")
    shop.edit("conf/app.yml", "60", "61")
    shop.commit()
    shop.edit("conf/app.yml", "info", "debug")
    assert changed(shop, "--since", "HEAD") == []
    shop.edit("conf/app.yml", "61", "62")
    assert len(changed(shop, "--since", "HEAD")) == 1


@pytest.mark.parametrize("binding", ["deps.json", "deps.json#deps"])
def test_reviews_on_two_branches_survive_their_merge(shop, binding):
    shop.write("deps.json", json.dumps({"deps": {f"d{number}": number for number in range(9)}}, indent=2))
    shop.decide("Why", binding)
    shop.commit()
    for branch, number in (("one", 1), ("two", 7)):
        shop.git("checkout", "-qb", branch, "main")
        shop.edit("deps.json", f": {number}", f": {number}0")
        shop.haft("accept", binding, "--reason", "Fine")
        shop.commit()
    shop.git("merge", "-q", "--no-edit", "one")
    assert shop.clone("shallow", "--depth", "1").errors() == []
    shop.edit("deps.json", ": 70", ": 7")
    assert shop.drift() == [("modified", "deps.json")]
    assert signed(shop) == ['-    "d7": 70,', '+    "d7": 7,']


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(
    ("files", "moved"),
    [
        ({"a.tf": None, "b.tf": 'x "db" {\n  size = 1\n}\ny = 1\n'}, "b.tf#x.db"),
        ({"a.tf": "y = 1\n", "b.tf": 'z = 2\nx "db" {\n  size = 2\n}\n'}, "b.tf#x.db"),
        ({"a.tf": 'x "main" {\n  size = 1\n}\ny = 1\n'}, "a.tf#x.main"),
        ({"a.tf": 'z "db" {\n  size = 1\n}\ny = 1\n'}, "a.tf#z.db"),
    ],
)
def test_a_key_that_moved_is_followed(shop, files, moved, is_committed):
    shop.write("a.tf", 'x "db" {\n  size = 1\n}\ny = 1\n')
    decision = shop.decide("Why", "a.tf#x.db")
    shop.commit()
    for path, text in files.items():
        shop.write(path, text) if text else (shop.path / path).unlink()
    if is_committed:
        shop.commit()
    assert [each["message"] for each in shop.errors()] == [f"a.tf#x.db has moved to {moved}"]
    shop.haft("accept", decision, "--reason", "Moved")
    assert (shop.decision(decision)["bindings"], shop.errors()) == ([moved], [])


def test_a_successor_takes_over_a_key_with_its_drift(shop):
    old, new = shop.decide("Old", "conf/app.yml#cache.ttl"), shop.decide("New")
    shop.edit("conf/app.yml", "60", "61")
    shop.haft("supersede", old, "--by", new, "--reason", "Better")
    assert [(each["decision"], each["symbol"]) for each in shop.errors()] == [(new, "cache.ttl")]


def test_a_dependency_that_was_replaced_has_not_moved(shop):
    shop.decide("Why", "data.toml#dependencies.log")
    shop.commit()
    shop.edit("data.toml", "log =", "slog =")
    assert [(each["kind"], each.get("moved_to")) for each in shop.errors()] == [("symbol_missing", None)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, "format = 2\n"),
        (
            "# Ours.\r\nformat = 1 # haft\r\ndecision_days = 9\r\n",
            "# Ours.\r\nformat = 2 # haft\r\ndecision_days = 9\r\n",
        ),
        ("[sync]\nremote = 'up'\n", "format = 2\n[sync]\nremote = 'up'\n"),
    ],
)
def test_only_writing_a_key_raises_the_format(shop, before, after):
    if before:
        shop.write(CONFIG, before.encode())
    decision = shop.decide("Why", "conf/app.yml")
    assert shop.snapshot().get(shop.path / CONFIG) == (before and before.encode())
    assert CONFIG in shop.json("bind", decision, "data.toml#package.name")["written"]
    assert (shop.path / CONFIG).read_bytes() == after.encode()
    assert CONFIG not in shop.json("bind", decision, "data.toml#bin")["written"]
    assert {file.read_text().partition("\n")[0] for file in shop.path.glob(".haft/baselines/*")} == {"format = 1"}


def test_a_key_bound_to_an_adr_raises_the_format_too(shop):
    shop.write("docs/adr/0001-cache.md", "# 1. Cache\n\n## Status\n\nAccepted\n\n## Decision\n\nWe cache.\n")
    (adr,) = shop.json("list")["decisions"]
    shop.haft("bind", adr["id"], "conf/app.yml#cache.ttl")
    assert shop.read(CONFIG) == "format = 2\n"
    shop.edit("conf/app.yml", "60", "61")
    assert [each["symbol"] for each in shop.errors()] == ["cache.ttl"]


@pytest.mark.usefixtures("either_host")
def test_keys_written_by_hand_work_and_get_one_notice(shop):
    shop.write(".haft/decisions/a.md", record("a", "conf/app.yml#cache.'ttl'"))
    shop.write(".haft/decisions/b.md", record("b", "conf/app.yml#log", "conf/app.yml#none"))
    shop.commit()
    assert [(each["severity"], each["path"]) for each in shop.findings("invalid_record")] == [("notice", CONFIG)]
    assert [each["message"] for each in shop.findings("unmatched_binding")] == ["conf/app.yml#none matches no key"]
    shop.edit("conf/app.yml", "60", "61")
    assert [each["decision"] for each in shop.errors()] == ["a"]
    shop.write(CONFIG, "format = 2\n")
    assert shop.findings("invalid_record") == []


def test_a_baseline_with_no_fingerprint_is_compared_through_its_blob(shop):
    """haft 0.1.0 recorded none for a data file."""
    shop.decide("Why", "conf/app.yml")
    (baseline,) = shop.path.glob(".haft/baselines/*")
    text, removed = re.subn(r'fingerprint = "1-yaml:.*\n', "", baseline.read_text())
    assert removed == 1
    baseline.write_text(text)
    shop.commit()
    shop.edit("conf/app.yml", "Settings", "Ours")
    assert [each["change"] for each in shop.findings("modified")] == ["cosmetic"]
    shop.edit("conf/app.yml", "60", "61")
    assert [each["symbols"] for each in shop.errors()] == [["cache.ttl"]]


def test_a_baseline_parses_only_the_smallest_of_a_directorys_data(shop):
    shop.write_all({f"conf/{number}.json": json.dumps([str(number) * 400_000]) for number in range(4)})
    shop.write_all({f"conf/{name}.toml": "" for name in "wxyz"})
    shop.commit()
    shop.decide("Why", "conf/")
    (baseline,) = shop.path.glob(".haft/baselines/*")
    assert re.findall(r'fingerprint = "1-(json|yaml)', baseline.read_text()) == ["json", "json", "yaml"]
    shop.decide("Few", "conf/*.json")
    (other,) = set(shop.path.glob(".haft/baselines/*")) - {baseline}
    assert other.read_text().count('fingerprint = "1-json') == 4
    shop.edit("conf/3.json", "[", "[ ")
    assert {each["change"] for each in shop.findings("modified")} == {"cosmetic"}
