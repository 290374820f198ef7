"""Effects that a slope times a step, or a clustered error, would misstate."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from documents import parts, section, sentences, summary, table
from tables import simulated

from linlog_report import InputError, analyze
from linlog_report.report.document import ReportTable, plain


def animals(spread=2.5):
    size, error = np.random.default_rng(0).normal(size=(2, 200))
    return pd.DataFrame({"body": np.exp(spread * size), "y": size + error / 2, "big": (size + error > 0) * 1})


@pytest.mark.parametrize(("spread", "factor", "words"), [(2.5, 2, "doubling"), (0.1, 1.1, "extra 10%")])
def test_a_logged_number_is_multiplied(spread, factor, words):
    frame = animals(spread)
    line = smf.ols("y ~ np.log(body)", frame).fit()

    report = analyze(frame, formula="y ~ log(body)")

    (shown,) = report.to_dict()["contrast"]["whole_steps"]
    assert shown["times"] == factor
    assert shown["linear_units"]["estimate"] == pytest.approx(line.params.iloc[1] * np.log(factor))
    assert shown["linear_units"]["p_value"] == pytest.approx(line.pvalues.iloc[1])
    assert sentences(report)[0].startswith(f"Each {words} of body goes with a rise of 0.")
    assert "vary" not in sentences(report)[0]


@pytest.mark.parametrize(
    ("term", "in_python", "options"),
    [
        ("log1p(body)", "np.log1p(body)", {}),
        ("sqrt(body)", "np.sqrt(body)", {}),
        ("log(body)", "np.log(body)", {"per": "body=50"}),
    ],
)
def test_a_bent_number_shows_the_change_across_its_whole_step(term, in_python, options):
    frame = animals()
    curve = smf.logit(f"big ~ {in_python}", frame).fit(disp=0)

    report = analyze(frame, formula=f"big ~ {term}", **options)

    step = report.results.variables[0].step
    change = 100 * (curve.predict(frame.assign(body=frame.body + step)) - curve.predict(frame)).mean()
    assert float(table(report, "effects")[f"body, +{step:g}"][1].split()[0]) == pytest.approx(change, abs=0.06)


def test_the_json_keeps_the_derivative_of_a_logged_number():
    frame = animals(0.5)
    slope = smf.ols("big ~ np.log(body)", frame).fit().params.iloc[1]

    (effect,) = analyze(frame, formula="big ~ log(body)").to_dict()["contrast"]["effects"]

    assert effect["linear"] == pytest.approx((slope / frame.body).mean())


def test_a_polynomial_keeps_its_slope():
    assert not analyze(simulated(), formula="y ~ x + I(x^2/100) + I(x*z)").to_dict()["contrast"]["whole_steps"]


@pytest.mark.parametrize("formula", ["u ~ x + I(x^2) + z", "crossing ~ x * g"])
def test_an_effect_that_changes_direction_is_not_called_unsettled(formula):
    random, x = np.random.default_rng(1), np.tile(np.linspace(-2, 2, 200), 2)
    frame = pd.DataFrame({"x": x, "z": random.normal(size=400), "g": np.repeat([0, 1], 200)})
    error = np.tile(random.logistic(size=100), 2)
    frame["u"] = x**2 - 1 + np.r_[error, error[::-1]] > 0
    frame["crossing"] = np.tile(2 * x[:200] + error > 0, 2) ^ (frame.g == 1)

    report = analyze(frame, formula=formula)

    assert re.match(r"The link with x (bends|depends on g) \(p < 0.001\): ", sentences(report)[0])
    assert "lower" in sentences(report)[0] and "higher" in sentences(report)[0]
    assert "deserve the credit" not in summary(report)


def test_a_group_in_an_interaction_is_said_to_be_averaged():
    frame = simulated(rows=2000)

    (said,) = sentences(analyze(frame, formula="y ~ flag * group"))

    assert "than for flag = 0 overall" in said
    assert re.search(r"higher for group = a, .* for b and .* for c\.$", said)


def test_a_level_within_one_cluster_gets_no_interval_on_the_page():
    frame = simulated(rows=600).assign(site=[f"s{n % 12:02}" for n in range(600)])

    report = analyze(frame, "y", predictors="x,site", cluster="site")

    assert all("site" not in one for one in sentences(report))
    assert "(" not in "".join(table(report, "effects")["s03"])
    assert "(" in table(report, "effects")["x, +10"][1]
    rows = table(report, "coefficients")
    for error in (1, -2):
        assert rows["site: s03"][error] == rows["Intercept"][error] == "–" != rows["x"][error]
    assert "each level of site" in str(report)
    assert "left blank" not in str(analyze(frame, "y", predictors="x,group", cluster="site"))


def test_too_few_clusters_are_not_called_sparse_data():
    report = analyze(simulated("ordinal", 2000).assign(site=np.arange(2000) % 4), "y", cluster="site")

    (check,) = (one for one in report.to_dict()["contrast"]["checks"] if one["name"].startswith("Proportional odds"))
    assert check["finding"].startswith("There are too few clusters")


def test_methods_names_reset_only_where_the_page_uses_it():
    assert "RESET" not in plain(analyze(simulated(), "y").document.methods)
    assert "RESET" in plain(analyze(simulated("continuous"), "y", predictors="flag,group").document.methods)


@pytest.mark.parametrize("options", [{"threshold": 0.2}, {"event": "lion", "reference": "y=tiger"}])
def test_an_option_with_no_meaning_for_several_classes_is_refused(options):
    with pytest.raises(InputError, match=f"--{next(iter(options))}"):
        analyze(simulated("nominal"), "y", **options)


def test_a_label_reaches_a_transformed_outcome():
    report = analyze(simulated("continuous"), formula="log(y) ~ x", label={"y": "Wage"})

    assert (report.results.outcome.name, report.results.outcome.label) == ("log(y)", "log(Wage)")


def test_the_commonest_level_is_weighted_as_the_mean_is():
    frame = simulated().assign(w=lambda rows: np.where(rows.group == "c", 9, 1))

    assert analyze(frame, "y", weights="w", predict="x=50").to_dict()["predictions"][0]["values"]["group"] == "c"


def test_counted_rows_are_called_cases_in_the_checks():
    frame = pd.DataFrame({"dose": range(1, 7), "dead": [0, 2, 9, 21, 28, 30], "of": 30})

    report = analyze(frame, "dead", trials="of")

    found = " ".join(check["finding"] for check in report.to_dict()["contrast"]["checks"])
    assert "of 180 cases" in found
    assert "90 cases for each coefficient" in found
    assert "dead = yes" in table(report, "confusion")


def test_a_sole_predictor_is_not_advised_away():
    frame = pd.DataFrame({"x": np.arange(40) ** 2, "y": np.arange(40) > 20})

    assert "--exclude" not in str(analyze(frame, "y"))
    assert "--exclude x" in str(analyze(frame.assign(z=np.arange(40) % 7 / 3), "y"))


def test_a_rounded_copy_of_the_outcome_is_pointed_out():
    frame = simulated("continuous")

    def severity(table):
        return [one.severity for one in analyze(table, "y").results.notices if one.code == "nearly_exact"]

    assert severity(frame.assign(pounds=(2.2046 * frame.y).round(1))) == ["info"]
    assert severity(frame.assign(score=(frame.y / 7).astype("float32"))) == ["warning"]
    assert severity(frame) == []


def test_nested_slopes_that_are_alike_are_not_said_to_differ():
    frame = simulated("continuous").assign(g=np.resize(["p", "q"], 300))

    assert not any(one.startswith("The link with") for one in sentences(analyze(frame, formula="y ~ g/x")))


def test_what_an_empty_combination_leaves_arbitrary_is_withheld():
    frame = simulated("continuous", 600)
    frame = frame[(frame.group != "c") | (frame.flag == 0)]

    report = analyze(frame, formula="y ~ x + flag * group", predict=["flag=1,group=c", "flag=0,group=c"])

    empty, seen = (one["linear"]["estimate"] for one in report.to_dict()["predictions"])
    assert empty is None and seen is not None
    assert "No row has flag = 1 with group = c" in str(report)
    shown = {name: "(" in cells[0] for name, cells in table(report, "effects").items() if cells}
    assert shown == {"x, +10": True, "flag †": False, "a": False, "b": True, "c": False}


@pytest.mark.parametrize("function", ["log", "log2", "log10"])
def test_a_logged_number_has_one_odds_ratio_for_a_doubling(function):
    frame = animals()
    ratio = 2 ** smf.logit("big ~ np.log(body)", frame).fit(disp=0).params.iloc[1]

    report = analyze(frame, formula=f"big ~ {function}(body)", style="medical", explain=True)

    crude, _, adjusted, _ = table(report, "odds-ratios")["body, doubled"]
    assert crude.split()[0] == adjusted.split()[0] == f"{ratio:.2f}"
    assert f"are {ratio:.3f} times as high" in str(report.document.sections)


def test_only_the_level_in_a_product_is_in_brackets():
    text = str(analyze(simulated(), formula="y ~ x * group", explain=True).document.sections)

    assert "x × [group: b]" in text
    assert "[x × group" not in text


def test_the_gaps_of_a_logged_outcome_are_counted_once_under_its_label():
    frame = simulated("continuous").assign(y=lambda rows: rows.y.mask(rows.index < 40))

    rows = table(analyze(frame, formula="log(y) ~ x", label={"y": "Pay"}), "missing")

    assert {name: cells[0] for name, cells in rows.items()} == {"Pay": "40", "x": "0"}


def test_a_difference_is_never_given_an_impossible_limit():
    frame = simulated(rows=30, seed=13).assign(y=lambda rows: rows.y.mask(rows.group == "c", 1))
    report = analyze(frame, "y", predictors="x,group")
    assert min(report.effects.conf_low) < -2 or max(report.effects.conf_high) > 2

    cells = [cells[2] for cells in table(report, "effects").values() if cells and "to" in cells[2]]

    limits = [float(limit) for cell in cells for limit in re.findall(r"[\d.]+", cell.replace(",", ""))]
    assert max(limits) == 200
    assert "Capped at 200 points" in section(report, "estimates")


def test_levels_on_either_side_of_the_reference_are_said_to_differ():
    spread = np.tile(np.linspace(-1, 1, 10), 3)
    frame = pd.DataFrame({"feed": np.repeat([*"abc"], 10), "y": np.repeat([0, -0.5, 0.5], 10) + spread})
    p_value = smf.ols("y ~ feed", frame).fit().f_pvalue

    (sentence,) = sentences(analyze(frame, "y", se="classical"))

    assert sentence == f"Average y differs between the 3 levels of feed (p = {p_value:.3f})."
    assert sentences(analyze(frame.assign(y=spread), "y"))[0].startswith("The data do not settle")


def test_both_sides_of_a_product_are_shown_at_several_values_with_one_test():
    frame = simulated("continuous")
    line = smf.ols("y ~ x * flag", frame).fit().params
    low = frame.x.mean() - frame.x.std()

    report = analyze(frame, formula="y ~ x * flag", digits=3)

    rows = table(report, "subgroups")
    (at_low,) = (cells for name, cells in rows.items() if "1 SD below" in name)
    assert f"{line['flag'] + low * line['x:flag']:.3f} (" in " ".join(at_low)
    assert {"x, +10, by flag", "flag, by x"} <= rows.keys()
    assert str(parts(report, ReportTable)["subgroups"].rows).count("Test of interaction") == 1


def test_a_product_with_a_constant_has_no_subgroups():
    report = analyze(simulated("continuous", 80), formula="y ~ x * flag + z", where="flag == 1")

    assert "subgroups" not in parts(report, ReportTable)
    assert "depends on flag" not in summary(report)


def test_two_groups_coded_one_and_two_are_told_as_one_step():
    frame = simulated("continuous")

    assert "The step from arm = 1 to 2 goes" in summary(
        analyze(frame.assign(arm=frame.flag + 1), "y", predictors="arm")
    )
