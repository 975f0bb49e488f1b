"""Tell a route drawn on a maze from walls or hazards that are drawn with the same character."""

from mazerace.formats.parsed_grid import EXIT, ROUTE, START, ParsedGrid, having


def is_unbroken(grid: ParsedGrid) -> bool:
    """Whether the ROUTE squares run on without a loose end, except where they stand in for a missing mark."""
    neighbours = _neighbours(grid, ROUTE)
    unmarked = sum(1 not in having(grid.squares, mark) for mark in (START, EXIT))
    return 0 not in neighbours and neighbours.count(1) <= unmarked


def is_single_file(grid: ParsedGrid) -> bool:
    """Whether the ROUTE squares and the marks make one line with two ends, as the walls of no maze do."""
    neighbours = _neighbours(grid, ROUTE | START | EXIT)
    return neighbours.count(1) == 2 and neighbours.count(2) == len(neighbours) - 2


def _neighbours(grid: ParsedGrid, bits: int) -> bytes:
    """For each square with `bits`, how many of the four around it are route or marks."""
    # One long integer holds a byte for each square, so four shifts count for all squares at once.
    # A spare column keeps the end of a row from touching the start of the next.
    cols = grid.cols
    squares = b"\0".join(grid.squares[at : at + cols] for at in range(0, len(grid.squares), cols))
    line = int.from_bytes(having(squares, ROUTE | START | EXIT), "little")
    row = 8 * (cols + 1)
    counts = (line << 8) + (line >> 8) + (line << row) + (line >> row)
    counts += 8 * int.from_bytes(having(squares, bits), "little")
    tallies = counts.to_bytes(len(squares) + cols + 1, "little")
    return tallies.translate(bytes(tally % 8 for tally in range(256)), delete=bytes(range(8)))
