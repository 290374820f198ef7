"""What imputation changed: the estimates from the complete rows alone, and each term's missing information."""

import numpy as np

from linlog_report.inference.coefficients import coefficients, logistic_coefficients
from linlog_report.inference.model_summaries import linear_coefficients
from linlog_report.inference.study import Study, refit
from linlog_report.models.family import Family
from linlog_report.models.fit import Fit
from linlog_report.models.pooling import PooledDf
from linlog_report.results.pooled import CompleteRows, Pooled


def describe_pooling(study: Study) -> Pooled | None:
    if not study.imputations:
        return None
    linear, logistic = (_missing_information(study, fit) for fit in (study.linear_units, study.logistic))
    return Pooled(linear, logistic, complete_rows(study))


def complete_rows(study: Study) -> CompleteRows | None:
    """None where those rows are not known, or are too few to fit the same model."""
    sample = study.sample
    if not sample.imputed:
        return None
    part = sample.complete_rows()
    if part.n <= sample.n_columns + 1 or len(np.unique(part.classes)) < len(study.outcome.classes):
        return None
    part = part.with_layout(sample.layout)
    if part.layout.columns != sample.layout.columns and sample.design.groups is None:
        return None
    plain = refit(study, part)
    return CompleteRows(
        n=part.n,
        linear=linear_coefficients(plain, plain.linear_units),
        logistic=logistic_coefficients(plain, plain.logistic, part) if plain.logistic else (),
    )


def _missing_information(study: Study, fit: Fit[Family] | None) -> dict[tuple[str, str | None], float]:
    """Rubin's fraction for each coefficient, with its allowance for a finite number of tables."""
    if fit is None or not isinstance(fit.degrees, PooledDf):
        return {}
    estimates, gradients = coefficients(fit, study.sample, study.outcome, study.spec.confidence)
    shares = fit.degrees.missing_share(gradients).tolist()
    return {
        (row.term, row.level): share + (1 - share) * 2 / (row.df + 3)
        for row, share in zip(estimates, shares, strict=True)
    }
