"""What the shape of a grid says about which of two symbols is wall. `layer` is 1 for one symbol and 0 for the rest."""

SMALLEST = 5  # The shape of a smaller grid says nothing.


def rim(layer: bytes, cols: int) -> bytes:
    return layer[:cols] + layer[-cols:] + layer[cols:-cols:cols] + layer[2 * cols - 1 : -cols : cols]


def is_mostly_rim(layer: bytes, cols: int) -> bool:
    edge = rim(layer, cols)
    return 4 * edge.count(1) >= 3 * len(edge)


def are_corridors(layer: bytes, cols: int) -> bool:
    """Whether the squares look like the floor of a walled maze: one large piece, at the edge only for a few doors."""
    rows, count = len(layer) // cols, layer.count(1)
    if min(rows, cols) < SMALLEST or rim(layer, cols).count(1) > 4 or 5 * count < 2 * (rows - 2) * (cols - 2):
        return False
    corners = (layer[0], layer[cols - 1], layer[-cols], layer[-1])
    return not any(corners) and _pieces_less_holes(layer, cols) <= 1 + count // 100


def _pieces_less_holes(layer: bytes, cols: int) -> int:
    """Euler's formula, which needs no search: squares, less touching pairs, plus blocks of four."""
    # A spare column keeps the end of a row from touching the start of the next.
    bits = int.from_bytes(b"\0".join(layer[at : at + cols] for at in range(0, len(layer), cols)))
    row = 8 * (cols + 1)
    pairs = bits & bits >> 8
    return bits.bit_count() - pairs.bit_count() - (bits & bits >> row).bit_count() + (pairs & pairs >> row).bit_count()
