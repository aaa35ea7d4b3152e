"""An array with one row or column for each group of interchangeable microbes."""

import operator
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import numpy as np

from mdalib.algebra.groups import Groups

Axes = tuple[Groups | None, ...]


def _operator(function: Callable) -> Callable:
    def apply(self: "Merged", other: Any) -> Any:
        # An iterative method comes here millions of times, so the usual cases go first.
        if self.within is None:
            if type(other) is float:
                return Merged(function(self.values, other), self.axes)
            if type(other) is Merged and other.within is None and other.axes == self.axes:
                return Merged(function(self.values, other.values), self.axes)
        return each_entry(function, self, other)

    return apply


def _reflected(function: Callable) -> Callable:
    return _operator(lambda own, other: function(other, own))


class Merged:
    """The whole array's entries, each repeat held once. `axes` has the groups of each axis, or None for a plain one.

    A microbe x microbe matrix may say one thing of a microbe and itself, and another of two in one group, as the
    identity does. Then `within` has those two values for each group, and the diagonal of `values` has their mean over
    the group, which is all that a sum or a product needs.

    `np.asarray` gives the whole array. A NumPy function that is not in `FUNCTIONS` raises a TypeError.
    """

    __slots__ = ("axes", "values", "within")

    def __init__(self, values: np.ndarray, axes: Axes, within: np.ndarray | None = None) -> None:
        self.values, self.axes, self.within = values, axes, within

    __add__, __radd__, __iadd__ = _operator(operator.add), _operator(operator.add), _operator(operator.iadd)
    __sub__, __rsub__, __isub__ = _operator(operator.sub), _reflected(operator.sub), _operator(operator.isub)
    __mul__, __rmul__, __imul__ = _operator(operator.mul), _operator(operator.mul), _operator(operator.imul)
    __truediv__, __rtruediv__ = _operator(operator.truediv), _reflected(operator.truediv)
    __itruediv__, __pow__ = _operator(operator.itruediv), _operator(operator.pow)
    __and__, __or__ = _operator(operator.and_), _operator(operator.or_)
    __lt__, __le__, __eq__ = _operator(operator.lt), _operator(operator.le), _operator(operator.eq)
    __gt__, __ge__, __ne__ = _operator(operator.gt), _operator(operator.ge), _operator(operator.ne)

    def __neg__(self) -> "Merged":
        return each_entry(operator.neg, self)

    def __invert__(self) -> "Merged":
        return each_entry(operator.invert, self)

    def __matmul__(self, other: Any) -> Any:
        return _product(self, other)

    def __array_ufunc__(self, ufunc: np.ufunc, how: str, *operands: Any, **options: Any) -> Any:
        if how != "__call__" or options:
            return NotImplemented
        return _product(*operands) if ufunc is np.matmul else each_entry(ufunc, *operands)

    def __array_function__(self, function: Callable, _types: Any, arguments: tuple, options: dict) -> Any:
        return FUNCTIONS[function](*arguments, **options) if function in FUNCTIONS else NotImplemented

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        whole = self.values
        for axis, groups in enumerate(self.axes):
            if groups is not None:
                whole = whole.take(groups.index, axis)
        if self.within is not None and groups is not None:
            own, between = self.within[:, groups.index]
            np.copyto(whole, between, where=groups.index[:, None] == groups.index)
            np.fill_diagonal(whole, own)
        return whole.astype(dtype or whole.dtype, copy=False)

    @property
    def shape(self) -> tuple[int, ...]:
        lengths = zip(self.values.shape, self.axes, strict=True)
        return tuple(length if groups is None else len(groups.index) for length, groups in lengths)

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    def __len__(self) -> int:
        return self.shape[0]

    def __bool__(self) -> bool:
        raise ValueError("The truth of an array is ambiguous; use any() or all().")

    @property
    def T(self) -> "Merged":
        return Merged(self.values.T, self.axes[::-1], self.within)

    def __getitem__(self, key: tuple[slice, slice | None]) -> "Merged":
        """`vector[:, None]`, or a slice along a plain axis."""
        axes = (*self.axes, None) if key[1] is None else self.axes
        if any(groups is not None and part != slice(None) for groups, part in zip(axes, key, strict=True)):
            raise IndexError("A method that tells microbes apart by their position cannot have them merged.")
        return Merged(self.values[key], axes)

    def copy(self) -> "Merged":
        return each_entry(np.copy, self)

    def astype(self, kind: type) -> "Merged":
        return each_entry(lambda values: values.astype(kind), self)

    def diagonal(self) -> "Merged":
        return Merged(_within(self)[0].copy(), self.axes[:1])

    def sum(self, axis: int | None = None, keepdims: bool = False) -> Any:
        if axis is None:
            return self.sum(0).sum()
        values, groups = _summable(self).values, self.axes[axis]
        if groups is None:
            total = values.sum(axis)
        elif axis == 0:
            total = groups.counts @ values
        else:
            total = values @ groups.counts
        return self._reduced(total, axis, keepdims)

    def mean(self) -> float:
        return self.sum() / self.size

    def max(self, axis: int | None = None, keepdims: bool = False) -> Any:
        return self._extreme(np.maximum, axis, keepdims)

    def min(self, axis: int | None = None, keepdims: bool = False) -> Any:
        return self._extreme(np.minimum, axis, keepdims)

    def any(self, axis: int | None = None, keepdims: bool = False) -> Any:
        return self._extreme(np.logical_or, axis, keepdims)

    def all(self, axis: int | None = None, keepdims: bool = False) -> Any:
        return self._extreme(np.logical_and, axis, keepdims)

    def _extreme(self, ufunc: np.ufunc, axis: int | None, keepdims: bool) -> Any:
        """A reduction that repeats do not change."""
        found = ufunc.reduce(self.values, axis)
        if self.within is not None:
            found = ufunc(found, ufunc.reduce(self.within, None if axis is None else 0))
        return found if axis is None else self._reduced(found, axis, keepdims)

    def _reduced(self, values: np.ndarray, axis: int, keepdims: bool) -> Any:
        if len(self.axes) == 1:
            return values
        if not keepdims:
            return wrapped(values, (self.axes[1 - axis],))
        if axis == 0:
            return wrapped(values[None], (None, self.axes[1]))
        return wrapped(values[:, None], (self.axes[0], None))


def wrapped(values: np.ndarray, axes: Axes) -> Any:
    """A merged array, or a plain one if no axis has groups."""
    return values if axes.count(None) == len(axes) else Merged(values, axes)


def parts(array: Any) -> tuple[np.ndarray, Axes]:
    """The values and axes of a merged or a plain array."""
    return (array.values, array.axes) if type(array) is Merged else (array, (None,) * array.ndim)


def square(values: np.ndarray, groups: Any, own: Any, between: Any) -> Merged:
    """A microbe x microbe matrix that has `own` on its diagonal, and `between` for two microbes of one group."""
    within = np.empty((2, len(groups)), values.dtype)
    within[0] = own
    within[1] = np.where(groups.counts > 1, between, own)
    if values.dtype.kind == "f":
        np.fill_diagonal(values, (within[0] + (groups.counts - 1) * within[1]) / groups.counts)
    else:
        np.fill_diagonal(values, own)
    return Merged(values, (groups, groups), within)


def excess(matrix: Merged) -> np.ndarray:
    """How far each group's diagonal is above its other entries: the eigenvalue of the differences within the group."""
    own, between = _within(matrix)
    return own - between


def with_excess(means: np.ndarray, groups: Any, above: np.ndarray) -> Merged:
    """The matrix that has these means over each two groups, and this `excess`."""
    between = means.diagonal() - above / groups.counts
    return square(means, groups, between + above, between)


def _within(operand: Any) -> Any:
    """What an operand gives to the entries within each group of a microbe x microbe result."""
    if type(operand) is not Merged:
        return np.asarray(operand).item()
    if operand.within is not None:
        return operand.within.copy()
    is_square = len(operand.axes) == 2 and None not in operand.axes
    entries = operand.values.diagonal() if is_square else operand.values.ravel()
    return np.array([entries, entries])


def each_entry(function: Callable, *operands: Any) -> Any:
    """A function that treats each entry by itself, on merged or plain arrays that broadcast together."""
    values, rows, columns, has_within = [], None, None, False
    for operand in operands:
        if type(operand) is Merged:
            values.append(operand.values)
            columns = operand.axes[-1] if columns is None else columns
            rows = operand.axes[0] if rows is None and len(operand.axes) == 2 else rows
            has_within = has_within or operand.within is not None
        else:
            values.append(operand)
    if has_within:
        own, between = function(*map(_within, operands))  # first, since the function may work in place
        return square(function(*values), rows, own, between)
    result = function(*values)
    return wrapped(result, (rows, columns) if np.ndim(result) == 2 else (columns,))


def entrywise(function: Callable) -> Callable:
    """Mark a function that treats each entry by itself, so that a merged array is opened once for all its steps."""

    @wraps(function)
    def apply(*operands: Any, **options: Any) -> Any:
        return each_entry(partial(function, **options) if options else function, *operands)

    return apply


def _summable(array: Any) -> Any:
    """Booleans cannot hold the means that belong on the diagonal."""
    is_boolean = type(array) is Merged and array.within is not None and array.values.dtype.kind != "f"
    return array.astype(float) if is_boolean else array


def _product(left: Any, right: Any) -> Any:
    """The matrix product, in which each group counts as often as it has members."""
    left, right = _summable(left), _summable(right)
    (one, left_axes), (other, right_axes) = parts(left), parts(right)
    inner = left_axes[-1]
    if (inner is None) != (right_axes[0] is None):
        raise ValueError("Cannot multiply a merged axis with a plain one.")
    if inner is None:
        values = one @ other
    elif one.size <= other.size:
        values = (one * inner.counts) @ other
    else:
        values = one @ (other * (inner.as_column if other.ndim == 2 else inner.counts))
    axes = left_axes[:-1] + right_axes[1:]
    if inner is not None and left.within is not None and right.within is not None:
        return with_excess(values, inner, excess(left) * excess(right))
    return wrapped(values, axes)


def _fill_diagonal(matrix: Merged, value: Any) -> None:
    own = value.values if type(value) is Merged else value
    matrix.within = square(matrix.values, matrix.axes[0], own, _within(matrix)[1]).within


def _diag(vector: Merged) -> Merged:
    return square(np.diag(vector.values), vector.axes[0], vector.values, 0)


def _norm(matrix: Merged, axis: int | None = None, keepdims: bool = False) -> Any:
    return np.sqrt((matrix * matrix).sum(axis, keepdims))


FUNCTIONS: dict[Callable, Callable] = {
    **{function: entrywise(function) for function in (np.clip, np.nan_to_num, np.ones_like, np.where, np.zeros_like)},
    np.diag: _diag,
    np.fill_diagonal: _fill_diagonal,
    np.linalg.norm: _norm,
    np.outer: lambda one, other: one[:, None] * other,
}
