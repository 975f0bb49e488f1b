"""The little pictures. Each is rows of paints' letters, with a dot where the floor shows through.

A picture is kept by the width of corridor that it needs, and the largest that fits is used. A figure is drawn three
times, facing down, right and up, and its last row is its feet.
"""

from mazerace.game.fixtures import GATE, PLATE, PORTAL, POST, SHIFTER
from mazerace.game.things import BOX, COIN, FLAG, FOOTPRINT, GEM, KEY, SOUND
from mazerace_client.ui.drawing.board.scene import (
    ARROWS,
    BUMP,
    CURSOR,
    CURSOR_ON_WALL,
    HINT,
    LIT_POST,
    OPEN_GATE,
    OPENING,
    SHIFTED,
    SHUT_FLAG,
    SHUTTING,
    START,
)


def _stripes(letter: str, side: int) -> str:
    period = 2 if side < 4 else 4
    rows = ("".join(letter if (x + y) % period < period // 2 else "k" for x in range(side)) for y in range(side))
    return " ".join(rows)


def _frame(letter: str, side: int) -> str:
    return " ".join([letter * side, *[letter + "." * (side - 2) + letter] * (side - 2), letter * side])


def _corners(letter: str, side: int) -> str:
    edge = letter + "." * (side - 2) + letter
    return " ".join([edge, *["." * side] * (side - 2), edge])


# fmt: off
FIGURES: dict[str, dict[int, tuple[str, str, str]]] = {
    "person": {
        1: ("b", "b", "b"),
        3: ("lll wbw b.b", "lll bbw b.b", "wlw bbb b.b"),
        4: (".ll. wbbw bbbb d..d", ".ll. bwbw bbbb d..d", "wllw bbbb bbbb d..d"),
        5: (".lll. bwbwb bkbkb bbbbb .d.d.", ".lll. bbwbw bbkbk bbbbb .d.d.", ".lll. bkbkb bwbwb bbbbb .d.d."),
        7: ("..lll.. .lbbbb. bwwbwwb bwkbkwb bbbbbbb .bbbbb. .dd.dd.",
            "..lll.. .lbbbb. bwwbwwb bwkbwkb bbbbbbb .bbbbb. .dd.dd.",
            "..lll.. .wkbkw. bwwbwwb bbbbbbb bbbbbbb .bbbbb. .dd.dd."),
    },
    "bot": {
        1: ("b", "b", "b"),
        3: ("bbb bkb d.d", "bbb bkc d.d", "bcb bbb d.d"),
        4: ("llll bkkb bbbb d..d", "llll bkkc bbbb d..d", "lccl bbbb bbbb d..d"),
        5: ("..W.. lllll kckck bbbbb d...d", "..W.. lllll bkckc bbbbb d...d", "..W.. lclcl bbbbb bbbbb d...d"),
        7: ("...W... ...s... lllllll bkckckb bbbbbbb .bbbbb. dd...dd",
            "...W... ...s... lllllll bbkckcb bbbbbbb .bbbbb. dd...dd",
            "...W... ...s... lkckckl bbbbbbb bbbbbbb .bbbbb. dd...dd"),
    },
    "ghost": {
        1: ("f", "f", "f"),
        3: ("fff wfw f.f", "fff ffw f.f", "wfw fff f.f"),
        5: (".fff. fwfwf fffff fffff f.f.f", ".fff. ffwfw fffff fffff f.f.f", ".wfw. fffff fffff fffff f.f.f"),
        7: ("..fff.. .fffff. ffwfwff ffwfwff fffffff fffffff f.f.f.f",
            "..fff.. .fffff. fffwfwf fffwfwf fffffff fffffff f.f.f.f",
            "..fff.. .fwfwf. ffwfwff fffffff fffffff fffffff f.f.f.f"),
    },
    "minotaur": {
        1: ("r", "r", "r"),
        3: ("h.h yry rrr", "h.h rry rrr", "h.h rrr rrr"),
        4: ("h..h rrrr yrry rRRr", "h..h rrrr ryry rrRR", "h..h yrry rrrr rrrr"),
        5: ("h...h hrrrh ryryr rrrrr .RhR.", "h...h hrrrh rryry rrrrr ..RhR", "h...h hyryh rrrrr rrrrr .R.R."),
        7: ("h.....h hh...hh .rrrrr. ryyryyr rrrrrrr .rRRRr. .RR.RR.",
            "h.....h hh...hh .rrrrr. rryyryy rrrrrrr .rrRRRR .RR.RR.",
            "h.....h hh...hh .yyryy. rrrrrrr rrrrrrr .rrrrr. .RR.RR."),
    },
    "hunter": {
        1: ("r", "r", "r"),
        3: ("h.h rrr bbb", "h.h rry bbb", "h.h rrr bbb"),
        4: ("h..h rrrr brrb d..d", "h..h rrry bbrr d..d", "h..h rrrr bbbb d..d"),
        5: ("h...h hrrrh ryryr bbbbb .d.d.", "h...h hrrrh rryry bbbbb .d.d.", "h...h hyryh rrrrr bbbbb .d.d."),
        7: ("h.....h hh...hh .rrrrr. ryyryyr bbbbbbb .bbbbb. .dd.dd.",
            "h.....h hh...hh .rrrrr. rryyryy bbbbbbb .bbbbb. .dd.dd.",
            "h.....h hh...hh .yyryy. rrrrrrr bbbbbbb .bbbbb. .dd.dd."),
    },
    "lantern": {
        1: ("Y",) * 3,
        3: (".b. yYy .y.",) * 3,
        4: (".bb. yYYy yYYy .yy.",) * 3,
        5: ("..b.. .bbb. yYWYy yYYYy .yyy.",) * 3,
        7: ("...b... ..b.b.. .bbbbb. .yYWYy. .yYYYy. .yyYyy. ..yyy..",) * 3,
    },
}

THINGS: dict[str, dict[int, str]] = {
    FLAG: {
        1: "g",
        3: "Wgg Wgg W..",
        4: "Wggg WggG W... W...",
        5: "Wggg. Wgggg WGG.G W.... W....",
        7: ".Wggg.. .Wggggg .Wggggg .WG..GG .W..... .W..... sss....",
    },
    SHUT_FLAG: {
        1: "s",
        3: "sSS sSS s..",
        4: "sSSS sSSS s... s...",
        5: "sSSS. sSSSS sSS.S s.... s....",
        7: ".sSSS.. .sSSSSS .sSSSSS .sS..SS .s..... .s..... sss....",
    },
    KEY: {
        1: "y",
        3: "Yyy .y. .yy",
        4: "Yyy. yyy. .y.. .yy.",
        5: "Yyy.. y.yyy yyy.y",
        7: "YYy.... y.yyyyy yyy.y.y ....o.o",
    },
    COIN: {1: "y", 3: "Yy yy", 5: ".yy. yYyy yyyo .oo."},
    GEM: {
        1: "m",
        3: "Mmm mmm .m.",
        4: "MMmm mmmm .mm.",
        5: ".MMm. MMmmm .mmm. ..m..",
        7: ".MMMmm. MMWMmmm mmmmmmm .mmmmm. ..mmm.. ...m...",
    },
    BOX: {
        1: "o",
        3: "ooo oYo OOO",
        4: "oooo oYYo oooo OOOO",
        5: "ooooo OOYOO ooYoo ooooo",
        7: ".ooooo. ooooooo OOOYOOO oooYooo ooooooo OOOOOOO",
    },
    SOUND: {
        1: "r",
        3: ".r. r.r .r.",
        4: ".rr. r..r r..r .rr.",
        5: ".rrr. r...r r.R.r r...r .rrr.",
        7: "..rrr.. .r...r. r..R..r r.R.R.r r..R..r .r...r. ..rrr..",
    },
    POST: {
        1: "h",
        3: "hhh hhh .O.",
        4: "hhhh hhhh .O.. .O..",
        5: "hhhhh hOOOh hhhhh ..O.. ..O..",
        7: "hhhhhhh hOOhOOh hhhhhhh ...O... ...O... ...O... ..OOO..",
    },
    LIT_POST: {
        1: "g",
        3: "ggg ggg .O.",
        4: "gggg gggg .O.. .O..",
        5: "ggggg gWWWg ggggg ..O.. ..O..",
        7: "ggggggg gWWgWWg ggggggg ...O... ...O... ...O... ..OOO..",
    },
    ARROWS[0]: {1: "g", 3: ".g. g.g ...", 5: "..g.. .ggg. g.g.g ..g.. ....."},
    ARROWS[1]: {1: "g", 3: "... g.g .g.", 5: "..... ..g.. g.g.g .ggg. ..g.."},
    ARROWS[2]: {1: "g", 3: ".g. ..g .g.", 5: "..g.. ...g. .gggg ...g. ..g.."},
    ARROWS[3]: {1: "g", 3: ".g. g.. .g.", 5: "..g.. .g... gggg. .g... ..g.."},
    PORTAL: {
        1: "b",
        3: "lbl bkb lbl",
        4: ".bb. bkkb bkkb .bb.",
        5: ".lbb. lkkkb bkWkb bkkkl .bbl.",
        7: "..lbb.. .lkkkb. lkkdkkb bkdWdkb bkkdkkl .bkkkl. ..bbl..",
    },
    PLATE: {1: "b", 3: "bbb ddd", 4: ".ll. bbbb dddd", 5: ".lll. bbbbb ddddd", 7: ".lllll. bbbbbbb ddddddd"},
    GATE: {
        1: "b",
        3: "bkb bbb bkb",
        4: "bbbb bkdb bkdb bbbb",
        5: "bbbbb bkbkb bkbkb bbbbb bkbkb",
        7: "bbbbbbb bkbkbkb bkbkbkb bbbbbbb bkbkbkb bkbkbkb bkbkbkb",
    },
    OPEN_GATE: {1: "f", **{side: _corners("b", side) for side in (3, 4, 5, 7)}},
    SHIFTER: {1: "y", **{side: _stripes("y", side) for side in (3, 4, 5, 7)}},
    OPENING: {1: "g", **{side: _stripes("g", side) for side in (3, 4, 5, 7)}},
    SHIFTED: {1: "o", **{side: _corners("y", side) for side in (3, 4, 5, 7)}},
    SHUTTING: {1: "r", **{side: _frame("r", side) for side in (3, 4, 5, 7)}},
    FOOTPRINT: {1: "t", 3: "f", 5: "... ... ..f", 7: "f.... ..... ..... ..... ....f"},
    HINT: {1: "*", 6: "** **"},
    START: {1: "W", 3: ".s. s.s .s.", 4: ".ss. s..s s..s .ss.", 5: ".sss. s...s s...s s...s .sss."},
    BUMP: {1: "r", 3: "r.r .r. r.r"},
    CURSOR: {
        1: "b",
        3: "b.b ... b.b",
        4: "bbbb b..b b..b bbbb",
        5: "bb.bb b...b ..... b...b bb.bb",
        7: "bbb.bbb b.....b b.....b ....... b.....b b.....b bbb.bbb",
    },
    CURSOR_ON_WALL: {1: "d", 3: "b.b .b. b.b", 4: "b..b .bb. .bb. b..b", 5: "b...b .b.b. ..b.. .b.b. b...b"},
}
UNKNOWN = {1: "W", 3: "WW. .WW .W.", 5: "WWW ..W .W. ... .W."}  # For a kind of thing from a newer server.
CROWN = "y..y..y yy.y.yy yyyyyyy"
# fmt: on
