"""What a YAML scalar means. Two spellings are one value only if YAML 1.1 and YAML 1.2 both say so."""

import re

from haft.syntax.formats.values import Kind

MERGE = "merge"
"""The mark of an unquoted `<<`."""
UNQUOTED = "unquoted"
"""The mark of text that would mean something else in quotes."""

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), (Kind.NULL, "null", "")),
    **dict.fromkeys(("true", "True", "TRUE"), (Kind.BOOLEAN, "true", "")),
    **dict.fromkeys(("false", "False", "FALSE"), (Kind.BOOLEAN, "false", "")),
    "<<": (Kind.TEXT, "<<", MERGE),
}
_TYPED = re.compile(
    r"""
    (?P<agreed> [-+]?[1-9][0-9]{0,99} | 0 | 0x[0-9a-fA-F]{1,99} )
    | (?P<integer> [-+]?[0-9]+ | 0o[0-7]+ | 0x[0-9a-fA-F]+ )
    | (?P<float> [-+]?(?: \.[0-9]++ | [0-9]++(?:\.[0-9]*+)? )(?:[eE][-+]?[0-9]+)?
        | [-+]?\.(?:inf|Inf|INF) | \.(?:nan|NaN|NAN) )
    # Text in YAML 1.2, and something else in YAML 1.1.
    | [yYnN=] | yes|Yes|YES | no|No|NO | on|On|ON | off|Off|OFF
    | [-+]?0[bxo][0-9a-fA-F_]+
    | [-+]?(?: [0-9][0-9_]*+(?::[0-5]?[0-9])*+(?:\.[0-9_]*+)? | \.[0-9_]++ )(?:[eE][-+]?[0-9]+)?
    | [0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt\ \t][-+0-9:.Z\ \t]+)?
    # Ruby reads a symbol, a number with commas, and these words in any case.
    | :.+ | [-+]?[0-9][0-9,_]*+(?:\.[0-9]*+)? | (?i: true|false|null|yes|no|on|off )
    # A template engine may put a value of any type here.
    | .*?(?: (?<!\$)\{\{ | <% ).*
    """,
    re.VERBOSE | re.DOTALL,
)


def resolve(text: str, tag: str | None, *, is_plain: bool) -> tuple[Kind, str, str]:
    """A scalar's kind under YAML 1.2, its one spelling, and its mark."""
    if tag == "tag:yaml.org,2002:str" or not (is_plain or tag):
        return Kind.TEXT, text, ""
    if tag:
        # Some tools, such as CloudFormation, type a tagged scalar by its quotes.
        is_typed = is_plain and (text in _WORDS or _TYPED.fullmatch(text))
        return Kind.TEXT, text, f"{tag} {UNQUOTED}" if is_typed else tag
    if text in _WORDS:
        return _WORDS[text]
    typed = _TYPED.fullmatch(text)
    if not typed:
        return Kind.TEXT, text, ""
    if typed["agreed"]:
        return Kind.INTEGER, str(int(text, 0)), ""
    # These keep their spelling: `010` is 8 or 10, and a tool that wants text reads `3.10` as it stands.
    if typed["integer"]:
        return Kind.INTEGER, text, ""
    if typed["float"]:
        return Kind.FLOAT, text, ""
    return Kind.TEXT, text, UNQUOTED
