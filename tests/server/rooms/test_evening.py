"""One score, which outlasts outages, departures, new rules and the server itself."""

from contextlib import closing

import pytest

from mazerace.game.rules import MAX_RACERS, Rules
from mazerace.protocol import messages as m
from mazerace_client import folders
from mazerace_server import limits
from mazerace_server.records.store import Records
from mazerace_server.rooms.lobby import BETWEEN_ROUNDS
from mazerace_server.rooms.round import COUNTDOWN
from tests.support.offline import World

OUTAGE = 70_000


@pytest.fixture
def records():
    with closing(Records(folders.records_file())) as records:
        yield records


def back(world, name, **hello):
    return world.join(name, identity=f"{name}'s", **hello)


def scores(person, field="points"):
    return {seat.name: getattr(seat, field) for seat in person.room.seats if seat.slot is not None}


def win_in_order(*people):
    for person in people:
        person.escape()


def give_up(*people):
    for person in people:
        person.do(m.GiveUp())


@pytest.mark.parametrize("when", ["between rounds", "paused", "racing"])
@pytest.mark.parametrize("own_room", [False, True])
def test_a_match_outlasts_an_outage_that_takes_every_racer(when, own_room):
    world = World(size=(5, 5), rounds=3, bots=1, bot_level="easy")
    mei = back(world, "Mei", owner=True)
    if own_room:
        mei.do(m.Create(mei.room.rules))
    sam = back(world, "Sam", room=(code := mei.room.code))
    for person in (mei, sam):
        person.do(m.Ready())
    world.wait(COUNTDOWN)
    win_in_order(mei, sam)
    while mei.room.stage != "between":
        world.wait(100)
    before = scores(mei)
    if when == "paused":
        mei.do(m.Pause())
    world.wait(BETWEEN_ROUNDS + COUNTDOWN if when == "racing" else 0)
    for person in (mei, sam):
        person.drop()
    world.wait(OUTAGE)
    world.wait(limits.EVENING_KEPT - OUTAGE)
    sam, mei = back(world, "Sam", room=code), back(world, "Mei", room=code)
    assert scores(sam) == scores(sam, "evening") == before and before["Mei"] > 0
    assert (sam.room.stage, sam.room.round, sam.room.starts_in) == ("between", 1, None)


def test_a_short_outage_that_takes_every_racer_stops_the_clock_of_a_match():
    world = World("S" + "." * 99 + "E", rounds=2, bots=1)
    (mei,) = world.start("Mei")
    mei.drop()
    world.wait(50_000)
    mei.resume()
    assert mei.view.running and (mei.last(m.Clock).elapsed, mei.last(m.Clock).paused) == (0, False)


def test_after_half_an_hour_the_evening_is_over():
    world = World("S.E", rounds=3)
    win_in_order(*(people := world.start("Mei", "Sam")))
    for person in people:
        person.leave()
    world.wait(limits.EVENING_KEPT)
    mei = back(world, "Mei")
    assert (mei.room.stage, scores(mei, "evening")) == ("new", {"Mei": 0})


def test_a_match_that_is_waiting_keeps_no_newcomer_from_a_game_and_goes_on_after_theirs():
    world = World("S.E", rounds=2)
    win_in_order(*(people := world.start("Mei", "Sam")))
    for person in people:
        person.leave()
    (kit,) = world.start("Kit")
    assert kit.room.round == 1
    kit.escape()
    mei = back(world, "Mei")
    for _ in range(2):
        for person in (kit, mei):
            person.do(m.Ready())
        world.wait(COUNTDOWN)
        give_up(kit, mei)
    assert [(seat.name, seat.points) for seat in mei.room.final] == [("Mei", 2), ("Sam", 1), ("Kit", 0)]


def test_someone_whose_laptop_sleeps_between_matches_has_the_name_that_they_chose_and_their_points():
    world = World("S.E")
    mei, guest = back(world, "Mei"), back(world, "root")
    guest.do(m.Rename("Sam"))
    for person in (mei, guest):
        person.do(m.Ready())
    world.wait(COUNTDOWN)
    win_in_order(guest, mei)
    guest.drop()
    world.wait(OUTAGE)
    assert scores(back(world, "root"), "evening") == {"Mei": 1, "Sam": 2}


def test_two_people_of_one_name_have_their_own_points_in_whichever_order_they_come_back():
    world = World("S.E")
    people = [world.join("Alex", numbered=True, identity=identity) for identity in "ab"]
    for person in people:
        person.do(m.Ready())
    world.wait(COUNTDOWN)
    win_in_order(*people)
    for person in people:
        person.leave()
    second, first = (world.join("Alex", numbered=True, identity=identity) for identity in "ba")
    assert scores(first, "evening") == {"Alex": 2, "Alex 2": 1} and second.room.seats[0].name == "Alex 2"


def test_a_bot_that_makes_way_stays_on_the_podium_as_it_does_in_the_records(records):
    world = World("S.E", rounds=2, bots=MAX_RACERS - 1, records=records)
    (mei,) = world.start("Mei")
    give_up(mei)
    world.wait(5000)
    people = [mei, *(back(world, f"P{number}") for number in range(MAX_RACERS - 1))]
    world.wait(BETWEEN_ROUNDS + COUNTDOWN)
    give_up(*people)
    assert mei.room.final[0].kind == "bot"
    assert sorted((seat.name, seat.points) for seat in mei.room.final) == sorted(records.page().matches[0].points)


def test_new_rules_in_mid_match_leave_its_points_in_the_evening_and_give_nobody_a_win():
    world = World("S.E", rounds=3)
    mei, sam = world.start("Mei", "Sam", owner=True)
    win_in_order(mei, sam)
    mei.do(m.SetRules(Rules()))
    assert [(seat.points, seat.evening, seat.wins) for seat in sam.room.seats] == [(0, 2, 0), (0, 1, 0)]


def test_someone_alone_wins_no_match():
    (mei,) = World("S.E").start("Mei")
    mei.escape()
    assert (scores(mei, "evening"), scores(mei, "wins")) == ({"Mei": 1}, {"Mei": 0})


def test_a_vote_leaves_with_its_voter_a_latecomer_has_one_and_a_tie_says_how_it_was_settled():
    world = World(party=True, rounds=3)
    mei, sam, kit = people = world.start("Mei", "Sam", "Kit")
    give_up(*people)
    offered = [rules["mode"] for rules in mei.room.options]
    for person, option in ((mei, 0), (sam, 1), (kit, 1)):
        person.do(m.Vote(option))
    kit.leave()
    sam.leave()
    back(world, "Ann").do(m.Vote(1))
    world.wait(BETWEEN_ROUNDS)
    assert (mei.view.rules.mode, mei.room.vote_note) == (offered[0], "The vote was tied, so a coin was tossed.")


@pytest.mark.parametrize("luck", range(4))
def test_two_people_take_turns_as_the_minotaur_whichever_rounds_are_hunts(luck):
    world = World(party=True, rounds=12, luck=luck)
    people = world.start("Mei", "Sam")
    for _ in range(12):
        give_up(*people)
        world.wait(BETWEEN_ROUNDS)
    turns = [replay.featured for replay in world.kept if replay.rules.mode == "hunt" and replay.log.actions]
    assert len(turns) > 1 and turns == [turn % 2 for turn in range(len(turns))]


def test_the_records_tell_leaving_from_giving_up_and_give_each_racers_total(records):
    world = World("S.E", rounds=2, records=records)
    mei, sam, kit, ann = people = world.start("Mei", "Sam", "Kit", "Ann")
    win_in_order(*people)
    world.wait(BETWEEN_ROUNDS + COUNTDOWN)
    kit.leave()
    give_up(sam)
    mei.escape()
    world.wait(BETWEEN_ROUNDS * 2)
    told = {racer.name: (racer.ending, racer.total) for racer in next(records.history()).racers}
    assert told == {"Mei": ("finished", 8), "Sam": ("gave up", 3), "Kit": ("left", 2), "Ann": ("idle", 1)}
    assert ann.room.stage == "over"


def test_another_server_carries_a_party_on_from_its_last_finished_round(records):
    with closing(Records(folders.records_file())) as earlier:
        world = World(party=True, rounds=3, bots=1, records=earlier)
        mei, sam = world.start("Mei", "Sam")
        mei.escape()
        give_up(sam)
        world.wait(BETWEEN_ROUNDS + 10_000)
        before = scores(mei)
        assert mei.room.round == 2 and not records.interrupted_evening()
    world = World(records=records, evening=records.interrupted_evening())
    people = sam, mei = back(world, "Sam"), back(world, "Mei")
    assert (scores(mei), mei.room.round, len(mei.room.options)) == (before, 1, 2)
    while mei.room.stage != "over":
        for command in (m.Ready(), m.GiveUp()):
            for person in people:
                person.do(command)
        world.wait(1000)
    (match,) = records.page().matches
    assert match.rounds == 3 and sorted(match.points) == sorted((seat.name, seat.points) for seat in mei.room.final)
    assert "Straightest run" in {award.title for award in mei.room.awards}


def test_an_evening_is_forgotten_when_it_has_ended_or_is_too_old(records, monkeypatch):
    def interrupt():
        with closing(Records(folders.records_file())) as earlier:
            win_in_order(*World("S.E", records=earlier).start("Mei", "Sam"))
        return records.interrupted_evening()

    records.end_evening(interrupt()[0].place.evening)
    assert not records.interrupted_evening() and interrupt()
    monkeypatch.setattr(limits, "EVENING_KEPT", -1000)
    assert not records.interrupted_evening()


def test_the_order_in_which_seats_run_out_does_not_decide_a_hunt():
    world = World(mode="hunt", rounds=3, size=(15, 29))
    for person in reversed(world.start("Mei", "Sam", "Ann")):
        person.drop()
        world.wait(700)
    for _ in range(limits.SEAT_KEPT // 500):
        world.wait(500)
    assert not world.room.scoreboard.rounds


@pytest.mark.parametrize("outage", ["between rounds", "in a race", "of the server"])
def test_a_program_does_not_finish_a_match_for_people_who_are_cut_off(outage):
    world = World("S...E", rounds=3)
    mei, bot = world.join("Mei", identity="Mei"), world.join("mine", identity="mine", person=False)
    for racer in (mei, bot):
        racer.do(m.Ready())
    world.wait(COUNTDOWN)
    mei.escape()
    bot.escape()
    bot.do(m.Ready())
    if outage == "in a race":
        mei.do(m.Ready())
    mei.drop()
    if outage == "of the server":
        world = World("S...E", rounds=3, evening=list(world.room.scoreboard.rounds))
        bot = world.join("mine", identity="mine", person=False)
    world.wait(limits.SEAT_KEPT)
    bot.do(m.Ready())
    assert (bot.room.stage, bot.room.round) == ("between", 1)
