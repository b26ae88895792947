"""The text of a key, as in `jobs.build.steps[0]` or `spring."cache.ttl"`. Importing this loads no parser."""

import re
lazy import json

type Key = tuple[str | int, ...]
"""Names, and positions from 0."""

# These are compiled on first use, since most commands meet no key.
_NAME = r"""(?P<quoted>"(?:[^"\\]|\\.)*+") | '(?P<literal>[^']*+)' | (?P<bare>[^."'\[\]][^."\[\]]*+)"""
_STEP = rf"(?x) (?:\A|(?<=.)\.)(?:{_NAME}) | \[(?P<position>[0-9]{{1,9}})\]"
_SPECIAL = frozenset(""" ,."'[]\\""")


def parse(text: str) -> Key | None:
    """None if the text is not a key."""
    key: list[str | int] = []
    position = 0
    pattern = re.compile(_STEP)
    while step := pattern.match(text, position):
        position = step.end()
        if step["position"]:
            key.append(int(step["position"]))
        elif step["quoted"]:
            try:
                key.append(json.loads(step["quoted"]))
            except ValueError:
                return None
        else:
            key.append(step["bare"] or step["literal"])
    return tuple(key) if key and position == len(text) else None


def spell(key: Key) -> str:
    steps = [f"[{step}]" if isinstance(step, int) else "." + _spell_name(step) for step in key]
    return "".join(steps).removeprefix(".")


def unquoted(key: Key) -> str:
    """What a shell leaves of a key's spelling. It may stand for several keys."""
    steps = [f"[{step}]" if isinstance(step, int) else "." + step for step in key]
    return "".join(steps).removeprefix(".")


def respell(text: str) -> str:
    """The one spelling that haft gives a key. Text that is no key stays as it is."""
    if all(map(_is_bare, text.split("."))):
        return text
    key = parse(text)
    return spell(key) if key else text


def _is_bare(name: str) -> bool:
    # Outside quotes, a binding's slashes are tidied as those of a path are.
    has_odd_slash = "//" in name or name.endswith("/")
    return bool(name) and name.isprintable() and _SPECIAL.isdisjoint(name) and not has_odd_slash


def _spell_name(name: str) -> str:
    return name if _is_bare(name) else json.dumps(name, ensure_ascii=not name.isprintable())
