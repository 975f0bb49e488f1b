"""The part of `Visibility` that tells viewers what lies in the maze."""

from collections.abc import Collection, Iterable

from mazerace.game.events import Heard, Stepped
from mazerace.game.packed_maze import MAX_EXITS
from mazerace.game.race import Race
from mazerace.game.things import FOOTPRINT, FOOTPRINT_LASTS, SOUND
from mazerace.protocol import messages as m
from mazerace.protocol.viewers import RacerSight, Viewer


class ThingReports:
    def __init__(self, race: Race) -> None:
        self._race = race
        self._footprints: dict[int, m.Thing] = {}

    def catch_up(self, viewer: Viewer) -> None:
        """What the viewer has seen before, and whatever it may know now."""
        self._changes(viewer, self._knowable(viewer, self._race.things.squares))
        _send(viewer, [m.Thing(square, kind) for square, kind in viewer.things.items()])

    def update(self, viewer: Viewer, squares: Iterable[int]) -> None:
        """Tell the viewer of any change on these squares that it may know of."""
        _send(viewer, self._changes(viewer, self._knowable(viewer, squares)))

    def look(self, sight: RacerSight, before: Collection[int]) -> None:
        """Tell a racer, and its team, what is on the squares that have come into its sight."""
        race = self._race
        if not (self._footprints or race.things.squares) or race.rules.fog == "off":
            return
        fresh, things = sight.in_sight_since(before), []
        if race.things.squares and (squares := race.things.squares.intersection(fresh)):
            things = self._changes(sight, squares)
            for teammate in sight.teammates:
                _send(teammate, self._changes(teammate, squares))
        for footprint in filter(None, map(self._footprints.get, fresh)):
            if (footprint.until or 0) > race.time and footprint.racer != sight.racer.index:
                things.append(footprint)
        if things:
            _send(sight, things)

    def leave_footprint(self, step: Stepped) -> m.Things:
        """Returns the report for those who can see the square that was left."""
        footprint = m.Thing(step.origin, FOOTPRINT, step.racer.index, step.at + FOOTPRINT_LASTS)
        self._footprints[step.origin] = footprint
        return m.Things([footprint])

    def sounds(self, heard: Heard) -> m.Things:
        return m.Things([m.Thing(racer.square, SOUND, racer.index, heard.until) for racer in heard.racers])

    def landmarks(self) -> list[m.Thing]:
        """The things that were there for all to know, for the picture of a race that is over."""
        things = self._race.course.layout.things
        return [m.Thing(thing.square, thing.kind) for thing in things if self._race.mode.reveals(thing.kind, None)]

    def _knowable(self, viewer: Viewer, squares: Iterable[int]) -> list[int]:
        race, racer = self._race, viewer.as_racer
        onlookers = (viewer, *viewer.teammates) if isinstance(viewer, RacerSight) else (viewer,)
        return [
            square
            for square in squares
            if any(square in other.sight for other in onlookers)
            or viewer.sees_all
            or race.mode.reveals(race.things.at(square, racer) or viewer.things.get(square, ""), racer)
        ]

    def _changes(self, viewer: Viewer, squares: Iterable[int]) -> list[m.Thing]:
        changes = []
        for square in sorted(squares):
            if (kind := self._race.things.at(square, viewer.as_racer)) != viewer.things.get(square, ""):
                changes.append(m.Thing(square, kind))
                if kind:
                    viewer.things[square] = kind
                else:
                    del viewer.things[square]
        return changes


def _send(viewer: Viewer, things: list[m.Thing]) -> None:
    for first in range(0, len(things), MAX_EXITS):
        viewer.send(m.Things(things[first : first + MAX_EXITS]))
