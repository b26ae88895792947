"""Gradle builds. They are programs, of which the literals, the variables and the uses of a catalog are read."""

import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from haft.facts.files import Files
from haft.facts.manifests.data import plain_text
from haft.facts.manifests.gradle_catalog import accessor
from haft.facts.manifests.model import Dependency, Doubt, Manifest, words
from haft.facts.manifests.others import above, beside, expanded, manifest_at
from haft.facts.question import Content
lazy from haft.facts.manifests.gradle_script import Statement, Token, statements

_COORDINATES = re.compile(r"((?:\$\{[^{}]*\}|[\w.$-])++):((?:\$\{[^{}]*\}|[\w.$-])++)(?::([^:@]*+))?(?:[:@].*)?")
# A variable is known by its last name, as in `${rootProject.ext.junit}` or `${property("junit")}`.
_VARIABLE = re.compile(
    r"""\$\{\s*\w+\.(versions\.[\w.]+?)(?:\.get\(\))?\s*\}|\$\{[^{}]*?["']([\w.-]+)["'][^{}]*\}"""
    r"|\$\{\s*(?:\w+\.)*+(\w+)\s*\}|\$(?:\w+\.(?=[A-Za-z]))*+(\w+)|\$()"
)
_PROPERTY = re.compile(r"^[ \t]*+([\w.-]++)[ \t]*+[=:][ \t]*+(.*)", re.MULTILINE)
_NOT_DECLARING_BLOCKS = frozenset({"constraints", "dependencyManagement", "components", "modules", "capabilities"})
_NOT_DECLARING = frozenset(
    {"exclude", "because", "def", "val", "var", "if", "else", "for", "when", "println", "force", "substitute"}
)
_WRAPPERS = frozenset({"platform", "enforcedPlatform", "testFixtures", "variantOf", "create", "add"})
_LOCAL = frozenset({"project", "projects", "files", "fileTree", "gradleApi", "gradleTestKit", "localGroovy"})
_RICH_VERSIONS = frozenset({"strictly", "require", "prefer"})
_LONGEST_VALUE = 30
"""In tokens."""
_APPLIED = "<applied>"
"""The property that holds the paths of the scripts that one applies."""
_ROOT_DIRECTORY = re.compile(r"\$\{?(?:rootDir|rootProject\.projectDir|rootProject\.rootDir|projectDir)\}?/")

type _Variables = dict[str, tuple[str, ...]]


def read_gradle(content: Content) -> Manifest:
    dependencies: list[Dependency] = []
    variables: _Variables = {}
    latest = 0
    """How many of the dependencies came before the last statement that declared some."""
    for statement in statements(plain_text(content)):
        tokens = statement.tokens
        for name, value in _assignments(tokens):
            variables[name] = (*variables.get(name, ()), value)
        if tokens[0].text in _RICH_VERSIONS and statement.blocks[-1:] == ("version",):
            for position in range(latest, len(dependencies)):
                if tokens[0].text != "prefer" or dependencies[position].constraint is None:
                    dependencies[position] = replace(dependencies[position], constraint=_as_text(_values(tokens)[0]))
        elif _may_declare(statement):
            found = list(_declared(tokens))
            latest = len(dependencies) if found else latest
            dependencies += found
        elif "constraints" in statement.blocks or "dependencies" not in statement.blocks:
            latest = len(dependencies)
    return Manifest(tuple(dependencies), properties=variables)


def read_gradle_properties(content: Content) -> Manifest:
    return Manifest(properties={name: (value.strip(),) for name, value in _PROPERTY.findall(plain_text(content))})


def _may_declare(statement: Statement) -> bool:
    first, *others = statement.tokens
    if first.text in _NOT_DECLARING or not others or others[0].is_sign("= +="):
        return False
    if not _NOT_DECLARING_BLOCKS.isdisjoint(statement.blocks) or "constraints." in first.text:
        return False
    # A catalog can also be written in the settings.
    is_library = first.text == "library" and "versionCatalogs" in statement.blocks
    return is_library or "dependencies" in statement.blocks or "dependencies" in first.text.split(".")[:-1]


def _values(tokens: list[Token]) -> list[list[Token]]:
    """The arguments of a call, with or without parentheses. Those of a call or a list inside it come in their place."""
    values: list[list[Token]] = [[]]
    depth = 0
    """Of the brackets that belong to the present argument."""
    for token in tokens[1:]:
        present = values[-1]
        is_wrapper = len(present) == 1 and present[0].text.rpartition(".")[2] in _WRAPPERS
        if token.is_sign("( [") and not depth and (is_wrapper or not present):
            present.clear()
        elif token.is_sign(", ) ]") and not depth:
            values.append([])
        else:
            depth += token.is_sign("( [") - token.is_sign(") ]")
            present.append(token)
    return [value for value in values if value] or [[]]


def _as_text(value: list[Token]) -> str:
    """An argument as one text, with `${...}` around whatever is not a literal."""
    terms: list[list[Token]] = [[]]
    for token in value:
        if token.is_sign("+"):
            terms.append([])
        else:
            terms[-1].append(token)
    pieces = []
    for term in terms:
        code = "".join(f'"{token.text}"' if token.kind == "text" else token.text for token in term)
        pieces.append(term[0].text if len(term) == 1 and term[0].kind == "text" else f"${{{code}}}")
    return "".join(pieces)


def _declared(tokens: list[Token]) -> Iterator[Dependency]:
    values = [value for value in _values(tokens) if value]
    if tokens[0].text.rpartition(".")[2] in {"add", "library"}:
        values = values[1:]
    named = [value for value in values if len(value) > 2 and value[1].is_sign(": =")]
    if named:
        yield from _from_named(named)
        return
    texts = [_as_text(value) for value in values]
    if len(values) > 1 and values[0][0].kind == "text" and ":" not in texts[0] + texts[1]:
        # Kotlin's `implementation("group", "artifact", "1.0")`.
        version = texts[2] if len(texts) > 2 and values[2][0].text != "." else None
        yield Dependency(values[1][0].line, f"{texts[0]}:{texts[1]}", version)
        return
    for value, text in zip(values, texts, strict=True):
        first = value[0]
        if first.text == "kotlin" and (inner := [_as_text(each) for each in _values(value)])[0]:
            yield from _from_text(first.line, ":".join(["org.jetbrains.kotlin", f"kotlin-{inner[0]}", *inner[1:2]]))
        elif first.kind == "text" and _COORDINATES.fullmatch(text):
            yield from _from_text(first.line, text)
        elif (first.kind == "text" and text.startswith("$")) or (
            first.kind == "name" and _LOCAL.isdisjoint(first.text.split(".")[:1]) and not first.text[0].isdigit()
        ):
            yield Dependency(first.line, "", None, text)


def _from_named(named: list[list[Token]]) -> Iterator[Dependency]:
    """`group: 'a', name: 'b', version: '1'`. One statement may have several such maps."""
    maps: list[dict[str, list[Token]]] = [{}]
    for key, _, *value in named:
        if key.text in maps[-1]:
            maps.append({})
        maps[-1][key.text] = value
    for parts in maps:
        if "name" in parts:
            group = _as_text(parts["group"]) if "group" in parts else ""
            version = _as_text(parts["version"]) if "version" in parts else None
            yield Dependency(parts["name"][0].line, f"{group}:{_as_text(parts['name'])}", version)


def _from_text(line: int, text: str) -> Iterator[Dependency]:
    if found := _COORDINATES.fullmatch(text):
        yield Dependency(line, f"{found[1]}:{found[2]}", found[3] or None)


def _assignments(tokens: list[Token]) -> Iterator[tuple[str, str]]:
    """Each variable that is given a text: `a = "1"`, `[a: "1"]`, `extra["a"] = "1"`, `set("a", "1")` and the like."""
    if tokens[0].text == "apply" and any(token.text == "from" for token in tokens):
        yield from ((_APPLIED, token.text) for token in tokens if token.kind == "text")
        return
    owner = ""
    for position, token in enumerate(tokens):
        if token.kind != "text" or position < 2:
            continue
        before = [each for each in tokens[max(0, position - 6) : position] if not each.is_sign("] [ (")]
        if len(before) > 3 and before[-2].text == "String" and before[-3].is_sign(":"):
            before[-3:-1] = []
        is_pair = len(before) > 2 and before[-1].is_sign(",") and before[-3].text.endswith(("set", "version"))
        if len(before) > 1 and (is_pair or before[-1].is_sign("= :") or before[-1].text in {"extra", "to"}):
            key = before[-3] if before[-2].text == "by" and len(before) > 2 else before[-2]
            owner = key.text if key.kind == "text" else key.text.rpartition(".")[2]
        elif not _COORDINATES.fullmatch(token.text):
            continue
        # Further coordinates in a list belong to the same variable.
        value = takewhile(lambda each: not each.is_sign(", ) ]"), tokens[position : position + _LONGEST_VALUE])
        yield owner, _as_text(list(value))


def complete(files: Files, path: str, manifest: Manifest) -> Iterator[Dependency | Doubt]:
    if not manifest.dependencies:
        return
    variables = _variables(files, path, manifest)
    # A library and its version often have one name, as `Libraries.junit` and `Versions.junit` do.
    versions = {name: tuple(each for each in values if ":" not in each) for name, values in variables.items()}
    for dependency in manifest.dependencies:
        found = [dependency]
        if dependency.refers_to:
            found = list(_referred(files, path, dependency, variables))
        if not found:
            yield _doubt(dependency.line, dependency.refers_to, variables)
        for each in found:
            name = ":".join(expanded(part, _VARIABLE, versions) or part for part in each.name.split(":"))
            if "$" in name:
                yield replace(_doubt(each.line, name, variables), pattern=_VARIABLE.sub("*", name))
            yield replace(
                each, name=name, constraint=each.constraint and expanded(each.constraint, _VARIABLE, versions)
            )


def _doubt(line: int, code: str, variables: _Variables) -> Doubt:
    texts = " ".join(value for values in variables.values() for value in values if ":" in value)
    own = words(code) + words(code.replace(".", " "))
    return Doubt(line, "works out a dependency when it runs", own + words(texts))


def _referred(files: Files, path: str, dependency: Dependency, variables: _Variables) -> Iterator[Dependency]:
    """What a catalog's entry or a variable stands for."""
    code = dependency.refers_to.strip("${}").removesuffix(".get()").removesuffix(".asProvider()")
    catalog, _, key = code.removeprefix("rootProject.").removeprefix("project.").partition(".")
    if found := re.match(r'find(Library|Bundle)\("([\w.-]+)"', key):
        key = accessor(found[2] if found[1] == "Library" else f"bundles.{found[2]}")
    if catalog.isidentifier():
        for source, holder in above(files, path, f"gradle/{catalog}.versions.toml", "version_catalog"):
            if key in holder.shared:
                for entry in holder.shared[key]:
                    if dependency.constraint:
                        yield Dependency(dependency.line, entry.name, dependency.constraint)
                    else:
                        yield Dependency(dependency.line, entry.name, entry.constraint, source=source)
                return
    variable = _VARIABLE.match(dependency.refers_to)
    if variable and variable.lastindex:
        for value in dict.fromkeys(variables.get(variable[variable.lastindex], ())):
            yield from _from_text(dependency.line, value + dependency.refers_to[variable.end() :])


def _variables(files: Files, path: str, manifest: Manifest) -> _Variables:
    """Those of a script, of the builds above it, of the scripts that they apply, and of `buildSrc`."""
    scripts = {path: manifest}
    for name in ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"):
        scripts |= above(files, path, name, "gradle")
    for source, script in list(scripts.items()):
        others = [beside(source, _ROOT_DIRECTORY.sub("", each)) for each in script.properties.get(_APPLIED, ())]
        if posixpath.basename(source).startswith("settings."):
            others += [each for each in files.within(beside(source, "buildSrc/src/main")) if each.endswith(".kt")]
        scripts |= {other: found for other in others if (found := manifest_at(files, other, "gradle"))}
    scripts |= above(files, path, "gradle.properties", "gradle_properties")
    scripts |= above(files, path, "gradle/libs.versions.toml", "version_catalog")
    variables: _Variables = {}
    for script in scripts.values():
        for name, values in script.properties.items():
            variables[name] = variables.get(name, ()) + values
    return variables | {name: values for name, values in manifest.properties.items() if ":" not in "".join(values)}
