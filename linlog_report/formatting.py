"""Numbers and classes as text. A standard error has two significant digits, and what stands beside it matches."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from linlog_report.names import at_level, listing, raised
from linlog_report.results.data import Outcome, Variable
from linlog_report.results.models import Estimate

ABSENT = "–"
# Plain digits are easier to read between these sizes; powers of ten outside them.
_SMALLEST_PLAIN, _LARGEST_PLAIN = 1e-5, 1e10


def class_name(outcome: Outcome, *codes: int) -> str:
    """One class, or any of several, as a statement about a row: `passed = yes`, `weight < 2500`, `type = a or b`."""
    if outcome.kind == "binary" and len(outcome.levels) > 2 and codes == (0,):
        return f"{outcome.label} ≠ {outcome.class_labels[1]}"
    labels = listing((outcome.class_labels[code] for code in codes), last="or")
    return labels if outcome.cut else at_level(outcome.label, labels)


def rarest_class(outcome: Outcome) -> str:
    """Of equally rare classes the last, so that an even split names the event."""
    return class_name(outcome, min(reversed(range(len(outcome.classes))), key=lambda code: outcome.class_counts[code]))


def step_text(variable: Variable) -> str:
    """`10`, `5 days`, `10%`, `doubling`."""
    if variable.factor:
        return "doubling" if variable.factor == 2 else percent(variable.factor - 1)
    if variable.origin:
        return "1 day" if variable.step == 1 else f"{compact(variable.step)} days"
    return compact(variable.step)


def places(value: float, digits: int = 2) -> int:
    """The decimal places that show `digits` significant digits of the value; negative for tens, hundreds and up."""
    if not math.isfinite(value) or value == 0:
        return digits
    return digits - 1 - int(f"{value:.{digits - 1}e}".split("e")[1])


def at_least(decimals: int, least: int = 0) -> int:
    """But billions are rounded, as their last digits mean nothing."""
    return decimals if decimals < -6 else max(decimals, least)


def fixed(value: float, decimals: int) -> str:
    """With a true minus sign. A value that would round to zero, but is not zero, keeps its first digit."""
    if math.isnan(value):
        return ABSENT
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value != 0 and round(value, decimals) == 0:
        decimals = places(value, 1)
    if value != 0 and (abs(value) < _SMALLEST_PLAIN or abs(round(value, decimals)) >= _LARGEST_PLAIN):
        mantissa, exponent = f"{value:.{min(max(decimals - places(value, 1), 0), 14)}e}".split("e")
        return f"{mantissa.replace('-', '−')}\u00a0×\u00a010{raised(int(exponent))}"
    return f"{round(value, decimals) + 0.0:,.{min(max(decimals, 0), 15)}f}".replace("-", "−")


def in_column(value: float, decimals: int) -> str:
    """For a negligible value among larger ones, which would break the column's one number of decimals."""
    return f"≈{fixed(0, decimals)}" if value != 0 and round(value, decimals) == 0 else fixed(value, decimals)


def significant(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits; whole numbers are not rounded to tens."""
    return fixed(value, max(places(value, digits), 0) if abs(value) < _LARGEST_PLAIN else places(value, digits))


def compact(value: float, digits: int = 6) -> str:
    """A value as someone would type it, without trailing zeros. Years get no thousands mark."""
    mantissa, times, power = significant(value, digits).partition("\u00a0")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return (mantissa.replace(",", "") if abs(value) < 10_000 else mantissa) + times + power


def count(value: float) -> str:
    return f"{value:,.0f}"


def percent(share: float, decimals: int = 0) -> str:
    """Only none is 0% and only all is 100%."""
    if math.isnan(share):
        return ABSENT
    if 0 < share < 1e-4 or 1 - 1e-4 < share < 1:
        return "<0.01%" if share < 0.5 else ">99.99%"
    while share != 1 and round(100 * share, decimals) == 100 and decimals < 6:
        decimals += 1
    return f"{fixed(100 * share, decimals)}%"


def level(confidence: float) -> str:
    """`95%`, `99.9%`."""
    return f"{compact(100 * confidence)}%"


def ratio(log_ratio: float) -> str:
    """An odds ratio from its logarithm, with digits to suit its size."""
    if math.isnan(log_ratio):
        return ABSENT
    if not math.log(_SMALLEST_PLAIN) <= log_ratio <= math.log(1e6):
        return ">1,000,000" if log_ratio > 0 else "<0.00001"
    value = math.exp(log_ratio)
    if value >= 100 or value < 0.1:
        return fixed(value, places(value))
    if value >= 10:
        return fixed(value, 1)
    # Near 1 the distance from 1 is the message.
    return fixed(value, min(max(2, places(value - 1, 1)), 6))


def ratios(estimate: Estimate, step: float = 1, decimals: int | None = None) -> tuple[str, str, str]:
    """A ratio for this step and its limits, from their logarithms: two decimals, unless that hides the interval."""
    logs = (denoised(estimate) * step, estimate.conf_low * step, estimate.conf_high * step)
    if decimals is None:
        is_narrow = all(abs(value) < math.log(10) for value in logs)
        decimals = min(max(2, places((math.exp(logs[2]) - math.exp(logs[1])) / 2, 1)), 12) if is_narrow else 2
    middle, low, high = (
        fixed(math.exp(x), decimals) if math.log(0.005) < x < math.log(1000) else ratio(x) for x in logs
    )
    return middle, low, high


def prose_ratios(estimate: Estimate, step: float = 1) -> tuple[str, str, str]:
    """For a sentence, where a large or small ratio needs only its first digits."""
    logs = (denoised(estimate) * step, estimate.conf_low * step, estimate.conf_high * step)
    if all(abs(value) < math.log(10) for value in logs):
        return ratios(estimate, step)
    return ratio(logs[0]), ratio(logs[1]), ratio(logs[2])


def denoised(estimate: Estimate) -> float:
    """Two groups that are exactly alike differ by rounding error, such as 4 × 10⁻¹⁶, which is not a finding."""
    return 0.0 if abs(estimate.estimate) < 1e-7 * estimate.std_error else estimate.estimate


def estimate_places(estimate: Estimate, scale: float = 1) -> int:
    """The decimal places for an estimate, its error and its limits, all multiplied by `scale`."""
    return places(estimate.std_error * scale) if estimate.std_error > 0 else places(estimate.estimate * scale, 3)


def prose_places(estimate: Estimate) -> int:
    """For a sentence: two significant digits, or more where it takes them to tell the limits from the estimate."""
    reach = (estimate.conf_high - estimate.conf_low) / 2
    size = max(abs(estimate.estimate), reach if reach > 0 else 0)
    decimals = max(places(size), min(places(reach, 1), places(size, 4))) if reach > 0 else places(size)
    return decimals + 1 if decimals < 0 else decimals


@dataclass(frozen=True, slots=True)
class Style:
    """The formats that `--style` and `--digits` change."""

    name: str | None = None
    digits: int | None = None

    def places(self, column: Iterable[Estimate | None], least: int = 0) -> int:
        """One number of decimals for a column: two digits of its usual error, or one more place for a smaller one."""
        if self.digits is not None:
            return self.digits
        needed = sorted(estimate_places(one) for one in column if one and math.isfinite(one.estimate))
        if not needed:
            return 2
        usual = needed[(len(needed) - 1) // 2]
        decimals = max(usual, min(needed[-1] - 1, usual + 1))
        return at_least(decimals, least)

    def bounded(self, value: float, decimals: int) -> str:
        """A value that cannot pass 1, which APA style prints without its leading zero."""
        text = in_column(value, decimals)
        return text.replace("0.", ".", 1) if self.name == "apa" and text.lstrip("−≈").startswith("0.") else text

    def interval(self, low: str, high: str) -> str:
        """Limits to print beside an estimate."""
        # Limits that are both past what is printed, such as >1,000,000, would only repeat the estimate.
        if ABSENT in (low, high) or (low == high and low[0] in "<>"):
            return ""
        return f"[{low}, {high}]" if self.name == "apa" else f"({low} to {high})"

    def p(self, value: float, decimals: int = 3) -> str:
        """A p-value for a table."""
        if value < 0.001:
            return f"<{self.bounded(0.001, 3)}"
        if round(value, decimals) == 1:
            return f">{self.bounded(1 - 10**-decimals, decimals)}"
        # Just under 0.05 must not print as 0.050.
        return f"<{self.bounded(0.05, 3)}" if value < 0.05 <= round(value, 3) else self.bounded(value, decimals)

    def p_is(self, value: float) -> str:
        """A p-value for a sentence: `p = 0.039`, `p < 0.001`."""
        text = self.p(value, 3 if value < 0.1 or self.name == "apa" else 2)
        sign = text[0] if text[0] in "<>" else "="
        return f"p\u00a0{sign}\u00a0{text.lstrip('<>')}"
