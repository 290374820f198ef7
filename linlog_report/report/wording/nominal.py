"""The words for an outcome with unordered classes."""

from collections.abc import Mapping
from typing import ClassVar

from linlog_report.formatting import class_name
from linlog_report.names import listing
from linlog_report.report.phrases import how_many
from linlog_report.report.wording.binary import Wording


class Nominal(Wording):
    guess = "the overall shares"
    clipping = "Linear predictions are clipped to 0–100% and rescaled to sum to 100%."
    odds_ratio = ""
    rarer_part = "rarest class"
    class_rates: ClassVar[Mapping[int, str]] = {}
    summed_over = ", over all classes"
    sources = ()

    @property
    def impossible(self) -> str:
        outside = self.results.linear.fit.outside_unit_interval
        return f"gives {how_many(self.results, outside)} an impossible probability" if outside else ""

    def calibration_gap(self, output: int, gap: float) -> tuple[str, str]:
        return f"rates of {self.outcome.class_labels[output]}", super().calibration_gap(output, gap)[1]

    @property
    def size(self) -> str:
        return f"{len(self.outcome.classes)} unordered classes"

    def event(self, level: str | None) -> str:
        return class_name(self.outcome, self.outcome.classes.index(level))

    def quantity(self, level: str | None = None) -> str:
        if level is None:
            return f"the probability of each class of {self.outcome.label}"
        return f"the probability that {self.event(level)}"

    @property
    def odds_of(self) -> str:
        return f"of each class against {self.outcome.class_labels[0]}"

    def left_sides(self, level: str | None) -> tuple[str, str]:
        labels = self.outcome.class_labels
        label = labels[self.outcome.classes.index(level)]
        return f"P({label})", f"log-odds({label} vs {labels[0]})"

    @property
    def classifying(self) -> str:
        return "Each model predicts the class that it gives the highest probability."

    @property
    def described(self) -> str:
        size = how_many(self.results, self.results.data.n)
        return f"{self.outcome.label} ({listing(self.outcome.class_labels, last='or')}; {size})"

    @property
    def model_names(self) -> tuple[str, str]:
        reference = self.outcome.class_labels[0]
        return "a linear probability model for each class", f"a multinomial logistic regression (against {reference})"
