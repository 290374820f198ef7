"""What was modelled: the rows, the outcome, the predictors and the design columns made from them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypeAlias

import numpy as np

from linlog_report.options import Cut, Kind
from linlog_report.results.missing_values import Imputation
from linlog_report.table import Array

# A tree of plain tuples, so that Python, the calculator and the reproduction scripts all read the same one:
#   ("column", name)   ("number", 2.0)   ("negate", a)   ("call", "log", a)   ("+" | "-" | "*" | "/" | "^", a, b)
#   ("level", name, code), which is 1 where the category `name` has its level number `code`, and else 0.
Expression: TypeAlias = tuple[Any, ...]
Combination: TypeAlias = tuple[tuple[str, int], ...]  # of levels: each predictor's name and code
LOG_BASES = {"log": math.e, "log2": 2, "log10": 10}


@dataclass(frozen=True, slots=True)
class QuantileGroup:
    """The numbers that one level of quantiles(x, k) stands for. The outer groups have no end."""

    above: float
    up_to: float
    median: float  # the group's score in the test for trend


@dataclass(frozen=True, slots=True)
class Variable:
    """A predictor. A `flag` is a 0/1 number. A category's values are codes into `levels`; 0 is the reference."""

    name: str
    label: str
    kind: Literal["number", "flag", "category"]
    levels: tuple[str, ...]  # empty for a number; ("0", "1") for a flag
    level_labels: tuple[str, ...]
    level_counts: tuple[float, ...]  # cases at each level
    mean: float
    sd: float
    minimum: float
    maximum: float
    step: float  # a number's effect is shown for this many units; 1 for the others
    typical: float  # the mean, or the commonest level: what a prediction assumes if not told
    origin: datetime | None = None  # for dates, which are held as days since this one
    bent: bool = False  # by a logarithm, a root or the like, so that its slope says little about a whole step
    factor: float | None = None  # the effect is shown for multiplying the number by this; `step` is then 1
    groups: tuple[QuantileGroup, ...] = ()  # for each level, where the category is a number cut by quantiles()

    def coded(self, values: Array) -> Array:
        """The column's values as the model holds them: unchanged, unless quantiles() groups them."""
        if not self.groups:
            return values
        inside = [(group.above < values) & (values <= group.up_to) for group in self.groups]
        return np.select(inside, range(len(inside)), -1)

    def is_outside(self, values: Array) -> Array:
        """Which values lie beyond the data."""
        outside: Array = ((values < self.minimum) | (values > self.maximum)) & (self.kind != "category")
        return outside


@dataclass(frozen=True, slots=True)
class DesignColumn:
    """One coefficient's column: the product of its factors. The intercept has none."""

    name: str  # as in the JSON: `read:gender[male]`
    label: str  # for readers: `Reading score × gender: male`
    term: str  # `read:gender`
    factors: tuple[Expression, ...]
    factor_labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Curve:
    """A term that bends one number over several columns."""

    variable: str
    shape: Literal["spline", "polynomial"]
    function: str  # ns, rcs or poly
    knots: tuple[float, ...]  # a spline's, the outer two included, on the scale of what the function was given


@dataclass(frozen=True, slots=True)
class Outcome:
    """The logistic model's `classes` are (no event, event), or the levels: lowest or reference first."""

    name: str
    label: str
    kind: Kind
    classes: tuple[str, ...]  # as in the data; for a cut, rules such as `bwt < 2500`
    class_labels: tuple[str, ...]
    class_counts: tuple[float, ...]  # cases, without sampling weights
    class_shares: tuple[float, ...]  # with them
    levels: tuple[str, ...]  # the column's own levels, in order; empty for a continuous outcome
    cut: Cut | None = None
    scores: tuple[float, ...] = ()  # what the linear model fits for each ordinal class
    event_guessed: bool = False
    is_amount: bool = False  # a number that is never negative here; not a logarithm, which may be

    @property
    def two_classes(self) -> bool:
        return len(self.classes) == 2

    @property
    def outputs(self) -> tuple[str | None, ...]:
        """The level that each output of the shared scale belongs to. Only a nominal outcome has several."""
        return self.classes if self.kind == "nominal" else (None,)

    @property
    def rarer(self) -> float:
        """Cases in the class that limits the fit. Ordered classes pool: the smaller side of their most even split."""
        if self.kind != "ordinal":
            return min(self.class_counts)
        counts = self.class_counts
        return max(min(sum(counts[:split]), sum(counts[split:])) for split in range(1, len(counts)))


def scale_limits(outcome: Outcome) -> tuple[float, float]:
    """The lowest and highest values possible on the shared scale."""
    return (outcome.scores[0], outcome.scores[-1]) if outcome.kind == "ordinal" else (0, 1)


@dataclass(frozen=True, slots=True)
class ColumnSummary:
    """One variable in the data table. Each tuple of numbers has an entry for each group, and then the total.

    Means, SDs and shares are weighted, and counts are not. Imputed values are left out of all of them.
    """

    column: str
    label: str
    variable: Variable | None  # None for the outcome
    level_labels: tuple[str, ...]  # empty for a number
    means: tuple[float, ...]  # these two are empty for a category or flag
    sds: tuple[float, ...]
    counts: tuple[tuple[float, ...], ...]  # for each level
    shares: tuple[tuple[float, ...], ...]
    gaps: int  # rows with no value here, whether they were dropped or imputed
    standardised_difference: float  # unsigned, the largest between two groups; NaN where there is none


@dataclass(frozen=True, slots=True)
class Description:
    """The rows used, by the exposure if it has levels, else by the outcome's classes. A number has only its total."""

    by: Literal["exposure", "outcome"] | None
    groups: tuple[str, ...]  # labels, in the order of the codes
    n: tuple[float, ...]  # cases in each group, and then in all
    columns: tuple[ColumnSummary, ...]  # the outcome first; the variable that makes the groups is not among them


@dataclass(frozen=True, slots=True)
class LeftOut:
    """Rows of the table by the first reason that kept them out. With those used, they add up to the rows read."""

    outside_where: int = 0
    no_outcome: int = 0
    gaps: int = 0
    zero_weight: int = 0  # or a count of 0


@dataclass(frozen=True, slots=True)
class DroppedAgainstKept:
    """A column's mean (or its share at `level`) in the rows dropped for gaps, and in those kept."""

    column: str
    level: str | None
    dropped: float
    kept: float
    rows: int  # dropped rows that have a value here
    standardised_difference: float


@dataclass(frozen=True, slots=True)
class Data:
    rows_read: int  # of a file of imputed tables, those of one table
    rows_used: int
    left_out: LeftOut
    n: float  # cases: the rows, each as many times as its count
    clusters: int | None
    strata: int | None  # that hold a row in use
    labels: Mapping[str, str]  # of the table's columns that the formula names, the outcome's first
    gaps: Mapping[str, int]  # rows with no value, for each column that has any, among those inside --where
    dropped: tuple[DroppedAgainstKept, ...]
    description: Description
    imputation: Imputation | None


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to rebuild the model from the table. Column names are spelt as in the file."""

    formula: str  # as --formula takes it
    outcome: Expression
    columns: tuple[DesignColumn, ...]  # intercept first; aliased ones are left out
    term_labels: Mapping[str, str]
    curves: Mapping[str, Curve]  # by term
    empty_cells: tuple[Combination, ...]  # of an interaction
    unmeasured: frozenset[str]  # columns that rest on a level within one cluster, whose errors the page withholds
    # ("and" | "or", a, b, …)   ("not", a)   ("among", ("column", name), level, level, …)
    # ("==" | "!=" | "<" | "<=" | ">" | ">=", ("column", name), ("number", 40.0) | ("column", other))
    # A gap is unknown, as in R, and a row is kept only where the whole is true.
    where: Expression | None
    cluster: str | None  # numbered within `strata`
    strata: str | None
    within: str | None
    imputed: str | None
    frequency: str | None
    trials: str | None
    weights: str | None  # rescaled to average 1 before use
