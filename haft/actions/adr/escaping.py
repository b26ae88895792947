"""Keeps what a user has typed from becoming a heading, a comment, HTML or a directive in an ADR."""

import re

from haft.actions.adr.pages import Markup
from haft.wording import inert, one_line

_CODE = r"(`+)[^`\n]+\1"
_FENCED = r"(?ms:^(?P<fence>```+|~~~+)[^`\n]*\n.*?^(?P=fence)[ \t]*$)"
_HTML = r"<(?=[A-Za-z/?!])(?!https?://[^\s<>]+>)|(?<=<)!(?=--)|&(?=#?\w+;)"
_IN_TITLE = {
    Markup.MARKDOWN: rf"{_HTML}|\\(?=[!-/:-@\[-`{{-~])|[*`{{]|~(?=~)|\](?=[(\[])|(?<![^\W_])_",
    Markup.RST: r"[\\*|`]|_(?!\w)|:(?=:$)|^[-+.:#>]",
    Markup.ASCIIDOC: r"\\(?=[!-/:-@\[-`{-~])|[*`{]|<(?=<)|\+(?=\+\+)|(?<=\S)\[",
}
_IN_ANY_TITLE = r"(?<= )#(?=#*$)|(?<=<)!(?=--)"
"""haft reads every format by way of Markdown, where these end a heading and start a comment."""
_LEADING_NUMBER = r"(?i)^(\[?adr[ _]?\d*|\d+ ?)(?=[-.:\]])"
_RULE = r"""(?P<rule>[-=~^*#+"'`:._/])(?P=rule)+[ \t]*$"""
_BLOCK_START = {
    Markup.MARKDOWN: r"(?m)^([ \t]*)(?=#|```|~~~|[-=]+[ \t]*$)",
    Markup.RST: rf"(?m)^([ \t]*(?:[-*+] +)?)(?=\.\.(?: |$)|:[^:\n]+:|{_RULE})",
    Markup.ASCIIDOC: rf"(?m)^()(?=[=#]+ |[\[:|]|\.\w|//|```|\w+::|{_RULE})",
}


def title(text: str, markup: Markup) -> str:
    """For a heading. haft reads it back without the backslashes."""
    code = rf"{_CODE}|" if markup is Markup.MARKDOWN else "()(?!)|"
    escaped = re.sub(f"{code}{_IN_TITLE[markup]}|{_IN_ANY_TITLE}", _escaped, inert(one_line(text)))
    # A number at its start would be taken for the ADR's own.
    return re.sub(_LEADING_NUMBER, r"\1\\", escaped)


def paragraphs(text: str, markup: Markup) -> str:
    """Lists, emphasis, links and code stay as they were typed."""
    text = "\n".join(inert(line.rstrip()) for line in text.strip().splitlines())
    if markup is Markup.RST:
        text = re.sub(r"(?<=\w):(?=`)|(?m:(?<=:):$)", r"\\:", text)
        return re.sub(_BLOCK_START[markup], r"\1\\", text)
    if markup is Markup.ASCIIDOC:
        text = re.sub(r"\{[\w-]+\}|\+\+\+|\b(?:pass|image):\S*\[", r"\\\g<0>", text)
        return re.sub(_BLOCK_START[markup], "{empty}", text)
    parts, position = [], 0
    for block in re.finditer(_FENCED, text):
        parts += [_markdown(text[position : block.start()]), block[0]]
        position = block.end()
    return "".join([*parts, _markdown(text[position:])])


def _markdown(text: str) -> str:
    return re.sub(_BLOCK_START[Markup.MARKDOWN], r"\1\\", re.sub(rf"{_CODE}|{_HTML}", _escaped, text))


def _escaped(found: re.Match[str]) -> str:
    is_code = bool(found[1])
    return found[0] if is_code else f"\\{found[0]}"
