"""Least squares: by statsmodels for the reported model, and from cross-products for refits and very large tables."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, starmap

import numpy as np
import statsmodels  # noqa: F401  (for its version; its models take half a second, and load on use)

from linlog_report.blocks import sum_over_rows
from linlog_report.design.sample import Sample
from linlog_report.models.fit import Fit, FixedDf
from linlog_report.models.linear_families import LinearFamily
from linlog_report.numerics import loading
from linlog_report.table import Array

MOST_ROWS_FOR_STATSMODELS = 250_000  # past it, its copies and its decomposition cost more than the rest of a report
# Rows × columns², for each target. Past it `OLS.fit`, which holds five copies of the design, is half of a run.
_MOST_WORK_FOR_PSEUDO_INVERSE = 1e9
# Residuals this small beside the outcome's spread, or beside its size, are rounding error.
_EXACT_BESIDE_SPREAD, _EXACT_BESIDE_SIZE = 1e-20, 1e-30


def fit_linear(sample: Sample, family: LinearFamily, ridge: float = 0) -> Fit[LinearFamily]:
    """A refit, with classical errors. A `ridge` pulls towards the mean whatever the rows leave undetermined."""
    return fit_lines(sample, [family], ridge)[0]


def fit_lines(
    sample: Sample, families: Sequence[LinearFamily], ridge: float = 0, reported: bool = False
) -> list[Fit[LinearFamily]]:
    """One for each family, from one decomposition of the design. statsmodels fits those that are `reported`."""
    weights, total = sample.weights, sample.total_weight
    targets = np.vstack([family.targets(sample, slice(None)) for family in families])
    centre = targets @ weights / total
    centred = targets - centre[:, None]  # a large common part would cost digits
    by_statsmodels = reported and len(sample) <= MOST_ROWS_FOR_STATSMODELS
    coefficients, bread, squares, fitted_by = (
        _by_statsmodels(sample, centred) if by_statsmodels else _by_cross_products(sample, centred, ridge)
    )
    coefficients[:, 0] += centre / sample.to_basis[0, 0]
    spread = (centred * centred) @ weights
    exact = np.diag(squares) <= _EXACT_BESIDE_SPREAD * spread + _EXACT_BESIDE_SIZE * total * centre**2
    df = max(sample.n - sample.n_columns, 1)
    variance = np.where(exact | exact[:, None], 0, squares) / df
    shares = starmap(slice, pairwise(accumulate((family.indices for family in families), initial=0)))
    return [
        Fit(
            family,
            params=coefficients[own].ravel(),
            bread=np.kron(np.eye(family.indices), bread),
            covariance=np.kron(variance[own, own], bread),
            degrees=FixedDf(df),
            fitted_by=fitted_by,
            sse=float(np.trace(variance[own, own]) * df),
            total_squares=float(spread[own].sum()),
            exact=bool(exact[own].all()),
        )
        for family, own in zip(families, shares, strict=True)
    ]


def _by_statsmodels(sample: Sample, targets: Array) -> tuple[Array, Array, Array, str]:
    """Coefficients (targets × columns), (X′WX)⁻¹, the residuals' cross-products, and what did the fitting."""
    with loading():
        from statsmodels.regression.linear_model import OLS, WLS

    endog, exog = targets.T.squeeze(), sample.basis.T
    if (sample.weights == 1).all():
        model = OLS(endog, exog, hasconst=True)
    else:
        model = WLS(endog, exog, weights=sample.weights, hasconst=True)
    if len(sample) * sample.n_columns**2 > _MOST_WORK_FOR_PSEUDO_INVERSE * len(targets):
        return _by_newton_steps(model.wexog, model.wendog.reshape(len(sample), -1).T)
    result = model.fit()
    residuals = result.wresid.reshape(len(sample), -1)
    coefficients = result.params.reshape(sample.n_columns, -1).T.copy()
    return coefficients, result.normalized_cov_params, residuals.T @ residuals, f"statsmodels {type(model).__name__}"


def _by_newton_steps(exog: Array, targets: Array) -> tuple[Array, Array, Array, str]:
    """The same for rows that are already weighted, by statsmodels' maximiser of the OLS likelihood, started at zero."""
    from statsmodels.base.model import LikelihoodModel
    from statsmodels.regression.linear_model import OLS

    sizes = np.abs(targets).max(axis=1, keepdims=True).clip(min=1e-300)  # as the optimiser's tolerances are absolute
    models = [OLS(target, exog, hasconst=True) for target in targets / sizes]
    # The variance is held at 1, which moves no coefficient. Without one, `OLS.hessian` gives half the true value.
    options = {"method": "ncg", "fargs": (1.0,), "avextol": 1e-13, "skip_hessian": True, "disp": False}
    coefficients = sizes * [LikelihoodModel.fit(model, **options).params for model in models]
    bread = np.linalg.pinv(-models[0].hessian(coefficients[0], scale=1.0), hermitian=True)
    residuals = targets - coefficients @ exog.T
    return coefficients, bread, residuals @ residuals.T, "statsmodels OLS"


def _by_cross_products(sample: Sample, targets: Array, ridge: float) -> tuple[Array, Array, Array, str]:
    """The same from the normal equations, which cost no digits on an orthonormal basis."""
    size, weights = sample.n_columns, sample.weights

    def cross_products(rows: slice) -> tuple[Array]:
        both = np.vstack([sample.basis[:, rows], targets[:, rows]])
        both *= np.sqrt(weights[rows])
        return (both @ both.T,)

    (products,) = sum_over_rows(cross_products, len(sample), 2 * size)
    gram = products[:size, :size] + ridge * sample.total_weight * np.eye(size)
    coefficients = np.linalg.solve(gram, products[:size, size:]).T.copy()

    def residual_products(rows: slice) -> tuple[Array]:
        residuals = targets[:, rows] - coefficients @ sample.basis[:, rows]
        return ((residuals * weights[rows]) @ residuals.T,)

    (squares,) = sum_over_rows(residual_products, len(sample), size)
    return coefficients, np.linalg.inv(gram), squares, "linlog-report"
