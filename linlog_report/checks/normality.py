"""The shape of a numeric outcome's residuals and, where a logarithm cures their skew, what that changes."""

import math
from dataclasses import replace

import numpy as np

from linlog_report.checks.conclusions import judge, refit
from linlog_report.checks.departures import DETECTED, FEWEST_SPARE_ROWS, LINEAR_RIDGE, standardised
from linlog_report.checks.evidence import Evidence
from linlog_report.design.sample import Sample
from linlog_report.inference.study import Study
from linlog_report.models.influence import LEVERAGE_ONE, deletion_factor, leverage
from linlog_report.models.least_squares import fit_linear
from linlog_report.models.linear_families import LinearFamily
from linlog_report.results.checked import NO, Judgement, Normality, Statistic
from linlog_report.table import Array

_MOST_TESTED = 5_000  # past this the test rejects harmless tails
_FEWEST_FOR_SHAPE = 50  # to judge by skewness and kurtosis alone
_SKEWED, _HEAVY_TAILED, _FLAT = 1, 3, -1  # skewness; excess kurtosis


def normality(evidence: Evidence) -> Normality | None:
    study, sample = evidence.table, _rows(evidence.table)
    if not study.outcome.cut or study.classical.df < FEWEST_SPARE_ROWS:
        return None
    test = shapiro_wilk(study)
    if test is None and sample.n < _FEWEST_FOR_SHAPE:
        return None
    skewness, kurtosis = _moments(sample.y - study.linear_units.mean(sample.basis)[0], sample)
    p_value, statistics = (test.p_value, (test,)) if test else (math.nan, ())
    check = Normality(NO, p_value, skewness, kurtosis, "normal", statistics=statistics)
    if p_value >= DETECTED:
        return check
    if abs(skewness) >= _SKEWED:
        check = replace(check, shape="high_tail" if skewness > 0 else "low_tail")
    elif not _FLAT < kurtosis < _HEAVY_TAILED:
        check = replace(check, shape="heavy" if kurtosis > 0 else "flat")
    else:
        return replace(check, shape="mild") if test else check
    if study.linear_units.errors == "classical":  # otherwise the range for one row follows the residuals' shape
        check = replace(check, judgement=Judgement("predictions"))
    return _with_logarithm(evidence, check) if check.shape == "high_tail" else check


def _rows(study: Study) -> Sample:
    """A panel's residuals are taken within whole groups, where a group's only row has none."""
    sample, groups = study.sample, study.sample.design.groups
    if groups is None:
        return study.working
    return sample.weighted(sample.weights / sample.count * (np.bincount(groups, sample.count)[groups] > 1))


def shapiro_wilk(study: Study) -> Statistic | None:
    """Of the internally studentised residuals. The test needs independent rows of equal weight."""
    sample, fit = study.sample, study.classical
    if sample.n > _MOST_TESTED or not sample.design.is_simple:
        return None
    from scipy.stats import shapiro

    hat = leverage(fit, sample, slice(None))
    studentised = (sample.y - fit.mean(sample.basis)[0]) * deletion_factor(hat, 0.5) / math.sqrt(fit.sse / fit.df)
    statistic, p_value = shapiro(np.repeat(studentised, (sample.count * (hat <= LEVERAGE_ONE)).astype(np.intp)))
    return Statistic("linear", "shapiro_wilk", float(statistic), float(p_value))


def _moments(residuals: Array, sample: Sample) -> tuple[float, float]:
    """Skewness and excess kurtosis."""
    scaled = standardised(sample.design.within_groups(residuals), sample)
    third, fourth = np.average([scaled**3, scaled**4], axis=1, weights=sample.weights)
    return float(third), float(fourth) - 3


def _with_logarithm(evidence: Evidence, check: Normality) -> Normality:
    sample, working, formula = evidence.study.sample, _rows(evidence.table), evidence.design.roles.formula
    if formula.outcome[0] != "column" or sample.y.min() <= 0:
        return check
    fit = fit_linear(replace(working, y=np.log(working.y)), LinearFamily(), LINEAR_RIDGE)
    skewness, _ = _moments(np.log(working.y) - fit.mean(working.basis)[0], working)
    if fit.exact or abs(skewness) >= min(_SKEWED, check.skewness / 2):
        return check
    others = tuple(table._replace(y=np.log(table.y)) for table in sample.completions)
    logged = judge(
        evidence, refit(evidence, replace(sample, y=np.log(sample.y), completions=others), ["linear"]).shifts
    )
    # The sizes of effects on a logarithm are in other units, so only conclusions can be compared.
    judgement = logged if logged.matters or logged.answer == "borderline" else check.judgement
    remedy = evidence.option_for(formula.terms, outcome=("call", "log", formula.outcome))
    return replace(check, judgement=judgement, remedy=f"{remedy} without --cut" if evidence.study.spec.cut else remedy)
