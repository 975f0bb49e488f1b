import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wcwidth import wcswidth

import mazerace_client
from mazerace import generate
from mazerace.game.rules import MAX_RACERS
from mazerace.game.terrain import all_known
from mazerace.protocol import messages as m
from mazerace_client.ui.drawing.board import Camera, Scene, draw_board
from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.map_view import MapView
from mazerace_client.ui.drawing.standings import draw_standings_line
from mazerace_client.ui.drawing.styles import Styles
from mazerace_client.ui.drawing.theme import PALETTES, SYMBOLS, THING_TILES, Theme, Tile
from mazerace_client.ui.drawing.widgets import Column, draw_bar, draw_table
from tests.support.offline import World

PLAIN = Styles(Theme("plain", ascii=True))


def lines(canvas):
    return ["".join(cell.char for cell in row) for row in canvas.rows]


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("name", PALETTES)
def test_lit_remembered_and_unseen_differ_and_each_racer_has_its_own_glyph(name, ascii):
    theme = Theme(name, ascii)
    kinds = (Tile.UNSEEN, Tile.FLOOR, Tile.WALL, Tile.WALL_LIT, Tile.TRAIL, Tile.HINT, Tile.EXIT)
    assert len({theme.tiles[kind] for kind in kinds}) == len(kinds)
    assert len({theme.tiles[tile].text for tile in (*THING_TILES.values(), Tile.SHUT, Tile.HINT, Tile.TRAIL)}) >= 9
    others = {look.text for tile, look in theme.tiles.items() if tile < Tile.RIVAL}
    assert len({theme.tiles[Tile.RIVAL + slot].text for slot in range(MAX_RACERS)} - others) == MAX_RACERS
    assert all(wcswidth(look.text) == 2 and (look.text.isascii() or not ascii) for look in theme.tiles.values())


@pytest.mark.parametrize(("memory", "row"), [(True, "++. . ++. @<##: ++"), (False, "++: : :   @<##: ++")])
def test_without_memory_only_what_is_lit_shows(memory, row):
    canvas = Canvas(18, 3, PLAIN)
    tiles = bytes([Tile.TRAIL, Tile.TRAIL, Tile.WALL, Tile.TRAIL, Tile.TRAIL, Tile.WALL, Tile.UNSEEN])
    draw_board(canvas, canvas.area, Scene(1, 7, tiles, {4: Tile.YOU}, {3, 4, 5}, memory), Camera(), 4)
    assert lines(canvas)[1] == row


def test_every_symbol_in_the_screens_has_a_stand_in():
    client = Path(mazerace_client.__file__).parent
    source = "".join(path.read_text(encoding="utf-8") for path in (*client.glob("ui/**/*.py"), client / "wording.py"))
    assert {letter for letter in source if not letter.isascii()} == SYMBOLS.keys()
    assert all(wcswidth(symbol) == len(plain) == 1 and plain.isascii() for symbol, plain in SYMBOLS.items())


def test_the_camera_keeps_the_racer_in_view_and_seldom_moves():
    camera, scene, lefts = Camera(), Scene(5, 200, bytes(1000), {}), set()
    for col in range(200):
        camera.follow(scene, col, 7, 40)
        assert camera.left <= col - 1 and col + 1 < camera.left + 40
        lefts.add(camera.left)
    assert len(lefts) < 20


def test_a_shrunken_map_keeps_the_way_and_the_marks():
    tiles = all_known(bytes(90 * 90))
    tiles[90 * 45 : 90 * 46] = [Tile.HINT] * 90
    canvas = Canvas(12, 12, PLAIN)
    view = MapView()
    for _ in range(4):
        view.zoom()
    view.draw(canvas, canvas.area, Scene(90, 90, tiles, {90 * 90 - 1: Tile.EXIT}), 0)
    assert (lines(canvas)[6], lines(canvas)[10]) == ("#**********#", "#         E#")


def test_columns_line_up_with_wide_names():
    canvas = Canvas(20, 2, PLAIN)
    draw_table(
        canvas, canvas.area, (Column(), Column()), [[[(name, "")], [("|", "")]] for name in ("李小龙", "Zoe\u0308")]
    )
    assert [wcswidth(line.partition("|")[0]) for line in lines(canvas)] == [8, 8]


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 12), st.text("a 李\x1b\u202e\u0301\x9b🐭")), max_size=4))
def test_whatever_is_written_a_row_keeps_its_width_and_holds_no_controls(writes):
    canvas = Canvas(12, 1, PLAIN)
    for x, width, text in writes:
        canvas.write(Area(x, 0, min(width, 12 - x), 1), [[(text, "")]])
        assert all(canvas.width(part) <= max(width, 2) for part in canvas.wrap([(text, "")], max(width, 2)))
    (line,) = lines(canvas)
    assert wcswidth(line) == 12 and line.isprintable()


def test_a_map_too_large_to_fit_keeps_its_walls_and_can_be_panned():
    maze, view, shown = generate(101, seed=1), MapView(), []
    for _ in range(2):
        canvas = Canvas(40, 20, PLAIN)
        view.draw(canvas, canvas.area, Scene(101, 101, all_known(maze.walls), {}), 0)
        shown.append(lines(canvas))
        view.camera.pan(1, 0)
    assert shown[0][2][1:] == "".join(" #"[wall] for wall in maze.walls[101 : 101 + 39]) and shown[1][0] == shown[0][6]


def test_a_small_maze_in_a_large_window_is_drawn_larger():
    canvas = Canvas(40, 12, PLAIN)
    drawn = draw_board(canvas, canvas.area, Scene(3, 5, bytes(15), {}), Camera(), 0)
    assert (drawn.width, drawn.height) == (28, 10)


def test_no_trail_has_the_colour_of_the_shortest_way():
    for palette in (PALETTES["dark"], PALETTES["light"]):
        assert len({*palette.racers, palette.hint}) == 17


def test_standings_name_the_leader_and_those_next_to_you():
    world = World(seed=1, bots=MAX_RACERS - 1)
    (mei,) = world.start("Mei")
    mei.view.standings = [m.Standing("running", 0, (racer + 20) % MAX_RACERS + 1) for racer in range(MAX_RACERS)]
    canvas = Canvas(78, 1, PLAIN)
    draw_standings_line(canvas, canvas.area, mei.view)
    assert re.findall(r"(\d+)\w\w \S+ (\w+bot|you)", lines(canvas)[0]) == [
        ("1", "Gembot"),
        ("20", "Axebot"),
        ("21", "you"),
        ("22", "Pipbot"),
    ]


def test_a_bar_passes_over_what_does_not_fit_and_keeps_its_last_items():
    canvas = Canvas(22, 1, PLAIN)
    draw_bar(canvas, 0, [[(text, "")] for text in ("move", "a long way of saying run", "map", "hint", "quit")], 1)
    assert lines(canvas) == [" move   map   quit    "]


def test_arrow_keys_are_spelt_out_where_arrows_cannot_be_drawn():
    assert PLAIN.theme.spell("←↑↓→ move, ↑↓ choose") == "arrows move, up/down choose"


def test_a_right_to_left_name_that_is_cut_short_still_ends_with_its_mark():
    canvas = Canvas(18, 3, PLAIN)
    cells = canvas.fit(canvas.cells([("אברהם בן יצחק", PLAIN.normal)]), 6)
    assert len(cells) == 6 and cells[-1].char.endswith("\u200e")
