"""The kinds of experiment in the three method papers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import UserError
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.runner import evaluate
from mdalib.evidence.associations import Associations
from mdalib.methods import Method, registry
from mdalib.methods.registry import MethodLike


def grid(method: MethodLike, splits: Splits, metric: str = "global_auc", **values: Sequence[Any]) -> pd.Series:
    """A metric for every combination of parameter values. Its best is chosen on the test pairs: see `tune`.

    Parameters
    ----------
    method : str or Method
        A method, or its name from `mda.methods()`.
    splits : Splits
        Splits, from `mda.splits` or `mda.reference_task`.
    metric : str, default "global_auc"
        A column of `Evaluation.summary`, such as "ndcg20" or "global_auc".
    **values
        For each parameter, the values to try.

    Returns
    -------
    Series
        Indexed by the values.

    Examples
    --------
    >>> len(mda.reproduction.grid("KATZHMDA", mda.splits(mda.toy()), beta=[0.01, 0.1], length=[2, 3]))
    4
    """
    cells = pd.MultiIndex.from_product(list(values.values()), names=list(values))
    methods = {str(cell): registry.method(method, **dict(zip(values, cell, strict=True))) for cell in cells}
    scores = evaluate(methods, splits.data, splits).summary[metric]
    return scores.set_axis(cells if len(values) > 1 else cells.get_level_values(0))


def ablations() -> dict[str, Method]:
    """CWNMF-GLapRLS, and the four forms of it that its paper compares.

    Returns
    -------
    dict
        By their labels, to pass to `evaluate`.

    Examples
    --------
    >>> len(mda.reproduction.ablations())
    5
    """
    whole = registry.method("CWNMF-GLapRLS")
    return {
        whole.name: whole,
        "without functional similarity": whole.but(microbe_similarity="gip"),
        "without the weights": whole.but(zero_weight=1),
        "without GLapRLS": whole.but(smoothing=0),
        "without CWNMF": whole.but(rounds=0),
    }


def without_disease(data: Associations, disease: str) -> Associations:
    """The table with every record of one disease removed. The disease keeps its name and annotations.

    Parameters
    ----------
    data : Associations
        The table of associations.
    disease : str
        A name, synonym, abbreviation or MeSH identifier.

    Returns
    -------
    Associations
        A new table.

    Examples
    --------
    >>> mda.reproduction.without_disease(mda.toy(), "D1").n_pairs
    4
    """
    return data.subset(data.rows != data.diseases.get_loc(data.find_disease(disease)))


def case_studies(data: Associations, method: str) -> pd.DataFrame:
    """A paper's top lists beside ours. On a table without its diseases, ours for the best-studied one.

    Parameters
    ----------
    data : Associations
        The table of associations.
    method : str
        "NMFMDA", "ABHMDA" or "CWNMF-GLapRLS".

    Returns
    -------
    DataFrame
        A row for each place in each list.

    Examples
    --------
    >>> mda.reproduction.case_studies(mda.load("hmdad"), "CWNMF-GLapRLS")["paper"].iloc[0]
    'Firmicutes'
    """
    studies = storage.table("published_case_studies.csv")
    method, held = registry.method(method).name, studies["method"].unique()
    if method not in held:
        raise UserError(f"We hold the published lists of {', '.join(held)} only; for {method}, use mda.predict.")
    studies = studies[studies["method"] == method]
    if not studies["disease"].isin(data.diseases).all():
        studies = studies.assign(disease=data.best_studied, microbes="")
    fitted, parts = registry.method(method).fit(data), []
    for _, disease, length, as_new, microbes in studies.drop_duplicates(["disease", "as_new"]).to_numpy():
        prediction = registry.method(method).fit(without_disease(data, disease)) if as_new == "yes" else fitted
        ours, theirs = prediction.top(disease, int(length))["microbe"], pd.Series(microbes.split(";")).replace("", None)
        title = f"{disease} (as new)" if as_new == "yes" else disease
        part = pd.DataFrame({"disease": title, "ours": ours, "paper": theirs})
        part.insert(1, "place", np.arange(len(part)) + 1)
        part["paper_in_ours"] = part["paper"].isin(ours)
        part["ours_known"] = part["ours"].isin(data.microbes[data.known[data.diseases.get_loc(disease)]])
        parts.append(part.fillna({"paper": ""}))
    return pd.concat(parts, ignore_index=True)
