import pytest

from mazerace.game.medals import Targets
from mazerace_client.wording import chart, medal_text


@pytest.mark.parametrize(
    ("time", "text"),
    [
        (16_000, "Gold!"),
        (16_001, "Silver, 0.1 s from gold."),
        (17_800, "Silver, 1.8 s from gold."),
        (30_000, "Bronze, 8.0 s from silver."),
        (31_000, "No medal, 1.0 s from bronze."),
        (None, "No medal."),
    ],
)
def test_a_time_against_par(time, text):
    assert medal_text(Targets.from_par(20_000), time) == text


def test_more_coins_are_better():
    assert medal_text(Targets((30, 20, 10), by_score=True), 29) == "Silver, 1 coin from gold."


def test_the_chart_rises_as_form_improves():
    assert (chart([1.5, 1.3, 1.0]), chart([1.0]), chart([])) == ("▁▃▇", "▃", "")
