"""Fitting and judging folds: here, in local processes, or on a Dask cluster."""

import logging
import pickle
import sys
import sysconfig
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from mdalib import integrity, processes, storage
from mdalib.errors import UserError
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.outcomes import COLUMNS, Outcome, judge
from mdalib.methods import Method
from mdalib.threads import one_thread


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
        whole = self.method.network(self.splits.data) if self.as_published else None
        for split in self.splits.parts:
            start, fold = time.perf_counter(), self.splits.fold(split)
            pairs = np.empty((0, len(COLUMNS)))
            if fold.test.any():
                network = self.method.network(fold.train, merge=whole is None)
                if whole and self.method.uses_similarities:  # the one place where test pairs can reach a method
                    network.diseases = whole.diseases[np.ix_(fold.diseases, fold.diseases)]
                    network.microbes = whole.microbes[np.ix_(fold.microbes, fold.microbes)]
                pairs = judge(self.method.run(network), fold, self.splits.protocol)
            yield Outcome(pairs, fold.unscored, time.perf_counter() - start)


def count(jobs: int) -> int:
    """How many local workers `jobs` means."""
    import joblib

    return joblib.cpu_count() if jobs == -1 else jobs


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


def _is_own(module: ModuleType) -> bool:
    """Whether a module is the user's own source: neither Python's, ours, nor installed, for all or with --user."""
    file = Path(vars(module).get("__file__") or "")
    installed = {"site-packages", "dist-packages"}.intersection(file.parts)
    ours = file.is_relative_to(storage.PACKAGE) or file.is_relative_to(sysconfig.get_path("stdlib"))
    return file.suffix == ".py" and not installed and not ours


def _send_as_it_is_now(stack: ExitStack) -> None:
    """Have a user's modules sent by value, since a worker may hold an older import of them, or none."""
    import cloudpickle

    for name, module in list(sys.modules.items()):
        listed = name in cloudpickle.list_registry_pickle_by_value()
        if type(module) is ModuleType and module.__name__ == name != "__main__" and not listed and _is_own(module):
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)


def _can_travel(method: Method) -> bool:
    import cloudpickle

    try:
        return bool(cloudpickle.dumps(method))
    except (TypeError, pickle.PicklingError) as error:  # it holds a lock, a connection or the like
        logging.getLogger("mdalib").warning("%s runs in this process, as it cannot be sent: %s", method.name, error)
        return False


def _run_if_same(number: int, job: bytes, code: str | None) -> tuple[int, tuple[str, dict] | None]:
    """A local worker that imported the library after its files were edited hands the job back."""
    return number, pickle.loads(job).run() if code in (None, storage.CODE) else None


def spread(batches: Sequence[Job], jobs: int, scheduler: str | None) -> Generator[tuple[str, dict], None, None]:
    """Each batch's outcomes as it finishes. Closing the iterator stops the workers."""
    import cloudpickle

    if not integrity.is_intact():  # a worker would run the library as it is in its files
        yield from (batch.run() for batch in batches)
        return
    with ExitStack() as stack:
        foreign = {batch.label: batch.method for batch in batches if batch.method.runs_foreign_code}
        if foreign:
            _send_as_it_is_now(stack)
        stay = {label for label, method in foreign.items() if not _can_travel(method)}
        yield from (batch.run() for batch in batches if batch.label in stay)
        if scheduler:
            _connect(stack, scheduler)
        # Neither stopping early nor the routine renewal of a worker that has grown is news to the user.
        warnings.filterwarnings("ignore", r"\d+ tasks|A worker stopped", UserWarning, "joblib")
        local = not on_a_cluster()
        code = storage.CODE if local else None
        # Pickled here, since joblib may have a cloudpickle of its own, which knows nothing of the user's modules.
        sent = (number for number, batch in enumerate(batches) if batch.label not in stay)
        calls = ((_run_if_same, (number, cloudpickle.dumps(batches[number]), code)) for number in sent)
        for number, done in stack.enter_context(closing(processes.in_parallel(calls, jobs, local))):
            yield done or batches[number].run()
