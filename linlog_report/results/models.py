"""What each model found. Numbers are unrounded, and NaN where they do not exist."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from linlog_report.table import Array

Side: TypeAlias = Literal["linear", "logistic"]


@dataclass(frozen=True, slots=True)
class Estimate:
    term: str
    estimate: float
    std_error: float
    statistic: float
    p_value: float
    conf_low: float
    conf_high: float
    level: str | None = None  # the outcome's level, for a nominal outcome

    @property
    def direction(self) -> int:
        """1 or -1 where the interval lies on one side of zero; 0 where the data do not settle it."""
        return 1 if self.conf_low > 0 else -1 if self.conf_high < 0 else 0

    def times(self, factor: float) -> "Estimate":
        """For a factor above zero."""
        size, error, low, high = (factor * x for x in (self.estimate, self.std_error, self.conf_low, self.conf_high))
        return replace(self, estimate=size, std_error=error, conf_low=low, conf_high=high)

    def without_error(self) -> "Estimate":
        return Estimate(self.term, self.estimate, math.nan, math.nan, math.nan, math.nan, math.nan, self.level)


@dataclass(frozen=True, slots=True)
class TermTest:
    """A type II test of all a term's coefficients at once."""

    term: str
    statistic: float
    df: int
    p_value: float
    test: Literal["F", "likelihood-ratio", "wald"]


@dataclass(frozen=True, slots=True)
class LinearFit:
    """A nominal outcome pools its classes' sums of squares."""

    r_squared: float
    adj_r_squared: float
    sigma: float
    sse: float
    total_sum_of_squares: float
    residual_df: float
    below: float  # people with a fitted value under the lowest possible one; NaN for a continuous outcome
    above: float
    outside_unit_interval: float  # people with any impossible value; NaN unless the values are probabilities
    lowest: float  # fitted value
    highest: float


@dataclass(frozen=True, slots=True)
class LogisticFit:
    """On the rows that were fitted. AUC, sensitivity and specificity need two classes."""

    log_likelihood: float
    null_log_likelihood: float
    aic: float
    bic: float
    mcfadden_r_squared: float
    log_loss: float
    brier: float
    accuracy: float
    auc: float = math.nan
    auc_low: float = math.nan
    auc_high: float = math.nan
    sensitivity: float = math.nan
    specificity: float = math.nan


@dataclass(frozen=True, slots=True)
class Model:
    coefficients: tuple[Estimate, ...]
    errors: str  # classical, hc0 to hc3, cluster or survey
    df: float  # of the t distribution behind tests and intervals; infinite for z
    term_tests: tuple[TermTest, ...]
    confusion: Array  # people, observed class by predicted class, on the rows that were fitted


@dataclass(frozen=True, slots=True)
class Linear(Model):
    fit: LinearFit
    exact: bool  # no residuals, so no errors, tests or checks
    classical: tuple[Estimate, ...]  # the same coefficients with classical errors; empty where those are the errors
    standardised: Mapping[tuple[str, str | None], float]  # by term and level: SDs of the outcome per SD of the column


@dataclass(frozen=True, slots=True)
class Logistic(Model):
    fit: LogisticFit
    method: Literal["maximum-likelihood", "firth"]
    intervals: Literal["wald", "profile"]
    thresholds: tuple[Estimate, ...]  # ordinal: logit P(Y ≤ j) = threshold j − xβ
    unadjusted: tuple[Estimate, ...]  # each term that is not an interaction, fitted alone on the same rows


@dataclass(frozen=True, slots=True)
class Band:
    """Estimates with their intervals; each array is outputs × rows."""

    estimate: Array
    low: Array
    high: Array


@dataclass(frozen=True, slots=True)
class LinearPredictions:
    mean: Band  # in the outcome's units, unclipped
    individual: Band | None  # continuous: where one new row's value will fall
    chance: Array | None  # continuous: the normal tail beyond the cut
    classes: Array


@dataclass(frozen=True, slots=True)
class LogisticPredictions:
    mean: Band  # on the shared scale: the event's probability, the expected score, or each class's probability
    probabilities: Band  # one row a class
    score: Array  # log-odds, one row a linear index; an ordinal score is xβ, without a threshold
    classes: Array


@dataclass(frozen=True, slots=True)
class Predictions:
    """Both models on some rows. A row with a gap has NaN estimates and class -1."""

    values: Mapping[str, Array]  # every predictor: numbers, or level codes
    assumed: Mapping[str, Array]  # for each predictor, the rows that took its typical value
    linear: LinearPredictions
    logistic: LogisticPredictions | None

    def __len__(self) -> int:
        return len(self.linear.classes)
