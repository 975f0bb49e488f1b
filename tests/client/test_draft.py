from hypothesis import given, settings
from hypothesis import strategies as st

from mazerace.maze import OPEN, WALL
from mazerace_client.draft import Draft, blank

PLACES = st.tuples(st.integers(0, 8), st.integers(0, 8))
CHANGES = st.tuples(st.sampled_from(["wall", "floor", "move_start", "move_exit", "add_exit", "resize"]), PLACES)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(CHANGES, max_size=25))
def test_every_change_leaves_a_maze_and_can_be_undone_and_redone(changes):
    draft = Draft(blank(5, 5))
    history = [draft.maze]
    for change, (row, col) in changes:
        place = row % draft.maze.rows, col % draft.maze.cols
        if change == "resize":
            draft.resize(5 + row, 5 + col)
        elif change in ("wall", "floor"):
            draft.end_stroke()
            draft.paint([draft.maze.square(place)], WALL if change == "wall" else OPEN)
        else:
            getattr(draft, change)(place)
        assert draft.maze.start not in draft.maze.exits
        history += [draft.maze] * (draft.maze != history[-1])
    for maze in reversed(history):
        assert draft.maze == maze
        draft.undo()
    assert not draft.is_unsaved
    for maze in history:
        assert draft.maze == maze
        draft.redo()


def test_a_stroke_is_undone_as_one_and_spares_the_ends():
    draft = Draft(blank(5, 5))
    for square in range(5):
        draft.paint([square], WALL)
    assert draft.as_text().split()[0] == "S####"
    draft.undo()
    assert draft.maze == blank(5, 5)
