"""The tour in a terminal."""

import mazerace
from mazerace.tour.chapters import all_levels
from mazerace.tour.level import read_picture
from tests.support.terminal import ENTER, RIGHT, UP


def test_a_level_teaches_gives_a_medal_and_comes_again_with_a_ghost(start):
    terminal = start("tour", "--theme", "plain")
    terminal.wait_for("0 of 24 medals")
    terminal.send(ENTER)
    terminal.wait_for("Move with ←↑↓→")
    terminal.send(RIGHT)
    terminal.wait_for("1 step")
    terminal.send("r")
    terminal.wait_for("0 steps")
    terminal.walk(mazerace.solve(read_picture(all_levels()[0].picture)[0]))
    terminal.wait_for("gold 0:07")
    terminal.send("r", RIGHT)
    terminal.wait_for(lambda text: "1 step" in text and "♦" in text)
    terminal.send("q", UP, ENTER)
    terminal.wait_for("more medals to open this chapter")


def test_a_level_can_be_named(start):
    start("tour", 3).wait_for("Press t for a hint")
    assert start("tour", 25).wait_exit() == 2
