"""How well the fitted models predict a second table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from linlog_report.results.compared import Interval
from linlog_report.results.models import Band, Side
from linlog_report.table import Array

# By the JSON's names, such as `auc`. A measure that does not apply is absent; one that the rows cannot give is NaN.
Measures: TypeAlias = Mapping[str, Interval]


@dataclass(frozen=True, slots=True)
class CalibrationCurve:
    """The smoothed outcome along one output's predictions."""

    predicted: Array
    observed: Band


@dataclass(frozen=True, slots=True)
class Decisions:
    """What acting on every row at or above each threshold would do. Each array has one value a threshold."""

    thresholds: Array
    everyone: Array  # the net benefit of acting on all the rows
    net_benefit: Mapping[Side, Array]
    sensitivity: Mapping[Side, Array]
    specificity: Mapping[Side, Array]
    positive_predictive_value: Mapping[Side, Array]


@dataclass(frozen=True, slots=True)
class TwoTables:
    """A number's mean and SD, or the share at one level, in the fitted rows and then in the second table."""

    column: str
    label: str
    level: str | None
    means: tuple[float, float]
    sds: tuple[float, float]
    standardised_difference: float
    beyond_range: float  # cases of the second table that lie outside the fitted rows' range


@dataclass(frozen=True, slots=True)
class Validation:
    name: str  # the file's
    sha256: str
    rows_read: int
    rows_used: int
    left_out: Mapping[str, int]  # rows, by reason: gaps, unseen_level or no_prediction
    n: float
    class_counts: tuple[float, ...]
    clusters: int | None
    weighted: bool
    repeated: float  # cases that are also in the first table; 0 unless they are more than chance would give
    fitted: Mapping[Side, Measures]  # on the rows that the models were fitted to
    measures: Mapping[Side, Measures]
    impossible: float  # cases whose linear prediction lies off the shared scale
    ruled_out: float  # of two classes, the events whose linear prediction is below 0
    calibration: Mapping[Side, tuple[CalibrationCurve, ...]]  # on the shared scale, one an output
    calibration_in_units: CalibrationCurve | None  # of a numeric outcome itself
    decision_curve: Decisions | None  # for two classes
    thresholds: Decisions | None  # at a few round values
    columns: tuple[TwoTables, ...]  # the outcome first
