"""Residuals, their squares, and why no other line makes those smaller."""

from linlog_report import formatting
from linlog_report.report.document import Block, Cell, Heading, Paragraph, ReportTable
from linlog_report.report.maths import Brackets, Fraction, Node, Number, Power, Symbol, Words
from linlog_report.report.teaching.arithmetic import MINUS, ONE, PLUS, Amount, datum, equation, given
from linlog_report.report.teaching.coding import back_in_units, logarithm_steps
from linlog_report.report.teaching.lessons import lesson
from linlog_report.report.teaching.line import WorkedLine, mean_square
from linlog_report.report.teaching.notation import (
    TWO,
    X_BAR,
    Y_BAR,
    Y_HAT,
    N,
    X,
    Y,
    example_phrase,
    inline,
    say,
    summed,
    weight_name,
)
from linlog_report.report.teaching.rounded import name_of
from linlog_report.report.teaching.totalled_table import Summand, totalled_table
from linlog_report.results import Results
from linlog_report.results.teaching import ShownRow, Worked

SSE, SST = Words("SSE"), Words("SST")
_RESIDUAL = (Y, MINUS, Y_HAT)


def residual_blocks(results: Results, worked: Worked, line: WorkedLine) -> tuple[list[Block], Amount]:
    """The blocks, and the sum of squared residuals as they print it."""
    example, sums = worked.example, worked.sums
    y, fitted, residual = _fit(example, line)
    blocks: list[Block] = [
        Heading("Residuals and their squares"),
        Paragraph(f"A residual is the observed value minus the fitted one. Take {example_phrase(results, worked)}:"),
        *logarithm_steps(results, worked, y, line.equation.digits),
        equation(Y_HAT, line.equation.at(example.design), fitted),
        *line.equation.notes(example.design),
    ]
    if sums.sse == 0:
        exact = (
            f"The observed value is {y.text}. This equation fits every row exactly, so apart from rounding every "
            "residual is 0, and so is SSE, the sum of their squares."
        )
        return [*blocks, Paragraph(exact)], given(0)
    table, sse = _table(results, worked, line)
    blocks += [
        equation(_RESIDUAL, y - fitted, residual),
        *back_in_units(results, fitted),
        Paragraph(
            "Squaring the residuals stops those above and below from cancelling, and makes a large miss count for "
            f"much more than a small one. The sum of the squares is called SSE. Here it is {sse.text}."
        ),
        table,
    ]
    if sums.sse >= 0.999 * sums.yy:  # with no slope to speak of, rounding alone could take R² below 0
        return blocks, sse
    sst, r_squared = given(sums.yy).to_places(_square_places(worked)), Power(Symbol("R"), TWO)
    share = ONE - sse / sst
    lead = say(
        "Guessing the mean of {y} for every row would leave a sum of squares SST = {squares} = {sst}. "
        "The share of it that the fit removes is {name}{which}:",
        squares=inline(_squares(results, Brackets((Y, MINUS, Y_BAR)))),
        sst=sst,
        name=inline(r_squared),
        which=lesson(results).which_r_squared,
    )
    blocks += [lead, equation(r_squared, (Number("1"), MINUS, Fraction(SSE, SST)), share, share.to_places(3))]
    return blocks, sse


def no_other_line_blocks(results: Results, worked: Worked, sse: Amount) -> list[Block]:
    sums, columns, decimals = worked.sums, results.recipe.columns, _square_places(worked)
    line, term = ("line", "the predictor") if len(columns) == 2 else ("equation", "any one term")
    spread = mean_square(sums)
    # Round changes, big enough to show in the digits of SSE.
    shift, tilt = (given(float(f"{size**0.5 / 3:.0e}")) for size in (spread, spread * sums.n / sums.xx))
    raised, tilted = sse + given(sums.n, 10) * shift.squared(), sse + tilt.squared() * given(sums.xx, 6)
    a, c, d, r = map(Symbol, "acdr")
    slope_of = name_of(columns[sums.column])
    products, about_mean = summed(results, r, d), _squares(results, Brackets((X, MINUS, X_BAR)))
    return [
        Heading(f"Why no other {line} does better"),
        say(
            "Any other {line} with the same terms moves each fitted value by some amount {d}. Least squares leaves "
            "residuals {r} that add up to 0{weighted}, and that still do when each is multiplied by its row’s value of "
            "{term}. That makes {products} zero, so the new sum of squares is",
            line=line,
            weighted=" once weighted" if weight_name(results) else "",
            term=term,
            products=inline(products),
        ),
        equation(
            _squares(results, Brackets((r, MINUS, d))),
            (_squares(results, r), MINUS, TWO, products, PLUS, _squares(results, d)),
            (SSE, PLUS, _squares(results, d)),
        ),
        say(
            "Squares cannot be negative, so every change adds to SSE. For example, raise every fitted value by "
            "{a} = {shift}, and the sum becomes",
            shift=shift,
        ),
        equation((SSE, PLUS, N, Power(a, TWO)), raised, raised.to_places(decimals)),
        say("Or add {c} = {tilt} to the slope of {of} ({x}), turning about its mean:", tilt=tilt, of=slope_of),
        equation((SSE, PLUS, Power(c, TWO), about_mean), tilted, tilted.to_places(decimals)),
        Paragraph(f"Both are more than {sse.text}, and the same changes downwards would add just as much."),
    ]


def _squares(results: Results, node: Node) -> Node:
    return summed(results, Power(node, TWO))


def _square_places(worked: Worked) -> int:
    return max(formatting.places(mean_square(worked.sums), 4), 0)


def _fit(row: ShownRow, line: WorkedLine) -> tuple[Amount, Amount, Amount]:
    """The observed value, the fitted one and the residual."""
    y = datum(row.y, max(line.decimals - formatting.places(row.y, 1) + 1, 1))
    fitted = line.equation.at(row.design).to_places(line.decimals)
    return y, fitted, (y - fitted).to_places(line.decimals)


def _table(results: Results, worked: Worked, line: WorkedLine) -> tuple[ReportTable, Amount]:
    columns, steps = results.recipe.columns, {}
    if len(columns) == 2:
        xs = [datum(row.design[1], line.equation.digits).text for row in worked.rows]
        steps[Cell(name_of(columns[1]), inline(X))] = xs
    fits = [_fit(row, line) for row in worked.rows]
    headings = (Cell("Observed", inline(Y)), Cell("Fitted", inline(Y_HAT)), Cell("Residual", inline(_RESIDUAL)))
    for place, heading in enumerate(headings):
        steps[heading] = [fit[place].text for fit in fits]
    squares = [residual.squared() for _, _, residual in fits]
    summand = Summand("square", Power(Brackets(_RESIDUAL), TWO), squares, worked.sums.sse, _square_places(worked))
    return totalled_table(results, worked, "working-residuals", "Residuals and their squares.", steps, summand)
