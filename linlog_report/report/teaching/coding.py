"""How the data's values become the terms of an equation, and a logged outcome becomes an amount again."""

import math
import re

from linlog_report.names import moment_text
from linlog_report.report.document import Block, Paragraph
from linlog_report.report.maths import Words
from linlog_report.report.teaching.arithmetic import ONE, Amount, datum, equation, given
from linlog_report.report.teaching.notation import Y
from linlog_report.report.teaching.rounded import MOST_TERMS
from linlog_report.results import Results
from linlog_report.results.data import LOG_BASES, Expression
from linlog_report.results.models import GROUP_MEANS
from linlog_report.results.teaching import Worked

_BASES = LOG_BASES | {"log1p": math.e}
_FUNCTIONS = {
    "log": "Here log is the natural logarithm: use a calculator’s ln key, not its log key.",
    "log1p": "log1p is the natural logarithm (ln) of one more than the value.",
    "log2": "log2 is the logarithm to base 2.",
    "log10": "log10 is the logarithm to base 10.",
    "center": "A centred predictor is its value minus its mean.",
    "scale": "A standardised predictor is its value minus its mean, divided by its standard deviation.",
    "poly": "The computer works out a polynomial’s terms from the predictor: they are its powers, shifted and scaled.",
    "ns|rcs": "The computer works out a spline’s terms from the predictor: each is a smooth curve, made of cubics.",
    "quantiles": "A predictor in quantile groups is treated as a category.",
}


def coding_notes(results: Results) -> list[Block]:
    columns, notes = results.recipe.columns, []
    if any(factor[0] == "level" for column in columns[: MOST_TERMS + 1] for factor in column.factors):
        notes.append("A level in square brackets is 1 for a row at that level and 0 for any other.")
    notes += [
        f"Dates in {one.label} are counted in days since {moment_text(one.origin)}."
        for one in results.variables
        if one.origin is not None
    ]
    outside_names = re.sub(r"`(?:\\.|[^`])*`", "", results.recipe.formula)
    notes += [note for name, note in _FUNCTIONS.items() if re.search(rf"(?<![\w.])({name})\(", outside_names)]
    if any(column.term == GROUP_MEANS for column in columns):
        notes.append("A group mean is the average of that term over the rows in the same group.")
    return [Paragraph(" ".join(notes), "note")] if notes else []


def logarithm_of_column(expression: Expression) -> tuple[str, str] | None:
    """The function and the column, if that is all there is to the expression."""
    match expression:
        case ("call", function, ("column", name)) if function in _BASES:
            return function, name
    return None


def logarithm_steps(results: Results, worked: Worked, y: Amount, digits: int) -> list[Block]:
    """The example row's logarithms. `y` is its outcome as the next steps print it."""
    steps: dict[str, Block] = {}
    if logged := logarithm_of_column(results.recipe.outcome):
        value = given(_BASES[logged[0]] ** worked.example.y - (logged[0] == "log1p"), 10)
        steps[""] = equation(Y, _logarithm(logged[0], value), y)
    for column in results.recipe.columns:
        for factor, label in zip(column.factors, column.factor_labels, strict=True):
            if logged := logarithm_of_column(factor):
                step = _logarithm(logged[0], given(worked.example_values[logged[1]], 10))
                steps[label] = equation(Words(label), step, datum(float(step), digits))
    return list(steps.values())


def back_in_units(results: Results, fitted: Amount) -> list[Block]:
    if (logged := logarithm_of_column(results.recipe.outcome)) is None:
        return []
    function, label = logged[0], results.data.labels[logged[1]]
    amount = fitted.exp() if _BASES[function] == math.e else given(_BASES[function]) ** fitted
    amount = amount - ONE if function == "log1p" else amount
    text = f"Undoing the logarithm gives a typical {label} for such a row. Its mean would be somewhat higher."
    return [Paragraph(text), equation(Words(label), amount, amount.to_digits(4))]


def _logarithm(function: str, value: Amount) -> Amount:
    if function in ("log2", "log10"):
        return value.ln() / given(_BASES[function]).ln()
    return (ONE + value if function == "log1p" else value).ln()
