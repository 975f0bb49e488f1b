"""Damage for fuzzing: to bytes, and to the values inside msgpack, which gets past the parser to the checks behind."""

import msgpack

_NUMBERS = (0, 1, 2, 3, 4, 5, 15, 16, 17, 255, 501, 502, 60_000, 251_000, 2**31 - 1, 2**31, 2**64 - 1, -1, -60_000)
_TEXTS = ("", " ", "MAIN", "\x1b[2J", "\u202e", "e" + "\u0301" * 30, "迷" * 20, "\ufb2c" * 200, "x" * 501)
_WORDS = ("lobby", "race", "results", "bot", "ghost", "off", "hard", "torch", "map", "finished", "out", "alone")
_ODD = (None, True, 0.5, float("nan"), float("inf"), b"", [], {}, [[]] * 70, msgpack.ExtType(5, b"x"), "", 0)


def damaged_bytes(data, random):
    data = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 8))):
        at, span = random.randrange(len(data) + 1), random.choice((1, 1, 1, 4, 64))
        data[at : at + random.choice((0, span, span, len(data)))] = random.randbytes(random.choice((0, span, span)))
    return bytes(data)


def damaged_values(packed, random):
    return msgpack.packb(_damaged(msgpack.unpackb(packed), random))


def damaged(packed, random):
    return random.choice((damaged_bytes, damaged_values, damaged_values))(packed, random)


def _damaged(value, random):
    if random.random() < 0.05:
        return random.choice(_ODD)
    match value:
        case dict() if value:
            key = random.choice(list(value))
            return value | {key: _damaged(value[key], random)}
        case list() if value:
            at = random.randrange(len(value))
            changed = [_damaged(value[at], random)]
            changed = random.choices((changed, [], [value[at]] * 2, [value[at]] * 16), (12, 1, 1, 1))[0]
            return [*value[:at], *changed, *value[at + 1 :]]
        case bool():
            return not value
        case int() | None:
            return random.choice((random.choice(_NUMBERS), random.randrange(50), None))
        case str():
            return random.choice(_TEXTS + _WORDS)
        case bytes():
            return damaged_bytes(value, random)
    return random.choice(_ODD)
