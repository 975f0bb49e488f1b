"""Find where in a picture the maze is, among margins, captions and frames. `ink` is 255 for wall and 0 for the rest."""

import re

from PIL import Image

Box = tuple[int, int, int, int]

_LINE = 110  # Of 255. An outer wall is this full even with doors in it.
_UNBROKEN = 250


def walled_box(ink: Image.Image) -> Box | None:
    """The box from outer wall to outer wall of the largest drawing."""
    if not (box := ink.getbbox()):
        return None
    for upright in (False, True, False):
        box = _largest_part(ink, box, upright)
    part = ink.crop(box)
    spans = []
    for profile in (_profile(part, True), _profile(part, False)):
        lines = [at for at, level in enumerate(profile) if level >= _LINE]
        if len(lines) < 2:
            return None
        spans.append((lines[0], lines[-1] + 1))
    (left, right), (top, bottom) = spans
    return box[0] + left, box[1] + top, box[0] + right, box[1] + bottom


def inside_frame(ink: Image.Image, box: Box) -> Box | None:
    """What is left of `box` within an unbroken line round it."""
    part = ink.crop(box)
    spans = []
    for profile in (_profile(part, True), _profile(part, False)):
        within = [at for at, level in enumerate(profile) if level < _UNBROKEN]
        if not within or within[0] == 0 or within[-1] == len(profile) - 1:
            return None
        spans.append((within[0], within[-1] + 1))
    (left, right), (top, bottom) = spans
    return box[0] + left, box[1] + top, box[0] + right, box[1] + bottom


def edges(ink: Image.Image) -> list[bytes]:
    """The pixels along each of the four sides."""
    width, height = ink.size
    sides = ((0, 0, width, 1), (0, height - 1, width, height), (0, 0, 1, height), (width - 1, 0, width, height))
    return [ink.crop(side).tobytes() for side in sides]


def _profile(ink: Image.Image, upright: bool) -> bytes:
    """How full each column is, or each row."""
    return ink.reduce((1, ink.height) if upright else (ink.width, 1)).tobytes()


def _largest_part(ink: Image.Image, box: Box, upright: bool) -> Box:
    """Cut `box` at its blank columns or rows, and keep the part with the most ink."""
    whole = ink.crop(box)
    spans = [run.span() for run in re.finditer(b"\1+", bytes(whole.getprojection()[not upright]))]
    if len(spans) < 2:
        return box
    profile = _profile(whole, upright)
    length = whole.height if upright else whole.width
    parts: list[Box] = []
    for first, last in sorted(spans, key=lambda span: -sum(profile[span[0] : span[1]]))[:8]:
        strip = (first, 0, last, whole.height) if upright else (0, first, whole.width, last)
        left, top, right, bottom = whole.crop(strip).getbbox() or strip
        has_a_line = max(profile[first:last]) * length >= 215 * (bottom - top if upright else right - left)
        if has_a_line or not parts:
            parts.append((first, top, last, bottom) if upright else (left, first, right, last))
    # A straight corridor from door to door cuts a maze into parts that are equally long. A caption has no line.
    alike = [
        part for part in parts if all(abs(part[at] - parts[0][at]) <= 2 + length // 30 for at in (upright, upright + 2))
    ]
    lefts, tops, rights, bottoms = zip(*alike, strict=True)
    return box[0] + min(lefts), box[1] + min(tops), box[0] + max(rights), box[1] + max(bottoms)
