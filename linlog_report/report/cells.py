"""Table cells for estimates, and the rows that list predictors with their reference levels."""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Sequence

from linlog_report.formatting import ABSENT, Style, class_name, compact, denoised, fixed, in_column, ratios
from linlog_report.report.document import Cell, Row, TableColumn, Text, emphasis
from linlog_report.report.phrases import as_shown, confidence, effect_label, is_yes_or_no, row_label
from linlog_report.results import Results
from linlog_report.results.compared import Effect
from linlog_report.results.models import Estimate, TermTest

P = emphasis("p")
R_SQUARED: Text = (emphasis("R"), "²")


def text_column(heading: Text) -> TableColumn:
    return TableColumn(Cell(heading), "text")


def number_column(heading: Text, aside: Text = "", group: Text = "") -> TableColumn:
    return TableColumn(Cell(heading, aside), "number", group)


def grouped(groups: Iterable[Text], names: Collection[Text]) -> list[TableColumn]:
    """The same columns of numbers under each group's heading."""
    return [number_column(name, group=group) for group in groups for name in names]


def headings(*names: Text | Cell) -> tuple[TableColumn, ...]:
    """A column of text, then columns of numbers."""
    return tuple(TableColumn(cell, "number" if place else "text") for place, cell in enumerate(row(*names).cells))


def row(*cells: Cell | Text, indent: bool = False) -> Row:
    return Row(tuple(cell if isinstance(cell, Cell) else Cell(cell) for cell in cells), indent)


def beside(results: Results) -> str:
    """What stands beside each estimate, for a caption."""
    if results.spec.style == "aea":
        return "with standard errors in parentheses"
    return f"with {confidence(results)} confidence intervals"


def interval_cell(estimate: float, low: float, high: float, decimals: int, style: Style) -> Cell:
    return Cell(fixed(estimate, decimals), style.interval(fixed(low, decimals), fixed(high, decimals)))


def limits_text(estimate: Estimate, style: Style, decimals: int) -> str:
    return style.interval(fixed(estimate.conf_low, decimals), fixed(estimate.conf_high, decimals))


def estimate_cell(estimate: Estimate | None, style: Style, decimals: int) -> Cell:
    """With its interval or, in AEA style, its standard error."""
    if estimate is None:
        return Cell(ABSENT)
    if style.name == "aea":
        aside = "" if math.isnan(estimate.std_error) else f"({fixed(estimate.std_error, decimals)})"
    else:
        aside = limits_text(estimate, style, decimals)
    return Cell(size_text(estimate, decimals), aside)


def size_text(estimate: Estimate, decimals: int) -> str:
    """A clear effect keeps its first digit, however small it is."""
    return (in_column if estimate.p_value > 0.1 else fixed)(denoised(estimate), decimals)


def ratio_cell(log_ratio: Estimate | None, style: Style, step: float = 1) -> Cell:
    if log_ratio is None:
        return Cell(ABSENT)
    middle, low, high = ratios(log_ratio, step, style.digits)
    return Cell(middle, style.interval(low, high))


def p_cell(tested: Estimate | TermTest | None, style: Style) -> str:
    return style.p(tested.p_value) if tested else ABSENT


def statistic_text(value: float) -> str:
    """t, z, F or χ²."""
    return fixed(round(value, 9), 2)


def df_text(df: float) -> str:
    return compact(round(df, 1 if df < 1000 else 0), 12).replace(",", "")


def _test_df(test: TermTest) -> str:
    return f"({test.df},\u00a0{df_text(test.denominator_df)})" if test.test == "F" else f"({test.df})"


def test_text(test: TermTest | None, style: Style) -> Text:
    """`F(2, 185) = 4.31, p = 0.015`; nothing where there is no such test."""
    if test is None or math.isnan(test.statistic):
        return ""
    name = (emphasis("F"), _test_df(test)) if test.test == "F" else f"χ²{_test_df(test)}"
    return name, f"\u00a0=\u00a0{statistic_text(test.statistic)}, ", P, style.p_is(test.p_value)[1:]


def test_cell(test: TermTest | None) -> Cell:
    """The statistic, with its degrees of freedom beside it."""
    if test is None or math.isnan(test.statistic):
        return Cell(ABSENT)
    return Cell(statistic_text(test.statistic), _test_df(test))


def reference_cell(value: str) -> Cell:
    return Cell(value, emphasis("reference"))


def effect_rows(
    results: Results,
    effects: Iterable[Effect],
    cells: Callable[[Effect], Sequence[Cell | Text]],
    at_reference: Sequence[Cell | Text],
) -> tuple[Row, ...]:
    """Grouped by the outcome's class if it is nominal, and otherwise by category, under its reference level."""

    def marked(label: str, effect: Effect) -> str:
        if results.within and effect.variable.name in results.within.between:
            label += " (between groups)"
        return f"{label}\u00a0†" if effect.further_terms else label

    outcome, effects, rows = results.outcome, list(effects), []
    if len(outcome.outputs) > 1:
        for code, level in enumerate(outcome.classes):
            own = [one for one in effects if one.level == level]
            rows += [row(class_name(outcome, code))] if own else []
            rows += [row(marked(effect_label(one), one), *cells(one), indent=True) for one in own]
        return tuple(rows)
    for variable, group in itertools.groupby(effects, lambda effect: effect.variable):
        own = list(group)
        if len(variable.levels) <= 2:
            rows += [row(marked(effect_label(one), one), *cells(one)) for one in own]
            continue
        rows += [row(marked(variable.label, own[0])), row(variable.level_labels[0], *at_reference, indent=True)]
        rows += [row(variable.level_labels[one.category or 0], *cells(one), indent=True) for one in own]
    return tuple(rows)


def term_rows(
    results: Results, estimates: Iterable[Estimate], cells: Callable[[Estimate], Sequence[Cell | Text]]
) -> tuple[Row, ...]:
    """One a coefficient, under a heading for each class of a nominal outcome."""
    labels = {column.name: column.label for column in results.recipe.columns}
    labels |= {one.name: row_label(one) for one in results.variables if one.kind == "flag" and not is_yes_or_no(one)}
    rows = []
    for level, group in itertools.groupby(estimates, lambda estimate: estimate.level):
        if level is not None:
            rows.append(row(class_name(results.outcome, results.outcome.classes.index(level))))
        for one in group:
            rows.append(row(labels.get(one.term, one.term), *cells(as_shown(results, one)), indent=level is not None))
    return tuple(rows)
