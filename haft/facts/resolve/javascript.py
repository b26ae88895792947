"""The imports of JavaScript and TypeScript."""

import re
from collections.abc import Iterable, Iterator

from haft.facts.code.model import Import, Imports
from haft.facts.files import Files
from haft.facts.resolve import packages, tsconfig
from haft.facts.resolve.packages import Package
from haft.facts.resolve.resolver import Reference, Resolver, Unresolved, Words, joined, last_part, with_real_paths
from haft.facts.resolve.settings import table
from haft.facts.resolve.tsconfig import Config
from haft.git.paths import is_within, join, parent
from haft.syntax.languages import language_of

_BUILT_IN = frozenset(
    [
        "assert",
        "async_hooks",
        "buffer",
        "child_process",
        "cluster",
        "console",
        "constants",
        "crypto",
        "dgram",
        "diagnostics_channel",
        "dns",
        "domain",
        "events",
        "fs",
        "http",
        "http2",
        "https",
        "inspector",
        "module",
        "net",
        "os",
        "path",
        "perf_hooks",
        "process",
        "punycode",
        "querystring",
        "readline",
        "repl",
        "stream",
        "string_decoder",
        "sys",
        "timers",
        "tls",
        "trace_events",
        "tty",
        "url",
        "util",
        "v8",
        "vm",
        "wasi",
        "worker_threads",
        "zlib",
    ]
)
"""The modules of Node.js that need no `node:` before them."""
_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".cts", ".mjs", ".cjs", ".json", ".vue")
_COMPILED_FROM = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".jsx"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
_BUILT_ENDING = re.compile(r"(?:\.(?:d|min|esm|es|cjs|umd))?\.[cm]?[jt]sx?$")
_USUAL_ALIASES = {"@/": ("src", ""), "~/": ("src", "app", ""), "~~/": ("",), "$lib/": ("src/lib",)}
"""A bundler's own configuration is a program, and is not read. No package can have one of these names."""
_SCHEME = re.compile(r"[a-z][\w+.-]*:")


class JavaScript(Resolver):
    LANGUAGE = "JavaScript and TypeScript"
    ENDINGS = _ENDINGS

    def references(self, files: Files, path: str, imported: Import, imports: Imports) -> list[Reference]:
        written = imported.module
        # A bundler takes `loader!./file?raw`.
        specifier = written.rpartition("!")[2].partition("?")[0]
        config = tsconfig.governing(files, path)
        if specifier.partition("/")[0] in {".", ".."}:
            paths = _relative(files, parent(path), specifier, config)
            return [Reference((written,), _as_run(files, path, paths))]
        nearest = files.memo(packages.around, parent(path))
        return [files.memo(_bare, nearest[0].directory if nearest else "", config.path, specifier)]

    def spelled(self, name: str) -> str:
        bare = name.removeprefix("node:")
        return bare if bare.partition("/")[0] in _BUILT_IN else name

    def is_outside(self, files: Files, name: str) -> bool:
        package_name = packages.split(name)[0]
        if package_name in _BUILT_IN:
            return True
        is_declared = any(package_name in package.dependencies for package in files.memo(packages.every))
        return is_declared and not packages.called(files, package_name)

    def places_named(self, files: Files, name: str) -> Iterator[str]:
        for place in _places_named(files, name):
            yield place
            yield from (place + ending for ending in _ENDINGS)

    def aliased(self, files: Files, name: str) -> Iterable[str]:
        return self.places_named(files, name)

    def is_alias(self, files: Files, name: str) -> bool:
        patterns = (pattern for config in files.memo(tsconfig.every) for pattern, _ in config.aliases)
        starts = [pattern[:-1] for pattern in patterns if pattern.endswith("/*")]
        return name.startswith((*_USUAL_ALIASES, *starts))

    def words_of_directory(self, files: Files, directory: str) -> Words:
        return _words_of(files, directory)

    def words_of_file(self, files: Files, path: str) -> Words:
        stem = last_part(path).partition(".")[0]
        return () if stem in {"", "index"} else _words_of(files, join(parent(path), stem))

    def words_of_name(self, files: Files, name: str) -> Words:
        """A package may also be imported under a name that a package.json gives it."""
        spellings = [name.removesuffix("/index"), *_other_names(files, packages.split(name)[0])]
        words = [Resolver.words_of_name(self, files, each) for each in spellings]
        return tuple(word for each in words for word in each) if all(words) else ()


def _words_of(files: Files, place: str) -> Words:
    """The place's own name, and the start of each name that leads into it without spelling that out."""
    words = [last_part(place)]
    if words[0] in {"src", "app", "lib"}:
        words += _USUAL_ALIASES
    for config in files.memo(tsconfig.every):
        is_unnamed = config.base is not None and is_within(config.base, place)
        if is_unnamed or config.merged or config.doubt:
            return ()
        words += [pattern.partition("*")[0] for pattern, each in config.aliases if _may_hide(each, place)]
    for package in files.memo(packages.every):
        if package.doubt or words[0] == "public":
            return ()
        if is_within(place, package.directory) or is_within(package.directory, place):
            # A relative import of the package's directory leads to its entry.
            if not is_within(package.directory, place) and any(each.startswith(place) for each in package.entries()):
                return ()
            words += filter(None, [package.name, "#" if "imports" in package.fields else ""])
        words += [name for name, version in package.dependencies.items() if packages.is_renaming(version)]
    return tuple(dict.fromkeys(words)) if all(words) else ()


def _may_hide(aliased: Iterable[str], place: str) -> bool:
    """Whether an alias may lead into a place, other than by a `*` that has the place's name in it."""
    for each in aliased:
        before, star, after = each.partition("*")
        is_spelled = star and "/" not in after and f"{parent(place)}/".lstrip("/").startswith(before)
        if not is_spelled and (place.startswith(before) or before.startswith(place)):
            return True
    return False


def _other_names(files: Files, package_name: str) -> Iterator[str]:
    prefix = re.split(r"[*?\[{]", package_name)[0]
    for package in files.memo(packages.every):
        for name, version in package.dependencies.items():
            if (real := packages.renamed_from(version)) and real.startswith(prefix):
                yield name
        for name, value in table(package.fields.get("imports")).items():
            if any(target.removeprefix("node:").startswith(prefix) for target in packages.leaves(value)):
                yield name


def _places_named(files: Files, name: str) -> Iterator[str]:
    package_name, subpath = packages.split(name)
    for package in packages.called(files, package_name):
        if subpath:
            yield from _in_package(files, package, subpath)
            yield from package.places([subpath, f"src/{subpath}"])
        elif package.directory and packages.local(files, "", package_name):
            yield package.directory
    for config in files.memo(tsconfig.every):
        # `@db` stands for the directory that `@db/*` leads into.
        yield from _by_alias(config, name) or [place.rstrip("/") for place in _by_alias(config, f"{name}/")]
        if config.base is not None:
            yield join(config.base, name)
    directories = {"", *(package.directory for package in files.memo(packages.every))}
    for directory in sorted(directories):
        yield from _by_usual_alias(directory, name)
        if name.startswith("#") and (owner := files.memo(packages.at, directory)):
            for place in owner.places(target for target in owner.imported(name) if target.startswith(".")):
                yield from (place, _BUILT_ENDING.sub("", place))


def _relative(files: Files, directory: str, specifier: str, config: Config) -> tuple[str, ...]:
    place = joined(directory, specifier)
    if place is None:
        return ()
    is_directory = specifier.rpartition("/")[2] in {"", ".", ".."}
    if found := files.memo(_load_directory if is_directory else _load, place):
        return found
    for root in (root for root in config.merged if is_within(place, root)):
        rest = place.removeprefix(root).lstrip("/")
        if found := _first(files, (join(other, rest) for other in config.merged)):
            return found
    # A file that is generated, and so is not in git, still lies where the import says.
    return (place,)


def _as_run(files: Files, importer: str, paths: tuple[str, ...]) -> tuple[str, ...]:
    """Where a.ts and a.js lie side by side, TypeScript takes the first and JavaScript the second."""
    if not paths or not paths[0].endswith((".ts", ".tsx")) or language_of(importer) != "javascript":
        return paths
    twin = paths[0].rpartition(".")[0] + ".js"
    return (twin,) if files.has(twin) else paths


def _bare(files: Files, directory: str, config_path: str, specifier: str) -> Reference:
    """`directory` is that of the nearest package.json."""
    config = files.memo(tsconfig.load, config_path) if config_path else Config()
    names = tuple(dict.fromkeys(_names(files, directory, specifier)))
    try:
        return Reference(names, _lead(files, directory, config, specifier))
    except Unresolved as error:
        return Reference(names, doubt=str(error))


def _names(files: Files, directory: str, specifier: str) -> Iterator[str]:
    specifiers = [specifier]
    if specifier.startswith("#") and (owner := files.memo(packages.at, directory)):
        specifiers += [target for target in owner.imported(specifier) if not target.startswith(".")]
    for each in specifiers:
        yield each
        package_name, subpath = packages.split(each.removeprefix("node:"))
        if package_name in _BUILT_IN:
            yield each.removeprefix("node:")
            yield f"node:{each.removeprefix('node:')}"
        elif each.startswith(("npm:", "jsr:")):
            package_name, subpath = packages.split(each[4:])
            yield join(packages.renamed_from(f"npm:{package_name}"), subpath).rstrip("/")
        elif not _SCHEME.match(each):
            real = packages.real_name(files, directory, package_name)
            yield join(real, subpath).rstrip("/")
            yield join(real, _BUILT_ENDING.sub("", subpath)).rstrip("/")


def _lead(files: Files, directory: str, config: Config, specifier: str) -> tuple[str, ...]:
    """Raises Unresolved."""
    aliased = _by_alias(config, specifier)
    if found := _first(files, aliased):
        return found
    package_name, subpath = packages.split(specifier)
    if _SCHEME.match(specifier):
        return ()
    if specifier.startswith("/"):
        return _first(files, [join(directory, specifier[1:]), join(directory, f"public{specifier}")])
    if config.base is not None and (found := _first(files, filter(None, [joined(config.base, specifier)]))):
        return found
    if package_name in _BUILT_IN:
        return ()
    owner = files.memo(packages.at, directory)
    if specifier.startswith("#") and owner and (targets := owner.imported(specifier)):
        return _by_imports(files, owner, targets)
    if package := packages.local(files, directory, package_name):
        return _in_package(files, package, subpath)
    if packages.version_of(files, directory, package_name):
        return ()
    return _as_last_resort(files, directory, config, specifier)


def _as_last_resort(files: Files, directory: str, config: Config, specifier: str) -> tuple[str, ...]:
    """For what is neither a dependency nor a file in git. Raises Unresolved."""
    named_aliases = config._replace(aliases=tuple(alias for alias in config.aliases if alias[0] != "*"))
    if generated := _by_alias(named_aliases, specifier):
        return (generated[0],)
    usual = list(_by_usual_alias(directory, specifier))
    owner = files.memo(packages.at, directory)
    doubt = owner.doubt if owner and specifier.startswith("#") else config.doubt
    if not doubt.endswith("not in the repository") and doubt:
        raise Unresolved(doubt)
    if found := _first(files, usual):
        return found
    if doubt or usual:
        raise Unresolved(doubt or "no tsconfig.json or jsconfig.json has this alias in `paths`")
    return ()


def _by_alias(config: Config, specifier: str) -> list[str]:
    places, star = packages.best_match(config.aliases, specifier) or ((), "")
    return [place for each in places if (place := joined("", each.replace("*", star))) is not None]


def _by_usual_alias(directory: str, specifier: str) -> Iterator[str]:
    for alias, places in _USUAL_ALIASES.items():
        if specifier.startswith(alias):
            yield from filter(None, (joined(directory, join(each, specifier[len(alias) :])) for each in places))


def _by_imports(files: Files, owner: Package, targets: list[str]) -> tuple[str, ...]:
    if places := owner.places(target for target in targets if target.startswith(".")):
        return _sources_of(files, owner, places) or (places[0],)
    package_name, subpath = packages.split(targets[0])
    package = packages.local(files, owner.directory, package_name)
    return _in_package(files, package, subpath) if package else ()


def _in_package(files: Files, package: Package, subpath: str) -> tuple[str, ...]:
    """At the least it leads to the package's directory. Raises Unresolved."""
    if package.doubt:
        raise Unresolved(package.doubt)
    places = package.exported(subpath)
    if not subpath:
        places += package.entries()
    usual = package.places([subpath or "index", f"src/{subpath or 'index'}"])
    found = _sources_of(files, package, places) or _sources_of(files, package, usual)
    return found or (f"{package.directory}/",)


def _sources_of(files: Files, package: Package, places: list[str]) -> tuple[str, ...]:
    """A package points at what is built, which is seldom in git. The source is what matters in any case."""
    configs = files.memo(tsconfig.at, package.directory)
    for place in places:
        found = files.memo(_load, place) if place != package.directory else ()
        is_built = any(is_within(place, output) for config in configs for output in config.outputs)
        if not found or is_built or is_within(place, join(package.directory, "dist")):
            found += _first(files, _built_from(package, configs, _BUILT_ENDING.sub("", place)))
        if found:
            return found[::-1]
    return ()


def _built_from(package: Package, configs: list[Config], built: str) -> Iterator[str]:
    for config in configs:
        for output in config.outputs:
            if config.sources is not None and built.startswith(f"{output}/"):
                yield join(config.sources, built[len(output) + 1 :])
    # From dist/esm/db/pool, that is src/esm/db/pool and then src/db/pool.
    parts = built.removeprefix(package.directory).strip("/").split("/")
    for start in range(1, min(len(parts), 4)):
        rest = "/".join(parts[start:])
        yield from package.places([f"src/{rest}", rest, f"source/{rest}", f"lib/{rest}"])


def _first(files: Files, places: Iterable[str]) -> tuple[str, ...]:
    return next(filter(None, (files.memo(_load, place) for place in places)), ())


def _load(files: Files, place: str) -> tuple[str, ...]:
    """The file that a path means, which may lack its ending or be a directory."""
    found = _load_file(files, place) or _load_directory(files, place)
    if not found and files.all_links() and (real := files.real(place)) != place:
        return _load_file(files, real) or _load_directory(files, real)
    return found


def _load_file(files: Files, place: str) -> tuple[str, ...]:
    stem, dot, ending = place.rpartition(".")
    if sources := _COMPILED_FROM.get(dot + ending):
        tried = [stem + each for each in sources]
    else:
        tried = [place] if dot and "/" not in ending else []
    tried += [place + each for each in _ENDINGS]
    found = next(filter(files.has, tried), None)
    return with_real_paths(files, [found]) if found else ()


def _load_directory(files: Files, place: str) -> tuple[str, ...]:
    if not files.has_directory(place):
        return ()
    package = files.memo(packages.at, place)
    entries = [each for entry in (package.entries() if package else ()) for each in (entry, join(entry, "index"))]
    return next(filter(None, (_load_file(files, each) for each in (*entries, join(place, "index")))), ())
