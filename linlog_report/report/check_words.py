"""Each check's facts in words. To word a new check, register one function for its type."""

import math
from functools import singledispatch
from typing import NamedTuple

from linlog_report.formatting import (
    at_least,
    compact,
    count,
    estimate_places,
    fixed,
    percent,
    ratio,
    significant,
    step_text,
)
from linlog_report.names import at_level, listing, plural, quoted, sentences, unique
from linlog_report.report.phrases import style_of, units, without_unit
from linlog_report.report.wording import POINTS, wording
from linlog_report.results import Results, checked
from linlog_report.results.conventions import EVENTS_PER_COEFFICIENT, HIGH_INFLATION, LARGE_DISTANCE

_SHAPES = {
    "normal": "show no clear departure from a normal curve",
    "mild": "depart from a normal curve, but only mildly",
    "high_tail": "have a long tail of high values",
    "low_tail": "have a long tail of low values",
    "heavy": "have more extreme values than a normal curve",
    "flat": "are flatter than a normal curve",
}


class Worded(NamedTuple):
    name: str
    finding: str  # what was found, and what the refit with the remedy showed
    caution: str = ""  # one short line for the Summary, used if the check matters
    hint: str = ""  # the advice that names options
    method: str = ""  # a clause for Methods
    sources: tuple[str, ...] = ()  # first authors, as in `references`


@singledispatch
def word(check: checked.Check, results: Results) -> Worded:
    raise NotImplementedError(type(check))


@word.register
def _interaction(check: checked.MissedInteraction, results: Results) -> Worded:
    first, second = map(without_unit, check.pair)
    together = f", for {check.pairs} pairs together" if check.pairs > 1 else ""
    found = f"The {check.side} model misses that the link with {first} depends on {second}"
    caution = f"The effect of {first} depends on {second}, so the single figure for each is only an average."
    if check.judgement.about != check.pair:
        caution = _after(f"With the effect of {first} depending on {second}", check, results)
    return Worded(
        "Missed interaction",
        f"{found} ({_p(results, check.p_value)}{together}). {_after('With their product', check, results)}",
        caution,
        _hint(f"To let the effect of {first} depend on {second}", check),
        "interactions",
    )


@word.register
def _curvature(check: checked.Curvature, results: Results) -> Worded:
    labels, p = [without_unit(variable.label) for variable in check.tested], _p(results, check.test.p_value)
    method, sources = ("curvature", ()) if labels else ("curvature (RESET)", ("Ramsey",))
    misses = f"{'The' if check.test.strength == 'clear' else 'There are signs that the'} {check.side} model misses"
    caution = hint = ""
    if check.test.strength == "slight":
        found = f"The test detects a bend ({p}), but it is too slight to matter."
    elif check.test.strength == "none":
        which = listing(labels) if len(labels) <= 3 else f"{len(labels)} numeric predictors"
        found = f"The {check.side} model shows no clear bend {f'in {which} (' if labels else '(RESET, '}{p})."
    elif not labels:
        has_numbers = any(variable.kind == "number" for variable in results.variables)
        missed = "a bend or an interaction that no one square explains" if has_numbers else "an interaction"
        found = f"{misses} {missed} (RESET, {p})."
    else:
        found = f"{misses} a bend{', most clearly' if labels[1:] else ''} in {labels[0]} ({p})."
        refitted = _after("With the bend fitted", check, results)
        found += f" {refitted}"
        caution = f"The effect of {labels[0]} bends, so one slope does not describe it."
        is_aside = (shift := check.judgement.shift) and shift.side != check.side and check.test.strength == "clear"
        if check.judgement.answer != "shape" and not is_aside:
            bends = "bends" if check.test.strength == "clear" else "may bend"
            caution = f"The effect of {labels[0]} {bends}. {refitted}"
        hint = _hint(f"To let the effect of {labels[0]} bend", check)
    return Worded("Missed curvature", found, caution, hint, method, sources)


@word.register
def _categories(check: checked.AsCategories, results: Results) -> Worded:
    labels = [without_unit(variable.label) for variable in check.tested]
    found = f"The few whole values of {listing(labels, 4)} were used as amounts, with one effect for every step."
    caution, judgement = "", check.judgement
    if check.test is None:
        found += " The rows are too few to try them as categories."
    elif check.test.strength in ("none", "slight"):
        found += f" Categories fit little better ({_p(results, check.test.p_value)})."
    else:
        caution = f"The steps of {labels[0]} are not equal in effect, so one slope does not describe it."
        if judgement.shift:
            caution = _after(f"With {labels[0]} as categories, which fit better", check, results)
        elif judgement.answer == "yes":
            caution = f"As an amount {labels[0]} shows no clear effect, but as categories its values clearly differ."
        fit = "fit" if check.remedy else "may fit"
        found += f" Categories {fit} {labels[0]} better ({_p(results, check.test.p_value)})."
        found += f" {caution}" if judgement.matters else ""
    hint = _hint(f"To give each value of {labels[0]} its own effect", check)
    return Worded("Numbers as categories", found, caution, hint, "numbers as categories")


@word.register
def _lost_rows(check: checked.LostRows, results: Results) -> Worded:
    lost = f"Gaps cost {percent(check.share)} of the {units(results)} that have an outcome."
    sample = f" in a sample of {count(check.sampled)}" if check.sampled else ""
    refitted = _after(f"With them filled in by {check.imputations} trial imputations{sample}", check, results)
    if check.judgement.answer == "probably_not":
        refitted = f"With them filled in by {check.imputations} trial imputations{sample}, no effect clearly moves."
    caution = _after("With the missing values imputed", check, results)
    hint = _hint("To report estimates with the gaps imputed", check)
    return Worded("Rows lost to gaps", f"{lost} {refitted}", caution, hint, "the loss of rows (by trial imputation)")


@word.register
def _influence(check: checked.InfluentialRows, results: Results) -> Worded:
    distance, numbers = significant(check.distance, 2), unique(map(str, check.left_out))
    which = f"{'rows' if numbers[1:] else 'row'} {listing(numbers)}"
    if results.spec.unit != "row":
        which = f"{len(check.left_out)} of the cases counted in {which}"
    without = f"Without {which}, the most influential"
    if check.refit == "none" and check.judgement.matters:
        found = f"There are too few rows to refit without the most influential (Cook’s distance {distance})."
        caution = "With so few rows, a single one could change the conclusions."
    elif check.refit == "none":
        found = caution = f"No one row moves an estimate by more than about {significant(check.reach, 1)} of its error."
    elif check.refit == "exact":
        found = caution = f"{without}, the linear model fits exactly."
    else:
        shift = check.judgement.shift
        if check.refit == "separated" and shift and shift.side == "logistic":
            without += ", the data are separated; with Firth’s correction"
        caution = _after(without, check, results)
        found = f"The largest Cook’s distance is {distance}. {caution}"
        if shift and not shift.before.direction and check.distance < LARGE_DISTANCE:
            caution = ""  # dropping ordinary rows until an effect is significant is no reason for doubt
    return Worded("Influential rows", found, caution, "", "influential rows", ("Cook",))


@word.register
def _proportional_odds(check: checked.ProportionalOdds, results: Results) -> Worded:
    name, hint = "Proportional odds (logistic)", _hint("To let the effects differ by level", check)
    if check.test is None:
        found = (
            "There are too few clusters to test it." if results.data.clusters else "The data are too sparse to test it."
        )
        return Worded(name, found)
    brant = f"Brant’s test, {_p(results, check.test.p_value)}"
    found = f"No clear sign that the odds ratios differ from one split of the scale to another ({brant})."
    if check.test.strength == "slight":
        found = f"The odds ratios differ along the scale ({brant}), but too little to matter."
    elif check.by_split:
        ranked = sorted(check.by_split, key=lambda split: split.estimate)
        low, high = (
            f"{ratio(end.estimate * check.step)} for being above {end.level}" for end in (ranked[0], ranked[-1])
        )
        per = f" (per {compact(check.step)})" if check.step != 1 else ""
        found = f"{'The' if check.test.strength == 'clear' else 'There are signs that the'} odds ratios differ along "
        found += f"the scale ({brant}): that of {quoted(check.column)}{per} runs from {low} to {high}."
    elif check.used_firth:
        found += " Some levels have too few rows for a strong test."
    caution = f"The odds ratio of {quoted(check.column)} changes along the scale, so one figure does not describe it."
    return Worded(name, found, caution, hint, "proportional odds", ("Brant",))


@word.register
def _calibration(check: checked.Calibration, results: Results) -> Worded:
    p = f"Tsiatis’s test, {_p(results, check.test.p_value)}"
    what, size = wording(results).calibration_gap(check.output, check.gap)
    chance = {
        "none": f"which chance can explain ({p})",
        "slight": f"more than chance explains ({p}) but too little to matter",
        "signs": f"more than chance usually gives ({p})",
        "clear": f"more than chance explains ({p})",
    }[check.test.strength]
    return Worded(
        "Calibration (logistic)",
        f"In {check.groups} groups of rows, fitted and observed {what} differ by {size} on average, {chance}.",
        f"The logistic model’s fitted {what} miss the observed ones by {size} on average.",
        method="calibration",
        sources=("Tsiatis",),
    )


@word.register
def _collinearity(check: checked.Collinearity, results: Results) -> Worded:
    found, caution = "Only powers or products of the same predictors overlap, which does no harm.", ""
    if check.worst:
        size = fixed(check.inflation, 1) if check.inflation < 100 else significant(check.inflation)
        found = f"The largest variance inflation factor, for each coefficient of a main effect, is {size}"
        found += f" ({check.worst.label}); concern starts near {HIGH_INFLATION}."
    if check.dropped:
        dropped = without_unit(check.dropped.label)
        found += f" {_after(f'Without {dropped}', check, results)}"
        caution = f"The predictor {dropped} overlaps with other predictors. {_after('Without it', check, results)}"
    elif check.inflation >= HIGH_INFLATION:
        found += " The overlap widens intervals, but these effects are still clear."
    return Worded("Overlapping predictors", found, caution, "", "collinearity", ("Fox",))


@word.register
def _events(check: checked.EnoughEvents, results: Results) -> Worded:
    each = check.per_coefficient
    # Rounded down, so that 9.96 is not called 10.
    number = count(math.floor(each)) if each >= 100 else compact(math.floor(10 * each + 1e-9) / 10 or each, 3)
    where = wording(results).rarer_part
    found = (
        f"The {where} has {number} {results.spec.unit if each == 1 else units(results)} for each coefficient besides "
        f"the intercept; {EVENTS_PER_COEFFICIENT} is the usual minimum."
    )
    refitted = _after("With Firth’s correction for few events", check, results) if check.judgement.shift else ""
    if results.firth and each < EVENTS_PER_COEFFICIENT:
        found += " Firth’s correction, the remedy, is already used."
    hint = _hint("To correct the logistic estimates for few events", check)
    sources = ("Peduzzi", "Firth") if refitted else ("Peduzzi",)
    return Worded(
        "Enough events (logistic)", sentences(found, refitted), refitted, hint, "events per coefficient", sources
    )


@word.register
def _spread(check: checked.UnequalSpread, results: Results) -> Worded:
    refitted = "The standard errors already allow for it."
    if results.linear.errors == "classical":
        shift = check.judgement.shift
        refitted = "Robust standard errors would make no effect gain or lose significance."
        if shift and shift.changed:
            refitted = _after("With robust standard errors", check, results)
    hint = f"To allow for unequal spread, leave out {check.remedy}." if check.remedy else ""
    words = Worded("Unequal spread (linear)", f"Usual for an outcome made of classes. {refitted}", refitted, hint)
    if not wording(results).spread_can_be_equal:
        return words
    if math.isnan(check.p_value):
        return words._replace(finding=f"These rows allow no test of it. {refitted}")
    found = "The scatter about the line varies" if check.p_value < 0.05 else "No clear sign that the scatter varies"
    found += f" with the predictors (Koenker’s Breusch–Pagan test, {_p(results, check.p_value)})."
    found += f" {refitted if check.p_value < 0.05 else refitted.replace('already', 'would already')}"
    return words._replace(finding=found, method="unequal spread", sources=("Breusch", "Koenker"))


@word.register
def _normality(check: checked.Normality, results: Results) -> Worded:
    figures = f"skewness {fixed(check.skewness, 1)}, excess kurtosis {fixed(check.excess_kurtosis, 1)}"
    if check.statistics:
        figures = f"Shapiro–Wilk test, {_p(results, check.p_value)}; {figures}"
    residuals = "The residuals within groups" if results.within else "The residuals"
    found, caution, shift = f"{residuals} {_SHAPES[check.shape]} ({figures}).", "", check.judgement.shift
    if check.judgement.answer == "predictions":
        found += " So the range for one new row is rough."
    logged = f"With the logarithm of {without_unit(results.outcome.label)} as the outcome"
    if shift and shift.before.direction * shift.after.direction < 0:
        caution = f"{logged}, the effect of {shift.effect.variable.label} changes direction."
    elif shift:
        caution = _after(logged, check, results)
    if check.remedy:
        found += f" A logarithm cures that. {caution or 'The same effects are then significant.'}"
    hint = f"To model the outcome’s logarithm, use {check.remedy}." if check.remedy else ""
    caution = caution and f"The residuals are skewed. {caution}"
    return Worded(
        "Normal residuals (linear)", found, caution, hint, "normality", ("Shapiro",) if check.statistics else ()
    )


@word.register
def _impossible(check: checked.ImpossiblePredictions, results: Results) -> Worded:
    def shown(value: float, limit: float | None = None) -> str:
        """With enough digits to differ from the limit."""
        if wording(results).leading.scale is POINTS:
            return percent(value)
        return compact(value, 7 if limit is not None and compact(value, 3) == compact(limit, 3) else 3)

    name = "Impossible predictions (linear)"
    sides = zip(check.beyond, ("below", "above"), check.limits, ("lowest", "highest"), check.extremes, strict=True)
    ends = [
        (rows, f"{way} {shown(limit)} ({end} {shown(most, limit)})") for rows, way, limit, end, most in sides if rows
    ]
    if not ends:
        return Worded(name, f"Every linear prediction lies between {listing(map(shown, check.limits))}.")
    (first, where), *others = ends
    found = f"{count(first)} of {plural(results.data.n, results.spec.unit)} {'has' if first == 1 else 'have'} a linear "
    found += f"prediction {where}" + "".join(f", and {count(rows)} {where}" for rows, where in others) + "."
    if (folds := results.contrast.cross_validation) and not math.isnan(check.unclipped_skill):
        before, after = fixed(folds.scores["linear"].skill.estimate, 1), fixed(check.unclipped_skill, 1)
        change = f"still {after}" if after == before else f"{after} instead of {before}"
        found += f" Left unclipped, the linear model’s held-out skill is {change}."
    flattered = "The linear model keeps up with the logistic only because its impossible predictions are clipped."
    return Worded(name, found, flattered if check.judgement.answer == "yes" else "")


def _p(results: Results, p_value: float) -> str:
    return style_of(results).p_is(p_value)


def _hint(aim: str, check: checked.Check) -> str:
    """Only a check that matters gives advice."""
    return f"{aim}, use {check.remedy}." if check.remedy and check.judgement.matters else ""


def _after(change: str, check: checked.Check, results: Results) -> str:
    """`Without row 13, the linear effect of smoking is no longer significant (p = 0.21 instead of 0.03).`"""
    if (shift := check.judgement.shift) is None:
        return f"{change}, no effect can be compared."
    effect, variable, words = shift.effect, shift.effect.variable, wording(results)
    name = without_unit(variable.label)
    if variable.kind == "category" and effect.category is not None:
        name = at_level(name, variable.level_labels[effect.category])
    # Its p-value is not that of the odds ratio, nor of the whole curve.
    is_average = shift.side == "logistic" or (isinstance(check, checked.Curvature) and variable in check.tested[:1])
    subject = (
        f"the {'average ' if is_average else ''}{shift.side} effect of {name}{words.on_class(effect.level, ' on ')}"
    )
    if shift.changed and shift.before.direction * shift.after.direction == 0 and check.judgement.answer != "size":
        now = "becomes significant" if shift.after.direction else "is no longer significant"
        was = _p(results, shift.before.p_value).removeprefix("p\u00a0=\u00a0")
        return f"{change}, {subject} {now} ({_p(results, shift.after.p_value)} instead of {was})."
    in_points = words.paired[0 if shift.side == "linear" else -1].scale is POINTS
    scale, unit = (100 * variable.step, " percentage points") if in_points else (variable.step, "")
    decimals = at_least(estimate_places(shift.before, scale))
    before, after = (fixed(estimate.estimate * scale, decimals) for estimate in (shift.before, shift.after))
    if before == after:
        return f"{change}, the average effects barely move."
    step = f" (per {step_text(variable)})" if variable.step != 1 or variable.factor else ""
    return f"{change}, {subject}{step} is {after}{unit} instead of {before}."
