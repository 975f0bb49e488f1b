"""However little of a frame is written, a terminal ends up showing all of it."""

from io import StringIO
from random import Random

import pyte
import pytest
from prompt_toolkit.application import Application
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import DummyInput
from prompt_toolkit.layout import Layout
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from mazerace_client.ui.app.frames import Frames
from mazerace_client.ui.drawing.canvas import Canvas
from mazerace_client.ui.drawing.styles import Styles
from mazerace_client.ui.drawing.theme import Theme

WIDTH, HEIGHT = 30, 4
TEXTS = (" ", "   ", " " * WIDTH, "a", "██", "step 12", "x" * 20, "迷宫")


@pytest.mark.parametrize("theme", ["dark", "plain"])
@pytest.mark.parametrize("seed", range(3))
async def test_the_terminal_shows_each_frame_whole(theme, seed):
    random, styles, written = Random(seed), Styles(Theme(theme)), StringIO()
    canvas, stream = Canvas(WIDTH, HEIGHT, styles), pyte.Stream(terminal := pyte.Screen(WIDTH, HEIGHT))
    frames = Frames(lambda *_: [row.copy() for row in canvas.rows], lambda: app.renderer.last_rendered_screen, True)
    output = Vt100_Output(written, lambda: Size(HEIGHT, WIDTH), default_color_depth=ColorDepth.DEPTH_8_BIT)
    app = Application(Layout(frames), full_screen=True, input=DummyInput(), output=output)
    for _ in range(100):
        for _ in range(random.randrange(4)):
            cells = styles.cells(random.choice(TEXTS), random.choice([styles.normal, styles.chosen]))
            canvas.put(random.randrange(WIDTH - len(cells) + 1), random.randrange(HEIGHT), cells)
        sent = written.tell()
        app.renderer.render(app, app.layout)
        stream.feed(written.getvalue()[sent:])
        shown = [[terminal.buffer[y][x] for x in range(WIDTH)] for y in range(HEIGHT)]
        assert [[(cell.data, cell.reverse) for cell in row] for row in shown] == [
            [(cell.char, cell.style == styles.chosen) for cell in row] for row in canvas.rows
        ]
