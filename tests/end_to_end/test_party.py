"""A whole party in terminals."""

import re
import shutil

import pytest

from mazerace.game.modes import MODES
from tests.support.terminal import ENTER, OPENSSH, RIGHT


@pytest.mark.skipif(not shutil.which("ssh"), reason="OpenSSH's client is not installed")
def test_a_party_with_two_clients_a_guest_bots_and_the_projector(start, tmp_path):
    def join(name):
        return start("join", address, "--name", name, env={"MAZERACE_HOME": str(tmp_path / name)})

    def give_up(racers):
        for racer in racers:
            racer.wait_for(" at ")
            racer.send("x", "y")

    flags = "--party", "--watch", "--rounds", 3, "--bots", 2, "--host", "127.0.0.1", "--port", 0, "--ssh-port", 0
    projector = start("host", *flags)
    address, port = re.search(r"join (\S+)\s+or: ssh -p (\d+)", projector.wait_for("NAME@")).groups()
    ann, bob, eve = join("Ann"), join("Bob"), start(*OPENSSH, "-p", port, "eve@127.0.0.1", program="ssh")
    projector.wait_for(lambda text: all(name in text for name in ("Ann", "Bob", "eve", "Zigbot")))
    projector.send("n")
    assert "First to the flag wins." in eve.wait_for("Round 1/3")
    projector.wait_for("v show the maze")
    projector.send("v")
    projector.wait_for("v hide the maze")
    give_up([ann, bob, eve])

    projector.wait_for("playback")
    assert b"\x07" in ann.raw, "The bell calls someone who has pressed no key for the first round."
    for racer in (ann, bob):
        racer.wait_for(lambda text: "Vote:" in text and "Press Enter" in text)
        racer.send(RIGHT)
    mode = re.search(r"→ \(2\) (\w+)", eve.wait_for("(2)"))[1]
    projector.wait_for("Space pause")
    projector.send(" ")
    bob.wait_for("Paused")
    bob.send("q")
    bob.wait_for("Leave in the middle of the match?")
    bob.send("y")
    assert bob.wait_exit() == 0
    bob = join("Bob")
    bob.wait_for("Bob (you)")
    projector.send("n")
    bob.wait_for(lambda text: "Round 2/3" in text and MODES[mode.lower()].sentence[:25] in text)
    give_up([ann, bob, eve])

    for racer in (ann, bob, eve):
        racer.skip_playback()
        racer.wait_for(lambda text: "Vote for the last round" in text and "Press Enter" in text)
        racer.send(ENTER)
    ann.wait_for("The last round counts double.")
    give_up([ann, bob, eve])
    for terminal in (projector, ann, bob, eve):
        terminal.wait_for(lambda text: "Round 3/3" in text and "And the winner is" in text)
        text = terminal.wait_for("Good sport")
        points = [int(found) for found in re.findall(r"\d +\S (?:Ann|Bob|eve|\w+bot)(?: \(you\))? +(\d+)", text)]
        assert len(points) == 5 and points == sorted(points, reverse=True) and f"1st, {points[0]} points" in text
    ann.send("r")
    ann.wait_for("seek")
