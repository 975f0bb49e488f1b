import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mazerace.text import printable, tidy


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
