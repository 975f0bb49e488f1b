"""Read the usual case, small whole frames, without websockets' parser, which would take a fifth of a move's time."""

from websockets.frames import DATA_OPCODES, Frame, apply_mask  # type: ignore[attr-defined]

_WHOLE_BINARY = 0x82
_MASKED = 0x80
_HEADER = 6  # bytes, with the mask
_LONGEST_SMALL = 125


class SmallFrames:
    """It counts what the parser is given and gives back, to know when the next byte begins a message."""

    __slots__ = ("_in_message", "_in_parser")

    def __init__(self) -> None:
        self._in_parser = 0
        self._in_message = False  # Between the fragments of one.

    def messages(self, data: bytes) -> list[bytes] | None:
        """None unless `data` is such frames and nothing else. Then it is for the parser."""
        if self._in_parser or self._in_message:
            return None
        messages, start, size = [], 0, len(data)
        while start + _HEADER < size:
            body, length = start + _HEADER, data[start + 1] - _MASKED
            if data[start] != _WHOLE_BINARY or not 0 < length <= _LONGEST_SMALL:
                return None
            messages.append(apply_mask(data[body : body + length], data[start + 2 : body]))
            start = body + length
        return messages if start == size else None

    def note_given(self, data: bytes) -> None:
        self._in_parser += len(data)

    def note_parsed(self, event: object) -> None:
        """A client sends nothing between its handshake and the answer, so a handshake empties the parser."""
        if not isinstance(event, Frame):
            self._in_parser = 0
            return
        if event.opcode in DATA_OPCODES:
            self._in_message = not event.fin
        length = len(event.data)
        self._in_parser -= _HEADER + length + (0 if length <= _LONGEST_SMALL else 2 if length < 2**16 else 8)
