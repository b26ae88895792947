"""The languages' own parsers, as judges of whether two texts mean the same. They share no code with haft."""

import ast
import json
import shutil
import subprocess
import warnings
from contextlib import contextmanager
from pathlib import Path

_TESTS = Path(__file__).parents[1]
_NODE = ["node", "--experimental-vm-modules", "--no-warnings", _TESTS / "node/typescript-judge.mjs"]
_PROGRAMS = {
    "javascript": ("a.js", _NODE),
    "typescript": ("a.ts", _NODE),
    "tsx": ("a.tsx", _NODE),
    "go": ("a.go", ["go", "run", _TESTS / "syntax/judges/judge.go"]),
    "ruby": ("a.rb", ["ruby", "-Eutf-8", _TESTS / "syntax/judges/judge.rb"]),
}


def has_judge(language):
    if language == "ruby" and shutil.which("ruby"):
        return subprocess.run(["ruby", "-rprism", "-e", ""], capture_output=True, check=False).returncode == 0
    return language == "python" or (language in _PROGRAMS and shutil.which(_PROGRAMS[language][1][0]) is not None)


@contextmanager
def judge(language):
    """A function from some texts to their meanings. A text that the language refuses has None."""
    if language == "python":
        yield lambda texts: [python_meaning(text) for text in texts]
        return
    name, command = _PROGRAMS[language]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def meanings(texts):
            print(json.dumps([name, [text.decode(errors="replace") for text in texts]]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield meanings


def python_meaning(source):
    """Python's own tree, without what haft documents as no part of the meaning. None if it does not compile."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, type_comments=False)
            compile(tree, "judged", "exec", dont_inherit=True)
    except SyntaxError, ValueError:
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None
        elif isinstance(node, ast.BoolOp):  # (a or b) or c is a or b or c.
            while nested := [v for v in node.values if isinstance(v, ast.BoolOp) and v.op == node.op]:
                at = node.values.index(nested[0])
                node.values[at : at + 1] = nested[0].values
        elif isinstance(node, ast.Delete):  # del (a, b) is del a, b.
            while len(node.targets) == 1 and isinstance(node.targets[0], ast.Tuple):
                node.targets = node.targets[0].elts
        elif isinstance(node, ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            words = ast.get_docstring(node, clean=False)
            if words is not None:
                kept = [ast.Constant(" ".join(words.split()))] if getattr(node, "decorator_list", None) else []
                node.body[:1] = kept
    return ast.dump(tree)
