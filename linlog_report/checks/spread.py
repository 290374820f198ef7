"""Unequal spread about the line and, where classical errors were asked for, what robust ones would change."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from linlog_report.checks.conclusions import judge, refit
from linlog_report.checks.departures import DETECTED, LINEAR_RIDGE, departure, errors_for_tests
from linlog_report.checks.evidence import Evidence
from linlog_report.inference.study import Study
from linlog_report.models.least_squares import fit_linear
from linlog_report.models.linear_families import LinearFamily
from linlog_report.models.variance import with_errors
from linlog_report.results.checked import NO, Statistic, UnequalSpread


def unequal_spread(evidence: Evidence) -> UnequalSpread:
    study = evidence.study
    test = None if study.outcome.kind == "nominal" else breusch_pagan(evidence.table)
    check = UnequalSpread(NO, test.p_value if test else math.nan, statistics=(test,) if test else ())
    if study.linear_units.errors != "classical":
        return check
    judgement = judge(evidence, refit(evidence, study.sample, ["linear"], replace(study.spec, se=None)).shifts)
    is_unequal = not study.outcome.cut or check.p_value < DETECTED
    return replace(check, judgement=judgement, remedy="--se classical" if is_unequal or judgement.matters else "")


def breusch_pagan(study: Study) -> Statistic | None:
    """n R² of the squared residuals on the predictors, as in R's `bptest`; under weights or clusters, a Wald test."""
    sample = study.working
    squares = (sample.y - study.linear_units.mean(sample.basis)[0]) ** 2
    if np.ptp(squares) <= 1e-9 * squares.max():
        return None
    sample = replace(sample, y=squares / squares.mean())
    fit = fit_linear(sample, LinearFamily(), LINEAR_RIDGE)
    if sample.design.is_simple:
        statistic = max(sample.n * (1 - fit.sse / fit.total_squares), 0)
        p_value = float(chdtrc(sample.n_columns - 1, statistic))
    else:
        fit = with_errors(fit, sample, errors_for_tests(study, sample, "hc3"))
        statistic, p_value, _ = departure(fit, np.eye(sample.n_columns)[1:])
    return None if math.isnan(p_value) else Statistic("linear", "breusch_pagan", statistic, p_value)
