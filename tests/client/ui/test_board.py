"""Both painters, from scenes."""

from random import Random

import pytest
from wcwidth import wcswidth

from mazerace import generate
from mazerace.game.fog import SIGHTS
from mazerace.game.rules import DEFAULT, MAX_RACERS
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL, UNSEEN, all_known
from mazerace.game.things import FLAG
from mazerace_client.ui.drawing.board import sprite_art
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.board.camera import Camera
from mazerace_client.ui.drawing.board.map_view import MapView
from mazerace_client.ui.drawing.board.paints import LEVELS, Ground, paints_for
from mazerace_client.ui.drawing.board.scene import WAY, Figure, Scene
from mazerace_client.ui.drawing.board.scenery import SCENERIES
from mazerace_client.ui.drawing.board.tiles import looks_for
from mazerace_client.ui.drawing.canvas import Canvas
from mazerace_client.ui.drawing.colours import from_table, nearest_in_table
from mazerace_client.ui.drawing.race_panel import split
from mazerace_client.ui.drawing.styles import Styles
from mazerace_client.ui.drawing.theme import PALETTES, Theme

PLAIN, DARK = Styles(Theme("plain", ascii=True)), Styles(Theme("dark", full_colour=True))
COMMON_WINDOWS = [(80, 24), (80, 25), (100, 30), (120, 30), (120, 40), (132, 43), (170, 48), (200, 50), (240, 65)]


def you(square):
    return Figure(0, square, 0, 0, is_you=True)


def lines(canvas):
    return ["".join(cell.char for cell in row) for row in canvas.rows]


def drawn(scene, styles=DARK, window=(80, 24), size=None):
    canvas = Canvas(*window, styles)
    return canvas, Board().draw(canvas, canvas.area, scene, time=0, size=size)


def pixels(canvas, area):
    """The colour of each, by row and column."""
    colours = {}
    for y in range(area.height):
        for x, cell in enumerate(canvas.rows[area.y + y][area.x : area.x + area.width]):
            colours[2 * y, x] = cell.style.paper
            colours[2 * y + 1, x] = cell.style.ink if cell.char == "▄" else cell.style.paper
    return colours


def colours_of(*grounds, levels=range(LEVELS)):
    return {paints_for(DARK, "castle", False).colours[ground + level] for ground in grounds for level in levels}


def regions(places):
    """How many separate pieces these rows and columns make."""
    left, count = set(places), 0
    while left:
        count, edge = count + 1, [left.pop()]
        for y, x in edge:
            near = {(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)} & left
            left -= near
            edge += near
    return count


@pytest.mark.parametrize("racers", [1, 6, MAX_RACERS])
@pytest.mark.parametrize("window", COMMON_WINDOWS)
def test_the_board_takes_most_of_a_common_window_and_shows_the_whole_maze(window, racers):
    rows, cols = DEFAULT.size
    canvas, board, scene = Canvas(*window, DARK), Board(), Scene(rows, cols, bytes(rows * cols), is_lattice=True)
    area = canvas.area.trim(1, 1)
    if racers > 1:
        area, _ = split(area, canvas.area, board.painter(DARK.theme), scene, racers)
    placed = board.draw(canvas, area, scene, time=0)
    assert placed.area.width * placed.area.height >= 0.55 * window[0] * window[1]
    assert all(placed.area_of(square).overlaps(placed.area) for square in (0, rows * cols - 1))


@pytest.mark.parametrize("pitch", [2, 4, 5, 6, 7, 9, 12])
@pytest.mark.parametrize("is_lattice", [False, True])
def test_the_floor_joins_and_parts_the_same_places_as_the_maze(pitch, is_lattice):
    random, floor = Random(pitch), colours_of(Ground.FLOOR, Ground.PEBBLE, Ground.SHADOW)
    for _ in range(5):
        walls = bytes(random.random() < 0.45 for _ in range(7 * 9))
        canvas, placed = drawn(Scene(7, 9, all_known(walls), is_lattice=is_lattice), size=pitch, window=(70, 30))
        painted = [place for place, colour in pixels(canvas, placed.area).items() if colour in floor]
        assert regions(painted) == regions(divmod(square, 9) for square, wall in enumerate(walls) if not wall)


@pytest.mark.parametrize("styles", [DARK, PLAIN], ids=["pixels", "characters"])
@pytest.mark.parametrize("fog", ["hard", "medium", "easy", "torch"])
def test_without_memory_nothing_outside_the_light_changes_the_picture(styles, fog):
    tiles, random = all_known(generate(DEFAULT.size, seed=1).walls), Random(1)
    here = 8 * 37 + 18
    lit = SIGHTS[fog](here, 19, 37, lambda square: tiles[square] != KNOWN_WALL)
    other = bytes(tile if square in lit else random.randrange(4) for square, tile in enumerate(tiles))
    scene = Scene(19, 37, tiles, figures=[you(here)], lit=lit, reach=4, memory=False, is_lattice=True)
    assert drawn(scene, styles)[0].rows == drawn(scene._replace(tiles=other), styles)[0].rows
    assert drawn(scene, styles)[0].rows != drawn(scene._replace(memory=True), styles)[0].rows


def test_light_falls_off_and_stops_where_sight_does():
    scene = Scene(1, 31, bytes([KNOWN_FLOOR] * 25 + [UNSEEN] * 6), figures=[you(0)], lit=range(12), reach=10)
    canvas, placed = drawn(scene, size=4)
    row = [pixels(canvas, placed.area)[2, x] for x in range(5, placed.area.width - 2)]
    kinds = [colours_of(Ground.FLOOR, Ground.PEBBLE, levels=[level]) for level in reversed(range(LEVELS))]
    kinds.append(colours_of(Ground.DARK, Ground.DUST))
    order = [next(index for index, kind in enumerate(kinds) if colour in kind) for colour in row]
    assert order == sorted(order) and len(set(order)) >= LEVELS


@pytest.mark.parametrize("full_colour", [False, True])
@pytest.mark.parametrize("theme", ["dark", "light"])
def test_lit_remembered_and_unseen_differ_in_every_scenery(theme, full_colour):
    styles = Styles(Theme(theme, full_colour=full_colour))
    for scenery in SCENERIES:
        colours = paints_for(styles, scenery, False).colours
        shown = [
            colours[paint] for paint in (Ground.DARK, Ground.FLOOR, Ground.FLOOR + 1, Ground.WALL, Ground.WALL + 1)
        ]
        assert len({colour if full_colour else from_table(nearest_in_table(colour)) for colour in shown}) == 5, scenery


def test_every_little_picture_fits_the_corridor_that_it_is_for():
    things = [*sprite_art.THINGS.values(), sprite_art.UNKNOWN]
    pictures = [(side, picture) for art in things for side, picture in art.items()]
    pictures += [(side, view) for art in sprite_art.FIGURES.values() for side, views in art.items() for view in views]
    for side, picture in pictures:
        (width,) = {len(row) for row in picture.split()}
        assert max(width, len(picture.split())) <= side, picture


@pytest.mark.parametrize("styles", [DARK, PLAIN], ids=["pixels", "characters"])
def test_a_click_on_a_square_finds_that_square_wherever_the_view_has_scrolled_to(styles):
    random = Random(1)
    for _ in range(40):
        rows, cols = random.randrange(2, 90), random.randrange(2, 90)
        focus = random.randrange(rows * cols)
        window = random.randrange(40, 200), random.randrange(10, 50)
        _, placed = drawn(Scene(rows, cols, bytes(rows * cols), focus), styles, window)
        own = placed.area_of(focus)
        clicks = [(x, y) for x in range(own.x, own.x + own.width) for y in range(own.y, own.y + own.height)]
        assert all(placed.area.overlaps(own._replace(x=x, y=y, width=1, height=1)) for x, y in clicks)
        assert divmod(focus, cols) in {placed.position_at(*click) for click in clicks}


@pytest.mark.parametrize("ascii", [False, True])
@pytest.mark.parametrize("name", PALETTES)
def test_among_characters_each_racer_has_its_own_glyph(name, ascii):
    theme = Theme(name, ascii)
    looks = looks_for(theme)
    others = [*looks.ground.values(), *looks.things.values(), looks.footprints(0)]
    racers = [looks.figure(slot, 0, False, False) for slot in range(MAX_RACERS)]
    assert len({look.text for look in racers} - {theme.spell(look.text) for look in others}) == MAX_RACERS
    assert all(wcswidth(theme.spell(look.text)) == 2 for look in (*others, *racers))


@pytest.mark.parametrize(("memory", "row"), [(True, "++. . ++. @<##: ++"), (False, "++: : :   @<##: ++")])
def test_among_characters_the_fog_is_shading_and_the_cursor_is_on_the_racer(memory, row):
    tiles = bytes([TRAIL, TRAIL, KNOWN_WALL, TRAIL, TRAIL, KNOWN_WALL, UNSEEN])
    canvas, _ = drawn(Scene(1, 7, tiles, 4, figures=[you(4)], lit={3, 4, 5}, memory=memory), PLAIN, (18, 3))
    assert (lines(canvas)[1], canvas.cursor) == (row, (10, 1))


def test_the_camera_keeps_the_racer_in_view_and_seldom_moves():
    camera, lefts = Camera(), set()
    for col in range(200):
        camera.follow(Scene(5, 200, bytes(1000), focus=col), 7, 40)
        assert camera.left <= col - 1 and col + 1 < camera.left + 40
        lefts.add(camera.left)
    assert len(lefts) < 20


def test_a_shrunken_map_keeps_the_way_and_the_things():
    way = bytearray(90 * 90)
    way[90 * 45 : 90 * 46] = [WAY] * 90
    canvas, view = Canvas(12, 12, PLAIN), MapView()
    for _ in range(4):
        view.zoom()
    scene = Scene(90, 90, all_known(bytes(90 * 90)), things={90 * 90 - 1: FLAG}, tracks=[way])
    view.draw(canvas, canvas.area, scene, time=0)
    assert (lines(canvas)[6], lines(canvas)[10]) == ("#**********#", "#         E#")


def test_a_map_too_large_to_fit_keeps_its_walls_and_can_be_panned():
    maze, view, shown = generate(101, seed=1), MapView(), []
    for _ in range(2):
        canvas = Canvas(40, 20, PLAIN)
        view.draw(canvas, canvas.area, Scene(101, 101, all_known(maze.walls)), time=0)
        shown.append(lines(canvas))
        view.camera.pan(1, 0)
    assert shown[0][2][1:] == "".join(" #"[wall] for wall in maze.walls[101 : 101 + 39]) and shown[1][0] == shown[0][6]
