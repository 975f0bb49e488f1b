"""CSV that a spreadsheet opens rightly."""

import csv
import io
from collections.abc import Iterable

from mazerace.text import printable

_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def header(titles: Iterable[str]) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark."""
    return _lines([titles]).encode("utf-8-sig")


def rows(cells: Iterable[Iterable[object]]) -> bytes:
    return _lines(cells).encode()


def as_text(text: str) -> str:
    """A spreadsheet runs a cell that looks like a formula, and turns one such as 007 or 1/2 into a number or a date."""
    text = printable(text)
    looks_like_a_number = text[:1].isdigit() and not any(map(str.isalpha, text))
    return f"'{text}" if text.startswith(_STARTS_A_FORMULA) or looks_like_a_number else text


def _lines(cells: Iterable[Iterable[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(cells)
    return text.getvalue()
