"""The units that figures give predictions and effects in: a number's own, or else those that both models share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from linlog_report.chart import Axis, Mark, Rule
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.wording import Scale, Series
from linlog_report.results.compared import Effect
from linlog_report.results.models import Estimate, Side
from linlog_report.table import Array


@dataclass(frozen=True, slots=True)
class Readout:
    series: Mapping[Side, Series]  # the effects of each model that predicts in these units
    quantity: str  # for the middle of a sentence
    axis: Axis  # of predictions
    fitted: Axis  # of fitted values, against which residuals are drawn
    unit: str  # of effects
    own_units: bool = False

    @property
    def sides(self) -> tuple[Side, ...]:
        return tuple(self.series)

    @property
    def scale(self) -> Scale:
        return self.series["linear"].scale

    def predictions(self, values: Any) -> Array:
        """A logged outcome's are turned back."""
        return np.asarray(self.scale.log_base ** np.asarray(values) if self.scale.log_base else values)

    def estimate(self, effect: Effect, side: Side) -> Estimate | None:
        return self.series[side].of(effect)

    def effect(self, effect: Effect, side: Side) -> Array:
        """The estimate and its limits as printed, for the variable's step."""
        return with_limits(self.series[side].shown(effect))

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


def exposure_change(effect: Effect) -> str:
    """`smoker: yes vs no`, or `age, +10`."""
    variable = effect.variable
    if effect.category is None:
        return phrases.row_label(variable)
    return f"{parts.level_name(variable, effect.category)} vs {variable.level_labels[0]}"
