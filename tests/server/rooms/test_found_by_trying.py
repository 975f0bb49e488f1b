"""Outages with programs in the room, and ways round what the owner has decided."""

import pytest

from mazerace.game.party import as_party
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace_server import limits
from mazerace_server.rooms.round import COUNTDOWN, TITLE_CARD
from tests.support.offline import World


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


@pytest.mark.parametrize("watch", [False, True])
def test_a_name_from_the_owner_is_not_shed_by_coming_back(watch):
    world = World()
    owner, sam = world.join("Owner", owner=True), world.join("Rude", identity="Sam")
    owner.do(m.RenameOther(sam.room.you, "Sam"))
    sam.leave()
    sam = world.join("Rude", identity="Sam", watch=watch)
    assert owner.names == ["Owner", "Sam"] and (owner.room.seats[1].slot is None) == watch


def test_what_someone_said_before_they_came_back_goes_too():
    world = World()
    owner, sam = world.join("Owner", owner=True), world.join("Sam", identity="Sam")
    sam.do(m.Say("something rude"))
    sam.leave()
    owner.do(m.Mute(world.join("Sam", identity="Sam").room.you))
    assert owner.last(m.Chat).number not in owner.last(m.Unsay).keep


def test_a_removed_ssh_guest_cannot_come_back_as_a_classmate_who_is_here():
    world = World()
    owner = world.join("Owner", owner=True)
    _, sam = (world.join(name, identity=name, group="school", numbered=True) for name in ("mei", "sam"))
    owner.do(m.Remove(sam.room.you))
    world.join("mei", identity="mei", group="school", numbered=True)
    assert owner.names == ["Owner", "mei"]


def test_watching_for_a_moment_is_no_way_to_change_team_in_mid_match():
    world = World("S...E", rounds=3, teams=2)
    people = [world.join(name) for name in "ABCD"]
    for person, team in zip(people, (0, 0, 0, 1), strict=True):
        person.do(m.ChooseTeam(team))
        person.do(m.Ready())
    world.wait(COUNTDOWN)
    for person in people:
        person.escape()
    for watch in (True, False):
        people[0].do(m.Enter(m.MAIN_ROOM, watch))
    assert people[0].room.seats[0].team == 0


def test_a_partys_round_that_is_stopped_is_raced_again():
    world = World(**{name: getattr(as_party(Rules()), name) for name in Rules.__struct_fields__})
    owner, sam = world.start("Owner", "Sam", owner=True)
    world.wait(TITLE_CARD)
    owner.escape()
    sam.escape()
    sam.do(m.Vote(1))
    owner.do(m.StartNow())
    chosen = owner.view.rules
    owner.do(m.StopRound())
    owner.do(m.StartNow())
    assert owner.view.rules == chosen
