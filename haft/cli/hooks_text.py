"""The state of the hooks, with the lines to add where haft cannot."""

from collections.abc import Iterator, Sequence

from haft.team.hooks import SWITCH_ON, Hook, HookState, manual_line
from haft.wording import inert


def describe(found: Sequence[Hook]) -> Iterator[str]:
    for state in (HookState.INSTALLED, HookState.OUTDATED, HookState.MISSING):
        if names := [hook.name for hook in found if hook.state is state]:
            yield f"Hooks {state}: {', '.join(names)}"
    if any(hook.state is HookState.OFF for hook in found):
        yield "Git runs no hooks in this work tree, since core.hooksPath names no directory here."
        yield f"To get them, run `{SWITCH_ON}`, with --global if you set it there, and `haft hooks install`."
    if manual := [hook for hook in found if hook.state is HookState.MANUAL]:
        yield "These hooks are shared, so haft has left them alone. Add each line to its file, an executable sh script:"
        for hook in manual:
            yield from (f"  {inert(hook.path)}", f"    {manual_line(hook.name)}")
    if husky := [hook for hook in found if hook.manager == "husky"]:
        yield "husky writes its hooks anew at each npm install. To keep haft in them, add each line to its file:"
        for hook in husky:
            yield from (f"  .husky/{hook.name}", f"    {manual_line(hook.name)}")
    if lefthook := [hook for hook in found if hook.manager == "lefthook"]:
        yield "lefthook writes its hooks anew when its settings change. To keep haft there, add to lefthook-local.yml:"
        for hook in lefthook:
            run = manual_line(hook.name).replace('"$@"', "{0}" if hook.name != "pre-commit" else "")
            yield from (f"  {hook.name}:", "    commands:", "      haft:", f"        run: {run}")
            if hook.name == "pre-push":
                yield "        use_stdin: true"
