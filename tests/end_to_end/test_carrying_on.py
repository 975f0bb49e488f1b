"""A match outlasts its host's game, and the owner is in charge of it."""

import os
import re
import socket
from contextlib import suppress

import psutil
import pytest

import mazerace
from tests.support.terminal import DOWN, ENTER

ROUTE = mazerace.solve(mazerace.generate(5, seed=3))


def lasting_port():
    """One below those that the system hands out, so that no other test takes it between two servers."""
    for port in range(20_000 + os.getpid() % 10_000, 32_000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is free")


@pytest.fixture
def hosting():
    return (
        "host",
        "--host",
        "127.0.0.1",
        "--port",
        lasting_port(),
        "--seed",
        3,
        "--size",
        5,
        "--pace",
        30,
        "--name",
        "Mei",
    )


def join(start, host, name, tmp_path):
    address = re.search(r"join (\S+)", host.wait_for("mazerace join"))[1]
    guest = start("join", address, "--name", name, env={"MAZERACE_HOME": str(tmp_path / name)})
    host.wait_for(name)
    return guest


@pytest.mark.parametrize("end", ["crash", "closed window"])
def test_the_host_carries_on_from_the_last_round_and_the_guest_finds_the_way_back(start, hosting, tmp_path, end):
    mei = start(*hosting, "--rounds", 3)
    sam = join(start, mei, "Sam", tmp_path)
    for racer in (mei, sam):
        racer.send(ENTER)
    for racer in (sam, mei):
        racer.await_start()
        racer.walk(ROUTE)
    mei.wait_for("Space pause")
    mei.send(" ")
    sam.wait_for("Paused")
    (server,) = psutil.Process(mei.process.pid).children()
    if end == "crash":
        server.kill()
        mei.process.kill()
    else:
        mei.hang_up()
    sam.wait_for("Reconnecting" if end == "crash" else "The host's game has closed")
    mei.wait_for(lambda _: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE)

    mei = start(*hosting)
    mei.wait_for("after round 1 of 3")
    mei.send("y")
    for racer in (mei, sam):
        racer.wait_for(
            lambda text: "1 played" in text and re.search(r"Sam.* 2 ", text) and re.search(r"Mei.* 1 ", text)
        )
    for racer in (mei, sam):
        racer.send(ENTER)
    sam.wait_for("Round 2/3")
    mei.send("q", "y")
    assert (mei.wait_exit(), sam.wait_exit()) == (0, 1) and b"1. Sam: 2 points" in sam.raw
    start(*hosting).wait_for("Lobby")


def test_the_teacher_starts_the_race_renames_a_pupil_in_it_and_stops_it(start, hosting, tmp_path):
    teacher = start(*hosting, "--watch", "--bots", 0)
    rude, ann = (join(start, teacher, name, tmp_path) for name in ("Rude", "Ann"))
    rude.wait_for("Ann joined")
    rude.send("c", "boo", ENTER, ENTER)
    ann.wait_for("Rude: boo")
    ann.send(ENTER)
    ann.wait_for("Waiting for the host to start.")
    teacher.send("n")
    teacher.wait_for("i people")
    teacher.send("i", DOWN, "r", "Kit", ENTER)
    assert "boo" not in ann.wait_for(lambda text: "Kit" in text and " at " in text)
    teacher.send("q", "!", "y")
    ann.wait_for(lambda text: "Lobby" in text and "The host stopped the round." in text)
