"""The words for an outcome with ordered classes."""

from collections.abc import Mapping
from typing import ClassVar

from linlog_report.formatting import count, significant
from linlog_report.names import listing
from linlog_report.report.phrases import how_many
from linlog_report.report.wording.binary import Wording
from linlog_report.report.wording.scales import SCORES


class Ordinal(Wording):
    shared = SCORES
    guess = "the average score"
    limits = ("the lowest score", "the highest score")
    only_logistic_gives = "Use the logistic model for the chance of each class, as the linear one gives only a score."
    to_trust = "For the average score, trust the linear one, which does not assume one odds ratio for every step."
    clipping = "Linear predictions are clipped to the range of the scores."
    squared_error = "Mean squared error"
    odds_ratio = "odds ratio for a higher class"
    rarer_part = "smaller half of the scale"
    class_rates: ClassVar[Mapping[int, str]] = {}
    validation_error = "Mean squared error of the score"
    further_rule = "For ranking, the ordered classes are pooled into two, at their most even split."
    sources = ("McCullagh",)

    def calibration_gap(self, output: int, gap: float) -> tuple[str, str]:
        return "scores", significant(gap, 2)

    @property
    def size(self) -> str:
        return f"{len(self.outcome.classes)} ordered classes"

    def quantity(self, level: str | None = None) -> str:
        return f"the average {self.outcome.label} score"

    def gap(self, level: str | None, amount: str, higher: bool) -> str:
        return f"The average {self.outcome.label} score was {amount} {'higher' if higher else 'lower'}"

    def _scored(self, *codes: int) -> list[str]:
        pairs = [(f"{self.outcome.scores[code]:g}", self.outcome.class_labels[code]) for code in codes]
        return [score if score == label else f"{score} ({label})" for score, label in pairs]

    @property
    def scoring(self) -> str:
        return f"Scores run from {' to '.join(self._scored(0, -1))}."

    @property
    def odds_of(self) -> str:
        return "of a higher class"

    @property
    def linear_target(self) -> str:
        return f"the {self.outcome.label} score"

    def left_sides(self, level: str | None) -> tuple[str, str]:
        return f"average {self.outcome.label} score", f"log-odds({self.outcome.label} above class j)"

    @property
    def shortfall(self) -> str:
        return f"on each side of some split of the scale, and the most even split leaves {count(self.outcome.rarer)}"

    @property
    def classifying(self) -> str:
        return "Linear predicts the class with the nearest score, and logistic the most probable class."

    @property
    def described(self) -> str:
        scores = listing(self._scored(*range(len(self.outcome.scores))), 12)
        return f"{self.outcome.label}, scored {scores}, in {how_many(self.results, self.results.data.n)}"

    @property
    def model_names(self) -> tuple[str, str]:
        return "a linear regression of the scores", "a proportional-odds logistic regression"
