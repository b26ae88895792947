import pytest

from haft.syntax.formats import keys, lookup
from haft.syntax.formats.changes import changes
from haft.syntax.formats.names import format_of
from tests.syntax.formats.samples import SAMPLES, document

CONDITION = "applies somewhere else now"


@pytest.mark.parametrize(
    ("path", "format"),
    [
        ("a/Cargo.lock", "toml"),
        ("Pipfile", "toml"),
        ("Pipfile.lock", "json"),
        ("web/.eslintrc", "json"),
        ("tsconfig.base.json", "json"),
        ("main.tf.json", "json"),
        ("CI.YML", "yaml"),
        ("Shop.csproj", "xml"),
        ("NuGet.Config", "xml"),
        ("prod.auto.tfvars", "hcl"),
        ("yarn.lock", None),
        ("values.yaml.j2", None),
        ("a.json/README", None),
        ("json", None),
    ],
)
def test_a_files_name_gives_its_format(path, format):
    assert format_of(path) == format


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("dependencies.@types/node", ("dependencies", "@types/node")),
        ('spring."cache.ttl"', ("spring", "cache.ttl")),
        ("steps[0][12].run", ("steps", 0, 12, "run")),
        ("[0].a", (0, "a")),
        ("paths.@/*.#a.0", ("paths", "@/*", "#a", "0")),
        ('""."a b"."\\"\\n"."\\ud800".é', ("", "a b", '"\n', "\ud800", "é")),
    ],
)
def test_a_key_is_read_and_spelled(text, key):
    assert keys.parse(text) == key
    assert keys.spell(key) == text


def test_a_name_may_be_quoted_though_it_need_not_be():
    assert keys.parse("""'a.b'."c".d e""") == ("a.b", "c", "d e")


@pytest.mark.parametrize("text", ["", ".", ".a", "a.", "a..b", 'a."b', 'a"b"', "a[", "a[-1]", "a[x]", "a[0]b", '"\\q"'])
def test_these_are_not_keys(text):
    assert keys.parse(text) is None


@pytest.mark.parametrize(
    ("format", "key", "texts", "spans"),
    [
        ("toml", "dependencies.serde.features[0]", ["derive"], [(10, 10)]),
        ("toml", "dependencies.redis", [""], [(11, 11), (13, 13)]),
        ("toml", "dependencies.automerge", [""], [(18, 20)]),
        ("toml", "dependencies", [""], [(9, 13), (18, 20)]),
        ("toml", "bin[0].name", ["till"], [(16, 16)]),
        ("toml", "package.description", ["  A café's till.\n"], [(5, 7)]),
        ("json", "dependencies.@types/node", ["^26.0.0"], [(5, 5)]),
        ("json", "dependencies", [""], [(4, 7)]),
        ("json", "limits[1]", ["2.5"], [(10, 10)]),
        ("yaml", 'spring."cache.ttl"', ["300"], [(7, 7)]),
        ("yaml", "spring.ttl", ["60"], [(3, 3)]),
        ("yaml", "spring.debug", ["true"], [(8, 8)]),
        ("yaml", "jobs.build.steps[1]", [""], [(13, 15)]),
        ("yaml", "jobs.build.limits", [""], [(2, 4), (18, 18)]),
        ("xml", "project.properties.encoding", ["UTF-8"], [(5, 6)]),
        ("xml", "project.properties.encoding.@strict", ["yes"], [(6, 6)]),
        ("xml", "project.dependencies.dependency.id", ["redis", "log"], [(9, 9), (10, 10)]),
        ("xml", "project.dependencies.dependency[1].id", ["log"], [(10, 10)]),
        ("hcl", "resource.aws_db_instance.main.engine", ["postgres"], [(3, 3)]),
        ("hcl", "resource.aws_db_instance", ["", ""], [(2, 14), (16, 21)]),
        ("hcl", "resource.aws_db_instance.main.ingress[1].port", ["443"], [(12, 12)]),
        ("hcl", "resource.aws_db_instance.main.tags.sizes[1]", ["2.5"], [(6, 6)]),
    ],
)
def test_a_key_gives_its_values_and_their_lines(format, key, texts, spans):
    data = document(format)
    found = data.find(key)
    assert [value.text for value in found] == texts
    assert list(data.spans(found)) == spans


@pytest.mark.parametrize("key", ["automerge", "Dependencies", "dependencies.auto", "bin.name", "bin[1]", "package[0]"])
def test_a_key_is_exact(key):
    assert document("toml").find(key) == []


def test_a_key_covers_each_document_and_each_repetition():
    found = document("yaml", "a: 1\na: 2\n---\nb: 3\n---\na: 4\n").find("a")
    assert [value.text for value in found] == ["1", "2", "4"]


def test_a_keys_fingerprint_follows_what_anchors_bring_in_and_nothing_else():
    old, new = document("yaml"), document("yaml", SAMPLES["yaml"].replace("debug: no", "debug: off"))
    names = ["base", "spring", "jobs.build.limits", "jobs.build.steps"]
    differing = [key for key in names if old.fingerprint(old.find(key)) != new.fingerprint(new.find(key))]
    assert differing == ["base", "jobs.build.limits"]


def test_a_keys_text_leaves_out_its_neighbours_on_the_line():
    data = document("json", '{"a":1,"b":\n  {"c":[2],\n   "d":3,}}')
    assert data.excerpt(data.find("b.c")) == b'"c":[2]\n'
    assert data.excerpt(data.find("b.d")) == b'   "d":3\n'


@pytest.mark.parametrize(
    ("format", "given", "meant"),
    [
        ("toml", "automerge", "dependencies.automerge"),
        ("toml", "dependences.redis", "dependencies.redis"),
        ("toml", "dependencies.automerg", "dependencies.automerge"),
        ("toml", "dev.log", "dependencies.log"),
        ("toml", "bin.name", "package.name"),
        ("toml", "bin[7]", "bin[0]"),
        ("toml", "package.name.x", "package.name"),
        ("json", "dependencies.lodash.get", 'dependencies."lodash.get"'),
        ("json", "zzz[", "name"),
        ("xml", "Project.Properties", "project.properties"),
    ],
)
def test_the_nearest_key_is_the_one_that_was_meant(format, given, meant):
    assert lookup.nearest(document(format).roots, given)[0] == meant


def test_completion_offers_one_step_at_a_time():
    roots = document("yaml").roots
    assert lookup.completions(roots, "") == ["base", "spring", "jobs"]
    assert lookup.completions(roots, "spring.") == ["spring.ttl", "spring.cache.ttl", "spring.debug"]
    assert lookup.completions(roots, "spring.cache.") == lookup.completions(roots, 'spring."ca') == ["spring.cache.ttl"]
    assert lookup.completions(roots, "jobs.build.steps[2].p") == ["jobs.build.steps[2].python"]
    assert lookup.completions(roots, "j") == ["jobs", "jobs.build"]
    assert lookup.completions(roots, "none.") == []


def test_it_counts_which_yaml_document_holds_a_key():
    def fingerprint(text):
        parsed = document("yaml", text)
        return parsed.fingerprint(parsed.find("cache.ttl"))

    first = fingerprint("cache: {ttl: 60}\n---\nprofile: prod\n")
    assert first == fingerprint("# Defaults\ncache: {ttl: 60}\n") == fingerprint("cache: {ttl: 60}\n---\nprofile: x\n")
    assert first != fingerprint("profile: dev\n---\ncache: {ttl: 60}\n")


@pytest.mark.parametrize(
    ("format", "key", "before", "after", "remark"),
    [
        ("yaml", "a", "a: 1\n---\nb: 2\n", "b: 2\n---\na: 1\n", "moved from document 1 to 2"),
        ("yaml", "", "a: 1\n---\nb: 2\n", "b: 2\n---\na: 1\n", "reordered"),
        ("yaml", "a", "a: |\n  x", "a: |\n  x\n", r'"x" -> "x\n"'),
        ("xml", "p.g.a", "<p><g Condition='x'><a/></g><g/></p>", "<p><g Condition='x'/><g><a/></g></p>", CONDITION),
        (
            "xml",
            "p.g.a.@v",
            "<p><g Condition='x'><a v=''/></g></p>",
            "<p><g Condition='y'><a v=''/></g></p>",
            CONDITION,
        ),
    ],
)
def test_a_change_outside_a_keys_text_shows_in_its_lines_and_its_finding(format, key, before, after, remark):
    """Merged reviews and `diff` have only the lines."""
    old, new = document(format, before), document(format, after)
    assert old.fingerprint(old.find(key)) != new.fingerprint(new.find(key))
    assert old.excerpt(old.find(key)) != new.excerpt(new.find(key))
    assert [change.remark for change in changes(old, new, key)[0]] == [remark]


def test_a_condition_on_another_element_does_not_count():
    old, new = (document("xml", f"<p><g Condition='{test}'/><g><a/></g></p>") for test in "xy")
    assert old.fingerprint(old.find("p.g.a")) == new.fingerprint(new.find("p.g.a"))


PROFILES = "<p><profile><id>dev</id>%s</profile><profile><id>prod</id>%s</profile></p>"
RULES = 'rule {\n  name = "dev"\n%s}\nrule {\n  name = "prod"\n%s}\n'


@pytest.mark.parametrize(
    ("format", "key", "old", "new", "is_same"),
    [
        ("xml", "p.profile.ttl", PROFILES % ("<ttl>1</ttl>", ""), PROFILES % ("", "<ttl>1</ttl>"), False),
        ("xml", "p.profile.ttl", PROFILES % ("<ttl>1</ttl>", ""), PROFILES % ("<ttl>1</ttl>", "<x/>"), True),
        (
            "xml",
            "p.s.ttl",
            "<p><s><name>a</name><ttl>1</ttl></s></p>",
            "<p><s><name>b</name><ttl>1</ttl></s></p>",
            True,
        ),
        ("hcl", "rule.ttl", RULES % ("  ttl = 1\n", ""), RULES % ("", "  ttl = 1\n"), False),
        ("yaml", "a.b.ttl", "a:\n  b: {ttl: 1}\n", "a: !reset\n  b: {ttl: 1}\n", False),
        ("yaml", "b.ttl", "a: {x: 1}\nb: {ttl: 1}\n", "a: !reset {x: 1}\nb: {ttl: 1}\n", True),
        ("yaml", "a[0].ttl", "a:\n- ttl: 1\n", "a: !reset\n- ttl: 1\n", False),
    ],
)
def test_a_key_covers_what_decides_where_it_applies(format, key, old, new, is_same):
    before, after = document(format, old), document(format, new)
    assert before.find(key)
    assert (before.fingerprint(before.find(key)) == after.fingerprint(after.find(key))) == is_same
