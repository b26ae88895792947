"""Tells a comment that reads like an instruction to a tool from one that is written for people.

Each table lists the tools that are well known, but no list is complete. What tools have in common is that they need
to tell their comments from prose, and they do it in a few ways: with a sign, a word in capitals, a tag or a prefix.
"""

import re

_OPENER = re.compile(rb"(?:#|//[/!]?|/\*[*!]?)[ \t]*")
_MARGIN = rb"(?m)^[ \t]*\*+(?!/)|\*+/$"
# What people put before a remark.
_REMARKS = frozenset(
    b"todo fixme xxx hack bug note notes nb ps warn warning caution important attention safety tip hint see cf eg ie"
    b" ref refs source from via example examples usage deprecated tbd wip optimise optimize perf review question"
    b" copyright license author authors version date spdx http https file ftp mailto else endif default case public"
    b" private protected return returns given when then arg args param params end begin start step requires ensures"
    b" invariant precondition postcondition security".split()
)
# The tags that only document.
_DOC_TAGS = frozenset(
    b"param arg argument return returns retval yield yields throw throws raise raises exception see since author"
    b" version example link linkplain code endcode brief details note notes todo remark remarks summary description"
    b" desc file fileoverview license copyright date tparam typeParam template type typedef callback prop property"
    b" default defaultValue module name class constructor function func method member memberof namespace category group"
    b" ingroup defgroup addtogroup warning attention pre post option overload override inheritdoc inheritDoc private"
    b" protected public static readonly abstract async const constant enum extends augments implements interface this"
    b" api apiNote implSpec implNote serial serialData serialField packageDocumentation ref par struct def var"
    b" deprecated alias access ignore attr internal experimental alpha beta security keyparam ivar cvar rtype".split()
)
_SWITCH = (
    rb"(?:ignore|disable|enable|skip|suppress|allow|exclude|expect|keep|off|on|no-?(?:lint|check|cover|verify|inline))"
)
_NAME = rb"[A-Za-z][\w.-]*+"
_VALUE = rb"""(?:"[^"\n]*"|'[^'\n]*'|[^\s()]++)"""
_CAPITALS = rb"[A-Z]{3,}+(?:[_-][A-Z]+)*+"
_TOOL = rb"[a-z][\w.-]++"
_FORMS = [
    # //= require a, //> using scala, #$ -cwd, #| echo: false
    rb"(?<=[#/])[=>$|+%~^]-?[ \t]*-?[A-Za-z]",
    # %%, %sql, !pip, $Id:, +kubebuilder:a, :notest:
    rb"%%|%[a-z]{2,}\b|!pip\b|\$[A-Za-z][\w-]*[:(]|\+[a-z][\w-]*[:=]|:(?!\w*doc:|call-seq)[a-z][\w-]*:$",
    # -*- mode: c -*-, [[[cog, {{ template }}, /*: number */
    rb"-\*-|\[\[\[|\{[{%]|<[%?]|(?<=/\*):",
    # #SBATCH a, # COMMAND -----, # MAGIC %sql, // RUN: a %s
    rb"(?P<capitals>(?<=[#/])"
    + _CAPITALS
    + rb"[ \t]|"
    + _CAPITALS
    + rb"(?::?[ \t]+(?:--?[A-Za-z]|---|%[A-Za-z]|\d+,\S)"
    rb"|[ \t]+[A-Z]{2,}\b(?=.*[a-z]).*[=;*]|:[ \t].*(?:%[a-z]|\{\{|\[\[)))",
    # tool:verb, tool: strict, tool: key=value, vim: set a
    _TOOL + rb"(?::[a-z][\w.:/-]*+(?:[ \t=(\[]|$)|:[ \t]*(?:" + _NAME + rb"(?:=\S|$)|--?[a-z]))|vim?: ",
    # Tool: disable=a, Tool ignore next
    _NAME + rb"(?:[ \t]*:[ \t]*" + _SWITCH + rb"(?:$|[-=:(\[]| \S+$| next| file| line)"
    rb"| (?:ignore|disable|enable|skip)(?:$|[=:(\[]|[- ]next\b|-(?:line|file)\b| \w+:"
    rb"| (?:file|line|start|stop|end|all)$))",
    # tool-ignore, tool-disable-line a, notool
    rb"(?!re-)[a-z]\w*(?:-\w+)*?-(?:ignore|disable|enable|skip|suppress|allow|expect)(?:-\w+)*+(?:$|[ :=])",
    rb"no(?!t|ne|rm|de|op|w|is|p|m|n)[a-z]{2,}$|(?:no|skip)(?!te)[a-z]{2,}:[ \t]*\S+$",
    # shellcheck source=a, language=SQL
    _TOOL + rb"(?:(?:[ \t]+[a-z][\w-]++=" + _VALUE + rb")++|(?<=\w{4})=[A-Za-z][\w./:-]*+)$",
]
_INSTRUCTION = b"|".join(_FORMS)
# @generated, @Router /a [get], and on a later line of a block also *= require a
_TAG = rb"(?m)@([A-Za-z][\w:-]{2,}+)(?<!:)(?![ \t]*[-+|&<]*=)(?:[ \t(]|$)|(?<=\*)=[ \t]*[a-z]"
_LINE_START = re.compile(rb"\n[ \t*]*+(?=[@=])")
_FIRST_WORD = re.compile(rb"[A-Za-z]*+")
_PROSE = re.compile(rb"[A-Z]?[a-z]++(?:[,.] |\.$| (?!ignore|disable|enable|skip)[\w'-]++(?:[ ,.]|$))")


def instruction(source: bytes, start: int, body: bytes) -> bytes | None:
    """The words of the comment that starts at this offset, if it reads like an instruction."""
    if not (opener := _OPENER.match(body)):
        return None
    is_block = body.startswith(b"/*")
    at = opener.end()
    end = len(body[:-2].rstrip(b"* \t")) if is_block else len(body)
    if _may_instruct(body, at, end):
        match = re.compile(_INSTRUCTION).match(body, at, end)
        is_marked = (match and match.lastgroup == "capitals") or _is_run(source, start, body, at)
        if match or is_marked or _is_tag(body, at, end):
            # A space after the sign is how people switch off `#SBATCH`.
            return (opener[0][:3] + b" " if is_marked else b"") + _words(body[at:], is_block)
    # In a doc comment, what is above the first such tag is only prose.
    for line in _LINE_START.finditer(body):
        if _is_tag(body, line.end(), end):
            return _words(body[line.end() :], is_block)
    return None


def _may_instruct(body: bytes, at: int, end: int) -> bool:
    """Most comments are settled here, before the long pattern is even compiled."""
    if at >= end or body[at] == ord("\n") or _PROSE.match(body, at, end):
        return False
    word = _FIRST_WORD.match(body, at)
    return not word or word[0].lower() not in _REMARKS


def _is_tag(body: bytes, at: int, end: int) -> bool:
    tag = re.compile(_TAG).match(body, at, end)
    return tag is not None and tag[1] not in _DOC_TAGS


def _words(text: bytes, is_block: bool) -> bytes:
    return b" ".join((re.sub(_MARGIN, b"", text) if is_block else text).split())


def _is_run(source: bytes, start: int, body: bytes, at: int) -> bool:
    """Whether its first word is in capitals, and marks the line above or below in the same way."""
    if not (word := re.compile(_CAPITALS + rb"(?::|(?=\s|$))").match(body, at)):
        return False
    mark = body[: word.end()]
    line_start = source.rfind(b"\n", 0, start) + 1
    if source[line_start:start].strip():
        return False
    above = source[source.rfind(b"\n", 0, max(line_start - 1, 0)) + 1 : line_start]
    below = source[start + len(body) : start + len(body) + 200].partition(b"\n")[2]
    return any(re.match(rb"[ \t]*" + re.escape(mark) + rb"(?!\w)", line) for line in (above, below))
