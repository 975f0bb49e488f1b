"""Mazes and trails at one bit a square, for the wire and for replays."""

from typing import Annotated, Self

from msgspec import Meta, Struct

from mazerace.errors import BadMaze
from mazerace.maze import MAX_RACE_SIDE, Maze

MAX_EXITS = 1024

Side = Annotated[int, Meta(ge=1, le=MAX_RACE_SIDE)]
Square = Annotated[int, Meta(ge=0, lt=MAX_RACE_SIDE**2)]
Exits = Annotated[tuple[Square, ...], Meta(min_length=1, max_length=MAX_EXITS)]

_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")
_FROM_DIGITS = bytes.maketrans(b"01", b"\0\1")


def pack_bits(flags: bytes | bytearray) -> bytes:
    """Eight of the 0 or 1 bytes in `flags` to a byte, the first in the highest bit."""
    return (int(flags.translate(_TO_DIGITS), 2) << -len(flags) % 8).to_bytes(-(-len(flags) // 8))


def unpack_bits(bits: bytes, count: int) -> bytes:
    """Raises BadMaze unless `bits` is the right length for `count` squares."""
    if len(bits) != -(-count // 8):
        raise BadMaze(f"{len(bits)} bytes cannot hold exactly {count} squares.")
    return f"{int.from_bytes(bits):0{len(bits) * 8}b}"[:count].encode().translate(_FROM_DIGITS)


class PackedMaze(Struct, frozen=True, array_like=True):
    rows: Side
    cols: Side
    walls: bytes
    start: Square
    exits: Exits

    @classmethod
    def of(cls, maze: Maze) -> Self:
        """Raises BadMaze if the maze is too large to race on."""
        if max(maze.rows, maze.cols) > MAX_RACE_SIDE:
            raise BadMaze(
                f"The maze is {maze.rows}x{maze.cols}, but a race has at most {MAX_RACE_SIDE} squares a side."
            )
        if len(maze.exits) > MAX_EXITS:
            raise BadMaze(f"The maze has {len(maze.exits)} exits, but a race has at most {MAX_EXITS}.")
        exits = tuple(map(maze.square, maze.exits))
        return cls(maze.rows, maze.cols, pack_bits(maze.walls), maze.square(maze.start), exits)

    def unpack(self) -> Maze:
        """Raises BadMaze if the parts do not fit together."""
        exits = tuple(divmod(square, self.cols) for square in self.exits)
        walls = unpack_bits(self.walls, self.rows * self.cols)
        return Maze(self.rows, self.cols, walls, divmod(self.start, self.cols), exits)
