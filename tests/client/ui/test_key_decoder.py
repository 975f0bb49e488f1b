import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.input.vt100_parser import Vt100Parser

from mazerace_client.ui.app.key_decoder import KeyDecoder
from mazerace_client.ui.app.key_events import Click, CursorReport, Paste, Release, TerminalNews
from mazerace_client.ui.app.keymap import Keymap
from tests.support.terminal import MEANINGLESS


def decoded(*bursts):
    """A pause follows each burst."""
    presses, keys, decoder = [], [], KeyDecoder()
    parser = Vt100Parser(presses.append)
    for burst in bursts:
        parser.feed_and_flush(burst)
        keys += [*decoder.feed(presses), *decoder.flush()]
        presses.clear()
    return keys


@pytest.mark.parametrize("name", MEANINGLESS)
def test_what_means_nothing_is_dropped_whole_and_takes_no_neighbour_with_it(name):
    sent = MEANINGLESS[name]
    keys = decoded(f"a{sent}b{sent}\x1b[A{sent}{sent}", sent, "\x1b")
    assert [key for key in keys if not isinstance(key, TerminalNews)] == ["a", "b", "up", "escape"]


@pytest.mark.parametrize(
    ("bursts", "keys"),
    [
        (["\x1b[a\x1b[b\x1b[c\x1b[d"], ["s-up", "s-down", "s-right", "s-left"]),
        (["\x1bOx\x1bOr\x1bOv\x1bOt\x1bOk"], ["8", "2", "6", "4", "+"]),
        (["\x1b", "q"], ["escape", "q"]),
        (["\x1b\x1b"], ["escape", "escape"]),
        (["\x1b[", "q", "\x1bO", "q", "\x1b]", "q"], ["q", "q", "q"]),
        (["\x1b[1;", "3Dq"], ["q"]),
        (["\x1b]11;never ends\x03"], ["c-c"]),
        (["\ud83d", "\ude00 \ud83da\udcff"], ["😀", "space", "a"]),
        (["\x1b[200~a\r\nb\x07 \ud83d\ude00\udcff\n\x1b[201~"], [Paste("a b 😀")]),
        (["\x1b[1;9R"], [CursorReport(8)]),
    ],
    ids=ascii,
)
def test_keys(bursts, keys):
    assert decoded(*bursts) == keys


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        ("\x1b[?7u\x1b[?1u\x1b[O", [TerminalNews.REPORTS_RELEASES, TerminalNews.LOST_FOCUS]),
        ("\x1b[C\x1b[1;1:2C\x1b[1;1:3C", ["right", "right", Release("right")]),
        ("\x1b[1;129A\x1b[1;194:2B\x1b[1;69D\x1b[1;7:3D", ["up", "s-down", "c-left", Release("left")]),
        ("w\x1b[119;1:3uW\x1b[119:87;2:3u", ["w", Release("w"), "W", Release("W")]),
        ("\x1b[27u\x1b[27;129u\x1b[13;129u\x1b[127;65u\x1b[9;129u", ["escape", "escape", "enter", "backspace", "tab"]),
        ("\x1b[99;5u\x1b[1089::99;133u\x1b[122;5u", ["c-c", "c-c", "c-z"]),
        ("\x1b[57419u\x1b[57407;129u\x1b[57407;129:3u\x1b[57414u", ["up", "8", Release("8"), "enter"]),
        ("\x1b[P\x1b[13~\x1b[17;129~\x1b[5;129~\x1b[H", ["f1", "f3", "f6", "pageup", "home"]),
        ("\x1b[100;3u\x1b[57441;2u\x1b[9999999u\x1b[55296u\x1b[0u", ["c-@"]),
    ],
    ids=ascii,
)
def test_the_kitty_keyboard_protocol(sent, keys):
    assert decoded(sent) == keys


def windows(key, character="\0", state=0):
    """Down and up."""
    return "".join(f"\x1b[{key};0;{ord(character)};{down};{state};1_" for down in (1, 0))


def wrapped(text):
    return "".join(f"\x1b[0;0;{ord(character)};1;0;1_" for character in text)


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        (windows(39, state=0x120), ["right", Release("right")]),
        (windows(16, state=0x10) + windows(38, state=0x10), ["s-up", Release("up")]),
        (windows(87, "w") + windows(13, "\r") + windows(27, "\x1b"), ["w", Release("w"), "enter", "escape"]),
        (windows(67, "\x03", state=8) + windows(115) + windows(120), ["c-c", "f4", Release("f4"), "f9", Release("f9")]),
        (windows(68, "d", state=2) + windows(81, "@", state=9), [Release("d"), "@", Release("@")]),
        (wrapped("\ud83d\ude00\x1b[1;5R\x1b[<0;3;2M"), ["😀", CursorReport(4), Click(2, 1, False, False)]),
        (wrapped("\x1b[200~") + windows(81, "q") + wrapped("\x1b[201~"), [Release("q"), Paste("q")]),
        ("\x1b[200~" + windows(81, "q") + "\x1b[201~", [Paste("q")]),
    ],
    ids=range(8),
)
def test_a_windows_console(sent, keys):
    of_no_use = TerminalNews.REPORTS_RELEASES, *map(Release, "\r\x1b\x03"), Release("enter")
    assert [key for key in decoded(sent) if key not in of_no_use] == keys


@given(st.lists(st.lists(st.sampled_from([*"\x1b\x1b[[O]P1;$~Ra\\\x07\ud83d\ude00", "\x1b[200~\ud83d\x1b[201~"]))))
def test_whatever_comes_ctrl_c_is_heard_and_all_text_can_be_sent(bursts):
    keys = decoded(*map("".join, bursts), "\x03")
    assert keys[-1] == "c-c"
    assert all(
        text.isprintable() for key in keys if isinstance(key, str | Paste) for text in key if isinstance(text, str)
    )


def test_a_capital_stands_for_its_small_letter_unless_it_has_a_meaning():
    assert [Keymap().action_for(key, ["hint", "up", "run_up"]) for key in "TW"] == ["hint", "run_up"]
    assert Keymap().means("W", "up")
    assert not Keymap({"hint": "X"}).means("X", "give_up")
