"""Bindings that a record lists in its text, under an "Affected files" label or heading."""

import re

from msgspec import Struct

from haft.records import commas
from haft.records.late_pattern import late_pattern

_LABEL = late_pattern(
    r"^(?P<level>#{1,6}) ++(?:\d+\. )?affected files\b.*"
    r"|^\*\*affected files(?::\*\*|\*\*:)(?P<inline>(?:.*,[ \t]*\n(?=[ \t]*[^\s#*]))*+.*)",
    re.MULTILINE | re.IGNORECASE,
)
_INLINE_ITEM = late_pattern(r"`[^`\n]+`[^,\n]*|[^,\s][^,\n]*")
_BULLET = late_pattern(r"\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?(.*)")
_CODE = late_pattern(r"`([^`]+)`")
_LINK = late_pattern(r"\[([^][]+)\]\([^()]*\)")
_REMARK = late_pattern(r"\s(?:[-\u2013\u2014]+\s|\()|:\s")
_RULE = late_pattern(r"[\s|:]*+-[-\s|:]*")
_NOTHING = frozenset({"", "-", "none", "n/a", "tbd", "todo"})


class Listed(Struct, frozen=True):
    binding: str
    start: int
    end: int
    lines: tuple[int, int]
    """The span of the whole lines that hold it, perhaps with others."""
    is_inline: bool
    """Whether it follows a label on its line."""


def listed_files(prose: str) -> list[Listed]:
    found: list[Listed] = []
    for label in _LABEL.finditer(prose):
        if label["inline"] and label["inline"].strip():
            lines = label.start(), min(label.end() + 1, len(prose))
            for item in _INLINE_ITEM.finditer(commas.masked(label["inline"])):
                start = label.start("inline") + item.start()
                end = start + len(item[0].rstrip())
                found += _located(prose, _paths(prose[start:end]), (start, end), lines, is_inline=True)
        else:
            found += _below(prose, label.end() + 1, level=len(label["level"] or ""))
    return [item for item in found if item.binding.lower() not in _NOTHING]


def _located(
    prose: str, paths: list[str], span: tuple[int, int], lines: tuple[int, int], *, is_inline: bool
) -> list[Listed]:
    """One path has its whole item, with any remark. Several are the item's first code spans."""
    spans = [code.span() for code in _CODE.finditer(prose, *span)] if len(paths) > 1 else [span]
    return [Listed(path, *own, lines, is_inline) for path, own in zip(paths, spans, strict=False)]


def _below(prose: str, start: int, *, level: int) -> list[Listed]:
    """Bullets and table rows: under a heading up to the next of its level, under a label (level 0) up to other text."""
    found: list[Listed] = []
    in_table = False
    while start < len(prose):
        end = prose.find("\n", start) + 1 or len(prose)
        line = prose[start:end].rstrip()
        paths = []
        if 0 < len(line) - len(line.lstrip("#")) <= (level or 6) or _LABEL.match(line):
            break
        if _RULE.fullmatch(line):
            in_table = "|" in line
        elif bullet := _BULLET.match(line):
            paths = _paths(bullet[1])
        elif "|" in line:
            cells = line.strip().strip("|").split("|")
            paths = _paths(next((cell for cell in cells if "`" in cell), cells[0])) if in_table else []
        elif line[:1].strip() and not level:
            break
        else:
            in_table = False
        found += _located(prose, paths, (start, end), (start, end), is_inline=False)
        start = end
    return found


def _paths(item: str) -> list[str]:
    """The paths that an item starts with. What follows is a remark, and may have code spans of its own."""
    item = item.strip()
    if "`" not in item:
        link = _LINK.match(item)
        return [link[1] if link else _REMARK.split(item, 1)[0].strip()]
    spans = _CODE.split(item)
    paths = spans[1:2] or [item.strip("`")]
    for between, path in zip(spans[2::2], spans[3::2], strict=False):
        if between.strip() not in {",", "and", ", and"}:
            break
        paths.append(path)
    return [path.strip() for path in paths]
