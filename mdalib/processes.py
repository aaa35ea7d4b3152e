"""Worker processes that stop quietly with the run that started them."""

import math
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

IDLE_SECONDS = 300  # after which joblib stops its workers
_last_start = -math.inf


def _serve(parent: int, path: list[str]) -> None:
    """Find modules as the parent does. Leave Ctrl-C to it, since it stops its workers; and stop if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    sys.path[:] = path
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _deaf() -> Iterator[None]:
    """A process that starts now inherits this, and so ignores Ctrl-C while it is still importing."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def are_running() -> bool:
    """Whether local workers are still there from a recent call, so that another costs no start."""
    return time.monotonic() - _last_start < IDLE_SECONDS


def in_parallel(calls: Iterable[tuple[Callable, tuple]], jobs: int, local: bool = True) -> Any:
    """The result of each function on its arguments, as it finishes. Closing the generator stops the workers."""
    global _last_start
    import joblib

    delayed = (joblib.delayed(function)(*arguments) for function, arguments in calls)
    options: dict[str, Any] = {"return_as": "generator_unordered", "batch_size": 1, "max_nbytes": None}
    if not local:
        return joblib.Parallel(jobs, **options)(delayed)
    _last_start = time.monotonic()
    with joblib.parallel_config(backend="loky", initializer=_serve, initargs=(os.getpid(), list(sys.path))), _deaf():
        return joblib.Parallel(jobs, **options)(delayed)
