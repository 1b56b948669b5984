"""Which seat an arm comes from."""

import cmath
import math

import pytest

from referee.vision.arms import Seating

SEATING = Seating(0j, {"red": 100, "blue": 100j, "green": -100})


def way(degrees):
    return cmath.rect(1, math.radians(degrees))


@pytest.mark.parametrize(
    ("taken", "seat"),
    [((), None), (["blue"], "red"), (["red"], None), (["red", "blue"], None), (["green"], None)],
)
def test_an_arm_between_two_seats_is_the_nearer_ones_only_if_the_other_has_its_own(taken, seat):
    assert SEATING.seat_along(0j, way(38), taken) == seat


def test_an_arm_that_plainly_leads_to_a_seat_is_that_seats_even_as_its_second():
    assert SEATING.seat_along(0j, way(20), taken=["red"]) == "red"
