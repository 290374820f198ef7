"""Adjusted means and risk ratios: functions of the average prediction with one variable set in every row."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.inference.averages import Sweep, SweptRows, average_predictions, interval
from linlog_report.inference.comparison import Among
from linlog_report.inference.effects import plan_effects
from linlog_report.inference.study import Study
from linlog_report.models.estimates import Estimates, Name, pool
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.names import number_text
from linlog_report.results.data import scale_limits
from linlog_report.results.models import Estimate
from linlog_report.results.questions import AdjustedMean
from linlog_report.table import Array

_QUARTILES = (0.25, 0.5, 0.75)
# From the means (settings × outputs), some quantities and their derivatives by the flattened means.
_Transform = Callable[[Array], tuple[Array, Array]]


def centiles(sample: Sample, name: str, shares: Sequence[float]) -> tuple[float, ...]:
    """Values that occur, without repeats."""
    found = np.quantile(sample.values[name], shares, weights=sample.weights, method="inverted_cdf")
    return tuple(np.unique(found).tolist())


def adjusted_means(
    study: Study, name: str, among: Among | None = None, shares: Sequence[float] = _QUARTILES
) -> tuple[AdjustedMean, ...]:
    """At each level of the variable or, for a number, at these centiles."""
    variable, outcome = study.sample.layout.variables[name], study.outcome
    values = tuple(map(float, range(len(variable.levels)))) or centiles(study.sample, name, shares)
    texts = variable.levels or tuple(map(number_text, values))
    names = [(text, level) for text in texts for level in outcome.outputs]

    def side(fits: Sequence[Fit[Family] | None]) -> Sequence[Estimate | None]:
        found = _pooled(
            study, fits, Sweep(name, values), names, lambda means: (means.ravel(), np.eye(means.size)), among
        )
        # That a mean differs from zero is no finding.
        return [replace(one, statistic=math.nan, p_value=math.nan) for one in found] or [None] * len(names)

    limits = scale_limits(outcome)
    linear, logistic = side([one.linear_units for one in study.tables]), side([one.logistic for one in study.tables])
    unsound = {code for cell in study.empty_cells for other, code in cell if other == name} if among is None else set()
    unsound |= study.lone_levels.get(name, set())
    means = []
    for position, (first, second) in enumerate(zip(linear, logistic, strict=True)):
        assert first is not None
        place, second = position // len(outcome.outputs), second and _kept_within(second, limits)
        if place in unsound:
            first, second = first.without_error(), second and second.without_error()
        label, n = texts[place], math.nan
        if variable.levels:
            label, n = variable.level_labels[place], variable.level_counts[place]
        means.append(AdjustedMean(texts[place], label, values[place], n, first.level, first, second))
    return tuple(means)


def risk_ratios(study: Study, name: str) -> tuple[Estimate, ...]:
    """Logarithms of ratios of the logistic model's average risks; a number's is taken across its step, per unit."""
    variable, outputs = study.sample.layout.variables[name], study.outcome.outputs
    plan = plan_effects(study.sample, only=name, whole_steps=True)
    if study.outcome.scores or not plan.comparisons:
        return ()

    def log_ratios(means: Array) -> tuple[Array, Array]:
        slopes = np.diag(1 / means.ravel()).reshape(*means.shape, -1)
        return plan.between(np.log(means)).ravel(), plan.between(slopes).reshape(-1, means.size)

    found = _pooled(study, [one.logistic for one in study.tables], plan.sweeps[0], plan.names(outputs), log_ratios)
    codes = [pair.category for pair in plan.comparisons for _ in outputs]
    return tuple(
        ratio if study.can_measure(variable.name, code) else ratio.without_error()
        for ratio, code in zip(found, codes, strict=False)
    )


def _pooled(
    study: Study,
    fits: Sequence[Fit[Family] | None],
    sweep: Sweep,
    names: Sequence[Name],
    transform: _Transform,
    among: Among | None = None,
) -> tuple[Estimate, ...]:
    """Empty where there is no fit."""
    tables = [
        _in_table(fit, among(table.sample) if among else table.sample, sweep, names, transform)
        for table, fit in zip(study.tables, fits, strict=True)
        if fit
    ]
    return pool(tables).summarise(study.spec.confidence) if tables else ()


def _in_table(
    fit: Fit[Family], sample: Sample, sweep: Sweep, names: Sequence[Name], transform: _Transform
) -> Estimates:
    """As for an average effect, the variance adds that of the averaging to the delta method's."""
    means, gradients = average_predictions(fit, sample, [sweep])
    values, slopes = transform(means)
    settings = SweptRows(sample, [sweep])

    def deviations(rows: slice) -> Array:
        own = settings.means(fit, rows) - means[:, :, None]
        moves: Array = slopes @ own.reshape(means.size, -1)
        return moves if sample.sampling_weights is None else moves * sample.sampling_weights[rows]

    delta = fit.delta_method(names, values, slopes @ gradients.reshape(means.size, -1))
    averaging = sample.design.variance_of_total(deviations, 2 * means.size) / sample.total_weight**2
    return replace(delta, variance=delta.variance + averaging, delta_variance=delta.variance)


def _kept_within(mean: Estimate, limits: tuple[float, float]) -> Estimate:
    band = interval(np.asarray(mean.estimate), np.asarray(mean.conf_high - mean.estimate), limits)
    return replace(mean, conf_low=float(band.low), conf_high=float(band.high))
