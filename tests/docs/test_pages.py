import ast
import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs import reference
from tests.docs.pages import PAGES
from tests.sandbox import PROJECT


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_links_lead_somewhere(page):
    for link in map(urlsplit, page.links):
        if not link.scheme:
            target = page.path.parent / unquote(link.path) if link.path else page.path
            assert target.exists(), f"{page.name}: {link.geturl()}"
            assert not link.fragment or link.fragment in PAGES[target.name].anchors, f"{page.name}: {link.geturl()}"


def test_the_readme_links_to_every_page():
    assert {f"docs/{name}" for name in PAGES if name != "README.md"} - set(PAGES["README.md"].links) == set()


def test_the_command_reference_is_current():
    is_current = reference.FILE.read_text("utf-8") == reference.reference()
    assert is_current, "docs/commands.md is out of date. Run `python -m tests.docs.reference`"


def texts_in_source():
    """Every string but the docstrings. What an f-string fills in is a NUL."""
    for file in (PROJECT / "haft").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.JoinedStr):
                yield "".join(part.value if isinstance(part, ast.Constant) else "\0" for part in node.values)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                yield node.value


def test_the_messages_that_troubleshooting_quotes_exist():
    texts = list(texts_in_source())
    headings = PAGES["troubleshooting.md"].headings
    quoted = [child.content for heading in headings for child in heading.children if child.type == "code_inline"]
    assert len(quoted) > 20
    for message in quoted:
        pattern = re.compile(".*\0.*".join(map(re.escape, re.split(r"<\w+>", message))))
        assert any(pattern.search(text) for text in texts), f"haft no longer says: {message}"
