"""Say who has taken the lead. It goes by the standings alone, so it tells nothing that they do not."""

from mazerace.protocol.messages import News, Standings

_QUIET_FOR = 5000  # A lead that goes to and fro would fill the feed.


class LeadNews:
    def __init__(self) -> None:
        self._leader: int | None = None
        self._next_at = _QUIET_FOR

    def after(self, standings: Standings, time: int) -> News | None:
        if time < self._next_at or len(standings.racers) < 2 or any(s.status == "finished" for s in standings.racers):
            return None
        leaders = [racer for racer, standing in enumerate(standings.racers) if standing.place == 1]
        if len(leaders) != 1 or leaders[0] == self._leader or not standings.racers[leaders[0]].closeness:
            return None
        self._leader, self._next_at = leaders[0], time + _QUIET_FOR
        return News("{name} took the lead", self._leader)
