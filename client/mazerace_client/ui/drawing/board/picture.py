"""A picture made of paints, and putting it on a canvas: two pixels to a cell, one above the other."""

from mazerace_client.ui.drawing.board.paints import Paints
from mazerace_client.ui.drawing.board.sprites import Sprite
from mazerace_client.ui.drawing.styles import Cell


class Picture:
    def __init__(self, width: int, pixels: bytes | bytearray) -> None:
        self.width, self.height = width, len(pixels) // width
        self.pixels = bytearray(pixels)

    def stamp(self, x: int, y: int, sprite: Sprite) -> None:
        """One that is not wholly inside is left out."""
        width, pixels = self.width, self.pixels
        if 0 <= x <= width - sprite.side and 0 <= y <= self.height - sprite.side:
            corner = y * width + x
            for down, right, paints in sprite.runs:
                start = corner + down * width + right
                pixels[start : start + len(paints)] = paints

    def fill(self, x: int, y: int, width: int, height: int, paint: int) -> None:
        left, right = max(x, 0), min(x + width, self.width)
        if left < right:
            run = bytes([paint]) * (right - left)
            for start in range(max(y, 0) * self.width, min(y + height, self.height) * self.width, self.width):
                self.pixels[start + left : start + right] = run

    def pairs(self, x: int, y: int, width: int) -> bytearray:
        """Part of this row and the next, with each pixel followed by the one below it."""
        start, pairs = y * self.width + x, bytearray(2 * width)
        pairs[::2] = self.pixels[start : start + width]
        pairs[1::2] = self.pixels[start + self.width : start + self.width + width]
        return pairs


def cells_of(pairs: bytearray, paints: Paints) -> list[Cell]:
    return list(map(paints.__getitem__, memoryview(pairs).cast("H")))
