"""A case study: a method's top candidates for a disease, looked up in evidence that it has not seen."""

import numpy as np
import pandas as pd

from mdalib import ties
from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.evidence.pooling import pooled
from mdalib.evidence.selection import Selection
from mdalib.methods import registry
from mdalib.methods.registry import MethodLike
from mdalib.names import asking, sites
from mdalib.names.asking import Choice
from mdalib.signatures.known import evidence
from mdalib.sources import simulated
from mdalib.sources.catalogue import dataset
from mdalib.sources.measured import cohorts_for


def _same_disease(choice: Choice, reference: Associations) -> Choice:
    """The disease in the reference, by its name or else its identifier. It may have no records there."""
    for typed in filter(None, (choice.name, choice.mesh_id)):
        try:
            return asking.disease_in(reference.disease_info["disease_id"], typed, reference.name)
        except UserError:
            continue
    return Choice(choice.name, choice.mesh_id, ())


def _looked_up(data: Associations, choice: Choice, reference: Associations) -> pd.DataFrame:
    """What the reference and the cohorts say of each of the data's microbes, leaving out the data's own papers."""
    info, own_papers = data.microbe_info, list(data.contrasts["study"].dropna().unique())
    taxa, theirs = info["lineage"].fillna(info.index.to_series()), _same_disease(choice, reference)
    cohorts = cohorts_for(reference)
    shared = sorted({*reference.contrasts["study"], *cohorts.papers()}.intersection(own_papers))
    selection = Selection(reference, theirs, sites.ALL, without=shared, cohorts=cohorts)
    papers = evidence(selection.records).reindex(taxa)
    # A record that names no paper may repeat one of the data's, so it confirms nothing.
    table = papers[["up", "down"]].fillna(0).astype(int).assign(studies=papers["studies"].fillna(""))

    last_year, records = data.fields(("year",))["year"].max(), selection.records.dropna(subset="study")
    if pd.notna(last_year):
        later = records[records["year"].astype(float) > last_year].groupby("microbe")["study"].nunique()
        table["later"] = later.reindex(taxa, fill_value=0)
    measured = pooled(selection.cohorts.effects).reindex(taxa)
    table["cohorts"], table["pooled"] = measured["cohorts"].fillna(0).astype(int), measured["pooled"]
    table["in_patients"] = measured["pooled_low"] * measured["pooled_high"] > 0
    table.insert(0, "confirmed", (table["studies"] != "") | table["in_patients"])
    return table.set_axis(info.index)


def _share_confirmed(scores: np.ndarray, confirmed: np.ndarray, n: int) -> float:
    """Of the top `n`, in expectation over the orders of ties."""
    return float(np.average(confirmed, weights=ties.chance_within(n, *ties.standing(scores, scores))))


def case_study(
    method: MethodLike,
    data: Associations | str,
    disease: str,
    n: int = 10,
    *,
    reference: Associations | str | None = None,
) -> pd.DataFrame:
    """A method's top `n` candidates for a disease, each looked up in papers and cohorts that `data` does not have.

    A microbe is `confirmed` by a paper in the reference, or if the pooled 95% interval of the disease's cohorts leaves
    out 0.

    Parameters
    ----------
    method : str or Method
        A method, or its name from `mda.methods()`.
    data : Associations or str
        The table of associations, or its name.
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    n : int, default 10
        How many to list.
    reference : Associations or str, optional
        Where to look them up; by default "combined".

    Returns
    -------
    DataFrame
        A row for each candidate. `studies` are PubMed ids, and `later` counts those after the data's last year.
        `popularity_confirmed` is the share that merely counting gets; `.attrs["told"]` sets the two side by side.

    Examples
    --------
    >>> len(mda.case_study("KATZHMDA", "hmdad", "Asthma", n=5))
    5
    """
    data, method = dataset(data), registry.method(method)
    reference = dataset(
        ("simulated" if simulated.is_simulated(data) else "combined") if reference is None else reference
    )
    choice = data.ask(disease, subtypes=False)
    prediction, found = method.fit(data), _looked_up(data, choice, reference)
    table = prediction.top(disease, n).join(found, on="microbe")

    candidates = ~data.known_for(choice)
    confirmed = found["confirmed"].to_numpy()[candidates]
    if not candidates.any():
        raise UserError(f"{data.name} already has every microbe for {choice.name}, so there is no candidate.")
    shares = {
        "confirmed": _share_confirmed(prediction.of(choice)[candidates], confirmed, n),
        "popularity": _share_confirmed(data.known.sum(axis=0)[candidates], confirmed, n),
        "chance": float(confirmed.mean()),
    }
    first = ["microbe", "score", *found.columns]
    table = table[[*first, *table.columns.drop(first)]].assign(popularity_confirmed=shares["popularity"])
    told = (
        f"{table['confirmed'].sum()} of {method.label}'s top {len(table)} for {choice.name} are confirmed by papers "
        f"in {reference.title} or by cohorts that {data.name} does not have. Popularity gets "
        f"{shares['popularity'] * len(table):.1f}, and a random list {shares['chance'] * len(table):.1f}."
    )
    if not np.isclose(shares["confirmed"], table["confirmed"].mean()):
        told += (
            f" The list is cut inside a tie; over all its orders, {shares['confirmed'] * len(table):.1f} are confirmed."
        )
    if data == reference:
        told += " The data are the reference, so no paper is left to confirm; try data.filter('year <= 2018')."
    elif not confirmed.any():
        told += " No candidate at all could be confirmed for this disease, so this says nothing of the method."
    table.attrs = shares | {"told": told}
    return table
