"""What a room starts with, and whether rules and a maze suit each other."""

from msgspec import Struct, field

from mazerace.bots.ghost import Run
from mazerace.errors import BadInput, Refusal
from mazerace.game.course import MazeSource
from mazerace.game.modes import check_rules
from mazerace.game.rules import DEFAULT, Rules


class Setup(Struct, frozen=True):
    """A room for playing `alone` also lets in this many `programs` to race against."""

    rules: Rules = DEFAULT
    source: MazeSource = field(default_factory=MazeSource)
    alone: bool = False
    listed: bool = True
    ghost: Run | None = None
    programs: int = 0
    level: str = ""  # Of the tour. Its bots run the same way each time.
    for_a_class: bool = False  # While the owner watches, only they start a match.


def size_of(source: MazeSource, rules: Rules) -> tuple[int, int]:
    return (source.maze.rows, source.maze.cols) if source.maze else rules.size


def require_sense(rules: Rules, source: MazeSource) -> None:
    """Raises Refusal."""
    try:
        check_rules(rules, source.maze)
    except BadInput as error:
        raise Refusal("bad rules", str(error)) from error
