import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numbers_of import notice, result
from tables import simulated

from linlog_report import analyze
from linlog_report.inference.contrast import decide
from linlog_report.inference.cross_validation import hold_out
from linlog_report.inference.resampling import thinned
from linlog_report.results.compared import CrossValidation, Interval, Score


def study_of(frame, **options):
    return analyze(frame, "y", **options)._analysis.study


def test_held_out_predictions_come_from_fits_without_those_rows():
    held_out = hold_out(study_of(simulated(), predictors="x,z"))
    rows = pd.DataFrame({**held_out.sample.values, "y": held_out.sample.classes})
    test = held_out.folds[2] == 4

    for model, fitter, options in (("linear", smf.ols, {}), ("logistic", smf.logit, {"disp": False})):
        wanted = fitter("y ~ x + z", rows[~test]).fit(**options).predict(rows[test]).clip(0, 1)
        assert held_out.predictions[model].mean[2, 0, test] == pytest.approx(wanted.to_numpy(), abs=1e-4)


def test_a_level_seen_only_in_the_test_fold_learns_nothing_from_its_own_row():
    frame = simulated().assign(group=lambda rows: ["lone", *rows.group[1:]])

    def predicted(outcome):
        frame.loc[0, "y"] = outcome
        held_out = hold_out(study_of(frame, predictors="group"))
        lone = held_out.sample.row_numbers == 1
        return [held_out.predictions[model].mean[:, 0, lone].mean() for model in ("linear", "logistic")]

    assert predicted(0) == pytest.approx(predicted(1), abs=0.02)


def test_folds_are_stratified_and_keep_clusters_whole():
    plain = hold_out(study_of(simulated()))
    clustered = hold_out(study_of(simulated().assign(school=np.arange(300) % 37), cluster="school"))

    assert np.ptp(np.bincount(plain.folds[0], plain.sample.classes)) <= 1
    assert pd.Series(clustered.folds[0]).groupby(clustered.sample.cluster).nunique().max() == 1


def test_a_large_sample_keeps_its_rare_events_and_their_true_rate():
    frame = pd.DataFrame({"x": [0.0, 1, 2, 0, 1, 2], "y": [0, 0, 0, 1, 1, 1], "people": [3e6, 2e6, 1e6, 20, 40, 60]})

    part = thinned(study_of(frame, frequency="people").sample, seed=1)

    assert part.count @ part.classes == 120
    assert np.average(part.classes, weights=part.weights) == pytest.approx(120 / 6_000_120)


def folds(linear, logistic, reach, tree=-5):
    skills = {"linear": linear, "logistic": logistic}
    scores = {model: Score(model, Interval(skill, 0, 0), 0, 0) for model, skill in skills.items()}
    gain = logistic - linear
    return CrossValidation(
        10, 1, 1000, scores, Interval(gain, gain - reach, gain + reach), Interval(tree, tree - 4, tree + 4)
    )


@pytest.mark.parametrize(
    ("too_few", "found", "ratio", "verdict"),
    [
        (True, folds(10, 30, 2, tree=50), math.nan, "too_little_data"),
        (False, folds(-1, -1, 1, tree=10), math.nan, "nonlinear"),
        (False, folds(-9, 0, 1, tree=9.9), math.nan, "neither_predicts"),
        (False, folds(10, 13, 2.9), 1.09, "logistic_better"),
        (False, folds(13, 10, 2.9), math.nan, "linear_better"),
        (False, folds(10, 20, 2), 1.1, "cut_loses_information"),
        (True, folds(10, 20, 2), 1.1, "cut_loses_information"),
        (False, folds(10, 20, 2, tree=20), 2, "nonlinear"),
        (False, folds(10, 12, 0.9), 1.09, "tie"),
        (False, folds(10, 12, 1.1), math.nan, "cannot_rank"),
    ],
)
def test_the_first_rule_that_matches_gives_the_verdict(too_few, found, ratio, verdict):
    assert decide(too_few, found, ratio) == verdict


@pytest.mark.parametrize(
    ("pattern", "term"),
    [(lambda rows: (rows.x - 50) * (rows.z - 7.3) > 0, "x:z"), (lambda rows: abs(rows.x - 50) > 7, "I(x^2)")],
)
def test_a_pattern_that_no_straight_boundary_draws_gets_the_term_that_mends_it(pattern, term):
    frame = simulated(rows=500).assign(y=lambda rows: pattern(rows) * 1)

    contrast = result(frame)["contrast"]

    assert (contrast["verdict"]["code"], contrast["better_term"]["term"]) == ("nonlinear", term)
    mended = result(frame, formula=contrast["better_term"]["formula"])["contrast"]
    assert mended["cross_validation"][2]["accuracy"] > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_no_alarm_where_straight_is_enough(seed):
    assert notice(result(simulated(rows=1000, seed=seed)), "nonlinear_boundary") is None


def test_a_fold_that_lacks_an_ordered_class_is_still_fitted_without_its_test_rows():
    frame = simulated().assign(y=np.r_[3, np.random.default_rng(0).choice([1, 2, 4], 299)])
    held_out = hold_out(study_of(frame, predictors="x"))
    rows = pd.DataFrame({"x": held_out.sample.values["x"], "y": held_out.sample.y})
    test = held_out.folds[0] == held_out.folds[0][rows.y == 3]

    wanted = analyze(rows[~test], "y").predict(rows[test]).logistic_estimate

    assert held_out.predictions["logistic"].mean[0, 0, test] == pytest.approx(wanted.to_numpy(), abs=1e-4)
