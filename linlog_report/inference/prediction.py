"""Both models' predictions for any rows, with intervals."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linlog_report.blocks import over_rows
from linlog_report.inference.averages import interval
from linlog_report.inference.study import Study
from linlog_report.models.estimates import critical_value
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.logistic_families import CumulativeLogit, LogisticFamily, sigmoid
from linlog_report.results.data import scale_limits
from linlog_report.results.models import Band, LinearPredictions, LogisticPredictions, Predictions
from linlog_report.table import Array


def predict(study: Study, values: Mapping[str, Array]) -> Predictions:
    """Predictors that `values` lacks take their typical value. A row with a gap gets no prediction."""
    sample, rows = study.sample, len(next(iter(values.values())))
    variables = sample.layout.variables
    assumed = {name: np.broadcast_to(name not in values, rows) for name in variables}
    complete = {name: values.get(name, np.broadcast_to(variable.typical, rows)) for name, variable in variables.items()}

    def block(chosen: slice) -> dict[str, Array]:
        part = {name: column[chosen] for name, column in {**values, **complete}.items()}
        basis = sample.design_rows(part, chosen.stop - chosen.start)
        unknown = ~np.isfinite(basis).all(axis=0)
        for name, variable in variables.items():
            unknown |= ~(part[name] >= 0) if variable.levels else np.isnan(part[name])
        for cell in study.empty_cells:
            unknown |= np.all([part[name] == code for name, code in cell], axis=0)
        basis[:, unknown] = 0
        found = _linear(study, basis) | (_logistic(study, study.logistic, basis) if study.logistic else {})
        for array in found.values():
            array[..., unknown] = np.nan if array.dtype == float else -1
        return found

    blocks = over_rows(block, rows, 3 * len(study.linear.params))
    found = {name: np.concatenate([part[name] for part in blocks], axis=-1) for name in blocks[0]}
    linear = LinearPredictions(
        mean=Band(*found["linear"]),
        individual=Band(*found["individual"]) if "individual" in found else None,
        chance=found.get("chance"),
        classes=found["linear class"],
    )
    if study.logistic is None:
        return Predictions(complete, assumed, linear, None)
    logistic = LogisticPredictions(Band(*found["mean"]), Band(*found["classes"]), found["class"])
    return Predictions(complete, assumed, linear, logistic)


@dataclass(frozen=True, slots=True)
class _Errors:
    """Standard errors of functions of some rows' local parameters."""

    covariance: Array
    critical: float

    @classmethod
    def of(cls, fit: Fit[Family], basis: Array, confidence: float) -> "_Errors":
        covariance = fit.family.local_covariance(fit.covariance, basis)
        if fit.unidentified is not None:
            width = len(basis)
            reach = np.sqrt(np.einsum("pr,pr->r", fit.bread[:width, :width] @ basis, basis))
            covariance[..., np.abs(fit.unidentified[:width].T @ basis).max(axis=0) > 1e-6 * reach] = np.nan
        return cls(covariance, critical_value(confidence, fit.df))

    def reach(self, slopes: Array) -> Array:
        variance = np.einsum("ojr,ojr->or", np.einsum("jkr,okr->ojr", self.covariance, slopes), slopes)
        return self.critical * np.sqrt(np.where(variance > 0, variance, np.nan))


def _stacked(band: Band) -> Array:
    return np.stack([band.estimate, band.low, band.high])


def _linear(study: Study, basis: Array) -> dict[str, Array]:
    shared, fit = study.linear, study.linear_units
    mean, slopes = fit.family.mean_and_slope(*fit.family.at(fit.params, basis))
    reach = _Errors.of(fit, basis, study.spec.confidence).reach(slopes)
    found = {
        "linear": _stacked(interval(mean, reach)),
        "linear class": shared.family.classify(*shared.family.at(shared.params, basis), study.spec.threshold),
    }
    if spread := study.new_row_range:
        scale = np.interp(spread.index @ basis, spread.knots, spread.scales)
        low, high = mean - np.hypot(reach, spread.below * scale), mean + np.hypot(reach, spread.above * scale)
        found |= {"individual": np.stack([mean, low, high]), "chance": shared.mean(basis)[0]}
    return found


def _logistic(study: Study, fit: Fit[LogisticFamily], basis: Array) -> dict[str, Array]:
    family = fit.family
    index, extras = family.at(fit.params, basis)
    errors = _Errors.of(fit, basis, study.spec.confidence)

    def shares(log_odds: Array, slopes: Array) -> Array:
        """Intervals are made on the log-odds scale, so that they stay possible."""
        return sigmoid(_stacked(interval(log_odds, errors.reach(slopes))))

    classes = shares(*family.log_odds_and_slope(index, extras))
    found = {"classes": classes, "class": family.classify(index, extras, study.spec.threshold)}
    if not isinstance(family, CumulativeLogit):
        return found | {"mean": classes[:, -family.outputs :].copy()}
    lowest, highest = scale_limits(study.outcome)
    mean = lowest + (highest - lowest) * shares(*family.mean_log_odds_and_slope(index, extras))
    return found | {"mean": mean}
