"""The textbook's tests: of one slope, and Hosmer and Lemeshow's of the logistic fit."""

import math

from linlog_report.report import cells
from linlog_report.report.document import Block, Cell, Heading, Paragraph, ReportTable
from linlog_report.report.maths import Brackets, Fraction, Number, Power, Root, Symbol, Words
from linlog_report.report.phrases import style_of
from linlog_report.report.teaching.arithmetic import MINUS, ONE, Amount, equation, given, total
from linlog_report.report.teaching.line import WorkedLine
from linlog_report.report.teaching.notation import S_XX, TWO, N, inline, quoted_classes, say, summed
from linlog_report.report.teaching.rounded import name_of
from linlog_report.results import Results
from linlog_report.results.teaching import HosmerLemeshow, Worked

_FEWEST_EXPECTED = 5


def slope_test_blocks(results: Results, worked: Worked, line: WorkedLine, sse: Amount) -> list[Block]:
    sums, columns, style = worked.sums, results.recipe.columns, style_of(results)
    if math.isnan(sums.p_value):
        return []
    s_squared, name = Power(Symbol("s"), TWO), Words("SE")
    spread = S_XX if len(columns) == 2 else summed(results, Power(Symbol("u"), TWO))
    mean_square = sse / (given(sums.n, 10) - given(len(columns)))
    root = (mean_square.to_digits(5) / given(sums.own_xx, 5)).sqrt()
    t = line.equation.coefficients[sums.column] / root.to_digits(4)
    test = (
        f"On {given(sums.residual_df).text} degrees of freedom, that gives {style.p_is(sums.p_value)}. This is the "
        "textbook’s (classical) error, which takes the rows to be independent and equally spread about the fit."
    )
    if results.linear.errors != "classical":
        test += " The report’s intervals use a robust error, which assumes less, so they can differ."
    return [
        Heading("How sure the slope is"),
        say(
            "Another sample would give another slope for {name}. Its standard error, SE, says by about how much. First "
            "divide SSE by the rows less the {k} coefficients, for the variance of the residuals:",
            name=name_of(columns[sums.column]),
            k=str(len(columns)),
        ),
        equation(s_squared, mean_square, mean_square.to_digits(5)),
        equation(name, Root(Fraction(s_squared, spread)), root, root.to_digits(4)),
        say("The slope lies {t} standard errors from 0:"),
        equation(Symbol("t"), t, t.to_places(3)),
        Paragraph(test),
    ]


def hosmer_lemeshow_blocks(results: Results, test: HosmerLemeshow) -> list[Block]:
    rows, parts = [], []
    for group, (size, events, fitted) in enumerate(zip(test.n, test.observed, test.expected, strict=True), 1):
        # Near 0 or near the group's size, it is the digits of the distance that count.
        decimals = 3 + max(-math.floor(math.log10(min(fitted, size - fitted))), 0)
        n, observed, expected = given(size), given(events), given(fitted).to_places(decimals)
        parts.append(((observed - expected).squared() / (expected * (ONE - expected / n))).to_places(3))
        rows.append(cells.row(str(group), n.text, observed.text, expected.text, parts[-1].text))
    statistic, o, e = total(parts).to_places(3).text, Symbol("O"), Symbol("E")
    headings = (Cell("Rows", inline(N)), Cell("Observed", inline(o)), Cell("Expected", inline(e)))
    verdict = "within what chance gives, which does not prove that the S-curve is right"
    if test.p_value < 1 - results.spec.confidence:
        verdict = "more misfit than chance usually gives"
    result = (
        f"The total is a χ² statistic: {statistic} on {len(rows) - 2} degrees of freedom (the groups less 2), "
        f"{style_of(results).p_is(test.p_value)}. That is {verdict}."
    )
    if min(test.expected.min(), (test.n - test.expected).min()) < _FEWEST_EXPECTED:
        result += f" Some groups expect fewer than {_FEWEST_EXPECTED} rows of one class, so the p-value is rough."
    return [
        Heading("The Hosmer–Lemeshow test"),
        say(
            "Sort the rows by their fitted probability, and cut them into groups of about equal size. In each, {O} "
            "rows have {event}, and the fitted probabilities add up to {E}. A group’s misfit is",
            event=quoted_classes(results.outcome)[1],
        ),
        equation(Fraction(Power(Brackets((o, MINUS, e)), TWO), (e, Brackets((Number("1"), MINUS, Fraction(e, N)))))),
        ReportTable(
            name="working-hosmer-lemeshow",
            title="Observed and expected events,",
            caption="from the lowest fitted probabilities to the highest.",
            columns=cells.headings("Group", *headings, "Misfit"),
            rows=(*rows, cells.row("Total", "", "", "", statistic)),
        ),
        Paragraph(result),
    ]
