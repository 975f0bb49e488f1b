"""Forms that are recognised only to be refused, since reading their characters as squares would give nonsense."""

import re

from mazerace.errors import BadMaze
from mazerace.formats.source import Source

_AS_PICTURE = "save it as PNG or JPEG"
_AS_TEXT = "redraw it with +, - and |, or with # for wall"
_OPENINGS = (
    (rb"%PDF-", "a PDF", "save the page as PNG"),
    (rb"II\*\0|MM\0\*", "a TIFF picture", _AS_PICTURE),
    (rb".{4}ftyp(?:hei|mif|avi)", "a HEIC or AVIF picture", _AS_PICTURE),
    (rb"P[2-6]\s++(?:#[^\n]*+\s++)*+\d++\s++\d++\s++(?:255\s|.{0,80}[\0\xff])", "a Netpbm picture", _AS_PICTURE),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "a spreadsheet, a document or an archive", "save the maze as CSV, text or PNG"),
    (rb"\x93NUMPY", "a numpy array", "save it as text, with numpy.savetxt"),
    (rb"\{\\rtf", "rich text", "save it as plain text"),
    (rb"[\0-\x0f]{256}\Z", "a binary micromouse maze", "save it as .num, or as text with o---o walls"),
)
_HEAD = 20_000
_SVG = re.compile(r"<svg[\s>]")
_HTML = re.compile(r"\s*+<(?:!doctype html|html|table|\?xml)", re.IGNORECASE)
_BOX_DRAWING = re.compile("[\u2500-\u257f]")
_DASHES = re.compile(r" ++-++ [- ]*+")
_UNDERSCORES = re.compile(r"(?=.*\|)(?=.*\S +\S)[ _|.]*+(?:\w[ _|.]*+){0,2}")


def refuse(source: Source) -> None:
    """Raises BadMaze, naming the form and what to save it as."""
    for opening, form, advice in _OPENINGS:
        if re.match(opening, source.data, re.DOTALL):
            raise _not_read(form, advice)
    head = source.text[:_HEAD]
    if _SVG.search(head):
        raise _not_read("an SVG drawing", "export it as PNG")
    if _HTML.match(head):
        raise _not_read("HTML or XML", "save the maze as plain text, or as a PNG screenshot")
    lines = [line for line in head.split("\n") if line.strip()]
    unnamed = set(_BOX_DRAWING.findall(head)) - set(source.wall or "")
    if unnamed and _is_most([not unnamed.isdisjoint(line) for line in lines]):
        raise _not_read("drawn with box-drawing characters", _AS_TEXT)
    if "_" in head and _is_most([bool(_UNDERSCORES.fullmatch(line[:200])) for line in lines]):
        raise _not_read("drawn with underscores and bars", _AS_TEXT)
    if "+" not in head and sum(bool(_DASHES.fullmatch(line)) for line in lines) > 1 and _is_every_third("|", lines):
        raise _not_read("drawn with dashes and bars but no posts", "put a + at every corner of a cell")


def _is_every_third(sign: str, lines: list[str]) -> bool:
    return 3 * sum(line.lstrip().startswith(sign) for line in lines) >= len(lines)


def _is_most(lines: list[bool]) -> bool:
    return sum(lines) > 1 and 2 * sum(lines) > len(lines)


def _not_read(form: str, advice: str) -> BadMaze:
    return BadMaze(f"The file is {form}, a form that Mazerace does not read: {advice}.")
