"""What stands around a value and decides where it applies. A key covers that too."""

from collections import Counter
from collections.abc import Iterator

from haft.syntax.formats.names import Format
from haft.syntax.formats.values import Kind, Value, descend

# These tell apart the elements or blocks of one name, as `id` does for Maven's profiles.
_IDENTIFYING = frozenset({"id", "@id", "name", "@name", "@Name", "@key", "@Include", "artifactId"})


def conditions_by_start(format: Format, source: bytes, roots: list[Value]) -> dict[int, list[Value]]:
    """The conditions of each value that has any, by the offset at which it starts."""
    found: dict[int, list[Value]] = {}
    if format in {Format.JSON, Format.TOML} or (format is Format.YAML and b"!" not in source):
        return found
    repeated: set[int] = set()
    for holder in descend(roots):
        members = holder.children or []
        if not members:
            continue
        # A file's root can start where its first member does.
        inherited = [] if holder is roots[0] else found.get(holder.start, [])
        if conditions := [*inherited, *_own(format, holder, is_repeated=id(holder) in repeated)]:
            found |= {member.start: conditions for member in members}
        namesakes = Counter(member.name for member in members)
        repeated.update(id(member) for member in members if member.name and namesakes[member.name] > 1)
    return found


def _own(format: Format, holder: Value, *, is_repeated: bool) -> Iterator[Value]:
    members = holder.children or []
    if format is Format.YAML:
        # A tag such as Compose's `!reset` changes what becomes of everything below it.
        if holder.mark.startswith(("!", "tag:")):
            tag = holder.mark.partition(" ")[0]
            yield Value(Kind.TEXT, holder.start, max(holder.start, members[0].start), tag)
        return
    for member in members:
        if member.name == "@Condition" or (is_repeated and member.name in _IDENTIFYING and not member.children):
            yield member
