"""Tells a comment that reads like an instruction to a tool from one that is written for people.

Each table lists the tools that are well known, but no list is complete. What tools have in common is that they need
to tell their comments from prose, and they do it in a few ways: with a sign, a word in capitals, a tag or a prefix.
"""

import re

_OPENER = re.compile(rb"(?:#|//[/!]?|/\*[*!]?)[ \t]*")
_MARGIN = re.compile(rb"^[ \t]*\*+(?!/)|\*+/$", re.MULTILINE)
# What people put before a remark.
_REMARKS = (
    rb"(?i:todo|fixme|xxx|hack|bug|note|notes|nb|n\.b|ps|warn|warning|caution|important|attention|safety|tip|hint"
    rb"|see|cf|e\.g|i\.e|eg|ie|ref|refs|source|from|via|example|examples|usage|deprecated|tbd|wip|optimi[sz]e|perf"
    rb"|review|question|copyright|license|author|authors|version|date|spdx[\w-]*|https?|file|ftp|mailto|else|endif"
    rb"|default|case|public|private|protected|return|returns|given|when|then|args?|params?|end|begin|start|step"
    rb"|requires|ensures|invariant|precondition|postcondition|security)\b"
)
# The tags that only document.
_DOC_TAGS = (
    rb"(?:param|arg|argument|returns?|retval|yields?|throws?|raises?|exception|see|sa|since|author|version|example"
    rb"|link|linkplain|code|endcode|brief|details|note|notes|todo|remarks?|summary|description|desc|file|fileoverview"
    rb"|license|copyright|date|tparam|typeParam|template|type|typedef|callback|prop|property|default|defaultValue"
    rb"|module|name|class|constructor|function|func|method|member|memberof|namespace|category|group|ingroup|defgroup"
    rb"|addtogroup|warning|attention|pre|post|option|overload|override|inherit[dD]oc|private|protected|public|static"
    rb"|readonly|abstract|async|const|constant|enum|extends|augments|implements|interface|this|api|apiNote|implSpec"
    rb"|implNote|serial\w*|packageDocumentation|ref|p|c|a|b|par|struct|fn|def|var|deprecated|alias|access|ignore|attr"
    rb"|internal|experimental|alpha|beta|security|keyparam|ivar|cvar|rtype)\b"
)
_SWITCH = (
    rb"(?:ignore|disable|enable|skip|suppress|allow|exclude|expect|keep|off|on|no-?(?:lint|check|cover|verify|inline))"
)
_NAME = rb"[A-Za-z][\w.-]*+"
_VALUE = rb"""(?:"[^"\n]*"|'[^'\n]*'|[^\s()]++)"""
_CAPITALS = rb"(?!" + _REMARKS + rb")[A-Z]{3,}+(?:[_-][A-Z]+)*+"
_TOOL = rb"(?!" + _REMARKS + rb")[a-z][\w.-]++"
_TAG = rb"@(?!" + _DOC_TAGS + rb")[A-Za-z][\w:-]{2,}+(?<!:)(?![ \t]*[-+|&<]*=)(?:[ \t(]|$)"
_FORMS = [
    # //= require a, //> using scala, #$ -cwd, #| echo: false
    rb"(?<=[#/])[=>$|+%~^]-?[ \t]*-?[A-Za-z]",
    # %%, %sql, !pip, $Id:, +kubebuilder:a, :notest:
    rb"%%|%[a-z]{2,}\b|!pip\b|\$[A-Za-z][\w-]*[:(]|\+[a-z][\w-]*[:=]|:(?!\w*doc:|call-seq)[a-z][\w-]*:$",
    # -*- mode: c -*-, [[[cog, {{ template }}, /*: number */
    rb"-\*-|\[\[\[|\{[{%]|<[%?]|(?<=/\*):",
    # @generated, @Router /a [get]
    _TAG,
    # #SBATCH a, # COMMAND -----, # MAGIC %sql, // RUN: a %s
    rb"(?P<capitals>(?<=[#/])"
    + _CAPITALS
    + rb"[ \t]|"
    + _CAPITALS
    + rb"(?::?[ \t]+(?:--?[A-Za-z]|---|%[A-Za-z]|\d+,\S)"
    rb"|[ \t]+[A-Z]{2,}\b(?=.*[a-z]).*[=;*]|:[ \t].*(?:%[a-z]|\{\{|\[\[)))",
    # tool:verb, tool: strict, tool: key=value, vim: set a
    _TOOL + rb"(?::[a-z][\w.:/-]*+(?:[ \t=(\[]|$)|:[ \t]*(?:" + _NAME + rb"(?:=\S|$)|--?[a-z]|set ))",
    # Tool: disable=a, Tool ignore next
    rb"(?!" + _REMARKS + rb")" + _NAME + rb"(?:[ \t]*:[ \t]*" + _SWITCH + rb"(?:$|[-=:(\[]| \S+$| next| file| line)"
    rb"| (?:ignore|disable|enable|skip)(?:$|[=:(\[]|[- ]next\b|-(?:line|file)\b| \w+:"
    rb"| (?:file|line|start|stop|end|all)$))",
    # tool-ignore, tool-disable-line a, notool
    rb"(?!re-)[a-z]\w*(?:-\w+)*?-(?:ignore|disable|enable|skip|suppress|allow|expect)(?:-\w+)*+(?:$|[ :=])",
    rb"no(?!t|ne|rm|de|op|w|is|p|m|n)[a-z]{2,}$|(?:no|skip)(?!te)[a-z]{2,}:[ \t]*\S+$",
    # shellcheck source=a, language=SQL
    _TOOL + rb"(?:(?:[ \t]+[a-z][\w-]++=" + _VALUE + rb")++|(?<=\w{4})=[A-Za-z][\w./:-]*+)$",
]
_INSTRUCTION = re.compile(b"|".join(_FORMS))
_TAG_LINE = re.compile(rb"\n[ \t*]*(?=" + _TAG + rb"|(?<=\*)=[ \t]*[a-z])", re.MULTILINE)
_MARK = re.compile(_CAPITALS + rb"(?::|(?=\s|$))")


def instruction(source: bytes, start: int, body: bytes) -> bytes | None:
    """The words of the comment that starts at this offset, if it reads like an instruction."""
    if not (opener := _OPENER.match(body)):
        return None
    is_block = body.startswith(b"/*")
    at = opener.end()
    end = len(body[:-2].rstrip(b"* \t")) if is_block else len(body)
    match = _INSTRUCTION.match(body, at, end)
    is_marked = (match and match.lastgroup == "capitals") or _is_run(source, start, body, at)
    if not (match or is_marked):
        # In a doc comment, the prose above the first such tag is only prose.
        if not is_block or not (tag := _TAG_LINE.search(body)):
            return None
        at = tag.end()
    words = (_MARGIN.sub(b"", body[at:]) if is_block else body[at:]).split()
    # A space after the sign is how people switch off `#SBATCH`.
    return b" ".join([opener[0][:3], *words] if is_marked else words)


def _is_run(source: bytes, start: int, body: bytes, at: int) -> bool:
    """Whether its first word is in capitals, and marks the line above or below in the same way."""
    if not (word := _MARK.match(body, at)):
        return False
    mark = body[: word.end()]
    line_start = source.rfind(b"\n", 0, start) + 1
    if source[line_start:start].strip():
        return False
    above = source[source.rfind(b"\n", 0, max(line_start - 1, 0)) + 1 : line_start]
    below = source[start + len(body) : start + len(body) + 200].partition(b"\n")[2]
    return any(re.match(rb"[ \t]*" + re.escape(mark) + rb"(?!\w)", line) for line in (above, below))
