"""What a viewer may be told, worked out apart from the server's own gate."""

from mazerace.game.fog import TORCH_REACH
from mazerace.game.known_map import KNOWN_FLOOR, KNOWN_WALL, TRAIL
from mazerace.maze import OFFSETS, neighbour
from mazerace.protocol import messages as m

REACH = {"hard": 0, "medium": 1, "easy": 2, "torch": TORCH_REACH + 1, "off": 10**6}
HARMLESS = (m.Welcome, m.Refused, m.Outside, m.RoomState, m.RoomList, m.Chat, m.Clock, m.Standings, m.RecordsPage)


def could_see(maze, fog, here):
    """Within reach, and for a torch also joined to `here` by open squares."""
    row, col = maze.position(here)

    def near(square):
        other_row, other_col = maze.position(square)
        return max(abs(other_row - row), abs(other_col - col)) <= REACH[fog]

    if fog != "torch":
        return set(filter(near, range(len(maze.walls))))
    floors = [here]
    for square in floors:
        steps = (neighbour(square, way, maze.rows, maze.cols) for way in range(4))
        floors += [to for to in steps if to is not None and to not in floors and near(to) and not maze.walls[to]]
    around = {(r + i, c + j) for r, c in map(maze.position, floors) for i in (-1, 0, 1) for j in (-1, 0, 1)}
    return {maze.square((r, c)) for r, c in around if 0 <= r < maze.rows and 0 <= c < maze.cols}


class Auditor:
    """Checks each report to one person as it is sent. `round_of()` gives the round that they are in."""

    def __init__(self, round_of):
        self._round_of = round_of
        self._round = None
        self.checked = 0

    def __call__(self, report):
        if isinstance(report, HARMLESS):
            return
        self.checked += 1
        if isinstance(report, m.Start):
            self._begin(report)
        race, maze = self._round.race, self._round.race.course.maze
        match report:
            case m.Start():
                told = {square: state for square, state in enumerate(report.known) if state}
                assert told.keys() <= self._earned
                assert all((state == KNOWN_WALL) == maze.walls[square] for square, state in told.items())
                assert set(told.values()) <= {KNOWN_FLOOR, KNOWN_WALL, TRAIL}
            case m.Moved():
                self._stand(report.square)
                touched = {neighbour(report.square, way, maze.rows, maze.cols) for way in range(4)}
                bumped = set(report.walls) & touched if len(report.walls) == 1 else set()
                assert {*report.floors, *report.walls} <= self._sight | bumped
                assert not any(maze.walls[square] for square in (report.square, *report.floors))
                assert all(maze.walls[square] for square in report.walls)
                self._earned |= bumped
            case m.Rival():
                assert report.square is None or self._may_see_all() or report.square in self._sight
            case m.Hinted():
                assert self._rules.hints != "off"
                assert race.terms.allowed is None or report.hints <= race.terms.allowed
                assert (report.maze is not None) == (self._rules.hints == "map")
                assert report.maze or len(report.way) <= race.terms.length
                square = report.square
                for way in b"" if report.maze else report.way:
                    square += OFFSETS[way][0] * maze.cols + OFFSETS[way][1]
                    self._earned.add(square)
            case m.Opened():
                assert self._may_see_all()
            case m.Finished():
                assert race.racers[self._you].time == report.time
            case m.Results() | m.ReplayFile():
                assert race.over
            case _:
                raise AssertionError(f"nobody has decided what {type(report).__name__} may hold")

    def _begin(self, start):
        if self._round_of() is not self._round or start.you is None:
            self._round, self._earned, self._sight = self._round_of(), set(), set()
        self._you, self._rules = start.you, start.rules
        if start.you is not None:
            self._stand(start.square)

    def _stand(self, square):
        self._sight = could_see(self._round.race.course.maze, self._rules.fog, square)
        self._earned |= self._sight

    def _may_see_all(self):
        if self._you is None:
            return self._rules.open_view
        return self._round.race.racers[self._you].time is not None
