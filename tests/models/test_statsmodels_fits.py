"""statsmodels fits the user's rows, and hands over its results."""

import numpy as np
import pytest
import statsmodels.api as sm
from numbers_of import column, result
from statsmodels.base.model import LikelihoodModel
from tables import simulated

from linlog_report import InputError, analyze


@pytest.mark.parametrize(("side", "model"), [("linear", sm.OLS), ("logistic", sm.Logit)])
def test_the_reported_coefficients_are_whatever_statsmodels_returns(side, model, monkeypatch):
    frame, fit, rows = simulated(), model.fit, []
    honest = result(frame)[side]

    def doubled(self, *args, **options):
        found = fit(self, *args, **options)
        rows.append(len(self.exog))
        found._results.params[1:] *= 2
        return found

    monkeypatch.setattr(model, "fit", doubled)
    found = result(frame)[side]

    assert rows == [300]
    assert found["fitted_by"] == f"statsmodels {model.__name__}"
    assert column(found["coefficients"])[1:] == pytest.approx(2 * column(honest["coefficients"])[1:])


@pytest.mark.parametrize(
    ("kind", "options", "fitters"),
    [
        ("nominal", {}, ("statsmodels OLS", "statsmodels MNLogit")),
        ("binary", {"frequency": "w"}, ("statsmodels WLS", "statsmodels GLM")),
        ("continuous", {"weights": "w"}, ("statsmodels WLS", "statsmodels GLM")),
    ],
)
def test_our_engine_for_larger_tables_agrees_with_statsmodels(kind, options, fitters, monkeypatch):
    frame = simulated(kind).assign(w=np.arange(300) % 3 + 1)
    theirs = result(frame, predictors="x,z,group", **options)

    for module in ("least_squares", "logistic"):
        monkeypatch.setattr(f"linlog_report.models.{module}.MOST_ROWS_FOR_STATSMODELS", 0)
    ours = result(frame, predictors="x,z,group", **options)

    for side, fitter in zip(("linear", "logistic"), fitters, strict=True):
        assert (theirs[side]["fitted_by"], ours[side]["fitted_by"]) == (fitter, "linlog-report")
        for key in ("estimate", "std_error"):
            assert column(ours[side]["coefficients"], key) == pytest.approx(column(theirs[side]["coefficients"], key))


@pytest.fixture
def as_if_wide(monkeypatch):
    monkeypatch.setattr("linlog_report.models.least_squares._MOST_WORK_FOR_PSEUDO_INVERSE", 0)


def test_a_wide_table_s_coefficients_are_whatever_statsmodels_optimiser_returns(as_if_wide, monkeypatch):
    frame, fit, seen = simulated(), LikelihoodModel.fit, []
    honest = result(frame)["linear"]

    def doubled(self, *args, **options):
        found = fit(self, *args, **options)
        if isinstance(self, sm.OLS):
            seen.append((self.exog.shape, options.get("start_params")))
            found.params[1:] *= 2
        return found

    monkeypatch.setattr(LikelihoodModel, "fit", doubled)
    found = result(frame)["linear"]

    assert seen == [((300, 6), None)]
    assert found["fitted_by"] == "statsmodels OLS"
    assert column(found["coefficients"])[1:] == pytest.approx(2 * column(honest["coefficients"])[1:])


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
@pytest.mark.parametrize("counts", [1, 3])
def test_a_wide_table_gets_the_pseudo_inverse_s_estimates_and_errors(as_if_wide, unit, counts):
    frame = simulated("continuous").assign(w=np.arange(300) % counts + 1, y=lambda rows: rows.y * unit)
    cases = frame.loc[frame.index.repeat(frame.w)]
    wanted = sm.OLS(cases.y, sm.add_constant(cases[["x", "z", "flag"]])).fit()

    found = result(frame, predictors="x,z,flag", frequency="w", se="classical")["linear"]["coefficients"]

    assert column(found) == pytest.approx(wanted.params.to_numpy(), rel=1e-10, abs=0)
    assert column(found, "std_error") == pytest.approx(wanted.bse.to_numpy(), rel=1e-10, abs=0)


def test_a_wide_table_s_exact_fit_is_seen_to_be_exact(as_if_wide):
    assert analyze(simulated().assign(y=lambda rows: 3 * rows.x - rows.z), "y").results.linear.exact


def test_a_wide_table_s_imputed_copies_are_fitted_though_their_basis_is_not_orthonormal(request):
    frame = simulated("continuous")
    frame.loc[::3, "x"] = np.nan
    wanted = result(frame, impute=3)["linear"]["classical"]

    request.getfixturevalue("as_if_wide")
    found = result(frame, impute=3)["linear"]["classical"]

    for key in ("estimate", "std_error"):
        assert column(found, key) == pytest.approx(column(wanted, key))


@pytest.mark.parametrize("options", [{}, {"frequency": "w"}])
def test_the_results_are_in_the_user_s_units_and_names(options):
    frame = simulated().assign(w=np.arange(300) % 3 + 1)
    report = analyze(frame, formula="y ~ log(z) + group", se="classical", **options)

    for side, results in (("linear", report.ols), ("logistic", report.logit)):
        rows = report.to_dict()[side]["coefficients"]
        assert list(results.params.index) == ["Intercept", "log(z)", "group[b]", "group[c]"]
        assert results.nobs == (600 if options else 300)
        assert results.params.to_numpy() == pytest.approx(column(rows))
        assert results.bse.to_numpy() == pytest.approx(column(rows, "std_error"))
        assert "log(z)" in results.summary().as_text()


@pytest.mark.parametrize(("kind", "options"), [("ordinal", {}), ("nominal", {}), ("binary", {"weights": "z"})])
def test_other_outcomes_and_designs_get_statsmodels_nearest_model(kind, options):
    report = analyze(simulated(kind), "y", predictors="x,flag", **options)

    wanted = column(report.to_dict()["logistic"]["coefficients"])

    assert report.logit.params.to_numpy().ravel(order="F")[: len(wanted)] == pytest.approx(wanted, rel=1e-4)


def test_a_model_that_statsmodels_lacks_is_said_to_be_missing():
    with pytest.raises(InputError, match="no Firth"):
        _ = analyze(simulated(), "y", firth=True).logit
    with pytest.raises(InputError, match="nominal"):
        _ = analyze(simulated("nominal"), "y").ols
