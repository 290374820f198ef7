"""The linear model in standard deviations: standardised coefficients and correlations."""

import numpy as np

from linlog_report.design.basis import orthonormalise
from linlog_report.design.expressions import column, evaluate
from linlog_report.design.sample import Sample
from linlog_report.design.weighted import mean_and_sd
from linlog_report.inference.study import Study
from linlog_report.results.data import Expression
from linlog_report.results.models import Correlations
from linlog_report.table import Array

_MOST_CORRELATED = 30


def standardised_coefficients(study: Study) -> dict[tuple[str, str | None], float]:
    """Those of a fit to standardised variables, so a product or a power is one of z-scores."""
    sample, fit = study.sample, study.linear_units
    columns, targets = sample.layout.columns, fit.family.targets(sample, slice(None))
    if any(len(one.factors) > 1 or one.factors[0][0] == "^" for one in columns[1:]):
        matrix = np.ones((len(columns), len(sample)))
        for row, one in zip(matrix, columns, strict=True):
            for factor in one.factors:
                row *= _z_scores(factor, sample)
        kept, basis, to_basis = orthonormalise(matrix, sample.weights)
        columns = tuple(columns[place] for place in kept)
        # Fitted values stand for the outcome where the fit is a pool of several.
        fitted = fit.mean(sample.basis) if study.imputations else targets
        slopes = (fitted * sample.weights) @ basis.T @ to_basis / sample.total_weight
    else:
        slopes = fit.family.split(fit.params)[0] @ sample.to_basis * sample.column_sds
    return {
        (one.name, level): float(slope / mean_and_sd(y, sample.weights)[1])
        for level, y, own in zip(study.outcome.outputs, targets, slopes, strict=True)
        for one, slope in zip(columns[1:], own[1:], strict=True)
    }


def _z_scores(factor: Expression, sample: Sample) -> Array:
    match factor:
        case ("^", base, ("number", power)) if power in range(2, 100):
            raised: Array = _z_scores(base, sample) ** power
            return raised
    values = evaluate(factor, sample.values).astype(float)
    mean, sd = mean_and_sd(values, sample.weights)
    scores: Array = (values - mean) / (sd or 1)
    return scores


def correlations(study: Study) -> Correlations | None:
    """With no pass over the rows: basis columns after the first are uncorrelated, with mean 0 and mean square 1."""
    sample, fit = study.sample, study.tables[0].linear_units
    layout = sample.layout
    places = []
    for name in layout.variables:  # each as itself, or else as the one column that it has, such as its logarithm
        own = layout.own_columns(name)
        places += own if len(own) == 1 else [one for one in own if layout.columns[one].factors == (column(name),)]
    del places[_MOST_CORRELATED:]
    if fit.family.indices > 1 or not places:
        return None
    predictors = np.pad(sample.to_design[places, 1:], ((0, 0), (0, 1)))
    vectors = np.vstack([np.append(fit.params[1:], np.sqrt(fit.sse / sample.total_weight)), predictors])
    vectors /= np.hypot.reduce(vectors, axis=1)[:, None]
    labels = (study.outcome.label, *(layout.columns[place].label for place in places))
    return Correlations(labels, np.clip(vectors @ vectors.T, -1, 1))
