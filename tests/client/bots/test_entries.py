from itertools import permutations
from pathlib import Path

import pytest

from mazerace_client.bots.entries import read_entries


@pytest.mark.parametrize(
    "names",
    [
        {"ann/bot.py": "ann/bot", "bob/bot.py": "bob/bot", "bob/other.py": "other"},
        {"a/src/bot.py": "a/src/bot", "b/src/bot.py": "b/src/bot", "c/bot.py": "c/bot"},
        {"hard": "hard", "ann/hard.py": "ann/hard"},
        {"a.py": "a", "a.txt": "a 3", "a 2.py": "a 2"},
    ],
)
def test_names_tell_bots_apart_in_any_order(names, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in map(Path, names.keys() - {"hard"}):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    for arguments in permutations(names):
        assert [entry.name for entry in read_entries(arguments)] == [names[argument] for argument in arguments]


def test_a_star_is_filled_in_and_a_bot_that_is_named_again_is_a_copy(tmp_path):
    for name in ("b.py", "[a].py"):
        (tmp_path / name).touch()
    entries = read_entries([str(tmp_path / "*.py"), str(tmp_path / "[a].py")])
    assert [(entry.name, entry.copy) for entry in entries] == [("[a]", 0), ("b", 0), ("[a] 2", 1)]
