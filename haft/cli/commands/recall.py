"""`haft recall`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import click
from msgspec import Struct
from msgspec.structs import asdict

from haft.cli import advice
from haft.cli.command import Date, Query, command
from haft.cli.session import Answer, Session
from haft.cli.terminal import Terminal, clip
from haft.errors import HaftError
from haft.recall import search
from haft.recall.search import Recalled
from haft.records.layout import short_id
from haft.report.json_fields import Score
from haft.wording import inert, one_line

_FIRST_WIDE = "\u2e80"
"""Most characters from this one on take two columns."""


class RecalledJson(Recalled, frozen=True):
    """A decision or a note, from this repository or another, with the sentence and its words that matched."""

    r_eff: Score | None


class RecallJson(Struct, frozen=True):
    results: list[RecalledJson]


@command("recall", 'haft recall "how did we keep the cache from serving stale prices?"', cls=Query)
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option(
    "--limit", type=click.IntRange(1, 200), default=10, metavar="N", help="The most results to give. Default: 10."
)
@click.option("--at", type=Date(), help="Give states and scores as of this time.")
def recall(session: Session, words: tuple[str, ...], limit: int, at: int | None) -> Answer[RecallJson]:
    """Find decisions by a whole sentence, here and in your other repositories."""
    here, terminal = session.root_if_any(), session.terminal
    found = search.recall(session.host, session.request.env, here, " ".join(words), limit, at)
    if here:
        # Only so that the answer warns of what cannot be read here.
        with suppress(HaftError), session.host.visit(here) as workspace:
            session.opened = workspace

    def text() -> Iterator[str]:
        if not found:
            yield "No decision has any of those words, leaving aside the common ones."
            return
        yield from lines(terminal, found)
        elsewhere = "" if found[0].root == here else f"-C {terminal.quoted(found[0].root)} "
        yield from terminal.steps(("Read more:", f"haft {elsewhere}show {advice.handle(found[0].id)}"))

    return Answer(lambda: RecallJson(recalled_json(found)), text)


def recalled_json(found: Sequence[Recalled]) -> list[RecalledJson]:
    return [RecalledJson(**asdict(each)) for each in found]


def lines(terminal: Terminal, found: Sequence[Recalled]) -> Iterator[str]:
    width = min(max(len(each.project) for each in found), 20)
    for each in found:
        score = "   -" if each.r_eff is None or each.trust == "blind_spot" else f"{each.r_eff:.2f}"
        tag = f" ({inert(short_id(each.id))})"
        title = clip(each.title, terminal.columns - width - len(tag) - 22)
        yield f"  {clip(each.project, 20):<{width}}  {each.state:<10}  {score}  {title}{tag}"
        if each.sentence != one_line(each.title):
            yield f"      {_around_match(each, terminal.columns - 7)}"


def _around_match(found: Recalled, width: int) -> str:
    """The sentence, or as much of it as fits with its first match in view."""
    sentence = found.sentence
    first = sentence.find(found.matched[0]) if found.matched else 0
    if not sentence.isascii() and max(sentence) >= _FIRST_WIDE:
        width = width * 2 // 3
    if len(sentence) > width and first > width // 2:
        start = min(first - width // 4, len(sentence) - width + 3)
        word_start = sentence.find(" ", start, first) + 1
        sentence = "..." + sentence[word_start or start :]
    return clip(sentence, width)
