from tests.endurance import machine


def test_whatever_people_do_the_rules_hold_and_no_room_is_stuck():
    assert not machine.trial(examples=80).missed
