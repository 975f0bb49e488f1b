"""What a viewer may be told, worked out apart from the server's own `Visibility`."""

from mazerace.game.fog import TORCH_REACH
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL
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
    """Checks each report to one person as it is sent, against the true maze and what has been stored."""

    def __init__(self, person):
        self._person = person
        self._course = None
        self.checked = 0

    def __call__(self, report):
        if isinstance(report, HARMLESS):
            return
        self.checked += 1
        if isinstance(report, m.Start):
            self._begin(report)
        maze, (stored, over) = self._course.maze, self._person.stored
        match report:
            case m.Start() if report.known:
                corner, cols, squares = report.known.corner, report.known.cols, report.known.squares
                told = {corner + at // cols * maze.cols + at % cols: state for at, state in enumerate(squares) if state}
                assert told.keys() <= self._earned
                assert all((state == KNOWN_WALL) == maze.walls[square] for square, state in told.items())
                assert set(told.values()) <= {KNOWN_FLOOR, KNOWN_WALL, TRAIL}
            case m.Start():
                assert report.you is None
            case m.NoFog():
                assert self._rules.fog == "off" and self._you is not None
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
                assert self._terms.allowed is None or report.hints <= self._terms.allowed
                assert (report.maze is not None) == (self._rules.hints == "map")
                assert report.maze or len(report.way) <= self._terms.length
                square = report.square
                for way in b"" if report.maze else report.way:
                    square += OFFSETS[way][0] * maze.cols + OFFSETS[way][1]
                    self._earned.add(square)
            case m.Opened():
                assert self._may_see_all()
            case m.Finished():
                assert stored.outcomes[self._you].time == report.time
            case m.Results() | m.ReplayFile():
                assert over
            case _:
                raise AssertionError(f"nobody has decided what {type(report).__name__} may hold")

    def _begin(self, start):
        if self._person.course is not self._course or start.you is None:
            self._course, self._earned, self._sight = self._person.course, set(), set()
        self._you, self._rules, self._terms = start.you, start.rules, start.terms
        if start.you is not None:
            self._stand(start.square)

    def _stand(self, square):
        self._sight = could_see(self._course.maze, self._rules.fog, square)
        self._earned |= self._sight

    def _may_see_all(self):
        if self._you is None:
            return self._rules.open_view
        stored, _ = self._person.stored
        return stored and stored.outcomes[self._you].time is not None
