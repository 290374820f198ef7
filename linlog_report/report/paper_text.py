"""The results as paragraphs to paste into a paper."""

import math
from itertools import pairwise

from linlog_report.formatting import fixed
from linlog_report.names import sentences
from linlog_report.report.cells import R_SQUARED, P, df_text, limits_text, statistic_text, test_text
from linlog_report.report.checks import take_care
from linlog_report.report.coefficient_tables import SE, B
from linlog_report.report.document import Text, emphasis, plain
from linlog_report.report.exposure_tables import why_odds_move
from linlog_report.report.findings import findings
from linlog_report.report.model_statistics import explained, overall_test, r_squared_text
from linlog_report.report.phrases import confidence, effect_label, names_listed, style_of, without_unit
from linlog_report.report.validation import validation_lead
from linlog_report.report.varying_effects import one_scale_only, subgroup_name
from linlog_report.report.verdict import verdict_text
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.models import Estimate
from linlog_report.results.questions import Interaction

_MOST_FINDINGS = 10


def result_paragraphs(results: Results) -> tuple[Text, ...]:
    found, questions = [] if results.linear.exact else findings(results, _MOST_FINDINGS), results.questions
    paragraphs = (
        validation_lead(results),
        sentences(*(plain(one.in_full(results)) for one in found[:1]), *map(str, found[1:])),
        apa_results(results),
        sentences(
            verdict_text(results),
            why_odds_move(results, questions.exposure) if questions.exposure else "",
            *(one_scale_only(results, one) for one in questions.interactions),
        ),
        sentences(*take_care(results)),
    )
    return tuple(filter(None, paragraphs))


def apa_results(results: Results) -> Text:
    """In APA style: each model's overall test, each step's gain, and the simple slopes."""
    if results.spec.style != "apa" or results.linear.exact:
        return ""
    style, fit, models = style_of(results), results.linear.fit, results.questions.models
    test, share = test_text(overall_test(results, fit), style), explained(results, fit)
    classical, robust = ("", "") if results.linear.errors == "classical" else ("classical ", "robust ")
    parts: list[Text] = [
        f"The {'full ' if models else ''}linear model explained {100 * share:.0f}% of the variance ",
        f"in {results.outcome.label}{' within groups' if results.within else ''}, ",
        (_r_squared_is(results, share), (f", {classical}", test) if test else "", "."),
    ]
    for before, model in pairwise(models):
        gain = _r_squared_is(results, explained(results, model.linear_fit) - explained(results, before.linear_fit))
        change = test_text(model.linear_change, style)
        parts.append(
            (f" Adding {names_listed(model.added, 4)} gave Δ", gain, (f", {robust}", change) if change else "", ".")
        )
    words = wording(results)
    for interaction in results.questions.interactions:
        parts.append(_moderation(results, interaction, robust))
        for one in interaction.subgroups:
            slope = one.effect.linear_units
            if one.effect.level is None and math.isfinite(slope.p_value):  # a slope for each class would be too many
                place = f"{without_unit(interaction.by.label)} was {subgroup_name(interaction, one)}"
                what = effect_label(one.effect) if one.effect.category else one.effect.label
                parts.append((f" Where {place}, the {words.slope} for {what} was ", _slope(results, slope), "."))
    if results.logistic and "logistic" in words.sides:
        logistic = results.logistic.fit
        if test := test_text(overall_test(results, logistic), style):
            pseudo = r_squared_text(results, logistic.nagelkerke_r_squared)
            parts.append((" For the logistic model, ", test, ", Nagelkerke ", R_SQUARED, f"\u00a0=\u00a0{pseudo}."))
    return tuple(parts)


def _moderation(results: Results, interaction: Interaction, robust: str) -> Text:
    """The product's test, unless it was a step of its own. Simple slopes that follow come from the model with it."""
    if interaction.in_formula and results.questions.models:
        return ""
    names = " and ".join(without_unit(one.label) for one in (interaction.variable, interaction.by))
    gain: Text = ("Δ", _r_squared_is(results, interaction.gain)) if math.isfinite(interaction.gain) else ""
    test = test_text(interaction.linear, style_of(results))
    if not test:
        return "" if interaction.in_formula else f" A further model added the product of {names}."
    start = " The test of" if interaction.in_formula else " A further model added"
    figures = (gain, ", " if gain else "", robust, test)
    told: Text = (f"{start} the product of {names}", " gave " if interaction.in_formula else ", ", figures, ".")
    if len(interaction.products) == 1 and math.isfinite(interaction.products[0].p_value):
        return told, " Its coefficient was ", _slope(results, interaction.products[0]), "."
    return told


def _r_squared_is(results: Results, value: float) -> Text:
    """`R² = .37`, or `R² < .001`."""
    text = r_squared_text(results, value)
    return R_SQUARED, f"\u00a0<\u00a0{text[1:-1]}1" if text.startswith("≈") else f"\u00a0=\u00a0{text}"


def _slope(results: Results, slope: Estimate) -> Text:
    """`b = 0.52, SE = 0.18, t(41.2) = 2.89, p = .006, 95% CI [0.16, 0.88]`."""
    style = style_of(results)
    decimals = style.places([slope])
    b, error = fixed(slope.estimate, decimals), fixed(slope.std_error, decimals)
    statistic: Text = emphasis("z") if math.isinf(slope.df) else (emphasis("t"), f"({df_text(slope.df)})")
    return (
        (B, f"\u00a0=\u00a0{b}, ", SE, f"\u00a0=\u00a0{error}, "),
        (statistic, f"\u00a0=\u00a0{statistic_text(slope.statistic)}, ", P, style.p_is(slope.p_value)[1:]),
        f", {confidence(results)} CI {limits_text(slope, style, decimals)}",
    )
