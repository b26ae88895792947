import pytest

from tests.rules.ruling import DECISION, decision


def pom(artifact, inside, parent=""):
    parent = parent and f"<parent><groupId>g</groupId><artifactId>{parent}</artifactId><version>1</version></parent>"
    return f"<project>{parent}<artifactId>{artifact}</artifactId>\n{inside}</project>"


USES = "<dependencies><dependency><groupId>g</groupId><artifactId>lib</artifactId>{}</dependency></dependencies>"
MANAGES = f"<dependencyManagement>{USES.format('<version>${lib}</version>')}</dependencyManagement>"
# In each, the manifest under app/ declares `lib` at line 2, and takes version VERSION from another file.
INHERITING = {
    "cargo": {
        "Cargo.toml": '[workspace.dependencies]\nalias = {package = "lib", version = "VERSION"}',
        "app/Cargo.toml": "[dependencies]\nalias.workspace = true",
    },
    "pnpm": {
        "pnpm-workspace.yaml": "catalogs:\n  old:\n    alias: npm:lib@^VERSION",
        "app/package.json": '{"dependencies":\n{"alias": "catalog:old"}}',
    },
    "npm workspace": {
        "lib/package.json": '{"name": "lib", "version": "VERSION"}',
        "app/package.json": '{"dependencies":\n{"lib": "workspace:*"}}',
    },
    "maven": {
        "parent/pom.xml": pom("base", f"<properties><lib>VERSION</lib></properties>{MANAGES}"),
        "app/pom.xml": pom("app", USES.format(""), parent="base"),
    },
    "gradle catalog": {
        "gradle/libs.versions.toml": '[libraries]\nthe-alias = "g:lib:VERSION"\n[bundles]\nall = ["the-alias"]',
        "app/build.gradle.kts": "dependencies {\napi(libs.bundles.all)\n}",
    },
    "gradle properties": {
        "gradle.properties": "libVersion = VERSION",
        "app/build.gradle": 'dependencies {\napi "g:lib:$libVersion"\n}',
    },
    "gradle script": {
        "versions.gradle": "ext.versions = [it: 'VERSION']\next.deps = [\nit: \"g:lib:${versions.it}\",\nb: 'g:b:1']",
        "build.gradle": 'apply from: "$rootDir/versions.gradle"',
        "app/build.gradle": "dependencies {\napi deps.it\n}",
    },
    "buildSrc": {
        "buildSrc/src/main/kotlin/D.kt": 'const val V: String = "VERSION"\nobject D { const val it = "g:lib:$V" }',
        "settings.gradle.kts": "",
        "app/build.gradle.kts": "dependencies {\napi(D.it)\n}",
    },
    "nuget": {
        "Directory.Build.props": "<Project><PropertyGroup><Lib>VERSION</Lib></PropertyGroup></Project>",
        "Directory.Packages.props": '<Project><PackageVersion Include="LIB" Version="$(lib)"/></Project>',
        "app/App.csproj": '<Project>\n<PackageReference Include="Lib"/></Project>',
    },
}


@pytest.mark.parametrize("name", INHERITING)
def test_a_name_and_a_version_are_followed_into_a_file_outside_the_scope(ruling, name):
    files = INHERITING[name]
    source, *_, user = files
    ruling.change({path: text.replace("VERSION", "2.1.0") for path, text in files.items()})
    ruling.set_rules({"forbid_dependency": "lib", "in": "app/"})
    assert ruling.broken() == [f"{user}:2"]
    ruling.set_rules({"require_dependency": "lib", "min": "2.1", "in": "app/"})
    assert ruling.broken() == []
    ruling.change({source: files[source].replace("VERSION", "2.0.9")})
    assert ruling.broken() == [f"{user}:2"]
    ruling.change({source: None})
    assert ruling.findings()
    assert ruling.agrees_with_a_fresh_start()


def test_an_old_version_is_reported_once_where_it_is_written(ruling):
    ruling.change({path: text.replace("VERSION", "1") for path, text in INHERITING["cargo"].items()})
    ruling.set_rules({"require_dependency": "lib", "min": "2"})
    assert ruling.broken() == ["Cargo.toml:2"]
    assert ruling.findings()[0].message == "takes lib 1, which allows a version before 2"


def test_a_wildcard_has_its_exceptions_and_lock_files_and_examples_do_not_count(ruling):
    text = "django-cms\nDjango_Filter\n"
    ruling.change(dict.fromkeys(["requirements.txt", "constraints.txt", "examples/requirements.txt"], text))
    ruling.set_rules({"forbid_dependency": "django-*", "allow": "django.filter"})
    assert ruling.broken() == ["requirements.txt:1"]


def test_an_included_file_counts_once_whatever_its_name(ruling):
    ruling.change({"requirements.txt": "-r deps/a.list\n-r b/requirements.txt", "b/requirements.txt": "six"})
    ruling.change({"deps/a.list": "-r ../requirements.txt\nsix\n"})
    ruling.set_rules({"forbid_dependency": "six"})
    assert sorted(ruling.broken()) == ["b/requirements.txt:1", "deps/a.list:2"]
    ruling.change({"deps/a.list": None})
    assert ruling.unchecked() == ["requirements.txt:1"]


def test_a_required_dependency_may_be_in_any_manifest(ruling):
    ruling.change({"a/requirements.txt": "six\n", "b/package.json": "{}"})
    ruling.set_rules({"require_dependency": ["six", "redis"]})
    assert ruling.broken() == [f"{DECISION}:6"]
    ruling.change({"b/package.json": '{"dependencies": {"redis": "5"}}'})
    assert ruling.broken() == []
    ruling.change({"a/requirements.txt": None})
    assert [finding.message for finding in ruling.findings()] == ["no manifest declares six"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"require_dependency": "six", "in": "b/"}, "no manifest in b/ declares six"),
        ({"require_path": "requirements.txt", "in": "b/"}, "no file in b/ matches requirements.txt"),
    ],
)
def test_what_is_missing_in_a_scope_may_be_elsewhere(ruling, rule, message):
    ruling.change({"a/requirements.txt": "six\n", "b/package.json": "{}"})
    ruling.set_rules(rule)
    assert [finding.message for finding in ruling.findings()] == [message]


def test_a_wildcard_after_a_group_takes_in_the_group_itself(ruling):
    names = "org.flywaydb:core", "org.flywaydb.pro:extra", "org.flywaydbx:other"
    lines = "".join(f"implementation '{name}:1'\n" for name in names)
    ruling.change({"build.gradle": f"dependencies {{\n{lines}}}\n"})
    ruling.set_rules({"forbid_dependency": "org.flywaydb.*"})
    assert ruling.broken() == ["build.gradle:2", "build.gradle:3"]


def test_with_a_minimum_no_constraint_is_broken_and_an_unknown_version_is_unchecked(ruling):
    ruling.change({"requirements.txt": "redis>=5\nredis\nredis @ https://example.org/redis\n"})
    ruling.set_rules({"require_dependency": "redis", "min": "5"})
    assert [(each.kind, each.line) for each in ruling.findings()] == [("broken", 2), ("rule_unchecked", 3)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package.json", '{"dependencies":\n{"redis" "1"}}'),
        ("requirements.txt", "six\nredis=5"),
        ("requirements.txt", "six\ngit+https://example.org/a/redis.git@main"),
        ("setup.py", "names = ['redis']\nsetup(install_requires=sorted(names))"),
        ("setup.cfg", '[options]\ninstall_requires = "redis"'),
        ("Gemfile", "%w[redis pg].each do |name|\ngem name\nend"),
        ("build.gradle", "dependencies {\napi Libraries.redis\n}"),
        ("build.gradle", 'dependencies {\napi "g:re${it}s:1"\n}'),
        ("pom.xml", pom("app", USES.format("").replace(">lib<", ">red${outside}<"))),
        ("go.mod", "module a\nrequire redis"),
    ],
)
def test_what_is_not_understood_is_unchecked_only_if_it_may_hold_the_target(ruling, path, text):
    ruling.change({path: text})
    ruling.set_rules({"forbid_dependency": "redis"})
    assert ruling.unchecked() == [f"{path}:2"]
    ruling.set_rules({"require_dependency": "redis"})
    assert [(each.kind, each.path) for each in ruling.findings()] == [("rule_unchecked", path)]
    ruling.set_rules({"forbid_dependency": "celery"})
    assert ruling.broken() == []
    ruling.change({"other/requirements.txt": "redis"})
    ruling.set_rules({"require_dependency": "redis"})
    assert ruling.broken() == []


@pytest.mark.parametrize(
    ("name", "uses", "defines"),
    [
        ("package.json", '{"dependencies": {"lib": "1"}}', '{"name": "lib"}'),
        ("composer.json", '{"require": {"a/lib": "1"}}', '{"name": "a/lib"}'),
        ("Cargo.toml", 'dependencies.my_lib = "1"', 'package.name = "my-lib"'),
        ("pyproject.toml", 'project.dependencies = ["My_Lib"]', 'project.name = "my-lib"'),
        ("go.mod", "require a.org/lib v1.0.0", "module a.org/lib"),
        ("pom.xml", pom("app", USES.format("")).replace("\n", ""), pom("lib", "", parent="base")),
    ],
)
def test_any_dependency_leaves_out_the_repositorys_own_packages(ruling, name, uses, defines):
    ruling.change({name: uses, f"vendor/lib/{name}": defines, DECISION: decision({"forbid_dependency": "*"})})
    assert ruling.broken() == [f"{name}:1"]
    ruling.change({f"lib/{name}": defines})
    assert ruling.broken() == []
    ruling.set_rules({"forbid_dependency": "*lib"})
    assert ruling.broken() == [f"{name}:1"]
