"""The scripts in a Vue, Svelte or Astro component. Importing this loads no parser."""

import re

from haft.facts.question import Content
from haft.syntax.languages import language_of

COMPONENT = "component"
_ENDINGS = (".vue", ".svelte", ".astro")
_SCRIPT = re.compile(
    rb"""\A\s*+---\n(?P<front>.*?)(?:^---|\Z)
    | <!--.*?(?:-->|\Z)
    | <script(?P<tag>(?:\s(?:"[^"]*+"|'[^']*+'|[^>])*+)?>?)(?:(?<=/>)|(?<=>)(?P<body>.*?)(?:</script|\Z)|\Z)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_WITH_JSX = re.compile(rb"""lang=["']?[jt]sx""")


def code_language_of(path: str) -> str | None:
    """A file's language, or COMPONENT."""
    return COMPONENT if path.endswith(_ENDINGS) else language_of(path)


def code_in(content: Content, language: str) -> tuple[Content, str]:
    """The code of a file, and its language. For a component that is its scripts, each at its own lines."""
    return content.shared(_scripts) if language == COMPONENT else (content, language)


def _scripts(content: Content) -> tuple[Content, str]:
    text = content.text
    pieces, end, language = [], 0, "typescript"
    for found in _SCRIPT.finditer(text):
        group, tag = "front" if found["front"] else "body", found["tag"] or b""
        if not found[group] or b"json" in tag:
            continue
        if _WITH_JSX.search(tag):
            language = "tsx"
        pieces += [b"\n" * text.count(b"\n", end, found.start(group)), b";", found[group]]
        end = found.end(group)
    return Content(b"".join(pieces)), language
