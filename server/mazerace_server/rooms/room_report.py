"""The report of how a room stands."""

from msgspec import Struct

from mazerace.game.match import Match
from mazerace.game.rules import in_full
from mazerace.protocol import messages as m
from mazerace_server.rooms.bans import Bans
from mazerace_server.rooms.lobby import Lobby
from mazerace_server.rooms.scoreboard import Scoreboard
from mazerace_server.rooms.seating import Seat, Seating
from mazerace_server.rooms.setup import size_of


class RoomReport(Struct, kw_only=True):
    code: str
    phase: m.Phase
    alone: bool
    host_starts: bool
    seats: Seating
    match: Match
    lobby: Lobby
    scoreboard: Scoreboard
    bans: Bans
    mutes: Bans

    def tell(self, people: list[Seat], now: int) -> None:
        match, host, starts_at = self.match, self.seats.host, self.lobby.starts_at
        points = self.scoreboard.points(match.uid)
        seats = [self._seat_info(seat, points[seat.member]) for seat in self.seats]
        has_podium = match.stage == "over" and match.rules.rounds > 1
        final = self._final() if has_podium else []
        awards = [seat.award for seat in final if seat.award][: m.MAX_AWARDS]
        options = list(map(in_full, match.options))
        for seat in people:
            state = m.RoomState(
                code=self.code,
                phase=self.phase,
                you=seat.id,
                host=host.id if host else None,
                seats=seats,
                rules=match.rules,
                origin=match.source.origin,
                size=size_of(match.source, match.round_rules),
                round=match.round,
                alone=self.alone,
                starts_in=None if starts_at is None else max(starts_at - now, 0),
                paused=self.lobby.is_paused,
                options=options,
                awards=awards,
                final=final,
                stage=match.stage,
                host_starts=self.host_starts,
                vote_note=match.vote_note,
                asking=self.bans.asking.name if self.bans.asking and seat.is_owner else "",
            )
            seat.tell(state)

    def _seat_info(self, seat: Seat, points: int) -> m.SeatInfo:
        return m.SeatInfo(
            seat=seat.id,
            name=seat.name,
            kind=seat.kind,
            slot=seat.slot,
            ready=self.lobby.is_ready(seat),
            away=seat.away,
            points=points,
            owner=seat.is_owner,
            team=seat.team,
            muted=self.mutes.covers(seat.person),
            vote=self.match.votes.get(seat.id),
            evening=self.scoreboard.evening[seat.member],
            wins=self.scoreboard.wins[seat.member],
        )

    def _final(self) -> list[m.SeatInfo]:
        """The table goes by the rounds, so it stays as it is whoever leaves or takes a new name afterwards."""
        seat_ids = {seat.member: seat.id for seat in self.seats.with_absent()}
        awards = self.scoreboard.awards(self.match.uid)
        return [
            m.SeatInfo(
                seat=seat_ids.get(entry.member, 0),
                name=entry.name,
                kind=entry.kind,
                slot=entry.slot,
                ready=False,
                away=False,
                points=entry.points,
                team=entry.team,
                evening=self.scoreboard.evening[entry.member],
                wins=self.scoreboard.wins[entry.member],
                award=awards.get(entry.member),
            )
            for entry in self.scoreboard.table(self.match.uid)[: m.MAX_SEATS]
        ]
