"""A whole evening, and a whole class."""

import csv
import io
import subprocess
from contextlib import closing
from itertools import pairwise
from random import Random

import pytest

from mazerace.game.awards import WrongTurns, feats
from mazerace.game.course import MazeSource
from mazerace.game.events import Stepped
from mazerace.game.modes import MODES, changed, check_rules
from mazerace.game.party import ROUNDS, Party
from mazerace.game.rules import DEFAULT, MAX_RACERS, Rules
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_client import folders
from mazerace_server import limits
from mazerace_server.records.store import Records
from mazerace_server.rooms.lobby import BETWEEN_ROUNDS
from mazerace_server.rooms.round import COUNTDOWN, TITLE_CARD
from mazerace_server.rooms.setup import Setup
from tests.support.offline import World, race_on, walk
from tests.support.terminal import MAZERACE


def play_out(world, people):
    while people[0].room.phase == "race":
        for person in people:
            person.play()
        world.wait(170)


def give_up(people):
    for person in people:
        person.do(m.GiveUp())


def test_a_party_goes_through_every_mode_in_about_ten_minutes_and_the_last_round_counts_double():
    world = World(seed=1, party=True, rounds=ROUNDS)
    began, people = world.now, world.start("Mei", "Sam", "Kit")
    mei = people[0]
    for _ in range(ROUNDS):
        play_out(world, people)
        world.wait((BETWEEN_ROUNDS + TITLE_CARD + COUNTDOWN) * bool(mei.room.options))
    modes = [start.rules.mode for start in mei.all(m.Start)]
    assert set(modes) == set(MODES) and all(one != other for one, other in pairwise(modes))
    assert 6 < (world.now - began) / 60_000 < 12  # These racers are quicker than people.
    points = [results.racers[0].points for results in mei.all(m.Results)]
    assert sum(result.points for result in mei.view.results.racers) >= 2 * (2 + 1)
    assert mei.room.seats[0].points == sum(points) == mei.room.seats[0].evening
    assert [award.name for award in mei.room.awards] == [seat.award.name for seat in mei.room.final]
    assert [award.name for award in mei.room.awards] == [seat.name for seat in mei.room.final]
    assert {finish(verify_replay(replay)).replay.rules.mode for replay in world.kept} == set(MODES)


@pytest.mark.parametrize("teams", [0, 2])
@pytest.mark.parametrize("seed", range(5))
def test_a_party_deals_every_twist_and_repeats_no_pairing_while_there_is_another(seed, teams):
    random, pairings = Random(seed), []
    party = Party(Rules(party=True, rounds=14 if teams else 18, teams=teams), MazeSource(), "party", random)
    while party.stage != "over":
        party.vote(0, random.randrange(2))
        party.begin_round()
        check_rules(party.round_rules)
        pairings.append((party.round_rules.mode, party.round_rules.twist))
        party.end_round()
    assert pairings[0] == ("race", "none") and len(set(pairings[:-1])) == len(pairings) - 1
    assert {twist for _, twist in pairings[:ROUNDS]} >= {"portals", "gates", "shifting"}


def test_a_rematch_does_not_open_with_the_plain_race():
    world, openers = World(party=True, rounds=1), []
    people = [world.join(name) for name in ("Mei", "Sam")]
    for _ in range(4):
        for person in people:
            person.do(m.Ready())
        openers.append(people[0].view.rules.twist)
        give_up(people)
    assert openers[0] == "none" and "none" not in openers[1:]


@pytest.mark.parametrize("option", [0, 1])
def test_the_next_round_is_the_one_with_most_votes(option):
    world = World(party=True, rounds=3)
    mei, sam, kit = people = world.start("Mei", "Sam", "Kit")
    give_up(people)
    offered = mei.room.options
    for person, vote in ((mei, option), (sam, 1 - option), (kit, 1 - option), (kit, option), (sam, 7)):
        person.do(m.Vote(vote))
    assert [seat.vote for seat in mei.room.seats] == [option, 1 - option, option]
    world.wait(BETWEEN_ROUNDS)
    assert mei.view.rules == Rules(**offered[option] | {"size": tuple(offered[option]["size"])})
    assert mei.last(m.Clock).elapsed == -TITLE_CARD - COUNTDOWN


def test_the_lobby_keeps_the_evenings_score_across_matches_and_for_someone_who_comes_back():
    world = World("S.E")
    for _ in range(2):
        mei, sam = world.start("Mei", "Sam")
        world.join("Eye", watch=True, numbered=True)
        mei.escape()
        sam.escape()
        scores = {seat.name: (seat.evening, seat.wins) for seat in mei.room.seats if seat.slot is not None}
        mei.leave()
        sam.leave()
    assert scores == {"Mei": (4, 2), "Sam": (2, 0)}


def test_the_longest_wrong_turn_is_the_longest_way_back():
    race, turns = race_on(".....S.E"), WrongTurns(1)
    for event in walk(race, race.racers[0], "LRLLLRRRRR"):
        if isinstance(event, Stepped):
            turns.note(event)
    assert feats(race, turns)[0].detail == "3 steps"


@pytest.mark.parametrize("owner", [True, False])
def test_the_host_can_pause_between_rounds_but_a_guest_not_for_ever(owner):
    world = World("S.E", rounds=2)
    mei, sam = people = world.start("Mei", "Sam", owner=owner)
    give_up(people)
    mei.do(m.Pause())
    for person in people:
        person.do(m.Ready())
    world.wait(limits.LONGEST_PAUSE - 1)
    assert sam.room.paused and sam.room.round == 1
    world.wait(1)
    assert sam.room.paused == owner
    mei.do(m.Pause(False))
    assert sam.room.round == 2


def test_a_muted_player_is_not_heard_even_after_coming_back():
    world = World()
    mei, sam = world.join("Mei"), world.join("Sam", identity="Sam's")
    mei.do(m.Mute(sam.room.you))
    sam.leave()
    sam = world.join("Samuel", identity="Sam's")
    sam.do(m.Say("boo"))
    assert sam.last(m.Refused).code == "muted" and not mei.all(m.Chat)
    mei.do(m.Mute(sam.room.you, muted=False))
    sam.do(m.Say("sorry"))
    assert mei.last(m.Chat).text == "sorry"


def test_anyone_can_change_their_name_in_the_lobby():
    world = World()
    first, second = world.join("root"), world.join("root", numbered=True)
    second.do(m.Rename("ROOT"))
    assert second.last(m.Refused).code == "name taken"
    second.do(m.Rename(" Mei\x1b "))
    assert first.names == ["root", "Mei"]
    second.do(m.Create(Rules()))
    assert second.names == ["Mei"]


def test_only_the_watching_owner_chooses_to_see_the_maze():
    world = World(seed=1)
    projector, pupil = world.join("Projector", watch=True, owner=True), world.join("Pupil", watch=True)
    world.start("Mei", "Sam")
    for watcher in (projector, pupil):
        watcher.do(m.ShowMaze())
    assert projector.view.open_maze and not pupil.view.open_maze
    projector.do(m.ShowMaze(False))
    assert not projector.view.open_maze and not projector.view.rivals


def test_nobody_has_a_place_while_all_are_level_and_those_who_have_left_the_start_are_ahead():
    world = World(seed=1, size=(201, 201), bots=2)
    (mei,) = world.start("Mei")
    assert {standing.place for standing in mei.all(m.Standings)[0].racers} == {None}
    world.wait(12_000)
    assert mei.view.standings[0].place == 3


def test_a_deadline_says_why_it_has_come():
    world = World("S..E")
    (mei,) = world.start("Mei")
    mei.walk("R")
    world.join("Sam")
    world.wait(1000)
    assert mei.last(m.Clock).reason == "others are waiting"


@pytest.mark.parametrize("mode", MODES)
def test_a_class_of_48_finishes_a_round(mode, caplog):
    world = World(setup=Setup(changed(DEFAULT, mode=mode, size=(11, 15), bots=MAX_RACERS - 8)))
    people = world.start(*(f"Pupil {number}" for number in range(8)))
    play_out(world, people)
    results = people[0].view.results
    assert len(results.racers) == MAX_RACERS and all(result.outcome.steps for result in results.racers[:8])
    assert not caplog.records


def test_the_results_of_a_full_room_on_the_largest_maze_can_be_sent():
    world = World(seed=1, size=(501, 501))
    people = world.start(*(f"Pupil {number}" for number in range(MAX_RACERS)))
    give_up(people)
    assert len(wire.encode(people[0].view.results)) < wire.MAX_REPORT_BYTES


def test_a_matchs_results_go_to_a_spreadsheet_with_names_as_text():
    with closing(Records(folders.records_file())) as records:
        World("S.E", records=records).start("Earlier")[0].escape()
        world = World("S.E", records=records, rounds=2)
        people = world.start("=1+1", "小明")
        for _ in range(2):
            for person in people:
                person.escape()
            world.wait(BETWEEN_ROUNDS + COUNTDOWN)
        assert [(match.id, match.rounds, match.points) for match in records.page().matches] == [
            (2, 2, [("=1+1", 4), ("小明", 2)])
        ]

    def rows(*flags):
        data = subprocess.check_output([MAZERACE, "records", "--csv", *flags])
        assert data.startswith(b"\xef\xbb\xbf")
        return [
            (row["round"], row["name"], row["points"]) for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
        ]

    match = [(round, *racer) for round in "21" for racer in (("'=1+1", "2"), ("小明", "1"))]
    assert rows("--match", "last") == rows("--match", "2") == match
    assert rows() == [*match, ("", "Earlier", "1")] and rows("--day", "2001-01-01") == []


def test_the_projector_hides_the_maze_again_for_each_round():
    world = World("S..E", rounds=2)
    projector = world.join("Teacher", watch=True, owner=True)
    racers = world.start("Mei", "Sam")
    projector.do(m.ShowMaze())
    for racer in racers:
        racer.escape()
    for racer in racers:
        racer.do(m.Ready())
    assert projector.view.number == 2 and not projector.view.open_maze


def test_bots_that_are_left_alone_run_to_the_end():
    world = World(seed=3, size=(41, 41), bots=2)
    (mei,) = world.start("Mei")
    mei.do(m.GiveUp())
    world.wait(10_000)
    assert min(result.outcome.time for result in mei.view.results.racers if result.outcome.time) > 30_000


def test_the_table_of_a_match_stays_as_it_ended_whoever_leaves_or_takes_a_new_name():
    world = World("S.E", rounds=2)
    mei, sam, kit = people = world.start("Mei", "Sam", "Kit")
    sam.escape()
    kit.leave()
    mei.do(m.GiveUp())
    world.wait(BETWEEN_ROUNDS + COUNTDOWN)
    assert not mei.room.final
    give_up(people[:2])
    mei.do(m.Rename("Ann"))
    sam.leave()
    assert [(seat.name, seat.points) for seat in mei.room.final] == [("Sam", 3), ("Mei", 0), ("Kit", 0)]
    mei.do(m.Ready())
    assert not mei.room.final


def test_teams_are_dealt_again_for_a_rematch():
    world = World("S.E", teams=2)
    mei, sam, kit = people = world.start("Mei", "Sam", "Kit")
    give_up(people)
    sam.leave()
    for person in (mei, kit):
        person.do(m.Ready())
    assert [who.team for who in mei.view.entrants] == [0, 1]
