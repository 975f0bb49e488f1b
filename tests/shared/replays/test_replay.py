import zlib
from pathlib import Path

import msgpack
import pytest
from msgspec.structs import replace

from mazerace.errors import BadReplay
from mazerace.protocol import messages as m
from mazerace.replays.file import MAGIC, MAX_BYTES, VERSION, from_bytes, to_bytes
from mazerace.replays.playback import Playback
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from tests.support.random_races import random_race

STORED = {
    "race-v1.mazerace": [(1, 4400, 42), (2, 11502, 62), (3, 11600, 42), (4, None, 1)],
    # Its game stood still for a while, and so let bots run on past the time limit.
    "race-v1-paused.mazerace": [(4, None, 1), (2, 52571, 264), (3, 74361, 370), (1, 36179, 176)],
    "race-v2.mazerace": [(1, 1700, 12), (2, 2624, 12), (3, None, 4)],
    "keys-v2.mazerace": [(2, 10800, 70), (1, 10681, 56), (3, 11603, 58), (4, 12324, 62)],
    "treasure-v2.mazerace": [(1, 40000, 182), (3, 40000, 144), (2, 40000, 140)],
    "hunt-v2.mazerace": [(3, None, 65), (1, None, 50), (3, None, 52), (2, None, 50)],
    # Some of the winner's moves were held up on their way, and count from when they were made.
    "race-v3.mazerace": [(1, 2700, 28), (3, 13230, 70), (2, 4050, 28)],
    # Each has a twist and handicaps, and between them they have banking, smoke that wipes the map, and lanterns.
    "treasure-v4.mazerace": [(3, 50000, 120), (2, 50000, 200), (1, 50000, 230)],
    "race-v4.mazerace": [(2, 18832, 42), (3, 19594, 52), (1, 16729, 42)],
    "keys-v4.mazerace": [(2, 35457, 88), (3, 36478, 94), (1, 35376, 94)],
    "hunt-v4.mazerace": [(2, None, 49), (1, None, 85), (3, None, 77)],
}


def seek(playback, time):
    list(playback.seek(time))
    return playback.viewer.view


@pytest.mark.parametrize("seed", range(100, 160))
def test_a_replay_run_through_the_rules_gives_every_place_time_and_step(seed):
    world, people = random_race(seed)
    world.wait(5000)
    people[0].do(m.AskReplay())
    verified = finish(verify_replay(from_bytes(people[0].last(m.ReplayFile).data)))
    assert verified.replay.outcomes == [result.outcome for result in people[0].view.results.racers]
    for live in (person.view for person in people if person.view.you is not None):
        playback = Playback(verified, live.you)
        at_start = bytes(seek(playback, 0).known.squares)
        at_end = seek(playback, verified.replay.time)
        assert (at_end.known.squares, at_end.square, at_end.steps) == (live.known.squares, live.square, live.steps)
        assert seek(playback, 0).known.squares == at_start


@pytest.fixture(scope="module")
def replay():
    return random_race(1)[0].kept[-1]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: b"", "not a Mazerace replay"),
        (lambda file: file[:-9], "cut short"),
        (lambda file: file[:40] + bytes([file[40] ^ 1]) + file[41:], "damaged"),
        (lambda file: MAGIC + bytes([VERSION + 1]) + file[9:], "newer Mazerace"),
        (lambda file: MAGIC + b"\1" + zlib.compress(bytes(3 * MAX_BYTES)), "too large"),
    ],
)
def test_a_bad_file_names_its_cause(replay, spoil, cause):
    with pytest.raises(BadReplay, match=cause):
        from_bytes(spoil(to_bytes(replay)))


def test_a_result_that_the_moves_do_not_give_is_refused(replay):
    forged = replace(replay, outcomes=[replace(replay.outcomes[0], time=1), *replay.outcomes[1:]])
    with pytest.raises(BadReplay, match="do not give its results"):
        finish(verify_replay(forged))


def rewritten(replay, change):
    fields = msgpack.unpackb(zlib.decompress(to_bytes(replay)[9:]))
    change(fields)
    return to_bytes(replay)[:9] + zlib.compress(msgpack.packb(fields))


def test_a_field_from_a_newer_game_is_skipped(replay):
    assert from_bytes(rewritten(replay, lambda fields: fields.update(weather="rain"))) == replay


@pytest.mark.parametrize("rule", [{"gravity": 2}, {"fog": "strobe"}])
def test_a_race_under_newer_rules_is_not_called_damaged(replay, rule):
    with pytest.raises(BadReplay, match="newer Mazerace"):
        from_bytes(rewritten(replay, lambda fields: fields["rules"].update(rule)))


@pytest.mark.parametrize("name", STORED)
def test_a_stored_file_of_each_version_still_gives_its_results(name):
    replay = finish(verify_replay(from_bytes((Path(__file__).parents[2] / "fixtures" / name).read_bytes()))).replay
    assert [(outcome.place, outcome.time, outcome.steps) for outcome in replay.outcomes] == STORED[name]
