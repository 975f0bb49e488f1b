"""The top line of the results."""

from mazerace.game.modes import MODES
from mazerace.protocol.messages import Results, RoomState
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.wording import clock, ordinal, places, short, team_name


def round_headlines(canvas: Canvas, view: RaceView, results: Results, round_label: str) -> list[Line]:
    styles = canvas.styles
    items = [] if view.you is None else _own_headlines(canvas, view, results, view.you)
    winner = min(range(len(results.racers)), key=lambda racer: results.racers[racer].outcome.place)
    teams, first, who = _winning_teams(view, results), results.racers[winner].outcome, view.entrants[winner]
    if len(teams) == 1:
        items.append([(f"Team {team_name(teams[0])} wins", styles.racer(0, teams[0], bold=True))])
    elif teams:
        items.append([("The teams are level", styles.hint)])
    items.append([("Results", styles.accent)])
    if round_label:
        items.append([(round_label, styles.normal)])
    if not teams and winner != view.you and (first.time is not None or first.score):
        items.append([(f"{short(who.name)} was first", styles.racer(who.slot))])
    if results.seed is not None and not results.day and view.rules.rounds == 1:
        items.append([(f"seed {results.seed}", styles.dim)])
    return items


def match_headlines(canvas: Canvas, room: RoomState, is_revealed: bool) -> list[Line]:
    styles, final = canvas.styles, room.final
    items: list[Line] = [[("Results", styles.accent)], [("Match over", styles.normal)]]
    ranks = dict(zip((seat.seat for seat in final), places([seat.points for seat in final]), strict=True))
    if is_revealed and (rank := ranks.get(room.you)):
        items.insert(0, [(f"You came {ordinal(rank)} in the match", styles.good if rank == 1 else styles.strong)])
    return items


def _own_headlines(canvas: Canvas, view: RaceView, results: Results, you: int) -> list[Line]:
    styles, own = canvas.styles, results.racers[you]
    outcome = own.outcome
    place = f" {ordinal(outcome.place)}" if len(results.racers) > 1 else ""
    if headline := MODES[view.rules.mode].headlines.get(own.note):
        return [[(headline, styles.bad)]]
    if outcome.score is not None:
        text = f"You came{place}, with a score of {outcome.score}" if place else f"You scored {outcome.score}"
        return [[(text, styles.good if outcome.place == 1 else styles.strong)]]
    if outcome.time is None:
        return [[("You did not get out", styles.bad)]]
    finished: Line = [(f"Finished{place} in {clock(outcome.time, 2)}", styles.good)]
    return [finished] if place else [finished, [("You escaped!", styles.strong)]]


def _winning_teams(view: RaceView, results: Results) -> list[int | None]:
    most = max(result.points for result in results.racers)
    if not most or len({who.team for who in view.entrants}) < 2:
        return []
    return list({who.team for who, result in zip(view.entrants, results.racers, strict=True) if result.points == most})
