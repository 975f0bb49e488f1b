"""A level of the tour: the race with its tips and ghost, and the results with their medal."""

from bisect import bisect_right
from functools import cached_property, partial
from typing import Literal

from mazerace.game.rules import MAX_RACERS
from mazerace.tour.chapters import all_levels
from mazerace_client.ui.app.context import Attempt
from mazerace_client.ui.drawing.board.scene import Figure, Scene
from mazerace_client.ui.drawing.board.scenery import scenery_for
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.medals import medal_line, targets_line
from mazerace_client.ui.drawing.theme import COLOURS
from mazerace_client.ui.screens.maze_screen import MazeScreen
from mazerace_client.ui.screens.race import RaceScreen
from mazerace_client.ui.screens.results import ResultsScreen
from mazerace_client.ui.screens.room_screen import RoomScreen
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.wording import measured

_GHOST_FRAME = 50


class _InLevel(MazeScreen):
    @property
    def attempt(self) -> Attempt:
        assert self.session.attempt
        return self.session.attempt

    def go_on(self, then: Literal["again", "next", "back"]) -> None:
        self.attempt.then = then
        self.close(True)

    def leave_action(self) -> KeyAction:
        return KeyAction("leave", "levels", partial(self.go_on, "back"))

    def retry_action(self) -> KeyAction:
        return KeyAction("retry", "try again", partial(self.go_on, "again"))

    def round_label(self) -> str:
        return self.attempt.level.name

    @cached_property
    def scenery(self) -> str:
        return scenery_for(self.view.rules.mode, all_levels().index(self.attempt.level) + 1)


class LevelRace(_InLevel, RaceScreen):
    def actions(self) -> list[KeyAction]:
        *before, help, leave = super().actions()
        return [*before, self.retry_action(), help, leave]

    def instruction(self) -> str:
        level, keys = self.attempt.level, self.context.keys
        tips = [tip for steps, tip in level.tips if steps <= self.steering.steps]
        if tips and "{hint}" in tips[-1] and self.view.hints:
            return ""
        if not tips:
            return "" if self.steering.steps else level.idea
        names = {action: keys.shown(action) for action in ("always_run", "hint", "item", "map", "retry")}
        return tips[-1].format(move=keys.shown_together("left", "up", "down", "right"), **names)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        is_running = self.player.zero is not None and not self.player.is_paused
        if self.attempt.ghost and is_running and self.player.elapsed < self.attempt.ghost[-1][0]:
            canvas.again_in(_GHOST_FRAME)

    def scene(self) -> Scene:
        scene, ghost = super().scene(), self.attempt.ghost
        if not (reached := bisect_right(ghost, self.player.elapsed, key=lambda step: step[0])):
            return scene
        seat = len(self.view.entrants) % MAX_RACERS
        figure = Figure(racer=-1, square=ghost[reached - 1][1], slot=seat, colour=seat % COLOURS, part="ghost")
        return scene._replace(figures=[figure, *scene.figures])


class LevelResults(_InLevel, ResultsScreen):
    @property
    def _onward(self) -> str:
        """What comes next, if anything does."""
        if self.attempt.has_next:
            return "next level"
        return "ending" if self.attempt.level.measure(self.outcome) is not None else ""

    def actions(self) -> list[KeyAction]:
        onward = [KeyAction("accept", self._onward, partial(self.go_on, "next"))] if self._onward else []
        return [*onward, self.retry_action(), *self.map_actions(), self.save_action(), *RoomScreen.actions(self)]

    def notes(self, canvas: Canvas, width: int) -> list[Line]:
        styles, level, keys = canvas.styles, self.attempt.level, self.context.keys
        targets, value, former = level.targets, level.measure(self.outcome), level.measure(self.attempt.best)
        notes = [medal_line(canvas, targets, value), targets_line(canvas, targets)]
        if former is not None:
            is_best = targets.is_better(value, former)
            text = (
                f"{'A new best! Before, it was' if is_best else 'Your best is'} {measured(former, targets.by_score)}."
            )
            notes.append([(text, styles.good if is_best else styles.dim)])
        onward = f"{keys.shown('accept')} for the {self._onward}, or " if self._onward else ""
        prompt = [(f"Press {onward}{keys.shown('retry')} to try again.", styles.normal)]
        return [*notes, self.once_settled(canvas, prompt)]
