"""How well a disease's papers agree with one another."""

from contextlib import suppress

import numpy as np
import pandas as pd
import scipy

from mdalib.errors import UserError, choose
from mdalib.evidence.answers import OneRowAnswer
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.selection import Papers, Selection
from mdalib.evidence.votes import of_patients, paper_votes
from mdalib.names.ranks import RANKS
from mdalib.sources.catalogue import CURRENT, dataset

DRAWS = 999


def _pairs(up: np.ndarray, down: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of papers that report one taxon the same way, and all pairs that report one; summed over the taxa."""
    same = (up * (up - 1) + down * (down - 1)).sum(axis=-1) / 2
    return same, same + (up * down).sum(axis=-1)


def agreement(
    disease: str,
    site: str | None = None,
    rank: str = "genus",
    *,
    assay: str | None = None,
    since: int | None = None,
    until: int | None = None,
    min_cases: int | None = None,
    without: Papers = None,
    data: Associations | str = CURRENT,
    seed: int = 0,
) -> OneRowAnswer:
    """How often two papers on a disease give a taxon the same direction, against two papers on different diseases.

    `excess` is `agreement` less `between_diseases`. `p` is the share of random sets of as many papers, from all
    diseases under the same filters, that agree as well.

    Parameters
    ----------
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    site : str, optional
        A group of body sites, such as "gut"; a specimen, such as "stool"; or "all". By default it is the main site.
    rank : str, default "genus"
        A taxonomic rank, such as "genus".
    assay : str, optional
        Only studies by this assay, such as "16S" or "shotgun".
    since : int, optional
        Only papers from this year on.
    until : int, optional
        Only papers up to this year.
    min_cases : int, optional
        Only comparisons with at least this many patients.
    without : list of int or str, optional
        PubMed ids or DOIs of papers to leave out, such as your own, with all others on the same people.
    data : Associations or str, default "current"
        The table of associations, or its name.
    seed : int, default 0
        For the random choices, so that they can be repeated.

    Returns
    -------
    Series
        The agreement within the disease and between diseases, and its test. It has `.notes` too.

    Examples
    --------
    >>> found = mda.agreement("colorectal cancer", site="gut")
    """
    data, rank = dataset(data), choose("rank", rank, RANKS)
    selection = Selection(
        data, disease, site, assay=assay, since=since, until=until, min_cases=min_cases, without=without
    )
    choice, taxa, others = data.ask(disease), selection.literature.taxa, selection.votes_of_all_diseases()
    others = others[~others["disease"].isin(selection.related_to(choice))]
    votes = of_patients(pd.concat([paper_votes(selection.records, by_site=False), others]))
    at_rank = votes["microbe"].isin(taxa.index[taxa["rank"] == rank])
    votes = votes[at_rank & votes["study"].notna() & votes["direction"].isin([INCREASE, DECREASE])]
    # A paper on several diseases shares its controls, so it enters once: for this disease, or else for its first.
    votes = votes[votes["disease"] == votes.groupby("study")["disease"].transform("first")]

    paper, taxon = pd.factorize(votes["study"])[0], pd.factorize(votes["microbe"])[0]
    disease_of = votes.drop_duplicates("study")["disease"].to_numpy()
    own = disease_of == choice.name
    too_few = UserError(f"{choice.name} needs two papers that share a {rank}, and other diseases to compare with.")
    if own.sum() < 2 or own.all():
        raise too_few
    up, down = (
        scipy.sparse.csr_array(((votes["direction"] == way).to_numpy(float), (paper, taxon)))
        for way in (INCREASE, DECREASE)
    )

    def within(sets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return _pairs(sets @ up, sets @ down)

    same, shared = within(own)
    if not shared:
        raise too_few
    all_same, all_shared = within(np.ones(len(own)))
    each_same, each_shared = within(np.unique(disease_of)[:, None] == disease_of)
    between = (all_same - each_same.sum()) / max(all_shared - each_shared.sum(), 1)
    drawn_same, drawn_shared = within(np.random.default_rng(seed).permuted(np.tile(own, (DRAWS, 1)), axis=1))
    as_good = (drawn_same * shared >= same * drawn_shared)[drawn_shared > 0]
    found = {
        "papers": int(own.sum()),
        "pairs": int(shared),
        "agreement": same / shared,
        "between_diseases": between,
        "excess": same / shared - between,
        "p": (as_good.sum() + 1) / (len(as_good) + 1),
    }
    answer = OneRowAnswer(found, name=choice.name, dtype=object)
    answer.notes = selection.notes([in_words(answer)])
    return answer


def of_best_studied(data: Associations, site: str | None, n: int = 10, seed: int = 0) -> pd.DataFrame:
    """`agreement` for the `n` diseases with the most papers at a site, where they have enough."""
    papers, rows = Selection(data, site=site).records.groupby("disease")["study"].nunique(), []
    for disease in papers.nlargest(n).index:
        with suppress(UserError):
            rows.append(agreement(disease, site, data=data, seed=seed))
    return pd.DataFrame(rows).infer_objects().rename_axis("disease")


def in_words(found: pd.Series) -> str:
    return (
        f"Where two of its {found['papers']} papers report one taxon, {found['agreement']:.0%} agree on its direction, "
        f"against {found['between_diseases']:.0%} for papers on different diseases (p = {found['p']:.2g})."
    )
