import msgpack
import pytest

from mazerace.errors import Refusal
from mazerace.game.course import DAILY_RULES, MazeSource
from mazerace.game.rules import MAX_RACERS, Rules
from mazerace.game.terms import GRACE
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace_server import limits
from mazerace_server.rooms.idle import IDLE, WARNING
from mazerace_server.rooms.lobby import BETWEEN_ROUNDS, LAST_CALL
from mazerace_server.rooms.rooms import CODE_LETTERS
from mazerace_server.rooms.round import COUNTDOWN, NO_FINISHER_LIMIT
from tests.support.offline import World, source_of

HOOK = """
    S..#.
    ##.#.
    ....E
"""
WAY = "RRDDRR"


def outcomes(person):
    return [(result.outcome.place, result.outcome.time) for result in person.view.results.racers]


def test_lobby_ready_countdown_race_results_again():
    world = World(HOOK)
    mei, sam = world.join("Mei"), world.join("Sam")
    mei.do(m.Ready())
    assert mei.room.phase == "lobby"
    sam.do(m.Ready())
    assert mei.last(m.Clock).elapsed == -COUNTDOWN
    mei.walk(WAY[0], every=COUNTDOWN - 200)
    assert mei.at == (0, 0)
    world.wait(300)
    mei.walk(WAY[1:])
    assert mei.view.finish == m.Finished(1, 500)
    assert not mei.view.results
    sam.walk(WAY)
    assert outcomes(mei) == outcomes(sam) == [(1, 500), (2, 1100)]
    mei.do(m.Ready())
    sam.do(m.Ready())
    assert (sam.room.phase, sam.view.number, sam.at) == ("race", 2, (0, 0))


def test_alone_the_clock_starts_with_the_first_move():
    world = World(HOOK)
    (mei,) = world.start("Mei")
    world.wait(10 * IDLE)
    mei.walk(WAY)
    assert outcomes(mei) == [(1, 500)]


def test_a_friend_who_comes_before_the_first_move_brings_both_to_the_lobby():
    world = World(HOOK)
    (mei,) = world.start("Mei")
    sam = world.join("Sam")
    assert (mei.room.phase, sam.room.phase, mei.names) == ("lobby", "lobby", ["Mei", "Sam"])


def test_a_late_arrival_waits_for_the_next_race():
    world = World(HOOK)
    (mei,) = world.start("Mei")
    mei.walk("R")
    sam = world.join("Sam")
    sam.walk("R")
    assert sam.view.you is None and not sam.all(m.Moved)
    mei.escape()
    mei.do(m.Ready())
    sam.do(m.Ready())
    assert sam.view.you == 1


def test_finished_is_shown_only_once_it_is_stored():
    world = World(HOOK)
    mei, sam = world.start("Mei", "Sam")
    world.stalled = True
    mei.walk(WAY)
    world.wait(2000)
    assert not mei.view.finish and sam.view.standings[0].status == "running"
    world.stalled = False
    world.work()
    assert world.kept[-1].outcomes[0].time == mei.view.finish.time == sam.view.standings[0].time


def test_after_the_first_finish_the_rest_have_a_visible_limit_and_rank_by_true_distance():
    world = World(HOOK)
    mei, sam, kit = world.start("Mei", "Sam", "Kit")
    sam.walk("RRDDLL")
    kit.walk("RRD")
    mei.walk(WAY)
    finish = mei.view.finish.time
    assert sam.last(m.Clock).deadline == finish + GRACE
    world.wait(GRACE)
    assert outcomes(sam) == [(1, finish), (3, None), (2, None)]


def test_an_idler_is_retired_only_while_others_wait():
    world = World(HOOK)
    mei, sam = world.start("Mei", "Sam")
    world.wait(2 * IDLE)
    assert mei.view.running
    mei.walk("R")
    sam.do(m.GiveUp())
    world.wait(IDLE - 1000)
    assert mei.view.running and mei.last(m.Refused).code == "idle" and not sam.view.open_maze
    world.wait(2000)
    assert outcomes(sam) == [(1, None), (2, None)]


def test_a_racer_who_was_resting_before_anyone_waited_is_still_warned_first():
    world = World(HOOK)
    (mei,) = world.start("Mei")
    mei.walk("R", every=2 * IDLE)
    world.join("Sam")
    world.wait(WARNING - 1000)
    assert mei.last(m.Refused).code == "idle"
    mei.walk("R", every=IDLE - 1000)
    assert mei.view.running


def test_pacing_up_and_down_cannot_hold_a_room():
    world = World(HOOK)
    (mei,) = world.start("Mei")
    mei.walk("R")
    sam = world.join("Sam")
    mei.walk("LR" * (NO_FINISHER_LIMIT // 2000 + 1), every=1000)
    assert sam.room.phase == "results"


def test_an_absent_host_cannot_hold_a_room():
    world = World(HOOK)
    _, sam, kit = (world.join(name) for name in ("Mei", "Sam", "Kit"))
    sam.do(m.Ready())
    kit.do(m.Ready())
    assert sam.room.starts_in == LAST_CALL
    world.wait(LAST_CALL)
    assert [entrant.name for entrant in sam.view.entrants] == ["Sam", "Kit"]


def test_the_host_can_start_without_an_idler():
    world = World(HOOK)
    mei, sam, kit = (world.join(name, owner=name == "Mei") for name in ("Mei", "Sam", "Kit"))
    kit.do(m.Ready())
    mei.do(m.StartNow())
    assert (mei.view.you, sam.view.you, kit.view.you) == (0, None, 1)


@pytest.mark.parametrize(
    "command", [m.SetRules(Rules(pace=30)), m.SetMaze(MazeSource(seed=1)), m.StartNow(), m.Remove(1)]
)
def test_only_the_host_runs_the_room_and_the_role_passes_on(command):
    world = World()
    mei, sam = world.join("Mei"), world.join("Sam")
    before = sam.room
    sam.do(command)
    assert sam.last(m.Refused).code == "not host" and sam.room == before
    mei.leave()
    sam.do(command)
    assert sam.room.host == sam.room.you and len(sam.all(m.Refused)) == 1


def test_new_rules_take_back_everyones_ready():
    world = World()
    mei, sam = world.join("Mei"), world.join("Sam")
    sam.do(m.Ready())
    mei.do(m.SetRules(Rules(fog="hard", bots=2)))
    assert sam.room.rules.fog == "hard" and sam.names == ["Mei", "Sam", "Pipbot", "Zigbot"]
    assert not any(seat.ready for seat in sam.room.seats)


def test_a_removed_player_stays_out():
    world = World()
    mei, sam = world.join("Mei"), world.join("Sam")
    mei.do(m.Remove(sam.room.you))
    assert sam.room is None and mei.names == ["Mei"]
    sam.do(m.Enter())
    assert sam.last(m.Refused).code == "removed"


def test_a_host_sends_a_maze_as_data_and_an_unsolvable_one_changes_nothing():
    world = World()
    mei = world.join("Mei")
    mei.do(m.SetMaze(source_of("S#E")))
    assert "no way out" in mei.last(m.Refused).text and mei.room.origin == "fresh"
    mei.do(m.SetMaze(source_of(HOOK)))
    assert (mei.room.origin, mei.room.size) == ("custom", (3, 5))


def test_the_daily_maze_has_fixed_rules():
    world = World(fog="off")
    mei = world.join("Mei")
    mei.do(m.SetMaze(MazeSource(daily=True)))
    assert (mei.room.origin, mei.room.rules) == ("daily", DAILY_RULES)
    mei.do(m.SetRules(Rules(fog="off")))
    assert mei.room.origin == "fresh"


def test_a_match_has_fresh_mazes_points_by_place_and_a_rematch():
    world = World(seed=7, size=(7, 7), rounds=3)
    mei, sam = world.start("Mei", "Sam")
    for first, second in ((mei, sam), (sam, mei), (mei, sam)):
        first.escape()
        second.escape()
        world.wait(BETWEEN_ROUNDS + COUNTDOWN)
    results = mei.all(m.Results)
    assert len({result.maze for result in results}) == 3 and results[0].seed is None
    assert (mei.room.phase, [seat.points for seat in mei.room.seats]) == ("results", [5, 4])
    mei.do(m.Ready())
    sam.do(m.Ready())
    assert (mei.room.round, [seat.points for seat in mei.room.seats]) == (1, [0, 0])


def test_names_are_unique_in_a_room():
    world = World()
    world.join("Mei")
    assert world.join("mei").last(m.Refused).code == "name taken"
    assert world.join("Mei", numbered=True).names == ["Mei", "Mei 2"]


@pytest.mark.parametrize("name", ["", " \x1b\u202e ", "x" * 21])
def test_a_name_must_be_one(name):
    with pytest.raises(Refusal, match="1 to 20 characters"):
        World().join(name)


def test_bots_make_way_for_people_until_the_room_is_full():
    world = World(bots=MAX_RACERS - 1)
    people = [world.join(f"P{number}") for number in range(MAX_RACERS + 1)]
    assert people[0].names == [f"P{number}" for number in range(MAX_RACERS)]
    assert people[-1].last(m.Refused).code == "room full"
    people[-1].do(m.Create(Rules(), "alone"))
    assert people[-1].view.running


def test_rooms_are_listed_entered_by_code_and_go_when_empty():
    world = World()
    mei, sam, kit = (world.join(name, room=None) for name in ("Mei", "Sam", "Kit"))
    mei.do(m.Create(Rules()))
    sam.do(m.Create(Rules(), "unlisted"))
    kit.do(m.AskRooms())
    assert [room.code for room in kit.last(m.RoomList).rooms] == [m.MAIN_ROOM, mei.room.code]
    assert set(sam.room.code) <= set(CODE_LETTERS)
    kit.do(m.Enter(sam.room.code.lower()))
    assert kit.names == ["Sam", "Kit"]
    mei.do(m.Enter())
    assert set(world.rooms.by_code) == {m.MAIN_ROOM, sam.room.code}


def test_nobody_enters_a_room_for_playing_alone():
    world = World()
    mei = world.join("Mei")
    mei.do(m.Create(Rules(), "alone"))
    assert world.join("Sam", room=mei.room.code, watch=True).last(m.Refused).code == "no room"


def test_those_who_see_the_maze_chat_only_with_each_other_until_the_end():
    world = World(HOOK)
    mei, sam, kit = world.start("Mei", "Sam", "Kit")
    watcher = world.join("Eye", watch=True)
    mei.walk(WAY)
    sam.walk(WAY)
    mei.do(m.Say("go \x1b[2Jright"))
    kit.drop()
    kit.resume()
    kit.do(m.Say("where?"))
    assert [line.text for line in sam.all(m.Chat)] == ["go [2Jright", "where?"]
    assert [line.text for line in kit.all(m.Chat)] == [line.text for line in watcher.all(m.Chat)] == ["where?"]
    kit.walk(WAY)
    mei.do(m.Say("well done"))
    assert watcher.last(m.Chat).text == "well done"


def test_a_dropped_racer_comes_back_to_the_same_square_map_and_clock():
    world = World(seed=3)
    mei, sam = world.start("Mei", "Sam")
    mei.walk(world.course.way[:20])
    mei.do(m.AskHint())
    before = mei.view
    mei.drop()
    sam.do(m.GiveUp())
    world.wait(limits.SEAT_KEPT - 1000)
    assert sam.view.standings[0].status == "away"
    mei.resume()
    world.wait(1000)
    assert mei.view is not before and mei.view.running
    assert (mei.view.square, mei.view.known.squares, mei.view.hint) == (
        before.square,
        before.known.squares,
        before.hint,
    )
    assert mei.last(m.Clock).elapsed == 2000 + limits.SEAT_KEPT - 1000


def test_a_seat_needs_its_token_and_is_kept_for_a_minute():
    world = World()
    mei, sam = world.join("Mei"), world.join("Sam")
    mei.drop()
    assert world.join("Mei").last(m.Refused).code == "name taken"
    assert world.join("Mei", token="guess").last(m.Refused).code == "name taken"
    world.wait(limits.SEAT_KEPT)
    assert sam.names == ["Sam"]
    token = mei.session.token
    mei.resume()
    assert mei.last(m.Welcome).token != token and mei.room is None


def test_when_only_bots_are_left_nobody_waits_for_them():
    world = World(seed=5, bots=3, bot_level="easy")
    (mei,) = world.start("Mei")
    mei.escape()
    world.wait(2000)
    assert outcomes(mei)[0][0] == 1


def test_a_refused_upload_leaves_the_match_as_it_was():
    world = World(HOOK, rounds=3)
    mei, sam = world.start("Mei", "Sam", owner=True)
    mei.escape()
    sam.escape()
    mei.do(m.SetMaze(source_of("S#E")))
    assert mei.last(m.Refused).command == "maze"
    assert (sam.room.phase, sam.room.round, [seat.points for seat in sam.room.seats]) == ("results", 1, [2, 1])
    world.wait(BETWEEN_ROUNDS)
    assert sam.room.round == 2


@pytest.mark.parametrize("first", [0, 5])
def test_a_move_sent_again_is_answered_but_not_made_again(first):
    world = World("S....E")
    (mei,) = world.start("Mei")
    for number in (first, first + 1, first + 1, first):
        mei.do(m.Move(number, 2))
        world.wait(200)
    assert [(moved.number - first, moved.square) for moved in mei.all(m.Moved)] == [(0, 1), (1, 2), (1, 2), (1, 2)]


def test_entering_the_room_that_you_are_in_is_answered():
    mei = World().join("Mei")
    mei.heard.clear()
    mei.do(m.Enter())
    assert mei.heard == [mei.room]
    mei.do(m.Enter(watch=True))
    assert mei.room.seats[0].slot is None


@pytest.mark.parametrize("command", [["dance", 1], ["rules", {"gravity": 2}], ["create", {"fog": "strobe"}]])
def test_a_command_from_a_newer_game_is_refused_and_costs_no_seat(command):
    world = World()
    mei = world.join("Mei")
    world.rooms.hear(mei.session, wire.decode_command(msgpack.packb(command)), world.now)
    refusal = mei.last(m.Refused)
    assert (refusal.command, refusal.final) == (command[0], False) and "upgrade" in refusal.text


def hunters(person):
    return person.view.task.avoid or (person.view.you,)


def test_the_minotaur_goes_round_in_a_match():
    world = World(mode="hunt", rounds=3)
    people, parts = world.start("Mei", "Sam", "Kit"), []
    for _ in range(3):
        parts += hunters(people[0])
        for person in people:
            person.do(m.GiveUp())
        world.wait(BETWEEN_ROUNDS + COUNTDOWN)
    assert parts == [0, 1, 2]


def test_alone_a_bot_is_the_minotaur():
    (mei,) = World(mode="hunt").start("Mei")
    assert mei.names == ["Mei", "Pipbot"] and hunters(mei) == (1,)


def test_teams_are_even_with_people_spread_among_them():
    world = World(teams=2, bots=2)
    world.join("Mei")
    assert {seat.name: seat.team for seat in world.join("Sam").room.seats} == {
        "Mei": 0,
        "Sam": 1,
        "Pipbot": 0,
        "Zigbot": 1,
    }


def test_a_game_that_does_not_fit_the_rooms_own_maze_is_called_off_in_a_sentence():
    world = World("S.E")
    mei = world.join("Mei")
    mei.do(m.SetRules(Rules(teams=1)))
    assert mei.last(m.Refused).code == "bad rules"
    mei.do(m.SetRules(Rules(mode="keys")))
    mei.do(m.Ready())
    assert mei.room.phase == "lobby" and "too few open squares" in mei.last(m.Chat).text


def test_the_feed_says_who_took_the_lead():
    world = World("S" + "." * 80 + "E")
    mei, sam = world.start("Mei", "Sam")
    sam.walk("R" * 50)
    assert mei.all(m.News) == [m.News("{name} took the lead", 1)]


@pytest.mark.parametrize(("winning_time", "deadline"), [(20_000, 50_000), (100_000, 150_000)])
def test_the_rest_have_thirty_seconds_or_half_the_winners_time(winning_time, deadline):
    world = World("S.E")
    mei, sam = world.start("Mei", "Sam")
    mei.walk("R", every=winning_time)
    mei.walk("R")
    assert sam.last(m.Clock).deadline == deadline
