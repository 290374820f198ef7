"""Imputation in words and tables: what was missing, what was put in its place, and what that did to the estimates."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from linlog_report.formatting import ABSENT, Style, count, percent
from linlog_report.names import listing, plural, sentences, unique
from linlog_report.report.cells import estimate_cell, grouped, headings, row, term_rows, text_column
from linlog_report.report.charts.imputed import imputed_figure
from linlog_report.report.coefficient_tables import decimals_for
from linlog_report.report.document import Block, Cell, Paragraph, ReportTable
from linlog_report.report.phrases import by_key, fitted_models
from linlog_report.results import Results
from linlog_report.results.missing_values import Imputation
from linlog_report.results.models import GROUP_MEANS, Estimate, Key
from linlog_report.results.pooled import Pooled

_MOST_UNFOLDED = 15  # coefficients
_FEW_DF = 100
_MOST_PATTERN_COLUMNS = 8


class _Coefficients(NamedTuple):
    """One model's, before and after imputation."""

    complete: Mapping[Key, Estimate]
    pooled: Mapping[Key, Estimate]
    missing_information: Mapping[Key, float]


def imputation_blocks(results: Results) -> list[Block]:
    """For the Data section."""
    imputation, pooled = results.data.imputation, results.pooled
    if imputation is None or pooled is None:
        return []
    if not imputation.columns:
        return [Paragraph(f"The file’s {imputation.m} imputed tables agree on every value that the models use.")]
    blocks: list[Block] = [
        Paragraph(sentences(_what_was_imputed(results, imputation), _what_it_changed(results, pooled)))
    ]
    return [*blocks, _beside_complete_rows(results, pooled)] if _is_short(results) else blocks


def imputation_appendix(results: Results) -> dict[str, list[Block]]:
    """By heading."""
    imputation, pooled = results.data.imputation, results.pooled
    if imputation is None or pooled is None or not imputation.columns:
        return {}
    estimates = [] if _is_short(results) else [_beside_complete_rows(results, pooled)]
    return {"Imputation": [*estimates, _patterns(results, imputation), imputed_figure(results, imputation)]}


def imputation_methods(results: Results) -> str:
    imputation, recipe = results.data.imputation, results.recipe
    if imputation is None:
        return ""
    pooling = "Estimates were pooled by Rubin’s rules, with Barnard and Rubin’s degrees of freedom."
    if imputation.cycles is None:
        return f"Both models were fitted to each of the {imputation.m} imputed data sets supplied. {pooling}"
    design = {"sampling weights": recipe.weights, "strata": recipe.strata, "clusters": recipe.cluster}
    used = ["the outcome", "every term of the analysis", *(f"the {part}" for part, name in design.items() if name)]
    cycles = f"; {imputation.cycles} cycles" if imputation.cycles > 1 else ""
    return (
        f"Missing predictor values, in {percent(imputation.incomplete_rows / results.data.rows_used)} of rows, were "
        f"assumed missing at random and imputed {imputation.m} times by chained equations (predictive mean matching, "
        f"up to {imputation.donors} donors{cycles}) from {listing(used)}. {pooling}"
    )


def _is_short(results: Results) -> bool:
    return len(_coefficients(results)) <= _MOST_UNFOLDED


def _coefficients(results: Results) -> list[Estimate]:
    """The linear model has a row for each of the logistic one’s. The intercept and group means are left out."""
    shown = {column.name for column in results.recipe.columns[1:] if column.term != GROUP_MEANS}
    return [estimate for estimate in results.linear.coefficients if estimate.term in shown]


def _what_was_imputed(results: Results, imputation: Imputation) -> str:
    rows, at_least = imputation.incomplete_rows, "" if imputation.is_exact else "at least "
    gaps = listing((f"{count(one.gaps)} in {one.label}" for one in imputation.columns), 5)
    which = f": {gaps}" if len(imputation.columns) != 1 else f", all of {imputation.columns[0].label}"
    return (
        f"Values were imputed in {at_least}{plural(rows, 'row')} ({percent(rows / results.data.rows_used)}){which}. "
        f"The results pool {imputation.m} completed tables, so the intervals allow for not knowing those values."
    )


def _what_it_changed(results: Results, pooled: Pooled) -> str:
    complete = pooled.complete_rows
    if complete is None:
        return "The complete rows are too few to fit the same models."
    labels = {column.name: results.recipe.term_labels.get(column.term, "") for column in results.recipe.columns}
    shown = {estimate.term for estimate in _coefficients(results)}
    moved = [
        labels[one.term]
        for side in _sides(results, pooled).values()
        for key, one in side.pooled.items()
        if one.term in shown
        and key in side.complete
        and abs(one.estimate - side.complete[key].estimate) > one.std_error
    ]
    alone_text = f"Using only the {count(complete.n)} complete {results.spec.unit}s"
    if not moved:
        return f"{alone_text} moves no predictor’s coefficient by more than a standard error."
    return f"{alone_text} moves a coefficient by more than a standard error for {listing(unique(moved), 4)}."


def _sides(results: Results, pooled: Pooled) -> dict[str, _Coefficients]:
    complete, sides = pooled.complete_rows, {}
    before = {"linear": complete.linear, "logistic": complete.logistic} if complete else {}
    missing = {"linear": pooled.linear_missing_information, "logistic": pooled.logistic_missing_information}
    for side, model in fitted_models(results).items():
        sides[side.capitalize()] = _Coefficients(
            by_key(before.get(side, ())), by_key(model.coefficients), missing[side]
        )
    return sides


def _beside_complete_rows(results: Results, pooled: Pooled) -> ReportTable:
    sides = _sides(results, pooled)
    style, shown = Style("aea", results.spec.digits), _coefficients(results)  # that style gives errors, not limits
    cells: dict[Key, list[Cell]] = {one.key: [] for one in shown}
    for before, after, shares in sides.values():
        places = decimals_for(results, [after[key] for key in cells if key in after])
        for key, own in cells.items():
            decimals = places(after[key]) if key in after else 0
            own += [estimate_cell(before.get(key), style, decimals), estimate_cell(after.get(key), style, decimals)]
            own.append(Cell(percent(shares[key]) if key in shares else ABSENT))
    most_df = max((after[key].df for _, after, _ in sides.values() for key in cells if key in after), default=math.inf)
    floor = f" Here that alone is {percent(2 / (most_df + 3))} or more." if most_df < _FEW_DF else ""
    return ReportTable(
        name="imputation",
        title="Coefficients from the complete rows, and pooled over the imputations.",
        caption="Each is for one unit, and the logistic ones are log-odds. Standard errors are in parentheses.",
        columns=(text_column("Term"), *grouped(sides, ("Complete rows", "Pooled", "Missing information"))),
        rows=term_rows(results, shown, lambda one: cells[one.key]),
        note="Missing information is Rubin’s fraction: the share of a pooled estimate’s variance that is due to the "
        f"gaps, plus an allowance for its degrees of freedom.{floor}",
    )


def _patterns(results: Results, imputation: Imputation) -> ReportTable:
    labels, total = {one.column: one.label for one in imputation.columns}, results.data.rows_used
    counted = [
        (
            listing((labels[name] for name in pattern.columns), _MOST_PATTERN_COLUMNS) or "Nothing: a complete row",
            pattern.rows,
        )
        for pattern in imputation.patterns
    ]
    if rest := total - sum(pattern.rows for pattern in imputation.patterns):
        counted.append(("Any other combination", rest))
    return ReportTable(
        name="gap-patterns",
        title="Which values were missing together.",
        caption="",
        columns=headings("Missing", "Rows", "Share"),
        rows=tuple(row(name, count(rows), percent(rows / total, 1)) for name, rows in counted),
        note="" if imputation.is_exact else "The file lacks the original rows, so gaps are where its tables differ.",
    )
