import re
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from wcwidth import wcswidth

import mazerace_client
from mazerace.game.rules import MAX_RACERS
from mazerace.protocol import messages as m
from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.standings import draw_standings_line, team_totals
from mazerace_client.ui.drawing.styles import Styles
from mazerace_client.ui.drawing.theme import SYMBOLS, Theme
from mazerace_client.ui.drawing.widgets import Column, draw_bar, draw_table
from tests.support.offline import World

PLAIN = Styles(Theme("plain", ascii=True))


def lines(canvas):
    return ["".join(cell.char for cell in row) for row in canvas.rows]


def test_every_symbol_in_the_screens_has_a_stand_in():
    client = Path(mazerace_client.__file__).parent
    source = "".join(path.read_text(encoding="utf-8") for path in (*client.glob("ui/**/*.py"), client / "wording.py"))
    assert {letter for letter in source if not letter.isascii()} == SYMBOLS.keys()
    assert all(wcswidth(symbol) == len(plain) == 1 and plain.isascii() for symbol, plain in SYMBOLS.items())


def test_columns_line_up_with_wide_names():
    canvas = Canvas(20, 2, PLAIN)
    draw_table(
        canvas,
        canvas.area,
        (Column(), Column()),
        [[[(name, PLAIN.normal)], [("|", PLAIN.normal)]] for name in ("李小龙", "Zoe\u0308")],
    )
    assert [wcswidth(line.partition("|")[0]) for line in lines(canvas)] == [8, 8]


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 12), st.text("a 李\x1b\u202e\u0301\x9b🐭")), max_size=4))
def test_whatever_is_written_a_row_keeps_its_width_and_holds_no_controls(writes):
    canvas = Canvas(12, 1, PLAIN)
    for x, width, text in writes:
        canvas.write(Area(x, 0, min(width, 12 - x), 1), [[(text, PLAIN.normal)]])
        assert all(canvas.width(part) <= max(width, 2) for part in canvas.wrap([(text, PLAIN.normal)], max(width, 2)))
    (line,) = lines(canvas)
    assert wcswidth(line) == 12 and line.isprintable()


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
    draw_bar(
        canvas, 0, [[(text, PLAIN.normal)] for text in ("move", "a long way of saying run", "map", "hint", "quit")], 1
    )
    assert lines(canvas) == [" move   map   quit    "]


def test_arrow_keys_are_spelt_out_where_arrows_cannot_be_drawn():
    assert PLAIN.theme.spell("←↑↓→ move, ↑↓ choose") == "arrows move, up/down choose"


def test_a_right_to_left_name_that_is_cut_short_still_ends_with_its_mark():
    canvas = Canvas(18, 3, PLAIN)
    cells = canvas.fit(canvas.cells([("אברהם בן יצחק", PLAIN.normal)]), 6)
    assert len(cells) == 6 and cells[-1].char.endswith("\u200e")


def test_teams_have_live_totals_in_their_own_colours():
    (mei,) = World(seed=1, bots=3, teams=2).start("Mei")
    teams = [who.team for who in mei.view.entrants]
    places = {0: iter((3, 4)), 1: iter((1, 2))}
    mei.view.standings = [m.Standing("running", 0, next(places[team])) for team in teams]
    canvas = Canvas(78, 1, Styles(Theme("dark")))
    shown = [(text, style.ink) for ((text, style),) in team_totals(canvas, mei.view)]
    assert shown == [(" B 5 ", canvas.theme.colour(1)), (" A 1 ", canvas.theme.colour(0))]
