"""Put a round together: its race, who has the special part, who drives the bots, and where it goes in the records."""

from collections.abc import Callable
from random import Random

from mazerace.bots.drivers import Driver
from mazerace.bots.ghost import Ghost
from mazerace.bots.human_pace import HumanPace
from mazerace.game.course import Course
from mazerace.game.handicap import handicapped
from mazerace.game.match import Match
from mazerace.game.modes import terms_for
from mazerace.game.race import Race
from mazerace_server.records.facts import RoundPlace
from mazerace_server.records.saving import SaveResult
from mazerace_server.rooms.outbox import Outbox
from mazerace_server.rooms.round import Round
from mazerace_server.rooms.scoreboard import Scoreboard
from mazerace_server.rooms.seating import Seat
from mazerace_server.rooms.setup import Setup


def new_round(
    *,
    number: int,
    course: Course,
    seats: list[Seat],
    match: Match,
    setup: Setup,
    scoreboard: Scoreboard,
    outlasts_server: bool,
    random: Random,
    outbox: Outbox,
    on_stored: Callable[[Round, SaveResult, int], None],
) -> Round:
    def driver(seat: Seat) -> Driver:
        if seat.kind == "ghost" and setup.ghost:
            return Ghost(setup.ghost)
        return HumanPace(rules.bot_level, Random(f"{setup.level} {seat.slot}") if setup.level else random)

    rules, featured, bests = match.round_rules, _featured(seats, scoreboard), scoreboard.best_speeds()
    terms = terms_for(rules, alone=len(seats) == 1)
    race = Race(
        course=course,
        rules=rules,
        terms=handicapped(terms, [bests.get(seat.member) for seat in seats], course, rules, featured),
        entrants=[seat.entrant for seat in seats],
        featured=featured,
    )
    place = RoundPlace(
        evening=scoreboard.uid if outlasts_server else "",
        match=match.uid,
        round=match.round,
        weight=match.weight,
        rules=match.rules,
        source=match.source,
    )
    drivers = {seat: driver(seat) for seat in seats if not seat.person}
    return Round(number, race, seats, drivers, outbox, on_stored, place, level=setup.level)


def _featured(seats: list[Seat], scoreboard: Scoreboard) -> int:
    """Whoever has had the special part least often. Someone who is alone with bots leaves it to them."""
    is_alone = sum(seat.kind == "person" for seat in seats) == 1
    takers = [seat for seat in seats if not (is_alone and seat.kind == "person")] or seats
    times = scoreboard.special_parts()
    return seats.index(min(takers, key=lambda seat: times[seat.member]))
