import multiprocessing
import os
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from tables import KINDS, simulated
from threadpoolctl import threadpool_info, threadpool_limits

from linlog_report import InputError, analyze
from linlog_report.api import make_report
from linlog_report.options import Spec

FRESH_PROCESS = """
import random, sys, warnings
import matplotlib, numpy as np, pandas as pd
matplotlib.use("svg")
frame = pd.read_csv(sys.argv[1])
def state():
    draws = repr(np.random.get_state()), random.getstate()
    return list(warnings.filters), dict(matplotlib.rcParams), draws, np.geterr()
before, copy = state(), frame.copy()
from linlog_report import analyze
analyze(frame, "y").save(sys.argv[2])
assert state() == before and frame.equals(copy) and "matplotlib.pyplot" not in sys.modules
"""


def test_a_call_leaves_the_caller_s_state_alone(tmp_path):
    simulated(rows=80).to_csv(tmp_path / "t.csv", index=False)
    command = [sys.executable, "-c", FRESH_PROCESS, tmp_path / "t.csv", tmp_path / "r.html"]

    done = subprocess.run(command, capture_output=True, text=True, check=False)

    assert (done.returncode, done.stderr) == (0, "")


def test_overlapping_calls_leave_the_warning_filters_and_the_blas_as_they_were():
    first_in, second_in, first_out = (threading.Event() for _ in range(3))

    def settings():
        return list(warnings.filters), [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]

    def run(entered, awaited):
        def pause(step):
            if step == "Fitting both models":
                entered.set()
                assert awaited.wait(60)

        make_report(simulated(rows=60), Spec(outcome="y"), pause)

    with threadpool_limits(2, "blas"), ThreadPoolExecutor(2) as pool:
        before = settings()
        first = pool.submit(run, first_in, second_in)
        assert first_in.wait(60)
        second = pool.submit(run, second_in, first_out)
        first.result()
        first_out.set()
        second.result()

        assert settings() == before


@pytest.mark.parametrize("kind", KINDS)
def test_the_tidy_frames_hold_the_json_s_numbers(kind):
    report = analyze(simulated(kind, rows=150), "y", reference={"group": "b"})
    found = report.to_dict()

    linear = report.coefficients.query("model == 'linear'").drop(columns="model")
    assert linear.to_dict("records") == found["linear"]["coefficients"]
    assert report.effects.to_dict("records") == found["contrast"]["effects"]
    assert "group[a]" in set(linear.term)


def test_a_notebook_gets_the_page_in_a_frame_of_its_own():
    shown = analyze(simulated(rows=60), "y")._repr_html_()

    assert shown.startswith("<iframe")
    assert shown.count("<") == 2


def test_a_misspelt_keyword_suggests_the_right_one():
    with pytest.raises(InputError, match="Did you mean “predictors”"):
        analyze(simulated(), "y", predictor=["x"])


def test_new_rows_with_gaps_keep_their_place_and_absent_predictors_are_shown():
    frame = simulated()

    found = analyze(frame, "y", predictors="x,z").predict(pd.DataFrame({"x": [40, None, 60]}))

    assert list(found.logistic_estimate.isna()) == [False, True, False]
    assert list(found.z) == pytest.approx([frame.z.mean()] * 3)


def test_saving_never_overwrites_the_input(tmp_path):
    simulated().to_csv(tmp_path / "t.csv", index=False)

    with pytest.raises(InputError, match=r"t\.csv"):
        analyze(tmp_path / "t.csv", "y").save(tmp_path / "t.csv")


@pytest.mark.parametrize("kind", [int, bool])
def test_predicted_classes_can_be_compared_with_the_outcomes_own_column(kind):
    frame = simulated().astype({"y": kind})
    report = analyze(frame, "y")

    right = (report.predict(frame).logistic_class == frame.y).mean()

    assert right == pytest.approx(report.to_dict()["logistic"]["fit"]["accuracy"])


def test_a_prediction_beyond_the_data_is_marked():
    assert analyze(simulated(), "y").predict(pd.DataFrame({"x": [50, 1e6]})).outside_data.tolist() == [False, True]


def test_the_fitted_rows_keep_their_dates():
    days = pd.date_range("2021-03-01", periods=300)
    report = analyze(simulated().assign(visit=days), "y", predictors="visit")

    fitted = report.prediction_table()

    assert list(fitted.visit) == list(days.strftime("%Y-%m-%d"))
    assert list(report.predict(fitted).logistic_estimate) == pytest.approx(list(fitted.logistic_estimate))


@pytest.mark.parametrize("saved", [None, "dta", "parquet"])
def test_single_precision_values_on_the_cut_fall_where_they_were_typed(saved, tmp_path):
    frame = simulated("continuous").assign(y=lambda rows: (rows.y / 32).round(1))[["x", "y"]]
    data = single = frame.astype("float32")
    if saved:
        data = tmp_path / f"marks.{saved}"
        single.to_stata(data, write_index=False) if saved == "dta" else single.to_parquet(data)

    assert analyze(data, "y", cut=3.1).to_dict()["outcome"]["events"] == (frame.y >= 3.1).sum()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_repeats_an_analysis_that_used_threads():
    frame, context = simulated(rows=20_000), multiprocessing.get_context("fork")
    expected = analyze(frame, "y").to_dict()
    child = context.Process(target=lambda: sys.exit(analyze(frame, "y").to_dict() != expected), daemon=True)

    child.start()
    child.join(60)

    assert child.exitcode == 0
