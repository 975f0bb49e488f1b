"""Find games that are announced on the LAN. Anyone can announce anything, so nothing here is believed unchecked."""

import asyncio
import ipaddress
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import ifaddr
from zeroconf import BadTypeInNameException, IPVersion, ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from mazerace.errors import NoConnection
from mazerace.protocol.messages import SERVICE
from mazerace.text import MAX_NAME, tidy
from mazerace_client.net.address import as_typed

MOST_GAMES = 50
MOST_RECORDS = 20_000
_ANSWER_WITHIN = 2000  # milliseconds
_LOOK_EVERY = 1  # seconds


class Found(NamedTuple):
    name: str
    address: str
    players: int
    locked: bool


def nearest(addresses: list[str]) -> str:
    """Of a host's addresses, one on a network that this machine is on too, and not one that both have."""
    own = [
        ipaddress.ip_interface(f"{ip.ip}/{ip.network_prefix}")
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]

    def remoteness(address: str) -> tuple[bool, bool]:
        ip = ipaddress.ip_address(address)
        return not any(ip in interface.network for interface in own), any(ip == interface.ip for interface in own)

    return min(addresses, key=remoteness)


def describe(properties: dict[bytes, bytes | None], addresses: list[str], port: int | None) -> Found | None:
    def fact(key: bytes) -> str:
        return tidy((properties.get(key) or b"").decode(errors="replace"))

    if not addresses or not port:
        return None
    players = int(fact(b"players")[:4]) if fact(b"players").isdecimal() else 0
    return Found(fact(b"name")[:MAX_NAME] or "?", as_typed(nearest(addresses), port), players, fact(b"locked") == "1")


def _records_held(zeroconf: Zeroconf) -> int:
    return sum(len(zeroconf.cache.entries_with_name(name)) for name in zeroconf.cache.names())


async def browse(show: Callable[[list[Found]], None]) -> None:
    """Call `show` with the list of games whenever it may have changed, until cancelled. Raises NoConnection."""
    games: dict[str, Found] = {}
    following: dict[str, asyncio.Task[None]] = {}

    async def follow(zeroconf: Zeroconf, name: str) -> None:
        """Answers come from zeroconf's cache until they expire, so a host that has vanished soon drops off the list."""
        with suppress(BadTypeInNameException):
            while True:
                info = AsyncServiceInfo(SERVICE, name)
                await info.async_request(zeroconf, _ANSWER_WITHIN)
                if found := describe(info.properties, info.parsed_addresses(IPVersion.V4Only), info.port):
                    games[name] = found
                else:
                    games.pop(name, None)
                show(list(games.values()))
                await asyncio.sleep(_LOOK_EVERY)

    def notice(zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange) -> None:
        if state_change is not ServiceStateChange.Removed:
            if name not in following and len(following) < MOST_GAMES:
                following[name] = asyncio.create_task(follow(zeroconf, name))
        elif name in following:
            following.pop(name).cancel()
            games.pop(name, None)
            show(list(games.values()))

    try:
        async with (
            AsyncZeroconf(ip_version=IPVersion.V4Only) as lan,
            AsyncServiceBrowser(lan.zeroconf, SERVICE, handlers=[notice]),
        ):
            try:
                # zeroconf keeps every record that it overhears, without limit.
                while _records_held(lan.zeroconf) < MOST_RECORDS:
                    await asyncio.sleep(_LOOK_EVERY)
                    for task in following.values():
                        if task.done() and (fault := task.exception()):
                            raise NoConnection("A fault ended the search of this network.") from fault
            finally:
                for task in following.values():
                    task.cancel()
        raise NoConnection("This network is too noisy to search any longer.")
    except (OSError, RuntimeError) as error:
        raise NoConnection("This network cannot be searched.") from error
