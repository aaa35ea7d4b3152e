"""Splits out to CSV files, and scores made elsewhere back in."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd

from mdalib import storage, text
from mdalib.errors import UserError, unknown
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.outcomes import Outcome, judge
from mdalib.evaluation.results import Evaluation

_KEYS = ["split", "disease", "microbe"]


def export_splits(splits: Splits, folder: str | Path) -> Path:
    """Write `train.csv` (each split's records), `names.csv` (its rows and columns to score) and `test.csv`.

    Parameters
    ----------
    splits : Splits
        Splits, from `mda.splits` or `mda.reference_task`.
    folder : str or Path
        Where to write them.

    Returns
    -------
    Path
        The folder.

    Examples
    --------
    >>> folder = mda.export_splits(mda.splits(mda.toy()), "splits")
    >>> sorted(file.name for file in folder.iterdir())
    ['names.csv', 'test.csv', 'train.csv']
    """
    folder, tables = Path(folder), {"train": [], "names": [], "test": []}  # type: ignore[var-annotated]
    for split, fold in zip(splits.parts, splits, strict=True):
        diseases, microbes, (rows, columns) = fold.train.diseases, fold.train.microbes, fold.test.nonzero()
        sides = ["disease"] * len(diseases) + ["microbe"] * len(microbes)
        for name, table in {
            "train": fold.train.records,
            "names": pd.DataFrame({"side": sides, "name": [*diseases, *microbes]}),
            "test": pd.DataFrame({"disease": diseases[rows], "microbe": microbes[columns]}),
        }.items():
            table = splits.data.stamp(table.rename(columns={"split": "own_split"}))
            table.insert(0, "split", split.name)
            tables[name].append(table)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as together:  # none takes its place until all three are written
        for name, parts in tables.items():
            partial = together.enter_context(storage.replacing(folder / f"{name}.csv"))
            partial.write_text(text.to_csv(pd.concat(parts, ignore_index=True)), encoding="utf-8")
    return folder


def _table(scores: str | Path | pd.DataFrame) -> pd.DataFrame:
    if not isinstance(scores, pd.DataFrame):
        if not Path(scores).is_file():
            raise UserError(f"There is no file {scores}.")
        scores = pd.read_csv(scores, dtype=str, keep_default_na=False, encoding="utf-8-sig")
    table = scores.rename(columns=lambda column: text.fold(str(column)))
    for column in (*_KEYS, "score"):
        if column not in table:
            raise UserError(f"The scores have no column {column!r}; they need split, disease, microbe and score.")
    names = {key: table[key].map({name: text.tidy(str(name)) for name in table[key].unique()}) for key in _KEYS}
    table = table.assign(**names, score=pd.to_numeric(table["score"], errors="coerce"))
    if (twice := table.duplicated(_KEYS)).any():
        raise UserError(f"The scores have {', '.join(table[twice].iloc[0][_KEYS])} twice; keep one.")
    return table


def judge_scores(splits: Splits, scores: str | Path | pd.DataFrame, name: str = "imported") -> Evaluation:
    """Judge scores made elsewhere: a table of `split`, `disease`, `microbe` and `score` for every unknown pair.

    Parameters
    ----------
    splits : Splits
        The splits that were exported.
    scores : str or Path or DataFrame
        The table, or its CSV file.
    name : str, default "imported"
        The label of its row.

    Returns
    -------
    Evaluation
        As from `evaluate`.

    Examples
    --------
    >>> splits = mda.splits(mda.toy())
    >>> names = [part.name for part in splits.parts]
    >>> every = pd.MultiIndex.from_product([names, splits.data.diseases, splits.data.microbes])
    >>> scores = every.to_frame(name=["split", "disease", "microbe"], index=False).assign(score=1)
    >>> mda.judge_scores(splits, scores).summary["global_auc"].tolist()  # all tie
    [0.5]
    """
    by_split, outcomes = dict(iter(_table(scores).groupby("split"))), []
    for split, fold in zip(splits.parts, splits, strict=True):
        if split.name not in by_split:
            raise UserError(f"The scores lack a split. {unknown('split', split.name, by_split)}")
        given = by_split[split.name].pivot(index="disease", columns="microbe", values="score")
        matrix = given.reindex(index=fold.train.diseases, columns=fold.train.microbes).to_numpy(float)
        for row, column in np.argwhere((fold.test | fold.candidates) & ~np.isfinite(matrix))[:1]:
            pair = f"{fold.train.diseases[row]!r} and {fold.train.microbes[column]!r}"
            raise UserError(f"{split.name} has no finite score for {pair}; every unknown pair needs one.")
        outcomes.append(Outcome(judge(matrix, fold, splits.protocol), fold.unscored, np.nan))
    return Evaluation(splits, {name: outcomes})
