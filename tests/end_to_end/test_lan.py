"""Discovery and the all-interfaces default, which run only inside network namespaces."""

import pytest

import mazerace
from tests.support.namespaces import ip
from tests.support.terminal import ENTER


def test_a_friend_finds_the_game_and_races_without_typing_an_address(lan, start):
    on_host, on_friend = lan
    early = start(*on_friend, "join", program="ip")
    early.wait_for("No games found on this network yet.")
    mei = start(*on_host, "host", "--name", "Mei", "--seed", 3, "--size", 7, "--pace", 30, program="ip")
    mei.wait_for("Lobby")
    early.wait_for("Mei")
    sam = start(*on_friend, "join", "--name", "Sam", program="ip")
    assert " 192.0.2.1 " in sam.wait_for("1 player")
    sam.send(ENTER)
    early.wait_for("2 players")
    mei.wait_for("Sam")
    for racer in (mei, sam):
        racer.send(ENTER)
    sam.await_start()
    for racer in (sam, mei):
        racer.walk(mazerace.solve(mazerace.generate(7, seed=3)))
    mei.wait_for("Finished 2nd")
    mei.send("q", "y")
    early.wait_for("No games found")


def test_several_lists_on_the_hosts_own_machine_all_find_its_game(lan, start):
    on_host, _ = lan
    start(*on_host, "serve", "--port", 9001, program="ip").wait_for("Friends type")
    for _ in range(3):
        start(*on_host, "join", program="ip").wait_for(":9001")


def test_the_list_has_the_hosts_new_name_and_counts_no_watcher(lan, start):
    on_host, on_friend = lan
    host = start(*on_host, "host", "--name", "Mei", program="ip")
    host.wait_for("Lobby")
    host.send("r", "Ann", ENTER)
    start(*on_friend, "watch", "192.0.2.1", "--name", "Eye", program="ip").wait_for("Ann")
    start(*on_friend, "join", program="ip").wait_for(lambda text: "Ann" in text and "1 player" in text)


def test_a_server_that_is_killed_drops_off_the_list_and_a_live_one_stays(lan, start):
    on_host, on_friend = lan
    doomed, _ = (start(*on_host, "serve", "--port", port, program="ip") for port in (9001, 9002))
    finder = start(*on_friend, "join", program="ip")
    finder.wait_for(lambda text: ":9001" in text and ":9002" in text)
    doomed.process.kill()
    assert ":9002" in finder.wait_for(lambda text: ":9001" not in text)


@pytest.mark.parametrize(
    ("other", "address", "state", "gateway"),
    [
        ("vboxnet0", "192.168.56.1", "down", None),
        ("vboxnet0", "192.168.56.1", "up", None),
        ("eth1", "192.168.1.7", "down", None),
        ("eth1", "192.168.1.7", "unplugged", None),
        ("eth1", "192.168.1.7", "up", "10.20.0.1"),
        ("wg0", "192.168.9.2", "up", "192.168.9.1"),
    ],
)
def test_friends_are_told_the_address_that_reaches_them(lan, start, other, address, state, gateway):
    on_host, _ = lan
    for command in [
        "link delete other",
        "addr flush dev shared",
        "addr add 10.20.0.5/24 dev shared",
        f"link add {other} type veth peer name far",
        f"addr add {address}/24 dev {other}",
        f"link set {other} {'down' if state == 'down' else 'up'}",
        f"link set far {'up' if state == 'up' else 'down'}",
        *([f"route add default via {gateway}"] if gateway else []),
    ]:
        ip(f"-n {on_host[2]} {command}")
    assert "join 10.20.0.5\n" in start(*on_host, "serve", program="ip").wait_for("Friends type")


def test_a_server_on_loopback_announces_nothing(lan, start):
    on_host, _ = lan
    start(*on_host, "serve", "--host", "127.0.0.1", program="ip").wait_for("Listening")
    start(*on_host, "join", program="ip").wait_for("No games found")


@pytest.mark.parametrize("command", [("serve",), ("host", "--name", "Mei")], ids=["serve", "host"])
def test_a_server_that_starts_before_its_network_is_found_once_that_is_up_or_changes(lan, start, command):
    on_host, on_friend = lan
    for setting in ("link delete other", "addr flush dev shared"):
        ip(f"-n {on_host[2]} {setting}")
    server, finder = start(*on_host, *command, program="ip"), start(*on_friend, "join", program="ip")
    server.wait_for("join 127.0.0.1")
    for address in ("192.0.2.7", "192.0.2.9"):
        ip(f"-n {on_host[2]} addr flush dev shared")
        ip(f"-n {on_host[2]} addr add {address}/24 dev shared")
        server.wait_for(f"join {address}")
        finder.wait_for(address)
