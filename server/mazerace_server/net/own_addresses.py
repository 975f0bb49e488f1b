"""Which of this machine's addresses reaches friends."""

import asyncio
import ipaddress
import re
import socket
from collections.abc import AsyncIterator

import ifaddr

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

# Interfaces that lead to virtual machines, containers or a VPN, by their names on Linux, macOS and Windows.
_VIRTUAL = re.compile(
    r"^(vbox|vmnet|virbr|docker|podman|br-|bridge\d{3}|lx[cd]br|u?tun|tap|wg|zt)|virtualbox|vmware|hyper-v virtual"
    r"|tailscale|wireguard|zerotier|vpn",
    re.IGNORECASE,
)
_ELSEWHERE = "192.0.2.254", 9  # Set aside for examples, so only the default route leads there.
_LOOK_EVERY = 2  # seconds


def reachable_at(bound: Address) -> list[str]:
    """The addresses by which friends can reach a server that is bound to `bound`, likeliest first."""
    if not bound.is_unspecified:
        return [str(bound)]
    import psutil

    states, routed = psutil.net_if_stats(), _on_default_route()
    down = {
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in states and not states[name].isup
    }
    ranks = {
        ip.ip: _rank(ip.ip, adapter.nice_name, routed)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and ip.ip not in down and not ipaddress.ip_address(ip.ip).is_loopback
    }
    return sorted(ranks, key=ranks.__getitem__) or ["127.0.0.1"]


async def changing_addresses(bound: Address) -> AsyncIterator[list[str]]:
    """What `reachable_at` gives now, and again whenever the machine joins, leaves or changes its network."""
    before = None
    while True:
        addresses = await asyncio.to_thread(reachable_at, bound)  # Windows may take tens of milliseconds.
        if addresses != before:
            yield (before := addresses)
        await asyncio.sleep(_LOOK_EVERY)


def _rank(address: str, interface: str, routed: str | None) -> tuple[bool, ...]:
    return (
        bool(_VIRTUAL.search(interface)),
        address != routed,
        ipaddress.ip_address(address).is_link_local,
        # Home networks are mostly 192.168 or 10. VirtualBox takes 192.168.56, and other virtual machines mostly 172.
        address.startswith(("192.168.56.", "172.")),
        not address.startswith("192.168."),
    )


def _on_default_route() -> str | None:
    """Connecting a UDP socket sends nothing. It only has the system choose the address to send from."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sock:
        return None if sock.connect_ex(_ELSEWHERE) else str(sock.getsockname()[0])
