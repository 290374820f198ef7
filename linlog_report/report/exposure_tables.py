"""The exposure: its effect in each model, its adjusted means, and why its odds ratio moves."""

from collections.abc import Callable, Collection, Sequence
from itertools import product

from linlog_report.formatting import count, prose_places, prose_ratios
from linlog_report.names import sentences
from linlog_report.report.cells import P, beside, estimate_cell, number_column, p_cell, ratio_cell, row, text_column
from linlog_report.report.coefficient_tables import fixed_effects_name, sample_rows
from linlog_report.report.document import ReportTable, Row, emphasis
from linlog_report.report.effect_tables import series_decimals
from linlog_report.report.nested_models import firth_note, headed_models, linear_foot, logistic_foot
from linlog_report.report.phrases import (
    LINEAR,
    LOGISTIC,
    by_key,
    carried,
    effect_label,
    errors_name,
    how_many,
    is_compared_within,
    names_listed,
    style_of,
    units,
    value_text,
    without_unit,
)
from linlog_report.report.wording import POINTS, Series, wording
from linlog_report.results import Results
from linlog_report.results.compared import Effect
from linlog_report.results.data import Variable
from linlog_report.results.models import Estimate, Key
from linlog_report.results.questions import Exposure, NestedModel

_MOST_NAMED = 6  # terms in a row that marks the models that have them
_GROWTH = 0.1  # of the log odds ratio, which is worth explaining


def exposure_table(results: Results, exposure: Exposure) -> ReportTable:
    words, style, headed = wording(results), style_of(results), headed_models(results)
    models, effects = list(headed.values()), _own(exposure, list(headed.values())[-1])
    rows: list[Row] = []
    for key, effect in effects.items():
        rows.append(row(effect_label(effect) + words.on_class(effect.level)))
        rows += _exposure_rows(results, models, [_own(exposure, model).get(key) for model in models])
    trends = [one for one in results.questions.shapes if one.code == "trend" and one.variable == exposure.variable]
    for name, test in ((LINEAR, trends[0].linear), (LOGISTIC, trends[0].logistic)) if trends else ():
        rows += [row((name, ": ", P, " for trend"), *[""] * (len(models) - 1), p_cell(test, style))] if test else []
    mark, is_within = "Yes" if style.name == "aea" else "✓", is_compared_within(results, exposure.variable)
    foot = [row(fixed_effects_name(results), *[mark] * len(models))] if is_within else []
    foot += [
        row(names_listed(model.added, _MOST_NAMED), *[""] * position, *[mark] * (len(models) - position))
        for position, model in enumerate(models)
        if position
    ]
    if style.name == "aea":
        foot += [*sample_rows(results, len(models)), *linear_foot(results, models)[:1]]
    elif results.questions.models and style.name != "apa":  # whose own tables have these
        foot += [*linear_foot(results, models), *logistic_foot(results, models)]
    names = " and ".join(without_unit(label) for label in (exposure.variable.label, words.title))
    layout = "model by model" if results.questions.models else " and ".join(headed).lower()
    is_per_step = exposure.risk_ratios and not exposure.variable.levels and style.name != "aea"
    averaged = "Where a model lets the effect vary, this is its average, and it has no single odds ratio."
    varies = any(one.further_terms for model in models for one in _own(exposure, model).values())
    return ReportTable(
        name="exposure",
        title=f"{names}, {layout}.",
        caption=f"Change in {words.subject}, {beside(results)}. "
        f"Every model uses the same {how_many(results, results.data.n)}.",
        columns=(text_column(""), *map(number_column, headed)),
        rows=tuple(rows),
        foot=tuple(foot),
        note=sentences(
            f"Logistic effects are averaged over the {units(results)}." if results.logistic else "",
            "The risk ratio compares average risks across the whole step." if is_per_step else "",
            f"{'Standard' if results.data.clusters or results.recipe.weights else 'Linear standard'} errors and tests "
            f"are {errors_name(results, results.linear)}.",
            firth_note(headed),
            averaged if varies else "",
        ),
    )


def _own(exposure: Exposure, model: NestedModel) -> dict[Key, Effect]:
    return {one.key: one for one in exposure.own(model.effects)}


def _exposure_rows(results: Results, models: Sequence[NestedModel], effects: Sequence[Effect | None]) -> list[Row]:
    """One comparison: its size by each measure, in each model. A model that lacks it has None."""
    words, style = wording(results), style_of(results)
    step = next(one.variable.step for one in effects if one)

    def across(estimate: Callable[[Effect], Estimate | None]) -> list[Estimate | None]:
        return [estimate(one) if one else None for one in effects]

    def sizes(series: Series, suffix: str = "") -> Row:
        alike = [one for one in (*words.reported, *words.compared) if one.scale == series.scale]
        decimals = series_decimals(results, alike, list(filter(None, effects)))
        cells = [estimate_cell(one, style, decimals) for one in across(series.shown)]
        measure = series.scale.measure
        if style.name == "aea":
            measure = measure.replace("risk difference", "effect")
        return row((series.name, f": {measure}{suffix}"), *cells)

    def p_values(estimates: Sequence[Estimate | None]) -> list[Row]:
        return [] if style.name == "aea" else [row(P, *(p_cell(one, style) for one in estimates), indent=True)]

    def ratio_row(name: str, logs: Sequence[Estimate | None]) -> list[Row]:
        if style.name != "aea":
            return [row(name, *(ratio_cell(one, style, step) for one in logs), indent=True)] if any(logs) else []
        logs = [one and one.times(step) for one in logs]
        cells = [estimate_cell(one, style, style.places(logs)) for one in logs]
        return [row(f"Log {name[0].lower()}{name[1:]}", *cells, indent=True)] if any(logs) else []

    linear = (one for one in words.reported if one.name == LINEAR)
    rows = [
        sizes(one, " logarithm" if words.leading.scale.log_base and not one.scale.log_base else "") for one in linear
    ]
    rows += p_values(across(lambda one: one.linear_units))
    if not results.logistic:
        return rows
    odds, risks = [], []
    for model, effect in zip(models, effects, strict=True):
        key = effect.key if effect else ("", None)
        odds.append(carried(results, filter(None, [effect]), model.logistic).get(key))
        risks.append(by_key(model.risk_ratios).get(key))
    averages = across(lambda one: one.logistic)
    rows.append(sizes(words.compared[-1], words.naming_cut("", ", for ")))
    risk_ratio = [] if style.name == "aea" else ratio_row("Risk ratio", risks)
    if not words.odds_ratio:  # a class's odds are against one other, so their test is of another question
        against = f"Odds ratio, against {results.outcome.class_labels[0]}"
        return [*rows, *p_values(averages), *risk_ratio, *ratio_row(against, odds)]
    tested = [ratio or average for ratio, average in zip(odds, averages, strict=True)]
    return [*rows, *risk_ratio, *ratio_row("Odds ratio", odds), *p_values(tested)]


def means_table(results: Results, exposure: Exposure) -> ReportTable:
    """The average prediction at each value of the exposure."""
    words, style, variable = wording(results), style_of(results), exposure.variable
    linear, logistic = words.paired[0].scale, words.shared
    sides = [(LINEAR, linear, [one.linear for one in exposure.means])]
    if results.logistic:
        sides.append((LOGISTIC, logistic, [one.logistic for one in exposure.means if one.logistic]))
    columns, cells = [], []
    for name, scale, estimates in sides:
        shown = [scale.averages(one) for one in estimates]
        cells.append([estimate_cell(one, style, scale.places(style, shown)) for one in shown])
        unit = words.percent_heading if scale is POINTS else words.subject.removeprefix("the ")
        columns.append(number_column(name, unit))
    rows, level, quartiles = [], None, _told_apart(variable, {one.value for one in exposure.means})
    by_class = sorted(
        zip(exposure.means, *cells, strict=True), key=lambda one: results.outcome.outputs.index(one[0].level)
    )
    for mean, *own in by_class:
        if mean.level != level:
            rows.append(row(words.event(level := mean.level)))
        label = mean.label if variable.levels else quartiles[mean.value]
        rows.append(row(label, *([count(mean.n)] if variable.levels else []), *own, indent=level is not None))
    chances = "probabilities" if style.name in ("aea", "apa") or level else "risks"
    return ReportTable(
        name="adjusted-means",
        title=f"Adjusted {chances if linear is POINTS else 'means'},",
        caption=f"{beside(results)}: the average prediction with {without_unit(variable.label)} set to each "
        f"{'level' if variable.levels else 'quartile'} in every row.",
        columns=(text_column(variable.label), *([number_column(emphasis("n"))] if variable.levels else []), *columns),
        rows=tuple(rows),
        note="These lie on the main figure’s spline, not on the straight line." if results.views.splined else "",
    )


def _told_apart(variable: Variable, values: Collection[float]) -> dict[float, str]:
    """With three digits, or as many more as it takes."""
    tries = ({value: value_text(variable, value, digits) for value in values} for digits in range(3, 16))
    return max(tries, key=lambda texts: len(set(texts.values())))


def why_odds_move(results: Results, exposure: Exposure) -> str:
    """Where adjustment moves the odds ratio away from 1, and leaves the difference where it was."""
    words, (first, *others) = wording(results), headed_models(results).values()
    if words.side != "logistic" or not words.odds_ratio:
        return ""
    for (key, before), model in product(_own(exposure, first).items(), reversed(others)):
        if (after := _own(exposure, model).get(key)) is None:
            continue
        crude = carried(results, [before], first.logistic).get(key)
        adjusted = carried(results, [after], model.logistic).get(key)
        start, end = words.leading.shown(before), words.leading.shown(after)
        if not (start and end and crude and adjusted and adjusted.direction and start.estimate and crude.estimate):
            continue
        growth = adjusted.estimate / crude.estimate - 1
        if growth >= _GROWTH and abs(end.estimate / start.estimate - 1) <= min(growth / 3, _GROWTH):
            move = " to ".join(prose_ratios(one, before.variable.step)[0] for one in (crude, adjusted))
            size = words.leading.scale.amount(end.estimate, prose_places(end), short=True)
            return (
                f"Adjustment moves the odds ratio from {move} while the difference stays near {size}, because adding "
                "any predictor of the outcome pushes an odds ratio away from 1, even without confounding."
            )
    return ""
