"""The logistic model again at other cuts of a continuous outcome, to show how much the choice matters."""

from dataclasses import replace

from linlog_report.design.outcome import beyond
from linlog_report.design.weighted import averaged_quantiles
from linlog_report.inference.effects import average_effects
from linlog_report.inference.study import Study, fit_logistic_side
from linlog_report.results.compared import OtherCut


def other_cuts(study: Study) -> tuple[OtherCut, ...]:
    """At the quartiles, on the working sample. A cut that repeats another, or separates the data, is left out."""
    cut, sample, spec = study.outcome.cut, study.working, study.spec
    if cut is None or study.logistic is None or study.separation or study.imputations:
        return ()
    found, shares = [], [float(sample.weights @ sample.classes) / sample.total_weight, 0, 1]
    for value in averaged_quantiles(sample.y, sample.weights, [0.25, 0.5, 0.75]):
        recut = replace(sample, classes=beyond(sample.y, cut._replace(value=value)), completions=())
        share = float(recut.weights @ recut.classes) / recut.total_weight
        if min(abs(share - other) for other in shares) < 0.03:
            continue
        shares.append(share)
        fit, separation = fit_logistic_side(recut, study.logistic.family, spec)
        if fit and not separation:
            (effects,) = average_effects([fit], recut, study.outcome.outputs, spec.confidence)
            found.append(OtherCut(value, share, effects))
    return tuple(found)
