"""The same methods on several tasks, and one method at several settings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mdalib.errors import UserError, choose
from mdalib.evaluation import latex, protocols
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.leaks import LEAKING
from mdalib.evaluation.results import PAPER_METRICS, Evaluation
from mdalib.evaluation.runner import Methods, evaluate, labelled
from mdalib.evaluation.tasks import REFERENCE, reference_task
from mdalib.evidence.associations import Associations
from mdalib.methods import registry
from mdalib.methods.registry import MethodLike
from mdalib.sources.catalogue import dataset

Task = Splits | Associations | str
STEPS = 7  # values of a parameter, across its declared range
_RUNNING = ("as_published", "jobs", "scheduler", "cache", "progress")


class Benchmark:
    """Several methods on several tasks, from `mda.benchmark`.

    Parameters
    ----------
    runs : dict
        An evaluation for each task.

    Examples
    --------
    >>> list(mda.benchmark(["Popularity"], ["hmdad kfold"]).runs)
    ['hmdad kfold']
    """

    def __init__(self, runs: dict[str, Evaluation]) -> None:
        self.runs = runs

    def results(self, metrics: Sequence[str] | str = PAPER_METRICS) -> pd.DataFrame:
        """`Evaluation.results`, for every task.

        Parameters
        ----------
        metrics : list of str or str, optional
            Columns of `summary`.

        Returns
        -------
        DataFrame
            In long form, to filter or to save.
        """
        parts = [run.results(metrics).assign(task=task) for task, run in self.runs.items()]
        return pd.concat(parts, ignore_index=True)

    @property
    def summary(self) -> pd.DataFrame:
        """`Evaluation.summary`, for every task."""
        return pd.concat({task: run.summary for task, run in self.runs.items()}, names=["task"])

    def table(self, metrics: Sequence[str] | str = PAPER_METRICS, digits: int = 3) -> pd.DataFrame:
        """A row for each method: its mean and standard deviation over repeats, for each task and metric.

        Parameters
        ----------
        metrics : list of str or str, optional
            Columns of `summary`.
        digits : int, default 3
            Decimal places.

        Returns
        -------
        DataFrame
            Its cells are text.
        """
        results = self.results(metrics)
        number = f"{{:.{digits}f}}".format
        spread = (" ± " + results["sd"].map(number)).where(results["sd"].notna(), "")
        marks = np.where(results["note"].str.startswith(LEAKING), " (leaking)", "")
        cells = results.assign(cell=results["mean"].map(number) + spread + marks)
        return cells.pivot_table("cell", "method", ["task", "metric"], "first", sort=False)

    def to_latex(
        self,
        metrics: Sequence[str] | str = PAPER_METRICS,
        digits: int = 3,
        intervals: bool = False,
        caption: str | None = None,
    ) -> str:
        """As `Evaluation.to_latex`, with a group of columns for each task.

        Parameters
        ----------
        metrics : list of str or str, optional
            Columns of `summary`.
        digits : int, default 3
            Decimal places.
        intervals : bool, default False
            Give the 95% intervals, and not the standard deviations over repeats.
        caption : str, optional
            Makes it a floating table with this caption.

        Returns
        -------
        str
            The LaTeX.
        """
        return latex.to_latex(self.results(metrics), digits, intervals, caption)

    def __repr__(self) -> str:
        return self.table().to_string()

    def _repr_html_(self) -> str:
        return f'<div class="mathjax_ignore tex2jax_ignore">{self.table().to_html()}</div>'


def _splits(task: Task, protocol: str | None, seed: int, options: dict[str, Any]) -> Splits:
    if isinstance(task, str) and task in REFERENCE:
        task = reference_task(task, seed)
    if isinstance(task, Splits):
        for given in [*options, *(["protocol"] if protocol else [])]:
            raise UserError(f"The splits of {task.data.name} are already made; give {given} to mda.splits instead.")
        return task
    data = dataset(task)
    return protocols.splits(data, protocol or protocols.most_realistic(data), seed, **options)


def _parted(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options for `evaluate`, and those for the protocol."""
    running = {name: value for name, value in options.items() if name in _RUNNING}
    return running, {name: value for name, value in options.items() if name not in running}


def benchmark(
    methods: Methods,
    tasks: Iterable[Task] | Mapping[str, Task] = tuple(REFERENCE),
    protocol: str | None = None,
    *,
    seed: int = 0,
    **options: Any,
) -> Benchmark:
    """Evaluate methods on several tasks, for one table. By default those are the four of the leaderboard.

    Parameters
    ----------
    methods : str or Method or list or dict
        Methods or their names; a dict gives them your own labels.
    tasks : list or dict, optional
        Reference tasks' names, splits or data; a dict gives them your own labels.
    protocol : str, optional
        How data are split: by default `studies` where the records allow it, and else `kfold`.
    seed : int, default 0
        For the random choices, so that they can be repeated.
    **options
        Passed to the protocol, or to `evaluate`.

    Returns
    -------
    Benchmark
        An evaluation for each task.

    Examples
    --------
    >>> results = mda.benchmark(["RP3", "Popularity"], ["hmdad kfold"])
    >>> len(results.table())
    2
    """
    chosen, (running, splitting) = labelled(methods), _parted(options)
    tasks = [tasks] if isinstance(tasks, Task) else tasks
    named = tasks.items() if isinstance(tasks, Mapping) else [(None, task) for task in tasks]
    every: dict[str, Splits] = {}
    for label, task in named:
        splits = _splits(task, protocol, seed, splitting)
        if (label := label or f"{splits.data.name} {splits.protocol}") in every:
            raise UserError(f"Two tasks would be called {label!r}; give a dict of labels and tasks.")
        every[label] = splits
    if not every:
        raise UserError("Name at least one task, such as 'hmdad'.")
    return Benchmark({label: evaluate(chosen, protocol=splits, **running) for label, splits in every.items()})


def sensitivity(
    method: MethodLike,
    parameter: str,
    task: Task,
    values: Iterable[Any] | None = None,
    metric: str = "ndcg20",
    protocol: str | None = None,
    *,
    seed: int = 0,
    **options: Any,
) -> pd.DataFrame:
    """A metric at each value of one parameter, with its paired difference from the method as given.

    The best row is chosen on the test pairs, so report `tune`'s figure and not that one.

    Parameters
    ----------
    method : str or Method
        A method, or its name from `mda.methods()`.
    parameter : str
        The parameter's name.
    task : Splits or Associations or str
        A reference task's name, splits, or data.
    values : list, optional
        By default they span the declared range. Give them for anything else, such as similarity recipes.
    metric : str, default "ndcg20"
        A column of `Evaluation.summary`, such as "ndcg20" or "global_auc".
    protocol : str, optional
        How data are split: by default `studies` where the records allow it, and else `kfold`.
    seed : int, default 0
        For the random choices, so that they can be repeated.
    **options
        Passed to the protocol, or to `evaluate`.

    Returns
    -------
    DataFrame
        A row for each value, for `plots.sensitivity`.

    Examples
    --------
    >>> mda.sensitivity("RP3", "discount", "hmdad kfold", [0.1, 0.5]).index.tolist()
    [0.1, 0.5]
    """
    method, (running, splitting) = registry.method(method), _parted(options)
    parameter = choose(f"parameter of {method.name}", parameter, method.__dataclass_fields__)
    given, allowed = getattr(method, parameter), method.ranges().get(parameter)
    if values is None and allowed is None:
        raise UserError(f"{parameter} has no declared range; give its values=.")
    if values is None:
        values = [allowed.at(share) for share in np.linspace(0, 1, STEPS)] if allowed else []
    tried = [*([values] if isinstance(values, str) else values), given]
    if not all(map(np.isscalar, tried)):
        raise UserError("The values must be numbers or recipes; to compare tables, give evaluate a method for each.")
    tried = list(dict.fromkeys(tried))
    tried = sorted(tried) if allowed else tried
    forms = {str(value): method.but(**{parameter: value}) for value in tried}
    run = evaluate(forms, protocol=_splits(task, protocol, seed, splitting), **running)
    table = run.leaderboard(metric, str(tried[tried.index(given)]), seed).loc[list(forms)]
    table = table.set_axis(pd.Index(tried, name=parameter)).assign(given=[value == given for value in tried])
    table.attrs = {"title": run.title(method.name), "log": bool(allowed and allowed.log)}
    return table
