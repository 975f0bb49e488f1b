"""A connection to a server that notices when it has broken, and comes back by itself."""

import asyncio
import errno
import logging
import socket
import ssl
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlsplit

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.protocol import State

from mazerace import clock
from mazerace.errors import BadInput, BadMessage, MazeraceError, NoConnection, Refusal
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace.protocol.credentials import endpoint, identity, owner_proof
from mazerace.text import tidy
from mazerace_client.account import Account
from mazerace_client.net.server_clock import ServerClock

COME_BACK_WITHIN = 60  # seconds, as all times here
WAIT_FOR_HOST = 1800  # As long as a match waits for its people.
_CONNECT_WITHIN = 5
_RETRY_WITHIN = 2
_RETRY_AFTER = 0.3
_PING_EVERY = 1
_SILENCE = 4
_TURN = 0.005
_REQUESTS_KEPT = 64
_UNSENT_BYTES = 2**20
_NO_ROUTE = {errno.EHOSTUNREACH, errno.ENETUNREACH, errno.EHOSTDOWN, 1231, 1232}  # The numbers are Windows' own.
_NOT_A_MESSAGE = "The server sent something that is not a Mazerace message."

# At debug level websockets logs every frame, and so the password and the token.
_quiet = logging.Logger("mazerace.frames", logging.CRITICAL)


class _ConnectWithoutRedirects(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """A server may not send the player, and their password, somewhere else."""
        return exc


class _Socket(ClientConnection):
    """websockets' own keepalive waits for ever on a full write buffer, and takes a slow download for silence."""

    _heard_at = sent_at = 0.0

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self.state is State.OPEN:
            self._heard_at = time.monotonic()
        broken = self.protocol.handshake_exc or self.protocol.parser_exc  # websockets would wait for the peer to close.
        # Every ping is answered, whether or not the server reads the answers.
        if broken or self.transport.get_write_buffer_size() > _UNSENT_BYTES:
            self.transport.abort()

    async def keep_alive(self) -> None:
        """Drop a silent link. It counts pings, not seconds, so a pause of this machine does not count as silence."""
        unanswered = 0
        while unanswered < _SILENCE / _PING_EVERY:
            asked_at = time.monotonic()
            await asyncio.sleep(_PING_EVERY)
            unanswered = 0 if self._heard_at > asked_at else unanswered + 1
            if not unanswered and self.sent_at > asked_at:
                continue  # Each side has heard from the other, and a busy server is spared the ping.
            with suppress(TimeoutError, ConnectionClosed):
                async with asyncio.timeout(0):  # The ping is queued at once, and the link may never take it.
                    await self.ping()
        self.transport.abort()


class Link:
    def __init__(
        self, url: str, hello: m.Hello, headers: dict[str, str] | None = None, account: Account | None = None
    ) -> None:
        self.url = url
        self.clock = ServerClock()
        self.server_keeps_time = False  # Those from before it did have neither pings nor pauses.
        self.is_new_here = True  # The server has just let this player in, and has no seat of theirs from before.
        self._account = account
        self.lost_at: float | None = None
        self.waits_for_host = False  # It outwaits a long outage, and a host who has to start the server again.
        self.host_has_gone = False
        self._hello = hello
        self._headers = headers
        self._socket: _Socket | None = None
        self._outgoing: asyncio.Queue[m.Command] = asyncio.Queue()
        self._requests: deque[m.Command] = deque(maxlen=_REQUESTS_KEPT)
        self._requests_sent = 0

    @property
    def patience(self) -> int:
        return WAIT_FOR_HOST if self.waits_for_host else COME_BACK_WITHIN

    def send(self, command: m.Command) -> None:
        if not isinstance(command, m.Move):
            self._requests.append(command)
            self._requests_sent += 1
        if self.lost_at is None:
            self._outgoing.put_nowait(command)

    async def open(self, within: float = _CONNECT_WITHIN) -> None:
        """Connect and say hello. Raises BadInput, NoConnection, Refusal or BadMessage."""
        where = urlsplit(self.url).netloc
        try:
            async with asyncio.timeout(within):
                welcome = await self._say_hello()
        except (OSError, WebSocketException) as error:
            raise NoConnection(_explain(error, where)) from error
        except UnicodeEncodeError as error:
            raise BadInput("The password has a byte that is not UTF-8 text: type it again.") from error
        self.is_new_here = welcome.token != self._hello.token
        if self.is_new_here and self._hello.token:
            self._requests.clear()  # They were meant for a seat that has gone.
        self._hello = replace(self._hello, token=welcome.token)
        self._outgoing, self.lost_at, self.host_has_gone = asyncio.Queue(), None, False
        unheard = self._requests_sent - welcome.heard
        for command in list(self._requests)[-unheard:] if unheard > 0 else ():
            self._outgoing.put_nowait(command)
        self._requests_sent = welcome.heard + self._outgoing.qsize()

    async def run(self, hear: Callable[[m.Report], None], changed: Callable[[], None]) -> None:
        """Pass on reports until the link is gone for good. Raises NoConnection, Refusal or BadMessage."""
        try:
            while self._socket:
                try:
                    await self._exchange(self._socket, hear)
                except Refusal as refusal:
                    if not (self.waits_for_host and refusal.code == m.INTERRUPTED):
                        raise
                    self.host_has_gone = True
                    self._socket.transport.abort()
                self.lost_at = time.monotonic()
                changed()
                await self._come_back(self.lost_at)
                changed()
        except MazeraceError:
            raise
        except Exception as fault:
            logging.getLogger("mazerace").exception("A fault ended the connection.")
            raise Refusal("fault", f"A fault ended the connection ({fault!r:.200}): join again.") from fault

    async def close(self) -> None:
        """Say goodbye, which frees the seat at once."""
        if self._socket:
            try:
                with suppress(TimeoutError, ConnectionClosed):
                    async with asyncio.timeout(0.5):
                        while not self._outgoing.empty():
                            await self._socket.send(wire.encode(self._outgoing.get_nowait()))
                        await self._socket.close()
            finally:
                self._socket.transport.abort()

    async def _say_hello(self) -> m.Welcome:
        websocket = await _ConnectWithoutRedirects(
            self.url,
            additional_headers=self._headers,
            proxy=None,
            compression=None,
            ping_interval=None,
            open_timeout=None,
            max_size=wire.MAX_REPORT_BYTES,
            logger=_quiet,
            create_connection=_Socket,
        )
        assert isinstance(websocket, _Socket)
        try:
            sent_at = clock.now()
            await websocket.send(wire.encode(self._signed_hello(websocket)))
            welcome = next(_reports(await websocket.recv()))
            if not isinstance(welcome, m.Welcome):
                raise BadMessage("That server does not speak Mazerace: check the address and port.")
            self.server_keeps_time = welcome.time is not None
            self.clock.hear(sent_at, sent_at if welcome.time is None else welcome.time, clock.now())
        except BaseException:
            websocket.transport.abort()
            raise
        self._socket = websocket
        return welcome

    def _signed_hello(self, websocket: _Socket) -> m.Hello:
        if not (account := self._account):
            return self._hello
        client, server = endpoint(websocket.local_address), endpoint(websocket.remote_address)
        proof = owner_proof(account.key, client, server, clock.now()) if account.may_own else ""
        return replace(
            self._hello,
            identity=identity(account.key, account.player, server),
            owner_proof=proof,
            group=identity(account.key, account.group, server) if account.group else "",
        )

    async def _come_back(self, lost_at: float) -> None:
        while (waited := time.monotonic() - lost_at) < self.patience:
            await asyncio.sleep(_RETRY_AFTER if waited < COME_BACK_WITHIN else _RETRY_WITHIN)
            with suppress(NoConnection):
                return await self.open(_RETRY_WITHIN)
        raise NoConnection(f"The server has not answered for {self.patience} seconds: ask its host, and join again.")

    async def _exchange(self, websocket: _Socket, hear: Callable[[m.Report], None]) -> None:
        tasks = [asyncio.create_task(self._write(websocket)), asyncio.create_task(websocket.keep_alive())]
        if self.server_keeps_time:
            tasks.append(asyncio.create_task(self._keep_time()))
        faults: list[BaseException] = []

        def ended(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and (fault := task.exception()):
                faults.append(fault)
                websocket.transport.abort()

        for task in tasks:
            task.add_done_callback(ended)
        turn_ends = 0.0
        try:
            while True:
                for report in _reports(await websocket.recv()):
                    # However much a server sends, keys and drawing get their turn. But reports that came together are
                    # heard together, so that no screen flashes up between them.
                    if time.monotonic() >= turn_ends:
                        await asyncio.sleep(0)
                        turn_ends = time.monotonic() + _TURN
                    if isinstance(report, m.Pong):
                        self.clock.hear(report.sent, report.time, clock.now())
                    if report:
                        hear(report)
        except ConnectionClosed as closed:
            if faults:
                raise faults[0] from None
            if closed.sent and not closed.rcvd_then_sent:  # This side closes first only over a broken frame.
                raise BadMessage(_NOT_A_MESSAGE) from closed
        finally:
            for task in tasks:
                task.cancel()

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(_PING_EVERY)
            self._outgoing.put_nowait(m.Ping(sent=clock.now()))

    async def _write(self, websocket: _Socket) -> None:
        with suppress(ConnectionClosed):
            while True:
                await websocket.send(wire.encode(await self._outgoing.get()))
                websocket.sent_at = time.monotonic()


def _reports(data: bytes | str) -> Iterator[m.Report | None]:
    try:
        return map(_checked, list(wire.decode_report.each(data)))
    except BadMessage as error:
        raise BadMessage(_NOT_A_MESSAGE) from error


def _checked(report: m.Report | wire.Unknown) -> m.Report | None:
    """None for a report that only a newer Mazerace knows."""
    if isinstance(report, wire.Unknown):
        if report.has_new_rules:
            raise Refusal(
                "unknown game", "This room plays a game that your Mazerace does not have: upgrade to join it."
            )
        return None
    if isinstance(report, m.RoomState) and all(seat.seat != report.you for seat in report.seats):
        raise BadMessage("The server sent a room that has no seat for this player.")
    if isinstance(report, m.Refused) and report.final:
        raise Refusal(report.code, tidy(report.text) or "The server closed the connection.")
    return report


def _explain(error: Exception, where: str) -> str:
    if isinstance(error, InvalidStatus):
        status, body = error.response.status_code, error.response.body
        if status == HTTPStatus.TOO_MANY_REQUESTS and (cause := tidy(bytes(body[:200]).decode(errors="replace"))):
            return cause
        if status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE):
            return f"Something answers at {where}, but the game there is not running: ask its host."
    if isinstance(error, socket.gaierror):
        return f"The name in {where} is not known on this network: check its spelling."
    if isinstance(error, ssl.SSLError):
        return f"A secure connection to {where} failed ({error.reason}): check the address and its certificate."
    if isinstance(error, TimeoutError):
        return (
            f"Nothing answers at {where}. If the address is right, the host's firewall may be blocking Python, "
            "or this Wi-Fi may keep its guests apart: try a phone's hotspot."
        )
    if isinstance(error, OSError) and _NO_ROUTE & {error.errno, getattr(error, "winerror", None)}:
        return (
            f"There is no route to {where}. Check that you are on the host's network. On a Mac, let your terminal use "
            "the Local Network, under Privacy & Security. Or the host's firewall, or a guest Wi-Fi, may be in the way."
        )
    if isinstance(error, OSError):
        return f"No game answers at {where}: check the address, and that the host has started."
    return f"What answers at {where} is not a Mazerace server: check the address and port."
