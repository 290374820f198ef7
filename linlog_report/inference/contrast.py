"""Both models' effects side by side, and the rule that gives the verdict."""

import math
from dataclasses import replace

import numpy as np

from linlog_report.design.formula import Formula
from linlog_report.inference.better_term import find_better_term
from linlog_report.inference.comparison import as_shown
from linlog_report.inference.cross_validation import HeldOut, summarise_folds
from linlog_report.inference.study import Study
from linlog_report.results import conventions
from linlog_report.results.compared import Contrast, CrossValidation, Effect, Verdict


def contrast_models(study: Study, slopes: tuple[Effect, ...], held_out: HeldOut | None, formula: Formula) -> Contrast:
    folds = summarise_folds(held_out, study) if held_out else None
    needed = max(conventions.FEWEST_ROWS, conventions.ROWS_A_COEFFICIENT * (study.sample.n_columns - 1))
    ratio = _evidence_ratio(slopes) if study.outcome.cut else math.nan
    verdict = decide(study.outcome.rarer < needed, folds, ratio)
    if held_out and folds and verdict == "nonlinear":
        folds = replace(folds, better_term=find_better_term(study, held_out, formula))
    return Contrast(as_shown(study, slopes), slopes, study.models_coincide, folds, verdict, needed, ratio)


def decide(too_few: bool, folds: CrossValidation | None, evidence_ratio: float) -> Verdict:
    """The first rule that matches."""
    if folds and folds.tree_wins and not too_few:
        return "nonlinear"
    if evidence_ratio >= conventions.COSTLY_CUT:
        return "cut_loses_information"
    if too_few:
        return "too_little_data"
    if folds is None:
        return "cannot_rank"
    if all(score.skill.estimate <= 0 for model, score in folds.scores.items() if model in ("linear", "logistic")):
        return "neither_predicts"
    if (gain := folds.gain) is None:
        return "cannot_rank"
    if abs(gain.estimate) >= conventions.MARGIN and (gain.low > 0 or gain.high < 0):
        return "logistic_better" if gain.estimate > 0 else "linear_better"
    return "tie" if max(-gain.low, gain.high) <= conventions.MARGIN else "cannot_rank"


def _evidence_ratio(effects: tuple[Effect, ...]) -> float:
    pairs = [(effect.linear_units, effect.logistic) for effect in effects if effect.logistic]
    ratios = [
        abs(number.statistic) / max(abs(cut.statistic), 1e-12)
        for number, cut in pairs
        if (number.direction or cut.direction) and math.isfinite(number.statistic + cut.statistic)
    ]
    return float(np.median(ratios)) if ratios else math.nan
