"""The rules for standard errors. Each turns a classical fit into a covariance and its degrees of freedom."""

import math
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from linlog_report.blocks import over_rows
from linlog_report.design.sample import Sample
from linlog_report.models.cr2 import CR2
from linlog_report.models.family import Family
from linlog_report.models.fit import DegreesOfFreedom, F, Fit, FixedDf
from linlog_report.models.influence import LEVERAGE_ONE, deletion_factor, leverage, scores
from linlog_report.models.linear_families import LinearFamily
from linlog_report.table import Array


class Variance(Protocol):
    def __call__(self, fit: Fit[Family], sample: Sample) -> tuple[Array, DegreesOfFreedom]: ...


@dataclass(frozen=True, slots=True)
class Sandwich:
    """HC0 to HC3, by cluster and stratum where there are any, as R's sandwich and survey packages define them."""

    leverage_power: float = 0
    counts_coefficients: bool = False  # HC1's factor for the degrees of freedom that the fit uses up
    design_based: bool = False

    def __call__(self, fit: Fit[Family], sample: Sample) -> tuple[Array, DegreesOfFreedom]:
        design = sample.design

        def adjusted_scores(rows: slice) -> Array:
            plain = scores(fit, sample, rows)
            if not self.leverage_power:
                return plain
            adjusted: Array = plain * deletion_factor(leverage(fit, sample, rows), self.leverage_power)
            return adjusted

        meat = design.covariance_of_total(adjusted_scores, 3 * len(fit.params))
        if design.cluster is None and design.sampling_weights is not None and not self.design_based:
            meat = meat * (design.n - 1) / design.n
        if self.counts_coefficients:
            used = sample.n_columns if isinstance(fit.family, LinearFamily) else len(fit.params)
            meat = meat * (design.n - (design.cluster is not None)) / max(design.n - used, 1)
        uses_design = design.sampling_weights is not None or (design.cluster is not None and math.isfinite(fit.df))
        return fit.bread @ meat @ fit.bread, _DesignDf(design.df) if uses_design else fit.degrees


@dataclass(frozen=True, slots=True)
class _DesignDf(FixedDf):
    def of_joint_test(self, held: Array) -> tuple[float, float]:
        """The adjusted Wald test, which holds its size with few units."""
        df, size = self.of_predictions, len(held)
        return ((df - size + 1) / (df * size), df - size + 1) if df >= size else (math.nan, math.nan)


def _cr2(fit: Fit[Family], sample: Sample) -> tuple[Array, DegreesOfFreedom]:
    rule = CR2(fit, sample)
    return rule.covariance, rule


RULES: dict[str, Variance] = {
    "cr2": _cr2,
    "hc0": Sandwich(),
    "hc1": Sandwich(counts_coefficients=True),
    "hc2": Sandwich(leverage_power=0.5),
    "hc3": Sandwich(leverage_power=1),
    "survey": Sandwich(design_based=True),
}


def rule_name(family: Family, sample: Sample, asked: str | None) -> str:
    """What --se asks for, as far as this model and design allow; else the default."""
    is_linear = isinstance(family, LinearFamily)
    if sample.sampling_weights is not None and asked in (None, "classical", "cr2"):
        return "survey"
    if asked in ("hc2", "hc3") and not is_linear and family.local > 1:
        return "hc1"  # such a row has no single hat value
    return asked or ("cr2" if is_linear or sample.cluster is not None else "classical")


def with_errors(fit: Fit[F], sample: Sample, asked: str | None) -> Fit[F]:
    """A classical fit with the errors that `rule_name` chooses."""
    name = rule_name(fit.family, sample, asked)
    if name == "classical" or fit.exact:
        return fit
    covariance, degrees = RULES[name](fit, sample)
    unidentified = None
    if isinstance(fit.family, LinearFamily):
        # A target that is fitted exactly has only rounding error for residuals.
        fitted_exactly = np.diag(fit.covariance) == 0
        covariance[fitted_exactly] = covariance[:, fitted_exactly] = 0
        unidentified = _unidentified_directions(fit, sample)
    return replace(
        fit,
        covariance=_no_smaller_than(fit.bread, covariance) if fit.firth else covariance,
        degrees=degrees,
        errors="cluster" if sample.cluster is not None and name != "cr2" else name,
        unidentified=unidentified,
    )


def _unidentified_directions(fit: Fit[Family], sample: Sample) -> Array | None:
    """Where each row of leverage 1 would move the coefficients if its outcome changed."""
    hat = np.concatenate(over_rows(lambda rows: leverage(fit, sample, rows), len(sample), 2 * sample.n_columns))
    alone = np.flatnonzero(hat > LEVERAGE_ONE)
    return fit.bread @ np.kron(np.eye(fit.family.indices), sample.basis[:, alone]) if len(alone) else None


def _no_smaller_than(floor: Array, covariance: Array) -> Array:
    """Separated rows have almost no residuals, so a plain sandwich would make the least known effect look exact."""
    values, vectors = np.linalg.eigh(floor)
    root, inverse_root = vectors * np.sqrt(values), vectors / np.sqrt(values)
    ratios, axes = np.linalg.eigh(inverse_root.T @ covariance @ inverse_root)
    raised: Array = (root @ axes * np.maximum(ratios, 1)) @ (root @ axes).T
    return raised
