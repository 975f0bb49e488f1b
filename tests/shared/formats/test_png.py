import struct
from io import BytesIO

import pytest
from PIL import Image, ImageDraw, ImageOps

import mazerace
from mazerace import BadMaze, formats
from mazerace.formats.picture import png
from mazerace.formats.text import plain
from tests.shared.formats.drawing import saved

MAZE = """\
#S#######
#...#...#
###.#.#.#
#...#.#.#
#.###.#.#
#.....#.#
#######E#
"""
ROUTE = [(1, 0), (1, 1), (3, 1), (3, 3), (1, 3), (1, 5), (5, 5), (5, 1), (7, 1), (7, 6)]  # Its corners, as x, y.


def picture(scale=1, wall="black", floor="white", mode="RGB", maze=MAZE):
    rows = maze.split()
    image = Image.new(mode, (len(rows[0]), len(rows)), floor)
    ImageDraw.Draw(image).point(
        [(x, y) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign == "#"], wall
    )
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


def with_route(colour, width):
    image = picture(9)
    ImageDraw.Draw(image).line([(9 * x + 4, 9 * y + 4) for x, y in ROUTE], colour, width)
    return image


def thin_walled():
    image, edges = picture(), [2, 14] * 5
    spread = [index for index, pixels in enumerate(edges) for _ in range(pixels)]
    thin = Image.new("RGB", (spread.index(image.width), spread.index(image.height)))
    thin.putdata([image.getpixel((spread[x], spread[y])) for y in range(thin.height) for x in range(thin.width)])
    return thin


def load(data, **flags):
    return mazerace.load(BytesIO(data), **flags)


PICTURES = {
    "a pixel a square": saved(picture()),
    "scaled": saved(picture(7)),
    "one bit": saved(picture(2, mode="1")),
    "grey": saved(picture(3, 40, 220, "L")),
    "sixteen bits": saved(picture(1, 9000, 60000, "I").convert("I;16")),
    "palette": saved(picture(3).quantize(2)),
    "blue walls": saved(picture(3, "blue", "ivory")),
    "clear floor": saved(picture(3, "black", (0, 0, 0, 0), "RGBA")),
    "clear grey floor": saved(picture(3, (0, 255), (0, 0), "LA")),
    "clear colour": saved(picture(3, 10, 0, "L"), transparency=0),
    "margin of whole squares": saved(ImageOps.expand(picture(5), 10, "white")),
    "uneven margin": saved(ImageOps.expand(picture(5), (3, 7, 0, 1), "white")),
    "scaled by a fraction": saved(picture().resize((68, 53), Image.Resampling.NEAREST)),
    "soft edges": saved(picture(3).resize((90, 70), Image.Resampling.BICUBIC)),
    "thin walls": saved(thin_walled()),
    "thin red route": saved(with_route("red", 3)),
    "thin blue route": saved(with_route("blue", 1)),
}


@pytest.mark.parametrize("data", PICTURES.values(), ids=PICTURES)
def test_every_picture_is_the_same_maze(data):
    assert plain.write(load(data)).decode() == MAZE


def test_a_room_with_few_obstacles_is_not_taken_for_a_line_drawing():
    maze = (
        "#" * 30
        + "\n#S"
        + ".#" * 4
        + "." * 19
        + "#\n"
        + ("#" + "." * 28 + "#\n") * 3
        + "#"
        + "." * 27
        + "E#\n"
        + "#" * 30
    )
    assert plain.write(load(saved(picture(maze=maze)))).decode().split() == maze.split()


def test_open_squares_along_the_edge_are_no_margin():
    maze = "S...\n.##.\n..#E\n"
    assert plain.write(load(saved(picture(4, maze=maze)))).decode() == maze


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (saved(picture(9))[:80], "damaged"),
        (saved(picture(wall="white")), "one colour"),
        (saved(with_route("black", 1)), "does not fit"),
        (saved(ImageOps.expand(picture(maze="##.\n...\n#.#"), 1, "white")), "margin"),
        (saved(ImageOps.expand(picture(2, maze=".....\n.###.\n.#...\n.#.#.\n.#.#."), 4, "white")), "margin"),
        (saved(ImageOps.expand(picture(5, maze=".....\n.####\n.....\n.####\n....."), 10, "white")), "margin"),
        (saved(Image.frombytes("1", (4002, 1), b"\x55" * 501)), "4001"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubtful_picture_is_refused(data, words):
    with pytest.raises(BadMaze, match=words):
        load(data)


def test_colours_that_may_be_marks_need_flags():
    image = picture()
    image.putpixel((5, 3), (0, 255, 0))
    with pytest.raises(BadMaze, match=r"3,5.*--start"):
        load(saved(image))
    assert load(saved(image), start=(3, 5), exits=[(0, 1)]).walls == load(saved(picture())).walls


def test_a_huge_picture_is_refused_by_its_header():
    data = saved(picture())
    with pytest.raises(BadMaze, match="100000 by 100000 pixels"):
        load(data[:16] + struct.pack(">II", 100_000, 100_000) + data[24:])


def test_a_page_loads_again_after_an_editor_saves_it_in_full_colour():
    maze = mazerace.generate(seed=1)
    page = Image.open(BytesIO(png.write(maze, mazerace.solve(maze))))
    assert formats.read(BytesIO(saved(page.convert("RGBA")))) == (maze, ())


def test_a_page_fits_a_sheet_of_paper():
    page = Image.open(BytesIO(png.write(mazerace.generate(seed=1))))
    assert page.width / page.info["dpi"][0] == pytest.approx(7.5, abs=0.01)


@pytest.mark.parametrize(("kind", "count"), [(b"iCCP", 101), (b"zTXt", 101), (b"iTXt", 101), (b"abCd", 100_000)])
def test_a_small_picture_with_a_great_many_chunks_is_refused_unread(kind, count):
    picture().save(file := BytesIO(), "PNG")
    chunk = struct.pack(">I4sI", 0, kind, 0)
    with pytest.raises(BadMaze, match="over 100,000 chunks, or over 100 colour profiles"):
        mazerace.load(BytesIO(file.getvalue()[:33] + chunk * count + file.getvalue()[33:]))
