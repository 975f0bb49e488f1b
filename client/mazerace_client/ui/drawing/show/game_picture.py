"""A little scene that shows what a game is about."""

from mazerace.game.fixtures import GATE, PLATE, PORTAL, POST, SHIFTER
from mazerace.game.fog import SIGHTS
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL
from mazerace.game.things import BOX, COIN, FLAG, GEM, KEY
from mazerace.protocol.messages import AnyRules
from mazerace_client.ui.drawing.board.race_scenes import REACHES
from mazerace_client.ui.drawing.board.scene import ARROWS, LIT_POST, SHIFTED, SHUT_FLAG, Figure, Mark, Part, Scene
from mazerace_client.ui.drawing.board.scenery import scenery_for
from mazerace_client.ui.drawing.theme import COLOURS

# @ is a runner, 1 and 2 are rivals, M is the minotaur, and a comma is a trail. The other letters are below.
_GAMES = {
    "race": (
        ",,,,,#..1....",
        ".###,#.###.#.",
        "..2#,,@#..B#.",
        "##.#####.#.#.",
        ".........#..F",
    ),
    "keys": (
        ",,,,,#....K..",
        ".###,#.###.#.",
        "..1#,,@#..B#.",
        "##.#####.#.#.",
        "K.....K..#..f",
    ),
    "treasure": (
        "F,,,,#$.$.$..",
        ".###,#.###.#.",
        "$.$#,,@#..B#G",
        "##.#####.#.#.",
        "G...$.$.1#$..",
    ),
    "hunt": (
        "..M,,#....1..",
        ".###,#.###.#.",
        "...#,,@#..B#.",
        "##.#####.#.#.",
        "f........#..F",
    ),
}
# By row and column. These squares are the same in every game's picture.
_TWISTS = {
    "signposts": {(0, 6): Mark(POST), (4, 2): Mark(LIT_POST), (4, 4): Mark(ARROWS[2])},
    "portals": {(0, 6): Mark(PORTAL), (4, 4): Mark(PORTAL)},
    "gates": {(4, 4): Mark(PLATE), (4, 9): Mark(GATE)},
    "shifting": {(0, 5): Mark(SHIFTER), (4, 4): Mark(SHIFTED), (4, 9): Mark(SHIFTER)},
}
_THINGS = {"F": FLAG, "f": SHUT_FLAG, "K": KEY, "$": COIN, "G": GEM, "B": BOX}
_TILES = {"#": KNOWN_WALL, ",": TRAIL, "@": TRAIL}
_FIGURES = "@12M"


def game_scene(rules: AnyRules, race: int, slot: int = 0, colour: int = 0, you: str = "@", tag: str = "") -> Scene:
    """`race` is the number that the race has or will have. `you` is the letter of the viewer's own part."""
    mode, fog = str(rules.get("mode")), str(rules.get("fog"))
    rows = _GAMES.get(mode, _GAMES["race"])
    signs, cols = "".join(rows), len(rows[0])
    tiles, here = bytes(_TILES.get(sign, KNOWN_FLOOR) for sign in signs), signs.index(you)
    figures = []
    for square, sign in enumerate(signs):
        if sign in _FIGURES:
            part: Part = "minotaur" if sign == "M" else "person"
            after = 0 if sign == you else 1 + _FIGURES.index(sign) % 2
            own_slot, own_colour = (slot + after) % COLOURS, (colour + after) % COLOURS
            figures.append(Figure(square, square, own_slot, own_colour, part, sign == you, tag if sign == you else ""))
    twist = _TWISTS.get(str(rules.get("twist")), {})
    fixtures = {row * cols + col: mark for (row, col), mark in twist.items()}
    fog = fog if fog in SIGHTS else "easy"
    return Scene(
        rows=len(rows),
        cols=cols,
        tiles=tiles,
        focus=here,
        things={
            square: _THINGS[sign]
            for square, sign in enumerate(signs)
            if sign in _THINGS and square not in fixtures and (sign != "B" or rules.get("items") is True)
        },
        fixtures=fixtures,
        figures=figures,
        lit=SIGHTS[fog](here, len(rows), cols, lambda square: tiles[square] != KNOWN_WALL),
        reach=REACHES[fog],
        scenery=scenery_for(mode, race),
        is_lattice=True,
    )
