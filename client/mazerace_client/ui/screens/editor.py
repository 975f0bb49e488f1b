"""The editor: draw a maze with the keys or the mouse, try it, save it, and offer it to a room."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from itertools import count
from pathlib import PurePath
from typing import Any

from mazerace.errors import BadInput, Cancelled
from mazerace.game.building import raceable
from mazerace.game.course import MazeSource
from mazerace.game.rules import DEFAULT
from mazerace.game.things import FLAG
from mazerace.generation.generators import fresh_seed, generate_in_slices
from mazerace.generation.options import checked_size, parse_size
from mazerace.maze import DIRECTIONS, MAX_RACE_SIDE, OPEN, WALL, Direction, Position, neighbour
from mazerace.work import finish
from mazerace_client.draft import Draft
from mazerace_client.ui.app.context import AppContext, LocalMachine
from mazerace_client.ui.app.key_events import Click
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.board.painter import Placed
from mazerace_client.ui.drawing.board.scene import CURSOR, CURSOR_ON_WALL, START, Scene
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.survey import survey, unsurveyed
from mazerace_client.ui.drawing.widgets import draw_bar
from mazerace_client.ui.screens.dialogs import Confirm, Prompt, in_slices, waiting
from mazerace_client.ui.screens.screen import KeyAction, Screen

_SURVEYED_AT_ONCE = 3000  # squares. A larger maze is surveyed between keys.
_LONGEST_PATH = 500


class Editor(Screen[MazeSource]):
    """If it `offers`, it can close with the maze for a room."""

    about = (
        "Shift+arrows, or dragging, carry on with whatever the square is: wall or floor. The right button rubs out.",
        "If you leave without saving, a copy is kept, and the game says where as it ends.",
    )

    def __init__(self, context: AppContext, machine: LocalMachine, draft: Draft, offers: bool) -> None:
        super().__init__(context)
        self._machine, self._draft, self._offers = machine, draft, offers
        # The camera follows the keys only, or the maze would slide about under the mouse.
        self._cursor = self._focus = draft.maze.start
        self._board = Board()
        self._placed: Placed | None = None
        self._paint: int | None = None
        self._surveying = self._start_survey()

    async def show(self) -> MazeSource | None:
        try:
            return await super().show()
        finally:
            if self._surveying:
                self._surveying.cancel()
            self._keep_unsaved()

    # Keys and the mouse

    def actions(self) -> list[KeyAction]:
        draft, steering = self._draft, list[KeyAction]()
        for direction in DIRECTIONS:
            way, is_listed = direction.name.lower(), direction == Direction.UP
            steering += [
                KeyAction(
                    way,
                    "move" if is_listed else "",
                    partial(self._step, direction),
                    ("left", "up", "down", "right"),
                    False,
                ),
                KeyAction(
                    f"run_{way}",
                    "draw on" if is_listed else "",
                    partial(self._drag, direction),
                    ("run_left", "run_right"),
                    False,
                ),
            ]

        def task(name: str, label: str, start: Callable[[], Coroutine[Any, Any, None]]) -> KeyAction:
            return KeyAction(name, label, partial(self.open, start))

        return [
            *([task("accept", "offer it", self._offer)] if self._offers else []),
            KeyAction("flip", "wall", self._flip),
            KeyAction("put_start", "start", lambda: draft.move_start(self._cursor)),
            KeyAction("put_exit", "flag", lambda: draft.move_exit(self._cursor)),
            task("try", "try", self._try),
            task("save", "save", self._save),
            KeyAction("undo", "undo", draft.undo),
            task("generate", "generate", self._generate),
            task("resize", "resize", self._resize),
            task("open", "open a file", self._open_file),
            KeyAction("redo", "redo", draft.redo, in_footer=False),
            KeyAction("add_exit", "another flag", lambda: draft.add_exit(self._cursor), in_footer=False),
            *steering,
            *super().actions(),
        ]

    def point(self, click: Click) -> None:
        maze, placed = self._draft.maze, self._placed
        if not (placed and placed.area.overlaps(Area(click.column, click.row, 1, 1))):
            return
        row, col = placed.position_at(click.column, click.row)
        if not (0 <= row < maze.rows and 0 <= col < maze.cols):
            return
        if not click.is_drag or self._paint is None:
            self._draft.end_stroke()
            self._cursor, self._paint = (
                (row, col),
                OPEN if click.is_right or maze.walls[maze.square((row, col))] else WALL,
            )
        self._draft.paint(map(maze.square, _line(self._cursor, (row, col))), self._paint)
        self._cursor = row, col

    @property
    def _square(self) -> int:
        return self._draft.maze.square(self._cursor)

    def _step(self, direction: Direction) -> None:
        self._draft.end_stroke()
        self._move(direction)

    def _move(self, direction: Direction) -> None:
        maze = self._draft.maze
        onward = neighbour(self._square, direction, maze.rows, maze.cols)
        self._cursor = self._focus = self._cursor if onward is None else maze.position(onward)

    def _drag(self, direction: Direction) -> None:
        kind = self._draft.maze.walls[self._square]
        self._move(direction)
        self._draft.paint([self._square], kind)

    def _flip(self) -> None:
        self._draft.end_stroke()
        self._draft.paint([self._square], OPEN if self._draft.maze.walls[self._square] else WALL)

    def press(self, key: str) -> None:
        super().press(key)
        self._keep_cursor_inside()

    def _keep_cursor_inside(self) -> None:
        maze = self._draft.maze
        self._cursor, self._focus = (
            (min(r, maze.rows - 1), min(c, maze.cols - 1)) for r, c in (self._cursor, self._focus)
        )

    # Tasks

    async def _generate(self) -> None:
        size = checked_size(self._draft.maze.rows, self._draft.maze.cols, MAX_RACE_SIDE)
        making = in_slices(generate_in_slices(size, DEFAULT.style, DEFAULT.loops, fresh_seed()))
        self._draft.change(await waiting(self.context, "Making a maze…", making))

    async def _resize(self) -> None:
        async def take(size: str) -> None:
            self._draft.resize(*parse_size(size))
            self._keep_cursor_inside()

        size = f"{self._draft.maze.rows}x{self._draft.maze.cols}"
        await Prompt(self.context, "The size, as ROWSxCOLS:", 20, answer=size, replace=True).until_taken(take)

    async def _open_file(self) -> None:
        async def take(path: str) -> None:
            maze = await waiting(self.context, "Reading…", self._machine.load_maze(path))
            draft = Draft(maze, path)
            self._keep_unsaved()
            self._draft = self.context.draft = draft
            self._cursor = self._focus = maze.start

        await self._path_prompt("The path of a maze file:").until_taken(take)

    async def _try(self) -> None:
        await self.context.go.play_alone(DEFAULT, raceable(self._draft.maze))

    async def _offer(self) -> None:
        self.close(raceable(self._draft.maze))

    async def _save(self) -> None:
        draft, maze = self._draft, self._draft.maze

        async def take(path: str) -> None:
            is_own = draft.was_saved and path == draft.path
            if (
                not is_own
                and self._machine.has_file(path)
                and not await Confirm(self.context, f"Replace {path}?").show()
            ):
                raise Cancelled("Cancelled.")
            await self._machine.save_maze(maze, path)
            draft.note_saved(maze, path)
            self.notify(f"Saved {path}.", good=True)

        offered = draft.path if draft.was_saved else self._free_path()
        await self._path_prompt("Save it as text (.txt) or a picture (.png):", offered).until_taken(take)

    def _free_path(self) -> str:
        old = PurePath(self._draft.path or "maze.txt")
        if not (self._draft.was_opened or self._machine.has_file(str(old))):
            return str(old)
        stem = f"{old.stem}-edited" if self._draft.was_opened else old.stem
        paths = (str(old.parent / (f"{stem}-{number}.txt" if number > 1 else f"{stem}.txt")) for number in count(1))
        return next(path for path in paths if not self._machine.has_file(path))

    def _path_prompt(self, question: str, answer: str = "") -> Prompt:
        return Prompt(
            self.context, question, _LONGEST_PATH, answer=answer, replace=True, complete=self._machine.complete_path
        )

    def _keep_unsaved(self) -> None:
        if not self._draft.is_unsaved:
            return
        try:
            lines = [f"Your unsaved maze is kept in {self._machine.keep_maze(self._draft.maze)}"]
        except BadInput as error:
            lines = [f"{error} Here is your unsaved maze:", *self._draft.as_text().splitlines()]
        if lines != self.context.farewell[-len(lines) :]:
            self.context.farewell += lines

    # Drawing

    def _start_survey(self) -> asyncio.Task[None] | None:
        maze = self._draft.maze

        async def between_keys() -> None:
            self._survey = await in_slices(survey(maze))
            self.context.app.refresh()

        is_small = len(maze.walls) <= _SURVEYED_AT_ONCE
        self._survey = finish(survey(maze)) if is_small else unsurveyed(maze)
        return None if is_small else self.context.app.start_task(between_keys())

    def draw(self, canvas: Canvas) -> None:
        maze, styles = self._draft.maze, canvas.styles
        if self._survey.maze is not maze:
            if self._surveying:
                self._surveying.cancel()
            self._surveying = self._start_survey()
        name = PurePath(self._draft.path).name or "A new maze"
        status: list[Line] = [
            [(self._survey.text, styles.good if self._survey.has_way else styles.bad)],
            [("at ", styles.dim), ("{},{}".format(*self._cursor), styles.normal)],
            [(f"{maze.rows}x{maze.cols}", styles.normal)],
            [(name, styles.accent), (" (unsaved)" if self._draft.is_unsaved else "", styles.dim)],
        ]
        draw_bar(canvas, 0, status)
        things = {maze.square(maze.start): START} | dict.fromkeys(map(maze.square, maze.exits), FLAG)
        things[self._square] = CURSOR_ON_WALL if maze.walls[self._square] else CURSOR
        scene = Scene(
            rows=maze.rows,
            cols=maze.cols,
            tiles=self._survey.tiles,
            focus=maze.square(self._focus),
            things=things,
            tracks=[self._survey.way] if self._survey.way else [],
        )
        self._placed = self._board.draw(canvas, canvas.area.trim(1, 1), scene, time=0)
        self.draw_footer(canvas)


def _line(first: Position, last: Position) -> list[Position]:
    """Each square shares a side with the one before, so a quick drag leaves no gap."""
    squares = [first]
    while (here := squares[-1]) != last:
        down, right = last[0] - here[0], last[1] - here[1]
        is_steep = abs(down) > abs(right)
        squares.append((here[0] + down // abs(down), here[1]) if is_steep else (here[0], here[1] + right // abs(right)))
    return squares
