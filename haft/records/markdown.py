"""The little of Markdown that records need. A full parser would cost more than the rest of a scan."""

import re

from blake3 import blake3

from haft.records.late_pattern import late_pattern
lazy from haft.records import gohaft_text

_HIDDEN = late_pattern(
    r"""
      ^[ \t]*+ (?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+) [^\n]*+ .*? (?: ^[ \t]*+(?P=fence)[`~]*+[ \t]*$ | (?P<open>\Z) )
    | (?P<code>`[^`\n]*+`)
    | <!-- .*? (?: --> | (?P<open_comment>\Z) )
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_HEADING = late_pattern(r"^ {0,3}#{1,6}[ \t]+(\S.*)|^(\S.*)\n {0,3}==+[ \t]*$", re.MULTILINE)
_OPENING = late_pattern(r"\s*---[ \t]*\n")
_CLOSING = late_pattern(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_REVERSAL = late_pattern(
    r"^(.{0,200}?)\[REVERSAL[- _]CONDITION\\?\][*_`]*+:?[*_]*+\s{0,4}(?:[-*] )?"
    r"([^\s|{#\[].*(?:\n(?![-*+#|>\[\s]|\d+\.).+)*)",
    re.IGNORECASE | re.MULTILINE,
)
_SECTION = late_pattern(r"^##?[ \t]|^[^\s#*|-].*\n(?:==+|--+)[ \t]*$", re.MULTILINE)
_NOT_NEWLINE = late_pattern(r"[^\n]+")


def prose(text: str, *, keep_unclosed: bool = False) -> str:
    """The text with spaces in place of comments, fenced code and no-break spaces. Positions stay as they were."""
    text = text.replace("\xa0", " ")
    if "```" not in text and "<!--" not in text and "~~~" not in text:
        return text

    def blank(found: re.Match[str]) -> str:
        unclosed = found["open"] is not None or found["open_comment"] is not None
        if found["code"] or (unclosed and keep_unclosed):
            return found[0]
        return _NOT_NEWLINE.sub(lambda line: " " * len(line[0]), found[0])

    return _HIDDEN.sub(blank, text)


def header_span(text: str) -> tuple[int, int, int]:
    """Where a header's lines start and end, and where the body starts. Whatever is not there is at 0."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    return (opening.end() if opening else 0, *(closing.span() if closing else (0, 0)))


def toml_header_span(text: str) -> tuple[int, int, int]:
    """The same for a header between `+++` lines, which only an ADR may have."""
    found = re.match(r"(?ms)\s*+\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$", text)
    return (*found.span(1), found.end()) if found else (0, 0, 0)


def entry_text(file: list[str], first: int, last: int) -> str:
    """A section of a file as a page of its own: its heading is the title, and those below it move up too."""
    section = "\n".join(file[first - 1 : last]) + "\n"
    level = len(section) - len(section.lstrip("#"))
    lines = zip(section.split("\n"), prose(section).split("\n"), strict=True)
    return "\n".join(line[level - 1 :] if level and plain.startswith("#" * level) else line for line, plain in lines)


def unescaped(line: str) -> str:
    """Without the backslashes that keep punctuation from being markup. In code they are themselves."""
    if "\\" not in line:
        return line
    return re.sub(r"\\([!-/:-@\[-`{-~])|(`+)[^`]+\2", lambda found: found[1] or found[0], line)


def first_heading(text: str) -> str:
    found = _HEADING.search(text)
    if not found:
        return ""
    heading = (found[1] or found[2]).strip()
    unclosed = heading.rstrip("#")
    return unclosed.strip() if unclosed.endswith(" ") else heading


def gist(text: str) -> str:
    """The reason for a decision, on one line: what the record labels so, or else the first paragraph."""
    labelled = gohaft_text.reason(text)
    text = prose(labelled or text)
    # An ADR opens with its date, status and context.
    if not labelled and (span := section_span(text, "Decision Outcome") or section_span(text, "Decision")):
        text = text[span[1] :]
    for block in re.split(r"\n\s*\n", text):
        lines = [line.strip() for line in block.split("\n") if line.strip() and not line.lstrip().startswith("#")]
        if lines and lines[-1].strip("="):
            return " ".join(lines)
    return ""


def section_span(text: str, name: str) -> tuple[int, int, int] | None:
    """Where the first `## name` starts, where its text does, and where it ends. Give it `prose`."""
    if not (heading := re.search(rf"(?im)^##[ \t]+[*_]*{re.escape(name)}[*_:# \t]*$\n?", text)):
        return None
    following = _SECTION.search(text, heading.end())
    return heading.start(), heading.end(), following.start() if following else len(text)


def items(text: str) -> list[str]:
    """The bullets and paragraphs of a text, each on one line."""
    blocks = re.split(r"(?m)\n\s*\n|^[ \t]*(?:[-*+]|\d+[.)])[ \t]+", text)
    return [" ".join(block.split()) for block in blocks if block.strip()]


def reversal_conditions(text: str) -> tuple[str, ...]:
    """What follows each `[REVERSAL-CONDITION]`, or else what stands under that heading. Give it `prose`."""
    if "eversal" not in text and "EVERSAL" not in text:
        return ()
    found = [
        " ".join((each.partition("|")[0] if "|" in before else each).split())
        for before, each in _REVERSAL.findall(text)
    ]
    if not found and (span := section_span(text, "Reversal conditions")):
        found = [each for each in items(text[span[1] : span[2]]) if each[0] not in "[{#"]
    return tuple(dict.fromkeys(found))


def digest(body: str) -> str:
    """Changes with a text's words and lines, and not with its spacing."""
    lines = (" ".join(line.split()) for line in body.split("\n"))
    return blake3("\n".join(filter(None, lines)).encode()).hexdigest(12)


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
