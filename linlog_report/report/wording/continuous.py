"""The words for a numeric outcome."""

import math

from linlog_report.formatting import count
from linlog_report.names import capital
from linlog_report.report.phrases import LINEAR, event_name, how_many, name_and_unit, without_unit
from linlog_report.report.wording.binary import Wording
from linlog_report.report.wording.scales import Scale, Series
from linlog_report.results.conventions import COSTLY_CUT
from linlog_report.results.data import LOG_BASES
from linlog_report.results.models import Side, Within


class Continuous(Wording):
    """A number is told in its own units, and a logged one in percentages. Its cut is a side issue."""

    slope = "slope"
    effects_method = "On the cut, average marginal effects were compared with those of a linear probability model"
    spread_can_be_equal = True
    further_rule = (
        f"Cutting loses information if clear effects typically have a linear t of {COSTLY_CUT} or more times their "
        "logistic z."
    )

    @property
    def _log_base(self) -> float | None:
        """Where the outcome is the logarithm of a column."""
        match self.results.recipe.outcome:
            case ("call", function, ("column", _)):
                return LOG_BASES.get(function)
        return None

    @property
    def side(self) -> Side:
        return "linear"

    @property
    def sides(self) -> tuple[Side, ...]:
        return ("linear",)

    @property
    def reported(self) -> tuple[Series, ...]:
        unit = name_and_unit(self.outcome.label)[1]
        scales = [
            Scale(f"Change in {self.outcome.label}", f"difference in mean{unit and ', '}{unit}", unit and f" {unit}")
        ]
        if base := self._log_base:
            scales.append(Scale(f"Change in {self.title}, %", "difference, %", "%", log_base=base))
        return tuple(Series(LINEAR, scale, lambda effect: effect.linear_units) for scale in scales)

    @property
    def paired(self) -> tuple[Series, ...]:
        return self.leading, self.compared[1]

    @property
    def coefficients_give_effects(self) -> bool:
        return not self._log_base

    @property
    def has_default_cut(self) -> bool:
        return self.results.spec.cut is None

    @property
    def misses_pattern(self) -> bool:
        """The tree is grown on the cut, so it does not judge the line."""
        return False

    @property
    def is_given_away(self) -> bool:
        """Separating the cut still leaves the number to explain."""
        return any(notice.code == "nearly_exact" for notice in self.results.notices)

    def modelled(self, side: Side) -> str:
        return event_name(self.results) if side == "logistic" else self.outcome.label

    def naming_cut(self, text: str, joint: str = " for ") -> str:
        return f"{text}{joint}{event_name(self.results)}"

    @property
    def percent_heading(self) -> str:
        return f"% with {event_name(self.results)}"

    @property
    def bounds(self) -> tuple[float, float]:
        """A number that is never negative is taken to be a count or an amount."""
        return 0 if self.results.linear.fit.below >= 0 else -math.inf, math.inf

    def unchanging(self, within: Within) -> str:
        text, one_sided = super().unchanging(within), within.unchanging_class
        return f"{text}, and in {count(one_sided)} it stays on one side of the cut" if one_sided else text

    @property
    def title(self) -> str:
        """The column itself, without its logarithm."""
        return next(iter(self.results.data.labels.values())) if self._log_base else self.outcome.label

    @property
    def size(self) -> str:
        return ""

    def quantity(self, level: str | None = None) -> str:
        return f"{'typical' if self._log_base else 'average'} {without_unit(self.title)}"

    def gap(self, level: str | None, amount: str, higher: bool) -> str:
        return f"{capital(self.quantity())} was {amount} {'higher' if higher else 'lower'}"

    @property
    def linear_target(self) -> str:
        return self.outcome.label

    def left_sides(self, level: str | None) -> tuple[str, str]:
        return f"average {self.outcome.label}", super().left_sides(level)[1]

    @property
    def described(self) -> str:
        return f"{self.outcome.label} ({how_many(self.results, self.results.data.n)})"

    @property
    def model_names(self) -> tuple[str, str]:
        median = " (the median)" if self.has_default_cut else ""
        return "a linear regression", f"a logistic regression of {event_name(self.results)}{median}"
