import zlib

import pytest
from msgspec.structs import replace

from mazerace.errors import BadReplay
from mazerace.replays.file import MAX_BYTES, from_bytes, to_bytes
from tests.endurance import replays


def test_a_damaged_replay_is_refused_or_can_be_watched():
    assert not replays.trial(files=1000).missed


def test_a_small_file_cannot_unpack_without_bound():
    header = to_bytes(replays.raced())[: replays.HEADER]
    with pytest.raises(BadReplay, match="too large"):
        from_bytes(header + zlib.compress(bytes(MAX_BYTES + 1)))


@pytest.mark.parametrize("length", [None, 100_000])
def test_a_replay_cannot_make_each_of_its_hints_cost_a_whole_maze(length):
    replay = replays.raced()
    with pytest.raises(BadReplay, match="its hints break the rules"):
        replays.watch(to_bytes(replace(replay, terms=replace(replay.terms, length=length))))
