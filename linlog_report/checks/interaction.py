"""One predictor's effect that depends on another: a test of the pairs' products, and a refit with the clearest."""

import itertools
import math

import numpy as np

from linlog_report.checks.conclusions import judge_about, refit_with
from linlog_report.checks.departures import clearest_first, standardised, widen
from linlog_report.checks.evidence import Evidence
from linlog_report.design.expressions import column
from linlog_report.options import shell_word
from linlog_report.results.checked import Judgement, MissedInteraction

_MOST_PRODUCTS, _UNITS_A_PRODUCT = 30, 5


def missed_interaction(evidence: Evidence) -> MissedInteraction | None:
    """Listed only when it is clear, and not where the verdict already says that a pattern is missed."""
    side, sample = evidence.sides[0], evidence.table.working
    # Under separation Firth's predictions are pulled in on purpose, which a product would only undo.
    if evidence.contrast.verdict == "nonlinear" or (side == "logistic" and evidence.study.separation):
        return None
    layout, pairs = sample.layout, _pairs(evidence)
    columns = {
        name: [standardised(values, sample) for values in layout.matrix(sample.values, len(sample), layout.using[name])]
        for name in set(itertools.chain(*pairs))
    }
    products = [(pair, one * other) for pair in pairs for one in columns[pair[0]] for other in columns[pair[1]]]
    wide = widen(evidence.table, side, np.array([values for _, values in products]))
    if wide is None or (together := wide.test()).strength != "clear":
        return None
    tests = {pair: wide.test([place for place, one in enumerate(products) if one[0] == pair]) for pair in pairs}
    pair = min(tests, key=lambda pair: clearest_first(tests[pair]))
    terms = [*evidence.terms, tuple(map(column, pair))]
    remedy = evidence.option_for(terms)
    if (exposure := evidence.design.roles.exposure) in pair:
        pair = pair if pair[0] == exposure else (pair[1], pair[0])
        remedy = f"--by {shell_word(pair[1])}"
    labels = tuple(layout.variables[name].label for name in pair)
    judgement = judge_about(evidence, refit_with(evidence, terms), side, *pair)
    if evidence.concerns(*pair):
        judgement = Judgement("yes", labels, judgement.shift)
    return MissedInteraction(judgement, side, labels, together.p_value, len(pairs), remedy=remedy)


def _pairs(evidence: Evidence) -> list[tuple[str, str]]:
    """As many pairs of plain predictors as the rows can test: the exposure's, then those with the clearest effects."""
    sample, layout, roles = evidence.table.working, evidence.study.sample.layout, evidence.design.roles
    strength = dict.fromkeys(filter(layout.stands_alone, layout.variables), 0.0)
    for effect in evidence.contrast.effects:
        if (name := effect.variable.name) in strength:
            strength[name] = float(np.fmax(strength[name], round(abs(effect.linear_units.statistic), 6)))
    # The subgroups of --by already show the exposure's effect in each.
    pairs = [
        pair for pair in itertools.combinations(strength, 2) if roles.exposure not in pair or not {*pair} & {*roles.by}
    ]
    pairs.sort(key=lambda pair: (roles.exposure not in pair, -strength[pair[0]] * strength[pair[1]]))
    cases = sample.n if evidence.sides[0] == "linear" else evidence.study.outcome.rarer
    room, chosen = min(_MOST_PRODUCTS, min(cases, sample.clusters or math.inf) / _UNITS_A_PRODUCT), []
    for pair in pairs:
        if (size := len(layout.using[pair[0]]) * len(layout.using[pair[1]])) <= room:
            chosen.append(pair)
            room -= size
    return chosen
