"""Round trips, and never a traceback. MAZERACE_FUZZ=50 runs fifty times as many examples."""

import json
import os
import struct
import zlib
from contextlib import suppress
from io import BytesIO

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import mazerace
from mazerace import BadMaze, Maze, formats
from mazerace.formats.picture import png
from mazerace.formats.picture.png_writer import COLOURS
from mazerace.formats.text import plain
from tests.shared.formats.drawing import draw as thin
from tests.shared.formats.drawing import saved, walled_maze
from tests.shared.formats.test_png import PICTURES
from tests.shared.formats.test_text_forms import SAMPLES, SPELLINGS
from tests.shared.formats.test_text_shapes import FORMS

SCALE = int(os.environ.get("MAZERACE_FUZZ", "1"))
pytestmark = pytest.mark.timeout(300 * SCALE)


def seeded(examples):
    return settings(
        max_examples=examples * SCALE, derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
    )


@st.composite
def mazes(draw, most_exits=3):
    rows, cols = draw(st.integers(1, 12)), draw(st.integers(1, 12))
    bits = draw(st.integers(0, 2 ** (rows * cols) - 1)) & draw(st.sampled_from([-1, 0x5BD6B5AD6 * 0x100000001**3]))
    walls = bytearray(bits >> square & 1 for square in range(rows * cols))
    start, *exits = draw(st.lists(st.integers(0, rows * cols - 1), min_size=2, max_size=1 + most_exits))
    for square in (start, *exits):
        walls[square] = 0
    return Maze(rows, cols, bytes(walls), divmod(start, cols), tuple(divmod(end, cols) for end in sorted({*exits})))


def digits(maze):
    return [list(maze.walls[at : at + maze.cols]) for at in range(0, len(maze.walls), maze.cols)]


def load(text, **flags):
    return mazerace.load(BytesIO(text.encode()), **flags)


@pytest.mark.parametrize(("write", "examples"), [(plain.write, 300), (png.write, 60)], ids=["text", "png"])
def test_what_is_written_loads_again(write, examples):
    @seeded(examples)
    @given(mazes(), st.sampled_from(["", "bfs", "dfs"]))
    def check(maze, method):
        route = mazerace.solve(maze, method) if method else []
        assert mazerace.load(BytesIO(write(maze, route))) == maze

    check()


@seeded(150)
@given(mazes(most_exits=1), st.randoms(use_true_random=True))
def test_numbers_load_with_any_line_breaks(maze, random):
    numbers = [maze.rows, maze.cols, *maze.walls, *maze.start, *maze.exits[0]]
    assert load("".join(f"{number}{random.choice(['  ', ' ', chr(10)])}" for number in numbers)) == maze


@seeded(150)
@given(mazes(), st.sampled_from([" ", ",", ", ", ";", "\t", "", "json"]), st.booleans())
def test_a_matrix_loads_with_any_separator(maze, separator, sized):
    if separator == "json":
        text = json.dumps(digits(maze))
    else:
        text = "\n".join(separator.join(map(str, row)) for row in digits(maze))
    if sized and maze.rows * maze.cols > 1:
        text = f"{maze.rows}x{maze.cols}\n{text}"
    elif len(maze.walls) == 7 and maze.walls.startswith(b"\1\1"):
        return  # These seven numbers are also a 1x1 maze in the numbers form.
    assert load(text, start=maze.start, exits=maze.exits) == maze


PIECES = [*"01#.*%█ SEXo+-|@,;\t\n\r[]{}\"'9x\x1b\x00é²٣\u202e", "\n\n", "1.0", "-1", "999999999999", "+--+", "```"]
FLAGS = st.fixed_dictionaries(
    {},
    optional={
        "wall": st.sampled_from(["#", "0", "1", " ", "S", "-|", "█é", "\n"]),
        "start": st.tuples(st.integers(-1, 4), st.integers(-1, 4)),
        "exits": st.lists(st.tuples(st.integers(-1, 4), st.integers(-1, 4)), max_size=2),
    },
)


@st.composite
def damaged(draw, samples, pieces):
    sample = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 5))):
        at = draw(st.integers(0, len(sample)))
        sample = sample[:at] + draw(pieces) + sample[at + draw(st.sampled_from([0, 1, 1, 2, 8, 999])) :]
    return sample


def assert_read_or_refused(data, flags):
    try:
        said = formats.read(BytesIO(data), **flags).assumed
    except BadMaze as error:
        said = [str(error)]
    assert all(sentence.isprintable() and sentence.endswith(".") for sentence in said), said


TEXTS = [
    *SPELLINGS.values(),
    *FORMS.values(),
    *list(SAMPLES.values()) * 3,
    "Maze of 1x2 squares, start 0,0, exit 0,0\nE.\n",
]


@seeded(700)
@given(damaged(TEXTS, st.sampled_from(["", *PIECES])), FLAGS)
def test_damaged_text_never_gives_a_traceback(text, flags):
    assert_read_or_refused(text.encode(), flags)


@seeded(300)
@given(st.lists(st.sampled_from(PIECES)).map(lambda pieces: "".join(pieces).encode()) | st.binary(), FLAGS)
def test_noise_never_gives_a_traceback(data, flags):
    assert_read_or_refused(data, flags)


def with_true_checksums(data):
    """So that damage gets past Pillow's first check."""
    data, at = bytearray(data), 8
    with suppress(struct.error):
        while True:
            end = at + 8 + struct.unpack_from(">I", data, at)[0]
            struct.pack_into(">I", data, end, zlib.crc32(data[at + 4 : end]))
            at = end + 4
    return bytes(data)


@seeded(200)
@given(damaged(list(PICTURES.values()), st.binary(max_size=2)))
def test_a_damaged_png_never_gives_a_traceback(data):
    assert_read_or_refused(with_true_checksums(data), {})


@seeded(100)
@given(
    damaged([saved(thin(walled_maze(3, 3, 1)), kind) for kind in ("JPEG", "GIF", "BMP", "WEBP")], st.binary(max_size=2))
)
def test_other_damaged_pictures_never_give_a_traceback(data):
    assert_read_or_refused(data, {})


@seeded(150)
@given(st.integers(1, 6), st.lists(st.integers(0, 11), min_size=6, max_size=36), st.sampled_from(["P", "RGB", "LA"]))
def test_any_picture_is_read_or_refused(width, indices, mode):
    image = Image.frombytes("P", (width, len(indices) // width), bytes(indices))
    image.putpalette(b"".join(map(bytes, [*COLOURS.values(), *[(0, 0, 0)] * 2, (255,) * 3, (255, 0, 0), (0, 0, 255)])))
    file = BytesIO()
    image.convert(mode).save(file, "PNG")
    assert_read_or_refused(file.getvalue(), {})
