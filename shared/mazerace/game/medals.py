"""Medals: what it takes to win each, and how far a run was from the next."""

from typing import Literal, NamedTuple, Self

Medal = Literal["gold", "silver", "bronze"]
MEDALS: tuple[Medal, ...] = ("gold", "silver", "bronze")
SHARES_OF_PAR = (0.8, 1.1, 1.5)


class Targets(NamedTuple):
    """For gold, silver and bronze: the longest time that wins it, or with `by_score` the least score."""

    values: tuple[int, ...]
    by_score: bool = False

    @classmethod
    def from_par(cls, par: int) -> Self:
        return cls(tuple(round(par * share) for share in SHARES_OF_PAR))

    def medal(self, value: int | None) -> Medal | None:
        return next((medal for medal, gap in self._gaps(value) if gap <= 0), None)

    def next_medal(self, value: int | None) -> tuple[Medal, int] | None:
        """The least of those that were missed, and by how much."""
        return next(((medal, gap) for medal, gap in reversed(self._gaps(value)) if gap > 0), None)

    def is_better(self, value: int | None, former: int | None) -> bool:
        return value is not None and (former is None or (value > former if self.by_score else value < former))

    def _gaps(self, value: int | None) -> list[tuple[Medal, int]]:
        if value is None:
            return []
        gaps = (target - value if self.by_score else value - target for target in self.values)
        return list(zip(MEDALS, gaps, strict=True))
