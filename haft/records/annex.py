"""What haft adds to an ADR, which it never edits. An annex has a decision's header."""

import re
from collections.abc import Callable

from haft.records import binding_keys, splice
from haft.records.binding_keys import tidy_binding
from haft.records.compose import compose
from haft.records.header import NO_HEADER, split
from haft.records.model import ANNEX, Decision
from haft.records.text import decode

_BODY = "What haft adds to this ADR."


def edited(adr: Decision, content: bytes | None, change: Callable[[bytes], bytes]) -> bytes:
    """Make a change that is meant for a decision's file. `adr` is as its own file has it, and `content` its annex."""
    content = content or _new(adr)
    listed, unbound = _lists(content)
    # The ADR's own bindings are lent to the annex meanwhile, so that a change can remove or move them too.
    lent = [each for each in adr.bindings if each not in listed and each not in unbound]
    content = change(splice.add_bindings(content, lent) if lent else content)
    kept, _ = _lists(content)
    content = splice.remove_bindings(content, lent)
    gone = [each for each in adr.bindings if each not in kept and each not in unbound]
    return splice.add_to_list(content, "unbound", gone) if gone else content


def _new(adr: Decision) -> bytes:
    """The ADR's file and title are how it is known again under another id."""
    file = adr.path if adr.path.isprintable() else ""
    return compose({"kind": ANNEX, "adr": adr.id, "adr_file": file}, adr.title, _BODY)


def as_twin_of(annex: bytes, other: bytes) -> bytes:
    """Another annex of the same ADR, made to name it in the same way. The ADR may have been renamed between them."""
    text, other_text = decode(annex), decode(other)
    for naming in (r"(?m)^adr:.*\n", r"(?m)^adr_file:.*\n", r"(?m)^# .*\n(?=\nWhat haft adds)"):
        ours, theirs = re.search(naming, text), re.search(naming, other_text)
        if ours and theirs:
            other_text = other_text[: theirs.start()] + ours[0] + other_text[theirs.end() :]
    return other_text.encode()


def _lists(content: bytes) -> tuple[list[str], list[str]]:
    """What an annex binds, and which of its ADR's own bindings it takes away."""
    header = split(decode(content))[0] or NO_HEADER
    return list(map(tidy_binding, binding_keys.listed(header))), list(map(tidy_binding, header.texts("unbound")))
