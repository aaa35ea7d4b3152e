"""`evaluate`: every method on every split, with each distinct fit done once."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from mdalib import processes
from mdalib.algebra.groups import Groups
from mdalib.errors import UserError, choose, whole_number
from mdalib.evaluation import leaks, protocols, workers
from mdalib.evaluation.cache import FoldCache
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.outcomes import COLUMNS, Outcome
from mdalib.evaluation.patients import runner as patients
from mdalib.evaluation.patients.folds import CohortSplits, cohort_splits
from mdalib.evaluation.results import Evaluation
from mdalib.evaluation.workers import Batch
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import Cohorts
from mdalib.methods import Method, registry
from mdalib.methods.registry import MethodLike
from mdalib.sources import measured
from mdalib.sources.catalogue import dataset
from mdalib.threads import SMALL

Methods = MethodLike | Iterable[MethodLike] | Mapping[str, MethodLike]
BATCH_SECONDS = 0.5  # about the most work that an interruption loses
WORTH_SENDING = 0.04  # the least seconds of work for workers that are running already


def labelled(methods: Methods) -> dict[str, Method]:
    """Methods under their names; those that share a name show the parameters that they change."""
    if isinstance(methods, Mapping):
        return {label: registry.method(method) for label, method in methods.items()}
    made = [registry.method(m) for m in ([methods] if isinstance(methods, str | Method | type) else methods)]
    if not made:
        raise UserError("Name at least one method, such as 'KATZHMDA'.")
    names, found = Counter(method.name for method in made), {}
    for number, method in enumerate(made, 1):
        label = method.name if names[method.name] == 1 else method.label
        found[f"{label} #{number}" if label in found else label] = method
    return found


def _stand_ins(splits: Splits, method: Method, groups: Groups | None) -> list[int]:
    """For each split, the first that gives the same outcome.

    Leaving out a disease's pair with either of two interchangeable microbes is the same fold.
    """
    if splits.protocol != "loocv" or groups is None or "chance" in method.traits:
        return list(range(len(splits)))
    data, records = splits.data, [split.held[0] for split in splits.parts]
    keys = data.rows[records] * len(groups) + groups.index[data.columns[records]]
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    return first[same].tolist()


class _Work:
    """One method's progress through the splits."""

    def __init__(self, label: str, method: Method, splits: Splits, as_published: bool, cache: bool) -> None:
        whole = method.network(splits.data, merge=True)  # this refuses a table that is too large
        self.splits, self.stand_ins = splits, _stand_ins(splits, method, whole.groups)
        needed = sorted(set(self.stand_ins))
        self.total, self.cache = len(needed), FoldCache(method, splits, as_published, cache)
        self.done = self.cache.load(needed)
        numbers = [number for number in needed if number not in self.done]
        left = replace(splits, parts=[splits.parts[number] for number in numbers])
        self.pending = Batch(label, method, left, numbers, as_published)

    def outcomes(self) -> list[Outcome]:
        """An outcome for every split, those of stand-ins copied."""
        every = []
        for number, stand_in in enumerate(self.stand_ins):
            outcome = self.done[stand_in]
            if stand_in != number:
                outcome = Outcome(outcome.pairs.copy(), 0, 0.0)
                outcome.pairs[:, COLUMNS.index("microbe")] = self.splits.data.columns[self.splits.parts[number].held[0]]
            every.append(outcome)
        return every


def _interleaved(timed: list[tuple[Batch, float]], seconds: float) -> list[Batch]:
    """Each method's fits in batches that take about this long.

    The methods advance together, so that the first estimate of the time left holds for the whole run.
    """
    queue = []
    for batch, each in timed:
        fits = max(1, math.ceil(seconds / each))
        queue += [(start / len(batch), batch[start : start + fits]) for start in range(0, len(batch), fits)]
    return [batch for _, batch in sorted(queue, key=lambda item: item[0])]


def _finished(
    pending: list[Batch], jobs: int, scheduler: str | None
) -> Generator[tuple[str, dict[int, Outcome]], None, None]:
    """Outcomes as they come: quick work is done here, and the rest in batches of about equal time."""
    timed, cores = [], workers.count(jobs)
    for batch in pending:
        seconds = BATCH_SECONDS  # for each fit
        if batch.splits.data.known.size <= SMALL:  # quick enough to time before planning
            label, outcomes = batch[:2].run()  # two, since the first may have annotations to load
            yield label, outcomes
            batch, seconds = batch[2:], min(outcome.seconds for outcome in outcomes.values())
        timed.append((batch, seconds))
    expected = sum(seconds * len(batch) for batch, seconds in timed)
    batches = _interleaved(timed, min(BATCH_SECONDS, expected / cores))
    # A user's quick method stays here, where its prints and its errors are easiest to follow.
    is_ours = not any(batch.method.runs_foreign_code for batch in pending)
    worth_workers = WORTH_SENDING if is_ours and processes.are_running() else 2 * BATCH_SECONDS
    if batches and (scheduler or workers.on_a_cluster()):
        yield from workers.spread(batches, -1, scheduler)
    elif cores > 1 and len(batches) > 1 and expected > worth_workers:
        yield from workers.spread(batches, jobs, None)
    else:
        yield from map(Batch.run, batches)


def _cohort_splits(
    data: Associations | str | None,
    assay: str = "shotgun",
    only: list[str] | None = None,
    cohorts: Cohorts | None = None,
    **unknown: Any,
) -> CohortSplits:
    for option in unknown:
        raise UserError(f"cohorts has no option {option!r}; it takes assay, only and cohorts.")
    data = dataset("combined" if data is None else data)
    cohorts = measured.cohorts(data) if cohorts is None else measured.cohorts_for(data, cohorts)
    return cohort_splits(data, cohorts, assay, only)


def evaluate(
    methods: Methods,
    data: Associations | str | None = None,
    protocol: str | Splits = "loocv",
    *,
    seed: int = 0,
    as_published: bool = False,
    jobs: int = -1,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool | Callable[[int, int], None] = True,
    **options: Any,
) -> Any:
    """Fit each method on each split's training records, and rank the held-out pairs.

    Parameters
    ----------
    methods : str or Method or list or dict
        Methods or their names; a dict gives them your own labels.
    data : Associations or str, optional
        The table, or its name. Splits bring their own, and "cohorts" takes "combined".
    protocol : str or Splits, default "loocv"
        "loocv", "kfold", "studies", "time", "new-disease", "new-microbe", "transfer", or splits. "cohorts" judges the
        methods against what was measured in patients.
    seed : int, default 0
        For the random choices, so that they can be repeated.
    as_published : bool, default False
        Compute the similarities from the whole matrix, which leaks.
    jobs : int, default -1
        Worker processes; -1 is one for each core.
    scheduler : str, optional
        The address of a Dask scheduler.
    cache : bool, default True
        Keep finished folds, and take those that are kept.
    progress : bool or callable, default True
        Whether to show a bar; or a function of the fits done and due, whose exception stops the run.
    **options
        For the protocol: `folds`, `repeats`, `year` or `target`. For "cohorts": `assay` ("shotgun", "16S" or "own"),
        `only` (some cohorts' names) and `cohorts`.

    Returns
    -------
    Evaluation
        `.summary` has a row for each method. With "cohorts" it is a `CohortEvaluation`.

    Examples
    --------
    >>> run = mda.evaluate(["KATZHMDA", "Popularity"], "hmdad")
    >>> print(run.summary["global_auc"]["KATZHMDA"].round(4))  # as published
    0.8382
    """
    jobs = jobs if jobs == -1 else whole_number("jobs", jobs, 1)
    chosen = labelled(methods)
    if isinstance(protocol, str) and choose("protocol", protocol, [*protocols.PROTOCOLS, "cohorts"]) == "cohorts":
        if as_published:
            raise UserError("The cohorts protocol has no published form; leave out as_published.")
        held_out = _cohort_splits(data, **options)
        chosen = {label: leaks.with_recipes(method, held_out.data) for label, method in chosen.items()}
        return patients.run(chosen, held_out, jobs, scheduler, cache, progress)
    if data is None and not isinstance(protocol, Splits):
        raise UserError("Name the data, such as 'hmdad'; only protocol='cohorts' needs none.")
    data = protocol.data if data is None else data  # type: ignore[union-attr]
    splits = protocol if isinstance(protocol, Splits) else protocols.splits(data, protocol, seed, **options)
    if splits is protocol and options:
        raise UserError(f"These splits are already made; give {next(iter(options))} to mda.splits.")
    if splits is protocol and splits.protocol != "transfer" and dataset(data) != splits.data:
        raise UserError(f"These splits are of another table, {splits.data.name}; pass splits.data as the data.")
    chosen = {label: leaks.with_recipes(method, splits.data) for label, method in chosen.items()}
    notes = {label: leaks.note_on(method, splits.data, as_published) for label, method in chosen.items()}
    for label, note in notes.items():
        if note.startswith(leaks.LEAKING) and not as_published and progress:
            logging.getLogger("mdalib").warning(
                "%s is %s. Make it from each fold's network instead, or give a recipe.", label, note
            )
    work = {label: _Work(label, method, splits, as_published, cache) for label, method in chosen.items()}
    done, total = sum(len(own.done) for own in work.values()), sum(own.total for own in work.values())
    with (
        workers.counting(splits.protocol, done, total, progress) as count,
        closing(_finished([own.pending for own in work.values() if own.pending], jobs, scheduler)) as finished,
    ):
        for label, outcomes in finished:
            work[label].done |= outcomes
            work[label].cache.save(outcomes)
            count(len(outcomes))
    return Evaluation(splits, {label: own.outcomes() for label, own in work.items()}, as_published, notes)
