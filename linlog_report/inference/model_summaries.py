"""Each fitted model as the report shows it: coefficients, tests and measures of fit."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc, fdtrc

from linlog_report.design.sample import Sample
from linlog_report.inference.coefficients import coefficients, logistic_coefficients, thresholds, unadjusted
from linlog_report.inference.scoring import auc_with_error, confusion
from linlog_report.inference.standardised import correlations, standardised_coefficients
from linlog_report.inference.study import Study
from linlog_report.inference.term_tests import term_tests
from linlog_report.models.estimates import critical_value
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit, FixedDf
from linlog_report.models.linear_families import LinearFamily
from linlog_report.models.logistic_families import LogisticFamily
from linlog_report.results.models import Estimate, Linear, LinearFit, LinearOnCut, Logistic, LogisticFit
from linlog_report.table import Array

_ROUNDING = 1e-9


def summarise_linear(study: Study) -> Linear:
    sample, fit, outcome, confidence = study.sample, study.linear_units, study.outcome, study.spec.confidence
    shared = study.linear.family
    predicted = shared.classify(*shared.at(study.linear.params, sample.basis), study.spec.threshold)
    return Linear(
        coefficients=linear_coefficients(study, fit),
        errors=fit.errors,
        df=fit.df,
        fitted_by=fit.fitted_by,
        classical=coefficients(study.classical, sample, outcome, confidence)[0] if _has_classical(fit, study) else (),
        unadjusted=unadjusted(study, fit) if study.spec.style == "medical" else (),
        term_tests=() if fit.exact else term_tests(fit, sample),
        confusion=confusion(sample.classes, predicted, sample.weights, len(outcome.classes)),
        fit=linear_fit(study, fit),
        exact=fit.exact,
        standardised=standardised_coefficients(study),
        correlations=correlations(study),
    )


def summarise_linear_on_cut(study: Study) -> LinearOnCut | None:
    if study.outcome.cut is None:
        return None
    return LinearOnCut(linear_coefficients(study, study.linear), linear_fit(study, study.linear))


def summarise_logistic(study: Study) -> Logistic | None:
    """Without the crude odds ratios, which take a fit each and are added last."""
    sample, fit, outcome, confidence = study.sample, study.logistic, study.outcome, study.spec.confidence
    if fit is None:
        return None
    estimates = logistic_coefficients(study, fit, sample)
    # Profiled coefficients have had their likelihood-ratio tests.
    tested = study.profiled and study.tests_by_likelihood and fit.family.indices == 1
    known = {row.term: row.statistic**2 for row in estimates} if tested else None
    classical = replace(fit, covariance=fit.bread, degrees=FixedDf())
    has_classical = _has_classical(fit, study) and not study.imputations
    measures, table = logistic_fit(study, fit)
    return Logistic(
        coefficients=estimates,
        errors=fit.errors,
        df=fit.df,
        fitted_by=fit.fitted_by,
        classical=coefficients(classical, sample, outcome, confidence)[0] if has_classical else (),
        unadjusted=(),
        term_tests=term_tests(fit, sample, study.tests_by_likelihood, known),
        confusion=table,
        fit=measures,
        method="firth" if fit.firth else "maximum-likelihood",
        intervals="profile" if study.profiled else "wald",
        thresholds=thresholds(fit, sample, outcome, confidence),
    )


def linear_coefficients(study: Study, fit: Fit[LinearFamily]) -> tuple[Estimate, ...]:
    estimates, _ = coefficients(fit, study.sample, study.outcome, study.spec.confidence)
    return _without_rounding_error(estimates, study.sample, fit)


def linear_fit(study: Study, fit: Fit[LinearFamily]) -> LinearFit:
    sample, family = study.sample, fit.family
    fitted, (lowest, highest) = fit.mean(sample.basis), family.limits
    if fit.exact:
        fitted[np.abs(fitted) < fit.rounding_error(sample.total_weight)] = 0
    is_probability = family.limits == (0, 1)
    if math.isinf(lowest):
        lowest = 0 if study.outcome.is_amount else math.nan
    below, above = (fitted < lowest - _ROUNDING).any(axis=0), (fitted > highest + _ROUNDING).any(axis=0)
    df, slopes, unexplained = max(sample.n - sample.n_columns, 1), sample.n_columns - 1, fit.sse / fit.total_squares
    has_f = _has_likelihood(study) and family.indices == 1 and not fit.exact
    f_statistic = max(1 / unexplained - 1, 0) * df / slopes if has_f else math.nan
    return LinearFit(
        r_squared=1 - unexplained,
        adj_r_squared=1 - unexplained * (sample.n - 1) / df,
        within_r_squared=float(np.mean([_within_r_squared(one.sample, fit) for one in study.tables])),
        sigma=math.sqrt(fit.sse / df / family.indices),
        sse=fit.sse,
        total_sum_of_squares=fit.total_squares,
        residual_df=df,
        below=math.nan if math.isnan(lowest) else float(sample.count @ below),
        above=math.nan if math.isinf(highest) else float(sample.count @ above),
        outside_unit_interval=float(sample.count @ (below | above)) if is_probability else math.nan,
        lowest=float(fitted.min()),
        highest=float(fitted.max()),
        f_statistic=f_statistic,
        f_df=slopes,
        f_p_value=float(fdtrc(slopes, df, f_statistic)),
    )


def _within_r_squared(sample: Sample, fit: Fit[LinearFamily]) -> float:
    """That of the fixed-effects regression, whose residuals are this fit's less their group's mean."""
    if sample.design.groups is None:
        return math.nan
    targets = fit.family.targets(sample, slice(None))

    def squares(values: Array) -> float:
        return float(sum(sample.weights @ sample.design.within_groups(one) ** 2 for one in values))

    total = squares(targets)
    return 1 - squares(targets - fit.mean(sample.basis)) / total if total > 1e-12 * fit.total_squares else math.nan


def logistic_fit(study: Study, fit: Fit[LogisticFamily]) -> tuple[LogisticFit, Array]:
    """The measures of fit, and the confusion matrix."""
    sample, outcome, family, total = study.sample, study.outcome, fit.family, study.sample.total_weight
    at = family.at(fit.params, sample.basis)
    mean = family.mean(*at)
    table = confusion(sample.classes, family.classify(*at, study.spec.threshold), sample.weights, len(outcome.classes))
    null = total * float(np.log(outcome.class_shares) @ outcome.class_shares)
    deviance = -2 * fit.log_likelihood if _has_likelihood(study) else math.nan
    chi_square, slopes = float(np.maximum(-2 * null - deviance, 0)), family.indices * (sample.n_columns - 1)
    cox_snell = -math.expm1(2 * (null - fit.log_likelihood) / total)
    measures = LogisticFit(
        log_likelihood=fit.log_likelihood,
        null_log_likelihood=null,
        aic=deviance + 2 * len(fit.params),
        bic=deviance + math.log(sample.n) * len(fit.params),
        mcfadden_r_squared=1 - fit.log_likelihood / null,
        log_loss=-fit.log_likelihood / total,
        brier=float(((mean - family.scale[:, sample.classes]) ** 2).sum(axis=0) @ sample.weights) / total,
        accuracy=float(np.trace(table)) / total,
        chi_square=chi_square,
        chi_square_df=slopes,
        chi_square_p_value=float(chdtrc(slopes, chi_square)),
        cox_snell_r_squared=cox_snell,
        nagelkerke_r_squared=cox_snell / -math.expm1(2 * null / total),
    )
    if not outcome.two_classes:
        return measures, table
    area, error = auc_with_error(sample, mean[0])
    reach = critical_value(study.spec.confidence) * error or math.nan
    specificity, sensitivity = np.diag(table) / table.sum(axis=1)
    low, high = np.clip([area - reach, area + reach], 0, 1)
    return replace(
        measures, auc=area, auc_low=low, auc_high=high, sensitivity=sensitivity, specificity=specificity
    ), table


def _has_likelihood(study: Study) -> bool:
    """Sampling weights make a pseudo-likelihood, and imputation several. AIC and the classical tests fit neither."""
    return study.sample.sampling_weights is None and not study.imputations


def _has_classical(fit: Fit[Family], study: Study) -> bool:
    return fit.errors != "classical" and study.sample.sampling_weights is None


def _without_rounding_error(estimates: tuple[Estimate, ...], sample: Sample, fit: Fit[Family]) -> tuple[Estimate, ...]:
    """A coefficient with no error that moves the fitted values by less than their last digits is zero."""
    sds = dict(zip((column.name for column in sample.layout.columns), sample.column_sds.tolist(), strict=True))
    rounding = fit.rounding_error(sample.total_weight)
    return tuple(
        replace(row, estimate=0.0)
        if math.isnan(row.std_error) and abs(row.estimate) * (sds[row.term] or 1) < rounding
        else row
        for row in estimates
    )
