"""One call from a disease to its candidates, by any method."""

from mdalib.errors import UserError
from mdalib.evidence.answers import Answer
from mdalib.evidence.associations import Associations
from mdalib.evidence.selection import Selection
from mdalib.methods import registry
from mdalib.methods.prediction import ranked
from mdalib.methods.registry import MethodLike
from mdalib.names import causes, sites
from mdalib.scout.candidates import discover
from mdalib.scout.scout import Scout
from mdalib.sources.catalogue import CURRENT, dataset


def predict(
    disease: str,
    data: Associations | str = CURRENT,
    method: MethodLike = "Scout",
    n: int = 20,
    site: str | None = None,
    rank: str | None = None,
    *,
    by: str = "probability",
    restatements: bool = False,
) -> Answer:
    """The microbes most worth testing for a disease. What is known for it or for one of its subtypes is left out.

    Parameters
    ----------
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    data : Associations or str, default "current"
        The table of associations, or its name.
    method : str or Method, default "Scout"
        Any method but Scout is fitted on just that site or rank.
    n : int, default 20
        How many to list.
    site : str, optional
        A group of body sites, a specimen, or "all". For Scout it is by default the disease's main site.
    rank : str, optional
        A taxonomic rank, such as "genus".
    by : str, default "probability"
        Rank by the "probability" of a report, or by how surely the "forecast" expects a change in patients.
    restatements : bool, default False
        Keep the taxa that may only restate a known one at another rank.

    Returns
    -------
    Answer
        A row for each candidate, the best first.

    Examples
    --------
    >>> len(mda.predict("Asthma", "hmdad", n=5))
    5
    """
    data, method = dataset(data), registry.method(method)
    choice = data.ask(disease)  # before the fit, so that a typo costs no time
    if type(method) is Scout:
        return discover(data, **method.changes).microbes(disease, n, site, rank, by=by, restatements=restatements)
    if by != "probability":
        raise UserError(f"Only Scout can rank by {by!r}; leave out the method.")
    # These methods know nothing of sites, so they see the whole table unless a site is named.
    selection = Selection(data, disease, site or sites.ALL)
    view = data.at_site(site) if site else data
    view = view.at_rank(rank) if rank else view
    table = method.fit(view).top(choice.name, view.shape[1], subtypes=True).drop(columns="place")
    defining = causes.among(causes.of(choice.mesh_id), table["microbe"].map(view.microbe_info["lineage"]))
    table = ranked(table[~defining], n)[["microbe", "score", "diseases_known", "place", "disease"]]
    notes = [*selection.asked(), *selection.rests_on(), f"The scores are {method.label}'s, and are no probabilities."]
    return selection.answer(table, ["microbe", "score", "diseases_known", "place"], notes)
