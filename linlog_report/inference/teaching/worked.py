"""The sums and the few rows that `--explain` works through."""

import math

import numpy as np
from scipy.special import chdtrc

from linlog_report.design.sample import Sample
from linlog_report.inference.resampling import evenly
from linlog_report.inference.study import Study
from linlog_report.inference.teaching.plain_models import plain_coefficients, plain_model
from linlog_report.models.estimates import two_sided_p
from linlog_report.results.models import Predictions
from linlog_report.results.teaching import WORKED_CLASS, HosmerLemeshow, ShownRow, Sums, Worked
from linlog_report.table import Array

_ALL_ROWS_UP_TO, _FEW_ROWS = 20, 4
_INSTRUCTIVE = 0.75  # a probability that is neither a toss-up nor a certainty
_NOISE = 1e-13


def work_through(study: Study, predictions: Predictions | None) -> Worked | None:
    """`None` for a model with no predictor left in it."""
    sample = study.sample
    if sample.n_columns < 2:
        return None
    output = WORKED_CLASS if study.linear.family.indices > 1 else 0
    example = _example(study, output)
    complete = len(sample) <= _ALL_ROWS_UP_TO
    if complete:
        positions = np.arange(len(sample))
    else:
        # A rare class would otherwise have no row here.
        positions = np.union1d(evenly(len(sample), _FEW_ROWS), [example])
        absent = np.setdiff1d(np.arange(len(study.outcome.classes)), sample.classes[positions])[:2]
        positions = np.union1d(positions, [np.argmax(sample.classes == code) for code in absent]).astype(np.intp)
    rows = dict(zip(positions.tolist(), _shown(study, sample.take(positions), output), strict=True))
    linear, logistic = plain_coefficients(study.linear_units, sample)[output], study.logistic
    return Worked(
        linear=linear,
        on_cut=plain_coefficients(study.linear, sample)[0] if study.outcome.cut else None,
        logistic=plain_model(logistic, sample, study.spec.confidence) if logistic else None,
        log_likelihood=logistic.log_likelihood if logistic else math.nan,
        hosmer_lemeshow=hosmer_lemeshow(study),
        sums=_sums(study, linear, output),
        rows=tuple(sorted(rows.values(), key=lambda row: row.number)),
        complete=complete,
        example=rows[example],
        example_values={name: float(values[example]) for name, values in sample.values.items()},
        asked=_first_asked(study, predictions),
    )


def _first_asked(study: Study, predictions: Predictions | None) -> Array | None:
    if not (predictions and study.outcome.two_classes) or predictions.linear.classes[0] < 0:
        return None
    return study.sample.layout.matrix({name: values[:1] for name, values in predictions.values.items()}, 1)[:, 0]


def hosmer_lemeshow(study: Study) -> HosmerLemeshow | None:
    """The test of Hosmer and Lemeshow (1980), on tenths of the fitted probabilities. Tied rows stay together.

    It is only for two classes, independent rows of equal weight, and a model that does not fit every group exactly.
    """
    sample, fit = study.sample, study.logistic
    if fit is None or not (study.outcome.two_classes and sample.design.is_simple):
        return None
    if study.separation or study.models_coincide:
        return None
    chance = fit.mean(sample.basis)[0].round(12)
    order = np.argsort(chance)
    lasts = np.searchsorted(np.cumsum(sample.count[order]), (sample.n - 1) * np.arange(1, 10) // 10, "right")
    group = np.searchsorted(chance[order[lasts]], chance)
    sums = np.array([np.bincount(group, sample.count * part) for part in (1, sample.classes, chance)])
    n, observed, expected = sums[:, sums[0] > 0]
    statistic = float(np.sum((observed - expected) ** 2 / (expected * (1 - expected / n))))
    if len(n) < 3 or not math.isfinite(statistic):
        return None
    return HosmerLemeshow(n, observed, expected, statistic, float(chdtrc(len(n) - 2, statistic)))


def _probabilities(study: Study, basis: Array) -> Array:
    if study.logistic is None:
        return np.empty((0, basis.shape[1]))
    family = study.logistic.family
    return family.probabilities(*family.at(study.logistic.params, basis))


def _example(study: Study, output: int) -> int:
    """A row with something to multiply and a residual to square, whose class rounding cannot change."""
    candidates = evenly(len(study.sample))
    some = study.sample.take(candidates)
    fault = 1.0 * ~some.layout.matrix(some.values, len(some))[1:].any(axis=0)
    family = study.linear_units.family
    gaps = np.abs(family.targets(some, slice(None)) - family.at(study.linear_units.params, some.basis)[0])[output]
    fault += 0.1 * (gaps < 0.05 * gaps.mean())
    if study.logistic is not None:
        chance = _probabilities(study, some.basis)
        second, first = np.sort(chance, axis=0)[-2:]
        lead, margin = (chance[1], chance[1] - study.spec.threshold) if len(chance) == 2 else (first, first - second)
        fault += np.abs(lead - _INSTRUCTIVE) + 2 * (np.abs(margin) < 0.002)
    return int(candidates[fault.round(9).argmin()])


def _shown(study: Study, some: Sample, output: int) -> list[ShownRow]:
    design, chance = some.layout.matrix(some.values, len(some)), _probabilities(study, some.basis)
    y = study.linear_units.family.targets(some, slice(None))[output]
    return [
        ShownRow(
            number=int(some.row_numbers[row]),
            design=design[:, row],
            y=float(y[row]),
            observed=int(some.classes[row]),
            weight=float(some.weights[row]),
            probabilities=tuple(chance[:, row].tolist()),
        )
        for row in range(len(some))
    ]


def _sums(study: Study, coefficients: Array, output: int) -> Sums:
    """With no pass over the rows: basis columns after the first have mean 0 and mean square 1."""
    sample, fit = study.sample, study.linear_units
    n, on_basis = sample.total_weight, fit.family.split(fit.params)[0][output]
    layout = sample.layout
    numbers = (layout.using[name] for name, variable in layout.variables.items() if variable.kind == "number")
    column = next((columns[0] for columns in numbers if columns), 1)
    to_design = sample.to_design
    mean_y, explained = float(on_basis[0]), n * float(on_basis[1:] @ on_basis[1:])
    yy, sse = fit.total_squares, fit.sse
    if fit.family.indices > 1:  # those are over all the classes
        yy = n * mean_y * (1 - mean_y)
        sse = yy - explained if yy - explained > 1e-10 * yy else 0
    own_xx = n / float(sample.to_basis[:, column] @ sample.to_basis[:, column])
    residual_df = sample.n - sample.n_columns
    has_error = sse > 0 and residual_df > 0 and sample.sampling_weights is None
    t = coefficients[column] / math.sqrt(sse / residual_df / own_xx) if has_error else math.nan
    return Sums(
        column=column,
        n=n,
        means=np.where(np.abs(to_design[:, 0]) > _NOISE * np.abs(to_design).max(axis=1), to_design[:, 0], 0),
        mean_y=mean_y if abs(mean_y) > _NOISE * (yy / n) ** 0.5 else 0,
        xx=n * float(to_design[column, 1:] @ to_design[column, 1:]),
        own_xx=own_xx,
        own_xy=own_xx * float(coefficients[column]),
        yy=yy,
        sse=sse,
        residual_df=residual_df,
        p_value=float(two_sided_p(np.asarray(t), residual_df)),
    )
