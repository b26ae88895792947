"""The board's screen and keys. All that it shows or does is a haft command."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import ClassVar

import msgspec
from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import DataTable, Footer, Input, Static

from haft.agents.calling import Caller
from haft.board.form import Form
from haft.board.rows import TABS, Row, Sheet
from haft.errors import HaftError
from haft.wording import inert, one_line

_MOST_LINES = 2000
_STAYS_BROKEN = "Accepting never clears a violation. Fix the code, or press w to waive it."
_NOTHING = {"attention": "Nothing needs attention.", "problems": "No problem is open."}


class Board(App[None]):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "DataTable"
    CSS = """
    #top { height: 2; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    #search { display: none; }
    DataTable { height: 2fr; overflow-x: hidden; scrollbar-size-vertical: 1; background: transparent; }
    VerticalScroll { height: 3fr; padding: 0 1; border-top: solid $primary; scrollbar-size-vertical: 1; }
    VerticalScroll.-maximized { height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(number), f"tab('{name}')", show=False) for number, name in enumerate(TABS, 1)),
        Binding("slash", "search", "Search"),
        Binding("enter", "read", "Read"),
        Binding("a", "accept", "Accept"),
        Binding("w", "waive", "Waive"),
        Binding("m", "measure", "Measure"),
        Binding("escape", "leave", "Back"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, caller: Caller) -> None:
        super().__init__()
        self._caller, self._tab, self._wake = caller, "attention", asyncio.Event()
        self._top, self._detail = Static(id="top"), Static()
        self._search = Input(placeholder="Type to search", id="search", compact=True)
        self._table = DataTable[Text](show_header=False, cursor_type="row")
        self._pane = VerticalScroll(self._detail, can_maximize=True)
        self._sheet = Sheet("haft", "Reading...", [], has_more=False)
        self._shown: tuple[Row | None, list[str]] = None, []

    def compose(self) -> ComposeResult:
        yield from (self._top, self._search, self._table, self._pane, Footer())

    def on_mount(self) -> None:
        self.run_worker(self._follow())

    def on_resize(self) -> None:
        self._draw(self._sheet)

    def on_input_changed(self) -> None:
        self._wake.set()

    def on_input_submitted(self) -> None:
        self._table.focus()

    def on_data_table_row_highlighted(self) -> None:
        self._wake.set()

    def on_data_table_row_selected(self) -> None:
        self.action_read()

    def action_tab(self, name: str) -> None:
        self._tab = name
        self.screen.minimize()
        self._table.focus()
        self._draw(Sheet(self._sheet.name, self._sheet.headline, [], has_more=False))
        self._wake.set()

    def action_search(self) -> None:
        self.screen.minimize()
        self._search.display = True
        self._search.focus()

    def action_read(self) -> None:
        self.screen.maximize(self._pane, container=False)
        self._pane.focus()

    def action_leave(self) -> None:
        if self.screen.maximized:
            self.screen.minimize()
        else:
            self._search.display, self._search.value = False, ""
        self._table.focus()

    def action_accept(self) -> None:
        row, seen = self._shown
        if not row or row != self._row or not row.drifted:
            self.notify(_STAYS_BROKEN if row and row.is_broken else "Choose a row that has drifted.")
            return
        at = row.views.index(["diff", row.drifted])

        def accept(values: dict[str, str]) -> None:
            if self._text(row.views[at]) != seen[at]:
                raise HaftError("The code has changed since you saw it. Press Escape, and read it again.", "")
            self._caller.run("accept", row.drifted, **values)

        self._ask(f"Accept {row.cells[1]}", {"reason": "Why do its decisions still hold?"}, accept)

    def action_waive(self) -> None:
        if row := self._row_with_decision():
            target = row.decision if row.claim else row.evidence or row.decision
            self._ask(
                f"Waive the violations of {target}" if row.is_broken else f"Waive {row.claim or target}",
                {"until": "Until when? (YYYY-MM-DD)", "reason": "Why can it wait?"},
                lambda values: self._caller.run(
                    "waive", target, claim=row.claim or None, broken=row.is_broken, **values
                ),
            )

    def action_measure(self) -> None:
        if row := self._row_with_decision():
            self._ask(
                f"Measure {row.decision}",
                {"verdict": "How did it turn out? (accepted, partial or failed)", "note": "What was seen?"},
                lambda values: self._caller.run("measure", row.decision, claim=row.claim or None, **values),
            )

    @property
    def _row(self) -> Row | None:
        return next(iter(self._sheet.rows[self._table.cursor_row :]), None)

    def _row_with_decision(self) -> Row | None:
        if (row := self._row) and row.decision:
            return row
        self.notify("Choose a row that is about one decision.")
        return None

    def _ask(self, heading: str, fields: Mapping[str, str], act: Callable[[dict[str, str]], object]) -> None:
        def done(has_worked: bool | None) -> None:
            if has_worked:
                self.notify("Recorded. Commit what is new in .haft/.")
            self._wake.set()

        self.push_screen(Form(heading, fields, act), done)

    async def _follow(self) -> None:
        """The daemon repeats an answer for next to nothing. Without one, asking is dear and so is done less often."""
        while True:
            self._wake.clear()
            start, tab = time.monotonic(), self._tab
            try:
                data = await asyncio.to_thread(self._caller.run, "board-rows", tab, self._search.value)
                sheet = msgspec.convert(data, Sheet)
            except HaftError as error:
                sheet = Sheet(self._sheet.name, f"{error.cause}. {error.hint}.", [], has_more=False)
            if tab == self._tab and sheet != self._sheet:
                self._draw(sheet)
            row = self._row
            self._show(row, [await asyncio.to_thread(self._text, view) for view in (row.views if row else ())])
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), min(max(1, 5 * (time.monotonic() - start)), 15))

    def _text(self, view: list[str]) -> str:
        return self._caller.text(*view, columns=self.size.width - 3, all=view[0] in {"show", "why"})

    def _draw(self, sheet: Sheet) -> None:
        before, table = self._row, self._table
        position, self._sheet = table.cursor_row, sheet
        top = Text.assemble((inert(sheet.name), "bold"), "  ", inert(sheet.headline), "\n")
        for number, name in enumerate(TABS, 1):
            top.append(
                f"[{number} {name.title()}]" if name == self._tab else f" {number} {name.title()} ",
                "bold reverse" if name == self._tab else "",
            )
        self._top.update(top)
        side = min(max((len(row.cells[2]) for row in sheet.rows), default=0), 2 * self.size.width // 5 - 3)
        widths = 12, max(self.size.width - 19 - side, 10), side
        table.clear(columns=True)
        for width in widths:
            table.add_column("", width=width)
        for row in sheet.rows:
            table.add_row(*map(_cell, row.cells, widths, (row.tone, "", "dim"), strict=False))
        if sheet.has_more:
            table.add_row(Text(), Text("... and more: press / to search", "dim"), Text())
        keys = [row.key for row in sheet.rows]
        table.move_cursor(row=keys.index(before.key) if before and before.key in keys else position)

    def _show(self, row: Row | None, texts: list[str]) -> None:
        if row and (row, texts) == self._shown:
            return
        if row != self._shown[0]:
            self._pane.scroll_home(animate=False)
        self._shown, text = (row, texts), Text()
        for view, part in zip(row.views if row else (), texts, strict=True):
            lines = part.split("\n")
            for line in lines[:_MOST_LINES]:
                tone = {"+": "green", "-": "red"}.get(line[:1], "") if view[0] == "diff" else ""
                text.append(inert(line) + "\n", tone)
            if len(lines) > _MOST_LINES:
                text.append(f"... the rest is in `haft {view[0]}`\n")
        nothing = "Nothing matches." if self._search.value else _NOTHING.get(self._tab, "There is nothing here yet.")
        self._detail.update(text if self._sheet.rows else nothing)


def _cell(words: str, width: int, style: str) -> Text:
    text = Text(inert(one_line(words)), style)
    text.truncate(width, overflow="ellipsis")
    return text
