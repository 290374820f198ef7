"""Strata, group means and Rubin's rules, against their formulas worked by hand."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numbers_of import by_term, column, result
from scipy import stats
from tables import KINDS, simulated

from linlog_report import analyze
from linlog_report.models.estimates import barnard_rubin_df


@pytest.fixture(scope="module")
def survey():
    rows = np.arange(300)
    return simulated("continuous").assign(stratum=rows % 6, unit=rows // 6 % 3, w=1 + rows % 7)


@pytest.mark.parametrize("units", ["unit", None])
@pytest.mark.parametrize("where", [None, "x > 50 and not (stratum == 2 and unit == 1)"])
def test_units_vary_about_their_stratum_s_mean_even_outside_the_subpopulation(survey, units, where):
    inside = survey.eval(where) if where else survey.w > 0
    line = smf.wls("y ~ x + z", survey[inside], weights=survey.w[inside]).fit()
    scores = (
        np.column_stack([np.ones(300), survey.x, survey.z])
        * (inside * survey.w * (survey.y - line.predict(survey))).values[:, None]
    )
    keys = [survey.stratum, survey[units] if units else survey.index]
    meat = sum(len(part) * np.cov(part.T) for _, part in pd.DataFrame(scores).groupby(keys).sum().groupby(level=0))
    bread = line.normalized_cov_params.to_numpy()

    found = result(survey, predictors="x,z", weights="w", strata="stratum", cluster=units, where=where)["linear"]

    assert column(found["coefficients"], "std_error") == pytest.approx(np.sqrt(np.diag(bread @ meat @ bread)))
    assert column(found["coefficients"], "df") == pytest.approx(inside.groupby(keys).any().sum() - 6)


def test_within_slopes_are_those_of_a_dummy_for_each_group():
    frame = simulated("continuous").assign(person=np.random.default_rng(1).integers(0, 60, 300))
    frame["height"] = frame.person % 7
    peer = smf.ols("y ~ x * flag + group + C(person)", frame).fit().params

    found = result(frame, formula="y ~ x * flag + group + height", within="person")

    rows = by_term(found["linear"]["coefficients"])
    wanted = peer[["x", "x:flag", "group[T.c]"]].to_numpy()
    assert [rows[term]["estimate"] for term in ("x", "x:flag", "group[c]")] == pytest.approx(wanted)
    assert found["within"]["between"] == ["height"]
    assert found["within"]["unchanging"] == (frame.groupby("person").y.nunique() == 1).sum()


def test_within_effects_hold_the_group_means_fixed():
    frame = simulated().assign(person=np.arange(300) // 4)
    frame["mean_x"] = frame.groupby("person").x.transform("mean")
    curve = smf.logit("y ~ x + mean_x", frame).fit(disp=False)

    found = analyze(frame, "y", predictors="x", within="person")

    assert found.effects.logistic.to_numpy() == pytest.approx(curve.get_margeff().margeff[:1])
    assert found.prediction_table().logistic_estimate.to_numpy() == pytest.approx(curve.predict())


def completed_tables(kind, m=5):
    frame, random = simulated(kind, 150), np.random.default_rng(0)
    return [frame.assign(x=frame.x.mask(frame.index < 45, random.normal(50, 10, 150)), copy=k + 1) for k in range(m)]


@pytest.mark.parametrize("kind", KINDS)
def test_every_estimate_is_pooled_by_rubin_s_rules(kind):
    tables, options = completed_tables(kind), {"exposure": "flag", "predictors": "x,z", "by": "x"}
    singles = [result(table, **options) for table in tables]

    pooled = result(pd.concat(tables), imputed="copy", **options)

    for rows in (
        lambda found: found["linear"]["coefficients"],
        lambda found: found["logistic"]["coefficients"],
        lambda found: found["logistic"]["marginal_effects"],
        lambda found: [mean["logistic"] for mean in found["exposure"]["means"]],
        lambda found: found["exposure"]["crude"]["linear"]["coefficients"],
    ):
        values, errors = (np.array([column(rows(one), key) for one in singles]) for key in ("estimate", "std_error"))
        total = (errors**2).mean(axis=0) + 1.2 * values.var(axis=0, ddof=1)
        assert column(rows(pooled)) == pytest.approx(values.mean(axis=0), rel=1e-5)
        assert column(rows(pooled), "std_error") == pytest.approx(np.sqrt(total), rel=1e-5)
    assert pooled["data"]["rows_used"] == 150


def test_pooled_degrees_of_freedom_and_joint_tests_follow_their_papers():
    tables = completed_tables("continuous")
    fits = [smf.ols("y ~ x + group", table).fit() for table in tables]
    values, within = np.array([fit.params for fit in fits]), np.mean([fit.cov_params() for fit in fits], axis=0)
    between = 1.2 * np.cov(values.T)
    share = between[3, 3] / (within + between)[3, 3]
    barnard_rubin = 1 / (share**2 / 4 + 1 / (147 / 149 * 146 * (1 - share)))
    precision, levels = np.linalg.inv(within[1:3, 1:3]), values.mean(axis=0)[1:3]
    d1 = levels @ precision @ levels / 2 / (1 + np.trace(between[1:3, 1:3] @ precision) / 2)

    found = result(pd.concat(tables), predictors="x,group", imputed="copy", se="classical")["linear"]

    slope = by_term(found["coefficients"])["x"]
    assert slope["df"] == pytest.approx(barnard_rubin)
    assert slope["p_value"] == pytest.approx(2 * stats.t.sf(abs(slope["statistic"]), barnard_rubin))
    assert by_term(found["term_tests"])["group"]["statistic"] == pytest.approx(d1)


def test_pooled_degrees_of_freedom_never_fall_below_one():
    assert barnard_rubin_df(np.array([0.9, 0.0]), np.array([1.2, 17.0]), 3) == pytest.approx([1, 17 * 18 / 20])
