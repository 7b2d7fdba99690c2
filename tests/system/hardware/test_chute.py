"""What a die meets on its way down. This is geometry: nothing here bounces or has friction."""

from math import sqrt

import numpy as np
import pytest
from solids import TOUCH_MM3, ball_gets_down, gentlest_slope_degrees, largest_ball_mm, sight_lines

from hardware.models.shapes import box, disc, prism
from hardware.models.tower import Tower
from hardware.models.tray import Tray

pytestmark = pytest.mark.slow

# A cube in any attitude fits in a ball as wide as its long diagonal.
TUMBLING_MM = 25 * sqrt(3)
TOWER = Tower()


def standing(tower):
    return tower.body() + tower.cover() + Tray().solid(tower)


@pytest.fixture(scope="module")
def solid():
    return standing(TOWER)


@pytest.fixture(scope="module")
def beams():
    """From low to high, found from the holes. The hole for the lead is under the ramp."""
    lines = sight_lines(TOWER.body() + TOWER.cover())
    return sorted((line for line in lines if line[1] > TOWER.ramp_mm(line[0])), key=lambda b: b[1])


def test_a_25_mm_die_gets_down_however_it_turns(solid):
    assert ball_gets_down(solid, TUMBLING_MM)
    assert largest_ball_mm(solid) == pytest.approx(46, abs=0.1)


@pytest.mark.parametrize("narrow", [Tower(passage_mm=42), Tower(inside_width_mm=42)])
def test_a_chute_that_takes_the_die_only_square_on_fails(narrow):
    assert ball_gets_down(standing(narrow), 25 * sqrt(2))
    assert not ball_gets_down(standing(narrow), TUMBLING_MM)


def test_a_stray_peg_fails(solid):
    peg = box((10, 30), (60, 63), (85, 88))
    assert not ball_gets_down(solid + peg, TUMBLING_MM)


def straight_drops(tower, ball_mm):
    """Where a ball that is let go in the mouth reaches the ramp without touching a baffle."""
    body, found = tower.body(), []
    for y in np.arange(0, tower.depth_mm, 0.5):
        shaft = prism(disc((0, y), ball_mm), (tower.ramp_mm(y + ball_mm), tower.height_mm + 1))
        if (body ^ shaft).volume() < TOUCH_MM3:
            found.append(y)
    return found


def test_not_even_an_8_mm_die_falls_straight_through():
    assert straight_drops(TOWER, 8) == []
    assert straight_drops(Tower(inside_depth_mm=80), 8)


def test_there_is_no_ledge_for_a_die_to_rest_on():
    assert gentlest_slope_degrees(TOWER.body()) == pytest.approx(32, abs=0.1)
    ledge = box((-28, 28), (80, 89), (90, 92))
    assert gentlest_slope_degrees(TOWER.body() + ledge) == 0


def test_each_beam_has_a_hole_in_both_walls(beams):
    assert np.array(beams) == pytest.approx(np.array(TOWER.beams()), abs=0.01)


# The table in printing.md. A die holds a ball as wide as its opposite faces are apart, so a die
# cannot avoid a beam that this ball cannot.
@pytest.mark.parametrize(
    ("fitted", "can_miss_mm"), [([0], 38), ([1], 24.5), ([0, 1], 24.5), ([0, 1, 2], 13.5)]
)
def test_the_largest_die_that_can_miss_the_beams(solid, beams, fitted, can_miss_mm):
    found_mm = largest_ball_mm(solid, [beams[index] for index in fitted])
    assert found_mm == pytest.approx(can_miss_mm, abs=0.2)


def test_a_25_mm_die_must_break_the_middle_beam_and_a_16_mm_die_one_of_the_three(solid, beams):
    assert not ball_gets_down(solid, 25, [beams[1]])
    assert not ball_gets_down(solid, 16, beams)
    assert ball_gets_down(solid, 16, [beams[1]])


def test_a_10_mm_die_cannot_slide_under_the_low_beam(solid, beams):
    y, z = beams[0]
    # The lid leaves only the way beneath it.
    lid = box((-28, 28), (y - 0.1, y + 0.1), (z, 80))
    assert not ball_gets_down(solid + lid, 10)
    assert ball_gets_down(solid + lid, 7)


def test_a_chute_too_tall_for_its_tower_is_refused():
    with pytest.raises(ValueError, match=r"at least \d+ mm high"):
        Tower(height_mm=150).body()
