"""The answers to a paper's question: one exposure, nested models, and effects by subgroup."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from linlog_report.results.compared import Effect
from linlog_report.results.data import DesignColumn, Variable
from linlog_report.results.models import Estimate, Key, LinearFit, LogisticFit, TermTest


@dataclass(frozen=True, slots=True)
class AdjustedMean:
    """The average prediction with the exposure set to one value in every row."""

    at: str  # the level or number, as in the JSON
    label: str
    value: float  # the number, or the level's code
    n: float  # cases that really are at this level; NaN for a number
    level: str | None  # the outcome's level, for a nominal outcome
    linear: Estimate  # in the outcome's own units
    logistic: Estimate | None  # a probability, or an ordinal outcome's expected score


@dataclass(frozen=True, slots=True)
class NestedModel:
    """Both models with some of the terms, on the report's rows."""

    model: str  # "1", "2", …
    added: tuple[str, ...]  # the labels of the terms that the model before it lacks
    linear: tuple[Estimate, ...]  # coefficients
    logistic: tuple[Estimate, ...]  # empty where it cannot be estimated
    linear_fit: LinearFit
    logistic_fit: LogisticFit | None
    linear_change: TermTest | None  # against the model before it
    logistic_change: TermTest | None
    classical_change: TermTest | None  # the textbook's F change, where the linear errors are robust and rows unweighted
    effects: tuple[Effect, ...]  # as in `Contrast`, as is the next; only the last model's have differences
    slopes: tuple[Effect, ...]
    risk_ratios: tuple[Estimate, ...]  # as in `Exposure`; empty without an exposure
    standardised: dict[Key, float]  # as in `Linear`
    firth: bool


@dataclass(frozen=True, slots=True)
class Exposure:
    """Its adjusted differences are among `Contrast.effects`, and its odds ratios among the coefficients."""

    variable: Variable
    means: tuple[AdjustedMean, ...]  # at each level; for a number, at its quartiles, on its dose–response curve
    risk_ratios: tuple[Estimate, ...]  # on the log scale, named as the effects are; per unit, for a number
    crude: NestedModel  # the exposure alone

    def own(self, effects: Iterable[Effect]) -> list[Effect]:
        """Those of these effects that are the exposure's."""
        return [effect for effect in effects if effect.variable.name == self.variable.name]


@dataclass(frozen=True, slots=True)
class Subgroup:
    """One effect within one subgroup. Its estimates are NaN where the subgroup is too small to give them."""

    at: str  # the level; or low, mean or high
    label: str
    value: float  # the level's code, or the number that every row is set to
    n: float  # cases in it; NaN where `by` is a number
    events: float  # NaN unless the outcome has two classes and `by` has levels
    effect: Effect
    log_odds_ratio: Estimate | None  # per unit, for a number; None where no single one applies


@dataclass(frozen=True, slots=True)
class Interaction:
    """Whether the effect of `variable` depends on `by`, in each model."""

    variable: Variable
    by: Variable
    in_formula: bool  # else it comes from a refit for --by
    columns: tuple[DesignColumn, ...]  # of the model that holds the product
    linear: TermTest | None
    logistic: TermTest | None
    products: tuple[Estimate, ...]  # the linear coefficients of the product's columns; only for --by in APA style
    gain: float  # the R² that they add; NaN without them, and for a panel or a pool
    firth: bool
    subgroups: tuple[Subgroup, ...]  # by subgroup, and within one by effect; a bent number by its whole step
    slopes: tuple[Subgroup, ...]  # the same, with every number's derivative
    means: tuple[tuple[AdjustedMean, ...], ...]  # by subgroup, along `variable`; empty if too small, or if mirrored


@dataclass(frozen=True, slots=True)
class Bend:
    """A number whose effect is not one slope, by a power or a spline: its effect at its 10th, 50th and 90th centile."""

    variable: Variable
    at: tuple[float, ...]
    effects: tuple[tuple[Effect, ...], ...]  # for each of those, one an output


@dataclass(frozen=True, slots=True)
class ShapeTest:
    """A spline or polynomial against its straight line; or the straight trend across quantile groups against none."""

    variable: Variable
    code: Literal["nonlinearity", "trend"]
    linear: TermTest | None
    logistic: TermTest | None


@dataclass(frozen=True, slots=True)
class Questions:
    exposure: Exposure | None = None
    models: tuple[NestedModel, ...] = ()  # with --block; the last is the report's
    interactions: tuple[Interaction, ...] = ()
    bends: tuple[Bend, ...] = ()
    shapes: tuple[ShapeTest, ...] = ()  # the formula's own, and that of a numeric exposure
    mirrored: tuple[Interaction, ...] = ()  # the formula's interactions the other way round; their tests are the same
