"""What a finding can say of a configuration file or a manifest."""

from enum import StrEnum

from msgspec import Struct


class How(StrEnum):
    CHANGED = "changed"
    ADDED = "added"
    REMOVED = "removed"
    REORDERED = "reordered"
    MOVED = "moved"
    """To another document of a YAML file. The values are the documents' numbers, from 1."""
    CONDITION = "condition"
    """What decides where it applies differs, such as the `Condition` of an XML element around it."""


class KeyChange(Struct, frozen=True, gc=False, omit_defaults=True):
    """A key that differs from the baseline. The empty key is the top of the file.

    The values are given if they are short and do not look like secrets. The line of a key that was removed is that of
    what held it.
    """

    key: str
    how: How
    old: str | None = None
    new: str | None = None
    line: int | None = None

    @property
    def name(self) -> str:
        return self.key or "(top level)"

    @property
    def remark(self) -> str:
        """What happened to it. It is empty for a change between values that are not given."""
        if self.how is How.MOVED:
            return f"moved from document {self.old} to {self.new}"
        if self.how is How.CONDITION:
            return "applies somewhere else now"
        if self.how is not How.CHANGED:
            return f"{self.how} {self.old or self.new or ''}".rstrip()
        return f"{self.old} -> {self.new}" if self.new else ""


class Cause(StrEnum):
    """Why a file's data is not read, so that the file is compared by its bytes."""

    INVALID = "invalid"
    TEMPLATE = "template"
    ENCODING = "encoding"
    SIZE = "size"
    VALUES = "values"
    NESTING = "nesting"
    ALIASES = "aliases"
    ENTITIES = "entities"
    COMPLEX_KEY = "complex_key"

    def phrase(self, line: int | None) -> str:
        """What follows the file's name in a sentence."""
        return f"{_PHRASES[self]} at line {line}" if line else _PHRASES[self]


_PHRASES = {
    Cause.INVALID: "does not parse",
    Cause.TEMPLATE: "is a template",
    Cause.ENCODING: "has an encoding or a line end that haft does not read",
    Cause.SIZE: "is larger than 1 MiB",
    Cause.VALUES: "has too many values",
    Cause.NESTING: "nests too deeply",
    Cause.ALIASES: "has aliases that expand too far",
    Cause.ENTITIES: "has XML entities or declarations of its own",
    Cause.COMPLEX_KEY: "has a list or a mapping as a key",
}
