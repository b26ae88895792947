"""How often does haft interrupt? `python -m tests.benchmarks.replay REPOSITORY FOLDER [COMMITS]`.

It replays a Python project's last commits along the first parents. Each function and method that FOLDER has at
the start gets two decisions, one bound to its file and one to itself, and every alert is accepted at once.
Python's own `ast` says which functions really changed.
"""

import ast
import sys
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

from tests.sandbox import DRIFT, Repo, Sandbox, record


def meaning(node):
    """A docstring is a comment, except under a decorator, where its words count."""
    for each in ast.walk(node):
        if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) and (
            text := ast.get_docstring(each)
        ):
            each.body[:1] = [ast.Expr(ast.Constant(" ".join(text.split())))] * bool(each.decorator_list)
    return ast.dump(node)


def functions(file):
    found = {}
    pending = [("", node) for node in ast.parse(file.read_bytes()).body] if file.is_file() else []
    for prefix, node in pending:
        if isinstance(node, ast.ClassDef):
            pending += [(f"{prefix}{node.name}.", inner) for inner in node.body]
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found[prefix + node.name] = found.get(prefix + node.name, "") + meaning(node)
    return found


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
                counts["changes of meaning, by ast"] += really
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
