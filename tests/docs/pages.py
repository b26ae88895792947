"""The README and the manual, as Markdown parses them."""

import re
from functools import cached_property
from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.sandbox import PROJECT


class Block(NamedTuple):
    """A fenced block, or an HTML comment, whose language is its first word."""

    language: str
    text: str
    start: int
    """The index of the first line after the opening fence."""


class Page:
    def __init__(self, path):
        self.path = path
        self.name = path.name
        self.text = path.read_text("utf-8")
        self._tokens = MarkdownIt("commonmark").enable("table").parse(self.text)

    @cached_property
    def blocks(self):
        found = []
        for token in self._tokens:
            if token.type == "fence":
                found.append(Block(token.info.strip(), token.content, token.map[0] + 1))
            elif token.type == "html_block" and (
                said := re.match(r"<!-- (setup|not run):(.*)-->", token.content, re.S)
            ):
                found.append(Block(said[1], said[2], token.map[0]))
        return found

    @property
    def code_spans(self):
        """Not those in headings, which are messages."""
        tokens = [token for token in self._tokens if token not in self.headings]
        return [child.content for child in _children(tokens, "code_inline")]

    @property
    def links(self):
        return [
            token.attrs.get("href") or token.attrs["src"] for token in _children(self._tokens, "link_open", "image")
        ]

    @cached_property
    def headings(self):
        """The inline token of each."""
        return [self._tokens[at + 1] for at, token in enumerate(self._tokens) if token.type == "heading_open"]

    @property
    def anchors(self):
        """As GitHub makes them."""
        texts = ("".join(child.content for child in heading.children) for heading in self.headings)
        return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def _children(tokens, *kinds):
    return [child for token in tokens for child in token.children or () if child.type in kinds]


PAGES = {path.name: Page(path) for path in (PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md")))}
