import pytest

from mazerace.errors import Refusal
from mazerace.game.rules import RULES
from mazerace.game.terrain import UNSEEN
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace.protocol.visibility import Visibility
from mazerace_server.load import Load
from tests.support.fog_auditor import Auditor, could_see
from tests.support.offline import World, race_on
from tests.support.random_races import random_race


@pytest.mark.parametrize("seed", range(100))
def test_every_report_holds_only_what_its_reader_may_know(seed, caplog):
    """Racers, watchers, late arrivals and resumed seats alike."""
    auditors = []

    def audit(world, person):
        auditors.append(auditor := Auditor(person))
        hear = person.send

        def send(report):
            if world.room in world.courses and not person.stored[1]:
                assert world.course.seed.to_bytes(8) not in wire.encode(report)
            auditor(wire.decode_report(wire.encode(report)))
            hear(report)

        person.send = send

    random_race(seed, audit, load=Load.QUIET if seed < 80 else Load.BUSY)
    assert all(auditor.checked for auditor in auditors)
    assert not caplog.records


@pytest.mark.parametrize("fog", ["hard", "medium", "easy", "off"])
def test_a_racer_is_told_all_that_it_can_see_and_exactly_the_rivals_there(fog):
    world = World(seed=11, size=(9, 9), fog=fog)
    mei, sam = world.start("Mei", "Sam")
    course = world.course
    for number, direction in enumerate(course.way[:-1]):
        mei.walk([direction])
        if number % 2:
            sam.walk([course.way[number // 2]])
        for person, rival in ((mei, sam), (sam, mei)):
            sight = could_see(course.maze, fog, person.view.square)
            assert all(person.view.known.squares[square] != UNSEEN for square in sight)
            assert person.view.rivals == ({rival.view.you: rival.view.square} if rival.view.square in sight else {})


def test_live_standings_go_by_the_straight_line_and_not_the_true_distance():
    world = World(
        """
        S.......#E
        .########.
        ..........
        """
    )
    lured, right = world.start("Lured", "Right")
    lured.walk("RRRRRRR")
    right.walk("DDRR")
    world.wait(500)
    assert [standing.closeness for standing in right.view.standings] == [6, 1]


@pytest.mark.parametrize("open_view", [False, True])
def test_watchers_see_the_maze_only_if_the_host_opens_the_view(open_view):
    world = World(seed=1, open_view=open_view)
    mei, _ = world.start("Mei", "Sam")
    watcher = world.join("Eye", watch=True)
    mei.walk(world.course.way[:3])
    assert bool(watcher.all(m.Opened)) == open_view
    assert watcher.view.rivals == ({0: mei.view.square, 1: 0} if open_view else {})


@pytest.mark.parametrize("fog", RULES["fog"].choices)
def test_a_racers_first_report_does_not_grow_with_the_maze(fog):
    small, large = (World(seed=1, size=(side, side), fog=fog).start("Mei")[0].last(m.Start) for side in (21, 501))
    assert len(wire.encode(large)) < len(wire.encode(small)) + 100


@pytest.mark.parametrize("fog", RULES["fog"].choices)
def test_a_racer_who_comes_back_is_sent_exactly_the_map_that_it_had(fog):
    world = World(seed=2, fog=fog)
    (mei,) = world.start("Mei")
    mei.walk("UL")
    mei.walk(mei.way_out(30))
    before = mei.view.known.squares
    mei.resume()
    assert mei.view.known.squares == before and mei.view.known.squares is not before


def test_neither_results_nor_replay_pass_the_gate_before_the_end():
    race = race_on("S.E")
    visibility = Visibility(race)
    for reveal in (visibility.results, lambda: visibility.replay(b"file")):
        with pytest.raises(Refusal, match="until the race is over"):
            reveal()
