import math

import numpy as np
import pytest

from linlog_report.formatting import Style, compact, estimate_places, fixed, percent, ratio, ratios
from linlog_report.report.wording import Scale
from linlog_report.results.models import Estimate


@pytest.mark.parametrize(
    ("estimate", "error", "printed"),
    [
        (1.23456, 0.0456, ("1.235", "0.046")),
        (-2861.4, 706, ("−2,860", "710")),
        (0.5, 0.0996, ("0.50", "0.10")),
        (0.0004, 1.2, ("0.0004", "1.2")),
        (-3.16e-15, 4.87e-17, ("−3.160 × 10⁻¹⁵", "4.9 × 10⁻¹⁷")),
    ],
)
def test_an_error_has_two_digits_and_its_estimate_matches(estimate, error, printed):
    decimals = estimate_places(Estimate("x", estimate, error, 0, 0, 0, 0))

    assert tuple(fixed(value, decimals).replace("\u00a0", " ") for value in (estimate, error)) == printed


def test_nothing_that_is_not_zero_prints_as_zero():
    random = np.random.default_rng(0)

    for value in random.normal(size=300) * 10.0 ** random.integers(-14, 14, 300):
        assert set(fixed(value, 2)) & set("123456789")


def test_only_none_and_all_are_0_and_100_percent():
    assert [percent(share) for share in (0, 0.002, 1e-7, 0.9996, 1)] == ["0%", "0.2%", "<0.01%", "99.96%", "100%"]


@pytest.mark.parametrize(
    ("value", "usual", "apa"),
    [(0.0004, "<0.001", "<.001"), (0.0394, "0.039", ".039"), (0.04996, "<0.050", "<.050"), (0.612, "0.612", ".612")],
)
def test_p_values(value, usual, apa):
    assert (Style().p(value), Style("apa").p(value)) == (usual, apa)


def test_odds_ratios_keep_the_digits_that_matter():
    assert [ratio(math.log(value)) for value in (2.786, 1.0004, 18.7, 2614)] == ["2.79", "1.0004", "18.7", "2,600"]
    assert ratios(Estimate("x", 0.5, 0, 0, 0, 0.499, 0.501)) == ("1.649", "1.647", "1.650")


def test_values_print_as_they_are_typed():
    assert [compact(value) for value in (2500, 0.25, 1e6, -3)] == ["2500", "0.25", "1,000,000", "−3"]


@pytest.mark.parametrize(
    ("unit", "one"), [(" inches", "1 inch"), (" percentage points", "1 percentage point"), (" m/s", "1 m/s")]
)
def test_a_change_of_one_has_its_unit_in_the_singular(unit, one):
    assert Scale("", "", unit).amount(-1.2, decimals=0) == one
