"""What a player shows a server to be known by. Both come from a private key, and neither gives the key away."""

import hmac
import ipaddress
from typing import Any

from mazerace.protocol.wire import authority

_PROOF_LASTS = 60_000


def endpoint(socket_address: Any) -> str:
    """One end of a connection, spelt alike at both ends."""
    address = ipaddress.ip_address(socket_address[0].partition("%")[0])
    return authority(str(getattr(address, "ipv4_mapped", None) or address), socket_address[1])


def identity(key: bytes, player: str, server: str) -> str:
    """It differs for each server, so no host can pass as the player somewhere else."""
    return _signed(key, f"identity {player} {server}")


def owner_proof(key: bytes, client: str, server: str, now: int) -> str:
    """It is good only between these two endpoints and for a minute or two, so a host that is sent it cannot use it."""
    return _signed(key, f"owner {client} {server} {now // _PROOF_LASTS}")


def proves_owner(proof: str, key: bytes, client: str, server: str, now: int) -> bool:
    """The owner is on the server's machine, and so reads the same clock."""
    expected = (owner_proof(key, client, server, moment) for moment in (now, now - _PROOF_LASTS))
    return bool(key) and any(hmac.compare_digest(proof.encode(), right.encode()) for right in expected)


def _signed(key: bytes, text: str) -> str:
    return hmac.digest(key, text.encode(errors="replace"), "sha256")[:16].hex()
