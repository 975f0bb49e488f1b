"""Who is ahead, as a panel or folded into one line. Where not all fit, the leaders and those next to you show."""

from collections.abc import Iterator
from itertools import islice

from mazerace.game.match import points_for
from mazerace.protocol.messages import CLOSENESS
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.widgets import Column, draw_table, fitting, racer_label
from mazerace_client.wording import clock, ordinal, short, team_name

_COLUMNS = (Column(align=1), Column(stretchy=True), Column(align=1))
_LEAST_FOR_WHOLE_BAR = 28


def leading(view: RaceView) -> list[int]:
    standings = view.standings
    return sorted(range(len(standings)), key=lambda r: (standings[r].status == "out", standings[r].place or 0))


def _by_interest(order: list[int], you: int | None) -> Iterator[int]:
    """Indexes into `order`: yours, the leader's, your neighbours', and then on down from the top."""
    own = 0 if you is None else order.index(you)
    wanted = own, 0, own - 1, own + 1, 1, 2, own - 2, own + 2, *range(len(order))
    return iter(dict.fromkeys(index for index in wanted if 0 <= index < len(order)))


def team_totals(canvas: Canvas, view: RaceView) -> list[Line]:
    """The points that each team would get if the round ended now, best first. Empty if there are no teams."""
    teams = [who.team for who in view.entrants]
    if len(set(teams)) < 2:
        return []
    places = [standing.place or 1 for standing in view.standings]
    points = points_for(places, [standing.status == "finished" for standing in view.standings], teams)
    totals = sorted(dict(zip(teams, points, strict=True)).items(), key=lambda total: (-total[1], total[0]))
    return [
        [(f" {team_name(team)} {total} ", canvas.styles.racer(0, team, bold=True).reversed())] for team, total in totals
    ]


def draw_standings(canvas: Canvas, area: Area, view: RaceView) -> None:
    order = leading(view)
    shown = sorted(islice(_by_interest(order, view.you), area.height))
    bar = CLOSENESS if area.width >= _LEAST_FOR_WHOLE_BAR else CLOSENESS // 2
    draw_table(canvas, area, _COLUMNS, [_row(canvas, view, order[index], bar) for index in shown])


def _row(canvas: Canvas, view: RaceView, racer: int, bar: int) -> list[Line]:
    who, standing = view.entrants[racer], view.standings[racer]
    label = racer_label(canvas, who.name, who.slot, racer == view.you, who.team)
    return [[(str(standing.place or ""), canvas.styles.dim)], label, _progress(canvas, view, racer, bar)]


def draw_standings_line(canvas: Canvas, area: Area, view: RaceView) -> None:
    teams = team_totals(canvas, view)
    order, items, room = leading(view), {}, area.width + 2 - sum(canvas.width(team) + 2 for team in teams)
    for index in _by_interest(order, view.you):
        racer = order[index]
        who, standing = view.entrants[racer], view.standings[racer]
        place = f"{ordinal(standing.place)} " if standing.place else ""
        label = racer_label(canvas, "you" if racer == view.you else short(who.name), who.slot, team=who.team)
        progress = _progress(canvas, view, racer, CLOSENESS // 2 if len(order) > 3 else CLOSENESS)
        item = [(place, canvas.styles.dim), *label, (" ", canvas.styles.dim), *progress]
        if (room := room - canvas.width(item) - 2) < 0:
            break
        items[index] = item
    canvas.write(area, [fitting(canvas, [*teams, *(items[index] for index in sorted(items))], area.width)])


def _progress(canvas: Canvas, view: RaceView, racer: int, bar: int) -> Line:
    styles, who, standing = canvas.styles, view.entrants[racer], view.standings[racer]
    if standing.status == "finished":
        return [(f"{standing.note} √".strip() if view.terms.time_limit else clock(standing.time or 0), styles.good)]
    if standing.status == "away" or (standing.status == "out" and not standing.note):
        return [(standing.status, styles.bad if standing.status == "away" else styles.dim)]
    if standing.note or view.terms.time_limit:
        return [(standing.note, styles.normal)]
    full = standing.closeness * bar // CLOSENESS
    return [("▬" * full, styles.racer(who.slot, who.team)), ("·" * (bar - full), styles.dim)]
