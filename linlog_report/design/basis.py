"""An orthonormal basis for the design, on which neither units nor near-collinearity cost any digits."""

import numpy as np
from scipy.linalg import qr, solve_triangular

from linlog_report.blocks import over_rows, sum_over_rows
from linlog_report.table import Array

# Exact aliases measure under 2e-14 on this scale; NIST's Filip set, which must be kept whole, measures 6e-10.
_ALIASED_BELOW = 1e-12
_MANY_CELLS = 1_000_000
_WELL_APART = 1e-3  # the correlations' smallest eigenvalue, by which Cholesky's method divides rounding error
_PANEL = 48  # rows of a triangular matrix


def triangular_factor(matrix: Array, weights: Array) -> Array:
    """R of the weighted QR decomposition of a columns × rows matrix, taken block by block."""
    width, rows = matrix.shape
    if matrix.size > _MANY_CELLS and (factor := _by_cholesky(matrix, weights)) is not None:
        return factor
    # Blocks far taller than they are wide, so that each one shrinks.
    parts = over_rows(lambda block: _r((matrix[:, block] * np.sqrt(weights[block])).T), rows, min(2 * width, 60))
    return _r(np.vstack([*parts, np.zeros((width, width))]))


def cross_products(matrix: Array, weights: Array, along_first: Array | None = None) -> Array:
    """X′WX of a columns × rows matrix, after taking from each column a multiple of the first, if those are given."""

    def products(rows: slice) -> tuple[Array]:
        block = matrix[:, rows] if along_first is None else matrix[:, rows] - along_first * matrix[0, rows]
        root = block * np.sqrt(weights[rows])
        return (root @ root.T,)

    total: Array = sum_over_rows(products, len(weights), 2 * len(matrix))[0]
    return total


def _by_cholesky(matrix: Array, weights: Array) -> Array | None:
    """R in a third of the time. None where nearly dependent or extreme columns would make it cost digits."""
    moments = matrix @ (matrix[0] * weights)
    means = np.append(0, moments[1:] / moments[0])  # where the first column is the intercept; else slopes on it
    gram = cross_products(matrix, weights, means[:, None])
    lengths = np.sqrt(np.diag(gram))
    if not 1e-100 < lengths.min() <= lengths.max() < 1e100:
        return None
    if np.linalg.eigvalsh(gram / np.outer(lengths, lengths))[0] < _WELL_APART:
        return None
    factor: Array = np.linalg.cholesky(gram, upper=True)
    factor[0] += factor[0, 0] * means
    return factor


def _r(tall: Array) -> Array:
    """By SciPy, as NumPy's QR would keep other threads waiting."""
    return np.asarray(qr(tall, mode="raw", overwrite_a=True, check_finite=False)[1])


def independent_columns(factor: Array) -> tuple[list[int], Array]:
    """The columns that earlier ones do not determine, and their own triangular factor, with a positive diagonal.

    With unit-length columns, a column's distance from the earlier ones, over the length of the combination that
    comes nearest, estimates the smallest singular value that keeping it would leave.
    """
    lengths = np.hypot.reduce(factor, axis=0)
    directions, triangle = np.zeros_like(factor), np.zeros_like(factor)
    kept: list[int] = []
    for position in np.flatnonzero(lengths > 0).tolist():
        rank, rest = len(kept), factor[:, position] / lengths[position]
        along = np.zeros(rank)
        for _ in range(2):  # the second round removes the rounding error of the first
            share = directions[:rank] @ rest
            along, rest = along + share, rest - share @ directions[:rank]
        distance = float(np.linalg.norm(rest))
        combination = solve_triangular(triangle[:rank, :rank], along, check_finite=False) if rank else along
        if distance > _ALIASED_BELOW * np.sqrt(1 + combination @ combination):
            directions[rank], triangle[:rank, rank], triangle[rank, rank] = rest / distance, along, distance
            kept.append(position)
    return kept, triangle[: len(kept), : len(kept)] * lengths[kept]


def orthonormalise(matrix: Array, weights: Array) -> tuple[list[int], Array, Array]:
    """The columns kept, their basis (which overwrites the matrix), and the map from design rows to basis rows.

    Each basis column has a mean square of 1, and the first is the intercept.
    """
    kept, factor = independent_columns(triangular_factor(matrix, weights))
    to_basis = solve_triangular(factor / np.sqrt(weights.sum()), np.eye(len(kept))).T
    basis, chosen = matrix[: len(kept)], kept if len(kept) < len(matrix) else slice(None)

    def convert(block: slice) -> None:
        basis[:, block] = triangular_product(to_basis, matrix[chosen, block])

    over_rows(convert, matrix.shape[1], 2 * len(matrix))
    return kept, basis, to_basis


def triangular_product(triangle: Array, matrix: Array) -> Array:
    """`triangle @ matrix`, skipping the zeros at both ends of its rows. SciPy's `trmm` would keep threads waiting."""
    product = np.empty((len(triangle), matrix.shape[1]))
    for start in range(0, len(triangle), _PANEL):
        panel = triangle[start : start + _PANEL]
        used = np.flatnonzero(panel.any(axis=0))
        span = slice(used.min(initial=len(matrix)), used.max(initial=0) + 1)
        np.matmul(panel[:, span], matrix[span], out=product[start : start + _PANEL])
    return product
