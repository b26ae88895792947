"""Asks for the few values that an action needs, and stays open until it has worked."""

import asyncio
from collections.abc import Callable, Mapping
from typing import ClassVar

from rich.text import Text
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Label

from haft.errors import HaftError
from haft.wording import inert


class Form(ModalScreen[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss(False)"),
        Binding("enter", "next", priority=True),
    ]
    AUTO_FOCUS = "Input"
    DEFAULT_CSS = """
    Form { align: center middle; }
    Form > Vertical { width: 72; max-width: 100%; height: auto; padding: 0 1; border: round $primary; }
    Form Label { width: 100%; }
    """

    def __init__(self, heading: str, fields: Mapping[str, str], act: Callable[[dict[str, str]], object]) -> None:
        """`fields` has a label for each option. `act` raises HaftError to refuse the values."""
        super().__init__()
        self._heading, self._fields, self._act = heading, fields, act

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Label(Text(inert(self._heading), "bold"))
            for name, label in self._fields.items():
                yield Label(label)
                yield Input(name=name)
            yield Label("Enter goes on, and Escape cancels.", id="remark")

    def action_next(self) -> None:
        """As a priority binding it moves on at once, so that what is typed ahead lands in the right field."""
        if self.focused is self.query(Input).last():
            raise SkipAction
        self.focus_next()

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if not self.is_active:
            return
        values = {each.name or "": each.value for each in self.query(Input) if each.value}
        try:
            await asyncio.to_thread(self._act, values)
        except HaftError as error:
            self.set_focus(self.query(Input).first())
            self.query_one("#remark", Label).update(Text(inert(error.cause), "bold red"))
        else:
            self.dismiss(True)
