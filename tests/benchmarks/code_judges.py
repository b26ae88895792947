"""The imports and calls that haft finds, against independent judges: `python -m tests.benchmarks.code_judges`.

    imports DIRECTORY                  Python's `ast`
    calls DIRECTORY TARGET...          Python's `ast`, with names resolved through a file's imports
    typescript DIRECTORY NODE_MODULES  the imports that the TypeScript compiler finds
    ast-grep DIRECTORY PROGRAM LANGUAGE TARGET=PATTERN...

It prints each difference, and how many places both sides found.
"""

import ast
import json
import subprocess
import sys
import warnings
from pathlib import Path

from haft.facts.code import names
from haft.facts.code.calls import CallsOf
from haft.facts.code.imports import ImportsOf
from haft.facts.question import Content
from haft.syntax.languages import language_of

_COMPILER = """
const ts = require(process.argv[1] + "/typescript"), fs = require("fs")
const found = []
for (const path of JSON.parse(fs.readFileSync(0, "utf8"))) {
  const visit = (node) => {
    const isCall = ts.isCallExpression(node) && ["import", "require"].includes(node.expression.getText())
    const name = isCall ? node.arguments[0]
      : ts.isImportTypeNode(node) ? node.argument.literal
      : ts.isExternalModuleReference(node) ? node.expression : node.moduleSpecifier
    if (name && ts.isStringLiteralLike(name)) found.push([path, name.text])
    ts.forEachChild(node, visit)
  }
  visit(ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true))
}
console.log(JSON.stringify(found))
"""


def files_in(directory, *languages):
    return sorted(path for path in Path(directory).rglob("*") if language_of(path.name) in languages and path.is_file())


def ask(question, content):
    return question.answer(content) if question.may_apply(content) else None


def imports_in(path):
    answer = ask(ImportsOf(language_of(path.name)), Content(path.read_bytes()))
    if answer and answer.unread_line:
        print(f"unread {path}:{answer.unread_line}")
    return answer.found if answer else ()


def calls_in(path, targets):
    answer = ask(CallsOf(language_of(path.name), tuple(targets)), Content(path.read_bytes()))
    for doubt in answer.doubts if answer else ():
        print(f"doubt {path}:{doubt.line} {doubt.target}")
    for called in answer.found if answer else ():
        spellings = [each for meaning in called.meanings for each in meaning if not each.origin]
        for target in targets:
            if any(map(names.target(target).matches, spellings)):
                yield from ((str(path), line, target) for line in called.lines)


def modules_in(directory):
    warnings.simplefilter("ignore")
    for path in files_in(directory, "python"):
        try:
            yield path, list(ast.walk(ast.parse(path.read_bytes())))
        except SyntaxError, ValueError:
            continue


def imports(directory):
    ours, theirs = set(), set()
    for path, nodes in modules_in(directory):
        ours |= {(str(path), each.line, each.module, each.names) for each in imports_in(path)}
        for node in nodes:
            if isinstance(node, ast.Import):
                theirs |= {(str(path), node.lineno, each.name, ()) for each in node.names}
            elif isinstance(node, ast.ImportFrom):
                module = "." * node.level + (node.module or "")
                theirs.add((str(path), node.lineno, module, tuple(each.name for each in node.names)))
    return ours, theirs


def calls(directory, *targets):
    ours, theirs = set(), set()
    for path, nodes in modules_in(directory):
        ours.update(calls_in(path, targets))
        imported = {}
        for node in nodes:
            if isinstance(node, ast.Import):
                imported |= {each.asname: each.name for each in node.names if each.asname}
            elif isinstance(node, ast.ImportFrom):
                imported |= {each.asname or each.name: f"{node.module}.{each.name}" for each in node.names}
        for node in nodes:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
                first, dot, rest = ast.unparse(node.func).partition(".")
                name = (imported.get(first, first) + dot + rest).removeprefix("builtins.")
                if name in targets:
                    theirs.add((str(path), node.func.end_lineno, name))
    return ours, theirs


def typescript(directory, node_modules):
    paths = files_in(directory, "javascript", "typescript", "tsx")
    command = ["node", "-e", _COMPILER, node_modules]
    done = subprocess.run(command, input=json.dumps(list(map(str, paths))), text=True, capture_output=True, check=True)
    ours = {(str(path), each.module) for path in paths for each in imports_in(path)}
    return ours, set(map(tuple, json.loads(done.stdout)))


def ast_grep(directory, program, language, *pairs):
    """It compares files and counts, since ast-grep gives the line on which a chain of calls starts."""
    patterns = dict(pair.split("=", 1) for pair in pairs)
    paths = files_in(directory, language)
    ours = numbered((path, target) for each in paths for path, _, target in calls_in(each, patterns))
    theirs = []
    for target, pattern in patterns.items():
        rule = {
            "id": "a",
            "language": language,
            "rule": json.loads(pattern) if pattern[0] == "{" else {"pattern": pattern},
        }
        command = [program, "scan", "--inline-rules", json.dumps(rule), "--json=compact", *map(str, paths)]
        found = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
        theirs += [(each["file"], target) for each in found]
    return ours, numbered(theirs)


def numbered(items):
    counts = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return {(*item, number) for item, count in counts.items() for number in range(count)}


def main(judge, *arguments):
    ours, theirs = {"imports": imports, "calls": calls, "typescript": typescript, "ast-grep": ast_grep}[judge](
        *arguments
    )
    for label, places in (("only haft", ours - theirs), ("only the judge", theirs - ours)):
        for place in sorted(places):
            print(label, *place)
    print(f"both: {len(ours & theirs):,}; only haft: {len(ours - theirs):,}; only the judge: {len(theirs - ours):,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
