import pytest

from mazerace_client.ui.app.line_editor import LineEditor


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("left left x", "go lex|ft"),
        ("home delete N", "N|o left"),
        ("c-w", "go |"),
        ("c-left c-u", "|left"),
        ("home c-right c-k", "go|"),
        ("backspace space 李 f1", "go lef 李|"),
        ("1 2 3 4 5", "go left123|"),
    ],
)
def test_editing(keys, shown):
    line = LineEditor(10, "go left")
    for key in keys.split():
        line.press(key)
    assert f"{line.text[: line.cursor]}|{line.text[line.cursor :]}" == shown
