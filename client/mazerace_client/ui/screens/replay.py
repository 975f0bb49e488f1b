"""Play a race back with the game's own drawing."""

from functools import cached_property

from msgspec import Struct

from mazerace.bots.ghost import can_have_ghost
from mazerace.clock import now
from mazerace.game.actions import FLIGHTS, Action
from mazerace.game.terrain import all_known
from mazerace.maze import Direction
from mazerace.replays.moves import Moves
from mazerace.replays.playback import Playback
from mazerace.replays.verify import VerifiedReplay
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.board.map_view import MapView
from mazerace_client.ui.drawing.board.race_scenes import fogged_scene, open_scene
from mazerace_client.ui.drawing.board.scene import Scene, is_lattice
from mazerace_client.ui.drawing.board.scenery import scenery_for
from mazerace_client.ui.drawing.board.steady import Steady
from mazerace_client.ui.drawing.canvas import FRAME, Canvas, Line
from mazerace_client.ui.drawing.widgets import draw_bar, fitting, racer_label
from mazerace_client.ui.screens.map_actions import map_actions
from mazerace_client.ui.screens.saving import save_replay
from mazerace_client.ui.screens.screen import KeyAction, Screen
from mazerace_client.wording import clock, counted, some_names

_SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 64)
_SEEKING_A_FRAME = 30  # milliseconds. A longer seek is spread over frames, so keys are never held up.


class _Position(Struct):
    """Where the replay stood at the moment `since`, and how it goes on from there."""

    length: int
    since: int
    time: int = 0
    speed: float = 1
    paused: bool = False

    def at(self, moment: int) -> int:
        return min(self.time + (0 if self.paused else int((moment - self.since) * self.speed)), self.length)

    def jump(self, by: int = 0) -> None:
        moment = now()
        self.time, self.since = min(max(self.at(moment) + by, 0), self.length), moment


class ReplayScreen(Screen[None]):
    about = (
        "One move at a time goes by the racer whose view you have, or in the open maze by everyone.",
        "The ghost is the run of the racer whose view you have, or the winner's.",
    )

    def __init__(self, context: AppContext, verified: VerifiedReplay, file: bytes) -> None:
        super().__init__(context)
        self._verified, self._replay, self._file = verified, verified.replay, file
        outcomes = self._replay.outcomes
        self._order = sorted(range(len(outcomes)), key=lambda racer: outcomes[racer].place)
        subject = self._replay.subject
        self._subject = subject if subject in self._order else None
        self._viewpoint = self._subject  # The racer whose fog is shown.
        self._playback = Playback(verified, self._viewpoint)
        self._position = _Position(verified.length, now())
        self._stepped_to: int | None = None
        self._board, self._steady = Board(), Steady()
        self._is_lattice = is_lattice(all_known(verified.course.maze.walls), verified.course.maze.cols)
        self._map: MapView | None = None

    @property
    def _followed(self) -> int:
        return self._order[0] if self._viewpoint is None else self._viewpoint

    @cached_property
    def _moves(self) -> Moves:
        return Moves(self._replay.log)

    @property
    def _ended(self) -> bool:
        return self._position.at(now()) >= self._position.length

    def actions(self) -> list[KeyAction]:
        position = self._position
        jump = max(position.length // 20, 2000)
        actions = [
            KeyAction("pause", "again" if self._ended else "play" if position.paused else "pause", self._pause),
            KeyAction("left", "seek", lambda: position.jump(-jump), ("left", "right")),
            KeyAction("right", "", lambda: position.jump(jump)),
            KeyAction("move_back", "one move", self._move_back, ("move_back", "move_on"), in_footer=position.paused),
            KeyAction("move_on", "", self._move_on),
            KeyAction("next", "view", self._next_view),
            KeyAction("up", "speed", lambda: self._change_speed(1), ("up", "down")),
            KeyAction("down", "", lambda: self._change_speed(-1)),
        ]
        if self._map:
            actions = [KeyAction("map", "close map", self._toggle_map), *map_actions(self._map), *actions]
        else:
            actions.append(KeyAction("map", "map", self._toggle_map))
        if self.context.machine:
            if can_have_ghost(self._replay.rules):
                actions.append(KeyAction("ghost", "ghost", lambda: self.open(self._race_ghost)))
            actions.append(KeyAction("save", "save", lambda: self.open(lambda: save_replay(self, self._file))))
        return [*actions, *super().actions()]

    def draw(self, canvas: Canvas) -> None:
        began = now()
        time = self._position.at(began)
        if any(now() - began > _SEEKING_A_FRAME for _ in self._playback.seek(time)):
            canvas.again_in(1)
        elif not self._position.paused and time < self._position.length:
            canvas.again_in(FRAME)
        self._draw_status(canvas, time)
        scene, area = self._scene(time), canvas.area.trim(2, 1)
        if self._map:
            self._map.draw(canvas, area, scene, began)
        else:
            self._board.draw(canvas, area, scene, began)
        self.draw_footer(canvas)

    def _draw_status(self, canvas: Canvas, time: int) -> None:
        styles, position, who = canvas.styles, self._position, self._replay.entrants[self._followed]
        width = min(canvas.area.width // 6, 30)
        done = width * max(time, 0) // max(position.length, 1)
        fogged = (f"{who.name}'s view", styles.racer(who.slot, who.team))
        title = "Replay" if self._subject is None else f"Replay of {self._replay.entrants[self._subject].name}"
        if not position.paused:
            pace = f"{position.speed:g}×"
        elif time == self._stepped_to:
            pace = self._whose_move(time)
        else:
            pace = "paused"
        items: list[Line] = [
            [(title, styles.accent)],
            [(clock(time), styles.strong), (f"/{clock(position.length)}", styles.dim)],
            [(pace, styles.normal)],
            [("open maze", styles.normal) if self._viewpoint is None else fogged],
            [("▬" * done, styles.accent), ("·" * (width - done), styles.dim)],
        ]
        draw_bar(canvas, 0, items)
        racers = []
        followed_first = sorted(self._order, key=lambda racer: racer != self._followed)
        for index in followed_first[: canvas.area.width // 8]:
            who, racer = self._replay.entrants[index], self._playback.race.racers[index]
            note = self._playback.race.mode.note(racer) or counted(racer.steps, "step")
            state = (f" {note}", styles.dim) if racer.time is None else (f" {clock(racer.time)}", styles.good)
            racers.append([*racer_label(canvas, who.name, who.slot, team=who.team), state])
        canvas.write(canvas.area.trim(top=1, left=1, right=1), [fitting(canvas, racers, canvas.area.width - 2)])

    def _whose_move(self, time: int) -> str:
        moves = self._moves.at(time, self._viewpoint)
        if not moves:
            return "the start" if time < 0 else "paused"
        if len(movers := {move.racer for move in moves}) > 1:
            return f"{some_names([self._replay.entrants[racer].name for racer in sorted(movers)])} moved"
        move = moves[-1]
        return f"{self._replay.entrants[move.racer].name}'s move {move.number}: {_action_text(move.action)}"

    def _scene(self, time: int) -> Scene:
        view, race = self._playback.viewer.view, self._playback.race
        here, notes = race.racers[self._followed].square, [race.mode.note(racer) for racer in race.racers]
        if self._viewpoint is None:
            scene = open_scene(view, here, time, notes)
        else:
            scene = fogged_scene(view, here, time, view.hint if view.hint_from == here else (), notes)
        if self._position.speed > 2 and not (self._position.paused or self._ended):
            scene = self._steady.of(scene, now())
        return scene._replace(
            finished={racer.index for racer in race.racers if racer.time is not None},
            scenery=scenery_for(view.rules.mode, race=1),
            is_lattice=self._is_lattice,
        )

    def _pause(self) -> None:
        position, again = self._position, self._ended
        position.jump(-position.length if again else 0)
        position.paused = not again and not position.paused

    def _move_on(self) -> None:
        time = self._moves.time_after(self._position.at(now()), self._viewpoint)
        self._stop_at(self._position.at(now()) if time is None else time)

    def _move_back(self) -> None:
        self._stop_at(self._moves.time_before(self._position.at(now()), self._viewpoint))

    def _stop_at(self, time: int) -> None:
        self._position.time = self._stepped_to = time
        self._position.paused = True

    def _change_speed(self, by: int) -> None:
        self._position.jump()
        self._position.speed = _SPEEDS[min(max(_SPEEDS.index(self._position.speed) + by, 0), len(_SPEEDS) - 1)]

    def _next_view(self) -> None:
        viewpoints = [None, *self._order]
        self._viewpoint = viewpoints[(viewpoints.index(self._viewpoint) + 1) % len(viewpoints)]
        self._playback = Playback(self._verified, self._viewpoint)

    def _toggle_map(self) -> None:
        self._map = None if self._map else MapView()

    async def _race_ghost(self) -> None:
        await self.context.go.race_ghost(self._file, self._followed)


def _action_text(action: int) -> str:
    if action < Action.HINT:
        return Direction(action).name.lower()
    if action in FLIGHTS:
        return "flew the lantern"
    if action >= Action.USE_UP:
        return "used an item"
    return "took a hint" if action == Action.HINT else "gave up"
