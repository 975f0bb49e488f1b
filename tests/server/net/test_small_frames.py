"""The short cut past websockets' parser reads what the parser would, however the bytes are cut up."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace_server.net.small_frames import SmallFrames
from tests.support.online import local_server
from tests.support.raw_client import RawClient, frame

# Payloads that look like frames themselves are the ones that could mislead it.
PAYLOADS = st.sampled_from([b"", b"a", frame(b"inner"), frame(b"x") * 17, bytes(125), frame(b"x") * 40])
FRAMES = st.one_of(
    PAYLOADS.map(lambda data: [Frame(Opcode.BINARY, data)]),
    st.just([Frame(Opcode.PING, b"ping")]),
    PAYLOADS.map(lambda data: [Frame(Opcode.BINARY, data, fin=False), Frame(Opcode.CONT, data)]),
)


@given(st.lists(FRAMES, max_size=8), st.data())
def test_it_agrees_with_the_parser(messages, data):
    frames = [one for message in messages for one in message]
    pieces = [
        frame(one.data, one.opcode, one.fin) if data.draw(st.booleans()) else one.serialize(mask=True) for one in frames
    ]
    chunks = []
    for piece in pieces:
        cuts = sorted(data.draw(st.sets(st.sampled_from([1, 2, 6, 8, 13]))))
        parts = [piece[start:end] for start, end in pairwise([0, *cuts, None])]
        if chunks and data.draw(st.booleans()):
            parts[0] = chunks.pop() + parts[0]
        chunks += filter(None, parts)
    small, parser, read = SmallFrames(), Protocol(Side.SERVER), []
    for chunk in chunks:
        if taken := small.messages(chunk):
            read += [Frame(Opcode.BINARY, message) for message in taken]
            continue
        small.note_given(chunk)
        parser.receive_data(chunk)
        for event in parser.events_received():
            small.note_parsed(event)
            read.append(event)
    assert read == frames
    assert small.messages(frame(b"a") + frame(b"bc")) == [b"a", b"bc"]


def test_it_leaves_a_new_message_amid_fragments_for_the_parser_to_refuse():
    small = SmallFrames()
    small.note_given(frame(b"a", fin=False))
    small.note_parsed(Frame(Opcode.BINARY, b"a", fin=False))
    assert small.messages(frame(b"b")) is None


async def test_a_connection_that_makes_way_for_overdue_timers_is_read_again():
    async with local_server("S....E") as server, RawClient(server.port) as mei:
        await mei.hello("Mei", m.Enter(), m.Ready())
        await mei.expect(m.Standings)
        for number in (1, 2):
            server._connections.timers_overdue_at = 0
            mei.send(m.Move(number, 2))
            assert (await mei.expect(m.Moved)).number == number


async def test_held_reports_come_by_themselves_and_in_order_however_many_there_are():
    async with local_server("S....E") as server, RawClient(server.port) as mei:
        await mei.hello("Mei", m.Enter())
        await mei.expect(m.RoomState)
        (session,) = server.rooms.sessions.values()
        room, seat = session.place
        sent = [m.News(str(number)) for number in range(5 * wire.MOST_TOGETHER)]
        server.rooms.act(room, server._swept_at, lambda now: [seat.tell(report) for report in sent])
        assert session.held == sent
        assert [await mei.report() for _ in sent] == sent
