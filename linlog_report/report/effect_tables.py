"""The tables of effects: both models on one scale, and crude beside adjusted."""

from collections.abc import Sequence
from dataclasses import replace

from linlog_report.formatting import Style
from linlog_report.names import listing, sentences, unique
from linlog_report.report.brief import left_out, left_out_note
from linlog_report.report.cells import (
    P,
    beside,
    effect_rows,
    estimate_cell,
    grouped,
    number_column,
    p_cell,
    ratio_cell,
    reference_cell,
    row,
    text_column,
)
from linlog_report.report.coefficient_tables import beta_text, joint_cell, logistic_inference
from linlog_report.report.document import Cell, ReportTable, Row, TableColumn, Text
from linlog_report.report.phrases import (
    carried,
    carrier,
    confidence,
    has_many_levels,
    log_odds_ratios,
    predictors_used,
    probability_of,
    style_of,
    units,
)
from linlog_report.report.wording import POINTS, Series, wording
from linlog_report.results import Results
from linlog_report.results.compared import Effect
from linlog_report.results.models import Estimate, Model

_WIDEST_GAP = 200  # points between two changes in a probability, however little the data say


def tabled(results: Results) -> list[Effect]:
    """The effects that have a row of their own."""
    omitted = left_out(results)
    return [
        one for one in results.contrast.effects if not (has_many_levels(one.variable) or one.variable.name in omitted)
    ]


def effects_table(results: Results) -> ReportTable:
    """From both models, if the findings are on a scale that they share."""
    words = wording(results)
    return compared_table(results) if words.leading.scale is words.shared else _in_own_units(results)


def series_decimals(results: Results, series: Sequence[Series], effects: Sequence[Effect]) -> int:
    """For columns that share a unit."""
    return series[0].scale.places(style_of(results), [one.shown(effect) for one in series for effect in effects])


def _long_categories(results: Results, *spans: tuple[Model | None, int]) -> tuple[Row, ...]:
    return tuple(
        row(f"{one.label} ({len(one.levels)} levels)", *(joint_cell(results, model, one.name, n) for model, n in spans))
        for one in predictors_used(results)
        if has_many_levels(one)
    )


def _averaging_note(results: Results, effects: Sequence[Effect]) -> str:
    bent = listing(one.label for one in predictors_used(results) if one.bent)
    return sentences(
        f"For {bent}, it is the change across the whole step." if bent else "",
        "† An average of an effect that the model lets vary." if any(one.further_terms for one in effects) else "",
        left_out_note(results),
    )


def _in_own_units(results: Results) -> ReportTable:
    words, style, effects, betas = wording(results), style_of(results), tabled(results), results.linear.standardised
    decimals = [series_decimals(results, [one], effects) for one in words.reported]

    def cells(effect: Effect) -> list[Cell | Text]:
        changes = [estimate_cell(one.shown(effect), style, n) for one, n in zip(words.reported, decimals, strict=True)]
        column = carrier(results, effect)
        beta = betas.get((column[0], None)) if column else None
        return [*changes, beta_text(results, beta), p_cell(effect.linear_units, style)]

    columns = [*(number_column(one.scale.heading) for one in words.reported), number_column("β"), number_column(P)]
    held = ", with the other predictors held fixed" if len(predictors_used(results)) > 1 else ""
    return ReportTable(
        name="effects",
        title=f"Effects on {words.subject},",
        caption=f"from the linear model, {beside(results)}.",
        columns=(text_column("Predictor"), *columns),
        rows=effect_rows(results, effects, cells, [reference_cell("0")] * len(decimals))
        + _long_categories(results, (results.linear, len(columns))),
        note=sentences(
            f"Each effect is for the step shown{held}; β is in SDs per SD.",
            "A typical value is a geometric mean." if words.leading.scale.log_base else "",
            _averaging_note(results, effects),
        ),
    )


def compared_table(results: Results, on_cut: bool = False) -> ReportTable:
    words, style, effects = wording(results), style_of(results), tabled(results)
    series, scale, odds = words.compared, words.shared, log_odds_ratios(results, effects)
    decimals = series_decimals(results, series, effects)
    differ = any(effect.difference for effect in effects)
    # Economists read errors and marginal effects; in the other styles the odds ratios have a table of their own.
    with_odds = bool(odds) and (style.name != "aea" if on_cut else style.name is None)
    has_limits_in_points = scale is POINTS and style.name != "aea"

    def difference(effect: Effect) -> Estimate | None:
        return effect.difference and scale.change(effect.difference, effect.variable.step)

    def passes(estimate: Estimate | None, points: int) -> bool:
        return has_limits_in_points and estimate is not None and max(-estimate.conf_low, estimate.conf_high) > points

    def cells(effect: Effect) -> list[Cell | Text]:
        found: list[Cell | Text] = [estimate_cell(one.shown(effect), style, decimals) for one in series]
        if differ:
            gap = difference(effect)
            is_capped = passes(gap, _WIDEST_GAP)
            found.append(_capped(gap, style, decimals) if gap and is_capped else estimate_cell(gap, style, decimals))
        if with_odds:
            log_odds = odds.get(effect.key)
            is_base = effect.level == results.outcome.classes[0]
            ratio: list[Cell | Text] = [ratio_cell(log_odds, style, effect.variable.step), p_cell(log_odds, style)]
            found += [reference_cell("1")] if is_base else ratio
        return found

    columns: list[TableColumn] = [number_column(one.name, group=scale.heading) for one in series]
    at_reference: list[Cell | Text] = [reference_cell("0")] * len(series)
    if differ:
        columns.append(number_column("Difference", "logistic − linear", scale.heading))
        at_reference.append("")
    if with_odds:
        columns += grouped(["Change in odds"], ("Odds ratio", P))
        at_reference.append(reference_cell("1"))
    passes_100 = any(passes(one.shown(effect), 100) for one in series for effect in effects)
    has_cap = any(passes(difference(effect), _WIDEST_GAP) for effect in effects)
    return ReportTable(
        name="cut-effects" if on_cut else "effects",
        title=f"Average effects on {f'the {probability_of(results)}' if on_cut else words.subject},",
        caption=f"{beside(results)}.",
        columns=(text_column("Predictor"), *columns),
        rows=effect_rows(results, effects, cells, at_reference)
        + (() if on_cut else _long_categories(results, (words.model, len(columns)))),
        note=sentences(
            f"Each effect is for the step shown, averaged over the {units(results)}.",
            _averaging_note(results, effects),
            "The intervals are approximate, so they can pass 100 points." if passes_100 else "",
            f"An odds ratio multiplies the odds {words.odds_of}, not the probability." if with_odds else "",
            f"‡ Capped at {_WIDEST_GAP} points, the widest gap between two changes in a probability."
            if has_cap
            else "",
        ),
    )


def _capped(gap: Estimate, style: Style, decimals: int) -> Cell:
    if abs(gap.estimate) >= _WIDEST_GAP:  # between slopes too steep for their step
        return estimate_cell(gap.without_error(), style, decimals)
    limits = replace(gap, conf_low=max(gap.conf_low, -_WIDEST_GAP), conf_high=min(gap.conf_high, _WIDEST_GAP))
    cell = estimate_cell(limits, style, decimals)
    return Cell(cell.text, (cell.aside, "‡"))


def crude_table(results: Results) -> ReportTable | None:
    """Odds ratios or, for a number, differences. None where no predictor has a single one."""
    words, style, everything = wording(results), style_of(results), tabled(results)
    model, logistic = words.model, results.logistic if words.side == "logistic" else None
    crude, adjusted = (carried(results, everything, rows) for rows in (model.unadjusted, model.coefficients))
    if not (crude and adjusted):
        return None
    effects = [one for one in everything if one.key in adjusted]
    decimals = series_decimals(results, [words.leading], effects)

    def cell(estimate: Estimate | None, step: float) -> Cell:
        if logistic:
            return ratio_cell(estimate, style, step)
        return estimate_cell(estimate and words.leading.scale.change(estimate, step), style, decimals)

    def cells(effect: Effect) -> list[Cell | Text]:
        pair = [rows.get(effect.key) for rows in (crude, adjusted)]
        return [part for one in pair for part in (cell(one, effect.variable.step), p_cell(one, style))]

    measure, null = ("Odds ratio", "1") if logistic else ("Difference", "0")
    about = f"odds ratios {words.odds_of}" if logistic else f"differences in {words.subject}"
    without_one = listing(unique(one.variable.label for one in everything if not carrier(results, one)))
    return ReportTable(
        name="odds-ratios" if logistic else "crude",
        title=f"Crude and adjusted {about},",
        caption=f"with {confidence(results)} confidence intervals." if logistic else f"{beside(results)}.",
        columns=(text_column("Predictor"), *grouped(("Crude", "Adjusted"), (measure, P))),
        rows=effect_rows(results, effects, cells, (reference_cell(null), "", reference_cell(null))),
        note=sentences(
            "Crude: the predictor alone, on the same rows. Adjusted: with all the others.",
            f"Both have {logistic_inference(results, logistic)}." if logistic else "",
            "Differences are percentages." if not logistic and words.leading.scale.log_base else "",
            f"No single {measure.lower()} describes {without_one}." if without_one else "",
            left_out_note(results),
        ),
    )
