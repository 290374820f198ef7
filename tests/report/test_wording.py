"""Sentences held to tables whose answers can be worked by hand."""

import shlex

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from documents import blocks, parts, section, summary, table, verdict
from tables import simulated

from linlog_report import analyze
from linlog_report.chart import Points
from linlog_report.cli import main
from linlog_report.report.document import Bullets, Command, Figure, ReportTable, plain
from linlog_report.report.findings import findings
from linlog_report.results.checked import ImpossiblePredictions


def two_by_two(events, **options):
    people = [events, 100 - events, 20, 80]
    frame = pd.DataFrame({"smoker": ["yes", "yes", "no", "no"], "ill": ["yes", "no"] * 2, "people": people})
    return analyze(frame, "ill", frequency="people", **options)


def test_a_label_loses_its_capital_within_a_sentence_unless_it_may_be_a_name():
    labels = {"y": "Monthly rent", "x": "Age, years", "z": "Apgar score"}
    report = analyze(simulated("continuous"), "y", predictors="x,z", label=labels)

    for text in (summary(report), " ".join(str(report).split())):
        assert "10 years of age goes with" in text and "in average monthly rent" in text
        assert "of Apgar score" in text
    assert "Age, +10 years" in table(report, "effects")


def test_a_logged_outcome_is_cut_and_drawn_in_its_own_units():
    frame = simulated("continuous", 101)
    report = analyze(frame, formula="log10(y) ~ x + z")

    (panel,) = parts(report, Figure)["overview"].chart.panels
    dots = next(mark for mark in panel.marks if isinstance(mark, Points))

    assert parts(report, ReportTable)["cut-effects"].title.endswith(f"that y > {frame.y.median():g},")
    assert sorted(dots.y) == pytest.approx(sorted(frame.y)) and panel.y.log


def test_a_clear_finding_gives_points_before_odds():
    # 50% against 20%: the error is sqrt(0.25/100 + 0.16/100) = 6.4 points, and the odds ratio 1 / 0.25.
    assert summary(two_by_two(50)).startswith(
        "“ill = yes” was 30 percentage points more common for smoker = yes than for smoker = no (95% CI 17 to 43): "
        "50% against 20%. The odds ratio is 4.00 (2.14 to 7.49)."
    )


def test_a_wide_interval_is_not_settled_and_never_no_effect():
    (sentence,) = map(str, findings(two_by_two(25).results))

    assert sentence.startswith("The data do not settle the gap between smoker = yes and smoker = no")
    assert "from 7 percentage points lower to 17 higher (95% CI; best estimate 5 higher)" in sentence


def test_each_style_lays_out_the_same_numbers():
    assert table(two_by_two(50, style="medical"), "odds-ratios")["smoker: yes vs no"][:2] == [
        "4.00 (2.14 to 7.49)",
        "<0.001",
    ]
    assert table(two_by_two(50, style="apa"), "logistic-coefficients")["smoker: yes"][3:] == [
        "<.001",
        "4.00",
        "[2.14, 7.49]",
    ]
    assert table(two_by_two(50, style="aea"), "coefficients")["smoker: yes"] == ["0.300 (0.064)", "1.39 (0.32)"]


def test_labels_and_steps_change_the_page_but_not_the_json():
    frame = simulated()
    options = {"label": {"x": "Age, years", "group[b]": "Bravo"}, "per": {"x": 5}}

    labelled, bare = analyze(frame, "y", **options), analyze(frame, "y")

    rows = table(labelled, "effects")
    assert float(rows["Age, +5 years"][1].split()[0]) == pytest.approx(500 * bare.effects.logistic[0], abs=0.05)
    assert "Bravo" in rows
    assert labelled.effects.equals(bare.effects)


def test_the_verdict_counts_the_impossible_predictions():
    frame = simulated(rows=600).assign(y=lambda rows: (rows.x - 58 > np.random.default_rng(0).logistic(0, 3, 600)) * 1)
    below = int((np.polyval(np.polyfit(frame.x, frame.y, 1), frame.x) < 0).sum())

    verdict = analyze(frame, "y", predictors="x").to_dict()["contrast"]["verdict"]

    assert verdict["code"] == "logistic_better"
    assert f"puts {below} rows below 0% and 1 row above 100%" in verdict["text"]


def test_the_printed_command_adds_the_term_and_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = simulated(rows=400).assign(y=lambda rows: ((rows.x > 50) != rows.flag) * 1)
    frame.rename(columns={"x": "dial one"}).to_csv("my data.csv", index=False)
    report = analyze("my data.csv", "y", label="flag=Switch's state")

    done = CliRunner().invoke(main, [*shlex.split(blocks(report, Command)[0].text)[1:], "-o", "r.json"])

    assert done.exit_code == 0
    assert "dial one:flag" in (tmp_path / "r.json").read_text(encoding="utf-8")
    assert not [one for one in report.document.sections[0].blocks if isinstance(one, Bullets)]


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({}, "robust (HC2) standard errors and Bell–McCaffrey", "penalised"),
        ({"firth": True, "confidence": 0.9}, "Intervals are 90%", "separated"),
        ({"cluster": "extra"}, "60 clusters of extra", "HC2"),
        ({"weights": "extra"}, "weighted by extra", "HC2"),
    ],
)
def test_methods_say_what_this_run_did(options, said, unsaid):
    frame = simulated().assign(extra=1 + np.arange(300) % 60)

    methods = plain(analyze(frame, "y", predictors="x,group", **options).document.methods)

    assert said in methods
    assert unsaid not in methods


def test_one_gap_between_levels_is_told_with_the_test_of_them_all():
    report = analyze(simulated("continuous", 900), "y", predictors="group")

    assert "for group = c than for group = a" in summary(report)
    assert "differs between the 3 levels of group" in summary(report)
    assert report.document.title == "The link between group and y"


def test_a_curve_with_no_clear_slope_says_so_in_its_title():
    report = analyze(simulated().assign(idle=np.arange(300) % 11), "y", predictors="idle,flag")

    assert parts(report, Figure)["curves"].title.startswith("The data do not settle how the probability that y = 1")


def test_anscombes_shuffled_whole_numbers_are_not_row_numbers():
    y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
    frame = pd.DataFrame({"x": [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5], "side": np.arange(11) % 2, "y": y})

    assert "of x goes with a rise" in summary(analyze(frame, "y"))


def test_consecutive_heights_beside_row_names_are_the_predictor():
    heights = np.arange(58, 73)
    frame = pd.DataFrame({"rownames": heights - 57, "height": heights, "weight": 2 * heights + heights % 4})

    assert "of height goes with a rise" in summary(analyze(frame, "weight"))


def test_the_ranking_rule_says_that_ordered_classes_are_pooled():
    frame = simulated("ordinal")
    frame = frame.drop(frame.index[frame.y == "medium"][5:])

    report = analyze(frame, "y", predictors="x")

    # Five rows in the rarest class are fewer than the rule's twenty, yet they do not stop the ranking.
    assert report.results.contrast.verdict != "too_little_data"
    assert "pooled into two, at their most even split. Ranking the models takes 20 rows" in section(report, "appendix")


def test_the_verdict_does_not_call_a_negative_logarithm_impossible():
    x = np.linspace(0, 3, 60)
    frame = pd.DataFrame({"x": x, "amount": np.exp(x**2 + 0.2 + 0.1 * np.sin(20 * x))})

    report = analyze(frame, formula="log(amount) ~ x")

    assert frame.amount.min() > 1 and report.results.linear.fit.lowest < 0
    assert "impossible" not in verdict(report)
    assert not any(isinstance(check, ImpossiblePredictions) for check in report.results.checks)
    assert report.to_dict()["linear"]["fit"]["below"] is None


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "is wider where the residuals are larger, and follows the residuals’ own shape"),
        ({"se": "classical"}, "assumes an equal spread, and assumes normal residuals"),
    ],
)
def test_the_predictions_say_how_the_range_for_one_row_was_made(options, said):
    x = np.linspace(1, 10, 400)
    frame = pd.DataFrame({"x": x, "y": x + x * np.random.default_rng(0).exponential(size=400)})

    assert said in section(analyze(frame, "y", predict="x=5", **options), "prediction")


def test_the_regions_do_not_blame_a_logistic_model_that_has_no_estimates():
    frame = simulated()[["x", "z"]]
    frame["y"] = np.array(["low", "medium", "high"])[np.digitize(frame.x, [45, 55])]

    report = analyze(frame, "y")

    assert report.results.logistic is None
    assert parts(report, Figure)["regions"].title == "The tree draws a pattern that the linear model misses"


def test_one_predictor_too_many_for_the_correlations_is_singular():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 13))).add_prefix("v")

    note = parts(analyze(frame, "v0"), ReportTable)["correlations"].note

    assert plain(note) == "The last predictor is left out for space."
