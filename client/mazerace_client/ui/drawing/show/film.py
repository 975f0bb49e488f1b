"""A finished race as a hundred scenes, to be played back quickly."""

from collections.abc import Iterator
from functools import lru_cache

from mazerace.replays.file import from_bytes
from mazerace.replays.playback import Playback
from mazerace.replays.verify import verify_replay
from mazerace_client.ui.drawing.board.race_scenes import open_scene
from mazerace_client.ui.drawing.board.scene import Scene
from mazerace_client.ui.drawing.board.steady import Steady
from mazerace_client.ui.drawing.canvas import FRAME
from mazerace_client.ui.drawing.theme import colour_number

_SCENES = 100
_MOST_TRACKS = 6  # With more racers than this, some share a track.


class Film:
    """Anyone may go through `work`, a slice at a time, until there are `scenes`. It may raise BadReplay."""

    def __init__(self, replay_file: bytes) -> None:
        self.scenes: list[Scene] = []
        self.length = 0  # Of the race, in milliseconds.
        self.work = self._make(replay_file)

    def _make(self, replay_file: bytes) -> Iterator[object]:
        verified = yield from verify_replay(from_bytes(replay_file))
        playback, entrants = Playback(verified), verified.replay.entrants
        race, view = playback.race, playback.viewer.view
        tracks = [bytearray(len(view.known.squares)) for _ in entrants[:_MOST_TRACKS]]
        scenes, steady, drawn = list[Scene](), Steady(), 0
        for number in range(_SCENES):
            time = verified.length * number // (_SCENES - 1)
            yield from playback.seek(time)
            for step in playback.steps[drawn:]:
                who, track = entrants[step.racer.index], tracks[step.racer.index % len(tracks)]
                track[step.origin] = track[step.square] = colour_number(who.slot, who.team) + 1
            drawn = len(playback.steps)
            scene = open_scene(view, view.start, time, notes=[race.mode.note(racer) for racer in race.racers])
            scene = steady.of(scene, number * FRAME)
            finished = {racer.index for racer in race.racers if racer.time is not None and racer.time <= time}
            scenes.append(scene._replace(tiles=bytes(scene.tiles), tracks=[*map(bytes, tracks)], finished=finished))
            yield None
        self.scenes, self.length = scenes, verified.length


film_of = lru_cache(1)(Film)  # All the guests of one server share the work.
