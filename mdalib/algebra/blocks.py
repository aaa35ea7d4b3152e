"""Merging, joining and cutting matrices: the steps that need a microbe's position."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mdalib.algebra.groups import Groups
from mdalib.algebra.merged import Merged, parts, square, wrapped


def merge_columns(matrix: np.ndarray, groups: Groups | None) -> Any:
    """A matrix with a column for each microbe, as numbers."""
    columns = matrix if groups is None else matrix.take(groups.first, axis=1)
    return wrapped(columns.astype(float), (None, groups))


def merge_square(matrix: np.ndarray, groups: Groups | None) -> Any:
    """A copy of a microbe x microbe matrix, which must treat the members of a group alike."""
    if groups is None:
        return matrix.copy()
    last = np.empty_like(groups.first)
    last[groups.index] = np.arange(len(matrix))
    values = matrix[np.ix_(groups.first, last)]
    return square(values, groups, matrix.diagonal()[groups.first], values.diagonal())


def row_groups(matrix: Any) -> Groups | None:
    return parts(matrix)[1][0]


def heterogeneous(diseases: np.ndarray, known: Any, microbes: Any) -> Any:
    """One symmetric matrix of diseases, then microbes."""
    pairs, (_, groups) = parts(known)
    values = np.block([[diseases, pairs], [pairs.T, parts(microbes)[0]]])
    if groups is None:
        return values
    nodes = groups.after(len(diseases))
    if microbes.within is None:
        return Merged(values, (nodes, nodes))
    own, between = (np.concatenate([diseases.diagonal(), row]) for row in microbes.within)
    return square(values, nodes, own, between)


def association_block(matrix: Any, known: Any) -> Any:
    """The part of a heterogeneous matrix that is shaped like `known`."""
    count = len(known)
    return wrapped(parts(matrix)[0][:count, count:], parts(known)[1])


def by_row(function: Callable[[np.ndarray], np.ndarray], matrix: Any) -> Any:
    """A function that treats each row by itself, on a matrix whose columns are not microbes."""
    values, axes = parts(matrix)
    return wrapped(function(values), axes)


def kth_largest(matrix: Any, k: int) -> Any:
    """Each row's `k`th largest entry, as a column."""
    if isinstance(matrix, Merged):
        groups: Any = matrix.axes[0]
        # More than k copies of a column cannot change the answer.
        copies = np.minimum(groups.counts, k + 1).astype(int)
        each, columns = np.arange(len(groups)), np.repeat(np.arange(len(groups)), copies)
        entries = matrix.values.take(columns, axis=1)
        if matrix.within is not None:
            own, between = matrix.within
            entries[columns, np.arange(len(columns))] = between[columns]
            entries[each, copies.cumsum() - 1] = own
    else:
        entries = matrix.copy()
    entries.partition(-k, axis=1)
    return wrapped(entries[:, [-k]], (row_groups(matrix), None))
