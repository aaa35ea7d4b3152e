"""One call from a disease to its candidates, by any method."""

import logging

import pandas as pd

from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.methods import registry
from mdalib.methods.registry import MethodLike
from mdalib.scout.candidates import discover
from mdalib.scout.scout import Scout
from mdalib.sources.catalogue import dataset


def predict(
    disease: str,
    data: Associations | str = "combined",
    method: MethodLike = "Scout",
    n: int = 20,
    site: str | None = None,
    rank: str | None = None,
    *,
    by: str = "probability",
    restatements: bool = False,
) -> pd.DataFrame:
    """The microbes most worth testing for a disease. What is known for it or for one of its subtypes is left out.

    Parameters
    ----------
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    data : Associations or str, default "combined"
        The table of associations, or its name.
    method : str or Method, default "Scout"
        Any method but Scout is fitted on just that site or rank.
    n : int, default 20
        How many to list.
    site : str, optional
        A group of body sites, such as "gut" or "mouth".
    rank : str, optional
        A taxonomic rank, such as "genus".
    by : str, default "probability"
        Rank by the "probability" of a report, or by how surely the "forecast" expects a change in patients.
    restatements : bool, default False
        Keep the taxa that may only restate a known one at another rank.

    Returns
    -------
    DataFrame
        A row for each candidate, the best first.

    Examples
    --------
    >>> len(mda.predict("Asthma", "hmdad", n=5))
    5
    """
    data, method = dataset(data), registry.method(method)
    choice = data.ask(disease)  # before the fit, so that a typo costs no time
    logging.getLogger("mdalib").info("Candidates for %s", choice.told(disease))
    if type(method) is Scout:
        return discover(data, **method.changes).microbes(disease, n, site, rank, by=by, restatements=restatements)
    if by != "probability":
        raise UserError(f"Only Scout can rank by {by!r}; leave out the method.")
    data = data.at_site(site) if site else data
    return method.fit(data.at_rank(rank) if rank else data).top(choice.name, n, subtypes=True)
