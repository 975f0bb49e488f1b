import zlib

import pytest
from msgspec.structs import replace

from mazerace.errors import BadReplay
from mazerace.protocol import messages as m
from mazerace.replays.file import MAGIC, MAX_BYTES, from_bytes, to_bytes
from mazerace.replays.playback import Memory, verify_replay
from mazerace.work import finish
from tests.support.random_races import random_race


@pytest.mark.parametrize("seed", range(100, 160))
def test_a_replay_run_through_the_rules_gives_every_place_time_and_step(seed):
    world, people = random_race(seed)
    world.wait(5000)
    people[0].do(m.AskReplay())
    playback = finish(verify_replay(from_bytes(people[0].last(m.ReplayFile).data)))
    assert [track.run.outcome for track in playback.tracks] == [r.outcome for r in people[0].view.results.racers]
    for track, runner in zip(playback.tracks, world.room.round.visibility.runners, strict=True):
        memory = Memory(playback, track)
        at_start = bytes(memory.seek(0).squares)
        assert memory.seek(track.entry(playback.length)).squares == runner.known.squares
        assert memory.seek(0).squares == at_start
        assert (track.squares[-1], track.steps[-1]) == (runner.racer.square, runner.racer.steps)


@pytest.fixture(scope="module")
def replay():
    return random_race(1)[0].kept[-1]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: b"", "not a Mazerace replay"),
        (lambda file: file[:-9], "cut short"),
        (lambda file: file[:40] + bytes([file[40] ^ 1]) + file[41:], "damaged"),
        (lambda file: MAGIC + b"\2" + file[9:], "newer Mazerace"),
        (lambda file: MAGIC + b"\1" + zlib.compress(bytes(3 * MAX_BYTES)), "too large"),
    ],
)
def test_a_bad_file_names_its_cause(replay, spoil, cause):
    with pytest.raises(BadReplay, match=cause):
        from_bytes(spoil(to_bytes(replay)))


def test_a_result_that_the_moves_do_not_give_is_refused(replay):
    run = replay.runs[0]
    forged = replace(replay, runs=[replace(run, outcome=replace(run.outcome, time=1)), *replay.runs[1:]])
    with pytest.raises(BadReplay, match="do not give its results"):
        finish(verify_replay(forged))
