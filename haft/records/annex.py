"""What haft adds to an ADR, which it never edits. An annex has a decision's header."""

from collections.abc import Callable

from haft.records import binding_keys, splice
from haft.records.binding_keys import tidy_binding
from haft.records.compose import compose
from haft.records.header import NO_HEADER, split
from haft.records.model import ANNEX, Decision
from haft.records.text import decode


def edited(adr: Decision, content: bytes | None, change: Callable[[bytes], bytes]) -> bytes:
    """Make a change that is meant for a decision's file. `adr` is as its own file has it, and `content` its annex."""
    content = content or compose({"kind": ANNEX, "adr": adr.id}, adr.title, "What haft adds to this ADR.")
    listed, unbound = _lists(content)
    # The ADR's own bindings are lent to the annex meanwhile, so that a change can remove or move them too.
    lent = [each for each in adr.bindings if each not in listed and each not in unbound]
    content = change(splice.add_bindings(content, lent) if lent else content)
    kept, _ = _lists(content)
    content = splice.remove_bindings(content, lent)
    gone = [each for each in adr.bindings if each not in kept and each not in unbound]
    return splice.add_to_list(content, "unbound", gone) if gone else content


def _lists(content: bytes) -> tuple[list[str], list[str]]:
    """What an annex binds, and which of its ADR's own bindings it takes away."""
    header = split(decode(content))[0] or NO_HEADER
    return list(map(tidy_binding, binding_keys.listed(header))), list(map(tidy_binding, header.texts("unbound")))
