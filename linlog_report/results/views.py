"""Small summaries of the rows, for figures to draw. `n` is always how many cases lie behind a summary."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from linlog_report.results.data import Variable
from linlog_report.results.models import Band, Side
from linlog_report.table import Array


@dataclass(frozen=True, slots=True)
class Cloud:
    """A point for each case or, above 2,000, for a seeded sample of them, drawn by sampling weight."""

    values: Mapping[str, Array]  # the predictors, where there are at most two
    classes: Array
    observed: Array  # what the linear model fits: outputs × points
    fitted: Array  # by the linear model, in the same units

    def __len__(self) -> int:
        return len(self.classes)


@dataclass(frozen=True, slots=True)
class Bins:
    """The observed mean, with its interval, among cases with neighbouring values of `x`."""

    x: Array
    n: Array
    observed: Band  # one value a bin


@dataclass(frozen=True, slots=True)
class Trend:
    """One output of the shared scale, along one axis."""

    bins: Bins
    linear_mean: Array  # of the linear predictions in each bin
    linear_sd: Array
    beyond: float  # cases in a long thin tail that the axis, the bins and the points leave out
    shown: Array  # for each point of the cloud, whether it lies on the axis
    x: Array  # of each of those points
    linear: Array
    grid: Array
    linear_curve: Array | None  # on the grid, where position on the axis settles the linear prediction
    logistic_curve: Array | None


@dataclass(frozen=True, slots=True)
class Overview:
    """Both models along the only predictor; else along the logistic score; or, lacking that, the linear prediction."""

    along: Literal["predictor", "score", "fitted"]
    trends: tuple[Trend, ...]  # one an output
    log: bool  # for a predictor with a long tail
    class_curves: Array | None  # classes × grid, where the classes share one axis
    crossing: float | None  # the predictor's value at which the event's curve passes the threshold, if just one


@dataclass(frozen=True, slots=True)
class Groups:
    """Each combination of levels that occurs, where all the predictors are categories; at most the largest 24."""

    codes: Array  # variables × groups, in sorted order
    total: int  # groups in the data
    n: Array
    observed: Band  # on the shared scale: outputs × groups
    linear: Array
    logistic: Array | None
    shares: Array  # observed: classes × groups
    probabilities: Array | None  # from the logistic model
    means: Band | None  # of a continuous outcome itself: one value a group
    fitted: Array  # by the linear model, in the outcome's own units


@dataclass(frozen=True, slots=True)
class PredictionCurve:
    """Average predictions with one predictor set to each value of `x` in every row."""

    variable: Variable
    x: Array  # stops short of a long thin tail
    log: bool  # evenly spaced in their logarithms
    linear: Band  # on the shared scale: outputs × values
    linear_units: Band  # in the outcome's own units
    logistic: Band | None
    rug: Array
    n: float


@dataclass(frozen=True, slots=True)
class HeldOutViews:
    calibration: Mapping[Side, tuple[Bins, ...]]  # along the unclipped prediction, for each output
    roc: Mapping[Side, tuple[Array, Array]]  # shares of other rows and of events flagged; empty past two classes


@dataclass(frozen=True, slots=True)
class Regions:
    """The classes that each model predicts over the plane of two predictors."""

    x: Array
    y: Array
    leads: Mapping[str, Array]  # by model: classes × y × x, above zero where that class is predicted


@dataclass(frozen=True, slots=True)
class BinnedResiduals:
    """A nominal outcome pools its classes."""

    fitted: Array
    residual: Array
    reach: Array | None  # logistic: how far from zero chance alone takes a bin, at the level of the intervals


@dataclass(frozen=True, slots=True)
class InfluencePoints:
    """The most influential cases, most first, and a spread of the rest. Rows of leverage 1 are left out."""

    leverage: Array
    cooks_distance: Array
    row_numbers: Array


@dataclass(frozen=True, slots=True)
class Views:
    cloud: Cloud
    n: float  # behind everything but the groups, the overview's bins and the curves
    main: Groups | Overview
    median_gap: float  # between the models' predictions on the shared scale; a row's largest, if it has several
    curves: tuple[PredictionCurve, ...]  # the leading predictor first; none for an exposure's adjusters
    dose_response: PredictionCurve | None  # of a numeric exposure
    splined: bool  # that curve is from a refit with a spline
    held_out: HeldOutViews | None
    regions: Regions | None
    residuals: Mapping[Side, BinnedResiduals]
    quantiles: tuple[Array, Array] | None  # of a normal distribution, and of the studentised linear residuals
    influence: Mapping[Side, InfluencePoints]
