from itertools import combinations
from random import Random

import pytest

from mazerace.bots.arena import RaceScore
from mazerace.bots.ranking import Comparison, Ranking
from mazerace.bots.scores import score
from mazerace.game.racer import Outcome


def race(*places, faults=(), scores=None):
    outcomes = [
        Outcome(place=place, time=1, steps=1, hints=0, left=0, score=scores[bot] if scores else None)
        for bot, place in enumerate(places)
    ]
    return RaceScore(outcomes=outcomes, faults=dict.fromkeys(faults, "why"), shortest=1)


@pytest.mark.parametrize(("ahead", "could_be_chance"), [(60, True), (61, False)])
def test_a_difference_is_called_chance_where_a_sign_test_would(ahead, could_be_chance):
    assert Comparison(ahead=ahead, behind=100 - ahead).could_be_chance == could_be_chance


def test_a_bot_that_often_wins_and_is_mostly_last_comes_after_steady_ones():
    ranking = Ranking(3, [race(1, 2, 3)] * 80 + [race(3, 1, 2)] * 120)
    assert (ranking.best_first, ranking.beats, ranking.upsets()) == ([1, 2, 0], [0, 2, 1], [])


def test_narrow_wins_over_others_do_not_lift_a_bot_above_one_that_surely_beats_it():
    ranking = Ranking(4, [race(2, 1, 3, 4)] * 48 + [race(1, 4, 2, 3)] * 4 + [race(4, 3, 1, 2)] * 48)
    assert ranking.beats == [2, 1, 2, 1] and ranking.best_first.index(1) < ranking.best_first.index(0)


def test_bots_that_beat_each_other_in_a_circle_are_named():
    ranking = Ranking(3, [race(1, 2, 3), race(3, 1, 2), race(2, 3, 1)] * 60)
    assert (ranking.best_first, ranking.upsets()) == ([0, 1, 2], [(2, 0)])


@pytest.mark.parametrize("seed", range(40))
def test_no_bot_is_put_above_one_that_the_test_finds_better(seed):
    """Each bot has a skill and a spread of its own, which cannot make a circle."""
    random = Random(seed)
    bots = [(random.random(), random.choice([0.01, 0.3, 3])) for _ in range(8)]
    races = []
    for _ in range(100):
        times = [round(random.gauss(skill, spread), 1) for skill, spread in bots]
        races.append(race(*(1 + sum(other < time for other in times) for time in times)))
    for above, below in combinations(Ranking(len(bots), races).best_first, 2):
        ahead = sum(race.outcomes[above].place < race.outcomes[below].place for race in races)
        behind = sum(race.outcomes[above].place > race.outcomes[below].place for race in races)
        assert ahead >= behind or Comparison(ahead=ahead, behind=behind).could_be_chance


def test_a_fault_wins_nothing_and_scores_nothing():
    races = [race(1, 2, scores=[8, 3]), race(1, 2, scores=[8, 4], faults=[0])]
    assert [(bot.wins, bot.score) for bot in (score("a", 0, races), score("b", 1, races))] == [(1, 4), (1, 3.5)]
