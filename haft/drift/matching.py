"""Whether a binding matches code that exists now."""

from haft.drift.bindings import parse
from haft.drift.contents import Contents
from haft.records.model import Decision


def matches_any(contents: Contents, decision: Decision) -> bool:
    """A link that a binding leads through is not the code that it means."""
    links = {link for redirect in decision.redirects for link in redirect.links}
    return any(matches(contents, binding) for binding in decision.bindings if binding not in links)


def matches(contents: Contents, binding: str) -> bool:
    within = contents.tree.within
    meaning = parse(binding).among(within)
    paths = meaning.select(within)
    if not meaning.symbol:
        return bool(paths)
    return any(has_symbol(contents, path, meaning.symbol) for path in paths)


def has_symbol(contents: Contents, path: str, symbol: str) -> bool:
    """A file that does not parse counts as having it, since any change to such a file is drift for its symbols."""
    version = contents.tree.version(path)
    if not version:
        return False
    shape = contents.shape(path, version)
    return not shape.fingerprint or shape.find(symbol) is not None
