"""Between a matrix with a block for each pair of indices, and each row's own small matrix.

With few indices each block takes a matrix product. With many, one product over all the pairs of columns serves all.
"""

import itertools

import numpy as np

from linlog_report.design.basis import triangular_product
from linlog_report.table import Array

_NARROW = 4  # columns; up to it, a symmetric product costs more than it saves


def kronecker_sum(curvature: Array, basis: Array) -> Array:
    """Σ C ⊗ xx′ over the rows. Each C is positive on its diagonal and negative off it, as a likelihood's is."""
    indices, width = len(curvature), len(basis)
    if _has_many_indices(indices, width):
        packed = curvature[np.triu_indices(indices)] @ _column_products(basis).T
        blocks = packed.take(_pair_numbers(width), axis=1)[_pair_numbers(indices)]
    else:
        blocks = np.empty((indices, indices, width, width))
        for one, other in itertools.combinations_with_replacement(range(indices), 2):
            if width <= _NARROW:
                block = np.einsum("ar,br->ab", basis * curvature[one, other], basis)
            else:
                root = basis * np.sqrt(np.abs(curvature[one, other]))
                block = np.dot(root, root.T) * (1 if one == other else -1)
            blocks[one, other] = blocks[other, one] = block
    return np.asarray(blocks.swapaxes(1, 2).reshape(indices * width, -1))


def quadratic_forms(matrix: Array, basis: Array) -> Array:
    """x′Vx for each block V of a symmetric matrix and each row x: indices × indices × rows."""
    width, rows = basis.shape
    indices = len(matrix) // width
    if _has_many_indices(indices, width):
        blocks = matrix.reshape(indices, width, indices, width).swapaxes(1, 2)[np.triu_indices(indices)]
        first, second = np.triu_indices(width)
        packed = blocks[:, first, second] + blocks[:, second, first] * (first != second)
        return np.asarray((packed @ _column_products(basis))[_pair_numbers(indices)])
    if indices == 1:  # by symmetry, one triangle will do
        half = triangular_product(np.tril(matrix) + np.tril(matrix, -1), basis)
        return np.asarray(np.einsum("pr,pr->r", half, basis)[None, None])
    forms = np.empty((indices, indices, rows))
    for index in range(indices):
        half = matrix[index * width :, index * width : (index + 1) * width] @ basis
        forms[index, index:] = forms[index:, index] = np.einsum("jpr,pr->jr", half.reshape(-1, width, rows), basis)
    return forms


def _has_many_indices(indices: int, width: int) -> bool:
    return indices > 2 and indices**2 > width


def _column_products(basis: Array) -> Array:
    """Pairs of columns × rows, in the order of `np.triu_indices`."""
    products = np.empty((len(basis) * (len(basis) + 1) // 2, basis.shape[1]))
    for first, start in enumerate(np.diag(_pair_numbers(len(basis)))):
        np.multiply(basis[first], basis[first:], out=products[start : start + len(basis) - first])
    return products


def _pair_numbers(size: int) -> Array:
    """Each cell's place in `np.triu_indices`, or its mirror image's."""
    first, second = np.triu_indices(size)
    numbers = np.empty((size, size), dtype=np.intp)
    numbers[first, second] = numbers[second, first] = np.arange(len(first))
    return numbers
