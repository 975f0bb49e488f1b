"""However little of a frame is written, a terminal ends up showing all of it, and a slow one is not buried."""

from itertools import count
from random import Random

import pyte
import pytest
from prompt_toolkit.data_structures import Size
from prompt_toolkit.output import ColorDepth

from mazerace_client.ui.app.backlog import ANSWER, QUESTION
from mazerace_client.ui.app.colour_depth import colour_depth
from mazerace_client.ui.drawing.canvas import Canvas
from mazerace_client.ui.drawing.changes import as_escapes
from mazerace_client.ui.drawing.styles import Styles
from mazerace_client.ui.drawing.theme import Theme
from tests.support.online import eventually
from tests.support.piped_app import piped_app

WIDTH, HEIGHT = 30, 4
TEXTS = (" ", "   ", " " * WIDTH, "a", "▄▄", "step 12", "x" * 20, "迷宫")
FRAME_END = "\x1b[?2026l"


def as_pyte_names(colour):
    return "default" if colour is None else f"{colour:06x}"


@pytest.mark.parametrize("theme", ["dark", "plain"])
@pytest.mark.parametrize("seed", range(3))
def test_the_terminal_shows_each_frame_whole(theme, seed):
    random, styles = Random(seed), Styles(Theme(theme, full_colour=True))
    looks = [styles.normal, styles.chosen, styles.strong, styles.style(0x123456, 0x000000)]
    before, stream = None, pyte.Stream(terminal := pyte.Screen(WIDTH, HEIGHT))
    stream.feed("\x1b[?7l")
    for _ in range(100):
        canvas = Canvas(WIDTH, HEIGHT, styles)
        canvas.rows = [row.copy() for row in (before or canvas).rows]
        for _ in range(random.randrange(4)):
            cells = styles.cells(random.choice(TEXTS), random.choice(looks))
            canvas.put(random.randrange(WIDTH - len(cells) + 1), random.randrange(HEIGHT), cells)
        stream.feed(as_escapes(before, canvas))
        before = canvas
        for y, row in enumerate(canvas.rows):
            for x, cell in enumerate(row):
                shown, style = terminal.buffer[y][x], cell.style
                assert (shown.data, shown.reverse, shown.bg) == (cell.char, style.reverse, as_pyte_names(style.paper))
                assert cell.char == " " or (shown.fg, shown.bold) == (as_pyte_names(style.ink), style.bold)
    assert as_escapes(canvas, canvas) == ""


@pytest.mark.parametrize(
    ("term", "environment", "depth"),
    [
        ("xterm-256color", {}, ColorDepth.DEPTH_8_BIT),
        ("xterm-256color", {"COLORTERM": "truecolor"}, ColorDepth.DEPTH_24_BIT),
        ("xterm-kitty", {}, ColorDepth.DEPTH_24_BIT),
        ("screen-256color", {"COLORTERM": "truecolor", "STY": "1.pts"}, ColorDepth.DEPTH_8_BIT),
        ("xterm-kitty", {"NO_COLOR": "1"}, ColorDepth.DEPTH_1_BIT),
    ],
)
def test_full_colour_is_used_only_where_the_terminal_has_it(term, environment, depth):
    assert colour_depth(term, environment) is depth


class Busy:
    """Every frame differs from the last all over."""

    see_through = holds_mouse = closed = shares_a_server = False
    takes_keys = True

    def __init__(self):
        self.keys, self._frames = [], count()

    def draw(self, canvas):
        line = [("ab"[next(self._frames) % 2] * canvas.area.width, canvas.styles.normal)]
        canvas.write(canvas.area, [[(f"{len(self.keys)} keys", canvas.styles.normal)], *[line] * canvas.area.height])

    def is_cancelled_by(self, key):
        return False

    def strike(self, stroke):
        self.keys.append(stroke.key)
        return True

    def release(self, key):
        pass


@pytest.fixture
async def game(monkeypatch):
    monkeypatch.setattr("mazerace_client.ui.app.frame_timer._ANSWER_WITHIN", 3600)
    async with piped_app(Busy(), Size(rows=50, columns=200), first_written=QUESTION) as app:
        yield app


async def press(game, sent):
    taken = len(game.screens[0].keys)
    game.send(sent)
    await eventually(lambda: len(game.screens[0].keys) > taken)


async def test_frames_are_skipped_while_the_terminal_is_behind_and_keys_do_not_wait(game):
    await press(game, ANSWER + "a")
    await eventually(lambda: game.written().count(FRAME_END) == 2)
    for key in "bcdef":
        await press(game, key)
    assert game.written().count(FRAME_END) == 2
    game.send(ANSWER)
    await eventually(lambda: game.written().count(FRAME_END) == 3)
    assert "\x1b[1;1H\x1b[0m6" in game.written()


async def test_a_terminal_that_does_not_answer_gets_every_frame_and_is_asked_once(game):
    for frames, key in enumerate("abc", 2):
        await press(game, key)
        await eventually(lambda frames=frames: game.written().count(FRAME_END) == frames)
    assert game.written().count(QUESTION) == 1


@pytest.mark.parametrize(("sent", "rings"), [("\x1b[Oa", True), ("\x1b[O\x1b[Ia", False), ("a", False), ("", True)])
async def test_the_bell_rings_for_someone_who_may_be_in_another_window(game, sent, rings):
    if sent:
        await press(game, sent)
    game.call_player()
    assert ("\x07" in game.written()) is rings
