"""What was found, in plain sentences: about the exposure or, without one, the clearest predictors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from linlog_report.formatting import compact, fixed, prose_places, prose_ratios
from linlog_report.names import capital, listing, sentences
from linlog_report.report.document import Text, strong
from linlog_report.report.phrases import (
    adjusted_for,
    comparing,
    confidence,
    extra,
    group_name,
    has_many_levels,
    how_many,
    is_clear,
    is_compared_within,
    is_yes_or_no,
    log_odds_ratios,
    straightness,
    style_of,
    subgroup_value,
    term_test,
    units,
    value_text,
    without_unit,
)
from linlog_report.report.wording import POINTS, wording
from linlog_report.results import Results
from linlog_report.results.compared import Effect
from linlog_report.results.data import Variable
from linlog_report.results.models import Estimate, Key, TermTest
from linlog_report.results.questions import Bend, Interaction, ShapeTest

MOST_FINDINGS = 3
_FEW_AT_A_LEVEL, _MANY_EFFECTS, _MOST_SUBGROUPS_TOLD = 15, 20, 5
_TOO_FEW_FOR_FIRTH = 3  # cases at a level
_LONG_NAME = 20  # characters, too many to repeat in one sentence


@dataclass(frozen=True, slots=True)
class Finding:
    """A sentence in parts, so that the first finding can be set in bold and say what it is adjusted for."""

    claim: str
    detail: str
    after: str = ""  # further sentences, which only the first finding has room for
    clear: bool = False
    strength: float = 0  # |z|, or its like for a joint test
    p_value: float = math.nan
    sequel: str = ""  # sentences that always follow
    adjusted: bool = True  # it is about one predictor, with the others held fixed
    named: int = 1  # or about two, if one's effect depends on the other
    within: bool = False  # and it compares rows within a panel's groups

    def __str__(self) -> str:
        return sentences(f"{self.claim}{self.detail}.", self.sequel)

    def in_full(self, results: Results) -> Text:
        ending = f"{self.detail}{adjusted_for(results, self.within, self.named) if self.adjusted else ''}."
        return strong(self.claim), sentences(ending, self.after, wording(results).scoring, self.sequel)


def findings(results: Results, most: int = MOST_FINDINGS) -> list[Finding]:
    """The clearest first. Subgroups that were asked for follow, however many they are."""
    questions, every = results.questions, results.contrast.effects
    by_variable: dict[Variable, list[Effect]] = {}
    for effect in questions.exposure.own(every) if questions.exposure else every:
        by_variable.setdefault(effect.variable, []).append(effect)
    # A predictor that another's effect depends on is told in that one's sentence.
    told = {one.by.name for one in questions.interactions} - {one.variable.name for one in questions.interactions}
    each = [
        [replace(finding, within=is_compared_within(results, one)) for finding in _about(results, one, effects)]
        for one, effects in by_variable.items()
        if one.name not in told
    ]
    if questions.exposure:
        found = [finding for own in each for finding in own]
        # An unsettled gap is told once, not for every class of the outcome.
        found = [one for k, one in enumerate(found) if all(one.claim != other.claim for other in found[:k])]
    else:
        found = sorted((own[0] for own in each if own), key=_clarity, reverse=True)
        if len(found) > 1 and not found[0].clear:
            found.insert(0, _nothing_clear(results))
        elif wording(results).is_given_away:
            found = [one for one in found if one.clear] or found
    return [*found[:most], *(_by_group(results, one) for one in questions.interactions if not one.in_formula)]


def caution(results: Results, found: Sequence[Finding]) -> str:
    """Where the findings were picked from so many that they could be chance."""
    # A long category is tried once, by its joint test.
    tried = len({one.variable.name if has_many_levels(one.variable) else one.key for one in results.contrast.effects})
    weakest = max((one.p_value for one in found if one.clear), default=0)
    if results.questions.exposure or tried < _MANY_EFFECTS or weakest <= (1 - results.spec.confidence) / tried:
        return ""
    return f"These are the clearest of {tried:,} effects, and among so many a few can look clear by chance."


def _nothing_clear(results: Results) -> Finding:
    """Unsettled findings alone read as "nothing matters", even where the model as a whole predicts well."""
    words, folds = wording(results), results.contrast.cross_validation
    claim = f"The data do not settle which predictors, if any, go with {words.subject}"
    together = ""
    if folds and folds.scores[words.side].skill.low > 0:
        claim = f"Together the predictors do help to predict {without_unit(words.title)}"
        together = ", but the data cannot say which of them deserve the credit"
    return Finding(claim, together, adjusted=False, sequel="These come nearest to being clear:")


def _clarity(finding: Finding) -> tuple[bool, float]:
    return finding.clear, finding.strength


def _about(results: Results, variable: Variable, effects: Sequence[Effect]) -> list[Finding]:
    """Everything that can be said of one predictor, the clearest first."""
    if has_many_levels(variable):
        return _across_levels(results, variable)
    questions = results.questions
    bends = [_bent(results, one) for one in questions.bends if _is(one, variable)]
    shapes = [] if bends else [_shape(results, one) for one in questions.shapes if _is(one, variable)]
    by_group = [_by_group(results, one) for one in questions.interactions if one.in_formula and _is(one, variable)]
    is_curved = bool(bends) or (variable.kind == "number" and any(one.clear for one in shapes))
    single = sorted(filter(None, (_single(results, one, is_curved) for one in effects)), key=_clarity, reverse=True)
    varying = sorted([*by_group, *bends], key=_clarity, reverse=True)
    if not single:
        return varying
    if varying and varying[0].clear:
        return [replace(varying[0], strength=max(varying[0].strength, single[0].strength)), *varying[1:], *single]
    if not single[0].clear and len(variable.levels) > 2 and effects[0].alone and not shapes:
        # The reference can lie between two levels that clearly differ from each other.
        return [one for one in _across_levels(results, variable) if one.clear] + single
    if len(variable.levels) > 2 and effects[0].alone and not questions.exposure:
        # The clearest of several gaps must not pass for the only one.
        overall = (str(one) for one in _across_levels(results, variable) if one.clear)
        single[0] = replace(single[0], after=sentences(single[0].after, *overall))
    if questions.exposure and not is_curved:
        return [single[0], *varying, *shapes, *single[1:]]
    return [_joined(single[0], *varying, *shapes), *single[1:]]


def _joined(first: Finding, *others: Finding) -> Finding:
    """One finding, so that an average is never printed without the rest."""
    return replace(first, sequel=sentences(first.sequel, *map(str, others)))


def _is(question: Interaction | Bend | ShapeTest, variable: Variable) -> bool:
    return question.variable.name == variable.name


def _from_test(results: Results, claim: str, detail: str, *tests: TermTest | None) -> Finding:
    best = min((one for one in tests if one and one.p_value >= 0), key=lambda one: one.p_value, default=None)
    if best is None:
        return Finding(claim, detail)
    per_df = best.statistic if best.test == "F" else best.statistic / best.df
    return Finding(claim, detail, "", is_clear(results, best), math.sqrt(max(per_df, 0)), best.p_value)


def _across_levels(results: Results, variable: Variable) -> list[Finding]:
    words = wording(results)
    test = term_test(words.model, variable.name)
    if test is None:
        return []
    claim = f"{words.subject} differs between the {len(variable.levels)} levels of {variable.label}"
    if math.isnan(test.p_value):
        short_of = "clusters" if results.data.clusters else units(results)
        return [Finding(f"The {short_of} are too few to test soundly whether {claim}", "", adjusted=False)]
    claim = capital(claim) if is_clear(results, test) else f"The data do not settle whether {claim}"
    return [_from_test(results, claim, f" ({style_of(results).p_is(test.p_value)})", test)]


def _higher_or_lower(results: Results, value: float, decimals: int, with_unit: bool = True) -> str:
    """`19 percentage points higher`; later in a sentence, `19 higher`."""
    scale = wording(results).leading.scale
    size = scale.amount(value, decimals) if with_unit or scale.log_base else fixed(abs(value), decimals)
    return f"{size} {'lower' if value < 0 else 'higher'}"


def _limits(change: Estimate, decimals: int, mark: str = "") -> str:
    """Of a clear change, without their sign: `5 to 32`."""
    return " to ".join(fixed(limit, decimals) + mark for limit in sorted(map(abs, (change.conf_low, change.conf_high))))


def _groups(results: Results, effect: Effect) -> tuple[str, str]:
    """The level and its reference."""
    return group_name(results, effect.variable, effect.category or 0), group_name(results, effect.variable, 0)


def _each_extra(variable: Variable) -> str:
    name = without_unit(variable.label)
    if (variable.minimum, variable.maximum, variable.step, variable.factor) == (1, 2, 1, None):  # two groups, coded
        return f"The step from {name} = 1 to 2"
    return f"Each {extra(variable)} of {name}"


def _single(results: Results, effect: Effect, is_curved: bool) -> Finding | None:
    """None where the effect has no interval."""
    words = wording(results)
    change = words.leading.shown(effect)
    log_odds = log_odds_ratios(results, [effect]).get(effect.key) if words.side == "logistic" else None
    # Under separation the odds ratio's profile interval is the one to trust.
    if log_odds and effect.variable.name in results.separated_by and math.isfinite(log_odds.conf_low):
        # With next to no rows at a level, its estimate is Firth's penalty, not a finding.
        is_artefact = effect.smaller_group < _TOO_FEW_FOR_FIRTH and not results.questions.exposure
        return None if is_artefact else _by_odds(results, effect, log_odds)
    if change is None or not math.isfinite(change.conf_low + change.conf_high):
        return None
    is_average = is_curved or bool(effect.further_terms)
    claim, detail = (_settled if change.direction else _unsettled)(results, effect, change, is_average)
    after = _odds_ratio(results, effect, change, log_odds) or _in_own_units(results, change)
    after = sentences(after, _before_adjustment(results, effect, change))
    caveat = _caveat(results, effect, change)
    return Finding(claim, detail, after, bool(change.direction), abs(change.statistic), change.p_value, caveat)


def _settled(results: Results, effect: Effect, change: Estimate, is_average: bool) -> tuple[str, str]:
    words, decimals, overall = wording(results), prose_places(change), " overall" if is_average else ""
    scale, mark = words.leading.scale, "%" if words.leading.scale.log_base else ""
    interval = f"({confidence(results)} CI {_limits(change, decimals, mark)})"
    amount = scale.amount(change.estimate, decimals)
    if effect.category is None:
        # An S-curve's slope differs from row to row.
        overall = overall or (", on average" if scale is POINTS else "")
        movement = f"a {'fall' if change.estimate < 0 else 'rise'} of {amount} in {words.quantity(effect.level)}"
        return f"{_each_extra(effect.variable)} goes with {movement}", f"{overall} {interval}"
    level, reference = _groups(results, effect)
    claim = f"{words.gap(effect.level, amount, change.estimate > 0)} for {level}"
    return claim, f" than for {reference}{overall} {interval}{_both_averages(results, effect, decimals)}"


def _unsettled(results: Results, effect: Effect, change: Estimate, is_average: bool) -> tuple[str, str]:
    """The interval of an average of effects that vary is not their range over the rows, and must not read so."""
    decimals, quantity = prose_places(change), wording(results).quantity(effect.level)

    def told(value: float, with_unit: bool = False) -> str:
        return _higher_or_lower(results, value, decimals, with_unit) if value else "the same"

    interval = f"{confidence(results)} CI"
    if is_average:
        span = (
            f"is {told(change.estimate, True)} overall ({interval} {told(change.conf_low)} to {told(change.conf_high)})"
        )
    else:
        limits = f"{told(change.conf_low, True)} to {told(change.conf_high)}"
        span = f"could be anything from {limits} ({interval}; best estimate {told(change.estimate)})"
    if effect.category is None:
        name = without_unit(effect.variable.label)
        question = f"the overall link with {name}" if is_average else f"whether {name} matters"
        return f"The data do not settle {question}", f": {comparing(results, effect)}, {quantity} {span}"
    level, reference = _groups(results, effect)
    claim = f"The data do not settle the {'overall ' if is_average else ''}gap between {level} and {reference}"
    return claim, f": for {level if len(level) < _LONG_NAME else 'the first'}, {quantity} {span}"


def _both_averages(results: Results, effect: Effect, decimals: int) -> str:
    """`: 43% against 24%`."""
    words, exposure = wording(results), results.questions.exposure
    before, then = effect.logistic_ends if words.side == "logistic" else (math.nan, math.nan)
    if words.side == "linear" and exposure:
        means = {one.value: one.linear.estimate for one in exposure.means if one.level == effect.level}
        before, then = (means.get(code or 0, math.nan) for code in (0, effect.category))
    if math.isnan(before + then) or effect.variable.name in results.separated_by:
        return ""
    return ": " + " against ".join(words.leading.scale.average_text(value, decimals) for value in (then, before))


def _caveat(results: Results, effect: Effect, change: Estimate) -> str:
    words, variable = wording(results), effect.variable
    if words.side == "logistic" and variable.name in results.separated_by:
        return "Under separation this size is only rough."
    if results.within and variable.name in results.within.between:
        return f"This compares different groups of {results.recipe.within}, as it never changes within one."
    if effect.category is None:
        reach = max(-change.conf_low, change.conf_high)
        is_too_steep = words.leading.scale is POINTS and reach > 100 and not variable.bent
        return "A slope this steep holds only over a shorter step." if is_too_steep else ""
    return _small_group(results, effect)


def _small_group(results: Results, effect: Effect) -> str:
    is_small = effect.smaller_group < min(_FEW_AT_A_LEVEL, results.data.n / 10)
    return f"One of these groups has only {how_many(results, effect.smaller_group)}." if is_small else ""


def _odds_ratio(results: Results, effect: Effect, change: Estimate, log_odds: Estimate | None) -> str:
    name = wording(results).odds_ratio
    if log_odds is None or not name or math.isnan(log_odds.conf_low):
        return ""
    middle, low, high = prose_ratios(log_odds, effect.variable.step)
    borderline = "" if log_odds.direction == change.direction else ", so the evidence is borderline"
    return f"The {name} is {middle} ({low} to {high}){borderline}."


def _before_adjustment(results: Results, effect: Effect, change: Estimate) -> str:
    """Where the exposure alone tells another story."""
    words, exposure = wording(results), results.questions.exposure
    crude = next((one for one in exposure.crude.effects if one.key == effect.key), None) if exposure else None
    alone = words.leading.shown(crude) if crude else None
    if alone is None or alone.direction in (0, change.direction):
        return ""
    decimals = prose_places(alone)
    size = _higher_or_lower(results, alone.estimate, decimals)
    start = "Within groups but before" if is_compared_within(results, effect.variable) else "Before"
    return f"{start} adjustment, {words.quantity(effect.level)} was {size} ({_limits(alone, decimals)})."


def _in_own_units(results: Results, change: Estimate) -> str:
    """A percentage of a logged outcome, at its geometric mean."""
    words = wording(results)
    if not (words.leading.scale.log_base and change.direction):
        return ""
    typical = words.leading.scale.average(results.data.description.columns[0].means[-1])
    size = compact(float(f"{abs(change.estimate) * typical / 100:.2g}"))
    return f"From a {words.quantity()} of {compact(typical, 3)}, that is about {size}."


def _by_odds(results: Results, effect: Effect, log_odds: Estimate) -> Finding:
    words, step = wording(results), effect.variable.step
    middle, low, high = prose_ratios(log_odds, step)
    limits = "as are both limits" if low == high else f"{confidence(results)} CI {low} to {high}"
    odds = f"odds {words.odds_of}"
    if effect.level is not None:
        odds = f"odds of {words.event(effect.level)} against {results.outcome.class_labels[0]}"
    way = {1: "higher", -1: "lower", 0: "lower or higher"}[log_odds.direction]
    detail = f" (odds ratio {middle}, {limits})"
    if log_odds.direction and (log_odds.conf_high - log_odds.conf_low) * step > 3:
        detail = f", but by how much is barely known{detail}"
    if effect.category is None:
        claim = f"{_each_extra(effect.variable)} {'goes' if log_odds.direction else 'could go'} with {way} {odds}"
    else:
        level, reference = _groups(results, effect)
        claim = f"The {odds} {'were' if log_odds.direction else 'could be'} {way} for {level}"
        detail = f" than for {reference}{detail}"
    caveat = _small_group(results, effect)
    return Finding(claim, detail, "", bool(log_odds.direction), abs(log_odds.statistic), log_odds.p_value, caveat)


def _several(results: Results, places: Sequence[tuple[str, Effect]], varies: bool) -> str:
    """One effect in several places: `for b against a, the probability is 59 points lower for c, and 28 lower for d`.

    Of a predictor's levels and an outcome's classes, it takes the one whose effect varies most; or, where
    none clearly `varies`, the clearest, whose average has just been told.
    """
    words = wording(results)
    changes: dict[Key, list[tuple[str, Estimate]]] = {}
    for place, effect in places:
        change = words.leading.shown(effect) or words.compared[0].shown(effect)  # a refit may have no logistic model
        if change and math.isfinite(change.estimate):
            changes.setdefault(effect.key, []).append((place, change))
    if not changes:
        return ""
    sizes = {
        key: max(one.estimate for _, one in own) - min(one.estimate for _, one in own) for key, own in changes.items()
    }
    for overall in () if varies else results.contrast.effects:
        if (key := overall.key) in sizes and (average := words.leading.of(overall)):
            sizes[key] = abs(average.statistic) if average.std_error > 0 else 0
    key = max(sizes, key=sizes.__getitem__)
    told, effect = changes[key], next(one for _, one in places if one.key == key)
    if len(told) > _MOST_SUBGROUPS_TOLD:
        told = [pick(told, key=lambda pair: pair[1].estimate) for pick in (min, max)]
    decimals = min(prose_places(change) for _, change in told)
    parts = [
        f"{_higher_or_lower(results, change.estimate, decimals, position == 0)} {place}"
        + ("" if change.direction or not any(one.direction for _, one in told) else " (not settled)")
        for position, (place, change) in enumerate(told)
    ]
    values = listing(parts) if len(told) == len(changes[key]) else f"from {' to '.join(parts)}"
    unsettled = "" if any(one.direction for _, one in told) else " (none of these is settled)"
    return f": {comparing(results, effect)}, {words.quantity(effect.level)} is {values}{unsettled}"


def _tests_told(results: Results, linear: TermTest | None, logistic: TermTest | None) -> tuple[str, list[TermTest]]:
    """The p-values in brackets, and the tests that the claim rests on. A number's claim rests on the linear one."""
    pairs = zip(wording(results).sides, (linear, logistic), strict=False)
    tests = {name: test for name, test in pairs if test and test.p_value >= 0}
    p_values = {name: style_of(results).p_is(test.p_value) for name, test in tests.items()}
    if len(set(p_values.values())) == 1:
        return f" ({next(iter(p_values.values()))})", list(tests.values())
    return f" ({', '.join(f'{name} {p}' for name, p in p_values.items())})" if tests else "", list(tests.values())


def _place(results: Results, by: Variable, value: float, is_first: bool) -> str:
    """`for class = 1st`, then `for 2nd`; `where age is 30`, then `at 40`."""
    if not by.levels:
        number = subgroup_value(by, value)
        return f"where {without_unit(by.label)} is {number}" if is_first else f"at {number}"
    label = by.level_labels[int(value)]
    stands_alone = not (is_first or is_yes_or_no(by) or label.isdigit())
    return f"for {label if stands_alone else group_name(results, by, int(value))}"


def _by_group(results: Results, interaction: Interaction) -> Finding:
    by = interaction.by
    p_values, tests = _tests_told(results, interaction.linear, interaction.logistic)
    clear = [is_clear(results, test) for test in tests]
    link = f"link with {without_unit(interaction.variable.label)} depends on {without_unit(by.label)}"
    claim = f"The {link}" if any(clear) else f"The data do not settle whether the {link}"
    if any(clear) and not all(clear):
        claim += ", but clearly so on only one scale"
    if not (any(clear) or interaction.in_formula):
        return _from_test(results, claim, p_values, *tests)
    places = [
        (_place(results, by, one.value, one.at == interaction.subgroups[0].at), one.effect)
        for one in interaction.subgroups
    ]
    told = _from_test(results, claim, p_values + _several(results, places, any(clear)), *tests)
    return replace(told, named=2)


def _bent(results: Results, bend: Bend) -> Finding:
    variable, name = bend.variable, without_unit(bend.variable.label)
    p_values, tests = _tests_told(results, *straightness(results, variable))
    claim = f"The data do not settle whether the link with {name} bends" if tests else f"The link with {name} may bend"
    if bends := any(is_clear(results, test) for test in tests):
        claim = f"The link with {name} bends"
    places = [
        (f"at {value_text(variable, value, 3)}", effect)
        for value, effects in zip(bend.at, bend.effects, strict=True)
        for effect in effects
    ]
    return _from_test(results, claim, p_values + _several(results, places, bends), *tests)


def _shape(results: Results, shape: ShapeTest) -> Finding:
    """The trend across quantile groups; or, for a number that the model keeps straight, whether it should."""
    name = without_unit(shape.variable.label)
    p_values, tests = _tests_told(results, shape.linear, shape.logistic)
    is_found = any(is_clear(results, test) for test in tests)
    if shape.code == "trend":
        trend = f"is a trend across the groups of {name}"
        claim = f"There {trend}" if is_found else f"The data do not settle whether there {trend}"
    elif is_found:
        claim = f"The link with {name} bends, so one slope is only its average"
    else:
        claim = f"A curve in {name} does not fit clearly better than a straight line"
    return _from_test(results, claim, p_values, *tests)
