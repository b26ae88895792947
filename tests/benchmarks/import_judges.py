"""The import graph of a checkout as other tools see it. Each judge takes the checkout and its files."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from posixpath import basename, dirname
from typing import NamedTuple
from unittest import mock

import grimp

from haft.syntax.languages import language_of


class Graph(NamedTuple):
    sources: set[str]
    """The files that the judge has read."""
    edges: set[tuple[str, str]]
    edges_of: Callable
    """Turns a file, an import and a reference of haft's into edges in the judge's terms."""


def _output(command, directory, **environment):
    done = subprocess.run(command, cwd=directory, env=os.environ | environment, capture_output=True, check=False)
    if not done.stdout:
        print(f"{command[0]} gave nothing in {directory}: {done.stderr.decode().strip()[-200:]}")
    return done.stdout.decode()


def by_grimp(checkout, paths):
    """From a file to a file of the packages at the top or in src/, or else to the first part of a name."""
    found = (re.fullmatch(r"(src/|)(\w+)/__init__\.py", path) for path in paths)
    packages = {each[2]: each[1] for each in found if each and each[2] != "src"}
    loaded = {name: module for name, module in sys.modules.items() if name not in packages}
    search_path = [str(checkout / root) for root in set(packages.values())]
    with mock.patch.object(sys, "path", search_path + sys.path), mock.patch.dict(sys.modules, loaded, clear=True):
        graph = grimp.build_graph(*packages, include_external_packages=True, cache_dir=None)

    def file_of(module):
        if (root := packages.get(module.partition(".")[0])) is None:
            return module
        place = root + module.replace(".", "/")
        return f"{place}/__init__.py" if (checkout / place / "__init__.py").exists() else f"{place}.py"

    def edges_of(path, imported, reference):
        top = reference.names[0].partition(".")[0]
        return [(path, each) for each in reference.paths] or [(path, top)]

    own = [module for module in graph.modules if module.partition(".")[0] in packages]
    edges = {(file_of(each), file_of(other)) for each in own for other in graph.find_modules_directly_imported_by(each)}
    return Graph(set(map(file_of, own)), edges, edges_of)


def by_dependency_cruiser(checkout, paths):
    """From a file to a file of the repository, or else to the name as it is written."""
    sources = [path for path in paths if language_of(path) in {"javascript", "typescript", "tsx"}]
    projects = {dirname(path) for path in paths if basename(path) == "tsconfig.json"}
    by_project = {}
    for path in sources:
        project = max((each for each in projects if path.startswith(f"{each}/")), key=len, default="")
        by_project.setdefault(project, []).append(os.path.relpath(path, project or "."))
    tracked, read, edges = set(paths), set(), set()
    for project, own in by_project.items():
        options = ["--no-config", "--ts-pre-compilation-deps", "--output-type=json"]
        options += ["--ts-config=tsconfig.json"] if project in projects else []
        modules = json.loads(_output(["depcruise", *options, *own], checkout / project) or "{}").get("modules", ())
        read.update(os.path.normpath(f"./{project}/{path}") for path in own if modules)
        for module in (module for module in modules if module["source"] in own):
            for each in module["dependencies"]:
                path, target = (os.path.normpath(f"./{project}/{end}") for end in (module["source"], each["resolved"]))
                edges.add((path, target if target in tracked else each["module"].removeprefix("node:")))

    def edges_of(path, imported, reference):
        targets = tracked.intersection(reference.paths) or [imported.module.removeprefix("node:")]
        return [(path, target) for target in targets]

    return Graph(read, edges, edges_of)


def by_go_list(checkout, paths):
    """From a package's directory to another's, or else to the import path."""
    listed = []
    for module in (dirname(path) for path in paths if basename(path) == "go.mod"):
        text = _output(["go", "list", "-e", "-json", "./..."], checkout / module, GOTOOLCHAIN="local")
        listed += json.loads("[" + text.replace("}\n{", "},{") + "]")
    directories = {each["ImportPath"]: os.path.relpath(each["Dir"], checkout) for each in listed}
    sources, edges = set(), set()
    for package in listed:
        directory = directories[package["ImportPath"]]
        for key in ("GoFiles", "CgoFiles", "TestGoFiles", "XTestGoFiles"):
            sources.update(os.path.normpath(f"{directory}/{name}") for name in package.get(key, ()))
        for key in ("Imports", "TestImports", "XTestImports"):
            edges.update((directory, directories.get(name, name)) for name in package.get(key, ()))

    def edges_of(path, imported, reference):
        targets = [dirname(each) or "." for each in reference.paths] or [imported.module]
        return [(dirname(path) or ".", target) for target in targets]

    return Graph(sources, edges, edges_of)


def by_javac(checkout, paths):
    """From a file to the file of each class that it imports by name. Libraries are not needed for that."""
    sources = {path for path in paths if path.endswith(".java") and basename(path) != "module-info.java"}
    with tempfile.NamedTemporaryFile("w") as listing:
        print(*sorted(sources), sep="\n", file=listing, flush=True)
        text = _output(["java", str(Path(__file__).with_name("Imports.java")), listing.name], checkout)

    def edges_of(path, imported, reference):
        is_of_a_package = reference.is_wildcard and imported.module.split(".")[-2].islower()
        if imported.is_mention or is_of_a_package:
            return []
        return [(path, each) for each in reference.paths if each in sources]

    return Graph(sources, {tuple(line.split("\t")) for line in text.splitlines()}, edges_of)


_DEFINITION = r"DefId\(\d+:\d+~(\w+)\[\w+\]([^)]*)\)"
_MODULE = re.compile(rf"owner_id:{_DEFINITION},kind:Mod\(.*?inner_span:([^:]+):")
_USE = re.compile(
    rf"owner_id:{_DEFINITION},kind:Use\(Path\{{span:([^:]+):(\d+):[\d:]+\(#0\),res:(.*?)"
    r"segments:\[(PathSegment.*?)\],\},[SG]"
)


def by_rustc(checkout, paths):
    """From the line of each `use` in a library to the file of the last module on its path, or else to "outside"."""
    metadata = json.loads(_output(["cargo", "metadata", "--no-deps", "--format-version=1"], checkout))
    files, uses = {}, []
    with tempfile.TemporaryDirectory() as built:
        for package in metadata["packages"]:
            for library in (target for target in package["targets"] if "lib" in target["kind"]):
                files[library["name"].replace("-", "_"), ""] = os.path.relpath(library["src_path"], checkout)
                command = ["cargo", "rustc", "--lib", "--profile=check", "--", "-Zunpretty=hir-tree"]
                directory = Path(package["manifest_path"]).parent
                for item in _items(command, directory, RUSTC_BOOTSTRAP="1", CARGO_TARGET_DIR=built):
                    if module := _MODULE.search(item):
                        files[module[1], module[2]] = module[3]
                    uses += _USE.findall(item)
    edges = set()
    for crate, owner, path, line, result, segments in uses:
        modules = re.findall(rf"Def\(Mod,{_DEFINITION}", segments + result)
        # In `use super::Item`, rustc notes no module for the keyword.
        if not modules and (keyword := re.match(r"PathSegment\{ident:(crate|self|super)#", segments)):
            around = sorted(inner for name, inner in files if name == crate and owner.startswith(f"{inner}::"))
            modules = [(crate, around[{"crate": 0, "self": -1, "super": -2}[keyword[1]]])]
        edges.add((f"{path}:{line}", files.get(modules[-1], "outside") if modules else "outside"))
    compiled = {source for source, _ in edges}

    def edges_of(path, imported, reference):
        source = f"{path}:{imported.line}"
        is_judged = source in compiled and not imported.is_mention
        return [(source, target) for target in reference.paths or ["outside"] if is_judged]

    return Graph({path for _, _, path, *_ in uses}, edges, edges_of)


def _items(command, directory, **environment):
    """rustc's dump of each module and each `use`, with no spaces. The whole dump is too large to hold."""
    options = {"cwd": directory, "env": os.environ | environment, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        lines = []
        for line in process.stdout:
            if line.endswith("=> OwnerNodes {\n"):
                yield "".join("".join(lines).split())
                lines = []
            if len(lines) < 400:
                lines.append(line)
        yield "".join("".join(lines).split())


JUDGES = {
    "python": (sys.executable, by_grimp),
    "javascript": ("depcruise", by_dependency_cruiser),
    "go": ("go", by_go_list),
    "java": ("java", by_javac),
    "rust": ("cargo", by_rustc),
}
