"""What the files of a Python project say about its imports."""

from contextlib import suppress

from haft.facts.files import Files
from haft.facts.resolve import settings
from haft.facts.resolve.resolver import Unresolved, joined
from haft.facts.resolve.settings import SettingsOf, Table, table, tables, text, texts
from haft.git.paths import join, parent
lazy from haft.facts.manifests.model import Declared

_MANIFESTS = {
    "pyproject.toml": "pyproject",
    "requirements.txt": "requirements",
    "setup.cfg": "setup_cfg",
    "setup.py": "setup_py",
    "Pipfile": "pipfile",
}
PROJECT_FILES = (*_MANIFESTS, "manage.py")
_PYPROJECT = SettingsOf(("project", "tool"), is_toml=True)


def requirements(files: Files, directory: str) -> frozenset[str]:
    """What the manifests in a directory depend on, each spelled as a module of the same name would be."""
    names: set[str] = set()
    for name, sort in _MANIFESTS.items():
        with suppress(Unresolved):
            if files.has(path := join(directory, name)) and (manifest := settings.ask(files, Declared(sort), path)):
                names |= {_as_module(each.name) for each in manifest.dependencies}
    return frozenset(names)


def project_name(files: Files, directory: str) -> str:
    project = table(_pyproject(files, join(directory, "pyproject.toml")).get("project"))
    return _as_module(text(project.get("name")))


def _as_module(distribution: str) -> str:
    return distribution.lower().replace("-", "_")


def declared_roots(files: Files) -> dict[str, str]:
    """The source roots that build tools and pytest are told of, each with the directory of its project."""
    roots = {}
    for path in files.named("pyproject.toml"):
        tools = table(_pyproject(files, path).get("tool"))
        for written in _roots_in(tools):
            if root := joined(parent(path), written):
                roots[root] = parent(path)
    return roots


def _roots_in(tools: Table) -> list[str]:
    def at(*keys: str) -> object:
        value: object = tools
        for key in keys:
            value = table(value).get(key)
        return value

    return [
        *texts(at("setuptools", "package-dir", "")),
        *texts(at("setuptools", "packages", "find", "where")),
        *texts(at("pytest", "ini_options", "pythonpath")),
        *texts(at("pytest", "pythonpath")),
        *texts(at("uv", "build-backend", "module-root")),
        *texts(at("maturin", "python-source")),
        *texts(at("pdm", "build", "package-dir")),
        *(text(package.get("from")) for package in tables(at("poetry", "packages"))),
        *(parent(package.rstrip("/")) for package in texts(at("hatch", "build", "targets", "wheel", "packages"))),
    ]


def _pyproject(files: Files, path: str) -> Table:
    """The layout alone serves for nearly every project, so a file that cannot be read is no cause for doubt."""
    with suppress(Unresolved):
        return settings.read(files, _PYPROJECT, path)
    return {}
