"""The yardstick for painting: prompt_toolkit's FormattedTextControl shows the next frame of a file at each key."""

import json
import sys
from pathlib import Path

from prompt_toolkit import Application
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.output import ColorDepth


def main(path):
    frames = [list(map(tuple, frame)) for frame in json.loads(Path(path).read_text())]
    keys = KeyBindings()
    keys.add("n")(lambda event: frames.pop(0))
    layout = Layout(Window(FormattedTextControl(lambda: frames[0], show_cursor=False)))
    depth = ColorDepth.DEPTH_24_BIT
    Application(layout, key_bindings=keys, full_screen=True, color_depth=depth, max_render_postpone_time=None).run()


if __name__ == "__main__":
    main(sys.argv[1])
