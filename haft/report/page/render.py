"""Puts data, style and script into one file. Its policy lets only that script run, and allows no request."""

import base64
import hashlib
import json
from collections.abc import Mapping
from importlib.resources import files

from haft import writes
from haft.errors import HaftError

_START = '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="haft">\n'


def is_page(content: bytes) -> bool:
    """Whether haft wrote it. Git may have changed its line ends since."""
    return content.replace(b"\r\n", b"\n", _START.count("\n")).startswith(_START.encode())


def page(path: str, data: Mapping[str, object]) -> writes.Write:
    """`data` is one repository's content, or has `repos` for an index."""
    old = writes.read(path)
    if old and not is_page(old):
        raise HaftError(f"{path} is there already, and is no report", "Give another name, or remove that file")
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("style.css", "script.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'"
    # With no "<" in it, no text can end its element.
    values = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    html = f"""{_START}<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>haft</title>
<style>{style}</style>
<body>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="data">{values}</script>
<script>{script}</script>
"""
    return writes.Write(path, html.encode(), old)
