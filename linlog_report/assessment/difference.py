"""The difference between the two models' effects, with an interval that allows for their sharing the same rows."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr, stdtrit

from linlog_report.assessment.averages import Averages, Settings
from linlog_report.assessment.effects import EffectPlan
from linlog_report.design.sample import Sample
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.influence import deletion_factor, leverage, scores, sum_over_units
from linlog_report.results.models import Estimate
from linlog_report.table import Array


def differences(
    fits: tuple[Fit[Family], Fit[Family]],
    averages: tuple[Averages, Averages],
    sample: Sample,
    plan: EffectPlan,
    outputs: Sequence[str | None],
    confidence: float,
) -> tuple[Estimate, ...]:
    """The second fit's effects minus the first's.

    The standard error is the root sum of squares of each unit's influence: through both fits, and through the
    averaging. That understates the uncertainty when a few rows carry it, so the interval allows for each row's
    leverage and uses a t distribution with Satterthwaite's degrees of freedom.
    """
    settings = Settings(sample, plan.sweeps)
    first, second = (plan.between(average.means).ravel() for average in averages)
    gaps = second - first
    pulls = [
        plan.between(average.gradients).reshape(len(gaps), -1) @ fit.bread
        for fit, average in zip(fits, averages, strict=True)
    ]

    def influence(rows: slice) -> Array:
        changes = settings.changes(rows)
        first, second = (
            fit.family.mean(settings.indices(fit, rows, changes), fit.family.split(fit.params)[1]) for fit in fits
        )
        by_setting = (second - first).reshape(len(outputs), settings.size, -1).swapaxes(0, 1)
        averaging = (plan.between(by_setting).reshape(len(gaps), -1) - gaps[:, None]) / sample.total_mass
        if sample.weight is not None:
            averaging *= sample.weight[rows]
        plain, adjusted = averaging, averaging.copy()
        for sign, fit, pull in zip((-1, 1), fits, pulls, strict=True):
            through_fit = (sign * pull) @ scores(fit, sample, rows)
            plain += through_fit
            adjusted += through_fit * deletion_factor(leverage(fit, sample, rows))
        return np.vstack([plain, adjusted])

    def moments(influences: Array, count: Array) -> tuple[Array, Array]:
        squares = influences * influences
        return squares @ count, (squares[len(gaps) :] ** 2) @ count

    width = settings.size * max(fit.family.local for fit in fits) * 2
    squares, fourth_powers = sum_over_units(sample, influence, moments, width)
    units = sample.clusters or sample.people
    variance, adjusted = np.split(squares * (units / (units - 1) if sample.clusters else 1), 2)
    df = np.clip(2 / np.maximum(fourth_powers / squares[len(gaps) :] ** 2 - 1 / units, 1e-12), 1, units - 1)
    statistic = gaps / np.sqrt(adjusted)
    reach = stdtrit(df, (1 + confidence) / 2) * np.sqrt(adjusted)
    p_values = 2 * stdtr(df, -np.abs(statistic))
    rows = np.column_stack([gaps, np.sqrt(variance), statistic, p_values, gaps - reach, gaps + reach])
    return tuple(
        Estimate(term, gap, error, t, p, low, high, level)
        for (term, level), (gap, error, t, p, low, high) in zip(plan.names(outputs), rows.tolist(), strict=True)
    )
