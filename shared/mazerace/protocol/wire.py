"""Messages to msgpack and back, with every type and range checked on the way in."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgpack
import msgspec

from mazerace.errors import BadMessage, Refusal
from mazerace.game.packed_maze import MAX_EXITS
from mazerace.game.rules import are_new_rules
from mazerace.protocol.messages import VERSION, Command, Hello, Message, Refused, Report

MAX_COMMAND_BYTES = 64 * 2**10
MAX_REPORT_BYTES = 2 * 2**20
MOST_TOGETHER = 250  # reports in one message

_LONGEST_TAG = 40
_NOT_A_MESSAGE = "That was not a Mazerace message."


def authority(host: str, port: int) -> str:
    """A host and port as a URL has them."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def encode(message: Message) -> bytes:
    if type(message) is Refused and message.final:
        # A last word has the same form in every version, so that any client can show why it was turned away.
        return msgspec.msgpack.encode((tag_of(message), message.code, message.text, True))
    return msgspec.msgpack.encode(message)


def encode_together(reports: list[Report]) -> bytes:
    """Several reports are one array of them. One alone is sent as it is."""
    return msgspec.msgpack.encode(reports if len(reports) > 1 else reports[0])


def tag_of(message: Message) -> str:
    return str(message.__struct_config__.tag)


class Unknown(NamedTuple):
    """A message from a newer Mazerace. Either its tag is new, or it holds rules that this version cannot play."""

    tag: str
    has_new_rules: bool = False


class Decoder[M: Message]:
    """Reads the messages of one direction."""

    def __init__(self, family: type[M]) -> None:
        self.kinds = {kind.__struct_config__.tag: kind for kind in family.__subclasses__()}

    def __call__(self, data: bytes | bytearray | str) -> M | Unknown:
        """Raises BadMessage, or Refusal for the hello of another version."""
        return self._checked(_unpacked(data))

    def each(self, data: bytes | bytearray | str) -> Iterator[M | Unknown]:
        """The one message in `data`, or each of several that were sent together. Raises BadMessage."""
        fields = _unpacked(data)
        together = type(fields) is list and fields and type(fields[0]) is list
        return map(self._checked, fields if together else [fields])

    def _checked(self, fields: Any) -> M | Unknown:
        if type(fields) is not list or not fields or type(tag := fields[0]) is not str:
            raise BadMessage(_NOT_A_MESSAGE)
        if not (kind := self.kinds.get(tag)):
            return Unknown(tag[:_LONGEST_TAG])
        if kind is Hello and len(fields) > 1 and type(fields[1]) is int and fields[1] != VERSION:
            raise Refusal(
                "version",
                f"The server speaks protocol {VERSION} and this game speaks {fields[1]}: upgrade the older one.",
            )
        try:
            return msgspec.convert(fields, kind, builtin_types=(bytes,))
        except msgspec.ValidationError as error:
            if are_new_rules(dict(zip(kind.__struct_fields__, fields[1:], strict=False)).get("rules")):
                return Unknown(tag, has_new_rules=True)
            raise BadMessage(f"That was not a well-formed {tag!r} message.") from error


def _unpacked(data: bytes | bytearray | str) -> Any:
    try:
        # msgpack sets aside room for a list as soon as it reads its length, so the length needs a bound.
        return msgpack.unpackb(data, max_array_len=MAX_EXITS, max_map_len=64)
    except (ValueError, TypeError) as error:
        raise BadMessage(_NOT_A_MESSAGE) from error


decode_command = Decoder(Command)
decode_report = Decoder(Report)
