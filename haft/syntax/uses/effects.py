"""What a call does to its receiver and its arguments, as far as its name tells."""

import re
from enum import Enum, auto


class Effect(Enum):
    """How sure it is that a statement changes something. `names` says for what each counts."""

    ASSIGNS = auto()
    FILLS = auto()
    """It calls a method that changes a collection, such as `append`, or a function that is seen to change it."""
    MUTATES = auto()
    """It calls a method whose name only starts like one of those, such as `update_index`."""
    CALLS = auto()
    """It calls any other method, and has no use for the result."""
    PASSES = auto()
    """It passes the thing to a call, and has no use for the result."""
    DECORATES = auto()
    """It hands a definition to one of the thing's methods."""
    EXPORTS = auto()


_MUTATING_VERBS = [
    "add",
    "append",
    "assign",
    "class_eval",
    "clear",
    "compact",
    "compare",
    "concat",
    "configure",
    "copyWithin",
    "decr",
    "decrement",
    "dedup",
    "define",
    "del",
    "delete",
    "dequeue",
    "difference_update",
    "discard",
    "drain",
    "emplace",
    "enqueue",
    "erase",
    "extend",
    "fetch_add",
    "fetch_sub",
    "fill",
    "freeze",
    "include",
    "incr",
    "increment",
    "init",
    "insert",
    "instance_eval",
    "intersection_update",
    "merge",
    "module_eval",
    "move",
    "offer",
    "poll",
    "pop",
    "popitem",
    "popleft",
    "prepend",
    "push",
    "put",
    "register",
    "remove",
    "replace",
    "reset",
    "resize",
    "retain",
    "reverse",
    "rotate",
    "seed",
    "set",
    "setdefault",
    "shift",
    "shuffle",
    "sort",
    "splice",
    "store",
    "subtract",
    "swap",
    "symmetric_difference_update",
    "truncate",
    "unregister",
    "unshift",
    "update",
    "use",
    "appendleft",
    "extendleft",
    "basicConfig",
]
# A verb may start a longer name, as in `addAll` and `push_back`. A Ruby method that ends in `!` changes its receiver.
_MUTATING_METHOD = re.compile(rf"(?i:{'|'.join(_MUTATING_VERBS)})(?![a-z])|\w+(?:!|_mut)$")
_COLLECTION_METHOD = re.compile(
    rf"(?i:(?:{'|'.join(_MUTATING_VERBS)})_?(?:all|at|back|front|first|last|range|if|if_?absent|nowait)?)|\w+!"
)

_MUTATING_FUNCTIONS = frozenset(
    [
        "addAll",
        "assign",
        "bzero",
        "clear",
        "copy",
        "defineProperties",
        "defineProperty",
        "delattr",
        "delete",
        "deleteProperty",
        "fill",
        "freeze",
        "heapify",
        "heappop",
        "heappush",
        "insort",
        "memcpy",
        "memmove",
        "memset",
        "qsort",
        "reverse",
        "seal",
        "setPrototypeOf",
        "setattr",
        "shuffle",
        "snprintf",
        "sort",
        "sprintf",
        "strcat",
        "strcpy",
        "strlcat",
        "strlcpy",
        "strncat",
        "strncpy",
        "swap",
        "update_wrapper",
        "Clear",
        "Copy",
        "Fill",
        "Reverse",
        "Slice",
        "Sort",
    ]
)
_READING_FUNCTIONS = frozenset(
    [
        "assert",
        "critical",
        "debug",
        "error",
        "exception",
        "info",
        "log",
        "p",
        "pp",
        "pprint",
        "print",
        "printf",
        "Print",
        "Printf",
        "Println",
        "println",
        "puts",
        "warn",
        "warning",
        "Write",
        "WriteLine",
    ]
)
_ACCESSORS = frozenset(
    [
        "as_mut",
        "at",
        "borrow_mut",
        "each",
        "entries",
        "entry",
        "expect",
        "fetch",
        "get",
        "Get",
        "get_mut",
        "getOrDefault",
        "items",
        "iter_mut",
        "lock",
        "setdefault",
        "unwrap",
        "values",
        "write",
    ]
)


def mutates_receiver(method: str) -> bool:
    return _MUTATING_METHOD.match(method) is not None


def change_by(method: str) -> Effect:
    """How sure it is that a method for which `mutates_receiver` holds does so."""
    return Effect.FILLS if _COLLECTION_METHOD.fullmatch(method) else Effect.MUTATES


def mutates_first_argument(function: str) -> bool:
    return function in _MUTATING_FUNCTIONS


def only_reads(function: str) -> bool:
    return function in _READING_FUNCTIONS


def gives_a_part(method: str) -> bool:
    """Whether to change its result is to change its receiver."""
    return method in _ACCESSORS
