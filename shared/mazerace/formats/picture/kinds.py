"""The kinds of picture file that are read, and that a route can be drawn on."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mazerace.formats.picture import limits


class Kind(NamedTuple):
    name: str
    plugin: str  # What Pillow's module and class for it start with.
    opening: bytes  # A pattern for the first bytes of the file.
    endings: tuple[str, ...]
    check: Callable[[bytes], None]


KINDS = (
    Kind("PNG", "Png", rb"\x89PNG\r\n\x1a\n", (".png",), limits.check_png),
    Kind("JPEG", "Jpeg", rb"\xff\xd8\xff", (".jpg", ".jpeg"), limits.check_jpeg),
    Kind("GIF", "Gif", rb"GIF8[79]a", (".gif",), limits.check_gif),
    Kind("BMP", "Bmp", rb"BM.{12}[\x0c-\x7c]\0\0\0", (".bmp",), limits.check_bmp),
    Kind("WebP", "WebP", rb"RIFF.{4}WEBP", (".webp",), limits.check_webp),
)
BY_ENDING = {ending: kind for kind in KINDS for ending in kind.endings}


def kind_of(data: bytes) -> Kind | None:
    return next((kind for kind in KINDS if re.match(kind.opening, data, re.DOTALL)), None)
