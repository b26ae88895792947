"""Ruby's calls and scopes."""

from collections.abc import Iterator

from tree_sitter import Node

from haft.facts.code.dialects.dialect import METHOD, VALUE, Binder, Dialect, child, each, kinds
from haft.facts.code.names import RESULT, Name, Spelling

_OPAQUE = kinds("method singleton_method")
_NAMED_IN = kinds("call method singleton_method alias undef setter")


class Own(Dialect):
    NAMES = kinds("identifier constant self")
    MEMBERS = {"call": ("receiver", "method"), "scope_resolution": ("scope", "name")}
    WRAPPERS = {"parenthesized_statements": -1}
    CALLS = {"call": None}
    BINDERS = {
        **each("method_parameters block_parameters lambda_parameters exception_variable", Binder("", spaces=VALUE)),
        **each("assignment operator_assignment", Binder("left", "right", spaces=VALUE)),
        **each("method singleton_method", Binder("name", is_hoisted=True, spaces=VALUE + METHOD)),
        "for": Binder("pattern", spaces=VALUE),
    }
    PATTERNS = each("optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter", "name")
    PATTERNS |= each("left_assignment_list destructured_parameter rest_assignment destructured_left_assignment", "")
    SCOPES = _OPAQUE | kinds("class module singleton_class block do_block lambda")
    BLOCKS = kinds("body_statement block_body")
    GLOBALS = (("Kernel",),)

    def calls_alone(self, token: Node) -> bool:
        """A name that is no variable calls a method."""
        parent = self.source.parent(token)
        if token.type != "identifier" or parent is None or parent.type.endswith(("parameter", "parameters", "_list")):
            return token.type == "identifier" and parent is not None and parent.type == "argument_list"
        if parent.type in _NAMED_IN:
            return child(parent, "receiver") == token
        return not parent.type.endswith("assignment") or child(parent, "left") != token

    def space(self, root: Node) -> str:
        return METHOD if root.type == "call" else VALUE

    def spellings(self, name: Name) -> Iterator[Spelling]:
        """`A.new` constructs an `A`, and gives an instance of it."""
        yield from super().spellings(name)
        parts = name.parts
        if len(parts) > 1 and parts[-1] == "new":
            yield Spelling(parts[:-1])
        elif "new" in parts[1:] and parts[(at := parts.index("new", 1)) + 1] == RESULT:
            yield Spelling(parts[:at] + parts[at + 1 :])
