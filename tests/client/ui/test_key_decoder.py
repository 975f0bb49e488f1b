import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.input.vt100_parser import Vt100Parser

from mazerace_client.ui.app.key_decoder import CursorReport, KeyDecoder, Paste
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
    assert decoded(f"a{sent}b{sent}\x1b[A{sent}{sent}", sent, "\x1b") == ["a", "b", "up", "escape"]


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


@given(st.lists(st.lists(st.sampled_from([*"\x1b\x1b[[O]P1;$~Ra\\\x07\ud83d\ude00", "\x1b[200~\ud83d\x1b[201~"]))))
def test_whatever_comes_ctrl_c_is_heard_and_all_text_can_be_sent(bursts):
    keys = decoded(*map("".join, bursts), "\x03")
    assert keys[-1] == "c-c"
    assert all(text.isprintable() for key in keys for text in key if isinstance(text, str))


def test_a_capital_stands_for_its_small_letter_unless_it_has_a_meaning():
    assert [Keymap().action_for(key, ["hint", "up", "run_up"]) for key in "TW"] == ["hint", "run_up"]
    assert Keymap().means("W", "up")
    assert not Keymap({"hint": "X"}).means("X", "give_up")
