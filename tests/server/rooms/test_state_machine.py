from tests.endurance import machine


def test_whatever_people_do_the_rules_hold_and_no_room_is_stuck():
    """So short a run may have no removal or no finish in it. Which steps it takes depends on hypothesis's version."""
    figures = machine.trial(examples=80).figures
    assert all(figures[f"{kind} reports"] for kind in ("Moved", "Rival", "Things", "Results"))
