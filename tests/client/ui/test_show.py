"""The playback of a round, and what follows it."""

from itertools import pairwise

from mazerace.protocol import messages as m
from mazerace_client.ui.drawing.board.race_scenes import open_scene
from mazerace_client.ui.drawing.canvas import Canvas
from mazerace_client.ui.drawing.result_table import best_first, totals_so_far
from mazerace_client.ui.drawing.show.film import Film
from mazerace_client.ui.drawing.show.lanes import LENGTH, Lanes
from mazerace_client.ui.drawing.show.podium import REVEALED_AFTER, Winner, draw_podium
from mazerace_client.ui.drawing.show.result_scene import result_scene, tracks_of
from mazerace_client.ui.drawing.show.round_show import RoundShow
from mazerace_client.ui.drawing.show.stages import Stages
from mazerace_client.ui.drawing.show.vote_cards import VoteCards
from tests.client.ui.test_board import DARK, lines
from tests.support.offline import World


def finished_round(**rules):
    mei, sam = World(seed=1, **{"size": (11, 11)} | rules).start("Mei", "Sam")
    sam.play(500, every=100)
    mei.play(500, every=100)
    return mei, sam


def round_show(person):
    person.do(m.AskReplay())
    film = Film(person.heard[-1].data)
    list(film.work)
    show = RoundShow(person.view, result_scene(person.view), began=0)
    show.take(film, 0)
    return show


def test_the_fog_lifts_and_every_run_plays_back_in_about_four_seconds():
    mei, _ = finished_round(size=(19, 37))
    view, show = mei.view, round_show(mei)
    assert 3500 < show.ends_at < 5000
    unseen = [show.scene(time).tiles.count(0) for time in (0, 300, 700)]
    assert unseen[0] > unseen[1] > unseen[2] == 0
    first, last = show.scene(700), show.scene(show.ends_at)
    assert [(figure.tag, figure.is_you) for figure in first.figures] == [("Sam", False), ("Mei", True)]
    assert {figure.square for figure in last.figures} == {*view.known.exits} and last.finished == {0, 1}
    assert last.tracks == tracks_of(view, (0, 1))[:2]


def test_a_film_that_never_comes_does_not_hold_the_results_up():
    mei, _ = finished_round()
    assert RoundShow(mei.view, result_scene(mei.view), began=0).is_over(2500)


def test_points_are_counted_in_until_the_winner_has_overtaken():
    mei, _ = finished_round(rounds=3)
    assert totals_so_far(mei.view, {"Mei": 4, "Sam": 2}, 0) == [3, 0]
    before, after = (totals_so_far(mei.view, {"Mei": 4, "Sam": 4}, share) for share in (0, 1))
    assert (best_first(mei.view, before), best_first(mei.view, after)) == ([0, 1], [1, 0])


def test_the_last_rounds_table_comes_before_the_podium_and_a_key_hurries_each_stage():
    mei, _ = finished_round()
    show = round_show(mei)
    stages, end = Stages(show, motion=True), show.ends_at
    assert (stages.counted_share(end), stages.counted_share(end + 2000)) == (0, 1)
    assert stages.since_podium(end + 3000) < 0 <= stages.since_podium(end + 5000)
    assert stages.hurry(end) and stages.since_podium(end) == 0 and not stages.is_revealed(end)
    assert stages.hurry(end) and stages.is_revealed(end) and not stages.hurry(end)
    stages.turn_page(end)
    assert stages.since_podium(end + 60_000) < 0 and stages.podium_in(end) is None


def test_the_podium_is_revealed_from_third_to_first():
    winners = [Winner(place, place, "person", [[(f"place {place}", DARK.normal)]]) for place in (1, 2, 3)]
    shown = []
    for time in (500, 1500, REVEALED_AFTER):
        canvas = Canvas(80, 14, DARK)
        draw_podium(canvas, canvas.area, winners, time)
        shown.append([place for place in (1, 2, 3) if f"place {place}" in "".join(lines(canvas))])
    assert shown == [[3], [2, 3], [1, 2, 3]]


def test_a_vote_shows_a_picture_of_each_game_and_who_has_chosen_it():
    mei, sam = finished_round(party=True, rounds=3)
    sam.do(m.Vote(1))
    canvas = Canvas(80, 12, DARK)
    VoteCards().draw(canvas, canvas.area, mei.room, race=2)
    left, right = ("".join(line[half] for line in lines(canvas)) for half in (slice(40), slice(40, None)))
    assert "Sam" in right and "Sam" not in left and "▄" in left and "▄" in right


def test_a_watcher_can_tell_hunters_from_runners():
    world = World(seed=1, mode="hunt", size=(11, 11), open_view=True)
    minotaur, runner, _ = world.start("Mei", "Sam", "Ann")
    eye = world.join("Eye", watch=True)
    world.wait(1000)
    parts = {figure.racer: figure.part for figure in open_scene(eye.view, 0, 0).figures}
    assert (parts[minotaur.view.you], parts[runner.view.you]) == ("minotaur", "person")


def test_in_the_lanes_racers_run_as_far_as_the_standings_say():
    mei, _ = World(seed=1).start("Mei", "Sam")
    mei.view.standings = [m.Standing("running", 4), m.Standing("finished", 8, 1, 9000)]
    lanes = Lanes(2)
    scenes = [lanes.scene(mei.view, time, most_lanes=5) for time in range(0, 8000, 200)]
    columns = [{figure.tag: figure.square % LENGTH for figure in scene.figures} for scene in scenes]
    assert columns[3] == {"Mei": 3, "Sam": 3} and columns[-1]["Sam"] == LENGTH - 1
    assert LENGTH // 2 <= columns[-1]["Mei"] <= LENGTH // 2 + 2


def test_shifting_walls_do_not_flash_in_the_playback():
    mei, sam = World(seed=1, twist="shifting").start("Mei", "Sam")
    mei.play(50, every=500)
    mei.do(m.GiveUp())
    sam.do(m.GiveUp())
    show = round_show(mei)
    scenes = [show.scene(time) for time in range(700, show.ends_at, 33)]
    changes = [n for n, (a, b) in enumerate(pairwise(scenes)) if (a.tiles, a.fixtures) != (b.tiles, b.fixtures)]
    assert len(changes) > 2 and all(33 * (later - earlier) > 333 for earlier, later in pairwise(changes))
