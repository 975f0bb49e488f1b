"""What people type to reach a server."""

import ipaddress
import re
from contextlib import suppress
from urllib.parse import urlsplit

from mazerace.errors import BadInput
from mazerace.protocol.messages import DEFAULT_PORT
from mazerace.protocol.wire import authority


def to_url(address: str) -> str:
    """The URL for `host`, `host:port`, `[v6]:port` or a ws:// or wss:// URL. Raises BadInput."""
    text = address.strip()
    with suppress(ValueError):
        text = f"[{ipaddress.IPv6Address(text)}]"
    with suppress(ValueError):
        url = urlsplit(text if "://" in text else f"ws://{text}")
        plain = re.fullmatch(r"[\w.:%-]+", url.hostname or "") and not url.username and not url.fragment
        if url.scheme in ("ws", "wss") and plain and url.port != 0 and (url.hostname or "").encode("idna"):
            if url.port is None and "://" not in text:
                url = url._replace(netloc=f"{url.netloc.removesuffix(':')}:{DEFAULT_PORT}")
            return url.geturl()
    raise BadInput(f"{address!r} is not an address: write HOST, HOST:PORT, or a ws:// or wss:// URL.")


def as_typed(host: str, port: int) -> str:
    """The shortest address that `to_url` takes to this host and port."""
    return host if port == DEFAULT_PORT else authority(host, port)
