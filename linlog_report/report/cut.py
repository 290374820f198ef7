"""What it costs to cut a number in two, which logistic regression needs: its section, and its part of the verdict."""

import math

from linlog_report.formatting import compact, count, percent
from linlog_report.names import listing, sentences, unique
from linlog_report.options import Cut
from linlog_report.report.accuracy import beyond_both, explained_share, held_out_rows, skills
from linlog_report.report.agreement import disagreements, effects_in_question
from linlog_report.report.cells import beside, effect_rows, estimate_cell, number_column, reference_cell, text_column
from linlog_report.report.charts import figures_for
from linlog_report.report.checks import cut_cautions
from linlog_report.report.document import Block, Cell, Paragraph, ReportTable, Text, strong
from linlog_report.report.effect_tables import compared_table, tabled
from linlog_report.report.phrases import (
    event_name,
    how_many,
    name_and_unit,
    predictors_used,
    style_of,
    units,
    without_unit,
)
from linlog_report.report.wording import POINTS, wording
from linlog_report.results import Results, conventions
from linlog_report.results.compared import Effect, OtherCut


def cut_section(results: Results) -> list[Block]:
    outcome, folds = results.outcome, results.contrast.cross_validation
    if outcome.cut is None or results.linear.exact:
        return []
    words = wording(results)
    where = f"{'its median, ' if words.has_default_cut else ''}{_in_own_units(results, outcome.cut.value)}"
    differ = listing(unique(one.variable.label for one in disagreements(tabled(results))), 3)
    accuracy = skills(results, folds) if folds else ""
    if folds and folds.tree_wins:
        accuracy = sentences(*beyond_both(results, folds)[:2])
    text = sentences(
        f"Logistic regression needs two classes, so {words.title} is cut at {where}: "
        f"{count(outcome.class_counts[1])} {units(results)} have {event_name(results)}.",
        "Below, it is set against least squares on the same yes/no question.",
        accuracy,
        f"The two disagree about the size for {differ}." if differ else "",
        _depends_on_the_cut(results),
        *cut_cautions(results),
    )
    figures = [figure for figure in figures_for("shape", results) if figure.name == "cut"]
    return [Paragraph(text), *figures, compared_table(results, on_cut=True)]


def _in_own_units(results: Results, value: float) -> str:
    return compact(wording(results).leading.scale.average(value))


def _depends_on_the_cut(results: Results) -> str:
    if results.sampled or not results.other_cuts:
        return ""
    others = [{one.term: one for one in cut.effects} for cut in results.other_cuts]
    unsteady = unique(
        effect.variable.label
        for effect in tabled(results)
        if effect.logistic
        and any(effect.term in at and at[effect.term].direction != effect.logistic.direction for at in others)
    )
    if unsteady:
        return f"For {listing(unsteady, 3)}, whether the effect is clear depends on where the cut is."
    if not any(effect.logistic and effect.logistic.direction for effect in tabled(results)):
        return "No logistic effect is clear at this cut, or at the other quartiles."
    return "The same effects are clear at the other quartiles."


def other_cuts_table(results: Results) -> ReportTable:
    outcome, style, effects = results.outcome, style_of(results), tabled(results)
    assert outcome.cut is not None
    used = OtherCut(outcome.cut.value, outcome.class_shares[1], tuple(one.logistic for one in effects if one.logistic))
    cuts = sorted([used, *results.other_cuts], key=lambda cut: cut.value)
    steps = {one.term: one.variable.step for one in effects}
    shown = [
        {one.term: POINTS.change(one, steps[one.term]) for one in cut.effects if one.term in steps} for cut in cuts
    ]
    decimals = POINTS.places(style, [one for at in shown for one in at.values()])

    def cells(effect: Effect) -> list[Cell]:
        return [estimate_cell(at.get(effect.term), style, decimals) for at in shown]

    def heading(cut: OtherCut) -> str:
        return _in_own_units(results, cut.value) + (" (used)" if cut is used else "")

    sample = f"The other cuts use the seeded sample of {results.sampled:,}." if results.sampled else ""
    return ReportTable(
        name="other-cuts",
        title="Logistic effects at other cuts,",
        caption=f"in percentage points, {beside(results)}.",
        columns=(
            text_column("Predictor"),
            *(number_column(heading(cut), f"{percent(cut.event_share)} events", "Cut") for cut in cuts),
        ),
        rows=effect_rows(results, effects, cells, [reference_cell("0")] * len(cuts)),
        note=sentences("The other cuts are quartiles. Choose a cut for what it means, not for its results.", sample),
    )


def verdict_for_number(results: Results) -> tuple[str, ...]:
    if (cut := results.outcome.cut) is None:
        return ()
    if results.linear.exact:
        return (
            f"The linear equation gives {results.outcome.label} exactly in every row.",
            "Logistic regression only draws a curve around a boundary that is already certain.",
        )
    fit, ratio, label = results.linear.fit, _evidence_ratio(results), without_unit(results.outcome.label)
    r_squared = fit.r_squared if math.isnan(fit.within_r_squared) else fit.within_r_squared
    explains = f"explains {percent(round(r_squared, 12), int(r_squared < 0.1))} of the variation in {label}"
    if not math.isnan(fit.within_r_squared):
        explains += f" within groups of {results.recipe.within}"
    elif held_out := results.held_out_measures.get("linear", {}).get("r_squared"):
        share = explained_share(held_out.estimate, int(held_out.estimate < 0.1))
        explains += f" ({share} in {held_out_rows(results)})"
    if fit.below > 0:
        explains += f", but puts {how_many(results, fit.below)} below 0, impossible for a count or an amount"
    if ratio <= 1 / conventions.COSTLY_CUT:
        return (
            f"The logistic evidence is the stronger{_over_which(results) or ' here'}, so report both models.",
            f"The linear one {explains}. The effects on whether {event_name(results)} are clearer, as happens when "
            "outliers or a long tail blur a line.",
        )
    return "Report the linear model.", f"It {explains}.", _cost_of_cutting(results, cut)


def _evidence_ratio(results: Results) -> float:
    """Under separation an effect's z overstates the logistic evidence, so only a loss can be told."""
    ratio = results.contrast.evidence_ratio
    return math.nan if results.separated_by and ratio < conventions.COSTLY_CUT else ratio


def _over_which(results: Results) -> str:
    """The evidence is weighed over every clear effect, which a reader would take for the exposure's alone."""
    return " across all the predictors" if results.questions.exposure and len(predictors_used(results)) > 1 else ""


def _cost_of_cutting(results: Results, cut: Cut) -> str:
    ratio, (name, unit) = _evidence_ratio(results), name_and_unit(wording(results).title)
    value = sentences(_in_own_units(results, cut.value), unit)
    cutting = f"Cutting {name} at {value} for logistic regression"
    if math.isnan(ratio):
        return f"Logistic regression sees only whether {event_name(results)}."
    if ratio >= conventions.COSTLY_CUT:
        lost = percent(1 - ratio**-2) if ratio < 10 else "nearly all"
        weakens = f"weakens the evidence{_over_which(results)}"
        return f"{cutting} {weakens} about as much as losing {lost} of the {units(results)}."
    return f"{cutting} leaves the evidence{_over_which(results)} about as strong, but answers a narrower question."


def against_the_cut(results: Results) -> Text:
    """A predictor that clearly raises the average, yet clearly lowers the chance of a high value; or the reverse."""
    if (cut := results.outcome.cut) is None:
        return ""
    upwards = -1 if cut.operator.startswith("<") else 1
    labels = unique(
        one.variable.label
        for one in effects_in_question(results)
        if one.logistic and upwards * one.logistic.direction * one.linear_units.direction < 0
    )
    # Trouble with our own cut never leads.
    if not labels or (results.separated_by and wording(results).has_default_cut):
        return ""
    return (
        strong(f"The models point opposite ways on {listing(labels, 3)}."),
        f" The average of {results.outcome.label} moves one way and the share past the cut the other, as happens when "
        "a long tail or the spread changes too. Trust each for its own question only.",
    )
