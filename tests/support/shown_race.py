"""The bare engine with each racer's view of it."""

from mazerace.game.actions import Action
from mazerace.protocol.race_view import RaceViewer
from mazerace.protocol.visibility import Visibility
from tests.support.offline import race_on, walk


class Shown:
    """A race, and each racer's view of it."""

    def __init__(self, picture, racers=2, **rules):
        self.race = race_on(picture, racers, **rules)
        self.visibility, self.views = Visibility(self.race), []
        for racer in self.race.racers:
            viewer = RaceViewer()
            self.visibility.catch_up(self.visibility.add_racer(racer, viewer.hear))
            self.views.append(viewer.view)

    def do(self, index, actions):
        for action in actions:
            self.visibility.show(walk(self.race, self.race.racers[index], [action]))

    def use(self, index, item, facing=0):
        self.race.racers[index].item, self.race.racers[index].uses = item, 1
        self.do(index, [Action.use(facing)])

    def wait(self, time):
        self.visibility.show(self.race.advance(self.race.time + time))
