"""How the two models differ."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from linlog_report.results import conventions
from linlog_report.results.data import Variable
from linlog_report.results.models import Estimate, Key

Verdict: TypeAlias = Literal[
    "too_little_data",
    "nonlinear",
    "neither_predicts",
    "cut_loses_information",
    "logistic_better",
    "linear_better",
    "tie",
    "cannot_rank",
]


@dataclass(frozen=True, slots=True)
class Effect:
    """A variable's average effect, per unit, on the shared scale: a probability, or an ordinal outcome's score."""

    term: str
    variable: Variable
    category: int | None  # the level that is set against the reference; 1 for a flag; None for a number
    level: str | None  # the outcome's level, for a nominal outcome
    linear: Estimate
    logistic: Estimate | None
    difference: Estimate | None  # logistic − linear
    linear_units: Estimate  # in the outcome's own units; differs from `linear` only for a continuous outcome
    logistic_ends: tuple[float, float]  # the average prediction at the reference, and at the level
    alone: bool  # the coefficient named `term` carries the whole effect, so it has one odds ratio
    further_terms: tuple[str, ...]  # the powers and interactions that let it vary from row to row

    @property
    def key(self) -> Key:
        return self.term, self.level

    @property
    def label(self) -> str:
        if self.variable.kind == "category" and self.category is not None:
            return f"{self.variable.label}: {self.variable.level_labels[self.category]}"
        return self.variable.label

    @property
    def smaller_group(self) -> float:
        """The cases in the smaller of the two groups that it compares; infinite for a number."""
        if self.category is None:
            return math.inf
        return min(self.variable.level_counts[code] for code in (0, self.category))

    def without_errors(self) -> "Effect":
        sides = {name: getattr(self, name) for name in ("linear", "linear_units", "logistic", "difference")}
        return replace(self, **{name: estimate and estimate.without_error() for name, estimate in sides.items()})


@dataclass(frozen=True, slots=True)
class Interval:
    estimate: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Score:
    """One model on held-out rows."""

    model: str  # baseline, linear, logistic or tree
    skill: Interval  # the percentage of the baseline's squared error that it removes
    brier: float  # ordinal: the mean squared error of the expected score
    accuracy: float
    log_loss: float = math.nan
    auc: float = math.nan


@dataclass(frozen=True, slots=True)
class BetterTerm:
    """The one added term that most helps the logistic model, where the tree clearly wins."""

    term: str
    variables: tuple[str, ...]  # two for a product, one for a square
    formula: str
    skill: float
    accuracy: float


@dataclass(frozen=True, slots=True)
class CrossValidation:
    folds: int
    repeats: int
    n: int  # fewer than `Data.n` where a seeded sample was used
    scores: Mapping[str, Score]
    gain: Interval | None  # G: logistic skill − linear skill
    tree_gain: Interval  # T: the tree's skill − the better model's
    better_term: BetterTerm | None = None

    @property
    def tree_wins(self) -> bool:
        return self.tree_gain.estimate >= conventions.TREE_LEAD and self.tree_gain.low > 0


@dataclass(frozen=True, slots=True)
class Contrast:
    effects: tuple[Effect, ...]  # as the page shows them: bent numbers by whole steps, and no unsound errors
    slopes: tuple[Effect, ...]  # as other software gives them: every number's derivative, and every error
    coincide: bool  # one coefficient a group, so both models just give each group's rate
    cross_validation: CrossValidation | None
    verdict: Verdict
    rows_needed: int  # in the rarer class, to rank the models
    evidence_ratio: float  # continuous: among clear effects, the median of |t| on the number over logistic's |z|

    @property
    def winner(self) -> str | None:
        """The model that predicts clearly better, if one does."""
        return {"linear_better": "linear", "logistic_better": "logistic"}.get(self.verdict)


@dataclass(frozen=True, slots=True)
class OtherCut:
    """The logistic model again, at another cut of a continuous outcome."""

    value: float
    event_share: float
    effects: tuple[Estimate, ...]  # average effects on the probability, per unit, named as in `Contrast.effects`
