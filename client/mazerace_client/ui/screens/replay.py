"""Play a race back with the game's own drawing."""

from mazerace.game.known_map import all_known
from mazerace.replays.playback import Memory, Playback, Track
from mazerace_client.player import now
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.drawing.board import Camera, Scene, draw_board
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.overview import draw_overview
from mazerace_client.ui.drawing.theme import Tile
from mazerace_client.ui.drawing.widgets import draw_bar, fitting, racer_label
from mazerace_client.ui.screens.saving import save_replay
from mazerace_client.ui.screens.screen import Action, Screen
from mazerace_client.wording import clock

_SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 64)
_TAIL = 8


class ReplayScreen(Screen[None]):
    about = ("The ghost is the run of the racer whose view you have, or the winner's.",)

    def __init__(self, context: AppContext, playback: Playback, file: bytes) -> None:
        super().__init__(context)
        self._playback, self._file = playback, file
        self._tracks = sorted(playback.tracks, key=lambda track: track.run.outcome.place)
        self._maze = all_known(playback.course.maze.walls)
        self._memory: Memory | None = None
        self._viewpoint = 0  # 0 is the open maze, and n the fogged view of the nth racer.
        self._camera = Camera()
        self._zoomed_out = False
        self._speed = _SPEEDS.index(1)
        self._paused = False
        self._time, self._since = 0.0, now()

    @property
    def _followed(self) -> Track:
        return self._tracks[max(self._viewpoint - 1, 0)]

    def actions(self) -> list[Action]:
        jump = max(self._playback.length // 20, 2000)
        ended = self._time >= self._playback.length
        actions = [
            Action("pause", "again" if ended else "play" if self._paused else "pause", self._pause),
            Action("left", "seek", lambda: self._seek(-jump), "←→"),
            Action("right", "", lambda: self._seek(jump)),
            Action("next", "view", self._next_view),
            Action("up", "speed", lambda: self._change_speed(1), "↑↓"),
            Action("down", "", lambda: self._change_speed(-1)),
        ]
        if self.context.machine:
            racer = self._playback.tracks.index(self._followed)
            actions.append(
                Action("ghost", "ghost", lambda: self.open(lambda: self.context.go.race_ghost(self._file, racer)))
            )
            actions.append(Action("save", "save", lambda: self.open(lambda: save_replay(self, self._file))))
        return [*actions, Action("map", "map", self._toggle_map), *super().actions()]

    def draw(self, canvas: Canvas) -> None:
        self._seek(0)
        time, followed = int(self._time), self._followed
        if not self._paused and time < self._playback.length:
            canvas.again_in(40)
        self._draw_status(canvas, time)
        scene, area = self._scene(time), canvas.area.trim(2, 1)
        if self._zoomed_out:
            draw_overview(canvas, area, scene)
        else:
            draw_board(canvas, area, scene, self._camera, followed.squares[followed.entry(time)])
        self.draw_footer(canvas)

    def _draw_status(self, canvas: Canvas, time: int) -> None:
        styles, length, who = canvas.styles, self._playback.length, self._followed.run.entrant
        width = min(canvas.area.width // 6, 30)
        done = width * time // max(length, 1)
        items: list[Line] = [
            [("Replay", styles.accent)],
            [(clock(time), styles.strong), (f"/{clock(length)}", styles.dim)],
            [("paused" if self._paused else f"{_SPEEDS[self._speed]:g}×", styles.normal)],
            [(f"{who.name}'s view", styles.racer(who.slot)) if self._viewpoint else ("open maze", styles.normal)],
            [("▰" * done, styles.accent), ("▱" * (width - done), styles.dim)],
        ]
        draw_bar(canvas, 0, items)
        racers = []
        for track in self._tracks:
            who, finish = track.run.entrant, track.run.outcome.time
            arrived = finish is not None and finish <= time
            state = (
                (f" {clock(finish or 0)}", styles.good)
                if arrived
                else (f" {track.steps[track.entry(time)]}", styles.dim)
            )
            racers.append([*racer_label(canvas, who.name, who.slot), state])
        canvas.write(canvas.area.trim(top=1, left=1, right=1), [fitting(canvas, racers, canvas.area.width - 2)])

    def _scene(self, time: int) -> Scene:
        playback, followed = self._playback, self._followed
        maze, entry = playback.course.packed, followed.entry(time)
        here, marks = followed.squares[entry], {}
        if self._memory:
            known = self._memory.seek(entry)
            tiles, lit = known.squares, followed.sight(entry)
            marks = dict.fromkeys(known.follow(here, playback.hint(followed, entry)), int(Tile.HINT))
        else:
            tiles, lit = self._maze, range(len(self._maze))
            for track in reversed(self._tracks):
                last = track.entry(time)
                marks |= dict.fromkeys(track.squares[max(last - _TAIL, 0) : last], Tile.TRACK + track.run.entrant.slot)
        marks |= dict.fromkeys(maze.exits, Tile.EXIT)
        for track in reversed(self._tracks):
            if (square := track.squares[track.entry(time)]) in lit:
                marks[square] = (Tile.RIVAL if self._memory else Tile.YOU) + track.run.entrant.slot
        marks[here] = Tile.YOU + followed.run.entrant.slot
        return Scene(maze.rows, maze.cols, tiles, marks, lit, playback.replay.rules.memory or not self._memory)

    def _seek(self, by: int) -> None:
        moment = now()
        played = 0 if self._paused else (moment - self._since) * _SPEEDS[self._speed]
        self._time, self._since = (
            min(max(min(self._time + played, self._playback.length) + by, 0), self._playback.length),
            moment,
        )

    def _pause(self) -> None:
        self._seek(0)
        if self._time >= self._playback.length:
            self._time, self._paused = 0, False
        else:
            self._paused = not self._paused

    def _change_speed(self, by: int) -> None:
        self._seek(0)
        self._speed = min(max(self._speed + by, 0), len(_SPEEDS) - 1)

    def _next_view(self) -> None:
        self._viewpoint = (self._viewpoint + 1) % (len(self._tracks) + 1)
        self._memory = Memory(self._playback, self._followed) if self._viewpoint else None

    def _toggle_map(self) -> None:
        self._zoomed_out = not self._zoomed_out
