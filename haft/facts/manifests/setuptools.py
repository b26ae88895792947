"""setup.cfg, and the literals of setup.py."""

import re
from collections.abc import Iterator
from itertools import filterfalse
lazy import ast

from haft.facts.manifests.data import plain_text, storable
from haft.facts.manifests.model import Dependency, Doubt, Include, Manifest, NotUnderstood
from haft.facts.manifests.requirements import collected, parsed, requirement
from haft.facts.question import Content
lazy from haft.syntax.tables import python_compiler

_KEYS = frozenset({"install_requires", "setup_requires", "tests_require", "extras_require"})
_SECTION = re.compile(r"\[(.+)\]")
_OPTION = re.compile(r"([^=:]*+(?::(?=[^=]*=)(?!\s)[^=:]*+)?)[=:](.*)")
_COMMENT = re.compile(r"(?:^|\s)#.*|^\s*;.*")
_MARKER = re.compile(r"\s*\(?\s*(?:python_|sys[_.]|os[_.]|platform[_.]|implementation_|extra\b|[\"'])")


def read_setup_cfg(content: Content) -> Manifest:
    found: list[Dependency | Doubt] = []
    includes = []
    for line, text in _listed_in_cfg(plain_text(content)):
        if text.startswith("file:"):
            includes += [Include(line, path.strip(), "requirements") for path in text[5:].split(",")]
            continue
        # A semicolon parts two requirements on one line, or starts a marker.
        first, *others = text.split(";")
        for piece in (first, *filterfalse(_MARKER.match, others)):
            found += requirement(line, piece)
    return collected(found, includes)


def _listed_in_cfg(text: str) -> Iterator[tuple[int, str]]:
    """The lines of the options that list requirements. configparser would not give their numbers."""
    section = ""
    is_listing = False
    option_indent: int | None = None
    for number, written in enumerate(text.split("\n"), 1):
        if not (code := _COMMENT.sub("", written).strip()):
            continue
        indent = len(written) - len(written.lstrip())
        if option_indent is None or indent <= option_indent:
            if heading := _SECTION.match(code):
                section, is_listing, option_indent = heading[1], False, None
            elif option := _OPTION.fullmatch(code):
                is_key = section == "options" and option[1].strip().replace("-", "_") in _KEYS
                is_listing = is_key or section == "options.extras_require"
                option_indent, code = indent, option[2].strip()
        if is_listing and code:
            yield number, code


def read_setup_py(content: Content) -> Manifest:
    module = python_compiler.parse(content.raw)
    if module is None:
        raise NotUnderstood("is not valid Python", python_compiler.refused_line(content.raw))
    script = _Script(module)
    for node in ast.walk(module):
        for value in _requirements_in(node):
            script.collect(value)
    if script.computed_at:
        # The script may bring any of its texts into the list.
        texts = [node.value for node in ast.walk(module) if isinstance(node, ast.Constant)]
        lines = [line for text in texts if isinstance(text, str) for line in text.split("\n")]
        names = tuple(dict.fromkeys(each.name for line in lines if (each := parsed(1, line))))
        script.found.append(Doubt(script.computed_at, "works out its requirements when it runs", names))
    return collected(script.found, [])


def _requirements_in(node: ast.AST) -> Iterator[ast.expr]:
    """The arguments of `setup`, which may also be gathered in a dictionary first."""
    match node:
        case ast.keyword(arg=key) if key in _KEYS:
            yield node.value
        case ast.Dict():
            pairs = zip(node.keys, node.values, strict=True)
            yield from (value for key, value in pairs if isinstance(key, ast.Constant) and key.value in _KEYS)
        case ast.Assign(targets=[ast.Subscript(slice=ast.Constant(value=str(key)))]) if key in _KEYS:
            yield node.value


class _Script:
    def __init__(self, module: ast.Module) -> None:
        self.found: list[Dependency | Doubt] = []
        self.computed_at = 0
        """The first line where requirements are anything but literals."""
        self._assigned: dict[str, list[ast.expr]] = {}
        for node in ast.walk(module):
            match node:
                case (
                    ast.Assign(targets=[ast.Name(id=name) | ast.Subscript(value=ast.Name(id=name))], value=value)
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                    | ast.AugAssign(target=ast.Name(id=name), value=value)
                    | ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append" | "extend"), args=[value])
                ):
                    self._assigned.setdefault(name, []).append(value)

    def collect(self, start: ast.expr) -> None:
        waiting = [start]
        while waiting:
            match node := waiting.pop():
                case ast.Constant(value=str(text)):
                    self._take(node, storable(text))
                case ast.List(elts=inner) | ast.Tuple(elts=inner) | ast.Set(elts=inner) | ast.Dict(values=inner):
                    waiting += reversed(inner)
                case ast.BinOp(op=ast.Add(), left=ast.List() | ast.Name() | ast.BinOp() | ast.Subscript()):
                    waiting += [node.right, node.left]
                case ast.IfExp():
                    waiting += [node.orelse, node.body]
                case ast.Starred():
                    waiting.append(node.value)
                case _:
                    self.computed_at = self.computed_at or node.lineno
                    if isinstance(node, ast.Name):
                        waiting += reversed(self._assigned.pop(node.id, []))

    def _take(self, node: ast.expr, text: str) -> None:
        for offset, line in enumerate(text.split("\n")):
            number = min(node.lineno + offset, node.end_lineno or node.lineno)
            self.found += requirement(number, _COMMENT.sub("", line))
