"""Whole parties on the real engine, played by simulated people with reaction times and wrong keys."""

from collections import Counter
from random import Random
from typing import NamedTuple

from mazerace.bots import Action, Direction
from mazerace.bots.built_in import Medium
from mazerace.bots.drivers import Drivers
from mazerace.game.building import build_course
from mazerace.game.course import MazeSource
from mazerace.game.events import Stepped
from mazerace.game.handicap import Speeds, handicapped
from mazerace.game.match import round_points
from mazerace.game.modes import terms_for
from mazerace.game.party import Party
from mazerace.game.race import Race
from mazerace.game.racer import Entrant
from mazerace.protocol.race_view import RaceViewer
from mazerace.protocol.visibility import Visibility
from mazerace.work import finish

SPEEDS = (3, 4, 4.5, 5, 5.5, 6)  # moves a second
REACTION = (200, 500)  # At the start, and at each fork.
WRONG_KEYS = 0.04
LOOK_EVERY = 250
LONGEST_ROUND = 240_000


class SimulatedPerson(RaceViewer):
    """All of them think as the `medium` bot does, and differ only in speed. They fly no lantern."""

    def __init__(self, speed, random):
        self.speed, self.random = speed, random
        self.bot = Medium(random.getrandbits(64))
        self.since_start = random.randint(*REACTION)
        self.fork = None

    @property
    def due(self):
        return self.view.handicap.wait + self.since_start

    def act(self):
        view, random = self.view, self.random
        if len(view.ways()) == 3 and view.square != self.fork:
            self.fork = view.square
            self.since_start += random.randint(*REACTION)
            return Action.WAIT
        self.since_start += max(round(1000 / self.speed * random.uniform(0.7, 1.3)), 100)
        return random.choice(list(Direction)) if random.random() < WRONG_KEYS else self.bot.choose(view)


class Played(NamedTuple):
    """One round. `looks` counts each look at a racer who is on the way, by whether it had such a rival in sight."""

    rules: object
    outcomes: list
    points: list
    handicaps: tuple
    featured: int
    time: int
    looks: Counter
    waiting: list


def play_round(rules, course, people, bests, featured, weight):
    """Returns the round, and each racer's speed in it."""
    terms = handicapped(terms_for(rules, alone=False), bests, course, rules, featured)
    race = Race(course, rules, terms, [Entrant(f"P{slot}", "person", slot) for slot in range(len(people))], featured)
    race.limit(LONGEST_ROUND)
    visibility, speeds, looks = Visibility(race), Speeds(terms, len(people)), Counter()

    def show(events):
        visibility.show(events)
        for event in events:
            if isinstance(event, Stepped):
                speeds.note(event)

    drivers = Drivers(race, show)
    for racer, person in zip(race.racers, people, strict=True):
        visibility.catch_up(visibility.add_racer(racer, person.hear))
        drivers.add(racer, person)
    time, waiting = 0, [0] * len(people)
    while not race.over:
        time += LOOK_EVERY
        drivers.run_until(time)
        show(race.advance(time))
        on_the_way = {racer.index for racer in race.racers if racer.running and racer.steps}
        for index, person in enumerate(people):
            if index in on_the_way:
                looks[not on_the_way.isdisjoint(person.view.rivals)] += 1
            else:
                waiting[index] += LOOK_EVERY
    outcomes = race.outcomes()
    points = round_points(outcomes, [None] * len(people), weight)
    played = Played(rules, outcomes, points, terms.handicaps, featured, time, looks, waiting)
    return played, [speeds.of(index) for index in range(len(people))]


def play_party(rules, seed, new_person=lambda seat, round, random: SimulatedPerson(SPEEDS[seat], random)):
    """The first party of an evening, in which people vote at random and take turns as the minotaur."""
    random = Random(seed)
    party = Party(rules, MazeSource(seed=seed), "party", Random(seed))
    seats, votes = range(len(SPEEDS)), Random(f"votes {seed}")
    bests, minotaurs, rounds = [None] * len(SPEEDS), votes.sample(seats, len(SPEEDS)), []
    while party.stage != "over":
        party.vote(0, votes.randrange(2))
        party.begin_round()
        game = party.round_rules
        course = finish(build_course(party.source, game, party.round))
        people = [new_person(seat, party.round, Random(random.getrandbits(64))) for seat in seats]
        featured = minotaurs[sum(past.rules.mode == "hunt" for past in rounds) % len(SPEEDS)]
        played, speeds = play_round(game, course, people, bests, featured, party.weight)
        bests = [max(filter(None, pair), default=None) for pair in zip(bests, speeds, strict=True)]
        rounds.append(played)
        party.end_round()
    return rounds
