"""For each kind of outcome: the scale on which figures set the two models side by side, and the units that lead."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from linlog_report.chart import Axis
from linlog_report.formatting import class_name
from linlog_report.names import capital
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.charts.readout import Readout
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.data import scale_limits
from linlog_report.results.models import Side

_MOST_CLASSES = 8  # that get a panel each


@dataclass(frozen=True, slots=True)
class OutcomeAxis:
    """The defaults are for the probability of one event."""

    quantity: str  # for the middle of a sentence
    title: str
    predicted: str = "probability"
    observed: str = "rate"
    unit: str = "percentage points"  # of a change
    percent: bool = True
    possible: tuple[float, float] = (0, 1)
    in_view: tuple[float, ...] = (0,)  # however far from these the data lie
    log_odds: str = "Logistic score (log-odds, all predictors combined)"
    panels: Mapping[int, str] = field(default_factory=lambda: {0: ""})  # the outputs that get one, with its title
    left_out: str = ""  # a sentence about the outputs that do not
    zero_and_one: tuple[str, ...] = ()  # their names, where they are the outcome's only values
    boundaries: str = "one straight boundary"  # between predicted classes; empty where titles do not speak of them

    def axis(self, label: str, include: tuple[float, ...] = ()) -> Axis:
        """With its impossible values shaded."""
        return Axis(label, self.percent, include=include, possible=self.possible)

    def calibration_axes(self) -> tuple[Axis, Axis]:
        return self.axis(f"Predicted {self.predicted}"), Axis(f"Observed {self.observed}", self.percent)


def outcome_axis(results: Results) -> OutcomeAxis:
    outcome, name = results.outcome, parts.name(results.outcome.label)
    if outcome.kind == "ordinal":
        return OutcomeAxis(
            quantity=f"average score of {name}",
            title=f"Average score of {name}",
            predicted="average score",
            observed="average score",
            unit="score",
            percent=False,
            possible=scale_limits(outcome),
            in_view=outcome.scores,
            boundaries="",
        )
    if outcome.kind == "nominal":
        count = len(outcome.classes)
        left_out = f"The commonest {_MOST_CLASSES} of the {count} classes are shown."
        commonest = np.argsort(-np.array(outcome.class_counts), kind="stable")[:_MOST_CLASSES]
        return OutcomeAxis(
            quantity=f"probability of each class of {name}",
            title="Probability",
            log_odds="Logistic log-odds",
            panels={int(code): outcome.class_labels[code] for code in sorted(commonest)},
            left_out=left_out if count > _MOST_CLASSES else "",
            boundaries="straight boundaries",
        )
    quantity = phrases.probability_of(results)
    names = (class_name(outcome, 0), class_name(outcome, 1)) if outcome.kind == "binary" else ()
    return OutcomeAxis(quantity, capital(quantity), zero_and_one=names)


def shared(results: Results) -> Readout:
    """A probability, or an ordinal outcome's average score."""
    scale = outcome_axis(results)
    series = dict(zip(phrases.fitted_models(results), wording(results).compared, strict=True))
    predicted, fitted = scale.axis(capital(scale.predicted)), scale.axis(f"Fitted {scale.predicted}")
    return Readout(series, scale.quantity, predicted, fitted, scale.unit)


def leading(results: Results) -> Readout:
    """A number is told in its own units, which only the linear model predicts."""
    if results.outcome.kind != "continuous":
        return shared(results)
    label, series = wording(results).title, wording(results).leading
    mean, unit = ("geometric mean", "%") if series.scale.log_base else ("mean", label)
    predicted, fitted = Axis(capital(f"{mean} {label}")), Axis(f"Fitted {results.outcome.label}")
    return Readout({"linear": series}, f"{mean} of {parts.name(label)}", predicted, fitted, unit, own_units=True)


def readouts(results: Results) -> dict[Side, Readout]:
    """Each fitted model in the units in which it is told."""
    return {side: leading(results) if side == "linear" else shared(results) for side in phrases.fitted_models(results)}
