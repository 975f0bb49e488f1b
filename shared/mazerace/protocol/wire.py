"""Messages to msgpack and back, with every type and range checked on the way in."""

from typing import Generic, TypeVar

import msgpack
import msgspec

from mazerace.errors import BadMessage, Refusal
from mazerace.game.packed_maze import MAX_EXITS
from mazerace.protocol.messages import VERSION, Command, Hello, Message, Report

MAX_COMMAND_BYTES = 64 * 2**10
MAX_REPORT_BYTES = 2**20

M = TypeVar("M", bound=Message)


def authority(host: str, port: int) -> str:
    """A host and port as a URL has them."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def encode(message: Message) -> bytes:
    return msgspec.msgpack.encode(message)


class Decoder(Generic[M]):
    """Reads the messages of one direction."""

    def __init__(self, family: type[M]) -> None:
        self.kinds = {kind.__struct_config__.tag: kind for kind in family.__subclasses__()}

    def __call__(self, data: bytes | bytearray | str) -> M:
        """Raises BadMessage, or Refusal for the hello of another version."""
        try:
            # msgpack sets aside room for a list as soon as it reads its length, so the length needs a bound.
            fields = msgpack.unpackb(data, max_array_len=MAX_EXITS, max_map_len=64)
            kind = self.kinds[fields[0]]
        except (ValueError, TypeError, LookupError) as error:
            raise BadMessage("That was not a Mazerace message.") from error
        if kind is Hello and len(fields) > 1 and type(fields[1]) is int and fields[1] != VERSION:
            raise Refusal(
                "version",
                f"The server speaks protocol {VERSION} and this game speaks {fields[1]}: upgrade the older one.",
            )
        try:
            return msgspec.convert(fields, kind, builtin_types=(bytes,))
        except msgspec.ValidationError as error:
            raise BadMessage(f"That was not a well-formed {fields[0]!r} message.") from error


decode_command = Decoder(Command)
decode_report = Decoder(Report)
