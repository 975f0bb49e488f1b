"""All that passes to and from a bot's process, once it has been given its file."""

from typing import TYPE_CHECKING, Annotated, Union

from msgspec import Meta, Struct

from mazerace.game.things import FOOTPRINT
from mazerace.protocol.messages import Report, Rival, Start, Thing, Things
from mazerace.protocol.race_view import RaceViewer

if TYPE_CHECKING:
    AnyReport = Report
else:
    AnyReport = Union[*Report.__subclasses__()]


class Message(Struct, array_like=True, tag=True, gc=False):
    pass


class NewRace(Message):
    """Make a new bot, with this seed for its luck."""

    seed: int


class Turn(Message):
    """Choose, having heard what the fog has let through since the last turn. `rivals` are all that are in sight."""

    reports: list[AnyReport]
    rivals: dict[int, int]
    footprints: dict[int, Thing]

    def tell(self, viewer: RaceViewer) -> None:
        """It leaves the view as the reports that were summed up would have."""
        for report in self.reports:
            viewer.hear(report)
        viewer.view.rivals = self.rivals
        if self.footprints:
            viewer.view.traces.setdefault(FOOTPRINT, {}).update(self.footprints)


class Ready(Message):
    pass


class Fault(Message):
    text: str


class StillThinking(Message):
    """Where the bot is, in case it has to be ended there."""

    traceback: str


Choice = Annotated[int, Meta(ge=0, le=255)]
Question = NewRace | Turn
Answer = Choice | Ready | Fault | StillThinking


def next_turn(reports: list[Report], rivals: dict[int, int]) -> Turn:
    """In a crowd nearly all reports are of rivals' steps, so those are summed up. `rivals` is kept up to date."""
    kept: list[Report] = []
    footprints: dict[int, Thing] = {}
    for report in reports:
        if type(report) is Rival:
            if report.square is None:
                rivals.pop(report.racer, None)
            else:
                rivals[report.racer] = report.square
        elif type(report) is Things:
            for thing in report.things:
                if thing.kind == FOOTPRINT:
                    footprints[thing.square] = thing
                else:
                    kept.append(Things([thing]))
        elif type(report) is Start:
            # What is left of the last race is dropped. It may show the whole maze, as a finisher is shown it.
            kept, footprints = [report], {}
            rivals.clear()
        else:
            kept.append(report)
    return Turn(reports=kept, rivals=rivals, footprints=footprints)
