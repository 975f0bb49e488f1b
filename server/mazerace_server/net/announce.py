"""Tell the LAN that there is a game here."""

import asyncio
import ipaddress
import logging
import secrets
from collections.abc import Callable

from mazerace.protocol.messages import SERVICE, VERSION
from mazerace_server.net.own_addresses import Address, changing_addresses

_CHECK_EVERY = 1.0
_BELIEVED_FOR = 5  # seconds. A server that is killed says no goodbye.

log = logging.getLogger("mazerace")


async def announce(bound: Address, port: int, locked: bool, describe: Callable[[], tuple[str, int]]) -> None:
    """Keep a server announced until cancelled. `describe` gives its name and its number of players."""
    announcing: asyncio.Task[None] | None = None

    async def stop() -> None:
        if announcing:
            announcing.cancel()
            await asyncio.wait([announcing])

    try:
        async for addresses in changing_addresses(bound):
            await stop()
            if not ipaddress.ip_address(addresses[0]).is_loopback:
                announcing = asyncio.create_task(_announce_at(addresses, port, locked, describe))
    finally:
        await stop()


async def _announce_at(addresses: list[str], port: int, locked: bool, describe: Callable[[], tuple[str, int]]) -> None:
    from zeroconf import ServiceInfo
    from zeroconf.asyncio import AsyncZeroconf

    label = f"mazerace-{secrets.token_hex(4)}"  # Unique, so no time goes on probing for a clash.

    def info(name: str, count: int) -> ServiceInfo:
        facts = {"name": name, "players": str(count), "locked": str(int(locked)), "protocol": str(VERSION)}
        return ServiceInfo(
            SERVICE,
            f"{label}.{SERVICE}",
            port,
            properties=facts,
            server=f"{label}.local.",
            parsed_addresses=addresses,
            host_ttl=_BELIEVED_FOR,
        )

    try:
        async with AsyncZeroconf(interfaces=addresses) as zeroconf:
            await zeroconf.async_register_service(info(*(shown := describe())), cooperating_responders=True)
            while True:
                await asyncio.sleep(_CHECK_EVERY)
                if describe() != shown:
                    await zeroconf.async_update_service(info(*(shown := describe())))
    except (OSError, RuntimeError) as error:
        log.warning("The game cannot be announced on the network (%s), so friends must type its address.", error)
    except Exception:
        log.exception("A fault stopped the game being announced, so friends must type its address.")
