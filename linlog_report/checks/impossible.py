"""Linear predictions that no row could have, and whether clipping them flatters the linear model."""

import math
from dataclasses import replace

from linlog_report.checks.evidence import Evidence
from linlog_report.inference.contrast import decide
from linlog_report.results.checked import Answer, ImpossiblePredictions, Judgement

_MANY = 0.1  # of the rows


def impossible_predictions(evidence: Evidence) -> ImpossiblePredictions | None:
    """A number that is never negative is listed only if a prediction is."""
    study, contrast, held_out = evidence.study, evidence.contrast, evidence.held_out
    fit, is_number = evidence.linear.fit, study.outcome.cut is not None
    limits = (0, math.inf) if is_number else study.linear.family.limits
    beyond = fit.below, 0 if is_number else fit.above
    outside = sum(beyond) if math.isnan(fit.outside_unit_interval) else fit.outside_unit_interval
    if is_number and not outside > 0:
        return None
    answer: Answer = "predictions" if outside >= _MANY * study.sample.n else "no"
    skill = math.nan
    if outside and held_out and contrast.cross_validation and not is_number:
        confidence, predictions = study.spec.confidence, held_out.predictions
        raw = predictions["linear"].unclipped
        skill = held_out.gain(raw, predictions["baseline"].mean, confidence).estimate
        if study.logistic and contrast.verdict not in ("too_little_data", "logistic_better"):
            folds = replace(
                contrast.cross_validation, gain=held_out.gain(predictions["logistic"].mean, raw, confidence)
            )
            answer = "yes" if decide(False, folds, math.nan) == "logistic_better" else answer
    return ImpossiblePredictions(Judgement(answer), limits, beyond, (fit.lowest, fit.highest), skill)
