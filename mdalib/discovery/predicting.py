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

    Scout ranks `by` the "probability" of a report or by its "forecast" for patients, and leaves out what only restates
    a known taxon unless `restatements` is set. Any other method is fitted on just that site or rank.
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
