"""go.mod."""

import re
from collections.abc import Iterator

from haft.facts.manifests.data import plain_text
from haft.facts.manifests.model import Dependency, Manifest, NotUnderstood
from haft.facts.question import Content

_TOKEN = re.compile(r'//.*|"(?:[^"\\]|\\.)*+"?|`[^`]*+`|[()]|=>|(?:(?!//|=>)[^\s()])++')
_INDIRECT = re.compile(r"//\s*indirect(?:\s*$|;\s)")
_VERB = re.compile(r"[a-z]+")
_INVALID = "is not a valid go.mod"


def read_go_mod(content: Content) -> Manifest:
    required, module = [], ""
    replacements: dict[tuple[str, ...], tuple[int, list[str]]] = {}
    for line, verb, arguments, comment in directives(plain_text(content)):
        if verb == "require":
            if len(arguments) != 2:
                raise NotUnderstood(_INVALID, line)
            if not _INDIRECT.match(comment):
                required.append(Dependency(line, arguments[0], arguments[1]))
        elif verb == "module":
            module = "".join(arguments[:1])
        elif verb == "replace" and "=>" in arguments:
            arrow = arguments.index("=>")
            replacements[tuple(arguments[:arrow])] = line, arguments[arrow + 1 :]
    dependencies = tuple(each for dependency in required for each in _replaced(dependency, replacements))
    return Manifest(dependencies, package=module)


def _replaced(
    dependency: Dependency, replacements: dict[tuple[str, ...], tuple[int, list[str]]]
) -> Iterator[Dependency]:
    """A module that is replaced by a fork counts under both names."""
    name = dependency.name
    match replacements.get((name, dependency.constraint or "")) or replacements.get((name,)):
        case None:
            yield dependency
        case _, [module, version] if module == name:
            yield Dependency(dependency.line, name, version)
        case line, [module, version]:
            yield Dependency(dependency.line, name, None)
            yield Dependency(line, module, version)
        case _:
            yield Dependency(dependency.line, name, None)


def directives(text: str) -> Iterator[tuple[int, str, list[str], str]]:
    """Each line's number, verb, arguments and comment. A line in a block has the verb of the block."""
    block, opened_at = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        tokens = _TOKEN.findall(line)
        comment = tokens.pop() if tokens and tokens[-1].startswith("//") else ""
        tokens = [token.strip('"`') for token in tokens]
        if not tokens or tokens[1:] == ["(", ")"]:
            continue
        if block and tokens == [")"]:
            block = ""
        elif block:
            yield number, block, tokens, comment
        elif not _VERB.fullmatch(tokens[0]):
            raise NotUnderstood(_INVALID, number)
        elif tokens[1:] == ["("]:
            block, opened_at = tokens[0], number
        else:
            yield number, tokens[0], tokens[1:], comment
    if block:
        raise NotUnderstood(_INVALID, opened_at)
