"""The field's habits of evaluation, each of which can move a figure. They belong to reproduction alone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import choose
from mdalib.evaluation import metrics, protocols
from mdalib.evaluation.folds import Fold, Split, Splits
from mdalib.evaluation.leaks import note_on, with_recipes
from mdalib.evaluation.runner import Methods, evaluate, labelled
from mdalib.evidence.associations import Associations

NONE = "none"
LEAK = "similarities from the whole matrix"
UNDEFINED_FIRST = "undefined scores first"
TIES_WON = "ties in the test pair's favour"
OTHERS_KEPT = "the other pairs kept in the ranking"
HABITS = (NONE, LEAK, UNDEFINED_FIRST, TIES_WON, OTHERS_KEPT)


class _OthersKept(Splits):
    """The same splits, in which the training pairs are candidates too."""

    def fold(self, split: Split) -> Fold:
        fold = super().fold(split)
        return replace(fold, candidates=fold.candidates | fold.train.known)

    @property
    def checksum(self) -> str:
        return storage.digest([super().checksum, OTHERS_KEPT])


def _emptied(splits: Splits) -> set[tuple[str, str]]:
    """Each split's name, with each of its test microbes that is left with no pair."""
    found = set()
    for split, fold in zip(splits.parts, splits, strict=True):
        empty = fold.test.any(axis=0) & ~fold.train.known.any(axis=0)
        found |= {(split.name, microbe) for microbe in fold.train.microbes[empty]}
    return found


def _aucs(pairs: pd.DataFrame, habit: str, splits: Splits) -> dict[str, float]:
    """The global and pooled local AUC of `Evaluation.pairs`, ranked as the habit would."""
    if habit == UNDEFINED_FIRST:
        # A walk that cannot reach a microbe divides 0 by 0. We score that 0; in a script, nothing compares above NaN.
        undefined = pd.MultiIndex.from_frame(pairs[["split", "microbe"]]).isin(_emptied(splits)) & (pairs["score"] == 0)
        pairs.loc[undefined, ["above", "tied", "local_above", "local_tied"]] = 0
    if habit == TIES_WON:
        pairs[["tied", "local_tied"]] = 0
    ranks = {name: column.to_numpy() for name, column in pairs.items()} | {"disease": np.zeros(len(pairs))}
    curve = metrics.roc(ranks, "pooled_local")
    return {
        "global_auc": metrics.values(ranks, "global_auc")[0].mean(),
        "pooled_local_auc": np.trapezoid(curve["tpr"], curve["fpr"]),
    }


def habits(
    methods: Methods, splits: Splits | Associations | str, only: Iterable[str] = HABITS, **running: Any
) -> pd.DataFrame:
    """Each method's AUCs under each habit. Only the habit "none" is a fair evaluation.

    Parameters
    ----------
    methods : str or Method or list or dict
        Methods or their names; a dict gives them your own labels.
    splits : Splits or Associations or str
        Splits; data in their place mean leave-one-out.
    only : list of str, optional
        Some of the habits, by name.
    **running
        Passed to `evaluate`, such as `jobs`.

    Returns
    -------
    DataFrame
        A row for each method and habit.

    Examples
    --------
    >>> len(mda.reproduction.habits("KATZHMDA", mda.toy()))
    5
    """
    methods, splits = labelled(methods), splits if isinstance(splits, Splits) else protocols.splits(splits)
    rows: dict[tuple[str, str], dict[str, float]] = {}
    for habit in (choose("habit", name, HABITS) for name in ([only] if isinstance(only, str) else only)):
        own = _OthersKept(splits.data, splits.protocol, splits.parts, splits.aside) if habit == OTHERS_KEPT else splits
        run = evaluate(methods, splits.data, own, as_published=habit == LEAK, **running)
        rows |= {(name, habit): _aucs(run.pairs(name), habit, splits) for name in run.methods}
    table = pd.DataFrame(rows).T.rename_axis(["method", "habit"])
    notes = {name: note_on(with_recipes(own, splits.data), splits.data, False) for name, own in methods.items()}
    if any(notes.values()):
        table["note"] = table.index.get_level_values("method").map(notes)
    return table.loc[table.index.unique("method")]
