"""What a panel's checks and a moderation study's paragraph must say."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from documents import section, summary, table
from tables import simulated

from linlog_report import analyze
from linlog_report.report.charts import figures_for
from linlog_report.report.document import plain
from linlog_report.report.paper_text import apa_results
from linlog_report.results import checked


def panel(level=lambda centre: centre, groups=60):
    """Within a firm y is straight in x, with normal errors. Its own `level` depends on its usual x."""
    random = np.random.default_rng(5)
    firm, centre = np.repeat(np.arange(groups), 6), random.normal(0, 2, groups)
    x = centre[firm] + random.normal(size=len(firm))
    y = 50 + level(centre)[firm] + 0.5 * x + random.normal(size=len(firm))
    return pd.DataFrame({"firm": firm, "year": np.tile(np.arange(2000, 2006), groups), "x": x, "y": y})


def check_of(report, kind):
    (found,) = (one for one in report.results.checks if isinstance(one, kind))
    return found


def test_a_panel_without_its_influential_row_still_has_the_fixed_effects_slope():
    frame = panel(groups=20)
    frame.loc[7, ["x", "y"]] += [12, -25]

    found = check_of(analyze(frame, "y", predictors="x", within="firm"), checked.InfluentialRows)

    assert len(found.left_out) == 1
    wanted = smf.ols("y ~ x + C(firm)", frame.drop(7)).fit().params["x"]
    assert found.judgement.shift.after.estimate == pytest.approx(wanted)


def test_a_bend_and_a_long_tail_between_groups_are_not_laid_to_the_comparison_within_them():
    frame = panel(level=lambda centre: centre**4 / 5, groups=300)

    report = analyze(frame, "y", predictors="x", within="firm")

    residuals = smf.ols("y ~ x + C(firm)", frame).fit().resid
    assert check_of(report, checked.Normality).skewness == pytest.approx(residuals.skew(), abs=1e-3)
    assert check_of(report, checked.Curvature).test.strength == "none"


def test_a_bend_within_groups_is_still_found():
    frame = panel().assign(y=lambda rows: rows.y + 0.3 * rows.x**2)

    assert check_of(analyze(frame, "y", predictors="x", within="firm"), checked.Curvature).test.strength == "clear"


def test_a_panel_s_calibration_is_that_of_the_same_model_written_out():
    frame = panel().assign(
        y=lambda rows: (rows.y > 50).astype(int), usual=lambda rows: rows.groupby("firm").x.transform("mean")
    )

    within = analyze(frame, "y", predictors="x", within="firm")
    written_out = analyze(frame, "y", predictors="x,usual", cluster="firm")

    found, wanted = (check_of(report, checked.Calibration).test.p_value for report in (within, written_out))
    assert found == pytest.approx(wanted)


def test_a_panel_s_summary_gives_the_variation_explained_within_groups():
    frame = panel()
    changes = frame - frame.groupby("firm").transform("mean")

    text = summary(analyze(frame, "y", predictors="x", within="firm"))

    assert f"explains {changes.x.corr(changes.y) ** 2:.0%} of the variation in y within groups of firm" in text


def test_a_group_mean_that_only_marks_the_one_group_with_a_gap_gets_no_error():
    report = analyze(panel().drop(3), formula="y ~ x + factor(year)", within="firm")

    assert report.results.recipe.unmeasured == {"mean(year[2001])"}


def moderated():
    frame = simulated("continuous")
    return frame.assign(y=frame.y + 1.5 * (frame.flag - 0.5) * (frame.x - 50) - 0.8 * (frame.x - 50) - 6 * frame.flag)


def test_the_apa_paragraph_gives_a_moderator_s_gain_test_and_coefficient():
    frame = moderated()
    plain_fit, crossed = (smf.ols(f"y ~ flag {sign} x", frame).fit() for sign in "+*")

    report = analyze(frame, "y", exposure="flag", predictors="x", by="x", se="classical", style="apa")

    text = plain(apa_results(report.results)).replace("\u00a0", " ")
    gain, f, b = map(float, re.search(r"product.*?ΔR² = (\S+), F\(1, 296\) = (\S+),.*?b = (\S+),", text).groups())
    assert gain == pytest.approx(crossed.rsquared - plain_fit.rsquared, abs=5e-3)
    assert (f, b) == pytest.approx((crossed.tvalues["flag:x"] ** 2, crossed.params["flag:x"]), abs=6e-3)


def test_opposite_slopes_are_not_shown_as_one_flat_one_without_a_word():
    report = analyze(moderated(), formula="y ~ flag * x", style="apa")

    (forest,), (curves, *_) = (figures_for(home, report.results) for home in ("estimates", "shape"))
    assert curves.title == "The link with x depends on flag, so its curve is only an average"
    assert "For flag and x, this is the average of an effect that varies." in forest.caption
    assert "their signs can differ" in section(report, "estimates")
    assert "adjusted for" not in summary(report)


def test_an_unsettled_simple_slope_is_not_given_a_bare_direction():
    report = analyze(moderated(), "y", exposure="flag", predictors="x", by="x")

    unsettled = [row["at"] for row in report.to_dict()["subgroups"] if row["linear"]["p_value"] > 0.05]
    assert summary(report).count("(not settled)") == len(unsettled) > 0


def test_an_exposure_s_quartiles_have_as_few_digits_as_tell_them_apart():
    def labels(frame):
        return list(table(analyze(frame, "y", exposure="x"), "adjusted-means"))

    frame = simulated().assign(x=(np.arange(300) + 1) / 900)

    assert labels(frame) == ["0.0833", "0.167", "0.25"]
    assert labels(frame.assign(x=frame.x + 500)) == ["500.08", "500.17", "500.25"]


def test_a_survey_s_floor_of_missing_information_is_explained():
    frame = simulated().assign(site=np.arange(300) % 10, w=1.0 + np.arange(300) % 3)
    frame.loc[::30, "z"] = np.nan

    report = analyze(frame, "y", cluster="site", weights="w", impute=5)

    assert re.search(
        r"allowance for its degrees of freedom. Here that alone is (19|20)% or more", section(report, "data")
    )
