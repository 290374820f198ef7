"""The scales on which effects are printed."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from linlog_report.formatting import Style, compact, denoised, fixed, percent
from linlog_report.report.document import Text
from linlog_report.report.phrases import singular
from linlog_report.results.compared import Effect
from linlog_report.results.models import Estimate


@dataclass(frozen=True, slots=True)
class Scale:
    """How changes, and the averages that they are changes in, are printed."""

    heading: str  # over a column of changes
    measure: str  # of a difference between two groups, as the name of a row
    unit: str = ""  # straight after a change: ` percentage points`, ` kg`, `%`
    factor: float = 1
    log_base: float | None = None  # changes in this logarithm are turned back into percentages

    def change(self, estimate: Estimate, step: float = 1) -> Estimate:
        """An effect per unit, as printed for this step."""
        scaled = replace(estimate, estimate=denoised(estimate)).times(step * self.factor)
        if self.log_base is None:
            return scaled
        size, low, high = (100 * (self._unlogged(x) - 1) for x in (scaled.estimate, scaled.conf_low, scaled.conf_high))
        error = scaled.std_error * math.log(self.log_base) * (100 + size)
        return replace(scaled, estimate=size, std_error=error, conf_low=low, conf_high=high)

    def average(self, value: float) -> float:
        return value * self.factor if self.log_base is None else self._unlogged(value)

    def averages(self, estimate: Estimate) -> Estimate:
        """An average prediction with its limits, as printed."""
        middle, low, high = map(self.average, (estimate.estimate, estimate.conf_low, estimate.conf_high))
        slope = self.factor if self.log_base is None else middle * math.log(self.log_base)
        return replace(estimate, estimate=middle, std_error=estimate.std_error * slope, conf_low=low, conf_high=high)

    def average_text(self, value: float, decimals: int) -> str:
        """`43%`, `4.5 kg`. The decimals are those of a change."""
        if self.factor == 100:
            return percent(value, decimals)
        return compact(self._unlogged(value), 3) if self.log_base else fixed(value, decimals) + self.unit

    def places(self, style: Style, column: Iterable[Estimate | None]) -> int:
        """One number of decimals for printed changes. Percentages have one, unless their errors are very small."""
        if style.name == "aea" or (self.factor == 1 and not self.log_base):
            return style.places(column)
        return style.places((one and one.times(3) for one in column), least=1)

    def amount(self, value: float, decimals: int, short: bool = False) -> str:
        """The size of a change with its unit: `19 percentage points` or, short, `19 points`."""
        number, unit = fixed(abs(value), decimals), self.unit.replace(" percentage", "") if short else self.unit
        return number + (singular(unit) if number == "1" else unit)

    def _unlogged(self, value: float) -> float:
        return math.exp(min(value * math.log(self.log_base or math.e), 700))


POINTS = Scale("Change in probability, percentage points", "risk difference, points", " percentage points", 100)
SCORES = Scale("Change in average score", "difference in average score")


@dataclass(frozen=True, slots=True)
class Series:
    """One model's effects on one scale: a column of a table."""

    name: Text
    scale: Scale
    of: Callable[[Effect], Estimate | None]

    def shown(self, effect: Effect) -> Estimate | None:
        estimate = self.of(effect)
        return estimate and self.scale.change(estimate, effect.variable.step)
