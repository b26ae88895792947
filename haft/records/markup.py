"""reStructuredText and AsciiDoc as Markdown, line for line.

Only headings, fields, tables, links, comments and code are rewritten. Nothing is included from another file, and no
directive or macro is run.
"""

import re

from haft.records.markdown import header_span, toml_header_span

_FENCE = "```"
_ADORNMENT = re.compile(r"""([-=~^*#+"'`:._])\1{2,}[ \t]*""")
_RST_FIELD = re.compile(r"^(\s*(?:[-*] )?):([^\W\d][^:`]{0,40}):(?=\s|$)")
_RST_DIRECTIVE = re.compile(r"\s*\.\. +([\w:-]+?):: *(.*)")
_RST_LINK = re.compile(r"(:\w{1,20}:)?`(?:([^`<]{0,200})<([^`<>]{1,300})>|([^`<]{1,300}))`(_{0,2})")
_RST_CODE = frozenset({"code", "code-block", "sourcecode", "raw", "toctree", "include", "literalinclude", "uml"})
_ADOC_BLOCK = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|`{3}")
_ADOC_HEADING = re.compile(r"(={1,6}) +(\S.*)")
_ADOC_ATTRIBUTE = re.compile(r":([\w-]+):(?: +(.*))?")
_ADOC_DECORATION = re.compile(r"//.*|\[.*\]|={4,}|\*{4,}|_{4,}|(?:include|ifn?def|ifeval|endif|toc)::.*")
_ADOC_LINK = re.compile(
    r"\b(?:link|xref):([^\s\[]{1,300})\[([^]]{0,300})\]|<<([^\s,<>]{1,300})(?:, *([^<>]{0,300}))?>>"
)
_ADOC_TERM = re.compile(r"^([^\s:][^:]{0,40}):{2,4}(?=\s|$)")


def as_markdown(path: str, text: str) -> str:
    ending = path.rpartition(".")[2].lower()
    if ending not in {"rst", "adoc", "asciidoc"}:
        return text
    start = header_span(text)[2] or toml_header_span(text)[2]
    lines = text[start:].split("\n")
    converted = _from_rst(lines) if ending == "rst" else _from_asciidoc(lines)
    return text[:start] + "\n".join(converted)


def _from_rst(lines: list[str]) -> list[str]:
    styles: list[tuple[str, bool]] = []
    at = 0
    while at < len(lines):
        line = lines[at]
        directive = _RST_DIRECTIVE.match(line)
        if style := _heading_style(lines, at):
            if style not in styles:
                styles.append(style)
            lines[at : at + 2] = f"{'#' * (styles.index(style) + 1)} {line.strip()}", ""
            if style[1]:
                lines[at - 1] = ""
        elif directive and directive[1] not in _RST_CODE:
            lines[at] = directive[2]
        elif directive or line.rstrip().endswith("::"):
            lines[at] = "" if directive else line.rstrip()[:-1]
            at = _fence(lines, at, _end_of_block(lines, at, _indent(line)))
        elif line.strip() == ".." or line.lstrip().startswith(".. "):
            end = _end_of_block(lines, at, _indent(line))
            lines[at:end] = [""] * (end - at)
            at = end - 1
        else:
            lines[at] = _RST_LINK.sub(_rst_link, _RST_FIELD.sub(r"\1\2:", line.replace("``", "`")))
        at += 1
    return lines


def _heading_style(lines: list[str], at: int) -> tuple[str, bool] | None:
    """The character that underlines a line, and whether it also stands above."""
    below = _ADORNMENT.fullmatch(lines[at + 1]) if at + 1 < len(lines) else None
    if not below or not any(map(str.isalnum, lines[at])):
        return None
    above = lines[at - 1].rstrip() if at else ""
    # A line of `=` is rewritten by now only if it was an underline itself.
    has_overline = len(above) > 2 and not above.strip(below[1])
    if lines[at][0].isspace() and not has_overline:
        return None
    return below[1], has_overline


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _end_of_block(lines: list[str], start: int, indent: int) -> int:
    """The first line below `start` that has text and is not indented further."""
    below = range(start + 1, len(lines))
    return next((at for at in below if lines[at].strip() and _indent(lines[at]) <= indent), len(lines))


def _fence(lines: list[str], start: int, end: int) -> int:
    """Turn the blank lines around a block into a fence, or failing those empty it. Returns its last line."""
    blank = [at for at in range(start + 1, end) if not lines[at].strip()]
    if len(blank) > 1 and blank[-1] == end - 1:
        lines[start + 1 : blank[0]] = [""] * (blank[0] - start - 1)
        lines[blank[0]] = lines[blank[-1]] = _FENCE
    else:
        lines[start + 1 : end] = [""] * (end - start - 1)
    return end - 1


def _rst_link(found: re.Match[str]) -> str:
    role, text, target, alone, underscores = found.groups("")
    if role == ":doc:":
        return f"[{text.strip() or alone}]({target or alone}.rst)"
    if target and (role or underscores):
        return f"[{text.strip()}]({target})"
    return alone if underscores else found[0].removeprefix(role)


def _from_asciidoc(lines: list[str]) -> list[str]:
    attributes: dict[str, str] = {}
    converted: list[str] = []
    closing = ""
    row: int | None = None
    """In a table, the line on which the present row starts."""
    for written in lines:
        line = written.rstrip()
        is_underline = bool(converted) and _underlines(line, converted[-1])
        if closing:
            kept = _FENCE if line == closing else written
            converted.append("" if closing[0] == "/" else kept)
            closing = "" if line == closing else closing
        elif is_underline:
            converted.append(line)
        elif block := _ADOC_BLOCK.match(line) if line.startswith(_FENCE) else _ADOC_BLOCK.fullmatch(line):
            closing = block[0]
            converted.append("" if closing[0] == "/" else _FENCE)
        elif line.startswith("|==="):
            row = len(converted) + 1 if row is None else None
            converted.append("")
        elif row is not None and line and row < len(converted) and converted[row].count("|") == 1:
            # A label and its value may each have a line.
            converted[row] += f" {_adoc_text(line, attributes)}"
            converted.append("")
        else:
            if row is not None:
                row = len(converted)
            converted.append(_adoc_line(line, attributes))
    return converted


def _underlines(line: str, above: str) -> bool:
    """Older AsciiDoc underlines a heading, to its length. Any other such line opens a block."""
    is_rule = len(line) > 2 and line[0] in "-=" and not line.strip(line[0])
    return is_rule and above[:1].isalnum() and above[-1] not in ":." and abs(len(line) - len(above)) <= 1


def _adoc_line(line: str, attributes: dict[str, str]) -> str:
    if _ADOC_DECORATION.fullmatch(line):
        return ""
    if attribute := _ADOC_ATTRIBUTE.fullmatch(line):
        attributes[attribute[1]] = (attribute[2] or "")[:200]
        return f"{attribute[1]}: {attribute[2]}" if attribute[2] else ""
    if heading := _ADOC_HEADING.fullmatch(line):
        line = f"{'#' * len(heading[1])} {heading[2]}"
    elif re.match(r"\.[^\W\d]", line):
        line = f"**{line[1:]}**"
    return _adoc_text(line, attributes)


def _adoc_text(line: str, attributes: dict[str, str]) -> str:
    line = re.sub(r"\{([\w-]{1,40})\}", lambda name: attributes.get(name[1], name[0]), line, count=4)
    line = _ADOC_LINK.sub(lambda link: f"[{link[2] or link[4] or ''}]({link[1] or link[3]})", line)
    line = re.sub(r"\[\.?line-through\]([#*]{1,2})([^#*]{1,200})\1", r"~~\2~~", line)
    line = re.sub(r"\[[.\w -]{1,40}\]#([^#]{1,200})#", r"\1", line)
    return _ADOC_TERM.sub(r"\1:", line)
