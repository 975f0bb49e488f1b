"""Large letters, for the title, the countdown and the finish."""

from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.styles import Style

_SHAPES = {
    "A": ".##. #..# #### #..# #..#",
    "C": ".### #... #... #... .###",
    "D": "###. #..# #..# #..# ###.",
    "E": "#### #... ###. #... ####",
    "G": ".### #... #.## #..# .###",
    "H": "#..# #..# #### #..# #..#",
    " ": ".. .. .. .. ..",
    "K": "#..# #.#. ##.. #.#. #..#",
    "N": "#..# ##.# #.## #..# #..#",
    "T": "### .#. .#. .#. .#.",
    "U": "#..# #..# #..# #..# .##.",
    "Y": "#.# #.# .#. .#. .#.",
    "M": "#...# ##.## #.#.# #...# #...#",
    "O": ".##. #..# #..# #..# .##.",
    "P": "###. #..# ###. #... #...",
    "R": "###. #..# ###. #.#. #..#",
    "S": ".### #... .##. ...# ###.",
    "Z": "#### ...# .##. #... ####",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# ..# ..#",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "0": "### #.# #.# #.# ###",
    ".": ". . . . #",
    ":": ". # . # .",
}
_HALVES = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}


def dots_of(word: str) -> list[str]:
    """Five rows, with # for a dot that is drawn."""
    return [".".join(rows) for rows in zip(*(_SHAPES[letter].split() for letter in word), strict=True)]


def draw_title(canvas: Canvas, area: Area, word: str, style: Style) -> None:
    """Three lines high, or plain spaced letters where half blocks, a shape or room are lacking."""
    dots = dots_of(word) if set(word) <= _SHAPES.keys() else []
    if not dots or not canvas.theme.shows("▀▄█") or area.height < 3 or area.width < len(dots[0]):
        lines = [" ".join(word) if 2 * len(word) <= area.width else word]
    else:
        pairs = zip(dots[::2], [*dots[1::2], "." * len(dots[0])], strict=True)
        lines = ["".join(_HALVES[a + b] for a, b in zip(upper, lower, strict=True)) for upper, lower in pairs]
    canvas.write(area.middle(area.width, len(lines)), [[(line, style)] for line in lines], 0.5)


def draw_sign(canvas: Canvas, area: Area, word: str, style: Style) -> None:
    """Large letters over whatever is there, which shows between their strokes."""
    dots, times = dots_of(word), 2 if area.height >= 24 else 1
    patch = area.middle(2 * times * len(dots[0]), times * len(dots))
    if not canvas.theme.has_pixels:  # Among other characters they could not be read.
        canvas.fill(area.middle(patch.width + 4, patch.height + 2), canvas.styles.normal)
    block = canvas.styles.cells("██" * times, style._replace(paper=style.ink))
    for y in range(patch.height):
        for x, dot in enumerate(dots[y // times]):
            if dot == "#":
                canvas.put(patch.x + 2 * times * x, patch.y + y, block)


def draw_largest(canvas: Canvas, area: Area, word: str, style: Style) -> None:
    """As large as there is room for, to be read from the back of a room."""
    dots = dots_of(word) if set(word) <= _SHAPES.keys() else []
    wide = min(area.width // len(dots[0]), 2 * (area.height // len(dots)), 4) if dots else 0
    if not wide:
        draw_title(canvas, area, word, style)
        return
    lines = [row.replace(".", " " * wide).replace("#", "█" * wide) for row in dots for _ in range(max(wide // 2, 1))]
    canvas.write(area.middle(area.width, len(lines)), [[(line, style)] for line in lines], 0.5)
