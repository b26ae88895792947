"""What a source file imports and calls."""

from msgspec import Struct

from haft.facts.code.names import Spelling


class Import(Struct, frozen=True, gc=False, array_like=True):
    """One module that one statement imports.

    | Source                        | module       | names      |
    |-------------------------------|--------------|------------|
    | `import a.b`                  | `a.b`        |            |
    | `from ..a import b, c`        | `..a`        | `b`, `c`   |
    | `import { b } from "./a.js"`  | `./a.js`     |            |
    | Go `import "a/b"`             | `a/b`        |            |
    | Rust `use a::{b, c::*}`       | `a::b`, and another import for `a::c::*`
    | Java `import static a.B.c`    | `a.B.c`, or with `.*` as written
    """

    line: int
    module: str
    names: tuple[str, ...] = ()
    """In Python, what is taken from the module. Each may be a module itself."""
    inside: tuple[str, ...] = ()
    """In Rust, the inline modules around it, the outermost first."""
    is_mention: bool = False
    """It is a qualified name in the code, as Rust and Java allow with no import. It may turn out to name no module."""
    alias: str = ""
    """In Rust, the name after `as`."""


class Imports(Struct, frozen=True, gc=False, array_like=True):
    found: tuple[Import, ...]
    unread_line: int | None = None
    """The line of some code that cannot be understood, and that may hold an import which was asked about."""
    package: str = ""
    """The package or namespace that the file declares, in a language that has one."""


class Called(Struct, frozen=True, gc=False, array_like=True):
    """The calls of one thing."""

    meanings: tuple[tuple[Spelling, ...], ...]
    """The spellings of each thing that it may be. There are several where a name is bound in several branches."""
    count: int
    lines: tuple[int, ...]
    """Those of the first calls."""


class Doubt(Struct, frozen=True, gc=False, array_like=True):
    """Why it cannot be told whether a target is called."""

    target: str
    line: int
    wildcard: Spelling | None = None
    """Some member of a module all of whose names the line imports. With none, the line's code cannot be understood."""


class Calls(Struct, frozen=True, gc=False, array_like=True):
    found: tuple[Called, ...]
    doubts: tuple[Doubt, ...] = ()
