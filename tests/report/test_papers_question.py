"""The words and tables for an exposure, nested models, subgroups and panels, held to sums worked outside the code."""

import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from documents import blocks, parts, section, sentences, summary, table
from tables import KINDS, simulated

from linlog_report import analyze
from linlog_report.report.document import ReportTable, plain


def two_strata(risks, n=1000):
    """Equal numbers in each cell of `treated` by `frail`, with exactly these risks."""
    cells = zip(itertools.product(["no", "yes"], repeat=2), risks, strict=True)
    rows = [(*cell, ill, round(n * share)) for cell, risk in cells for ill, share in ((1, risk), (0, 1 - risk))]
    return pd.DataFrame(rows, columns=["frail", "treated", "ill", "people"])


def test_the_exposure_leads_with_its_risks_difference_and_ratios():
    # The odds ratio is 9 in both strata. Overall the risks are 70% and 30%, whose odds ratio is 5.44.
    report = analyze(two_strata([0.1, 0.5, 0.5, 0.9]), "ill", exposure="treated", frequency="people")

    rows = {name: [cell.split()[0] for cell in cells if cell] for name, cells in table(report, "exposure").items()}

    assert report.document.title == "The link between treated and ill"
    assert summary(report).startswith("“ill = 1” was 40 percentage points more common for treated = yes")
    assert "70% against 30%, adjusted for one other predictor. The odds ratio is 9.00" in summary(report)
    assert rows["Linear: risk difference, points"] == rows["Logistic: risk difference, points"] == ["40.0", "40.0"]
    assert rows["Risk ratio"] == ["2.33", "2.33"]
    assert rows["Odds ratio"] == ["5.44", "9.00"]
    assert "odds ratio from 5.44 to 9.00 while the difference stays near 40 points" in section(report, "estimates")
    assert "coefficients" not in {one.name for one in blocks(report, ReportTable, unfolded=True)}
    assert "frail: yes" in table(report, "coefficients")


def test_confounding_is_not_put_down_to_the_odds_ratio():
    frame = two_strata([0.1, 0.5, 0.5, 0.9])
    frame.loc[frame.frail == frame.treated, "people"] //= 5

    assert "stays near" not in section(analyze(frame, "ill", exposure="treated", frequency="people"), "estimates")


@pytest.mark.parametrize(
    ("risks", "varies"), [([0.05, 0.25, 0.4, 0.6], "odds ratio"), ([0.05, 0.174, 0.3, 0.632], "difference")]
)
def test_an_interaction_on_one_scale_is_said_to_be_so(risks, varies):
    report = analyze(two_strata(risks), "ill", exposure="treated", by="frail", frequency="people")

    rows = table(report, "subgroups")

    assert f"depends on frail: the {varies} varies" in section(report, "estimates")
    assert "on only one scale" in summary(report)
    assert rows["no"][0] == f"{round(1000 * (risks[0] + risks[1]))}/2,000"
    assert float(rows["yes"][1].split()[0]) == pytest.approx(100 * (risks[3] - risks[2]), abs=0.05)


def test_a_hierarchical_regression_has_the_textbooks_change_statistics():
    frame = simulated("continuous")
    small, large = (smf.ols(formula, frame).fit() for formula in ("y ~ x", "y ~ x + z + flag"))
    change, gain = large.compare_f_test(small)[0], large.rsquared - small.rsquared

    report = analyze(frame, "y", block=["x", "z,flag"], style="apa", se="classical")

    rows = table(report, "linear-models")
    assert rows["ΔR²"] == ["", f"{gain:.3f}"[1:]]
    assert rows["F change (df)"] == [f"{small.fvalue:.2f} (1, 298)", f"{change:.2f} (2, 296)"]
    assert (
        table(analyze(frame, "y", block=["x", "z,flag"]), "linear-models")["Classical F change (df)"][1]
        == f"{change:.2f} (2, 296)"
    )
    assert rows["z"][:3] == ["", "", ""]
    assert rows["x"][5] == f"{large.params.x * frame.x.std() / frame.y.std():.2f}"[1:]
    assert f"F(3, 296) = {large.fvalue:.2f}, p < .001" in section(report, "estimates")
    assert f"F(2, 296) = {change:.2f}" in plain(report.document.results).replace("\u00a0", " ")


def test_the_interval_of_an_average_is_never_told_as_its_range_over_the_rows():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": np.tile(random.normal(size=150), 2), "g": np.repeat(["a", "b"], 150)})
    frame["y"] = np.where(frame.g == "a", 0.1, -0.1) * frame.x + random.normal(size=300)

    for formula in ("y ~ x * g", "y ~ x + I(x^2)"):
        assert "anything from" not in summary(analyze(frame, formula=formula))


def test_a_subgroup_too_small_to_estimate_says_so():
    frame = simulated().assign(site=lambda rows: np.where(rows.index < 3, "tiny", np.where(rows.index % 2, "p", "q")))
    frame.loc[:2, "flag"] = 0

    rows = table(analyze(frame, "y", predictors="x", exposure="flag", by="site"), "subgroups")

    assert "too few rows to estimate" in rows["tiny"]
    assert "(" in rows["p"][1]


def test_a_logged_outcome_is_told_in_percentages_and_its_own_units():
    frame = simulated("continuous").assign(rent=lambda rows: 10 ** (rows.y / 35))
    line = smf.ols("np.log10(rent) ~ flag", frame).fit()

    report = analyze(frame, formula="log10(rent) ~ flag", predict="flag=0")

    assert sentences(report)[0].startswith(f"Typical rent was {100 * (10**line.params.flag - 1):.0f}% higher")
    predicted = float(table(report, "predictions")["flag = 0"][0].split()[0])
    assert predicted == pytest.approx(10**line.params.Intercept, abs=0.5)


def test_a_prediction_below_a_counts_zero_is_called_impossible():
    frame = simulated().assign(y=lambda rows: np.random.default_rng(0).poisson(np.exp(rows.x / 10 - 3)))

    report = analyze(frame, "y", predictors="x", predict=["x=25", "x=60"])

    assert ["‡" in cells[0] for cells in table(report, "predictions").values()] == [True, False]
    assert "Impossible" in plain(parts(report, ReportTable)["predictions"].note)
    assert "below 0, impossible" in summary(report)


def test_models_that_disagree_are_said_to_and_the_reader_is_told_which_to_trust():
    random = np.random.default_rng(0)
    x = random.lognormal(size=3000)
    frame = pd.DataFrame({"x": x, "y": 3 * x - 3 > random.logistic(size=3000)})

    assert "The models disagree about x. With each extra" in summary(analyze(frame, "y"))
    assert "trust the logistic one" in summary(analyze(frame, "y"))
    assert "disagree" not in summary(analyze(simulated(), "y"))


def test_a_logistic_model_that_fails_its_calibration_is_not_recommended():
    random = np.random.default_rng(0)
    x = random.normal(size=3000)
    frame = pd.DataFrame({"x": x, "y": random.random(3000) < 0.1 + 0.5 / (1 + np.exp(-6 * x))})

    said = summary(analyze(frame, "y"))

    assert "fails its own calibration check" in said
    assert "Use the logistic model" not in said


def test_an_event_that_was_guessed_is_in_the_first_line():
    frame = simulated(rows=80).assign(y=lambda rows: rows.y + 1)

    assert "only guessed" in analyze(frame, "y").document.subtitle
    assert "only guessed" not in analyze(frame, "y", event="2").document.subtitle


def test_a_panel_counts_its_unchanging_groups_and_marks_comparisons_between_them():
    frame = simulated(rows=400).assign(person=np.arange(400) // 4, sex=np.arange(400) // 4 % 2)
    unchanging = (frame.groupby("person").y.nunique() == 1).sum()

    report = analyze(frame, "y", predictors="x,sex", within="person")

    assert f"within the 100 groups of person. In {unchanging} of them y never changes" in section(report, "data")
    assert list(table(report, "effects")) == ["x, +10", "sex (between groups)"]
    assert "Mundlak, 1978" in plain(report.document.methods)
    assert "within groups of person" in summary(report)
    assert "within groups" not in summary(analyze(frame, "y", predictors="x", exposure="sex", within="person"))


@pytest.mark.parametrize(
    ("kind", "style"), list(zip(KINDS * 2, [None, "apa", "aea", "medical", "aea", "medical", None, "apa"], strict=True))
)
def test_every_kind_and_style_answers_the_question(kind, style):
    report = analyze(simulated(kind), "y", exposure="group", block=["x", "z"], by="flag", style=style)

    tables = parts(report, ReportTable)
    assert "group = " in summary(report).split(".")[0] + summary(report).split(".")[1]
    assert len(tables["exposure"].columns) == 4
    assert "Test of interaction" in table(report, "subgroups")
    assert "depends on flag" in plain(report.document.results)
    for one in tables.values():
        assert all(sum(cell.span for cell in row.cells) <= len(one.columns) for row in one.rows + one.foot)


def test_a_panels_table_names_its_fixed_effects_and_gives_the_within_r_squared():
    frame = simulated("continuous", rows=400).assign(person=np.arange(400) // 4)
    frame["y"] += 3 * (frame.person % 7)
    demeaned = frame[["y", "flag", "x"]] - frame.groupby("person")[["y", "flag", "x"]].transform("mean")
    shares = [f"{smf.ols(formula, demeaned).fit().rsquared:.3f}" for formula in ("y ~ flag", "y ~ flag + x")]

    report = analyze(frame, "y", predictors="x", exposure="flag", within="person", style="aea")

    rows = table(report, "exposure")
    assert rows["Linear within R²"] == shares
    assert rows["Fixed effects for person (as group means)"] == ["Yes", "Yes"]
    assert "Crude" not in [plain(one.heading.text) for one in parts(report, ReportTable)["exposure"].columns]
    assert "holding out whole groups of person" in plain(report.document.methods)


def test_tests_that_take_rows_as_independent_are_named_so_and_withheld_from_clusters():
    frame = simulated("continuous").assign(school=np.arange(300) // 10)
    options = {"block": ["x", "z"], "style": "apa"}

    alone, clustered = analyze(frame, "y", no_cluster=True, **options), analyze(frame, "y", cluster="school", **options)

    assert "classical F(2, 297)" in section(alone, "estimates")
    assert "robust F(1, " in section(alone, "estimates")
    assert "297" not in section(clustered, "estimates")
    assert "Classical F change (df)" not in table(clustered, "linear-models")


def test_a_nominal_outcomes_tables_go_class_by_class_and_name_the_odds_ratios_base():
    report = analyze(simulated("nominal"), "y", predictors="x", exposure="flag")

    classes = report.results.outcome.class_labels
    headings = [one for one in parts(report, ReportTable)["adjusted-means"].rows if len(one.cells) == 1]
    assert len(headings) == len(classes)
    assert f"Odds ratio, against {classes[0]}" in table(report, "exposure")
    assert summary(report).count("do not settle the gap") <= 1


def test_no_slope_along_a_spline_is_told_for_a_step_that_passes_certainty():
    random = np.random.default_rng(0)
    x = random.lognormal(0.5, 1.1, 600)
    frame = pd.DataFrame({"x": x, "y": 2 * np.log(x) - 1 > random.logistic(size=600)})

    rows = table(analyze(frame, formula="y ~ rcs(x, 4)"), "bends")

    slopes = [float(cells[2].split()[0].replace("−", "-")) for name, cells in rows.items() if "centile" in name]
    assert 0 < max(slopes) <= 50


def test_the_chosen_rows_are_told_in_words_and_quantile_groups_have_their_trend():
    options = {"formula": "y ~ quantiles(x, 3) + z", "exposure": "x", "where": "z>=-9 & group != 'a >= b'"}
    frame = simulated().assign(group=lambda rows: np.where(rows.index % 5, "c", "a >= b"))

    report = analyze(frame, **options)

    assert "the rows with z ≥ -9 and group ≠ a >= b." in plain(report.document.methods)
    assert table(report, "exposure")["Logistic: p for trend"] == ["", "<0.001"]


def test_a_panel_never_passes_off_a_comparison_between_groups_as_one_within_them():
    # Within a person, age changes exactly as the year does.
    frame = simulated("continuous", rows=400).assign(person=np.arange(400) // 4, year=np.arange(400) % 4)
    frame["age"] = 20 + frame.person % 30 + frame.year
    dummies = smf.ols("y ~ x + C(year) + C(person)", frame).fit()

    report = analyze(frame, "y", block=["x,factor(year)", "age,z"], within="person")

    first = {one.term: one.estimate for one in report.results.questions.models[0].linear}
    assert "age" not in {one.term for one in report.results.linear.coefficients}
    assert first["x"] == pytest.approx(dummies.params.x)
    assert "from its group and the predictors before it" in summary(report)
