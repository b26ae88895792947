"""Asks about each of `haft adopt`'s proposals, one key each."""

from collections.abc import Sequence

import click

from haft.cli import adopt_text, findings_text
from haft.cli.adopt_text import Offer
from haft.cli.terminal import Terminal

_MENU = "Take it? [y]es  [n]o  [a]ll the rest  [q]uit"


def walk(terminal: Terminal, headline: str, offers: Sequence[Offer]) -> list[Offer]:
    """Returns those that were taken. Quitting keeps the answers so far."""
    click.echo(headline)
    taken: list[Offer] = []
    for at, offer in enumerate(offers):
        position = f"{at + 1} of {len(offers)}: "
        name = findings_text.name(offer.decision, terminal.columns - len(position) - 1)
        click.echo("\n".join(["", terminal.paint(position + name, "bold"), *adopt_text.lines(terminal, offer)]))
        key = _answer(terminal)
        if key == "q":
            break
        if key == "a":
            return [*taken, *offers[at:]]
        if key == "y":
            taken.append(offer)
    return taken


def _answer(terminal: Terminal) -> str:
    click.echo(f"{terminal.paint(_MENU, 'cyan')} ", nl=False)
    key = ""
    while key not in {"y", "n", "a", "q"}:
        try:
            # A terminal that has closed gives nothing.
            key = click.getchar().lower() or "q"
        except EOFError, KeyboardInterrupt:
            key = "q"
    click.echo(key)
    return key
