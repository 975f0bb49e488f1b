"""Hand prompt_toolkit each frame: only what changed, in runs, since it goes through all that it is given one by one."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from operator import attrgetter, is_not

from prompt_toolkit.layout import Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition

from mazerace_client.ui.drawing.styles import UnsureChar

_NEVER_DRAWN = Char("\0")
_MUCH_CHANGED = 1 / 3  # Of a row. It is then quicker to write all of it than to find what differs.
_STYLE, _TEXT = attrgetter("style"), attrgetter("char")


class _Run(Char):
    """Cells of one style, which prompt_toolkit writes as it would one wide character."""

    __slots__ = ()

    def __init__(self, texts: tuple[str, ...], style: str) -> None:
        self.char, self.style, self.width = "".join(texts), style, len(texts)


_run = lru_cache(2048)(_Run)


class Frames(Window):
    """`draw` is given the width and height, and returns no rows while there is nothing to show yet."""

    def __init__(
        self, draw: Callable[[int, int], list[list[Char]]], last: Callable[[], Screen | None], escapes: bool
    ) -> None:
        super().__init__()
        self._draw, self._last, self._escapes = draw, last, escapes
        self._rows: list[list[Char]] = []

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        rows = self._draw(write_position.width, write_position.height)
        last = self._last() if self._rows else None
        if last:
            last.data_buffer.clear()
        for y, row in enumerate(rows):
            before = self._rows[y] if last else [_NEVER_DRAWN] * len(row)
            if last and row == before:
                continue
            if UnsureChar not in map(type, row):
                screen.data_buffer[y], kept = _as_runs(row, before)
            else:
                screen.data_buffer[y] = defaultdict(Char, enumerate(row))
                if self._escapes and _has_new_unsure(row, before):
                    _fix_columns(screen, y, row)
                    before = [_NEVER_DRAWN] * len(row)  # A character that comes out too wide covers its neighbours.
                kept = dict(enumerate(before))
            if last:
                last.data_buffer[y] = defaultdict(lambda: _NEVER_DRAWN, kept)
        self._rows = rows
        screen.height = len(rows)


def _as_runs(row: list[Char], before: list[Char]) -> tuple[defaultdict[int, Char], dict[int, Char]]:
    """The row's runs by column, and those among them that stand for cells that are on the screen already."""
    changes = list(map(is_not, row, before, strict=True))
    if sum(changes) > len(row) * _MUCH_CHANGED:
        changes = [True] * len(row)
    # prompt_toolkit stops at the start of the last character that is not blank, so one is put beyond the edge.
    runs, x = defaultdict(Char, {len(row): _NEVER_DRAWN}), 0
    kept: dict[int, Char] = {}
    for is_changed, stretch in groupby(changes):
        end = x + len(list(stretch))
        if not is_changed:
            runs[x] = kept[x] = _run((" ",) * (end - x), "")
            x = end
        for style, cells in groupby(row[x:end], _STYLE):
            runs[x] = run = _run(tuple(map(_TEXT, cells)), style)
            x += run.width
    return runs, kept


def _has_new_unsure(row: list[Char], before: list[Char]) -> bool:
    return any(type(cell) is UnsureChar and cell != old for cell, old in zip(row, before, strict=True))


def _fix_columns(screen: Screen, y: int, row: list[Char]) -> None:
    """Clear the place of each character whose width is unsure, and name the column of whatever follows it."""
    cells, escapes = screen.data_buffer[y], screen.zero_width_escapes[y]
    for x, cell in enumerate(row):
        if type(cell) is UnsureChar:
            escapes[x] += f"{' ' * cell.width}\x1b[{x + 1}G"
            if (after := x + cell.width) < len(row):
                escapes[after] = f"\x1b[{after + 1}G"
                if row[after].char == " ":
                    # prompt_toolkit skips a blank that it takes to be there already, and the escape with it.
                    cells[after] = Char(" \0", row[after].style)
