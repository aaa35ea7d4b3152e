"""Keeping linear algebra on one thread."""

from contextlib import AbstractContextManager
from functools import cache

SMALL = 100_000  # cells: a table up to this size is fitted in well under a second


@cache
def _blas():  # type: ignore[no-untyped-def]
    import scipy.linalg  # noqa: F401 - SciPy has a BLAS of its own, and only those already loaded are found
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_thread() -> AbstractContextManager:
    """Small matrices are faster on one thread, and the result cannot then depend on how many there are."""
    return _blas().limit(limits=1)
