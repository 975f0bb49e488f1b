"""What a viewer may be told, worked out apart from the server's own `Visibility`."""

import re
from functools import lru_cache

from mazerace.game.fog import TORCH_REACH
from mazerace.game.terrain import KNOWN_WALL
from mazerace.maze import OFFSETS, neighbour
from mazerace.protocol import messages as m

REACH = {"hard": 0, "medium": 1, "easy": 2, "torch": TORCH_REACH + 1, "off": 10**6, "flare": 7}
PUBLIC = ("key", "gem", "portal", "plate", "gate")
LANTERN, SMOKE = 2, 6
HARMLESS = (m.Welcome, m.Refused, m.Outside, m.RoomState, m.RoomList, m.Chat, m.Clock, m.Standings, m.RecordsPage)
HARMLESS += (m.Pong, m.Notice, m.Unsay, m.Renamed)


@lru_cache(4096)
def around(rows, cols, square, reach):
    row, col = divmod(square, cols)
    return frozenset(s for s in range(rows * cols) if max(abs(s // cols - row), abs(s % cols - col)) <= reach)


def could_see(maze, fog, here):
    """Within reach, and for a torch also joined to `here` by open squares."""
    row, col = maze.position(here)

    def near(square):
        other_row, other_col = maze.position(square)
        return max(abs(other_row - row), abs(other_col - col)) <= REACH[fog]

    if fog != "torch":
        return set(around(maze.rows, maze.cols, here, REACH[fog]))
    floors = [here]
    for square in floors:
        steps = (neighbour(square, way, maze.rows, maze.cols) for way in range(4))
        floors += [to for to in steps if to is not None and to not in floors and near(to) and not maze.walls[to]]
    beside = {(r + i, c + j) for r, c in map(maze.position, floors) for i in (-1, 0, 1) for j in (-1, 0, 1)}
    return {maze.square((r, c)) for r, c in beside if 0 <= r < maze.rows and 0 <= c < maze.cols}


class Auditor:
    """Checks each report to one person as it is sent, against the true maze and what has been stored."""

    def __init__(self, person):
        self._person = person
        self._course = None
        self._spilt = {}
        self.checked = 0

    def __call__(self, report):
        if isinstance(report, HARMLESS):
            return
        self.checked += 1
        stored, over = self._person.stored
        match report:
            case m.Start():
                self._begin(report)
            case m.NoFog():
                assert self._rules.fog == "off" and self._you is not None
            case m.Tasked():
                keys = {thing.square for thing in self._course.layout.things if thing.kind == "key"}
                assert set(report.task.goals) <= (set() if self._is_minotaur() else keys | self._exits)
                assert report.sight == self._rules.fog or self._rules.items
                self._fog, self._hunts = report.sight, self._hunts or bool(report.task.chase)
                self._stand(self._square)
            case m.Moved():
                self._stand(report.square)
                self._check_squares([report.square, *report.floors], report.walls, self._sight | self._bumped(report))
            case m.Seen():
                opened = self._rules.items and len(report.floors) == 1 and self._maze.walls[report.floors[0]]
                known = (self._everything if self._may_see_all() else self._earned) if opened else set()
                hinted = self._rules.hints == "steps" and not report.walls
                # A door is told of to those who knew its square, or whose hint is about to lead through it.
                doors = self._doors if self._may_see_all() else self._doors & (self._earned | self._hint_reach())
                allowed = self._sight | known | doors | self._lantern_light | self._team_sight(hinted)
                self._check_squares(report.floors, report.walls, allowed)
            case m.Unseen():
                assert self._rules.items and set(report.squares) <= self._earned & self._around(self._square, SMOKE)
            case m.Built():
                for fixture in report.fixtures:
                    self._check_fixture(fixture)
            case m.Lantern():
                assert stored.outcomes[report.racer].time is not None and self._rules.mode in ("race", "keys")
                self._lantern_light = self._around(report.square, LANTERN)
            case m.Things():
                for thing in report.things:
                    self._check_thing(thing)
            case m.Rival():
                self._check_rival(report)
            case m.News():
                assert not re.search(r"\d", re.sub(r"\+\d+$", "", report.text)), "the feed names no squares"
            case m.Hinted():
                self._check_hint(report)
            case m.Opened():
                assert self._may_see_all()
            case m.Finished():
                assert stored.outcomes[self._you].time == report.time
            case m.Results() | m.ReplayFile():
                assert over
            case _:
                raise AssertionError(f"nobody has decided what {type(report).__name__} may hold")

    def _begin(self, start):
        is_back = len(self._person.all(m.Welcome)) > 1 or self._person.course is self._course
        if self._person.course is not self._course or start.you is None:
            self._course, self._earned, self._sight = self._person.course, set(), set()
            self._first_square = start.square
            if start.you is not None:
                # A new connection that takes over a racer's seat has earned what the old one had.
                seat, audits = (self._person.session.place[0], start.race, start.you), self._person.world.audits
                is_back |= seat in audits
                self._earned, self._first_square = audits.setdefault(seat, (self._earned, start.square))
            self._maze, self._fog, self._hunts = self._course.maze, start.rules.fog, False
            self._exits, self._everything = set(self._course.packed.exits), set(range(len(self._maze.walls)))
            self._fixtures = {fixture.square: fixture for fixture in self._course.layout.fixtures}
            self._doors = {square for square, fixture in self._fixtures.items() if fixture.kind in ("gate", "shifter")}
            self._lantern_light = set()
        stored, _ = self._person.stored
        may_have_lanterns = start.terms.lantern_reach and stored and any(o.time is not None for o in stored.outcomes)
        has_help = start.you is not None and (start.entrants[start.you].team is not None or may_have_lanterns)
        if is_back and start.you is not None and (has_help or start.rules.items):
            self._earned |= self._everything  # Much may have been learnt while its reports went nowhere.
        self._you, self._rules, self._terms, self._entrants = start.you, start.rules, start.terms, start.entrants
        self._teammates, self._hints = {}, start.hints
        assert not start.exits or start.rules.mode != "hunt"
        if start.you is None:
            assert not start.known
            return
        self._stand(start.square)
        corner, cols, squares = start.known.corner, start.known.cols, start.known.squares
        told = {corner + at // cols * self._maze.cols + at % cols: state for at, state in enumerate(squares) if state}
        walls = [square for square, state in told.items() if state == KNOWN_WALL]
        self._check_squares(told.keys() - walls, walls, self._earned)

    def _stand(self, square):
        # A torch shines through doors and the holes that a drill has made, of which this knows nothing.
        through_walls = self._fog == "torch" and (self._rules.items or self._doors)
        self._square = square
        self._sight = (
            self._around(square, REACH["torch"]) if through_walls else could_see(self._maze, self._fog, square)
        )
        self._earned |= self._sight

    def _around(self, square, reach):
        return around(self._maze.rows, self._maze.cols, square, reach)

    def _bumped(self, moved):
        touched = {neighbour(moved.square, way, self._maze.rows, self._maze.cols) for way in range(4)}
        return touched if len(moved.walls) == 1 else set()

    def _team_sight(self, hinted=False):
        """A teammate's squares may come just before the step that showed them."""
        reach = max(REACH[self._rules.fog], REACH["flare"] * self._rules.items, 12 * hinted) + 1
        return self._within(self._teammates.values(), reach)

    def _within(self, squares, reach):
        """Round these squares, and round the other end of each portal that this takes in."""
        near = set().union(*(self._around(square, reach) for square in squares))
        portals = [fixture for fixture in self._fixtures.values() if fixture.kind == "portal"]
        while onward := [portal for portal in portals if portal.square in near]:
            portals = [portal for portal in portals if portal not in onward]
            near = near.union(*(self._around(portal.to, reach) for portal in onward))
        return near

    def _hint_reach(self):
        """What lies on a hint's way is told just before the hint."""
        is_due = self._you is not None and self._rules.hints == "steps" and self._person.hints_asked > self._hints
        return self._within([self._square], 12) if is_due else set()

    def _check_fixture(self, fixture):
        laid = self._fixtures[fixture.square]
        assert (fixture.kind, fixture.to) == (laid.kind, laid.to)
        assert fixture.points is None or fixture.is_on
        if fixture.kind not in PUBLIC and not self._may_see_all():
            assert fixture.square in self._earned | self._hint_reach()

    def _check_squares(self, floors, walls, allowed):
        assert {*floors, *walls} <= allowed
        assert all(self._maze.walls[square] for square in set(walls) - self._doors)
        assert self._rules.items or not any(self._maze.walls[square] for square in set(floors) - self._doors)
        self._earned.update(floors, walls)

    def _check_thing(self, thing):
        laid = {placed.square: placed.kind for placed in self._course.layout.things} | dict.fromkeys(
            self._exits, "flag"
        )
        if thing.kind == "sound":
            assert self._hunts
        elif thing.kind == "footprint":
            assert thing.square in self._sight
        else:
            if self._rules.mode == "treasure" and thing.square not in laid:  # It was spilt.
                assert thing.kind in ("", "coin", "gem")
                laid[thing.square] = thing.kind or self._spilt[thing.square]
                self._spilt[thing.square] = laid[thing.square]
            kind = laid[thing.square]
            assert thing.kind in ("", kind)
            public = kind in PUBLIC or (kind == "flag" and self._you is not None and not self._is_minotaur())
            # What was seen is told again after a drop, but a change is told only to those who can see it.
            seen = self._earned if thing.kind else self._sight
            assert public or self._may_see_all() or thing.square in seen or thing.square in self._team_sight()

    def _check_rival(self, rival):
        who = self._entrants[rival.racer]
        if self._has_teammates() and who.team == self._entrants[self._you].team:
            self._teammates[rival.racer] = rival.square
        elif rival.square is not None:
            assert self._may_see_all() or rival.square in self._sight or who.kind == "ghost"

    def _check_hint(self, hint):
        assert self._rules.hints != "off"
        assert self._terms.allowed is None or hint.hints <= self._terms.allowed
        assert (hint.maze is not None) == (self._rules.hints == "map")
        assert hint.maze or len(hint.way) <= self._terms.length
        square, self._hints = hint.square, hint.hints
        for way in b"" if hint.maze else hint.way:
            square += OFFSETS[way][0] * self._maze.cols + OFFSETS[way][1]
            if (fixture := self._fixtures.get(square)) and fixture.kind == "portal":
                square = fixture.to
            self._earned.add(square)

    def _has_teammates(self):
        return self._you is not None and self._entrants[self._you].team is not None

    def _is_minotaur(self):
        return self._first_square == self._course.layout.second_start

    def _may_see_all(self):
        if self._you is None:
            return self._rules.open_view or self._person.world.shown.get(self._person.session.place[1]) is self._course
        stored, _ = self._person.stored
        return stored and stored.outcomes[self._you].time is not None
