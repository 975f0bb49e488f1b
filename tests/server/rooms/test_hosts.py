"""Who runs a room: the server's owner if they are there, and otherwise a guest who cannot spoil it."""

import pytest

from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.protocol.credentials import owner_proof
from mazerace_server import limits
from mazerace_server.rooms.host_commands import GUEST_START
from mazerace_server.rooms.lobby import LAST_CALL
from mazerace_server.rooms.round import COUNTDOWN
from tests.support.offline import OWNER_KEY, World, source_of

SNAKE = " ".join(["S" + "." * 500, *["#" * 500 + ".", "." * 501, "." + "#" * 500, "." * 501] * 20, "#" * 500 + "E"])


def is_host(person):
    return person.room.host == person.room.you


@pytest.mark.parametrize("watch", [False, True])
def test_the_owner_hosts_any_room_that_they_are_in_and_cannot_be_removed(watch):
    world = World()
    pupil = world.join("Teacher")
    pupil.do(m.Create(Rules()))
    teacher = world.join("Teacher", pupil.room.code, watch, owner=True)
    assert is_host(teacher) and teacher.names == ["Teacher", "Teacher 2"]
    pupil.do(m.Remove(teacher.room.you))
    assert pupil.last(m.Refused).code == "not host"
    teacher.do(m.StartNow())
    assert pupil.room.phase == "race"
    teacher.do(m.Remove(pupil.room.you))
    assert pupil.room is None


def test_the_main_room_keeps_the_owners_rules_and_maze_while_they_play_alone_and_guests_come_and_go():
    world = World()
    mei = world.join("Mei", owner=True)
    for command in (m.SetRules(Rules(bots=1)), m.SetMaze(source_of("S..E")), m.Create(Rules(), "alone")):
        mei.do(command)
    guest = world.join("Sam")
    guest.do(m.SetRules(Rules(fog="hard")))
    guest.leave()
    mei.do(m.Enter())
    assert (mei.room.rules, mei.room.size) == (Rules(bots=1), (1, 4))


def test_the_owner_cannot_remove_their_own_second_terminal():
    world = World()
    racing, projector = world.join("Mei", owner=True), world.join("Mei", watch=True, owner=True)
    racing.do(m.Remove(projector.room.you))
    assert racing.last(m.Refused).code == "owner" and projector.room


def test_watchers_cannot_crowd_the_owner_out():
    world = World()
    crowd = [world.join(f"W{number}", watch=True) for number in range(limits.WATCHERS + 1)]
    assert f"{limits.WATCHERS} watchers" in crowd[-1].last(m.Refused).text
    assert is_host(world.join("Mei", watch=True, owner=True))


@pytest.mark.parametrize(
    ("key", "client", "server", "age"),
    [
        (b"other", "192.0.2.1:50000", "192.0.2.100:8765", 0),
        (OWNER_KEY, "192.0.2.1:50001", "192.0.2.100:8765", 0),
        (OWNER_KEY, "192.0.2.1:50000", "192.0.2.100:9999", 0),
        (OWNER_KEY, "192.0.2.1:50000", "192.0.2.100:8765", 120_000),
    ],
    ids=["another key", "another connection", "shown to another server", "old"],
)
def test_a_proof_that_was_made_for_something_else_makes_no_owner(key, client, server, age):
    world = World()
    first = world.join("Mei")
    world.join("Imp", owner_proof=owner_proof(key, client, server, world.now - age))
    assert is_host(first)


# A guest as host of the main room


@pytest.mark.parametrize("between_rounds", [False, True])
def test_a_guest_host_cannot_remove_a_rival_or_end_the_match(between_rounds):
    world = World("S.E", rounds=2)
    host, rival = world.start("Host", "Rival")
    rival.escape()
    if between_rounds:
        host.escape()
    for command in (m.Remove(rival.room.you), m.SetRules(Rules()), m.SetMaze(MazeSource()), m.SetMaze(source_of("SE"))):
        host.heard.clear()
        host.do(command)
        assert host.last(m.Refused).code in ("not owner", "racing")
    assert rival.room.round == 1


def test_in_a_room_of_their_own_a_guest_is_a_full_host():
    world = World()
    host = world.join("Host")
    host.do(m.Create(Rules()))
    rival = world.join("Rival", host.room.code)
    rival.do(m.Ready())
    host.do(m.StartNow())
    host.do(m.Remove(rival.room.you))
    assert rival.room is None


def test_a_guest_hosts_maze_holds_the_main_room_for_minutes_and_not_hours():
    world = World()
    host = world.join("Host")
    for command in (m.SetRules(Rules(pace=4)), m.SetMaze(source_of(SNAKE)), m.Ready()):
        host.do(command)
    host.walk("R")
    friend = world.join("Friend")
    host.walk("RL" * (limits.LONGEST_WAIT // 20_000) + "R", every=10_000)
    assert friend.room.phase == "results"


@pytest.mark.parametrize("command", [m.SetRules(Rules()), m.SetMaze(MazeSource())])
def test_sending_the_same_rules_again_changes_nothing(command):
    world = World()
    host, friend = world.join("Host"), world.join("Friend")
    friend.do(m.Ready())
    before = friend.room
    host.do(command)
    assert friend.room == before


@pytest.mark.parametrize(
    "stall",
    [lambda n: m.AskRooms(), lambda n: m.SetRules(Rules(pace=5 + n % 2)), lambda n: m.SetMaze(source_of("S#E"))],
    ids=["idling", "new rules", "bad uploads"],
)
def test_a_guest_host_cannot_keep_a_ready_friend_waiting(stall):
    world = World()
    host, friend = world.join("Host"), world.join("Friend")
    for number in range(LAST_CALL // 1000 + 2):
        friend.do(m.Ready())
        host.do(stall(number))
        world.wait(1000)
    assert friend.view.running and host.view.you is None


def test_a_guest_host_cannot_start_without_warning_the_rest():
    world = World()
    host, friend, idler = (world.join(name) for name in ("Host", "Friend", "Idler"))
    host.do(m.StartNow())
    assert friend.room.starts_in == GUEST_START
    friend.do(m.Ready())
    world.wait(GUEST_START + COUNTDOWN)
    assert (host.view.you, friend.view.you, idler.view.you) == (0, 1, None)


def test_a_guest_hosts_rules_and_bans_leave_with_them():
    world = World(fog="torch")
    host, rival = world.join("Host"), world.join("Rival")
    watcher = world.join("Eye", watch=True)
    for command in (m.Remove(rival.room.you), m.SetRules(Rules(pace=4, bots=3)), m.SetMaze(source_of("S.E"))):
        host.do(command)
    host.leave()
    assert (watcher.room.rules, watcher.room.origin, watcher.names) == (Rules(fog="torch"), "fresh", ["Eye"])
    rival.do(m.Enter())
    assert is_host(rival)


def test_a_ban_follows_the_account_and_not_the_name():
    world = World()
    teacher = world.join("Teacher", owner=True)
    teacher.do(m.Remove(world.join("student", numbered=True, identity="one").room.you))
    assert world.join("student", numbered=True, identity="two").room
    assert world.join("Disguise", identity="one").last(m.Refused).code == "removed"
