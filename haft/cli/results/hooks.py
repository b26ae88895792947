"""The state of the git hooks."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from haft.team.hooks import Hook, HookState, manual_line


class HookJson(Hook, frozen=True, kw_only=True):
    """The line is what to add to a hook that haft has to leave alone."""

    line: str


class HooksJson(Struct, frozen=True):
    installed: bool
    hooks: list[HookJson]


def hooks_json(found: Sequence[Hook]) -> HooksJson:
    is_installed = bool(found) and all(hook.state is HookState.INSTALLED for hook in found)
    return HooksJson(is_installed, [HookJson(**asdict(hook), line=manual_line(hook.name)) for hook in found])
