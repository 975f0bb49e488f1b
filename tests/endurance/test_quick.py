"""The long trials, cut short. `python -m tests.endurance NAME` runs each in full."""

import pytest

from mazerace_client.net import link
from mazerace_server.rooms import room
from tests.endurance import churn, garbage, noise, partition


async def test_malformed_and_out_of_turn_messages_crash_nothing():
    assert not (await garbage.trial(messages=3000)).missed


async def test_honest_racers_carry_on_among_pests():
    assert not (await noise.trial(phases=1, seconds=0.5, rooms=4, each=1, timed=False)).missed


async def test_a_race_survives_a_slow_link_and_a_partition(monkeypatch):
    monkeypatch.setattr(room, "COUNTDOWN", 200)
    monkeypatch.setattr(link, "_PING_EVERY", 0.1)
    monkeypatch.setattr(link, "_SILENCE", 0.5)
    assert not (await partition.trial(delay=0.03, jitter=0.02, outage=0, size=(9, 15), pace=30)).missed


@pytest.mark.unix("Wine does not list a process's sockets truly")
async def test_races_leave_nothing_behind(monkeypatch):
    monkeypatch.setattr(room, "COUNTDOWN", 50)
    assert not (await churn.trial(races=20, at_once=20, weighed=False)).missed
