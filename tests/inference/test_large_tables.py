"""Above 50,000 rows some work uses a sample, which must tell the same story as every row."""

import contextvars
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numbers_of import column, result
from scipy.special import expit
from scipy.stats import skew
from tables import simulated

from linlog_report import analyze, blocks
from linlog_report.report.document import plain

ROWS = 60_000


def check(report, name):
    (found,) = (one for one in report.to_dict()["contrast"]["checks"] if one["name"].startswith(name))
    return SimpleNamespace(**found)


@pytest.mark.parametrize("seed", [1, 2])
def test_two_mistyped_outcomes_reach_the_checks(seed):
    x, error = np.random.default_rng(0).normal(size=(2, ROWS))
    y = 70 + 5 * x + 5 * error
    y[[123, 54_321]] *= 100

    report = analyze(pd.DataFrame({"x": x, "y": y}), "y", seed=seed)

    stated = float(check(report, "Normal").finding.split("skewness ")[1].split(",")[0])
    assert stated == pytest.approx(skew(y - np.polyval(np.polyfit(x, y, 1), x)), rel=0.02)
    assert report.results.contrast.evidence_ratio < 1  # the two rows swamp the line, and leave the cut alone


def test_odds_ratios_by_split_are_those_of_every_row():
    random = np.random.default_rng(0)
    flag, draw = random.integers(0, 2, ROWS), random.random(ROWS)
    y = (draw < expit(1 + 0.9 * flag)) * 1 + (draw < expit(-1 + 0.1 * flag))
    odds = [
        [np.mean(y[flag == side] > level) / np.mean(y[flag == side] <= level) for side in (0, 1)] for level in (0, 1)
    ]
    first, second = (high / low for low, high in odds)

    finding = check(analyze(pd.DataFrame({"flag": flag, "y": y}), "y"), "Proportional").finding

    assert f"from {second:.2f} for being above 1 to {first:.2f} for being above 0" in finding


def test_methods_says_when_a_costly_firth_fit_gets_wald_tests(monkeypatch):
    def says_wald():
        return "terms are Wald tests" in plain(analyze(simulated("nominal"), "y", firth=True).document.methods)

    assert not says_wald()
    monkeypatch.setattr("linlog_report.inference.study.MOST_FIRTH_WORK", 1)
    assert says_wald()


def test_threads_change_no_digit(monkeypatch):
    frame = simulated(rows=3_000).assign(site=np.arange(3_000) % 200)
    monkeypatch.setattr(blocks, "_CELLS_A_BLOCK", 2_000)
    threaded = analyze(frame, "y", cluster="site").to_dict()

    alone = contextvars.copy_context()
    alone.run(blocks._in_worker.set, True)

    assert alone.run(analyze, frame, "y", cluster="site").to_dict() == threaded


def test_a_table_too_large_for_statsmodels_does_not_wait_for_it_to_load():
    script = """
import sys, numpy as np, pandas as pd, linlog_report
x, error = np.random.default_rng(0).normal(size=(2, 250_001))
linlog_report.analyze(pd.DataFrame({"x": x, "y": x > error}), "y")
print(*sys.modules)
"""

    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert "linlog_report.pipeline" in loaded
    assert not {"statsmodels.base.model", "scipy.stats"} & set(loaded)


def with_many_levels(kind):
    frame = simulated(kind, 1_500)
    places = np.random.default_rng(1).integers(0, 25, len(frame))
    return frame.assign(place=[f"p{place:02}" for place in places], site=np.arange(len(frame)) % 50)


def test_each_of_many_levels_has_the_average_effect_that_statsmodels_predictions_give():
    frame = with_many_levels("binary")
    peer = smf.logit("y ~ x + place", frame).fit(disp=False)
    risks = np.array([peer.predict(frame.assign(place=place)).mean() for place in sorted(set(frame.place))])

    found = result(frame, predictors="x,place")["logistic"]["marginal_effects"]

    assert column(found)[1:] == pytest.approx(risks[1:] - risks[0])


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("binary", {"exposure": "place", "by": "flag"}),
        ("binary", {"within": "site"}),
        ("continuous", {"weights": "z", "reference": {"place": "p07"}}),
        ("ordinal", {"impute": 2}),
        ("nominal", {}),
    ],
)
def test_many_levels_give_the_same_effects_from_sparse_and_dense_columns(kind, options, monkeypatch):
    frame = with_many_levels(kind)
    frame.loc[::20, "place"] = None
    sparse = analyze(frame, "y", predictors="x,flag,place", **options).effects

    monkeypatch.setattr("linlog_report.inference.averages._MANY_COLUMNS", 100)
    dense = analyze(frame, "y", predictors="x,flag,place", **options).effects

    pd.testing.assert_frame_equal(sparse, dense, rtol=1e-7)
