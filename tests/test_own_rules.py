"""This project's own rules about imports, with import-linter as the independent judge."""

import re
import tomllib

from tests.sandbox import PROJECT

FOREIGN = ("pygit2", "subprocess", "click", "time")


def test_the_rules_find_what_import_linter_finds(sandbox):
    """In a stand-in for the package, each layer imports both its neighbours and every library that some may not."""
    settings = (PROJECT / "pyproject.toml").read_text()
    layers = tomllib.loads(settings)["tool"]["importlinter"]["contracts"][0]["layers"]
    files = {"pyproject.toml": settings, "haft/__init__.py": ""}
    modules = {}
    for position, layer in enumerate(layers):
        is_package = (PROJECT / "haft" / layer).is_dir()
        path = f"haft/{layer}/__init__.py" if is_package else f"haft/{layer}.py"
        neighbours = [f"haft.{each}" for each in layers[max(position - 1, 0) : position + 2] if each != layer]
        files[path] = "".join(f"import {name}\n" for name in (*neighbours, *FOREIGN))
        modules[path] = f"haft.{layer}"
    for record in (PROJECT / ".haft/decisions").iterdir():
        files[f".haft/decisions/{record.name}"] = record.read_text()
    repo = sandbox.repo(files=files)

    found = {(modules[each["path"]], each["line"]) for each in repo.findings("broken")}
    linted = repo.run(str(sandbox.scripts / "lint-imports"), "--no-cache", status=1, env={"COLUMNS": "200"}).stdout
    direct = re.findall(r"^- +(haft\.\w+) -> [\w.]+ \(l\.(\d+)\)$", linted, re.MULTILINE)
    assert len(found) > 2 * len(layers)
    assert found == {(module, int(line)) for module, line in direct}
