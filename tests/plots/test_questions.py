"""The figures of an exposure, of subgroups and of simple slopes."""

from functools import cache

import numpy as np
import pytest
import statsmodels.formula.api as smf
from tables import simulated

from linlog_report import analyze
from linlog_report.chart import Line, Points, Rule
from linlog_report.report.charts import figures_for


def estimates(panel):
    return {mark.ink: mark for mark in panel.marks if isinstance(mark, Points)}


@cache
def blocks_and_subgroups():
    return analyze(simulated(), "y", exposure="flag", block=["x", "z,group"], by=["group"]).results


def test_the_main_figure_has_adjusted_risks_and_the_gap_in_each_model():
    frame, formulas = simulated(), ("y ~ flag", "y ~ flag + x", "y ~ flag + x + z + group")
    logit = smf.logit(formulas[-1], frame).fit(disp=False)

    (figure,) = figures_for("summary", blocks_and_subgroups())

    risks, gaps = map(estimates, figure.chart.panels)
    assert risks["logistic"].y == pytest.approx([logit.predict(frame.assign(flag=at)).mean() for at in (0, 1)])
    assert gaps["linear"].x == pytest.approx([100 * smf.ols(one, frame).fit().params["flag"] for one in formulas])
    assert figure.chart.panels[1].y.labels == ("1 Crude", "2 + x", "3 + z, group")
    assert figures_for("estimates", blocks_and_subgroups()) == ()


def test_the_forest_of_subgroups_has_their_counts_gaps_and_tests():
    frame = simulated()
    fit = smf.ols("y ~ flag:group + x + z + group", frame).fit()

    (figure,) = figures_for("subgroups", blocks_and_subgroups())

    (panel,) = figure.chart.panels
    counts, linear, logistic = panel.y.columns
    assert counts.cells == tuple(f"{rows.sum()}/{len(rows)}" for _, rows in frame.y.groupby(frame.group))
    assert estimates(panel)["linear"].x == pytest.approx(100 * fit.params.filter(like="flag").to_numpy())
    assert [cell.split()[0] for cell in linear.cells] == [
        f"{100 * gap:.0f}".replace("-", "−") for gap in fit.params.filter(like="flag")
    ]
    assert linear.notes[0].startswith("interaction p")
    assert logistic.notes[0].startswith("interaction p")
    assert sum(isinstance(mark, Rule) and mark.dotted for mark in panel.marks) == 1


@pytest.mark.parametrize(
    ("direct", "confounded", "title"),
    [
        (1, 0, "The gap remains after adjustment"),
        (0, 2, "After adjustment, the gap is not settled"),
        (-1, 4, "Adjustment reverses the gap"),
    ],
)
def test_the_title_follows_what_adjustment_does(direct, confounded, title):
    frame, random = simulated(), np.random.default_rng(3)
    frame["z"] = frame.flag + random.normal(size=300)
    frame["y"] = direct * frame.flag + confounded * frame.z + random.normal(size=300)

    (figure,) = figures_for("summary", analyze(frame, "y", exposure="flag", predictors=["z"]).results)

    assert figure.title == title


def test_a_dose_response_curve_follows_a_bend_that_the_formula_lacks():
    frame = simulated(rows=600)
    frame["y"] = ((frame.x - 50) / 10) ** 2 + np.random.default_rng(3).normal(0, 0.5, 600)

    (figure,) = figures_for("summary", analyze(frame, "y", exposure="x", predictors=["z"]).results)

    own_units, chance = ([mark for mark in panel.marks if isinstance(mark, Line)] for panel in figure.chart.panels)
    assert np.interp([40, 50, 60], own_units[0].x, own_units[0].y) == pytest.approx([1, 0, 1], abs=0.3)
    assert {line.ink for line in chance} == {"linear", "logistic"}
    assert "p\u00a0<\u00a00.001 (linear)" in figure.caption


def test_a_subgroup_that_is_no_predictor_does_not_upset_the_plane_of_two_numbers():
    results = analyze(simulated(), "y", exposure="x", predictors=["z"], by=["group"]).results

    assert [figure.name for figure in figures_for("tree", results)] == ["regions"]


def test_simple_slopes_are_drawn_at_the_mean_and_a_standard_deviation_either_side():
    frame = simulated("continuous")
    fit = smf.ols("y ~ flag * z", frame).fit()

    (figure,) = figures_for("subgroups", analyze(frame, formula="y ~ flag * z").results)

    lines = [mark for mark in figure.chart.panels[0].marks if isinstance(mark, Line)]
    for line, sds in zip(lines, (-1, 0, 1), strict=True):
        z = frame.z.mean() + sds * frame.z.std()
        assert line.y == pytest.approx(fit.predict(frame[:2].assign(flag=[0, 1], z=z)).to_numpy())
