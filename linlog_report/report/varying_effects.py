"""Effects that vary: by subgroup, or along a number that the model bends."""

import math
from collections.abc import Sequence
from dataclasses import replace

from linlog_report.formatting import count
from linlog_report.names import sentences
from linlog_report.report.cells import (
    P,
    beside,
    estimate_cell,
    grouped,
    number_column,
    p_cell,
    ratio_cell,
    row,
    text_column,
)
from linlog_report.report.document import Block, Cell, Paragraph, ReportTable, Row, TableColumn, Text
from linlog_report.report.effect_tables import series_decimals
from linlog_report.report.phrases import (
    effect_label,
    is_clear,
    straightness,
    style_of,
    subgroup_value,
    units,
    value_text,
    without_unit,
)
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.compared import Effect
from linlog_report.results.data import Variable
from linlog_report.results.models import Key, TermTest
from linlog_report.results.questions import Bend, Interaction, Subgroup

_CENTILES = ("10th", "50th", "90th")


def varying_effects(results: Results, of_adjusters: bool = False) -> list[Block]:
    """The exposure's or, without one, every predictor's. Those of the adjusters are for the appendix."""
    questions, exposure = results.questions, results.questions.exposure

    def belongs(variable: Variable) -> bool:
        return (exposure is not None and variable.name != exposure.variable.name) == of_adjusters

    interactions = [one for one in questions.interactions if belongs(one.variable)]
    bends = [one for one in questions.bends if belongs(one.variable)]
    both_ways = [*interactions, *(one for one in questions.mirrored if belongs(one.variable))]
    tables = [_subgroup_table(results, both_ways)] if both_ways else []
    tables += [_bend_table(results, bends)] if bends else []
    return [
        *(Paragraph(text) for one in interactions if (text := one_scale_only(results, one))),
        *(replace(one, name=f"adjusters-{one.name}") if of_adjusters else one for one in tables),
    ]


def one_scale_only(results: Results, interaction: Interaction) -> str:
    linear, logistic, style = interaction.linear, interaction.logistic, style_of(results)
    if not (linear and logistic) or math.isnan(linear.p_value + logistic.p_value):
        return ""
    if is_clear(results, linear) == is_clear(results, logistic):
        return ""
    name, by = (without_unit(one.label) for one in (interaction.variable, interaction.by))
    scales = [("difference", linear), (wording(results).naming_cut("odds ratio"), logistic)]
    (shown, clear), (other, unclear) = scales if is_clear(results, linear) else scales[::-1]
    return (
        f"Only one scale shows that the link with {name} depends on {by}: the "
        f"{shown} varies ({style.p_is(clear.p_value)}), but the data do not settle whether the {other} does "
        f"({style.p_is(unclear.p_value)}). Where groups start from different levels, an effect that is constant on one "
        "scale must vary on the other."
    )


def subgroup_name(interaction: Interaction, subgroup: Subgroup) -> str:
    """A level, or `4.33 (1 SD below the mean)`."""
    by = interaction.by
    return (
        subgroup.label if by.levels else f"{subgroup_value(by, subgroup.value)} ({subgroup.label.removeprefix('at ')})"
    )


class _Columns:
    """The leading linear effect with its p-value, then the logistic one."""

    def __init__(self, results: Results, effects: Sequence[Effect]) -> None:
        words, self.results = wording(results), results
        self.series = words.paired
        self.decimals = [
            series_decimals(results, [other for other in self.series if other.scale == one.scale], effects)
            for one in self.series
        ]
        self.headings: list[TableColumn] = []
        for one, suffix in zip(self.series, ("", words.naming_cut("", ", for ")), strict=False):
            self.headings += grouped([one.name], (one.scale.measure.capitalize() + suffix, P))

    def cells(self, effect: Effect) -> list[Cell | Text]:
        style, shown = style_of(self.results), [one.shown(effect) for one in self.series]
        if not any(one and math.isfinite(one.estimate) for one in shown):
            return [Cell(f"too few {units(self.results)} to estimate", span=len(self.headings))]
        cells: list[Cell | Text] = []
        for one, places in zip(shown, self.decimals, strict=True):
            # Medical journals want the test of interaction, and no test within a subgroup.
            cells += [estimate_cell(one, style, places), "" if style.name == "medical" else p_cell(one, style)]
        return cells

    def tests(self, *tests: TermTest | None) -> list[Text]:
        return [cell for test in tests[: len(self.series)] for cell in ("", p_cell(test, style_of(self.results)))]

    def heading(self, effect: Effect, where: str) -> Row:
        return row(f"{effect_label(effect)}{wording(self.results).on_class(effect.level)}, {where}")


def _subgroup_table(results: Results, interactions: Sequence[Interaction]) -> ReportTable:
    style, is_logistic = style_of(results), "logistic" in wording(results).sides
    subgroups = [one for interaction in interactions for one in interaction.subgroups]
    columns = _Columns(results, [one.effect for one in subgroups])
    with_sizes = any(math.isfinite(one.n) for one in subgroups)
    with_events = is_logistic and any(math.isfinite(one.events) for one in subgroups)
    with_odds = is_logistic and style.name != "aea" and any(one.log_odds_ratio for one in subgroups)

    def size(subgroup: Subgroup) -> list[Text]:
        if not math.isfinite(subgroup.n):
            return [""] if with_sizes else []
        return [f"{count(subgroup.events)}/{count(subgroup.n)}" if with_events else count(subgroup.n)]

    rows, tested = [], set()
    for interaction in interactions:
        by_effect: dict[Key, list[Subgroup]] = {}
        for one in interaction.subgroups:
            by_effect.setdefault(one.effect.key, []).append(one)
        for own in by_effect.values():
            rows.append(columns.heading(own[0].effect, f"by {interaction.by.label}"))
            for one in own:
                cells = columns.cells(one.effect)
                odds = [ratio_cell(one.log_odds_ratio, style, one.effect.variable.step)] if with_odds else []
                rows.append(row(subgroup_name(interaction, one), *size(one), *cells, *odds, indent=True))
        if (interaction.by.name, interaction.variable.name) not in tested:
            tests = columns.tests(interaction.linear, interaction.logistic)
            rows.append(row("Test of interaction", *([""] if with_sizes else []), *tests, indent=True))
        tested.add((interaction.variable.name, interaction.by.name))
    sizes = f"Events/{units(results)}" if with_events else units(results).capitalize()
    imputed = {one.column for one in results.data.imputation.columns} if results.data.imputation else set()
    by_imputed = any(one.by.name in imputed for one in interactions)
    are_slopes = not any(one.by.levels and one.variable.levels for one in interactions)
    return ReportTable(
        name="subgroups",
        title="Simple slopes," if are_slopes else "Effects by subgroup,",
        caption=f"{beside(results)}.",
        columns=(
            text_column(""),
            *([number_column(sizes)] if with_sizes else []),
            *columns.headings,
            *([number_column("Odds ratio", group=columns.series[-1].name)] if with_odds else []),
        ),
        rows=tuple(rows),
        note=sentences(
            "The linear test asks whether differences vary; the logistic test, whether odds ratios do.",
            "Counts are from the first completed table." if with_sizes and by_imputed else "",
            "A number is set to its mean, and one SD either side."
            if any(not one.by.levels for one in interactions)
            else "",
        ),
    )


def _bend_table(results: Results, bends: Sequence[Bend]) -> ReportTable:
    columns = _Columns(results, [effect for bend in bends for effects in bend.effects for effect in effects])
    rows = []
    for bend in bends:
        for along in zip(*bend.effects, strict=True):
            rows.append(columns.heading(along[0], "at three values"))
            for value, centile, effect in zip(bend.at, _CENTILES, along, strict=False):
                label = f"{value_text(bend.variable, value, 3)} ({centile} centile)"
                rows.append(row(label, *columns.cells(effect), indent=True))
        if any(tests := straightness(results, bend.variable)):
            rows.append(row("Test of straightness", *columns.tests(*tests), indent=True))
    return ReportTable(
        name="bends",
        title="Slopes along a curve,",
        caption=f"{beside(results)}.",
        columns=(text_column(""), *columns.headings),
        rows=tuple(rows),
        note="The linear test asks whether the line is straight; the logistic test, whether the log-odds are.",
    )
