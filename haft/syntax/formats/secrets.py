"""Which values a finding leaves out. Findings reach chat rooms and logs, which have more readers than the code."""

import re

from haft.syntax.formats import keys
from haft.syntax.formats.document import Document
from haft.syntax.formats.keys import Key
from haft.syntax.formats.values import Kind, Value, descend

_NAME = re.compile(
    r"passw(?:or)?d|passphrase|pwd|credential|connection.?string|(?:api|access|private|secret|signing).?key"
    # These count only as whole words, so `accessToken` does and `jsonwebtoken` does not.
    r"|(?:(?<![a-z])|(?-i:(?=[A-Z])))(?:secrets?|token|pass|auth)(?-i:(?![a-z]))",
    re.IGNORECASE,
)
_TEXT = re.compile(r"://[^/]*@|(?:password|pwd|token|secret|key)=", re.IGNORECASE)
_LABELS = frozenset({"name", "key", "kind", "@name", "@key"})
_LABELLED = frozenset({"value", "@value", "data", "stringData"})


def may_be_secret(key: Key, value: Value | None, hidden: set[int]) -> bool:
    if value is None or value.kind is Kind.BOOLEAN:
        return False
    if _NAME.search(keys.spell(key)) or _TEXT.search(value.text[:200]):
        return True
    return value.start in hidden


def hidden_by_neighbours(document: Document) -> set[int]:
    """The starts of the values that something beside them calls secret: `name: DB_PASSWORD`, or `kind: Secret`."""
    hidden = set()
    for holder in descend(document.roots):
        members = holder.children or ()
        if any(each.name in _LABELS and _NAME.search(each.text) for each in members):
            hidden |= {value.start for value in descend(each for each in members if each.name in _LABELLED)}
    return hidden
