"""The survey's Tables 2 and 3, and any evaluation beside the published AUCs."""

from typing import Any

import pandas as pd

from mdalib import storage
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.results import Evaluation
from mdalib.evaluation.runner import evaluate
from mdalib.evidence.associations import Associations
from mdalib.methods import Method, registry
from mdalib.similarity import coverage

AUCS = ["global_auc", "pooled_local_auc"]
MATCH = 0.005
# "GIP" in the table means each method's own adjusted GIP.
_SHARPENED = ("KATZHMDA", "LRLSHMDA", "NMFMDA")


def table3_method(name: str, column: str) -> Method:
    """The method behind one cell. The figures show that a Spearman column used it for the microbes too."""
    # Both of this cell's figures appear, to within 0.0005, without the logistic step.
    sharpened = name in _SHARPENED and (name, column) != ("LRLSHMDA", "mean(GIP, symptom)")
    diseases = column.lower().replace("gip", "logistic(gip)" if sharpened else "gip")
    microbes = "spearman" if "Spearman" in column else "gip"
    microbes = f"logistic({microbes}, c=10)" if name == "BRWMDA" else microbes
    return registry.method(name, disease_similarity=diseases, microbe_similarity=microbes)


def _cause(name: str, column: str) -> str:
    if name == "NMFMDA":
        return "its edge weights, start and stopping rule are not known, and ties among neighbours go by row order"
    if name == "NGRHMDA":
        return "the survey does not say how the method's two parts are scaled, and no reading that we tried fits"
    if name == "LRLSHMDA" and "Spearman" in column:
        return "inferred: Spearman's matrix is singular, so the figure depends on how a script inverts it"
    return "SNF's settings are known only for BRWMDA with GIP"


def published_aucs() -> pd.DataFrame:
    """A row for each published figure: its `method`, `metric`, value and `source`."""
    return storage.table("published_aucs.csv").astype({"published": float})


def comparable(data: Associations) -> bool:
    """Whether the published figures are of this table."""
    return data.shape == (39, 292) and data.n_pairs == 450 and "Asthma" in data.diseases


def table2(data: Associations) -> pd.DataFrame:
    """How many names each annotation covers; on HMDAD, beside the counts in the survey's Table 2.

    Parameters
    ----------
    data : Associations
        The table of associations.

    Returns
    -------
    DataFrame
        A row for each annotation.

    Examples
    --------
    >>> mda.reproduction.table2(mda.load("hmdad")).loc["gene", "survey"].item()
    37
    """
    published = pd.Series({"gene": 37, "hsdn": 22, "semantic": 33}, dtype="Int64")
    return coverage(data).assign(survey=published) if comparable(data) else coverage(data)


def table3(splits: Splits, **running: Any) -> pd.DataFrame:
    """The 60 figures of Table 3. Off HMDAD's leave-one-out there is nothing to compare, and only ours are given.

    Parameters
    ----------
    splits : Splits
        Splits, from `mda.splits` or `mda.reference_task`.
    **running
        Passed to `evaluate`, such as `jobs`.

    Returns
    -------
    DataFrame
        A row for each figure.

    Examples
    --------
    >>> len(mda.reproduction.table3(mda.splits(mda.toy(), "kfold", folds=2, repeats=1)))
    60
    """
    cells = storage.table("published_table3.csv").set_index(["method", "similarity"]).astype(float)
    methods = {f"{name} {column}": table3_method(name, column) for name, column in cells.index}
    ours = evaluate(methods, splits.data, splits, **running).summary[AUCS].set_axis(cells.index)
    table = ours.rename_axis(columns="metric").stack().rename("ours").to_frame()
    if comparable(splits.data) and splits.protocol == "loocv":
        table["published"] = cells.stack().to_numpy()
        table["difference"] = table["ours"] - table["published"]
        causes = pd.Series([_cause(name, column) for name, column, _ in table.index], table.index)
        table["likely_cause"] = causes.where(table["difference"].abs() > MATCH, "")
    return table


def beside_published(run: Evaluation) -> pd.DataFrame:
    """An evaluation's AUCs, with the published ones where they are of the same table and protocol.

    Parameters
    ----------
    run : Evaluation
        The result of `mda.evaluate`.

    Returns
    -------
    DataFrame
        A row for each method.

    Examples
    --------
    >>> mda.reproduction.beside_published(mda.evaluate("KATZHMDA", "hmdad"))["published_global_auc"].tolist()
    [0.8382]
    """
    table = run.summary[[*AUCS, "warm_local_auc", "ndcg20"]].copy()
    columns = {"loocv": {auc: auc for auc in AUCS}, "kfold": {"global_auc": "kfold_auc"}}.get(run.splits.protocol, {})
    published = published_aucs().groupby(["method", "metric"])["published"].first().unstack()
    for ours, theirs in columns.items() if comparable(run.splits.data) else ():
        table.insert(table.columns.get_loc(ours) + 1, f"published_{ours}", published[theirs])
    return table
