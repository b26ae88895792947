"""The strings that may be those of JavaScript's imports, as far as it can be told with no parser."""

import re
from collections.abc import Iterator, Sequence

from haft.facts.code.text import is_on_comment_line

_BETWEEN = rb"(?:\.\w+|\?\.|<[^()\n]{0,200}>)?(?:[\s(]|//.*|/\*(?s:.{0,2000}?)\*/)*+"
_STRING = rb"""["'`](?=([^"'`\n]{0,1000}))"""


def specifiers(text: bytes, words: Sequence[bytes] = (b"",)) -> Iterator[re.Match[bytes]]:
    """Those that have one of some words. Each match ends at the string's opening quote."""
    for keyword in (b"from", b"import", b"require"):
        # The test for a longer word comes second, since a pattern that starts with plain text is quicker to find.
        for found in re.finditer(rb"%b(?<!\w%b)%b%b" % (keyword, keyword, _BETWEEN, _STRING), text):
            if any(map(found[1].__contains__, words)) and not is_on_comment_line(text, found.start()):
                yield found
