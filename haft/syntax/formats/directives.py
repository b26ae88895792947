"""Comments that a tool acts on. Each counts as part of the value that it stands by."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from haft.syntax.formats.values import Kind, Span, Value, descend

DIRECTIVE = re.compile(
    rb"""
    \A\#! | \A\#@ | \A\#:\w | \A\#\s*@(?:package|schema)\b
    | \#cloud-(?:config|boothook) | \#\#\s*template: | \#ps1 | \A\#\s*syntax=
    | yaml-language-server: | \byamllint\ (?:dis|en)able | \btaplo: | \btombi:
    | \brenovate: | \$imagepolicy | \$kpt-set | \bkpt-set: | x-release-please
    | \b(?:checkov|bridgecrew):skip | \b(?:tfsec|trivy):ignore | tflint-ignore | \bts:skip | \bkics-scan\b
    | \bzizmor:\s*ignore | \bnoqa\b | \bnosemgrep\b | \bNOSONAR\b | gitleaks:allow | pragma:\ allowlist
    | (?:prettier|biome|dprint)-ignore | eslint-(?:dis|en)able | @formatter:o(?:n|ff) | \A<!--\s*suppress\s
    # A template engine acts on its own syntax wherever that stands. GitHub does not, on `${{ }}` in a comment.
    | (?<!\$)\{\{ | \{% | <%
    """,
    re.VERBOSE,
)
# These count only as the first bytes of a file.
_OPENINGS = (b"#!", b"#cloud-", b"## template:", b"#ps1")


def attach(source: bytes, roots: list[Value], comments: Iterable[Span]) -> None:
    """Marks values with those of the comments that are directives."""
    directives = [(start, end) for start, end in comments if DIRECTIVE.search(source[start:end])]
    if not directives:
        return
    if not roots:
        roots.append(Value(Kind.NULL, 0, 0))
    # Of the values that start at one place, the innermost is kept.
    by_start = {value.start: value for root in roots for value in descend(root.children or ())}
    starts = sorted(by_start)
    owned: dict[int, list[Span]] = {}
    for start, end in directives:
        owned.setdefault(_owner(source, starts, start), []).append((start, end))
    for owner, spans in owned.items():
        value = by_start.get(owner, roots[0])
        value.mark += "".join(_words(source, span) for span in spans)
        value.elsewhere += tuple(spans)


def _owner(source: bytes, starts: list[int], comment: int) -> int:
    """The start of the last value before a comment on its line, or else of the next value. -1 stands for the file."""
    if source.startswith(_OPENINGS, comment) and comment == 0:
        return -1
    following = bisect_left(starts, comment)
    if following and source.rfind(b"\n", starts[following - 1], comment) < 0:
        return starts[following - 1]
    return starts[following] if following < len(starts) else -1


def _words(source: bytes, span: Span) -> str:
    start, end = span
    words = " ".join(source[start:end].decode().split())
    place = "first" if start == 0 and source.startswith(_OPENINGS) else "comment"
    return f"\n{place} {words}"
