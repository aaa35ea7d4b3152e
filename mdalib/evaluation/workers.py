"""Fitting and judging folds: here, in local processes, or on a Dask cluster."""

import pickle
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Protocol

import numpy as np

from mdalib.errors import UserError
from mdalib.evaluation.fingerprint import own_modules
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.outcomes import COLUMNS, Outcome, judge
from mdalib.methods import Method


@cache
def _blas():  # type: ignore[no-untyped-def]
    import scipy.linalg  # noqa: F401 - SciPy has a BLAS of its own, and only those already loaded are found
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_thread() -> AbstractContextManager:
    """Small matrices are faster on one thread, and the result cannot then depend on how many there are."""
    return _blas().limit(limits=1)


class Job(Protocol):
    """Some fits of one method, which can be sent to a worker."""

    @property
    def label(self) -> str: ...
    @property
    def method(self) -> Method: ...
    def run(self) -> tuple[str, dict]: ...


@contextmanager
def counting(
    name: str, done: int, total: int, progress: bool | Callable[[int, int], None]
) -> Iterator[Callable[[int], None]]:
    """A function that counts finished fits, for a progress bar or for the caller's own function."""
    from tqdm.auto import tqdm

    def count(fits: int) -> None:
        nonlocal done
        done += fits
        bar.update(fits)
        if callable(progress):
            progress(done, total)

    style: dict[str, Any] = {} if progress is True else {"disable": True}
    with tqdm(desc=name, initial=done, total=total, unit="fit", delay=1, leave=False, smoothing=0, **style) as bar:
        yield count


@dataclass(frozen=True)
class Batch:
    """Some splits for one method."""

    label: str
    method: Method
    splits: Splits
    numbers: list[int]  # the place of each of those splits among all the protocol's
    as_published: bool

    def __getitem__(self, places: slice) -> "Batch":
        return replace(self, splits=replace(self.splits, parts=self.splits.parts[places]), numbers=self.numbers[places])

    def __len__(self) -> int:
        return len(self.numbers)

    def run(self) -> tuple[str, dict[int, Outcome]]:
        with one_thread():
            return self.label, dict(zip(self.numbers, self._outcomes(), strict=True))

    def _outcomes(self) -> Iterator[Outcome]:
        whole = self.method.network(self.splits.data, merge=False) if self.as_published else None
        for split in self.splits.parts:
            start, fold = time.perf_counter(), self.splits.fold(split)
            pairs = np.empty((0, len(COLUMNS)))
            if fold.test.any():
                network = self.method.network(fold.train, merge=whole is None)
                if whole and self.method.squares:  # the one place where test pairs can reach a method
                    network.diseases = whole.diseases[np.ix_(fold.diseases, fold.diseases)]
                    network.microbes = whole.microbes[np.ix_(fold.microbes, fold.microbes)]
                pairs = judge(self.method.run(network), fold, self.splits.protocol)
            yield Outcome(pairs, fold.unscored, time.perf_counter() - start)


def on_a_cluster() -> bool:
    """Whether the caller has chosen a joblib backend that reaches other machines."""
    import joblib

    return "Dask" in type(joblib.parallel.get_active_backend()[0]).__name__


def _connect(stack: ExitStack, scheduler: str) -> None:
    import joblib

    try:
        from distributed import Client
    except ImportError:
        raise UserError('A scheduler needs Dask; in the checkout, run: pip install ".[dask]"') from None
    try:
        stack.enter_context(Client(scheduler, timeout=10))
    except (OSError, ValueError):
        raise UserError(f"No Dask scheduler answers at {scheduler}; start one with: dask scheduler") from None
    stack.enter_context(joblib.parallel_config(backend="dask", wait_for_workers_timeout=600))


def _can_travel(method: Method, stack: ExitStack) -> bool:
    """Have a user's code sent as it is now, since a worker may hold an older import of it, or none."""
    import cloudpickle

    for module in own_modules(method):
        if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
    try:
        return bool(cloudpickle.dumps(method))
    except (TypeError, pickle.PicklingError):  # it holds a lock, a connection or the like
        return False


def spread(batches: Sequence[Job], jobs: int, scheduler: str | None) -> Generator[tuple[str, dict], None, None]:
    """Each batch's outcomes as it finishes. Closing the iterator stops the workers."""
    import joblib

    with ExitStack() as stack:
        foreign = {batch.label: batch.method for batch in batches if batch.method.runs_foreign_code}
        stay = {label for label, method in foreign.items() if not _can_travel(method, stack)}
        yield from (batch.run() for batch in batches if batch.label in stay)
        if scheduler:
            _connect(stack, scheduler)
        parallel = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)
        # Neither stopping early nor the routine renewal of a worker that has grown is news to the user.
        warnings.filterwarnings("ignore", r"\d+ tasks|A worker stopped", UserWarning, "joblib")
        sent = (joblib.delayed(type(batch).run)(batch) for batch in batches if batch.label not in stay)
        yield from stack.enter_context(closing(parallel(sent)))
