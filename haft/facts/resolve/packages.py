"""The npm packages of a repository, and what their `exports`, `imports` and `main` point at."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from haft.drift.glob import Glob
from haft.facts.files import Files
from haft.facts.resolve import settings
from haft.facts.resolve.resolver import Unresolved, closeness, joined
from haft.facts.resolve.settings import SettingsOf, Table, table, text, texts
from haft.git.paths import is_within, join, parent, self_and_parents
from haft.records.set_aside import is_set_aside

_DEPENDENCIES = ("devDependencies", "optionalDependencies", "peerDependencies", "dependencies")
_ENTRIES = ("source", "module", "main", "types", "typings")
_QUESTION = SettingsOf(("name", "exports", "imports", "workspaces", *_ENTRIES, *_DEPENDENCIES))
_BY_PATH = ("file:", "link:", "portal:", "workspace:.")
_WORKSPACE_FILES = ("pnpm-workspace.yaml", "lerna.json", "rush.json", "nx.json")


class Package(NamedTuple):
    directory: str
    fields: Table
    dependencies: dict[str, str]
    doubt: str = ""

    @property
    def name(self) -> str:
        return text(self.fields.get("name"))

    def exported(self, subpath: str) -> list[str]:
        """The places that `exports` gives for a subpath under any condition. The package itself is ""."""
        exports = self.fields.get("exports")
        has_subpaths = any(key.startswith(".") for key in table(exports))
        by_subpath = table(exports) if has_subpaths else {".": exports}
        return self.places(_targets(by_subpath, join(".", subpath).rstrip("/")))

    def imported(self, specifier: str) -> list[str]:
        """What `imports` gives for `#name`, as it is written there."""
        return _targets(table(self.fields.get("imports")), specifier)

    def entries(self) -> list[str]:
        return self.places(entry for key in _ENTRIES for entry in texts(self.fields.get(key)))

    def places(self, written: Iterable[str]) -> list[str]:
        return [place for each in written if (place := joined(self.directory, each)) is not None]


def split(specifier: str) -> tuple[str, str]:
    """The name of the package, and the path within it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])


def best_match[Value](patterns: Iterable[tuple[str, Value]], key: str) -> tuple[Value, str] | None:
    """The value of the pattern that fits best, with what its `*` stands for. Node and TypeScript agree on that."""
    fitting = []
    for pattern, value in patterns:
        before, star, after = pattern.partition("*")
        if not star and pattern == key:
            return value, ""
        if star and key.startswith(before) and key[len(before) :].endswith(after):
            fitting.append(((len(before), len(after)), value, key[len(before) : len(key) - len(after)]))
    return max(fitting, key=lambda each: each[0])[1:] if fitting else None


def at(files: Files, directory: str) -> Package | None:
    path = join(directory, "package.json")
    if not files.has(path):
        return None
    try:
        fields = settings.read(files, _QUESTION, path)
    except Unresolved as error:
        return Package(directory, {}, {}, str(error))
    versions = {name: text(version) for key in _DEPENDENCIES for name, version in table(fields.get(key)).items()}
    return Package(directory, fields, versions)


def around(files: Files, directory: str) -> list[Package]:
    """Those that hold a directory, the nearest first."""
    return [package for place in self_and_parents(directory) if (package := files.memo(at, place))]


def every(files: Files) -> list[Package]:
    paths = [path for path in files.named("package.json") if "node_modules/" not in path]
    return [package for path in paths if (package := files.memo(at, parent(path)))]


def called(files: Files, name: str) -> list[Package]:
    return files.memo(_by_name).get(name, [])


def version_of(files: Files, directory: str, name: str) -> tuple[Package, str] | None:
    """The nearest package that depends on a name, with the version that it asks for."""
    declaring = (package for package in files.memo(around, directory) if name in package.dependencies)
    return next(((package, package.dependencies[name]) for package in declaring), None)


def real_name(files: Files, directory: str, name: str) -> str:
    """A dependency may be installed under another name, as with `"http": "npm:axios@1"`."""
    declared = version_of(files, directory, name)
    return (declared and renamed_from(declared[1])) or name


def is_renaming(version: str) -> bool:
    """Whether a dependency may be a package of the repository under another name."""
    return version.startswith(_BY_PATH) or bool(renamed_from(version))


def renamed_from(version: str) -> str:
    protocol, _, rest = version.partition(":")
    has_name = protocol == "npm" or (protocol == "workspace" and "@" in rest)
    return rest[:1] + rest[1:].partition("@")[0] if has_name else ""


def local(files: Files, directory: str, name: str) -> Package | None:
    """The package of the repository that a name means in a directory. Raises Unresolved."""
    declaring, version = version_of(files, directory, name) or (None, "")
    if declaring and version.startswith(_BY_PATH):
        place = joined(declaring.directory, version.partition(":")[2])
        return None if place is None else files.memo(at, place)
    candidates = called(files, renamed_from(version) or name)
    if not version.startswith("workspace:"):
        candidates = [package for package in candidates if _is_linked(files, directory, package)]
    if candidates:
        return max(candidates, key=lambda package: closeness(package.directory, directory))
    for package in called(files, ""):
        if package.doubt and _is_linked(files, directory, package) and _may_be_local(version, name, package):
            raise Unresolved(package.doubt)
    return None


def _may_be_local(version: str, name: str, package: Package) -> bool:
    is_alike = package.directory.rpartition("/")[2] == name.rpartition("/")[2]
    return is_alike or version in {"", "*"} or version.startswith("workspace:")


def _is_linked(files: Files, directory: str, package: Package) -> bool:
    """Whether its name means this package, and not one from the registry that happens to be called the same."""
    if is_within(directory, package.directory) and (package.doubt or "exports" in package.fields):
        return True
    for place in self_and_parents(parent(package.directory)) if package.directory else ():
        if is_within(directory, place) and _is_member(files, place, package):
            return True
    return package.name.startswith("@") and not is_set_aside(f"{package.directory}/")


def _is_member(files: Files, root: str, package: Package) -> bool:
    relative = package.directory.removeprefix(root).lstrip("/")
    if any(files.has(join(root, name)) for name in _WORKSPACE_FILES):
        return not is_set_aside(f"{relative}/")
    top = files.memo(at, root)
    if top is None or top.doubt:
        return top is not None
    workspaces = top.fields.get("workspaces")
    patterns = texts(workspaces) + texts(table(workspaces).get("packages"))
    return any(Glob(pattern.removeprefix("./").rstrip("/")).matches(relative) for pattern in patterns)


def _by_name(files: Files) -> dict[str, list[Package]]:
    by_name: dict[str, list[Package]] = {}
    for package in files.memo(every):
        by_name.setdefault(package.name, []).append(package)
    return by_name


def _targets(patterns: Table, key: str) -> list[str]:
    value, star = best_match(patterns.items(), key) or (None, "")
    return [target.replace("*", star) for target in leaves(value)]


def leaves(value: object) -> Iterator[str]:
    """The targets under all conditions, in their order."""
    if isinstance(value, str):
        yield value
    for inner in value if isinstance(value, list) else table(value).values():
        yield from leaves(inner)
