"""Which values a finding leaves out. Findings reach chat rooms and logs, which have more readers than the code."""

import re
from itertools import pairwise

from haft.syntax.formats import keys
from haft.syntax.formats.document import Document
from haft.syntax.formats.keys import Key
from haft.syntax.formats.values import Kind, Value, descend

_NAME = re.compile(
    r"passw(?:or)?d|passphrase|pwd|credential|connection.?string|webhook"
    r"|(?:api|access|private|secret|signing|encryption|master|license|app).?key"
    # These count only as whole words, so `accessToken` does and `jsonwebtoken` does not.
    r"|(?:(?<![a-z])|(?-i:(?=[A-Z])))(?:secrets?|token|pass|auth|salt|dsn|pat)(?-i:(?![a-z]))",
    re.IGNORECASE,
)
_TEXT = re.compile(
    r"://[^/]*@|(?:password|pwd|token|secret|key)=|\b(?:gh[pousr]_|glpat-|xox[a-z]-|[sr]k_(?:live|test)_|(?-i:AKIA))"
    # A long run of letters and digits is likely to be random.
    r"|(?=[a-z]*[0-9])(?=[0-9]*[a-z])[a-z0-9]{16}",
    re.IGNORECASE,
)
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
        for label, value in pairwise(members):
            if _is_label_of_next(label) and _NAME.search(label.text):
                hidden.add(value.start)
    return hidden


def _is_label_of_next(value: Value) -> bool:
    """As `<key>Password</key>` is in a property list, and `--password` in a list of arguments."""
    if value.name is None:
        return value.text.startswith("-")
    return value.kind is Kind.ELEMENT and value.name == "key"
