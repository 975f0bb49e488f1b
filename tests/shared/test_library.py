import re
import subprocess
import sys
from pathlib import Path

import pytest

import mazerace

PAGE = Path(__file__).parents[2] / "docs" / "library.md"


def python(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True, check=True).stdout


def test_the_examples_in_the_manual_print_what_they_say(tmp_path):
    code = "\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL))
    assert python(code, tmp_path).splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


def test_the_library_imports_no_network_or_terminal_code(tmp_path):
    code = "import sys, mazerace as m; z = m.generate(); m.save(z, 'a.png', m.solve(z)); m.load('a.png')"
    imported = set(python(f"{code}; print(*sys.modules)", tmp_path).split())
    assert not imported & {"asyncio", "socket", "websockets", "prompt_toolkit", "click", "curses"}


def test_importing_it_is_cheap(tmp_path):
    imported = set(python("import sys, mazerace; print(*sys.modules)", tmp_path).split())
    assert not imported & {"PIL", "charset_normalizer", "json", "msgspec", "mazerace.formats"}


def test_reading_text_does_not_load_pillow(tmp_path):
    code = "import sys, mazerace as m; m.save(m.generate(), 'a.txt'); m.load('a.txt'); print(*sys.modules)"
    assert "PIL" not in python(code, tmp_path).split()


def test_a_route_through_a_wall_is_not_saved(tmp_path):
    maze = mazerace.Maze(1, 3, bytes([0, 1, 0]), (0, 0), ((0, 2),))
    with pytest.raises(mazerace.BadMaze, match="0,1"):
        mazerace.save(maze, tmp_path / "maze.txt", [(0, 0), (0, 1), (0, 2)])
