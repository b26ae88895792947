"""Changes one repository in the configuration's text, without touching what a person wrote."""

import re

import msgspec
lazy import tomli_w

from haft.repos.settings import Repo, Settings, parse

# A table runs to its last line that is no comment: those below it are about the next one.
_TABLE = re.compile(rb"""^\[\[ *["']?(?i:repo)\b.*\n?(?:(?:[ \t]*+(?:#.*|\r)?\n)*+(?!\[)[ \t]*+[^\s#].*\n?)*+""", re.M)
_REMARK = re.compile(rb""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#[^\r\n]*)""")


def with_repo(content: bytes, settings: Settings, key: str, repo: Repo | None, home: str) -> bytes | None:
    """The text with a repository added, replaced or removed. None if the result would not read as intended."""

    table = b"[[repo]]\n" + tomli_w.dumps(msgspec.to_builtins(repo)).encode() if repo else b""
    keys, spans = [each.key for each in settings.repo], [each.span() for each in _TABLE.finditer(content)]
    at = keys.index(key) if key in keys else len(keys)
    if at < min(len(keys), len(spans)):
        start, end = spans[at]
        remarks = b"".join(each + b"\n" for each in _REMARK.findall(content, start, end) if each)
        edited = content[:start] + table.replace(b"\n", b"\n" + remarks, 1) + content[end:]
    else:
        edited = (content.rstrip() + b"\n\n" if content.strip() else b"") + table
    wanted = (*settings.repo[:at], *([repo] if repo else []), *settings.repo[at + 1 :])
    try:
        return edited if parse(edited, home) == msgspec.structs.replace(settings, repo=wanted) else None
    except ValueError:
        return None
