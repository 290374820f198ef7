"""What each check found: facts, and an answer to "does a conclusion change?". `report.check_words` has the words."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

from linlog_report.results.compared import Effect
from linlog_report.results.data import Variable
from linlog_report.results.models import Estimate, Side

Harmless: TypeAlias = Literal["no", "fragile", "borderline", "within_error", "probably_not", "unknown"]
Answer: TypeAlias = Literal[Harmless, "possibly", "predictions", "shape", "size", "narrowly", "yes"]


class Statistic(NamedTuple):
    """One entry of a model's `checks` in the JSON."""

    side: Side
    code: str
    statistic: float
    p_value: float = math.nan
    term: str | None = None


class Departure(NamedTuple):
    """A test of an assumption. A `slight` departure is real, perhaps, but seen only because there are so many rows."""

    statistic: float  # F where the model has finite degrees of freedom, else chi-square
    p_value: float
    strength: Literal["none", "slight", "signs", "clear"]


class Shift(NamedTuple):
    """One effect in one model: as reported, and after a refit."""

    effect: Effect
    side: Side
    before: Estimate
    after: Estimate

    @property
    def changed(self) -> bool:
        return self.before.direction != self.after.direction


class Judgement(NamedTuple):
    answer: Answer
    about: tuple[str, ...] = ()  # the labels of the predictors concerned
    shift: Shift | None = None  # the clearest change of conclusion in a refit or, failing one, the largest move

    @property
    def matters(self) -> bool:
        return self.answer not in get_args(Harmless)


NO = Judgement("no")


@dataclass(frozen=True)
class Check:
    judgement: Judgement
    _: KW_ONLY
    statistics: tuple[Statistic, ...] = ()
    remedy: str = ""  # the option that applies it, as it would be typed


@dataclass(frozen=True)
class UnequalSpread(Check):
    p_value: float


@dataclass(frozen=True)
class Normality(Check):
    p_value: float  # NaN where Shapiro and Wilk's test does not apply
    skewness: float
    excess_kurtosis: float
    shape: Literal["normal", "mild", "high_tail", "low_tail", "heavy", "flat"]


@dataclass(frozen=True)
class ImpossiblePredictions(Check):
    limits: tuple[float, float]
    beyond: tuple[float, float]  # cases below the lower limit, and above the upper one
    extremes: tuple[float, float]
    unclipped_skill: float


@dataclass(frozen=True)
class EnoughEvents(Check):
    per_coefficient: float


@dataclass(frozen=True)
class ProportionalOdds(Check):
    test: Departure | None = None  # None where the rows or clusters are too few
    used_firth: bool = False
    column: str = ""  # the label of the one whose odds ratio is least constant
    step: float = 1
    by_split: tuple[Estimate, ...] = ()


@dataclass(frozen=True)
class Curvature(Check):
    side: Side
    test: Departure
    tested: tuple[Variable, ...]  # the numbers whose squares were tested, most bent first; none for RESET


@dataclass(frozen=True)
class MissedInteraction(Check):
    side: Side
    pair: tuple[str, ...]  # the labels of the clearest
    p_value: float
    pairs: int  # tested together


@dataclass(frozen=True)
class Calibration(Check):
    test: Departure
    groups: int
    gap: float  # between fitted and observed, on average
    output: int


@dataclass(frozen=True)
class InfluentialRows(Check):
    distance: float  # Cook's, the largest
    reach: float  # in standard errors: the most that one row can move an estimate
    left_out: tuple[int, ...] = ()  # a row number for each case
    refit: Literal["none", "plain", "exact", "separated"] = "none"


@dataclass(frozen=True)
class Collinearity(Check):
    worst: Variable | None  # None where only a predictor's own powers and products overlap
    inflation: float  # for each of its coefficients
    dropped: Variable | None = None


@dataclass(frozen=True)
class AsCategories(Check):
    test: Departure | None  # of the first against its straight line; None where the rows are too few
    tested: tuple[Variable, ...]


@dataclass(frozen=True)
class LostRows(Check):
    share: float
    imputations: int
    sampled: int | None  # the rows imputed, where they are a sample
