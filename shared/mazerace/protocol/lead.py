"""Say who has taken the lead. It goes by the standings alone, so it tells nothing that they do not."""

from mazerace.protocol.messages import News, Standings

_QUIET_FOR = 4000  # A lead that goes to and fro would fill the feed.


class LeadNews:
    def __init__(self) -> None:
        self._leader: int | None = None
        self._next_at = _QUIET_FOR

    def after(self, standings: Standings, time: int) -> News | None:
        if time < self._next_at or len(standings.racers) < 2 or any(s.status == "finished" for s in standings.racers):
            return None
        closeness = [-1 if standing.status == "out" else standing.closeness for standing in standings.racers]
        leader = closeness.index(best := max(closeness))
        if leader == self._leader or best <= 0 or closeness.count(best) > 1:
            return None
        self._leader, self._next_at = leader, time + _QUIET_FOR
        return News("{name} took the lead", leader)
