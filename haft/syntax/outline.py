"""A file's fingerprint and symbols."""

from contextlib import suppress

from haft.syntax import grammar
from haft.syntax.grammar import Grammar, Tree
from haft.syntax.languages import LARGEST, version
from haft.syntax.model import Outline
from haft.syntax.repair.statements import Unparsable
from haft.syntax.sections import outline_in_sections
from haft.syntax.symbols import definitions, fingerprint, symbols
from haft.syntax.walk import TooDeep, Walk
lazy from haft.syntax.repair.mend import mend


def outline(language: str, content: bytes) -> Outline | None:
    """None when nothing can be proven about this content. Its lines must end in LF."""
    return outline_or_error(language, content)[0]


def outline_or_error(language: str, content: bytes) -> tuple[Outline | None, int | None]:
    """The outline, or else the line, from 1, of the parse error that leaves this content with none, if any."""
    if _is_readable(grammar.load(language), content) and (found := outline_in_sections(language, content)):
        return found, None
    try:
        tree = _parse(language, content)
    except Unparsable as error:
        refused = grammar.load(language).table.compiler(content)
        return None, refused or content.count(b"\n", 0, error.at) + 1
    if not tree:
        return None, None
    return outline_of_tree(language, content, tree), None


def outline_of_tree(language: str, content: bytes, tree: Tree) -> Outline | None:
    root, prefix = tree.root, version(language)
    walk = Walk(tree.grammar, content, tree.unread)
    try:
        walk.items([root], root, 0)
        unread = [b"\0?" + content[each.start : each.end] for each in tree.unread]
        return Outline(fingerprint(prefix, walk.tokens + unread), symbols(prefix, definitions(walk, root)))
    except TooDeep, RecursionError:  # The second, only if the caller had used up half the stack.
        return None


def parse(language: str, content: bytes) -> Tree | None:
    """A tree with no error in it. Each statement that does not parse has a simpler one in its place."""
    with suppress(Unparsable):
        return _parse(language, content)
    return None


def _parse(language: str, content: bytes) -> Tree | None:
    for loaded in grammar.candidates(language):
        if not _is_readable(loaded, content):
            return None
        if root := loaded.parse(content):
            return Tree(loaded.for_source(content), root)
    return mend(grammar.load(language).for_source(content), content)


def _is_readable(loaded: Grammar, content: bytes) -> bool:
    # Some compilers end a line at a lone CR where the grammars do not, so code could hide in a comment.
    if len(content) > LARGEST or b"\0" in content or b"\r" in content:
        return False
    return not (loaded.table.unreadable and loaded.table.unreadable(content))
