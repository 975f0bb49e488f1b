"""Print Markdown tables a row at a time, so that a long run shows what it has so far."""


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(figure, cells)) + " |", flush=True)


def figure(value: object) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    return f"{value:.{3 if 0 < value < 0.1 else 2 if value < 10 else 1 if value < 100 else 0}f}"
