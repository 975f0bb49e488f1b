"""The feed: what is happening in a race."""

from collections.abc import Sequence
from itertools import groupby

from mazerace.protocol.messages import News
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.styles import Style
from mazerace_client.wording import short

SHOWN_FOR = 3000


def _mood_style(canvas: Canvas, news: News) -> Style:
    styles = canvas.styles
    return {"good": styles.good, "bad": styles.bad}.get(news.mood, styles.normal)


def news_line(canvas: Canvas, view: RaceView, news: News) -> Line:
    styles = canvas.styles
    style = _mood_style(canvas, news)
    before, name, after = news.text.partition("{name}")
    if not name or news.racer is None:
        return [(news.text, style)]
    who = view.entrants[news.racer]
    return [
        (before, style),
        ("You" if news.racer == view.you else short(who.name), styles.racer(who.slot, who.team)),
        (after, style),
    ]


def draw_feed(canvas: Canvas, area: Area, view: RaceView, feed: Sequence[tuple[int, News]]) -> None:
    """The latest lines, newest last. One that comes again and again shows once."""
    latest = [news for news, _ in groupby(news for _, news in feed[-4 * area.height :])][-area.height :]
    canvas.write(area, [news_line(canvas, view, news) for news in latest])


def draw_headline(canvas: Canvas, area: Area, view: RaceView, feed: Sequence[tuple[int, News]], now: int) -> bool:
    """The latest line, across the bottom of the maze. Good or bad news is not pushed aside by plain news at once."""
    fresh = {at if news.mood == "plain" else at + 1000: (at, news) for at, news in feed[-4:] if now - at < SHOWN_FOR}
    if fresh:
        at, news = fresh[max(fresh)]
        canvas.again_in(at + SHOWN_FOR - now)
        line = [(" ", canvas.styles.normal), *news_line(canvas, view, news), (" ", canvas.styles.normal)]
        loud = [(text, _mood_style(canvas, news).reversed()) for text, _ in line]
        canvas.write(area.trim(top=area.height - 1), [line if news.mood == "plain" else loud], 0.5)
    return bool(fresh)
