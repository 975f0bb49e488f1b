"""One websocket, on websockets' sans-I/O protocol: frames in, checked commands to the rooms, and reports out."""

import asyncio
import hmac
import ipaddress
import logging
import socket
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from typing import cast

from websockets.exceptions import PayloadTooBig
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from mazerace import clock
from mazerace.errors import BadMessage, Refusal
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace.protocol.credentials import endpoint
from mazerace_server import limits
from mazerace_server.limits import Bucket, counted_as
from mazerace_server.net.connections import Connections, frame_together
from mazerace_server.rooms.session import Session

RELAY_HEADER = "X-Mazerace-Relay"
FORWARDED_HEADER = "X-Forwarded-For"
LINGER = 500  # Closing a socket with unread data would reset it, and the peer might never read why.
_CHUNK = 2048  # A flood is parsed a little at a time, so that it is caught before it has cost much.
_STATUSES = {
    "no hello": HTTPStatus.REQUEST_TIMEOUT,
    "too large": HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
    "stopped": HTTPStatus.SERVICE_UNAVAILABLE,
}

# At debug level websockets logs every frame, and so every password and token.
_quiet = logging.Logger("mazerace.frames", logging.ERROR)


class Connection(asyncio.Protocol):
    __slots__ = (
        *("_closed_at", "_fragments", "_frames", "_heard_at", "_session", "_opened_at"),
        *("_connections", "_protocol", "_transport", "_unwelcomed_bytes", "address"),
    )

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._protocol = ServerProtocol(origins=[None], max_size=wire.MAX_COMMAND_BYTES, logger=_quiet)
        self._session: Session | None = None
        self._frames = Bucket(limits.FRAMES)
        self._fragments = b""
        self._unwelcomed_bytes = 0
        self._opened_at = self._heard_at = clock.now()
        self._closed_at: int | None = None
        self.address = ""

    # From asyncio

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._connections.open.add(self)
        with suppress(OSError):  # uvloop does this itself, but asyncio not for sockets from `socket.create_server`.
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        peer = transport.get_extra_info("peername")
        if peer and not self._behind_proxy(address := counted_as(peer[0])):
            self._admit(address)
        # Only those who were not let in make way, or a crowd of them would keep everyone out.
        if not peer or (not self.address and len(self._connections.open) > limits.SOCKETS):
            self.abort()

    def data_received(self, data: bytes) -> None:
        self._heard_at = now = clock.now()
        is_done = self._take_turn(self._reading(data), now)
        # While over a thousand sockets are ready, libuv polls them again and again, and runs no timer for seconds.
        if is_done and now >= self._connections.timers_overdue_at:
            self._rest(0, iter(()))

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.open.discard(self)
        self._closed_at = clock.now()
        self._admit_nobody()
        self._let_go(keep_seat=True)

    # From the rooms and the server

    @property
    def endpoints(self) -> tuple[str, str]:
        return endpoint(self._transport.get_extra_info("peername")), endpoint(
            self._transport.get_extra_info("sockname")
        )

    def send(self, report: m.Report) -> None:
        if self._closed_at is None:
            self._write(self._connections.frame(report))

    def send_together(self, reports: list[m.Report]) -> None:
        if self._closed_at is None:
            self._write(frame_together(reports))

    def refuse(self, refusal: Refusal) -> None:
        self._session = None
        if self._closed_at is not None:
            return
        protocol = self._protocol
        if protocol.state is not State.CONNECTING:
            self.send(m.Refused(refusal.code, str(refusal), final=True))
            protocol.fail(CloseCode.POLICY_VIOLATION, refusal.code)
        elif not protocol.close_expected():
            status = _STATUSES.get(refusal.code, HTTPStatus.TOO_MANY_REQUESTS)
            protocol.send_response(protocol.reject(status, f"{refusal}\n"))
        self._flush()

    def sweep(self, now: int) -> None:
        if self._closed_at is not None:
            if now - self._closed_at >= LINGER:
                self.abort()
        elif not self._session:
            if now - self._opened_at >= limits.HELLO_TIME:
                self.refuse(Refusal("no hello", f"No hello came within {limits.HELLO_TIME // 1000} seconds."))
        elif now - self._heard_at >= limits.SILENCE:
            self.abort()
        elif now - self._heard_at >= limits.PING_AFTER:
            self._protocol.send_ping(b"")
            self._flush()

    def excuse_silence(self, milliseconds: int, now: int) -> None:
        """The server was suspended for this long, and could neither ping nor hear."""
        self._heard_at = min(self._heard_at + milliseconds, now)

    def unread(self) -> int:
        """Bytes that wait here because the peer is not taking them."""
        return self._transport.get_write_buffer_size()

    def abort(self) -> None:
        self._closed_at = clock.now()
        self._transport.abort()

    # Reading

    def _take_turn(self, reading: Iterator[None], began: int) -> bool:
        """Returns whether the reading is done. If it has taken long, it rests as long again, and others are served."""
        for _ in reading:
            if (spent := clock.now() - began) >= limits.LONGEST_TURN and self._rest(spent, reading):
                return False
        return True

    def _rest(self, milliseconds: int, reading: Iterator[None]) -> bool:
        """Returns False for a connection that is closing, which has no need to."""
        if self._transport.is_closing():
            return False
        self._transport.pause_reading()
        asyncio.get_running_loop().call_later(milliseconds / 1000, self._resume, reading)
        return True

    def _resume(self, reading: Iterator[None]) -> None:
        self._heard_at = clock.now()
        if self._take_turn(reading, self._heard_at) and not self._transport.is_closing():
            self._transport.resume_reading()

    def _reading(self, data: bytes) -> Iterator[None]:
        """Yields after each command that may have been costly."""
        protocol = self._protocol
        for start in range(0, len(data), _CHUNK):
            if self._closed_at is not None:
                self._ignore(len(data) - start)
                return
            try:
                self._parse(data[start : start + _CHUNK])
                for event in protocol.events_received():
                    if self._closed_at is not None:
                        break
                    if isinstance(event, Request):
                        self._answer(event, self._heard_at)
                    elif isinstance(event, Frame) and self._take_frame(event, self._heard_at):
                        yield
                if isinstance(protocol.parser_exc, PayloadTooBig):
                    raise Refusal("too large", f"A message holds at most {wire.MAX_COMMAND_BYTES} bytes.")
                if protocol.parser_exc:
                    raise BadMessage("That was not a well-formed websocket frame.")
            except (Refusal, BadMessage) as error:
                self._turn_out(error)
            self._flush()

    def _turn_out(self, error: Refusal | BadMessage) -> None:
        self._let_go(keep_seat=False)
        self.refuse(error if isinstance(error, Refusal) else Refusal("bad message", str(error)))

    def _parse(self, data: bytes) -> None:
        if not self._session:
            self._unwelcomed_bytes += len(data)
            if self._unwelcomed_bytes > limits.HELLO_BYTES:
                raise Refusal("too large", f"A hello must come within {limits.HELLO_BYTES} bytes.")
        self._protocol.receive_data(data)

    def _ignore(self, count: int) -> None:
        """Reading on after the end shows when the peer has gone too, but a flood is not worth reading."""
        self._unwelcomed_bytes += count
        if self._unwelcomed_bytes > limits.HELLO_BYTES and not self._transport.is_closing():
            self._transport.pause_reading()

    def _answer(self, request: Request, now: int) -> None:
        if self._protocol.data_to_send():  # Frames came before the handshake was answered, and some have had replies.
            self.abort()
            return
        self._trace(request)
        if self._connections.limiter.flooded_lately(self.address, now):
            # A flooder would come straight back. It is slowed and not barred, since others may share its address.
            asyncio.get_running_loop().call_later(limits.FLOOD_DELAY / 1000, self._respond, request)
        else:
            self._respond(request)

    def _respond(self, request: Request) -> None:
        if self._closed_at is not None:
            return
        if request.path == "/health":
            self._protocol.send_response(self._protocol.reject(HTTPStatus.OK, "ok\n"))
        else:
            self._protocol.send_response(self._protocol.accept(request))
        self._flush()

    def _take_frame(self, frame: Frame, now: int) -> bool:
        """Returns whether it was a command other than a move."""
        if not self._session and self._protocol.state is State.CONNECTING:
            raise BadMessage("A frame came before the handshake was answered.")
        if not self._frames.take(now):
            self._connections.limiter.note_flood(self.address, now)
            raise Refusal("too fast", f"More than {limits.FRAMES.a_second} messages a second were sent.")
        if frame.opcode is Opcode.TEXT:
            raise BadMessage("Mazerace speaks msgpack in binary frames, and that was text.")
        if frame.opcode is not Opcode.BINARY and frame.opcode is not Opcode.CONT:
            return False
        self._fragments += frame.data
        if not frame.fin:
            return False
        message, self._fragments = self._fragments, b""
        return self._take_message(message, now)

    def _take_message(self, message: bytes, now: int) -> bool:
        """Returns whether it was a command other than a move."""
        command = wire.decode_command(message)
        if self._session and type(command) is not m.Hello:
            self._connections.rooms.hear(self._session, command, now)
        elif not self._session and type(command) is m.Hello:
            self._session = self._connections.rooms.open_session(self, command, now)
        else:
            raise BadMessage("A connection begins with one hello, and has no other.")
        return type(command) is not m.Move

    # Addresses

    def _behind_proxy(self, address: str) -> bool:
        return self._connections.proxied and "/" not in address and ipaddress.ip_address(address).is_loopback

    def _trace(self, request: Request) -> None:
        """Count a connection that a proxy or the SSH listener passed on by the address that it came from."""
        key = self._connections.relay_key
        offered = "".join(request.headers.get_all(RELAY_HEADER)).encode(errors="replace")
        if self.address and not (key and hmac.compare_digest(offered, key.encode())):
            return
        try:
            address = counted_as(",".join(request.headers.get_all(FORWARDED_HEADER)).rpartition(",")[2].strip())
        except ValueError:
            address = self.address or "proxy"
        self._admit_nobody()
        self._admit(address)

    def _admit(self, address: str) -> None:
        try:
            self._connections.limiter.admit(address, clock.now())
            self.address = address
        except Refusal as refusal:
            self.refuse(refusal)

    def _admit_nobody(self) -> None:
        if self.address:
            self._connections.limiter.release(self.address)
            self.address = ""

    # Writing and closing

    def _write(self, data: bytes) -> None:
        transport = self._transport
        if transport.is_closing() or transport.get_write_buffer_size() > limits.UNREAD_BYTES:
            self.abort()
        else:
            transport.write(data)

    def _flush(self) -> None:
        """Write what the protocol has to say. It ends with an empty write when the connection is over."""
        transport, protocol = self._transport, self._protocol
        for data in protocol.data_to_send():
            if transport.is_closing() or self._closed_at is not None:
                return
            if data:
                self._write(data)
                continue
            self._closed_at = clock.now()
            goodbye = protocol.close_rcvd and protocol.close_rcvd.code != CloseCode.INTERNAL_ERROR
            self._let_go(keep_seat=not goodbye)
            if protocol.close_rcvd:
                transport.close()
            else:
                with suppress(OSError):  # The peer may have reset the connection already.
                    transport.write_eof()

    def _let_go(self, keep_seat: bool) -> None:
        session, self._session = self._session, None
        if session:
            (self._connections.rooms.drop if keep_seat else self._connections.rooms.close_session)(session, clock.now())
