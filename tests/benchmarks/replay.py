"""How often does haft interrupt? `python -m tests.benchmarks.replay REPOSITORY FOLDER [COMMITS]`.

It replays a Python project's last commits along the first parents. Each function and method that FOLDER has at
the start gets two decisions, one bound to its file and one to itself, and every alert is accepted at once.
Python's own `ast` says which functions really changed, in their own text or in what they use of their file.
"""

import ast
import copy
import re
import symtable
import sys
import tempfile
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tests.sandbox import DRIFT, Repo, Sandbox, record


def meaning(node):
    """A docstring is a comment, except under a decorator, where its words count."""
    for each in ast.walk(node):
        if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) and (
            text := ast.get_docstring(each)
        ):
            each.body[:1] = [ast.Expr(ast.Constant(" ".join(text.split())))] * bool(each.decorator_list)
    return ast.dump(node)


class Module:
    """What each function of a file is and uses, by `ast` and `symtable` alone. It shares no code with haft."""

    def __init__(self, source):
        self.texts = defaultdict(str)
        self.nodes = defaultdict(list)
        self.bases = {}
        self.functions = []
        self._read(ast.parse(source).body, "", "")
        self._uses = cache(self._find_uses)

    def _read(self, statements, prefix, conditions):
        for node in statements:
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    source = getattr(node, "module", ""), getattr(node, "level", 0), alias.name
                    self.texts[prefix + (alias.asname or alias.name)] += conditions + repr(source)
            elif isinstance(node, ast.ClassDef):
                self.bases[prefix + node.name] = [ast.unparse(base).partition("[")[0] for base in node.bases]
                self._add(prefix + node.name, copy.replace(node, body=[ast.Pass()]), conditions)
                self._read(node.body, f"{prefix}{node.name}.", conditions)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                self.functions += [] if conditions else [prefix + node.name]
                self._add(prefix + node.name, node, conditions)
            elif isinstance(node, ast.If):
                self._read(node.body, prefix, f"{conditions} if {ast.dump(node.test)}")
                self._read(node.orelse, prefix, f"{conditions} unless {ast.dump(node.test)}")
            elif isinstance(node, ast.Try):
                handled = [each for handler in node.handlers for each in handler.body]
                self._read([*node.body, *handled, *node.orelse, *node.finalbody], prefix, f"{conditions} try")
            else:
                for target in _changed_by(node):
                    name, *members = target.split(".")
                    self._add(prefix + ".".join([name, *members[: name in self.bases]]), node, conditions)

    def _add(self, name, node, conditions):
        self.nodes[name].append(ast.unparse(node))
        self.texts[name] += conditions + meaning(node)

    def _lineage(self, owner):
        return [owner, *(each for base in self.bases.get(owner, ()) if base != owner for each in self._lineage(base))]

    def _members(self, owner, *words):
        return {f"{each}.{word}" for each in self._lineage(owner) for word in words}

    def _find_uses(self, name):
        owner = name.rpartition(".")[0]
        found = {owner}
        for source in self.nodes.get(name, ()):
            free = _free_names(symtable.symtable(source, name, "exec")) - {name.rpartition(".")[2]}
            found |= free
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Attribute):
                    receiver = ast.unparse(node.value)
                    if receiver in ("self", "cls"):
                        found |= self._members(owner, node.attr)
                    elif receiver == "super()":
                        found |= self._members(owner, node.attr) - {f"{owner}.{node.attr}"}
                    elif receiver.partition(".")[0] in free:
                        found |= self._members(receiver, node.attr)
                elif isinstance(node, ast.Call):
                    callee = ast.unparse(node.func)
                    if callee == "cls" or callee in free:
                        found |= self._members(owner if callee == "cls" else callee, "__new__", "__init__")
        return found & self.texts.keys()

    def meanings(self):
        """For each function, its own text and the text of all that it uses."""
        found = {}
        for name in self.functions:
            reached = [name]
            for each in reached:
                reached += sorted(self._uses(each).difference(reached))
            found[name] = Meaning(self.texts[name], {each: self.texts[each] for each in reached})
        return found


class Meaning(NamedTuple):
    own: str
    used: dict


def _changed_by(statement):
    """The dotted names that a statement assigns to, in whole or in part, or calls a method of."""
    targets = [node for node in ast.walk(statement) if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)]
    if isinstance(statement, ast.Expr) and isinstance(getattr(statement.value, "func", None), ast.Attribute):
        targets.append(statement.value.func)
    return {re.match(r"[\w.]*", ast.unparse(target))[0] for target in targets} - {""}


def _free_names(table):
    own = {each.get_name() for each in table.get_symbols() if each.is_referenced() and each.is_global()}
    return own.union(*map(_free_names, table.get_children()))


def functions(file):
    return Module(file.read_bytes()).meanings() if file.is_file() else {}


def replay(repo, folder, commits):
    repo.git("checkout", "-q", commits[0])
    repo.write(".git/info/exclude", ".haft/\n")
    paths = repo.git("ls-files", f"{folder}/*.py").split()
    before = {path: functions(repo.path / path) for path in paths}
    bound = [(path, name) for path in paths for name in before[path]]
    for number, (path, name) in enumerate(bound):
        repo.write(f".haft/decisions/file-{number}.md", record(f"file-{number}", path))
        repo.write(f".haft/decisions/symbol-{number}.md", record(f"symbol-{number}", f"{path}#{name}"))
    repo.haft("baseline", "--all")
    counts = Counter({"decisions of each kind": len(bound), "commits": len(commits) - 1})
    for old, new in pairwise(commits):
        changed = set(repo.git("diff", "--name-only", "--no-renames", old, new).split()) & before.keys()
        if not changed:
            continue
        repo.git("checkout", "-q", new)
        after = before | {path: functions(repo.path / path) for path in changed}
        alerted = {found["decision"] for found in repo.findings(*DRIFT) if found["severity"] == "error"}
        for number, (path, name) in enumerate(bound):
            # Once a function is gone, its decision would be retired or bound anew.
            if path in changed and name in before[path]:
                really = before[path][name] != after[path].get(name)
                counts["alerts under plain file hashes"] += 1
                counts["changes to a function or to what it uses, by ast"] += really
                is_own = name not in after[path] or before[path][name].own != after[path][name].own
                counts["changes to a function's own text, by ast"] += is_own
                if really and f"symbol-{number}" not in alerted:
                    print(f"missed: {path}#{name} in {new}")
                for kind in ("file", "symbol"):
                    counts[f"alerts under {kind} bindings"] += f"{kind}-{number}" in alerted
                    counts[f"missed under {kind} bindings"] += really and f"{kind}-{number}" not in alerted
        repo.haft("accept", "--all", "--reason", "Replayed")
        before = {path: {name: text for name, text in after[path].items() if name in before[path]} for path in after}
    return counts


def main(source, folder, count="500"):
    with tempfile.TemporaryDirectory(prefix="haft-bench-") as scratch:
        sandbox = Sandbox(scratch)
        sandbox.top.git("clone", "-q", str(Path(source).resolve()), "project")
        repo = Repo(sandbox, sandbox.directory / "project")
        commits = repo.git("rev-list", "--first-parent", "--reverse", f"--max-count={int(count) + 1}", "HEAD").split()
        sandbox.use_daemon()
        try:
            for name, times in sorted(replay(repo, folder, commits).items()):
                print(f"{times:6} {name}")
        finally:
            sandbox.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
