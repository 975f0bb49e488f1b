"""The race, through the fog."""

from collections.abc import Sequence
from functools import cached_property, partial
from math import atan2, pi

from mazerace.clock import now
from mazerace.maze import DIRECTIONS, Direction
from mazerace.protocol import messages as m
from mazerace_client.ui.drawing.board import Scene, draw_board
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.overview import draw_overview, draw_whole, overview_size
from mazerace_client.ui.drawing.theme import Tile
from mazerace_client.ui.drawing.widgets import draw_bar, key_hint
from mazerace_client.ui.screens.dialogs import Confirm
from mazerace_client.ui.screens.maze_screen import MazeScreen
from mazerace_client.ui.screens.screen import Action
from mazerace_client.wording import counted

_COMPASS = "→↘↓↙←↖↑↗"
_BUMP_TIME = 250
_STEERING = [(direction, direction.name.lower(), f"run_{direction.name.lower()}") for direction in DIRECTIONS]


class RaceScreen(MazeScreen):
    @property
    def about(self) -> Sequence[str]:
        keys = self.context.keys
        moves = ", ".join(f"{name} {keys.shown(name, every=True)}" for _, name, _ in _STEERING)
        return (
            f"Reach the ⚑. Keys: {moves}. Running follows the corridor until a fork or your next key.",
            "Alone, hints are free. With others each racer has two, and a hint holds you still for a moment.",
        )

    def actions_while_typing(self) -> list[Action]:
        """A racer can chat and steer at once."""
        return self._steering_actions

    @cached_property
    def _steering_actions(self) -> list[Action]:
        listed = {"up": ("move", ("left", "up", "down", "right")), "run_up": ("run", ("run_left", "run_right"))}
        actions = []
        for direction, walk, run in _STEERING:
            for name in (walk, run):
                label, group = listed.get(name, ("", ()))
                actions.append(Action(name, label, partial(self._move, direction, name == run), group))
        return actions

    def actions(self) -> list[Action]:
        rules, actions = self.view.rules, self._steering_actions.copy()
        if rules.hints != "off":
            actions.append(Action("hint", "hint", self._hint))
        if rules.memory or self.steering.hinted_maze:
            actions.append(Action("map", "close map" if self.zoomed_out else "map", self.toggle_map))
        return [
            *actions,
            Action("always_run", "always run: on or off", self._toggle_running, in_footer=False),
            Action("give_up", "give up", lambda: self.open(self._give_up), in_footer=False),
            *self.chat_action(),
            *super().actions(),
        ]

    def hint(self, canvas: Canvas, action: Action) -> Line:
        """macOS Terminal sends Shift+↑ as a plain arrow, and over SSH nothing says which terminal it is."""
        if action.name != "run_up":
            return super().hint(canvas, action)
        keys = self.context.keys
        return key_hint(canvas, f"{keys.shown_together(*action.group)} or {keys.shown('always_run')}", action.label)

    def draw(self, canvas: Canvas) -> None:
        view, here = self.view, self.steering.square
        self._draw_status(canvas)
        area, chat_shown = self.draw_surroundings(canvas)
        marks = dict.fromkeys(self.steering.hint, int(Tile.HINT)) | self.rivals() | self.ends()
        if view.rules.fog == "hard" and self.steering.bump:
            wall, bumped_at = self.steering.bump
            marks[wall] = Tile.BUMP if now() - bumped_at < _BUMP_TIME else Tile.WALL_LIT
        marks[here] = Tile.YOU + view.entrants[view.you or 0].slot
        rows, cols = view.known.rows, view.known.cols
        if self.steering.hinted_maze:
            self._draw_map_hint(canvas, area, Scene(rows, cols, self.steering.hinted_maze, marks, range(rows * cols)))
        elif self.zoomed_out and view.rules.memory:
            draw_overview(canvas, area, Scene(rows, cols, view.known.squares, marks))
        else:
            scene = Scene(rows, cols, view.known.squares, marks, view.sight(here), view.rules.memory)
            draw_board(canvas, area, scene, self.camera, here)
        self.draw_countdown(canvas, area)
        self.draw_foot(canvas, chat_shown)

    def _draw_map_hint(self, canvas: Canvas, area: Area, scene: Scene) -> None:
        """A maze that would have to be shrunk shows no walls to steer by, so it does that only when asked."""
        width, height = overview_size(canvas.theme, scene.rows, scene.cols)
        if self.zoomed_out or (width <= area.width and height <= area.height):
            draw_whole(canvas, area, scene)
        else:
            draw_board(canvas, area, scene, self.camera, self.steering.square)

    def _draw_status(self, canvas: Canvas) -> None:
        styles, view, steering = canvas.styles, self.view, self.steering
        row, col = view.known.position(steering.square)
        exit_row, exit_col = view.known.position(view.known.nearest_exit(steering.square))
        arrow = _COMPASS[round(atan2(exit_row - row, exit_col - col) / (pi / 4)) % 8]
        bearing = f" {arrow}" if canvas.theme.shows(_COMPASS) else ""
        time, *limit = self.clock_items(canvas)
        items: list[Line] = [
            time,
            [("at ", styles.dim), (f"{row},{col}", styles.normal)],
            [("exit ", styles.dim), (f"{exit_row},{exit_col}", styles.normal), (bearing, styles.good)],
            *limit,
        ]
        if (held := steering.held_until - now()) > 0:
            items.append([(f"hint: wait {held / 1000:.1f}", styles.hint)])
        else:
            items.append([(counted(steering.steps, "step"), styles.normal)])
            if view.terms.allowed:
                items.append([(counted(steering.hints_left or 0, "hint"), styles.dim)])
        if self.context.always_run:
            items.append([("running", styles.hint)])
        if self.player.zero is None:
            items.append([("your first move starts the clock", styles.dim)])
        if label := self.round_label():
            items.insert(0 if canvas.area.width >= 70 else len(items), [(label, styles.accent)])
        draw_bar(canvas, 0, items)

    def _move(self, direction: Direction, run: bool) -> None:
        self.player.press(direction, run or self.context.always_run)

    def _hint(self) -> None:
        if self.steering.hints_left == 0:
            self.notify("You have no hints left.")
        self.player.want_hint()

    def _toggle_running(self) -> None:
        self.context.always_run = not self.context.always_run
        self.steering.stop()

    async def _give_up(self) -> None:
        if await Confirm(self.context, "Give up this race?").show():
            self.player.send(m.GiveUp())
