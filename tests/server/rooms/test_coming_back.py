"""Someone who leaves a match, or whose game crashes, keeps their name and points. Nobody else can claim them."""

import pytest

from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.replays.file import from_bytes
from mazerace_server import limits
from mazerace_server.rooms.lobby import BETWEEN_ROUNDS
from mazerace_server.rooms.round import COUNTDOWN
from tests.support.offline import World


def points(person):
    return {seat.name: seat.points for seat in person.room.seats}


@pytest.fixture
def match():
    """Mei has won the first of three rounds."""
    world = World("S...E", rounds=3)
    mei, sam = world.start("Mei", "Sam")
    mei.escape()
    sam.escape()
    return world, mei, sam


@pytest.mark.parametrize("how", ["leaves", "crashes", "crashes for long"])
def test_someone_who_comes_back_has_their_name_and_points(match, how):
    world, mei, sam = match
    mei.leave() if how == "leaves" else mei.drop()
    world.wait(limits.SEAT_KEPT if how == "crashes for long" else 0)
    assert world.join("Mei", identity="Imp's").last(m.Refused).code == "name taken"
    world.join("Mei", identity="Imp's", numbered=True)
    assert points(world.join("Mei", identity="Mei's")) == points(sam) == {"Mei": 2, "Sam": 1, "Mei 2": 0}


def test_playing_alone_for_a_moment_costs_no_points(match):
    _, mei, _ = match
    mei.do(m.Create(Rules(), "alone"))
    mei.do(m.Enter())
    assert points(mei) == {"Mei": 2, "Sam": 1}


def test_after_a_crash_in_mid_race_a_new_game_runs_on_from_the_same_square(match):
    world, mei, _ = match
    world.wait(BETWEEN_ROUNDS + COUNTDOWN)
    mei.walk("RR")
    mei.drop()
    again = world.join("Mei", identity="Mei's")
    assert again.at == (0, 2) and mei.session.token not in world.rooms.sessions
    again.do(m.Move(again.view.last_move + 1, 2))
    assert again.at == (0, 3)


def test_a_second_terminal_does_not_take_a_seat_that_is_in_use(match):
    world, _, _ = match
    assert points(world.join("Mei", identity="Mei's", numbered=True)) == {"Mei": 2, "Sam": 1, "Mei 2": 0}


def test_a_name_is_free_again_once_the_match_is_over():
    world = World("S.E")
    mei, sam = world.start("Mei", "Sam")
    mei.leave()
    sam.escape()
    assert world.join("Mei", identity="another").room


def test_a_friend_who_arrives_before_a_round_has_begun_does_not_wipe_the_points():
    world = World("S.E", rounds=3)
    (mei,) = world.start("Mei")
    mei.escape()
    mei.do(m.Ready())
    assert points(world.join("Sam")) == {"Mei": 1, "Sam": 0} and mei.room.round == 1


def test_round_one_does_not_give_away_the_seed_of_a_match():
    world = World(seed=987654321, size=(5, 5), rounds=2)
    (mei,) = world.start("Mei")
    mei.escape()
    mei.do(m.AskReplay())
    assert mei.view.results.seed is None and from_bytes(mei.last(m.ReplayFile).data).seed is None
