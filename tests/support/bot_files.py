"""Bot files in the current folder, and the arena's command."""

import json
import re
import subprocess
from pathlib import Path

from tests.support.terminal import MAZERACE

PAGE = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
MINE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
SMALL = ("--size", "7", "--seed", "1")


def write_bot(path, each_move="pass", at_start=""):
    """The manual's bot, which first does something else."""
    source = MINE.replace("def choose(self, view):\n", f"def choose(self, view):\n        {each_move}\n")
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(f"{at_start}\n{source}", encoding="utf-8")


def arena(*arguments, typed=""):
    return subprocess.run([MAZERACE, "arena", *map(str, arguments)], input=typed, capture_output=True, encoding="utf-8")


def scores(*arguments):
    """By name."""
    run = arena(*arguments, "--json")
    assert run.returncode == 0, run.stderr
    return {bot.pop("name"): bot for bot in json.loads(run.stdout)["bots"]}
