"""How each language differs in its arithmetic and its names."""

from enum import Enum, auto
from typing import NamedTuple


class Family(Enum):
    PYTHON = auto()
    JAVASCRIPT = auto()
    GO = auto()
    RUST = auto()
    JAVA = auto()
    C = auto()
    CSHARP = auto()
    RUBY = auto()
    HCL = auto()


FAMILIES = {
    "python": Family.PYTHON,
    **dict.fromkeys(("javascript", "typescript", "tsx"), Family.JAVASCRIPT),
    "go": Family.GO,
    "rust": Family.RUST,
    "java": Family.JAVA,
    **dict.fromkeys(("c", "cpp", "header"), Family.C),
    "csharp": Family.CSHARP,
    "ruby": Family.RUBY,
}


class Width(NamedTuple):
    """A type of integer."""

    bits: int
    is_signed: bool = True

    def wrap(self, number: int) -> int:
        lowest = -(1 << (self.bits - 1)) if self.is_signed else 0
        return (number - lowest) % (1 << self.bits) + lowest


class Other(Enum):
    FLOAT = auto()
    DECIMAL = auto()
    BOOLEAN = auto()
    CHARACTER = auto()
    INFERRED = auto()
    """It is that of the value, as with `auto`."""
    UNKNOWN = auto()
    """A type of the program's own. Whether it has fractions, or how many bits, is not known."""


type Type = Width | Other

INT, LONG = Width(32), Width(64)
UINT, ULONG = Width(32, is_signed=False), Width(64, is_signed=False)

# A type whose size depends on the machine has the size that it has on 64-bit Linux.
_SIZED: dict[str, Type] = {
    spelling.format(bits): Width(bits, is_signed=not spelling.lower().startswith("u"))
    for bits in (8, 16, 32, 64, 128)
    for spelling in ("i{}", "u{}", "int{}", "uint{}", "int{}_t", "uint{}_t", "Int{}", "UInt{}")
}
_SHARED: dict[str, Type] = {
    **_SIZED,
    **dict.fromkeys(("float", "double", "f32", "f64", "float32", "float64", "Float", "Double"), Other.FLOAT),
    **dict.fromkeys(("bool", "boolean", "_Bool", "Boolean"), Other.BOOLEAN),
    **dict.fromkeys(("", "auto", "var", "const"), Other.INFERRED),
    **dict.fromkeys(("usize", "size_t", "ulong", "uintptr"), ULONG),
    **dict.fromkeys(("isize", "ssize_t", "long", "Long", "time.Duration"), LONG),
    "int": INT,
    "Integer": INT,
    "uint": UINT,
    "rune": INT,
    "decimal": Other.DECIMAL,
    "short": Width(16),
    "ushort": Width(16, is_signed=False),
    "byte": Width(8, is_signed=False),
    "sbyte": Width(8),
}
_OWN: dict[Family, dict[str, Type]] = {Family.GO: {"int": LONG, "uint": ULONG}, Family.JAVA: {"byte": Width(8)}}
_C_WORDS = frozenset({"signed", "unsigned", "short", "long", "int", "char"})


def type_named(family: Family, written: str) -> Type:
    words = [word.removeprefix("std::") for word in written.split() if word not in {"const", "volatile"}]
    if family is Family.C and words and words != ["char"] and _C_WORDS.issuperset(words):
        sizes = [bits for word, bits in (("char", 8), ("short", 16), ("long", 64)) if word in words]
        return Width(sizes[0] if sizes else 32, is_signed="unsigned" not in words)
    name = " ".join(words)
    return _OWN.get(family, {}).get(name) or _SHARED.get(name, Other.UNKNOWN)
