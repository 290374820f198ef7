"""What each model found. Numbers are unrounded, and NaN where they do not exist."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from linlog_report.table import Array

Side: TypeAlias = Literal["linear", "logistic"]
Key: TypeAlias = tuple[str, str | None]  # a term, and the level of a nominal outcome
GROUP_MEANS = "group means"  # the `term` of the design columns that --within adds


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
    df: float = math.inf  # of the t distribution behind the test and the interval; infinite for z
    delta_std_error: float | None = None  # of an average effect, with the rows taken as fixed

    @property
    def key(self) -> Key:
        return self.term, self.level

    @property
    def direction(self) -> int:
        """1 or -1 where the interval lies on one side of zero; 0 where the data do not settle it."""
        if self.conf_low > 0:
            return 1
        return -1 if self.conf_high < 0 else 0

    def times(self, factor: float) -> "Estimate":
        """For a factor above zero."""
        size, error, low, high = (factor * x for x in (self.estimate, self.std_error, self.conf_low, self.conf_high))
        delta = self.delta_std_error and factor * self.delta_std_error
        return replace(self, estimate=size, std_error=error, conf_low=low, conf_high=high, delta_std_error=delta)

    def without_error(self) -> "Estimate":
        return Estimate(
            self.term, self.estimate, math.nan, math.nan, math.nan, math.nan, math.nan, self.level, math.nan
        )


@dataclass(frozen=True, slots=True)
class TermTest:
    """A test of several coefficients at once."""

    term: str
    statistic: float
    df: int
    p_value: float
    test: Literal["F", "likelihood-ratio", "wald"]
    denominator_df: float = math.inf  # of F


@dataclass(frozen=True, slots=True)
class LinearFit:
    """A nominal outcome pools its classes' sums of squares."""

    r_squared: float
    adj_r_squared: float
    within_r_squared: float  # of the variation within the groups of --within; NaN without them
    sigma: float
    sse: float
    total_sum_of_squares: float
    residual_df: float
    below: float  # cases fitted under the lowest possible value, which is 0 for a number that is never negative
    above: float
    outside_unit_interval: float  # cases with any impossible value; NaN unless the values are probabilities
    lowest: float  # fitted value
    highest: float
    f_statistic: float  # classical, of all the slopes; NaN for a nominal outcome, sampling weights or imputation
    f_df: int
    f_p_value: float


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
    chi_square: float  # the likelihood ratio against no predictors; NaN for sampling weights or imputation
    chi_square_df: int
    chi_square_p_value: float
    cox_snell_r_squared: float
    nagelkerke_r_squared: float
    auc: float = math.nan
    auc_low: float = math.nan
    auc_high: float = math.nan
    sensitivity: float = math.nan
    specificity: float = math.nan


@dataclass(frozen=True, slots=True)
class Model:
    coefficients: tuple[Estimate, ...]
    errors: str  # cr2 (with or without clusters), classical, hc0 to hc3, cluster or survey
    df: float  # of the t distribution behind predictions; infinite for z. Each estimate has its own
    fitted_by: str  # `statsmodels OLS`, `statsmodels Logit` and so on, or `linlog-report`
    classical: tuple[Estimate, ...]  # with the textbook's errors; empty where those are the errors, and under weights
    unadjusted: tuple[Estimate, ...]  # each term that is not an interaction, alone; linear: only in the medical style
    term_tests: tuple[TermTest, ...]
    confusion: Array  # cases, observed class by predicted class, on the rows that were fitted


@dataclass(frozen=True, slots=True)
class Correlations:
    """Pearson's, among the outcome and then the numbers and flags that have a column of their own."""

    labels: tuple[str, ...]
    matrix: Array


@dataclass(frozen=True, slots=True)
class Linear(Model):
    fit: LinearFit
    exact: bool  # no residuals, so no errors, tests or checks
    standardised: Mapping[Key, float]  # from standardised variables
    correlations: Correlations | None  # None for a nominal outcome


@dataclass(frozen=True, slots=True)
class LinearOnCut:
    """Least squares on a continuous outcome's cut, coded 0 and 1."""

    coefficients: tuple[Estimate, ...]
    fit: LinearFit


@dataclass(frozen=True, slots=True)
class Logistic(Model):
    fit: LogisticFit
    method: Literal["maximum-likelihood", "firth"]
    intervals: Literal["wald", "profile"]
    thresholds: tuple[Estimate, ...]  # ordinal: logit P(Y ≤ j) = threshold j − xβ


@dataclass(frozen=True, slots=True)
class Within:
    """The groups of --within."""

    groups: int
    unchanging: int  # those whose outcome is the same in all their rows
    unchanging_class: int  # the same for the logistic model's classes, which differ for a cut
    between: tuple[str, ...]  # predictors that are constant within groups, whose effects compare different groups
    test: TermTest | None  # of all the group means in the linear model: do within and between effects differ?


@dataclass(frozen=True, slots=True)
class Band:
    """Estimates with their intervals; each array is outputs × rows."""

    estimate: Array
    low: Array
    high: Array


@dataclass(frozen=True, slots=True)
class NewRowRange:
    """A row's scale is `interp(index @ its basis, knots, scales)`. Its value falls up to `below` scales under the
    line or `above` scales over it; the line's own uncertainty is then added in quadrature.
    """

    index: Array
    knots: Array
    scales: Array
    below: float
    above: float
    follows_spread: bool = False
    follows_shape: bool = False


@dataclass(frozen=True, slots=True)
class LinearPredictions:
    mean: Band  # in the outcome's units, unclipped
    individual: Band | None  # continuous: where one new row's value will fall
    chance: Array | None  # continuous: the probability of passing the cut, by least squares on the cut; unclipped
    classes: Array


@dataclass(frozen=True, slots=True)
class LogisticPredictions:
    mean: Band  # on the shared scale: the event's probability, the expected score, or each class's probability
    probabilities: Band  # one row a class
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
