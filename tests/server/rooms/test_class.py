"""The owner is in charge, as a teacher needs to be. And what anyone can choose in the lobby."""

import logging
from contextlib import closing

import pytest

from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace_client import folders
from mazerace_server import limits
from mazerace_server.records.store import Records
from mazerace_server.rooms.lobby import BETWEEN_ROUNDS, LAST_CALL
from mazerace_server.rooms.round import COUNTDOWN
from mazerace_server.rooms.setup import Setup
from tests.support.offline import World, source_of


@pytest.fixture
def lesson():
    world = World(setup=Setup(Rules(rounds=3), source_of("S...E"), for_a_class=True))
    teacher = world.join("Teacher", watch=True, owner=True)
    return world, teacher, *(world.join(name, identity=name) for name in ("Mei", "Sam"))


def start(world, teacher):
    teacher.do(m.StartNow())
    world.wait(COUNTDOWN)


def test_only_the_host_starts_a_match_and_its_rounds_then_follow_by_themselves(lesson):
    world, teacher, mei, sam = lesson
    for pupil in (mei, sam):
        pupil.do(m.Ready())
    world.wait(2 * LAST_CALL)
    assert mei.room.stage == "new" and mei.room.host_starts
    start(world, teacher)
    mei.escape()
    sam.escape()
    world.wait(BETWEEN_ROUNDS)
    assert (mei.room.stage, mei.room.round) == ("racing", 2)


@pytest.mark.parametrize(("has_finished", "round", "points"), [(False, 0, 0), (True, 1, 2)])
def test_a_round_that_is_stopped_is_scored_only_if_someone_has_finished(lesson, has_finished, round, points):
    world, teacher, mei, sam = lesson
    start(world, teacher)
    mei.walk("RRRR" if has_finished else "R")
    sam.do(m.StopRound())
    assert sam.last(m.Refused).code == "not owner"
    teacher.do(m.StopRound())
    world.wait(2 * LAST_CALL)
    assert (mei.room.round, mei.room.seats[1].points) == (round, points) and mei.room.stage != "racing"


@pytest.mark.parametrize("command", [m.Mute, m.Remove, lambda seat: m.RenameOther(seat, "Pupil")])
def test_in_mid_race_the_owner_takes_someones_chat_off_every_screen(lesson, command):
    world, teacher, mei, sam = lesson
    start(world, teacher)
    mei.do(m.Say("hello"))
    sam.do(m.Say("something rude"))
    teacher.do(command(sam.room.you))
    mei.resume()
    for person in (teacher, mei):
        lines = {line.number: line.text for line in (*person.all(m.Chat), *person.all(m.Notice))}
        still_shown = [lines[number] for number in person.last(m.Unsay).keep]
        assert "hello" in still_shown and not {"something rude", "Sam joined"} & set(still_shown)


def test_a_name_that_the_owner_gives_is_in_the_race_and_on_the_podium_and_cannot_be_shed(lesson):
    world, teacher, mei, sam = lesson
    start(world, teacher)
    teacher.do(m.RenameOther(sam.room.you, "Pupil"))
    assert mei.view.entrants[1].name == "Pupil"
    for _ in range(3):
        sam.escape()
        mei.escape()
        world.wait(BETWEEN_ROUNDS + COUNTDOWN)
    sam.leave()
    sam = world.join("Sam", identity="Sam")
    sam.do(m.Rename("Sam"))
    assert (mei.room.final[0].name, mei.names[-1], sam.last(m.Refused).code) == ("Pupil", "Pupil", "not owner")


def test_the_owners_removals_are_logged_and_last_as_long_as_the_server(lesson, caplog):
    world, teacher, mei, sam = lesson
    with caplog.at_level(logging.INFO, "mazerace"):
        teacher.do(m.Remove(sam.room.you))
    for number in range(2 * m.MAX_SEATS):
        other = world.join("Other", identity=str(number))
        world.wait(100)
        teacher.do(m.Remove(other.room.you))
    teacher.leave()
    mei.leave()
    world.wait(2 * limits.EVENING_KEPT)
    assert world.join("Sam", identity="Sam").last(m.Refused).code == "removed"
    assert caplog.messages == ["MAIN: Sam was removed"]


def test_a_new_login_name_does_not_escape_a_removal_which_does_not_fall_on_classmates(lesson):
    def over_ssh(name):
        return world.join(name, identity=f"school {name}", group="school")

    world, teacher, *_ = lesson
    kit, ann = over_ssh("kit"), over_ssh("ann")
    teacher.do(m.Remove(kit.room.you))
    ann.leave()
    assert over_ssh("ann").room and world.join("Laptop", identity="own").room
    assert not over_ssh("kit2").room
    late = over_ssh("late")
    assert "ask the host to let you in" in late.last(m.Refused).text and teacher.room.asking == "late"
    teacher.do(m.LetIn("late"))
    late.do(m.Enter())
    assert late.room and not teacher.room.asking and not over_ssh("kit2").room


def test_people_choose_their_teams_and_the_rest_are_dealt_round_them():
    world = World("S.E", teams=2)
    mei, sam, kit = people = [world.join(name) for name in ("Mei", "Sam", "Kit")]
    for person in people:
        person.do(m.ChooseTeam(1))
    assert kit.last(m.Refused).code == "one team"
    for person in people:
        person.do(m.Ready())
    sam.do(m.ChooseTeam(0))
    assert [who.team for who in mei.view.entrants] == [1, 1, 0] and sam.last(m.Refused).code == "racing"


def test_someone_who_watches_for_a_round_keeps_their_points_and_the_feed_says_who_comes_and_goes():
    world = World("S.E", rounds=3)
    mei, sam, kit = world.start("Mei", "Sam", "Kit")
    sam.do(m.Enter(watch=True))
    assert sam.last(m.Refused).code == "seated"
    for person in (sam, mei, kit):
        person.escape()
    sam.do(m.Enter(watch=True))
    world.wait(BETWEEN_ROUNDS)
    assert [who.name for who in mei.view.entrants] == ["Mei", "Kit"]
    sam.do(m.Enter())
    kit.leave()
    assert mei.room.seats[1].points == 3 and mei.room.seats[1].slot is not None
    told = ["Sam joined", "Kit joined", "Sam is watching", "Sam will race", "Kit left"]
    assert [notice.text for notice in mei.all(m.Notice)] == told


@pytest.mark.parametrize("twin", ["Mei\u200c", "Me\ufe0fi", "M\U000e0100ei", "Ｍｅｉ", "mei"], ids=ascii)
def test_a_name_that_looks_the_same_as_another_is_taken(twin):
    world = World()
    world.join("Mei")
    assert world.join(twin).last(m.Refused).code == "name taken"


def test_a_name_that_the_owner_gives_between_rounds_outlasts_the_server():
    with closing(Records(folders.records_file())) as earlier:
        world = World("S.E", rounds=3, records=earlier)
        teacher, rude = world.start("Teacher", "Rude", owner=True)
        rude.escape()
        teacher.escape()
        teacher.do(m.RenameOther(rude.room.you, "Tom"))
    with closing(Records(folders.records_file())) as records:
        again = World(evening=records.interrupted_evening()).join("Rude", identity="Rude's")
        assert records.page().matches[0].points == [("Tom", 2), ("Teacher", 1)]
    again.do(m.Rename("Rude"))
    assert again.names == ["Tom"] and again.last(m.Refused).code == "not owner"


def test_someone_who_is_muted_cannot_write_in_the_feed_with_their_name(lesson):
    _, teacher, mei, sam = lesson
    teacher.do(m.Mute(sam.room.you))
    before = mei.all(m.Notice)
    sam.do(m.Rename("Something rude"))
    sam.do(m.Enter(watch=True))
    assert mei.all(m.Notice) == before and mei.names[-1] == "Sam"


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
    world = World(party=True, rounds=3)
    owner, sam = world.start("Owner", "Sam", owner=True)
    owner.escape()
    sam.escape()
    sam.do(m.Vote(1))
    owner.do(m.StartNow())
    chosen = owner.view.rules
    owner.do(m.StopRound())
    owner.do(m.StartNow())
    assert owner.view.rules == chosen
