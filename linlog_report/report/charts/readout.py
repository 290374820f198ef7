"""The units that figures give predictions and effects in: a number's own, or else those that both models share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linlog_report.names import capital
from linlog_report.report import phrases
from linlog_report.report.chart import Axis, Mark, Rule
from linlog_report.report.charts import parts
from linlog_report.report.charts.outcome_axis import outcome_axis
from linlog_report.report.wording import Scale, wording
from linlog_report.results import Results
from linlog_report.results.compared import Effect
from linlog_report.results.models import Estimate, Side
from linlog_report.table import Array


@dataclass(frozen=True, slots=True)
class Readout:
    sides: tuple[Side, ...]  # the models that predict in these units
    quantity: str  # for the middle of a sentence
    axis: Axis  # of predictions
    scale: Scale  # of effects
    unit: str
    own_units: bool = False

    def predictions(self, values: Any) -> Array:
        """A logged outcome's are turned back."""
        return np.asarray(self.scale.log_base ** np.asarray(values) if self.scale.log_base else values)

    def estimate(self, effect: Effect, side: Side) -> Estimate | None:
        if side == "logistic":
            return effect.logistic
        return effect.linear_units if self.own_units else effect.linear

    def effect(self, effect: Effect, side: Side) -> Array:
        """The estimate and its limits as printed, for the variable's step."""
        estimate = self.estimate(effect, side)
        return with_limits(estimate and self.scale.change(estimate, effect.variable.step))

    def forest(self, effects: list[Effect], pitch: float) -> tuple[Mark, ...]:
        """A rule at zero, and then each model's estimate and interval, an effect a row."""
        values = {side: np.array([self.effect(one, side) for one in effects]) for side in self.sides}
        return Rule(x=0), *self.paired(values, pitch)

    def paired(self, values: dict[Side, Array], pitch: float) -> list[Mark]:
        """Estimates with intervals, from each model's rows × (estimate, low, high)."""
        apart, marks = (len(values) - 1) * min(0.2, 4 / pitch), list[Mark]()
        for side, found in values.items():
            y = np.arange(len(found)) + (-apart if side == "linear" else apart)
            marks += parts.across(y, found[:, 0], found[:, 1], found[:, 2], side, self.key(side))
        return marks

    def key(self, side: Side) -> str:
        return parts.NAMES[side] if len(self.sides) > 1 else ""


def with_limits(estimate: Estimate | None) -> Array:
    return np.array([estimate.estimate, estimate.conf_low, estimate.conf_high] if estimate else [np.nan] * 3)


def shared(results: Results) -> Readout:
    """A probability, or an ordinal outcome's average score."""
    scale = outcome_axis(results)
    axis = scale.axis(capital(scale.predicted))
    return Readout(parts.sides(results), scale.quantity, axis, wording(results).shared, scale.unit)


def leading(results: Results) -> Readout:
    """A number is told in its own units, which only the linear model predicts."""
    if results.outcome.cut is None:
        return shared(results)
    label, scale = wording(results).title, wording(results).leading.scale
    mean, unit = ("geometric mean", "%") if scale.log_base else ("mean", label)
    axis = Axis(capital(f"{mean} {label}"))
    return Readout(("linear",), f"{mean} of {parts.name(label)}", axis, scale, unit, own_units=True)


def exposure_change(effect: Effect) -> str:
    """`smoker: yes vs no`, or `age, +10`."""
    variable = effect.variable
    if effect.category is None:
        return phrases.row_label(variable)
    return f"{parts.level_name(variable, effect.category)} vs {variable.level_labels[0]}"
