"""The least-squares coefficients, worked out from their sums."""

from collections.abc import Callable
from dataclasses import dataclass

from linlog_report import formatting
from linlog_report.report.document import Block, Heading, Paragraph
from linlog_report.report.maths import Brackets, Fraction, Power, Symbol
from linlog_report.report.teaching.arithmetic import MINUS, POCKET_DIGITS, Amount, equation, given
from linlog_report.report.teaching.coding import coding_notes
from linlog_report.report.teaching.lessons import lesson
from linlog_report.report.teaching.notation import (
    B0,
    B1,
    S_XX,
    S_XY,
    TWO,
    X_BAR,
    Y_BAR,
    Y_HAT,
    N,
    X,
    Y,
    say,
    summed,
    weight_name,
)
from linlog_report.report.teaching.rounded import MOST_TERMS, Rounded, name_of, signed_sum, with_fewest_digits
from linlog_report.results import Results
from linlog_report.results.teaching import Sums, Worked

_Solution = tuple[Rounded, list[Block]]  # an equation, and the steps that led to it


@dataclass(frozen=True, slots=True)
class WorkedLine:
    """The equation as printed, and the steps that led to it."""

    equation: Rounded
    steps: list[Block]
    decimals: int  # for fitted values and residuals


def mean_square(sums: Sums) -> float:
    """The size of a usual squared residual, which sets the digits shown. An exact fit has the outcome's variance."""
    return (sums.sse or sums.yy) / sums.n


def work_out_line(results: Results, worked: Worked) -> WorkedLine:
    """With enough digits that the coefficients, and the fitted values made from them, agree with the report."""
    sums, truth = worked.sums, worked.linear
    decimals = max(formatting.places(mean_square(sums) ** 0.5, 4), 0)

    def agrees(line: WorkedLine) -> bool:
        pairs = [(line.equation.at(row.design), truth @ row.design, decimals) for row in worked.rows]
        pairs += [(line.equation.coefficients[k], truth[k], formatting.places(truth[k], 4)) for k in (0, sums.column)]
        return all(abs(float(shown) - true) <= 0.5 * 10.0**-places for shown, true, places in pairs)

    def search(steps: Callable[[Results, Worked, int], _Solution]) -> WorkedLine:
        return with_fewest_digits(lambda digits: WorkedLine(*steps(results, worked, digits), decimals), agrees)

    if len(truth) > 2:
        return search(_among_several)
    line = search(_from_raw_sums)
    # Raw sums of values far from 0, such as timestamps, cancel to nothing on a pocket calculator.
    return line if line.equation.digits <= POCKET_DIGITS - 2 else search(_from_centred_sums)


def line_blocks(results: Results, line: WorkedLine) -> list[Block]:
    columns = results.recipe.columns
    return [
        Heading("The least-squares line" if len(columns) == 2 else "The least-squares equation"),
        Paragraph((lesson(results).what_y_is.text, " ", _how_rows_count(results).text)),
        *coding_notes(results),
        *line.steps,
        say("So the fitted value {y_hat} of any row is"),
        line.equation.named(Y_HAT, columns),
    ]


def _how_rows_count(results: Results) -> Paragraph:
    template = "The sign ∑ means “add up over all the rows”, and "
    if (name := weight_name(results)) is None:
        return say(template + "{n} is the number of rows.")
    template += "each row is multiplied by its {name} {w}, so {n} is the total of {w}."
    if results.recipe.weights:
        template += " The weights are rescaled to average 1."
    if results.recipe.trials:
        template += " A row of trials is split in two: its events and its non-events."
    return say(template, name=name.lower())


def _from_raw_sums(results: Results, worked: Worked, digits: int) -> _Solution:
    sums = worked.sums
    mean_x = float(sums.means[1])
    products = sums.own_xy + sums.n * mean_x * sums.mean_y
    products = products if abs(products) > 1e-12 * abs(sums.own_xy) else 0
    n, x, y, xx, xy = (
        given(value, digits + 2)
        for value in (sums.n, sums.n * mean_x, sums.n * sums.mean_y, sums.xx + sums.n * mean_x**2, products)
    )
    sum_x, sum_y, sum_xx, sum_xy = (summed(results, *nodes) for nodes in ((X,), (Y,), (Power(X, TWO),), (X, Y)))
    means, centred = (x / n, y / n), (xx - x.squared() / n, xy - x * y / n)
    x_bar, y_bar, s_xx, s_xy = (amount.to_digits(digits) for amount in (*means, *centred))
    rounded, solved = _solve(s_xx if s_xx.value > 0 else given(sums.xx, digits), s_xy, x_bar, y_bar, digits)
    totals = ((N, n), (sum_x, x), (sum_y, y), (sum_xx, xx), (sum_xy, xy))
    return rounded, [
        say("With {x} for {name}, five sums are all that is needed:", name=name_of(results.recipe.columns[1])),
        *(equation(symbol, amount) for symbol, amount in totals),
        say("They give the two means, how much {x} varies ({s_xx}), and how much {x} and {y} vary together ({s_xy}):"),
        equation(X_BAR, Fraction(sum_x, N), means[0], x_bar),
        equation(Y_BAR, Fraction(sum_y, N), means[1], y_bar),
        equation(S_XX, (sum_xx, MINUS, Fraction(Power(Brackets(sum_x), TWO), N)), centred[0], s_xx),
        equation(S_XY, (sum_xy, MINUS, Fraction((Brackets(sum_x), Brackets(sum_y)), N)), centred[1], s_xy),
        *solved,
    ]


def _from_centred_sums(results: Results, worked: Worked, digits: int) -> _Solution:
    sums = worked.sums
    x_bar, y_bar, s_xx, s_xy = (given(value, digits) for value in (sums.means[1], sums.mean_y, sums.xx, sums.own_xy))
    gap_x, gap_y = Brackets((X, MINUS, X_BAR)), Brackets((Y, MINUS, Y_BAR))
    rounded, solved = _solve(s_xx, s_xy, x_bar, y_bar, digits)
    return rounded, [
        say("With {x} for {name}, start from the two means and two sums:", name=name_of(results.recipe.columns[1])),
        equation(X_BAR, x_bar),
        equation(Y_BAR, y_bar),
        equation(S_XX, summed(results, Power(gap_x, TWO)), s_xx),
        equation(S_XY, summed(results, gap_x, gap_y), s_xy),
        *solved,
    ]


def _solve(s_xx: Amount, s_xy: Amount, x_bar: Amount, y_bar: Amount, digits: int) -> _Solution:
    slope = (s_xy / s_xx).to_digits(digits)
    rest = y_bar - slope * x_bar
    intercept = rest.to_digits(digits)
    return Rounded((intercept, slope), digits), [
        say(
            "The slope {b1} is the ratio of the last two. The intercept {b0} then makes the line pass through the two "
            "means:"
        ),
        equation(B1, Fraction(S_XY, S_XX), s_xy / s_xx, slope),
        equation(B0, (Y_BAR, MINUS, B1, X_BAR), rest, intercept),
    ]


def _among_several(results: Results, worked: Worked, digits: int) -> _Solution:
    """One slope by the Frisch–Waugh–Lovell theorem, and the intercept from the means."""
    sums = worked.sums
    ratio = given(sums.own_xy, digits + 1) / given(sums.own_xx, digits + 1)
    slope = ratio.to_digits(digits)
    _, *slopes = Rounded.of(worked.linear, digits).coefficients
    slopes[sums.column - 1] = slope
    products = signed_sum([(one, given(mean, digits)) for one, mean in zip(slopes, sums.means[1:], strict=True)])
    at_means = products.to_digits(digits + 1)
    rest = given(sums.mean_y, digits + 1) - at_means
    intercept, left, label = rest.to_digits(digits), Symbol("u"), name_of(results.recipe.columns[sums.column])
    adding = "The other slopes come the same way. For the intercept, first multiply each slope by the mean of its term"
    added: list[Block] = [Paragraph(f"{adding} and add up:"), equation(products, at_means)]
    if len(slopes) > MOST_TERMS:
        added = [Paragraph(f"{adding} and add up, which gives {at_means.text}.")]
    return Rounded((intercept, *slopes), digits), [
        say(
            "There are {count} slopes, and the computer solves for them all at once. Yet each is still a ratio of two "
            "sums. Take {label}. Predict it from the other terms by least squares, and let {u} be what is left over in "
            "each row: the part that they cannot account for. The slope of {label} is",
            count=str(len(slopes)),
            label=label,
        ),
        equation(Symbol("b"), Fraction(summed(results, left, Y), summed(results, Power(left, TWO))), ratio, slope),
        *added,
        say("The intercept {b0} is the mean of {y} minus that total:"),
        equation(B0, rest, intercept),
    ]
