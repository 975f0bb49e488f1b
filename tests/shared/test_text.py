import unicodedata
from contextlib import suppress

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from mazerace.errors import BadInput
from mazerace.text import as_shown, checked_name, likeness, printable, tidy
from mazerace_client.wording import some_names


@pytest.mark.parametrize("name", ["李小龙", "Zoë", "Ольга", "می\u200cخواهم", "हिन्दी", "น้ำ", "🐭"])
def test_any_script_is_kept(name):
    assert tidy(f" {name}\n") == name


@settings(derandomize=True)
@given(st.text(st.characters() | st.sampled_from("\x1b\x9b\x07\u202e\u2066\u2028\u0301\r\n")))
def test_nothing_is_left_that_could_steer_a_terminal(text):
    kinds = {unicodedata.category(char) for char in printable(text).replace("\u200c", "")}
    assert not kinds & {"Cc", "Cf", "Cs", "Zl", "Zp"}


def test_accents_cannot_be_piled_up():
    assert printable("x" + "\u0301" * 99) == "x" + "\u0301" * 4


def test_no_character_that_shows_as_nothing_makes_a_name_or_tells_two_apart():
    ignorable = regex.findall(r"\p{Default_Ignorable_Code_Point}", "".join(map(chr, range(0x110000))))
    for char in (*ignorable, "\u2800", "\U0001d159"):
        with pytest.raises(BadInput):
            checked_name(char)
        with suppress(BadInput):
            assert likeness(checked_name(f"Mei{char}")) == "mei"


@pytest.mark.parametrize("name", ["می\u200cخواهم", "❤\ufe0f", "葛\U000e0100城", "⠓⠊"])
def test_joiners_and_selectors_stay_where_they_are_spelling(name):
    assert checked_name(name) == name


def test_a_right_to_left_name_is_closed_off_from_what_follows_it():
    assert as_shown(some_names(["דנה", "Mei", "عمر"]) + ".") == "דנה\u200e, Mei, عمر\u200e.\u200e"
    assert as_shown("דנה\u202e") == "דנה\u200e" and as_shown("Zoë") == "Zoë"
