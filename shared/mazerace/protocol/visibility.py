"""The one gate. All that a viewer learns of a maze is built here, by adding what that viewer may know.

That goes for the results, the seed and the replay too.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from mazerace.errors import Refusal
from mazerace.game import events as e
from mazerace.game.fog import box
from mazerace.game.known_map import KnownMap
from mazerace.game.match import round_points
from mazerace.game.race import Race
from mazerace.game.racer import Racer
from mazerace.protocol import messages as m
from mazerace.protocol.fixture_reports import FixtureReports
from mazerace.protocol.map_patch import MapPatch
from mazerace.protocol.map_reports import MapReports
from mazerace.protocol.thing_reports import ThingReports
from mazerace.protocol.viewers import RacerSight, Send, Viewer, to_nobody


class Visibility:
    """`number` counts the races of a room."""

    def __init__(self, race: Race, number: int = 1) -> None:
        self._race = race
        self._number = number
        self._fogged = race.rules.fog != "off"
        self._exits = race.packed.exits if race.mode.shows_exits else ()
        self._things = ThingReports(race)
        self._fixtures = FixtureReports(race)
        self._maps = MapReports(race, self._fixtures)
        self._viewers: list[Viewer] = []
        self._shows: dict[type[e.Event], Callable[[Any], None]] = {
            e.Stepped: self._show_step,
            e.Bumped: self._show_bump,
            e.TookHint: self._show_hint,
            e.Arrived: self._show_finish,
            e.ThingChanged: self._show_thing,
            e.FixtureChanged: self._show_fixture,
            e.WallsMoved: self._show_walls,
            e.Smoked: self._show_smoke,
            e.Flew: self._show_flight,
            e.Heard: self._show_sounds,
            e.TaskChanged: self._show_task,
            e.Announced: self._show_news,
        }
        rows, cols = race.terrain.rows, race.terrain.cols
        self._sights = [
            RacerSight(racer=racer, known=KnownMap(rows, cols, self._exits), trail=bytearray(len(race.packed.walls)))
            for racer in race.racers
        ]
        ghosts = {index for index, entrant in enumerate(race.entrants) if entrant.kind == "ghost"}
        for sight in self._sights:
            sight.teammates = [
                other for other in self._sights if other is not sight and other.racer.is_with(sight.racer)
            ]
            sight.follows = ghosts | {teammate.racer.index for teammate in sight.teammates}
        for sight in self._sights:
            self._maps.look(sight)
            self._things.catch_up(sight)
            self._fixtures.catch_up(sight)

    # Viewers

    def add_racer(self, racer: Racer, send: Send) -> Viewer:
        """From now on, send what this racer sees. `catch_up` sends what came before."""
        sight = self._sights[racer.index]
        sight.send = send
        self._viewers.append(sight)
        return sight

    def add_watcher(self, send: Send, sees_all: bool) -> Viewer:
        self._viewers.append(viewer := Viewer(send, sees_all))
        return viewer

    def remove(self, viewer: Viewer) -> None:
        viewer.send = to_nobody
        self._viewers.remove(viewer)

    def catch_up(self, viewer: Viewer) -> None:
        """Send all that the viewer may know, as if it knew nothing."""
        race, maze = self._race, self._race.packed
        start = m.Start(
            race=self._number,
            rows=maze.rows,
            cols=maze.cols,
            start=maze.start,
            exits=self._exits,
            rules=race.rules,
            terms=race.terms,
            entrants=race.entrants,
        )
        lanterns = [m.Lantern(flier.index, flier.lantern) for flier in race.racers if flier.lantern is not None]
        more: Iterable[m.Report | None] = lanterns
        if isinstance(viewer, RacerSight):
            racer = viewer.racer
            start.you, start.square = racer.index, racer.square
            start.terms = race.terms.own(racer.index)
            start.known = MapPatch.cut_from(viewer.known.squares, maze.cols)
            start.last_move, start.steps, start.hints = viewer.last_move, racer.steps, racer.hints
            viewer.task = self._task(racer)
            more = None if self._fogged else m.NoFog(maze), viewer.task, viewer.hint, *lanterns, viewer.finish
        for report in filter(None, (start, *more)):
            viewer.send(report)
        if viewer.sees_all:
            viewer.send(m.Opened(maze))
        viewer.rivals.clear()
        self._show_rivals(viewer)
        self._things.catch_up(viewer)
        self._fixtures.catch_up(viewer)

    # During the race

    def show(self, events: Iterable[e.Event]) -> None:
        for event in events:
            if show := self._shows.get(type(event)):
                show(event)

    def number_move(self, racer: Racer, number: int) -> None:
        """The answers to this racer's moves carry this number from now on."""
        self._sights[racer.index].last_move = number

    def show_unmoved(self, racer: Racer) -> None:
        """Answer a move that was not a step or a bump."""
        self._answer(self._sights[racer.index], [], [])

    def standings(self, away: Collection[Racer] = ()) -> m.Standings:
        """Places go by what all may know, and equals share one. Nobody has a place while all are level."""
        mode = self._race.mode
        progress = [mode.progress(racer) for racer in self._race.racers]
        ranks = [
            (sight.finish.place or 0, 0.0) if sight.finish and mode.is_timed else (len(progress) + 1, -share)
            for sight, share in zip(self._sights, progress, strict=True)
        ]
        ordered = sorted(ranks)
        places = [bisect_left(ordered, rank) + 1 if ordered[0] != ordered[-1] else None for rank in ranks]
        rows = zip(self._sights, progress, places, strict=True)
        return m.Standings([self._standing(sight, share, place, sight.racer in away) for sight, share, place in rows])

    # After the race

    def results(self, verdicts: Sequence[m.Verdict] = (), record: int | None = None, weight: int = 1) -> m.Results:
        """`weight` is how many times over the points count. Raises Refusal unless the race is over."""
        self._require_over()
        race, course, outcomes = self._race, self._race.course, self._race.outcomes()
        points = round_points(outcomes, [racer.team for racer in race.racers], weight)
        racers = [
            m.Result(
                outcome=outcomes[index],
                points=points[index],
                trail=bytes(sight.trail),
                verdict=verdicts[index] if verdicts else None,
                note=race.mode.note(sight.racer),
            )
            for index, sight in enumerate(self._sights)
        ]
        return m.Results(
            maze=race.packed,
            way=course.way,
            seed=course.public_seed,
            day=course.day,
            racers=racers,
            record=record,
            things=self._things.landmarks(),
        )

    def replay(self, file: bytes) -> m.ReplayFile:
        """Raises Refusal unless the race is over."""
        self._require_over()
        return m.ReplayFile(file)

    def _require_over(self) -> None:
        if not self._race.over:
            raise Refusal("racing", "That has to wait until the race is over.")

    # Events

    def _show_step(self, step: e.Stepped) -> None:
        racer = step.racer
        sight = self._sights[racer.index]
        before = sight.sight
        self._answer(sight, *self._maps.look(sight))
        if sight.hint and sight.hint.maze:
            sight.hint = None
        self._things.look(sight, before)
        if len(self._sights) == len(self._viewers) == 1 and self._viewers[0] is sight:
            return
        self._show_rivals(sight)
        index, square, origin = racer.index, racer.square, step.origin
        seen, footprint = m.Rival(index, square), self._things.leave_footprint(step)
        for viewer in self._viewers:
            if viewer is sight:
                continue
            if square in viewer.sight or viewer.sees_all or index in viewer.follows:
                viewer.rivals.add(index)
                viewer.send(seen)
            elif index in viewer.rivals:
                viewer.rivals.remove(index)
                viewer.send(m.Rival(index, None))
            if origin in viewer.sight:
                viewer.send(footprint)

    def _show_bump(self, bump: e.Bumped) -> None:
        sight, walls = self._sights[bump.racer.index], [] if bump.wall is None else [bump.wall]
        sight.known.learn((), walls)
        self._answer(sight, [], walls)
        self._maps.share(sight, [], walls)

    def _show_hint(self, event: e.TookHint) -> None:
        racer, sight = event.racer, self._sights[event.racer.index]
        sight.hint = m.Hinted(racer.square, self._race.hint(racer), racer.hints)
        if self._race.rules.hints == "map":
            sight.hint.maze = self._race.packed
        else:
            self._maps.learn_hint(sight, sight.hint.way)
        sight.send(sight.hint)

    def _show_finish(self, event: e.Arrived) -> None:
        race, racer, sight = self._race, event.racer, self._sights[event.racer.index]
        place = race.outcomes()[racer.index].place if race.mode.is_timed else None
        sight.finish, sight.sees_all = m.Finished(place, racer.time or 0), True
        sight.send(sight.finish)
        sight.send(m.Opened(race.packed))
        self._show_rivals(sight)
        self._things.update(sight, race.things.squares)
        self._fixtures.update(sight, race.fixtures)
        self._show_news(e.Announced(racer, "", "{name} reached the flag"))

    def _show_thing(self, event: e.ThingChanged) -> None:
        for viewer in {*self._sights, *self._viewers}:
            self._things.update(viewer, [event.square])

    def _show_fixture(self, event: e.FixtureChanged) -> None:
        for viewer in {*self._sights, *self._viewers}:
            self._fixtures.update(viewer, [event.square])

    def _show_walls(self, moved: e.WallsMoved) -> None:
        for viewer in {*self._sights, *self._viewers}:
            self._maps.move_walls(viewer, moved)
            self._fixtures.update(viewer, viewer.fixtures)  # A post may point another way now.
        for sight in self._sights:
            self._look_again(sight)

    def _show_smoke(self, smoked: e.Smoked) -> None:
        self._maps.wipe(self._sights[smoked.racer.index], smoked)

    def _show_flight(self, flight: e.Flew) -> None:
        """A lantern lights the maze for all who are still in it alike, so it cannot be kept for one."""
        terrain, report = self._race.terrain, m.Lantern(flight.racer.index, flight.square)
        lit = box(self._race.terms.lantern_reach, flight.square, terrain.rows, terrain.cols)
        for viewer in self._viewers:
            viewer.send(report)
        for sight in self._sights:
            if sight.racer.running:
                self._maps.light(sight, lit)

    def _show_sounds(self, heard: e.Heard) -> None:
        report = self._things.sounds(heard)
        for listener in heard.listeners:
            self._sights[listener.index].send(report)

    def _show_task(self, event: e.TaskChanged) -> None:
        sight = self._sights[event.racer.index]
        before, sight.task = sight.task, self._task(event.racer)
        if sight.task != before:
            sight.send(sight.task)
        self._fixtures.update(sight, sight.fixtures)  # Posts point to its next goal.
        if self._maps.sight_can_change:
            self._look_again(sight)

    def _show_news(self, news: e.Announced) -> None:
        index = None if news.racer is None else news.racer.index
        own, others = (
            m.News(news.own, index, news.mood),
            m.News(news.others, index, "plain" if news.racer else news.mood),
        )
        for viewer in self._viewers:
            if (report := own if news.racer and viewer.as_racer is news.racer else others).text:
                viewer.send(report)

    # Looking

    def _answer(self, sight: RacerSight, floors: list[int], walls: list[int]) -> None:
        racer = sight.racer
        moved = m.Moved(
            number=sight.last_move,
            square=racer.square,
            steps=racer.steps,
            floors=floors,
            walls=walls,
            time=self._race.time,
            due=racer.pace.due,
        )
        sight.send(moved)
        if self._race.fixtures:
            self._fixtures.update(sight, floors + walls)

    def _look_again(self, sight: RacerSight) -> None:
        """An item or a wall that has moved changes what a racer sees from one square."""
        before = sight.sight
        self._maps.tell(sight, *self._maps.look(sight))
        self._things.look(sight, before)
        self._show_rivals(sight)

    def _task(self, racer: Racer) -> m.Tasked:
        return m.Tasked(self._race.mode.task(racer), racer.sight, racer.item, racer.uses)

    def _show_rivals(self, viewer: Viewer) -> None:
        sight, shown, sees_all, follows = viewer.sight, viewer.rivals, viewer.sees_all, viewer.follows
        own = viewer.as_racer
        for rival in self._race.racers:
            visible = rival.square in sight or sees_all or rival.index in follows
            if visible is not (rival.index in shown) and rival is not own:
                shown.symmetric_difference_update((rival.index,))
                viewer.send(m.Rival(rival.index, rival.square if visible else None))

    def _standing(self, sight: RacerSight, progress: float, place: int | None, away: bool) -> m.Standing:
        racer, finish, note = sight.racer, sight.finish, self._race.mode.note(sight.racer)
        closeness = min(max(int(progress * m.CLOSENESS), 0), m.CLOSENESS - 1)
        if finish:
            return m.Standing(
                "finished", m.CLOSENESS if finish.place else closeness, finish.place or place, finish.time, note
            )
        status: m.Status = "out" if not racer.running and racer.time is None else "away" if away else "running"
        return m.Standing(status, closeness, place, None, note)
