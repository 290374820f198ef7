"""The difference between the two models' effects, with an interval that allows for their sharing the same rows."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.inference.averages import SweptRows
from linlog_report.inference.effects import AverageEffects, EffectPlan
from linlog_report.models.estimates import Estimates
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.influence import deletable, deletion_factor, leverage, scores
from linlog_report.results.models import Estimate
from linlog_report.table import Array


def differences(
    fits: tuple[Fit[Family], Fit[Family]],
    averages: tuple[AverageEffects, AverageEffects],
    sample: Sample,
    plan: EffectPlan,
    outputs: Sequence[str | None],
) -> Estimates:
    """The second fit's effects minus the first's.

    The delta variance is the sum of squares of each unit's influence, through both fits and through the averaging
    (Mize, Doan and Long 2019). A Wald interval from it covers as little as 80%, so the variance that is used allows
    for each row's leverage, and its degrees of freedom for how few units carry it.
    """
    settings = SweptRows(sample, plan.sweeps)
    gaps = averages[1].values - averages[0].values
    signs, is_constant = (-1, 1), [plan.is_constant(fit, sample) for fit in fits]
    throughs = [sign * one.gradients @ fit.bread for sign, fit, one in zip(signs, fits, averages, strict=True)]

    def influence(rows: slice) -> Array:
        plain, adjusted = both = np.zeros((2, len(gaps), rows.stop - rows.start))
        shares = (1 if sample.sampling_weights is None else sample.sampling_weights[rows]) / sample.total_weight
        for sign, fit, average, constant in zip(signs, fits, averages, is_constant, strict=True):
            if not constant:
                deviations = plan.by_row(fit, sample, settings, rows)
                deviations -= average.values[:, None]
                deviations *= sign * shares
                both += deviations
        for fit, through in zip(fits, throughs, strict=True):
            through_fit = through @ scores(fit, sample, rows)
            plain += through_fit
            through_fit *= deletion_factor(deletable(fit, leverage(fit, sample, rows)))
            adjusted += through_fit
        return both.reshape(2 * len(gaps), -1)

    def moments(values: Array, count: Array) -> tuple[Array, Array]:
        squares = values * values
        return squares @ count, (squares[len(gaps) :] ** 2) @ count

    width = 3 * len(gaps) + settings.size * max(fit.family.local for fit in fits)
    squares, fourth_powers = sample.design.sum_over_units(influence, moments, width)
    units = sample.design.units
    variance, adjusted = np.split(squares * (1 if sample.design.is_simple else units / (units - 1)), 2)
    # A quarter of Satterthwaite's, because a sample's kurtosis falls well short of a long-tailed population's.
    df = np.clip(0.5 / np.maximum(fourth_powers / squares[len(gaps) :] ** 2 - 1 / units, 1e-12), 1, sample.design.df)
    return Estimates(plan.names(outputs), gaps, adjusted, df, variance)


def reaching_outward(wald: Estimate) -> Estimate:
    """A difference with the limit that is further from zero moved out, as its error grows with its size."""
    if not wald.std_error > 0:
        return wald.without_error()
    reach = wald.std_error * _outward_reach(wald.statistic, (wald.conf_high - wald.estimate) / wald.std_error)
    if wald.estimate < 0:
        return replace(wald, conf_low=wald.estimate - reach)
    return replace(wald, conf_high=wald.estimate + reach)


def _outward_reach(statistic: float, critical: float) -> float:
    """How many standard errors the interval reaches away from zero.

    Two fits to the same classes differ only through the bend of the S-curve, so a sample that understates the gap
    understates its error too. As for a Poisson count, the variance is taken to grow in proportion to the gap, and the
    limit is where the test would just reject with that variance. The growth fades out as the gap's sign becomes unsure.
    """
    growth = critical * abs(statistic) / (statistic**2 + 1) / 2
    return critical * (growth + math.hypot(1, growth))
