"""`haft demo`."""

import os
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
from msgspec import Struct

from haft import processes
from haft.cli.command import command
from haft.cli.session import Answer, Session
from haft.errors import HaftError

_CACHE = """TTL_SECONDS = {}


def get_quote(redis, fetch, symbol):
    if (quote := redis.get(symbol)) is None:
        redis.setex(symbol, TTL_SECONDS, quote := fetch(symbol))
    return quote
"""


class DemoStepJson(Struct, frozen=True):
    command: str
    output: str


class DemoJson(Struct, frozen=True):
    steps: list[DemoStepJson]


@command("demo", "haft demo")
@click.option("--keep", metavar="DIR", help="Keep the repository in this new directory, to try more in it.")
def demo(session: Session, keep: str | None) -> Answer[DemoJson]:
    """Show the whole loop in a scratch repository. It leaves nothing behind."""
    session.need_caller()
    if keep is not None and os.path.lexists(os.path.join(session.directory, keep)):
        raise HaftError(f"{keep} is there already", "Give a new directory")
    terminal, steps = session.terminal, []
    with tempfile.TemporaryDirectory(prefix="haft-demo-") as scratch:
        repo = Path(session.directory, keep) if keep else Path(scratch, "shop")
        for remark, words in _script(repo):
            output = _run(words, repo, scratch, session.request.env)
            steps.append(DemoStepJson(shlex.join(words), output))
            if not session.wants_json:
                click.echo(f"{terminal.paint(f'# {remark}', 'green')}\n" if remark else "", nl=False)
                click.echo(terminal.paint(f"$ {shlex.join(words)}", "bold") + (f"\n{output}" if output else ""))
    fate = f"is kept in {terminal.quoted(keep)}" if keep else "is gone"
    ending = [f"That was a scratch repository, and it {fate}.", *terminal.steps(("In your own:", "haft init"))]
    return Answer(lambda: DemoJson(steps), lambda: ending)


def _script(repo: Path) -> Iterator[tuple[str, list[str]]]:
    code = repo / "src" / "cache.py"
    code.parent.mkdir(parents=True)
    code.write_text(_CACHE.format(60))
    yield "A repository with some code.", ["git", "init", "-q"]
    yield "", ["haft", "init"]
    reason = "A quote may be a minute old, and no older."
    yield (
        "Record a decision, and the code that it governs.",
        ["haft", "decide", "Cache quotes in Redis", "--file", "src/cache.py", "--implemented", "--reason", reason],
    )
    yield (
        "Say what would break it.",
        ["haft", "rule", "add", "cache-quotes", "require-value", "src/cache.py#TTL_SECONDS", "--max", "60"],
    )
    yield "", ["git", "add", "."]
    yield "", ["git", "commit", "-qm", "Cache quotes"]
    code.write_text(_CACHE.format("5 * 60"))
    yield "Months later, someone edits that code and commits.", ["git", "commit", "-qam", "Call the API less often"]
    code.write_text(_CACHE.format(30))
    yield "A shorter time breaks nothing, but it is still a change.", ["git", "commit", "-qam", "Shorten the TTL"]
    yield "", ["haft", "diff"]
    yield (
        "The decision still holds, so say so.",
        ["haft", "accept", "src/cache.py", "--reason", "Still under a minute"],
    )
    yield "", ["haft", "check"]


def _run(words: list[str], repo: Path, scratch: str, inherited: dict[str, str]) -> str:
    """Run a step with none of the user's git settings, and with no daemon to outlive it."""
    env = {name: value for name, value in inherited.items() if not name.startswith(("GIT_", "XDG_"))}
    env |= {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "XDG_CONFIG_HOME": scratch,
        "XDG_STATE_HOME": scratch,
    }
    env["HAFT_DAEMON"] = "off"
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "Demo", f"GIT_{role}_EMAIL": "demo@example.com"}
    program = processes.own_command(*words[1:]) if words[0] == "haft" else words
    done = processes.run_attended(program, str(repo), env, capture_errors=True)
    output = done.out.decode(errors="replace")
    if done.status:
        raise HaftError(f"the demo's `{shlex.join(words)}` failed: {output.strip()}", "Check that git works here")
    return output
