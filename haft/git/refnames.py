"""Names of branches and tags that come from a user."""

import re

# The rules of `git check-ref-format`, and nothing that git would take for an option or a part of a refspec.
_BAD = re.compile(r"^[-+/]|[ ~^:?*\[\\]|\.\.|@\{|//|(?:^|/)\.|\.lock(?:/|$)|[/.]$|^@?$")


def is_ref_name(name: str) -> bool:
    return name.isprintable() and not _BAD.search(name)
