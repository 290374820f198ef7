"""Whether the two models agree, and which to report."""

import math

from linlog_report.formatting import fixed, places, prose_places
from linlog_report.names import capital, listing, sentences, unique
from linlog_report.report.accuracy import beyond_both, skills
from linlog_report.report.agreement import agreement, disagreements, effects_in_question, gap, is_opposite
from linlog_report.report.checks import calibration_failed
from linlog_report.report.cut import against_the_cut, verdict_for_number
from linlog_report.report.document import Text, plain, strong
from linlog_report.report.phrases import comparing, how_many, units, without_unit
from linlog_report.report.wording import Series, wording
from linlog_report.results import Results
from linlog_report.results.compared import CrossValidation, Effect

_JARRING_GAP = 0.1  # too large to quote as agreement


def verdict(results: Results) -> Text:
    """A claim in bold, its evidence, and what to do."""
    claim, *rest = verdict_for_number(results) or _sentences(results)
    return strong(claim), f" {sentences(*rest)}".rstrip()


def verdict_text(results: Results) -> str:
    return sentences(plain(verdict(results)), plain(disagreement(results)))


def _sentences(results: Results) -> tuple[str, ...]:
    contrast, folds = results.contrast, results.contrast.cross_validation
    if results.linear.exact:
        return _exact(results)
    if results.logistic is None:
        return ("Only the linear model can be reported.", "The logistic one has no finite estimates on these data.")
    if folds and contrast.verdict == "nonlinear":
        return beyond_both(results, folds)
    if contrast.coincide:
        firth = ", apart from Firth’s correction" if results.firth else ""
        why = "With one coefficient for each group, both just give each group its observed rate."
        return f"The two models coincide here{firth}.", why
    if folds and (winner := contrast.winner):
        return f"{capital(winner)} regression predicts clearly better.", skills(results, folds), _advice(results)
    if contrast.verdict == "neither_predicts":
        return (
            f"Neither model predicts held-out {units(results)} better than guessing {wording(results).guess}.",
            "That does not prove there is no link: it may be too weak for this much data, or of a shape both miss.",
        )
    ranking, evidence = _no_winner(results, folds)
    if agreement(effects_in_question(results)) in ("same", "similar"):
        joint = "and" if contrast.verdict == "tie" else "though"
        return "The two models agree.", f"{_how_close(results)}, {joint} {ranking}.", _advice(results)
    return capital(f"{ranking}.").replace("The two", "The two models"), evidence, _advice(results)


def _no_winner(results: Results, folds: CrossValidation | None) -> tuple[str, str]:
    """A clause that says why neither is called better, and a sentence of evidence."""
    if results.contrast.verdict == "too_little_data":
        needed = f"That takes {how_many(results, results.contrast.rows_needed)} {wording(results).shortfall}."
        return "there is too little data to say which model predicts better", needed
    if folds is None and results.data.imputation:
        return f"some class has too few complete {units(results)} to hold any out and rank the models", ""
    if folds is None:
        return f"there are too few {units(results)} to hold any out and rank the models", ""
    if results.contrast.verdict == "tie":
        return "the two predict about equally well", skills(results, folds)
    return "the data do not settle which model predicts better", skills(results, folds)


def _signed(series: Series, effect: Effect, with_interval: bool = False) -> str:
    """`−18 points`, `18 points (5 to 32)`."""
    change = series.shown(effect)
    assert change is not None
    decimals = prose_places(change)
    size = ("−" if change.estimate < 0 else "+") + series.scale.amount(change.estimate, decimals, short=True)
    if with_interval and math.isfinite(change.conf_low):
        return f"{size.removeprefix('+')} ({fixed(change.conf_low, decimals)} to {fixed(change.conf_high, decimals)})"
    return size


def _how_close(results: Results) -> str:
    words, effects = wording(results), effects_in_question(results)
    if len(effects) == 1:
        return f"Linear regression gives {_signed(words.compared[0], effects[0], with_interval=True)}"
    widest = max(map(gap, effects)) * words.shared.factor
    if widest < 1e-9:
        return "Their effects are the same"
    if widest >= _JARRING_GAP * words.shared.factor:
        return "Each gap between their effects is small beside the effect or its uncertainty"
    # Rounded up, so that "at most" is true.
    decimals = max(places(widest, 2 if widest >= 1 else 1), 0)
    bound = math.ceil(widest * 10**decimals) / 10**decimals
    return f"Their effects differ by at most {words.shared.amount(bound, decimals, short=True)}"


def _advice(results: Results) -> str:
    impossible = wording(results).impossible
    if calibration_failed(results):
        if impossible:
            return (
                "Both fall short for individual predictions: the logistic model fails its own calibration check, "
                f"and the linear one {impossible}."
            )
        return "The logistic model fails its own calibration check, so do not rely on its individual predictions."
    if advice := wording(results).only_logistic_gives:
        return advice
    if impossible:
        return f"Use the logistic model for individual probabilities, as the linear one {impossible}."
    return "" if results.contrast.winner else "Either can be reported."


def disagreement(results: Results) -> Text:
    """Where the models' effects are far apart, and which to trust. Predicting alike is not agreeing."""
    words = wording(results)
    if "logistic" not in words.sides:  # effects on different questions can differ only in direction
        return against_the_cut(results)
    effects = [
        one for one in disagreements(effects_in_question(results)) if one.variable.name not in results.separated_by
    ]
    if not effects:
        return ""
    effect = effects[0]
    linear, logistic = (_signed(series, effect) for series in words.compared)
    labels = unique(without_unit(one.variable.label) for one in effects)
    claim = f"The models {'point opposite ways on' if is_opposite(effect) else 'disagree about'} {labels[0]}"
    others = f" They also differ on {listing(labels[1:], 3)}." if labels[1:] else ""
    if winner := results.contrast.winner:
        though = ", though it too has the wrong shape" if calibration_failed(results) else ""
        trust = f"For this effect, trust the {winner} one, which predicts better{though}."
    elif calibration_failed(results) or results.contrast.verdict == "nonlinear":
        trust = "Trust neither size, as both models have the wrong shape."
    else:
        trust = words.to_trust
    of_class = f" in {words.quantity(effect.level)}" if effect.level else ""
    sizes = f"{comparing(results, effect)}, linear gives {linear}{of_class} and logistic {logistic}."
    return strong(f"{claim}."), f" {capital(sizes)} {trust}{others}"


def _exact(results: Results) -> tuple[str, str]:
    label = results.outcome.label
    recipe, needed = results.recipe, {row.term for row in results.linear.coefficients if row.estimate}
    terms = unique(recipe.term_labels[one.term] for one in recipe.columns[1:] if one.name in needed)
    give = f"{terms[0]} gives" if len(terms) == 1 else f"together, {listing(terms, 5)} give"
    return (
        f"There is nothing to compare: {give} {label} exactly in every row.",
        "A predictor that copies the outcome does not explain it.",
    )
