"""Tell the LAN that there is a game here."""

import asyncio
import ipaddress
import logging
import secrets
from collections.abc import Callable

import ifaddr

from mazerace.protocol.messages import SERVICE, VERSION

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

_CHECK_EVERY = 1.0
_BELIEVED_FOR = 5  # seconds. A server that is killed says no goodbye.

log = logging.getLogger("mazerace")


def reachable_at(bound: Address) -> list[str]:
    """The addresses by which friends can reach a server that is bound to `bound`, likeliest first."""
    if not bound.is_unspecified:
        return [str(bound)]
    found = [
        ipaddress.ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    # Home networks are mostly 192.168 or 10, and the bridges of virtual machines mostly 172.
    ranked = sorted(
        found, key=lambda ip: (ip.is_link_local, not str(ip).startswith("192.168."), str(ip).startswith("172."))
    )
    return [str(ip) for ip in ranked if not ip.is_loopback] or ["127.0.0.1"]


async def announce(name: str, bound: Address, port: int, locked: bool, players: Callable[[], int]) -> None:
    """Keep a server announced, with its number of players, until cancelled."""
    addresses = reachable_at(bound)
    if ipaddress.ip_address(addresses[0]).is_loopback:
        return
    from zeroconf import ServiceInfo
    from zeroconf.asyncio import AsyncZeroconf

    label = f"mazerace-{secrets.token_hex(4)}"  # Unique, so no time goes on probing for a clash.

    def info(count: int) -> ServiceInfo:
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
            await zeroconf.async_register_service(info(shown := players()), cooperating_responders=True)
            while True:
                await asyncio.sleep(_CHECK_EVERY)
                if players() != shown:
                    await zeroconf.async_update_service(info(shown := players()))
    except (OSError, RuntimeError) as error:
        log.warning("The game cannot be announced on the network (%s), so friends must type its address.", error)
