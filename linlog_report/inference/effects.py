"""Each variable's average effect in both models, on the scale that they share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from linlog_report.design.layout import term_name
from linlog_report.design.sample import Sample
from linlog_report.inference.averages import Sweep, SweptRows, average_predictions, average_slopes
from linlog_report.models.estimates import Estimates
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.linear_families import LinearFamily
from linlog_report.results.data import Variable
from linlog_report.results.models import Estimate
from linlog_report.table import Array

_STEP_IN_SDS = 1e-4


@dataclass(frozen=True, slots=True)
class Comparison:
    """One effect: the change between two of the sweeps' settings, over the step between them; or a column's slope."""

    term: str
    variable: Variable
    category: int | None = None
    low: int = 0
    high: int = 0
    step: float = 1
    column: int | None = None  # of a number that stands alone, which needs no settings


class AverageEffects(NamedTuple):
    """By effect, and within an effect by output."""

    values: Array
    gradients: Array
    ends: Array  # the mean prediction in the low and the high setting; NaN for a slope


@dataclass(frozen=True)
class EffectPlan:
    """A number's effect is its derivative; a flag's or a category's is the change from the reference."""

    sweeps: tuple[Sweep, ...]
    comparisons: tuple[Comparison, ...]

    @property
    def columns(self) -> list[int]:
        return [pair.column for pair in self.comparisons if pair.column is not None]

    def between(self, by_setting: Array, by_column: Array | float = math.nan) -> Array:
        """From settings and slopes on the first axis to effects on the first axis."""
        signs, steps, slopes = self._contrasts
        effects: Array = signs @ by_setting.reshape(len(by_setting), math.prod(by_setting.shape[1:]))
        effects /= steps
        effects = effects.reshape(len(effects), *by_setting.shape[1:])
        effects[slopes] = by_column
        return effects

    @cached_property
    def _contrasts(self) -> tuple[sparse.csr_array, Array, Array]:
        """Effects × settings, with 1 for the high one and −1 for the low; the steps; and which effects are slopes."""
        slopes = np.array([pair.column is not None for pair in self.comparisons], dtype=bool)
        signs = np.zeros((len(slopes), sum(len(sweep.values) for sweep in self.sweeps)))
        for row, pair in zip(signs, self.comparisons, strict=True):
            if pair.column is None:
                row[[pair.high, pair.low]] = 1, -1
        return sparse.csr_array(signs), np.reshape([pair.step for pair in self.comparisons], (-1, 1)), slopes

    def names(self, outputs: Sequence[str | None]) -> list[tuple[str, str | None]]:
        return [(pair.term, level) for pair in self.comparisons for level in outputs]

    def average(self, fit: Fit[Family], sample: Sample) -> AverageEffects:
        swept, slopes = average_predictions(fit, sample, self.sweeps), average_slopes(fit, sample, self.columns)
        values, gradients = self.between(swept.means, slopes.means), self.between(swept.gradients, slopes.gradients)
        ends = np.full((*values.shape, 2), np.nan)
        for own, pair in zip(ends, self.comparisons, strict=True):
            if pair.column is None:
                own[:] = swept.means[[pair.low, pair.high]].T
        return AverageEffects(values.ravel(), gradients.reshape(values.size, len(fit.params)), ends.reshape(-1, 2))

    def is_constant(self, fit: Fit[Family], sample: Sample) -> bool:
        """Whether every row has the same effects."""
        is_straight = isinstance(fit.family, LinearFamily)
        return is_straight and all(sample.layout.stands_alone(sweep.variable) for sweep in self.sweeps)

    def by_row(self, fit: Fit[Family], sample: Sample, settings: SweptRows, rows: slice) -> Array:
        """Each row's own effects: (effects · outputs) × rows."""
        family, slopes = fit.family, np.zeros(())
        if self.columns:
            coefficients = family.split(fit.params)[0] @ sample.to_basis[:, self.columns]
            _, slope = family.mean_and_slope(*family.at(fit.params, sample.basis[:, rows]))
            slopes = np.dot(coefficients.T, np.hstack(list(slope[:, : family.indices])))
            slopes = slopes.reshape(len(slopes), family.outputs, -1)
        return self.between(settings.means(fit, rows), slopes).reshape(-1, rows.stop - rows.start)

    def averaging_variance(self, fit: Fit[Family], sample: Sample, effects: Array) -> Array:
        """What the effects would vary by even if the coefficients were known, as other rows would be averaged over.

        The delta method leaves this out. Where a predictor is strong, it is most of the variance.
        """
        if self.is_constant(fit, sample):
            return np.zeros(len(effects))
        settings = SweptRows(sample, self.sweeps)

        def deviations(rows: slice) -> Array:
            gaps = self.by_row(fit, sample, settings, rows)
            gaps -= effects[:, None]
            return gaps if sample.sampling_weights is None else gaps * sample.sampling_weights[rows]

        width = len(effects) + 2 * settings.size * fit.family.local
        return sample.design.variance_of_total(deviations, width) / sample.total_weight**2

    def estimates(
        self, fit: Fit[Family], sample: Sample, average: AverageEffects, outputs: Sequence[str | None]
    ) -> Estimates:
        """Their variance adds the averaging to the delta method's."""
        delta = fit.delta_method(self.names(outputs), average.values, average.gradients)
        variance = delta.variance + self.averaging_variance(fit, sample, average.values)
        df = np.minimum(delta.df, sample.design.df) if sample.clusters and fit.errors == "cluster" else delta.df
        return Estimates(delta.names, average.values, variance, df, delta.variance)


def plan_effects(
    sample: Sample, slopes: bool = False, only: str | None = None, whole_steps: bool = False
) -> EffectPlan:
    """A bent number's effect is that of its whole step, as the page shows it, unless `slopes` is set."""
    layout, sweeps, comparisons, start = sample.layout, [], [], 0
    for name, variable in layout.variables.items():
        if not layout.using[name] or only not in (None, name):
            continue  # aliased, or not asked for
        term = term_name((("column", name),))
        is_stepped = whole_steps or (variable.bent and not slopes)
        if variable.kind == "number" and not is_stepped and layout.stands_alone(name):
            comparisons.append(Comparison(term, variable, column=layout.using[name][0]))
            continue
        if variable.kind == "number":
            sweep = _whole_step(sample, variable) if is_stepped else _nudges(sample, variable)
            step = 1 if sweep.move is np.multiply else sweep.values[1] - sweep.values[0]
            comparisons.append(Comparison(term, variable, None, start, start + 1, step))
        elif variable.kind == "flag":
            sweep = Sweep(name, (0, 1))
            comparisons.append(Comparison(term, variable, 1, start, start + 1, 1))
        else:
            factors = {factor for position in layout.using[name] for factor in layout.columns[position].factors}
            codes = [
                code for code in range(1, len(variable.levels)) if {("level", name, code), ("level", name, 0)} & factors
            ]
            sweep = Sweep(name, (0, *codes))
            comparisons += [
                Comparison(f"{name}[{variable.levels[code]}]", variable, code, start, start + place, 1)
                for place, code in enumerate(codes, 1)
            ]
        sweeps.append(sweep)
        start += len(sweep.values)
    return EffectPlan(tuple(sweeps), tuple(comparisons))


def average_effects(
    fits: Sequence[Fit[Family]], sample: Sample, outputs: Sequence[str | None], confidence: float
) -> list[tuple[Estimate, ...]]:
    """Each fit's effects per unit."""
    plan = plan_effects(sample)
    return [plan.estimates(fit, sample, plan.average(fit, sample), outputs).summarise(confidence) for fit in fits]


def _whole_step(sample: Sample, variable: Variable) -> Sweep:
    """Up from each value or, where a function has no value there, up to it."""
    if variable.factor:
        return Sweep(variable.name, (1, variable.factor), np.multiply)
    is_open_above = _is_defined(sample, variable, variable.step)
    return Sweep(variable.name, (0, variable.step) if is_open_above else (-variable.step, 0), np.add)


def _is_defined(sample: Sample, variable: Variable, shift: float) -> bool:
    moved = {**sample.values, variable.name: sample.values[variable.name] + shift}
    return all(
        np.isfinite(sample.layout.matrix(moved, len(sample), [position])).all()
        for position in sample.layout.using[variable.name]
    )


def _nudges(sample: Sample, variable: Variable) -> Sweep:
    """A small step across each value. At the edge of a function's domain, as for the root of 0, the slope can be
    infinite, so there the effect is that of one whole step away from the edge.
    """
    step = _STEP_IN_SDS * variable.sd or _STEP_IN_SDS
    # A logarithm curves on the scale of the value itself, which near zero is far below the SD.
    step = min(step, variable.minimum / 100) if variable.minimum > 1e-6 * step else step
    step = 2.0 ** math.floor(math.log2(step))  # a power of two adds exactly, even to a timestamp
    if all(_is_defined(sample, variable, shift) for shift in (-step / 2, step / 2)):
        return Sweep(variable.name, (-step / 2, step / 2), np.add)
    return _whole_step(sample, replace(variable, factor=None))
