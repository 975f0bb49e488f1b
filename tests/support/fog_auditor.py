"""What a viewer may be told, worked out apart from the server's own `Visibility`."""

import re
from functools import lru_cache

from mazerace.game.fog import TORCH_REACH
from mazerace.game.terrain import KNOWN_WALL
from mazerace.maze import OFFSETS, neighbour
from mazerace.protocol import messages as m

REACH = {"hard": 0, "medium": 1, "easy": 2, "torch": TORCH_REACH + 1, "off": 10**6, "flare": 7}
PUBLIC = ("key", "gem")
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
                self._check_squares(report.floors, report.walls, self._sight | known | self._team_sight(hinted))
            case m.Things():
                for thing in report.things:
                    self._check_thing(thing)
            case m.Rival():
                self._check_rival(report)
            case m.News():
                assert not re.search(r"\d", re.sub(r"\+\d$", "", report.text)), "the feed names no squares"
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
        if is_back and start.you is not None and (start.entrants[start.you].team is not None or start.rules.items):
            self._earned |= self._everything  # Much may have been learnt while its reports went nowhere.
        self._you, self._rules, self._terms, self._entrants = start.you, start.rules, start.terms, start.entrants
        self._teammates = {}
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
        # A torch shines through holes that a drill has made, of which this knows nothing.
        through_walls = self._fog == "torch" and self._rules.items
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
        return set().union(*(self._around(square, reach) for square in self._teammates.values()))

    def _check_squares(self, floors, walls, allowed):
        assert {*floors, *walls} <= allowed
        assert all(self._maze.walls[square] for square in walls)
        assert self._rules.items or not any(self._maze.walls[square] for square in floors)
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
        square = hint.square
        for way in b"" if hint.maze else hint.way:
            square += OFFSETS[way][0] * self._maze.cols + OFFSETS[way][1]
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
