"""Races with random rules, in which people stumble about, take hints, drop, come late and give up."""

from random import Random

from mazerace.game.modes import MODES, SMALLEST_TWISTED
from mazerace.game.rules import RULES
from mazerace.protocol import messages as m
from mazerace_server.load import Load
from tests.support.offline import World


def random_rules(seed):
    """Seeds take the modes in turn."""
    random, name = Random(seed), list(MODES)[seed % len(MODES)]
    mode = MODES[name]
    rules = {rule: random.choice(RULES[rule].choices) for rule in ("style", "fog", "hints", "bot_level")}
    rules |= {"size": (random.randint(mode.smallest, 14), random.randint(mode.smallest, 20)), "loops": mode.loops}
    rules |= {"bots": random.randint(0, 2), "memory": random.random() < 0.7, "open_view": random.random() < 0.2}
    rules |= {"mode": name, "pace": random.randint(4, 30), "items": random.random() < 0.5}
    rules["teams"] = random.choice([0, 0, 2, 3]) * mode.allows_teams
    rules["ends"] = "corners" if mode.places_ends else random.choice(RULES["ends"].choices)
    twist = random.choice(RULES["twist"].choices)
    if twist not in ("none", *mode.unsuited_twists):
        rules |= {"twist": twist, "size": tuple(max(side, SMALLEST_TWISTED) for side in rules["size"])}
    return rules


def random_race(seed, on_person=lambda world, person: None, records=None, load=Load.QUIET):
    """Returns the world and everyone in it, once the results are out."""
    random = Random(seed)
    world, people = World(seed=random.getrandbits(64), records=records, **random_rules(seed)), []

    world.rooms.gauge.load = load

    def arrive(watch):
        people.append(person := world.join(f"P{len(people)}", room=None))
        on_person(world, person)
        person.do(m.Enter(watch=watch))

    for _ in range(random.randint(1, 4)):
        arrive(watch=False)
    arrive(watch=True)
    for person in people:
        person.do(m.Ready())
    people[0].move(0)
    while world.room.phase != "results":
        person, luck = random.choice(people), random.random()
        if not person.session.peer:
            person.resume()
        elif luck < 0.01 and len(people) < 8:
            arrive(watch=random.random() < 0.5)
        elif luck < 0.02:
            person.drop()
        elif luck < 0.022:
            person.do(m.GiveUp())
        elif luck < 0.05:
            person.do(random.choice([m.AskHint(), m.AskHint(), m.AskReplay(), m.AskRooms()]))
        elif person.view and person.view.can_fly:
            person.fly(random.randrange(4))
        elif luck < 0.7:
            person.play()
        else:
            person.move(random.randrange(4), use=luck > 0.97)
        world.wait(random.choice([0, 0, 10, 60, 200]))
    for person in people:
        if not person.session.peer:
            person.resume()
    return world, people
