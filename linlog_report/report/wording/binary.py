"""The words for a yes/no outcome, on which the other kinds build."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from linlog_report.formatting import compact, count, percent, rarest_class, significant
from linlog_report.names import capital, listing, quoted
from linlog_report.report.phrases import (
    LINEAR,
    LOGISTIC,
    event_name,
    fitted_models,
    how_many,
    is_labelled,
    names_event,
    probability_of,
)
from linlog_report.report.wording.scales import POINTS, Scale, Series
from linlog_report.results import Results
from linlog_report.results.data import Outcome, scale_limits
from linlog_report.results.models import Model, Side, Within


@dataclass(frozen=True)
class Wording:
    """All that the report says differently for each kind of outcome. A subclass changes only what differs."""

    results: Results
    shared: ClassVar[Scale] = POINTS  # the scale on which the two models are compared
    guess: ClassVar[str] = "the overall rate"  # what the baseline predicts for every row
    limits: ClassVar[tuple[str, str]] = ("0%", "100%")
    only_logistic_gives: ClassVar[str] = ""
    to_trust: ClassVar[str] = "For this effect, trust the logistic one, whose slope can flatten near 0% and 100%."
    clipping: ClassVar[str] = "Linear predictions are clipped to 0–100%."
    squared_error: ClassVar[str] = "Brier score"
    odds_ratio: ClassVar[str] = "odds ratio"  # empty where it is not about the finding's own comparison
    rarer_part: ClassVar[str] = "rarer outcome"  # whose size limits the number of coefficients
    slope: ClassVar[str] = "linear model’s slope"
    effects_method: ClassVar[str] = (
        "Effects are average marginal effects (slopes for numbers, changes from the reference for categories)"
    )
    spread_can_be_equal: ClassVar[bool] = False  # as classical errors and F tests assume
    class_rates: ClassVar[Mapping[int, str]] = {1: "sensitivity", 0: "specificity"}  # by class, the event first
    summed_over: ClassVar[str] = ""  # follows "sum of squared errors"
    validation_error: ClassVar[str] = "Brier score"
    further_rule: ClassVar[str] = ""  # a sentence on how the verdict is reached
    sources: ClassVar[tuple[str, ...]] = ("DeLong",)  # first authors, as in `references`

    @property
    def outcome(self) -> Outcome:
        return self.results.outcome

    @property
    def side(self) -> Side:
        """The model whose effects are the findings."""
        return "logistic" if self.results.logistic else "linear"

    @property
    def model(self) -> Model:
        return fitted_models(self.results)[self.side]

    @property
    def sides(self) -> tuple[Side, ...]:
        """The models of the outcome itself, as against a cut of it."""
        return tuple(fitted_models(self.results))

    @property
    def compared(self) -> tuple[Series, ...]:
        linear = Series(LINEAR, self.shared, lambda effect: effect.linear)
        logistic = Series(LOGISTIC, self.shared, lambda effect: effect.logistic)
        return (linear, logistic) if self.results.logistic else (linear,)

    @property
    def reported(self) -> tuple[Series, ...]:
        """The columns of the main table of effects. The findings use the last."""
        return self.compared

    @property
    def leading(self) -> Series:
        return self.reported[-1]

    @property
    def paired(self) -> tuple[Series, ...]:
        """One column for each model, on the scale in which that model is told."""
        return self.compared

    @property
    def coefficients_give_effects(self) -> bool:
        """Whether a table of coefficients leaves nothing for a table of effects to add."""
        return False

    @property
    def has_default_cut(self) -> bool:
        """Whether a number was cut at its median only because logistic regression needs two classes."""
        return False

    @property
    def misses_pattern(self) -> bool:
        """Whether a small tree predicts the outcome itself clearly better than the regressions do."""
        return self.results.contrast.verdict == "nonlinear"

    @property
    def is_given_away(self) -> bool:
        """Whether a predictor leaves nothing to explain. No other can then show an effect, however real it is."""
        confusion = self.model.confusion
        return len(self.results.separated_by) == 1 and bool(confusion.trace() == confusion.sum())

    @property
    def title(self) -> str:
        return self.outcome.label

    def modelled(self, side: Side) -> str:
        return self.outcome.label

    def naming_cut(self, text: str, joint: str = " for ") -> str:
        """Words about the logistic model, followed by its event where that is not the outcome itself."""
        return text

    @property
    def percent_heading(self) -> str:
        """Over a column of probabilities."""
        return "%"

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the most that the linear model's target can be."""
        return scale_limits(self.outcome)

    @property
    def impossible(self) -> str:
        """`puts 9 rows below 0%`, or nothing if the linear model stays within what is possible."""
        fit, (low, high) = self.results.linear.fit, self.limits
        sides = {f"below {low}": fit.below, f"above {high}": fit.above}
        parts = [f"{how_many(self.results, n)} {where}" for where, n in sides.items() if n > 0]
        return f"puts {listing(parts)}" if parts else ""

    def calibration_gap(self, output: int, gap: float) -> tuple[str, str]:
        """What was fitted and observed, and how far apart the two were."""
        return "rates", f"{significant(100 * gap, 2)} percentage points"

    def unchanging(self, within: Within) -> str:
        """How many of a panel's groups say nothing about change."""
        if within.unchanging:
            return f"In {count(within.unchanging)} of them {self.outcome.label} never changes"
        return f"Every one of them has some change in {self.outcome.label}"

    @property
    def size(self) -> str:
        """For the line of facts."""
        share, weighted = self.outcome.class_shares[1], ", weighted" if self.results.recipe.weights else ""
        shown = percent(share, int(min(share, 1 - share) < 0.1))
        return f"{count(self.outcome.class_counts[1])} ({shown}{weighted}) with {event_name(self.results)}"

    def event(self, level: str | None) -> str:
        return self.outcome.label if names_event(self.results) else event_name(self.results)

    def quantity(self, level: str | None = None) -> str:
        """What rises or falls. `level` is the class of a nominal outcome."""
        return f"the {probability_of(self.results)}"

    def gap(self, level: str | None, amount: str, higher: bool) -> str:
        """The start of a sentence that compares two groups."""
        event = capital(self.event(level)) if is_labelled(self.results, self.outcome.name) else self.event(level)
        return f"{quoted(event)} was {amount} {'more' if higher else 'less'} common"

    def on_class(self, level: str | None, joint: str = ", on ") -> str:
        """Follows the name of an effect, to say which class of a nominal outcome it is on."""
        return joint + self.event(level) if level else ""

    @property
    def subject(self) -> str:
        """What the effects are on."""
        return self.quantity()

    @property
    def scoring(self) -> str:
        """A sentence that the findings cannot be read without, if there is one."""
        return ""

    @property
    def odds_of(self) -> str:
        return f"of {event_name(self.results)}"

    @property
    def linear_target(self) -> str:
        return f"{self.subject}, from 0 to 1"

    def left_sides(self, level: str | None) -> tuple[str, str]:
        """Of the linear and the logistic equation."""
        return f"P({event_name(self.results)})", f"log-odds({event_name(self.results)})"

    @property
    def shortfall(self) -> str:
        """Follows the number of rows that it takes to rank the models."""
        rarer = self.outcome.rarer
        return f"in each class, and only {count(rarer)} {'has' if rarer == 1 else 'have'} {rarest_class(self.outcome)}"

    @property
    def classifying(self) -> str:
        return (
            f"The event is predicted where its probability is at least {compact(100 * self.results.spec.threshold)}%."
        )

    @property
    def described(self) -> str:
        """The outcome and the sample, for Methods."""
        events, size = count(self.outcome.class_counts[1]), how_many(self.results, self.results.data.n)
        return f"{self.event(None)} ({events} events in {size})"

    @property
    def model_names(self) -> tuple[str, str]:
        return "a linear probability model", "a logistic regression"
