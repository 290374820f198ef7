"""An effect that may depend on another variable: the forest plot of subgroups, and the interaction plot."""

import math
from dataclasses import replace

import numpy as np

from linlog_report import formatting
from linlog_report.chart import (
    Axis,
    Chart,
    Line,
    Mark,
    Panel,
    Points,
    Ribbon,
    Rows,
    Rule,
    Segments,
    Shade,
    SideColumn,
)
from linlog_report.names import capital, listing, sentences, unique
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.charts.outcome_axis import leading, outcome_axis, readouts
from linlog_report.report.charts.readout import Readout, exposure_change, with_limits
from linlog_report.report.document import Figure
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.models import Side
from linlog_report.results.questions import Interaction, Subgroup

_MOST_LINES, _MOST_CLASSES, _MOST_PLOTS, _MOST_LEVELS = 28, 3, 2, 8


def forest(results: Results) -> Figure | None:
    """For subgroups that are rows of their own."""
    readout, outputs = leading(results), _classes(results)
    plotted = _to_plot(results)[:_MOST_PLOTS]
    every = [one for one in results.questions.interactions if one.subgroups and math.isfinite(one.subgroups[0].n)]
    every = [one for one in every if all(one is not other for other in plotted)]
    if not every:
        return None
    levels = [results.outcome.outputs[output] for output in outputs]
    blocks = [(one, term) for one in every for term in unique(sub.effect.term for sub in one.subgroups)]
    one_effect = len({term for _, term in blocks}) == 1
    cells: list[list[Subgroup]] = []  # rows × classes
    headings, tested = dict[int, str](), dict[int, Interaction]()
    is_whole = len(outputs) == len(results.outcome.outputs)
    for interaction, term in blocks:
        own = [[sub for sub in interaction.subgroups if sub.effect.key == (term, level)] for level in levels]
        room = _MOST_LINES - len(cells) - len(headings) - 1
        is_whole &= len(own[0]) <= room
        if len(own[0]) <= room or not cells:
            change = "" if one_effect else f"{exposure_change(own[0][0].effect)}, by "
            headings[len(cells)] = change + interaction.by.label
            if all(interaction is not other for other in tested.values()):
                tested[len(cells)] = interaction
            cells += [list(row) for row in zip(*own, strict=True)][:room]

    firsts = [row[0] for row in cells]
    rows = Rows(tuple(sub.label for sub in firsts), headings, pitch=16 if len(cells) <= 16 else 13)
    label = f"{exposure_change(firsts[0].effect) + ',' if one_effect else 'Change'} in {readout.unit}"
    values = np.array([readout.effect(sub.effect, side) for row in cells for sub in row for side in readout.sides])
    axis = Axis(label if len(outputs) == 1 else "Percentage points", include=(0, *values[np.isfinite(values)]))
    overall = {one.level: one for one in results.contrast.effects if one_effect and one.term == blocks[0][1]}
    panels = []
    for position, (level, title) in enumerate(zip(levels, outputs.values(), strict=True)):
        marks = list(readout.forest([row[position].effect for row in cells], rows.pitch))
        if level in overall:
            marks.insert(1, Rule(x=readout.effect(overall[level], readout.sides[-1])[0], dotted=True))
        panels.append(Panel(axis, rows, tuple(marks), title=title))
    columns = _columns(results, firsts, tested, len(outputs) == 1)
    panels[-1] = replace(panels[-1], y=replace(rows, columns=columns))

    title = _title(results, list(tested.values()))
    compared = f" for {exposure_change(firsts[0].effect)}" if one_effect and len(outputs) > 1 else ""
    caption = sentences(
        f"Change in the {readout.quantity}{compared}, with {phrases.confidence(results)} intervals.",
        "The dotted line is the overall effect." if overall else "",
        f"The logistic numbers are percentage points of {phrases.event_name(results)}." if readout.own_units else "",
        "The linear test asks whether differences vary; the logistic one, whether odds ratios do.",
        "A dash: too few to estimate." if any(formatting.ABSENT in column.cells for column in columns) else "",
        "" if is_whole else "Not every subgroup and class has room.",
    )
    alt = f"{title}. A forest plot by {listing(unique(one.by.label for one in tested.values()))}."
    return Figure("subgroups", title, caption, alt, Chart(tuple(panels), _MOST_CLASSES, shared_y=True))


def _classes(results: Results) -> dict[int, str]:
    """The outputs that have room, with their titles."""
    return dict(list(outcome_axis(results).panels.items())[:_MOST_CLASSES])


def _columns(
    results: Results, rows: list[Subgroup], tested: dict[int, Interaction], numbered: bool
) -> tuple[SideColumn, ...]:
    """The counts; then each model's test and, where there is one class, its numbers."""
    style, units = phrases.style_of(results), phrases.units(results)
    counts = tuple("/".join(formatting.count(n) for n in (sub.events, sub.n) if math.isfinite(n)) for sub in rows)
    if leading(results).own_units:  # passing a cut is no event to count
        counts = tuple(formatting.count(sub.n) for sub in rows)
    columns = [SideColumn(f"Events/{units}" if "/" in counts[0] else units.capitalize(), counts)]
    for side, readout in readouts(results).items():
        values = np.array([readout.effect(sub.effect, side) for sub in rows])
        widths = np.diff(values[np.isfinite(values).all(axis=1), 1:])
        places = max(formatting.places(float(np.median(widths)) if len(widths) else 1), 0)
        texts = ([formatting.fixed(value, places) for value in row] for row in values)
        cells = tuple(sentences(middle, style.interval(low, high)) if numbered else "" for middle, low, high in texts)
        notes = {
            row: sentences("interaction" if numbered else "", style.p_is(test.p_value))
            for row, interaction in tested.items()
            if (test := getattr(interaction, side)) and math.isfinite(test.p_value)
        }
        columns.append(SideColumn(parts.NAMES[side], cells, side, notes))
    return tuple(columns)


def _to_plot(results: Results) -> list[Interaction]:
    """Simple slopes: where the other variable is a number, or the formula gives a number a slope in each group."""
    return [
        one
        for one in results.questions.interactions
        if any(one.means) and len(one.means) <= _MOST_LEVELS and len(one.variable.levels) <= _MOST_LEVELS
        if math.isnan(one.subgroups[0].n) or (one.in_formula and one.variable.kind == "number")
    ]


def plots(results: Results) -> list[Figure]:
    wanted = _to_plot(results)
    return [_plot(results, one, number, len(wanted)) for number, one in enumerate(wanted[:_MOST_PLOTS], 1)]


def _plot(results: Results, interaction: Interaction, number: int, wanted: int) -> Figure:
    words, outputs, panels = wording(results), _classes(results), []
    for output, title in outputs.items():
        for side, readout in readouts(results).items():
            panel = _lines(interaction, readout, side, results.outcome.outputs[output])
            name = f"{parts.NAMES[side]}: {title}" if title else parts.NAMES[side]
            panels.append(replace(panel, title=words.naming_cut(name, ": ") if side == "logistic" else name))
    tests = parts.p_values(results, interaction.linear, interaction.logistic)
    title = _title(results, [interaction])
    caption = sentences(
        f"Average predictions, with {phrases.confidence(results)} intervals.",
        f"For the interaction, {listing(tests)}." if tests else "",
        "Not every class has room." if len(outputs) < len(results.outcome.outputs) else "",
        f"Only {number} of the {wanted} interactions are plotted so." if _MOST_PLOTS == number < wanted else "",
    )
    alt = f"{title}. Predictions along {interaction.variable.label}, a line for each value of {interaction.by.label}."
    chart = Chart(tuple(panels), 2, 140 if len(outputs) == 1 else 80, shared_y=panels[0].y == panels[-1].y)
    return Figure("interaction" if number == 1 else f"interaction-{number}", title, caption, alt, chart)


def _lines(interaction: Interaction, readout: Readout, side: Side, level: str | None) -> Panel:
    variable, by, marks = interaction.variable, interaction.by, list[Mark]()
    groups = list({sub.at: sub for sub in interaction.subgroups}.values())
    for position, (group, means) in enumerate(zip(groups, interaction.means, strict=True)):
        own = [mean for mean in means if mean.level == level]
        if not own:
            continue
        key = f"{group.at} ({phrases.subgroup_value(by, group.value)})" if math.isnan(group.n) else group.label
        key = f"{by.label}: {key}"
        ink = Shade(position + 2, len(groups), "distinct")  # the first two hues are much like the models'
        x = np.array([mean.value for mean in own])
        y, low, high = readout.predictions([with_limits(getattr(mean, side)) for mean in own]).T
        if variable.levels:
            x = x + 0.06 * (position - (len(groups) - 1) / 2)
        spread = Segments(x, low, x, high, ink) if variable.levels else Ribbon(x, low, high, ink)
        marks += [spread, Line(x, y, ink, key, thin=True), Points(x, y, ink, key, role="estimate")]
    axis = parts.variable_axis(variable)
    if variable.levels:
        axis = replace(axis, limits=(-0.5, len(variable.levels) - 0.5), ticks=dict(enumerate(variable.level_labels)))
    return Panel(axis, readout.axis, tuple(marks), title_ink=side)


def _title(results: Results, interactions: list[Interaction]) -> str:
    """By the tests of interaction, at the level of the intervals."""
    names = {one.variable.label for one in interactions}
    subject = f"the effect of {parts.name(names.pop())}" if len(names) == 1 else "an effect"
    found: dict[str, list[str]] = {}
    for one in interactions:
        tests = {"linear": one.linear, "logistic": one.logistic}
        sides = [side for side, test in tests.items() if phrases.is_clear(results, test)]
        if sides:
            where = "in both models" if len(sides) == 2 else f"on the {sides[0]} scale"
            found.setdefault(where, []).append(parts.name(one.by.label))
    if not found:
        others = listing(unique(parts.name(one.by.label) for one in interactions), last="or")
        return f"The data do not settle whether {subject} differs by {others}"
    claims = (f"by {listing(unique(others))} {where}" for where, others in found.items())
    return f"{capital(subject)} differs {', and '.join(claims)}"
