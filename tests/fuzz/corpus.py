"""Good files of every kind, by their paths, and seeded ways to damage them."""

import re

from tests.format1.frozen import files
from tests.format1.make import VERDICT
from tests.merge.test_record import BASE
from tests.records.test_foreign_evidence import fields, forgeplan, structured
from tests.records.test_gohaft import go_record

_GO_BODY = """**Why selected:** It is simple.

**Affected files:** a.go, `cmd/**`

**Predictions:**

| Claim | Threshold |
|---|---|
| It is quick | 1 ms |

## Impact Measurement (2026-03-01)

**Verdict:** partial
"""
_GO_DATA = {
    "claims": [{"id": "c", "claim": "Quick", "verify_after": "2030-01-01"}],
    "implementation_footprint": {"files": ["a.go"]},
    "artifact_ref": "dec-1",
    "evidence": {"type": "test", "verdict": "supports", "congruence_level": 3, "claim_refs": ["c"]},
}
_LISTED = (
    "## Affected Files\n\n- `d.rs`, `e.rs` and `f.rs`\n- [b.rs](b.rs)\n\n| File | Why |\n|---|---|\n| `c.rs` | All |\n"
)
_BY_HAND = """---
title: Cache: the quotes  # why
Status: 'implemented'
valid-until: 2 March 2030
affected_files: [a.py, "b c.py"]
depends_on: one, two
x: &shared
\t- **/*.sql
related: *shared
claims: [{id: c, claim: Quick}, Plain]
---
Cache
=====

<!-- A remark -->
```
code
```

## Reversal conditions

- Prices go live
"""
_JUNIT = """<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="all">
<testcase classname="tests.test_a.TestA" name="test_b[1-x]"><failure>no &amp; no</failure></testcase>
<testcase classname="cart adds" name="cart adds" file="cart.test.js" status="run"><skipped/></testcase>
</testsuite></testsuites>
"""
_FOREIGN = {
    ".haft/decisions/merged.md": BASE,
    ".haft/decisions/by-hand.md": _BY_HAND,
    ".haft/decisions/go.md": go_record(body=_GO_BODY),
    ".haft/decisions/go9.md": go_record(body=structured(_GO_DATA)),
    ".haft/evidence/go9.md": "---\nkind: EvidencePack\n---\n" + structured(_GO_DATA),
    **dict([forgeplan("PRD-1", "prd", links=["EVID-1"], body=_LISTED)]),
    **dict([forgeplan("EVID-1", "evidence", links=["PRD-1"], body=fields("supports"))]),
    "adr/1-a.md": "# 1. A\n\nDate: 2020-03-04\n\n## Status\n\n~~Accepted~~\n\nSuperseded by [2](2-b.md)\n",
    "adr/2-b.md": "<!-- Licence -->\n---\nfiles: [src/]\n---\nB\n===\n\n* Status: accepted, superseded by ADR-3\n",
    "adr/3-c/README.md": "# ADR-3: C #\n\n| Status | Date |\n|---|---|\n| Rejected | 1 May 2024 |\n",
    "junit.xml": _JUNIT,
    "verdict.md": VERDICT,
}
CORPUS = {
    **{path: content for path, content in files("repo").items() if re.match(r"\.(haft|fpf)/[^.]|.*\.json$", path)},
    **{path: text.encode() for path, text in _FOREIGN.items()},
}

WORDS = [
    *(
        each.encode()
        for each in " \t\n\r\"'`*_-#|:,.[]{}()<>&!?%@\\/=~+0a\xa0\x85\u2028\ufeff\x1b\0\u0130\xb2\U0001f600"
    ),
    *(
        b"\xff",
        b"\n\n",
        b"\r\n",
        b": ",
        b"- ",
        b"\n- ",
        b"\n  - ",
        b"\n  ",
        b"\n# ",
        b"\n## ",
        b"\n---\n",
        b"...",
        b"```",
    ),
    *(
        b"~~",
        b"<!--",
        b"-->",
        b"**",
        b"&a ",
        b"*a",
        b"!!set ",
        b"? ",
        b"|\n",
        b">-\n",
        b"[]",
        b"{}",
        b"{a: b}",
        b"[[a]]",
    ),
    *(b'"\\ud800"', b"\\u0000", b"null", b"true", b"-1", b"1e999", b"NaN", b"9" * 5000, b"0001-01-01", b"9999-12-31"),
    *(b"0001-01-01T00:00:00+23:00", b"<<<<<<< ours (x)\n", b"=======\n", b"../", b"[GAP]", b"[REVERSAL-CONDITION]"),
]
_TOKEN = re.compile(rb"[\w.-]+|\s+|.", re.DOTALL)


def mutate(chance, content):
    """One to three changes, each to a line, a token or a value."""
    for _ in range(chance.randint(1, 3)):
        lines = content.splitlines(keepends=True) or [b""]
        at = chance.randrange(len(lines))
        lines[at] = _changed(chance, lines[at], lines)
        content = b"".join(lines)
    return content


def _changed(chance, line, lines):
    tokens, word = _TOKEN.findall(line), chance.choice(WORDS)
    at = chance.randint(0, len(tokens))
    before, after = b"".join(tokens[:at]), b"".join(tokens[at + 1 :])
    label = re.match(rb"(?:.*?[:=] |\s*- )?", line)[0]
    foreign = chance.choice(chance.choice(list(CORPUS.values())).splitlines(keepends=True))
    return chance.choice(
        [
            b"",
            line + chance.choice(lines),
            line + foreign,
            b"  " + line,
            line.lstrip(),
            before,
            before + after,
            before + word + after,
            before + word + line[len(before) :],
            label + word + b"\n",
            label + foreign,
        ]
    )


def inflate(chance, content, size):
    """Repeat a little of the file, or some words, until there are `size` bytes more. A `%d` counts the copies."""
    tokens = _TOKEN.findall(content)
    at = chance.randrange(len(tokens))
    start = content.rfind(b"\n", 0, len(b"".join(tokens[:at]))) + 1
    lines = b"".join(content[start:].splitlines(keepends=True)[: chance.choice([1, 1, 2, 4])])
    words = b"".join(chance.choices(WORDS, k=chance.randint(1, 2)))
    place, piece = chance.choice(
        [
            (len(b"".join(tokens[:at])), words),
            (len(b"".join(tokens[:at])), b"".join(tokens[at : at + chance.randint(1, 6)])),
            (start, words),
            (start, lines),
            (start, re.sub(rb"\w\b", rb"\g<0>%d", lines, count=chance.randint(1, 3))),
        ]
    )
    copies = (piece.replace(b"%d", b"%d" % number) for number in range(size // len(piece) + 1))
    return content[:place] + b"".join(copies) + content[place:], piece
