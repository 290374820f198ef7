"""Sums and quadratic forms over blocks, against Kronecker products row by row."""

import numpy as np
import pytest

from linlog_report.models.block_products import kronecker_sum, quadratic_forms

SHAPES = [(1, 2), (1, 9), (2, 3), (3, 12), (3, 4), (8, 11)]  # indices and columns, for each way of working


@pytest.mark.parametrize(("indices", "width"), SHAPES)
def test_the_information_is_a_sum_of_kronecker_products(indices, width):
    random = np.random.default_rng(0)
    basis, chances = random.normal(size=(width, 20)), random.dirichlet(np.ones(indices + 1), 20)[:, 1:]
    curvature = np.array([np.diag(p) - np.outer(p, p) for p in chances])

    expected = sum(np.kron(c, np.outer(x, x)) for c, x in zip(curvature, basis.T, strict=True))

    assert kronecker_sum(curvature.T, basis) == pytest.approx(expected)


@pytest.mark.parametrize(("indices", "width"), SHAPES)
def test_each_row_gets_the_covariance_of_its_own_indices(indices, width):
    random = np.random.default_rng(0)
    basis, covariance = random.normal(size=(width, 20)), np.cov(random.normal(size=(indices * width, 200)))
    gradients = np.array([np.kron(np.eye(indices), x) for x in basis.T])

    assert pytest.approx(gradients @ covariance @ gradients.mT) == quadratic_forms(covariance, basis).T
