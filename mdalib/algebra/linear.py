"""Linear systems and decompositions, of merged or plain matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from mdalib.algebra.groups import Groups
from mdalib.algebra.merged import Merged, excess, parts, with_excess, wrapped


def solve_shifted(matrix: Any, scale: float, targets: Any) -> Any:
    """The solution `F` of `(I + scale * matrix) F = targets`."""
    values, (_, groups) = parts(matrix)
    system = values * (scale if groups is None else scale * groups.counts)
    np.fill_diagonal(system, system.diagonal() + 1)
    # LAPACK works in place on columns, so it is given the transpose of an array that is stored by rows.
    by_rows = system.flags.c_contiguous
    factors = scipy.linalg.lu_factor(system.T if by_rows else system, overwrite_a=True, check_finite=False)
    right, axes = parts(targets)
    return wrapped(scipy.linalg.lu_solve(factors, right, trans=int(by_rows), check_finite=False), axes)


def _roots(groups: Groups | None) -> Any:
    """Scaling each merged row and column by this gives a small matrix with the whole one's spectrum."""
    return 1.0 if groups is None else np.sqrt(groups.counts)


def _of_symmetric(matrix: Any, whole: Callable[[np.ndarray], np.ndarray], each: Callable) -> Any:
    """A function of a symmetric matrix, given as what it does to a `whole` plain one and to `each` eigenvalue."""
    if not isinstance(matrix, Merged):
        return whole(matrix)
    groups = matrix.axes[0]
    scale = np.outer(_roots(groups), _roots(groups))
    means = whole(matrix.values * scale)
    means /= scale
    if matrix.within is None:
        return Merged(means, matrix.axes)
    return with_excess(means, groups, each(excess(matrix)))


def _cholesky_inverse(matrix: np.ndarray) -> np.ndarray:
    triangle = scipy.linalg.lapack.dpotri(scipy.linalg.cholesky(matrix, check_finite=False), overwrite_c=True)[0]
    inverse = triangle + triangle.T
    np.fill_diagonal(inverse, triangle.diagonal())
    return inverse


def inverse_positive_definite(matrix: Any) -> Any:
    return _of_symmetric(matrix, _cholesky_inverse, lambda values: 1 / np.where(values == 0, np.inf, values))


def _rebuilt(matrix: np.ndarray, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """The three steps of `eigh`, but the last only for those eigenvectors that `function` does not set to 0."""
    lapack, workspace = scipy.linalg.lapack, 128 * len(matrix) + 8192
    reflectors, diagonal, off_diagonal, scales, _ = lapack.dsytrd(matrix.T, lower=True, lwork=workspace)
    values, vectors = scipy.linalg.eigh_tridiagonal(diagonal, off_diagonal, check_finite=False)
    values = function(values)
    vectors, values = vectors[:, values != 0], values[values != 0]
    if len(values) and len(matrix) > 1:
        vectors[1:] = lapack.dormqr("L", "N", reflectors[1:, :-1], scales, vectors[1:], workspace)[0]
    vectors *= np.sqrt(np.abs(values))
    positive, negative = vectors[:, values > 0], vectors[:, values < 0]
    return positive @ positive.T - negative @ negative.T


def map_eigenvalues(matrix: Any, function: Callable[[np.ndarray], np.ndarray]) -> Any:
    """A symmetric matrix with `function` applied to its eigenvalues. It must leave 0 as it is."""
    return _of_symmetric(matrix, lambda plain: _rebuilt(plain, function), function)


def map_singular_values(matrix: Any, function: Callable[[np.ndarray], np.ndarray]) -> Any:
    """A matrix with `function` applied to its singular values, the largest first. It may only make them smaller."""
    if matrix.shape[0] > matrix.shape[1] and not isinstance(matrix, Merged):
        return map_singular_values(matrix.T, function).T
    # The Gram matrix of the short side has the same left vectors, and is far quicker to decompose.
    squares, vectors = np.linalg.eigh(matrix @ matrix.T)
    values, vectors = np.sqrt(np.maximum(squares[::-1], 0)), vectors[:, ::-1]
    shares = function(values) / np.where(values == 0, np.inf, values)
    vectors = vectors[:, shares > 0]
    return (vectors * shares[shares > 0]) @ (vectors.T @ matrix)


def svd(matrix: Any) -> tuple[np.ndarray, np.ndarray, Any]:
    """`left`, `values` and `right` of a disease x microbe matrix, so that it is `left * values @ right.T`."""
    entries, (_, groups) = parts(matrix)
    left, values, right = np.linalg.svd(entries * _roots(groups), full_matrices=False)
    return left, values, wrapped((right / _roots(groups)).T, (groups, None))
