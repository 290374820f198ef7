"""The orthonormal basis of a table that is large enough for Cholesky's method to be tried."""

import numpy as np
import pytest

from linlog_report.design.basis import orthonormalise, triangular_factor, triangular_product

ROWS = 20_000


def design(seed, columns=60):
    """An intercept, and correlated numbers whose units and means differ vastly."""
    random = np.random.default_rng(seed)
    numbers = random.normal(size=(columns - 1, ROWS)) + random.normal(size=ROWS)
    numbers = (numbers + 10 ** random.uniform(-1, 3, (columns - 1, 1))) * 10 ** random.uniform(-9, 9, (columns - 1, 1))
    return np.vstack([np.ones(ROWS), numbers]), random.gamma(4, 0.25, ROWS)


@pytest.mark.parametrize("first", [0, 1])
def test_the_factor_is_that_of_householder_s_method_with_or_without_an_intercept(first):
    matrix, weights = design(first)
    wanted = np.linalg.qr((matrix[first:] * np.sqrt(weights)).T, mode="r")

    found = triangular_factor(matrix[first:], weights)

    assert (np.abs(np.abs(found) - np.abs(wanted)) < 1e-9 * np.abs(np.diag(wanted))).all()


@pytest.mark.parametrize(("apart", "unit"), [(1, 1), (0.1, 1), (1e-5, 1), (1, 1e160), (1, 1e-160)])
def test_the_basis_is_orthonormal_however_close_or_extreme_a_column_is(apart, unit):
    matrix, weights = design(2)
    matrix[1:3] = np.random.default_rng(3).normal(size=(2, ROWS))
    matrix[2] = (matrix[1] + apart * matrix[2]) * unit

    with np.errstate(all="ignore"):
        kept, basis, _ = orthonormalise(matrix, weights)

    assert len(kept) == 60
    assert (basis * weights) @ basis.T / weights.sum() == pytest.approx(np.eye(60), abs=1e-9)


@pytest.mark.parametrize("mixture", [{0: 0.1}, {0: 0}, {3: 1, 7: 2}])
def test_an_aliased_column_is_dropped(mixture):
    matrix, weights = design(4)
    matrix[20] = sum(share * matrix[place] / (matrix[place].std() or 1) for place, share in mixture.items())

    assert orthonormalise(matrix, weights)[0] == [place for place in range(60) if place != 20]


@pytest.mark.parametrize("size", [1, 48, 49, 130])
def test_a_triangular_product_is_the_plain_one(size):
    random = np.random.default_rng(size)
    lower, matrix = np.tril(random.normal(size=(size, size))), random.normal(size=(size, 7))

    assert triangular_product(lower, matrix) == pytest.approx(lower @ matrix)
