"""Small tables on which a sentence, a notice or a figure could easily mislead."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from documents import parts, section, summary, table, verdict
from tables import simulated

from linlog_report import InputError, analyze
from linlog_report.design.outcome_words import scale_order
from linlog_report.formatting import class_name
from linlog_report.report.charts import figures_for
from linlog_report.report.document import Figure, ReportTable, plain
from linlog_report.report.findings import findings
from linlog_report.report.teaching.notation import class_names


def notices(report):
    return {notice.code: notice for notice in report.results.notices}


def noise(*shape):
    return np.random.default_rng(3).normal(size=shape)


def test_a_finding_about_a_number_gives_its_step_and_the_outcomes_units():
    frame = simulated("continuous")
    slope = np.polyfit(frame.x, frame.y, 1)[0]

    (sentence,) = map(str, findings(analyze(frame, "y", predictors="x").results))

    assert sentence.startswith(f"Each extra 10 units of x goes with a rise of {10 * slope:.1f} in average y (")


def test_a_slope_that_passes_100_points_is_said_to_need_a_shorter_step():
    (sentence,) = map(str, findings(analyze(simulated(), "y", predictors="x", per={"x": 100}).results))

    assert sentence.endswith("holds only over a shorter step.")


def test_unsettled_findings_do_not_hide_that_overlapping_predictors_predict_well():
    a, b, error = noise(3, 120)
    frame = pd.DataFrame({"left": a, "right": a + b / 200, "y": a + error / 2})

    assert "Together the predictors do help to predict" in summary(analyze(frame, "y"))
    assert "Together" not in summary(analyze(frame.assign(y=error), "y"))


def test_an_event_against_all_the_others_has_one_name_for_the_others():
    report = analyze(simulated("nominal"), "y", event="lion")

    assert class_name(report.results.outcome, 0) == class_names(report.results.outcome)[0] == "y ≠ lion"
    assert plain(parts(report, ReportTable)["data"].columns[1].heading.text) == "not lion"


@pytest.mark.parametrize("seed", range(4))
def test_the_verdict_and_the_forest_plot_agree_on_whether_effects_are_similar(seed):
    frame = simulated(rows=800, seed=seed)
    report = analyze(frame.assign(z=frame.z ** (1 + 2 * seed)), "y")

    assert report.results.contrast.verdict in ("tie", "cannot_rank")
    assert ("models agree" in verdict(report)) == ("similar effects" in parts(report, Figure)["effects"].title)


def test_too_little_data_says_what_each_class_needs():
    frame = pd.DataFrame(noise(60, 6)).add_prefix("x").assign(y=[1] * 22 + [0] * 38)

    assert "takes 30 rows in each class, and only 22 have y = 1" in section(analyze(frame, "y"), "shape")


@pytest.mark.parametrize(
    ("x", "said"),
    [
        ([0, 0, 0, 0, 0, 0, 2, 3, 5, 8], "x is 0 in every row with y = 0"),
        ([1, 2, 3, 4, 4, 4, 5, 5, 7, 8], "every row with x below 4 has y = 0, and none with x above 4 does"),
        ([1, 2, 3, 4, 4, 5, 5, 6, 7, 8], "x is at most 4 in every row with y = 0, and at least 5 in every other row"),
    ],
)
def test_separation_by_a_number_is_described_plainly(x, said):
    assert said in notices(analyze(pd.DataFrame({"x": x, "y": [0] * 5 + [1] * 5}), "y"))["separation"].message


def test_a_rare_class_missing_from_a_small_group_is_put_down_to_chance():
    frame = pd.DataFrame({"hand": ["left"] * 10 + ["right"] * 190, "y": [0] * 185 + [1] * 15})

    assert "by chance" in notices(analyze(frame, "y"))["separation"].message


def test_trouble_in_the_cut_does_not_cast_doubt_on_the_linear_model():
    frame = pd.DataFrame(noise(24, 4), columns=[*"abcy"]).assign(y=lambda rows: 50 * rows.a + rows.y)

    found = notices(analyze(frame, "y"))

    assert "does not affect the linear model" in found["separation"].message
    assert found["few_events"].severity == "info"


def test_columns_that_may_not_be_amounts_are_pointed_out():
    rows = np.arange(300)
    frame = simulated().assign(
        ID=rows // 2, diet=1 + rows % 4, rownames=1978 + rows / 1000, student=rows % 7 // 4, index=rows % 17
    )

    report = analyze(frame, "y")

    assert [one.message[:4] for one in report.results.notices if one.code == "repeated_identifier"] == ["“ID”"]
    assert [variable.name for variable in report.results.variables][4:] == ["diet", "student", "index"]


@pytest.mark.parametrize(
    "scale", [("Too Little", "About Right", "Too Much"), ("Bad", "Medium", "Good"), ("under 9", "9-39g/day", "120+")]
)
def test_everyday_scales_are_ordered(scale):
    frame = simulated("ordinal").replace({"y": dict(zip(("low", "medium", "high"), scale, strict=True))})

    report = analyze(frame, "y")

    assert report.results.outcome.classes == scale
    assert f"Scores run from 1 ({scale[0]}) to 3 ({scale[2]})" in summary(report)


@pytest.mark.parametrize("levels", [("1a", "2b", "3c"), ("1-5", "3-9", "10+"), ("1-0", "2-1", "3-2")])
def test_codes_and_overlapping_bands_are_not_a_scale(levels):
    assert scale_order(levels) is None


def test_a_copy_of_the_outcome_is_named_without_rounding_noise_or_idle_figures():
    report = analyze(simulated(rows=60).assign(copy=lambda rows: 1 - rows.y), "y")
    held_out = [
        plain(cell.text) + plain(cell.aside)
        for row in parts(report, ReportTable)["held-out"].rows
        for cell in row.cells
    ]

    assert summary(report).startswith("There is nothing to compare: copy gives y exactly")
    assert "copy gives y exactly in every row." in verdict(report)
    assert "few_events" not in notices(report)
    assert not {"skill", "residuals"} & parts(report, Figure).keys()
    assert not [cell for cell in held_out if "×" in cell]
    assert table(report, "held-out")["Linear"][0].endswith("to 100.0)")


def test_a_few_dropped_rows_are_counted_but_not_compared():
    frame = simulated()

    assert "missing" not in parts(analyze(frame.assign(x=frame.x.mask(frame.index < 2)), "y"), ReportTable)
    assert "missing" in parts(analyze(frame.assign(x=frame.x.mask(frame.index < 20)), "y"), ReportTable)


def test_a_row_number_comes_with_how_rows_are_counted(tmp_path):
    simulated().to_csv(tmp_path / "table.csv", index=False)

    assert "headings are row 1" in plain(parts(analyze(tmp_path / "table.csv", "y"), ReportTable)["checks"].note)
    assert not parts(analyze(simulated(), "y"), ReportTable)["checks"].note


def test_the_influence_plot_finds_the_one_wild_row_in_a_large_table():
    x, error = noise(2, 60_000)
    frame = pd.DataFrame({"x": x, "y": x + error})
    frame.loc[41_233] = 40, -300

    assert parts(analyze(frame, "y"), Figure)["influence"].title.startswith("Row 41234 moves")


def test_twenty_classes_fit_the_page_and_a_megabyte(tmp_path):
    x = noise(600, 3)
    choice = (x @ noise(3, 20) / 3 + np.random.default_rng(0).gumbel(size=(600, 20))).argmax(axis=1)
    report = analyze(pd.DataFrame(x).add_prefix("x").assign(y=[f"kind {chr(65 + code)}" for code in choice]), "y")

    report.save(tmp_path / "page.html")

    assert (tmp_path / "page.html").stat().st_size < 1_000_000
    assert max(len(table.columns) for table in parts(report, ReportTable).values()) <= 9


def test_the_best_of_many_effects_is_said_to_be_picked():
    frame = pd.DataFrame(noise(200, 41)).add_prefix("x")

    assert "the clearest of 40 effects" in summary(analyze(frame, "x0"))
    assert "the clearest of" not in summary(analyze(frame.assign(x0=frame.x0 + frame.x1 + frame.x2 + frame.x3), "x0"))


def test_groups_that_are_exactly_alike_differ_by_zero_and_not_by_rounding_error():
    frame = pd.DataFrame({"spray": np.repeat([*"abc"], 12), "y": [*[1] * 11, 0] * 2 + [0] * 12})

    report = analyze(frame, "y")

    estimates = str(report.document.sections[2].blocks)
    assert "×\\xa010" not in estimates
    assert "1.0000" not in estimates
    assert table(report, "effects")["b"][-2].startswith("1.00 ")


def test_a_coefficient_that_rests_on_one_row_is_neither_over_precise_nor_judged_against_chance():
    frame = simulated(rows=80)
    frame.loc[0, "group"] = "d"

    report = analyze(frame, "y", predictors="x,group")

    assert "(" not in table(report, "effects")["d"][2]
    assert "disagree about group" not in summary(report)
    assert not re.search(r"\.\d{7}", str([table(report, name) for name in ("coefficients", "effects")]))


def test_the_checks_and_the_influence_plot_name_the_same_one_of_identical_rows():
    frame = simulated(rows=400).assign(x=lambda rows: rows.x // 15)[["x", "y"]]

    report = analyze(frame, "y")

    (check,) = (one for one in report.to_dict()["contrast"]["checks"] if one["name"] == "Influential rows")
    named = re.findall(r"\d+", parts(report, Figure)["influence"].title)
    assert set(named) <= set(re.findall(r"\d+", check["finding"].split("Without")[1].split("the most")[0]))


def test_groups_that_nearly_all_have_one_outcome_are_not_put_down_to_chance():
    state = np.repeat(np.arange(20), 6)
    frame = pd.DataFrame({"state": [f"s{code}" for code in state], "y": (state < 5) ^ (np.arange(120) == 0)})

    assert "by chance" not in notices(analyze(frame, "y"))["separation"].message


def test_a_long_tailed_predictor_is_offered_a_logarithm_until_it_has_one():
    size, error = noise(2, 200)
    frame = pd.DataFrame({"body": np.exp(2 * size), "y": size + error})

    assert "“body”" in notices(analyze(frame, "y"))["long_tail"].message
    assert "long_tail" not in notices(analyze(frame, formula="y ~ log(body)"))


def test_models_are_not_said_to_mostly_agree_under_a_verdict_that_one_is_clearly_better():
    results = analyze(simulated(), "y").results
    decided = replace(results, contrast=replace(results.contrast, verdict="logistic_better"))

    assert "mostly predict alike" in figures_for("summary", results)[0].title
    assert "mostly predict alike" not in figures_for("summary", decided)[0].title


def test_overlapping_predictors_neither_lead_nor_flatten_the_curves_and_copies_are_not_counted():
    a, b, c, error = noise(4, 400)
    frame = pd.DataFrame({"left": a, "right": a + b / 100, "clear": c, "copy": 2 * c, "y": c + b / 4 + error > 0})

    report = analyze(frame, "y")

    curves = parts(report, Figure)["curves"]
    assert curves.title.endswith("rises with clear")
    assert {panel.y.limits for panel in curves.chart.panels} == {(-0.3, 1.3)}
    assert "adjusted for two other predictors" in summary(report)


def test_a_separating_group_is_not_given_rates_that_its_rows_contradict():
    frame = simulated("nominal")
    frame = frame[(frame.group != "c") | (frame.y != "lion")]

    (sentence,) = map(str, findings(analyze(frame, "y", predictors="group").results))

    assert "by how much is barely known" in sentence
    assert "% against" not in sentence


def test_many_tiny_groups_are_put_down_to_chance_and_no_check_calls_their_effect_significant():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"firm": np.r_[["big"] * 90, [f"f{n // 2}" for n in range(30)]], "size": random.normal(size=120)}
    )
    frame["y"] = (random.random(120) < np.where(frame.firm == "big", 0.1, 0.3)) * 1

    report = analyze(frame, "y", predictors="firm,size")

    assert "by chance" in notices(report)["separation"].message
    assert not any("logistic effect of firm" in check["finding"] for check in report.to_dict()["contrast"]["checks"])


def test_a_rare_second_value_is_no_long_tail():
    frame = pd.DataFrame({"babies": 1 + (np.arange(300) % 30 == 0), "y": np.random.default_rng(0).normal(size=300)})

    assert "long_tail" not in notices(analyze(frame, "y"))


@pytest.mark.parametrize("kind", ["binary", "continuous", "ordinal", "nominal"])
def test_no_unsettled_finding_follows_a_predictor_that_gives_the_outcome_away(kind):
    frame = simulated(kind)
    codes = frame.y.map({"low": 0, "medium": 1, "high": 2, "elephant": 0, "lion": 1, "tiger": 2}).fillna(frame.y)
    frame["leak"] = 5 * codes.astype(float) + 0.3 * noise(len(frame))

    found = findings(analyze(frame, "y", predictors=["leak", "x", "z"]).results)

    assert "leak" in found[0].claim
    assert not any("do not settle" in one.claim for one in found)


def test_unsettled_findings_stay_where_only_a_small_group_is_separated():
    frame = simulated().assign(idle=noise(300))
    frame["rare"] = ((frame.y == 1) & (frame.index < 20)).astype(int)

    results = analyze(frame, "y", predictors=["rare", "x", "idle"]).results

    assert results.separated_by == ("rare",)
    assert "The data do not settle whether idle matters" in [one.claim for one in findings(results)]


def test_one_bend_that_the_joint_test_of_the_squares_misses_reaches_the_summary():
    random = np.random.default_rng(0)
    time, others = (
        np.tile([0, 0.3, 0.6, 1, 2, 3.5, 5, 7, 9, 12, 24], 12),
        random.normal(size=(2, 12)).repeat(11, axis=1),
    )
    level = 12 * (np.exp(-time / 10) - np.exp(-1.5 * time)) + random.normal(size=132)
    frame = pd.DataFrame({"a": others[0], "b": others[1], "time": time, "person": np.arange(132) // 11, "y": level})

    report = analyze(frame, "y", cluster="person")

    tests = {(one["code"], one.get("term")): one["p_value"] for one in report.to_dict()["linear"]["checks"]}
    assert tests["linearity", None] > 0.05 > tests["reset", None]
    assert re.search("The effect of time (may bend|bends)", summary(report))


def test_a_test_that_cannot_be_made_is_not_called_unsettled():
    place = np.append(np.arange(57) % 19, [19, 20, 21])
    frame = pd.DataFrame({"place": [f"p{one}" for one in place], "x": noise(60), "y": place + noise(2, 60)[1]})

    text = summary(analyze(frame, "y"))

    assert "The rows are too few to test soundly whether average y differs between the 22 levels of place." in text


def separated_by_weight():
    frame = simulated(rows=600).assign(y=lambda rows: (rows.x < 38).astype(int))
    frame.loc[frame.x.nlargest(2).index, "group"] = "a few"
    return frame


def test_firth_s_pull_on_a_level_of_two_rows_is_no_finding_and_blows_up_no_interval():
    report = analyze(separated_by_weight(), "y", reference={"group": "a few"})

    assert "a few" not in " ".join(map(str, findings(report.results)))
    flag = next(one for one in report.results.contrast.effects if one.term == "flag")
    assert flag.difference.std_error < 3 * (flag.linear.std_error + flag.logistic.std_error)


def test_a_separated_cut_is_never_said_to_have_the_stronger_evidence():
    report = analyze(simulated("continuous").assign(y=lambda rows: np.exp(rows.x / 3)), "y")

    assert report.results.separated_by and report.results.contrast.evidence_ratio < 0.9
    assert "logistic evidence" not in summary(report)


def test_a_predictor_that_is_the_outcome_in_other_units_is_pointed_out():
    frame = simulated("continuous")

    assert (
        "on wage and on y" in notices(analyze(frame.assign(wage=np.exp(frame.y / 20)), "y"))["copies_outcome"].message
    )
    assert "copies_outcome" not in notices(
        analyze(frame.assign(wage=(frame.y > frame.y.median()) + frame.x / 100), "y")
    )


@pytest.mark.parametrize("scale", [1, 100])
def test_a_column_that_is_another_s_square_is_pointed_out_with_a_formula_that_fits_the_same(scale):
    frame = simulated("continuous")
    frame = frame.assign(zsq=(frame.z**2 / scale).astype(np.float32))
    report = analyze(frame, "y")

    (formula,) = re.findall('"(.*)"', notices(report)["square_column"].hint)

    mended = analyze(frame, formula=formula)
    assert mended.results.linear.fit.r_squared == pytest.approx(report.results.linear.fit.r_squared)
    assert "square_column" not in notices(mended)


def test_two_years_that_are_nearly_proportional_to_each_other_s_squares_are_not_squares():
    born = 1990 + np.arange(300) % 5

    assert "square_column" not in notices(
        analyze(simulated().assign(born=born, left=2 * born - 1992 + noise(300)), "y")
    )


def test_columns_that_only_one_outcome_has_are_neither_kept_nor_imputed_without_a_word():
    frame = simulated().assign(z=lambda rows: rows.z.where((rows.y == 1) & (rows.x > 45)))

    with pytest.raises(InputError, match="The outcome is the same in all the rest") as refusal:
        analyze(frame, "y")
    imputed = summary(analyze(frame, "y", impute=2))

    assert "--impute 0" not in str(refusal.value)
    assert f"Most values of z ({frame.z.isna().mean():.0%}) are imputed" in imputed
    assert "too few complete rows" in imputed


def test_an_exact_fit_prints_no_rounding_error_as_an_effect():
    overlapping = simulated("continuous").assign(z=lambda rows: rows.x + rows.z / 100)

    report = analyze(overlapping.assign(y=overlapping.x - overlapping.z), "y")

    assert [one.term for one in report.results.contrast.effects if one.linear_units.estimate] == ["x", "z"]
    assert [one.term for one in report.results.linear.coefficients if one.estimate] == ["x", "z"]


def test_the_held_out_table_names_a_threshold_that_is_not_one_half():
    assert "threshold of 20%" in section(analyze(simulated(), "y", threshold=0.2), "shape")


def test_a_level_with_one_row_gets_no_interval_from_firth_s_penalty_and_the_bands_are_called_rough():
    frame = simulated()
    frame.loc[frame[frame.y == 0].x.idxmin(), "group"] = "lone"

    report = analyze(frame, "y")

    effects = {one.term: one.logistic for one in report.results.contrast.effects}
    assert effects["group[lone]"].estimate > 0  # though its one row has no event
    assert np.isnan(effects["group[lone]"].conf_low) and np.isfinite(effects["group[b]"].conf_low)
    assert "can be far too narrow" in plain(parts(report, Figure)["curves"].caption)
