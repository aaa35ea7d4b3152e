"""A verdict on each published figure."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import choose
from mdalib.evaluation import protocols
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.results import Evaluation
from mdalib.methods import Method, registry
from mdalib.reproduction.comparison import MATCH, published_aucs
from mdalib.reproduction.practices import LEAK, NONE, habits
from mdalib.sources.catalogue import load

VERDICTS = ("reproduced", "leak", "artefact", "unexplained", "unpublished")


def _ours(figures: pd.DataFrame, habit: str, splits: dict[str, Splits], running: dict[str, Any]) -> pd.Series:
    """Our value for each of these figures, under one habit."""
    values = pd.Series(np.nan, figures.index)
    for is_kfold, own in figures.groupby(figures["metric"] == "kfold_auc"):
        found = habits(own["method"].unique(), splits["kfold" if is_kfold else "loocv"], habit, **running)
        metric = own["metric"].replace("kfold_auc", "global_auc")
        values[own.index] = [
            found.loc[(method, habit), name] for method, name in zip(own["method"], metric, strict=True)
        ]
    return values


def verdicts(
    methods: Iterable[str] | str | None = None, repeats: int = 20, seed: int = 0, **running: Any
) -> pd.DataFrame:
    """A row for each figure published on HMDAD, with ours and a `verdict`. The first call takes a few minutes.

    Parameters
    ----------
    methods : list of str or str, optional
        Some published methods' names; by default all.
    repeats : int, default 20
        5-fold figures are means of this many.
    seed : int, default 0
        For the random choices, so that they can be repeated.
    **running
        Passed to `evaluate`, such as `jobs`.

    Returns
    -------
    DataFrame
        `ours` is always the fair figure of the method's defaults. The verdict is "reproduced" if that is within 0.005.
        It is "leak" or "artefact" if the figure appears `with_habit`, and otherwise "unexplained". A method with no
        figure is "unpublished". `inferred` marks a cause that no source states.

    Examples
    --------
    >>> set(mda.reproduction.verdicts("KATZHMDA")["verdict"])
    {'reproduced'}
    """
    methods = registry.published() if methods is None else methods
    names = [methods] if isinstance(methods, str) else methods
    names = list(dict.fromkeys(choose("published method", name, registry.published()) for name in names))
    table = pd.DataFrame({"method": names}).merge(published_aucs(), "left").merge(storage.table("readings.csv"), "left")
    table = table.fillna({"metric": "global_auc", "source": "", "habit": "", "note": ""})
    data = load("hmdad")
    splits = {"loocv": protocols.splits(data), "kfold": protocols.splits(data, "kfold", seed, repeats=repeats)}

    table["ours"], table["with_habit"] = _ours(table, NONE, splits, running), np.nan
    for habit, figures in table[table["habit"] != ""].groupby("habit"):
        table.loc[figures.index, "with_habit"] = _ours(figures, habit, splits, running)
    fair_match = ((table["ours"] - table["published"]).abs() <= MATCH) & (table["counts"] == "yes")
    habit_match = (table["with_habit"] - table["published"]).abs() <= MATCH
    cases = [fair_match, habit_match & (table["habit"] == LEAK), habit_match, table["published"].notna()]
    table["verdict"] = np.select(cases, VERDICTS[:-1], VERDICTS[-1])
    table["inferred"] = (table["inferred"] == "yes") & (fair_match | habit_match)
    table["tried"] = table["tried"].replace("", None).astype("Int64")
    columns = ["method", "metric", "published", "ours", "verdict", "habit", "with_habit", "inferred", "tried"]
    return table[[*columns, "source", "note"]]


def _recorded_verdict(method: Method) -> str:
    figures = published_aucs().query("method == @method.name and metric == 'global_auc'")
    if figures.empty:
        return "Verdict: unpublished. We found no figure to compare with."
    reading = storage.table("readings.csv").set_index("method").loc[method.name]
    published = f"Its published leave-one-out AUC on HMDAD is {figures['published'].iloc[0]:.3f}"
    if method.fidelity == "reproduced":
        proviso = ", with a setting that we inferred from it" if reading["inferred"] == "yes" else ""
        return f"Verdict: reproduced. {published}, and we reach it{proviso}."
    if reading["habit"] == LEAK:
        return f"Verdict: leak, we infer. {published}, which we reach only if the similarities see the hidden pairs."
    if reading["habit"]:
        return f"Verdict: artefact, we infer. {published}, which we reach only by ranking {reading['habit']}."
    if reading["counts"] == "no":
        return f"Verdict: unexplained. {published}. We come near one of its AUCs, but that alone may be chance."
    return f"Verdict: unexplained. {published}, and we had to guess details that its sources leave out."


def verdict_in_words(method: str, run: Evaluation) -> str:
    """The recorded verdict on a method's published figure, which `verdicts` recomputes, and its figures in a run.

    Parameters
    ----------
    method : str
        A published method's name.
    run : Evaluation
        An evaluation that has it.

    Returns
    -------
    str
        A few sentences.

    Examples
    --------
    >>> mda.reproduction.verdict_in_words("KATZHMDA", mda.evaluate("KATZHMDA", "hmdad"))[:20]
    'Verdict: reproduced.'
    """
    model = registry.method(choose("published method", method, registry.published()))
    ours = run.summary.loc[choose("method of this run", model.name, run.methods)]
    told = (
        f"{_recorded_verdict(model)} Here ({run.splits.protocol} on {run.splits.data.name}) its global AUC is "
        f"{ours['global_auc']:.3f}, and its warm local AUC {ours['warm_local_auc']:.3f}"
    )
    if "Popularity" in run.methods:
        told += f", against Popularity's {run.summary.loc['Popularity', 'warm_local_auc']:.3f}"
    return f"{told}."
