"""What the records say for or against a pair, as numbers for Scout to weigh.

The first feature is a microbe's share of all mentions. The others are lifts on it, so that weights learnt on a
part of the records hold for the whole.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from mdalib.evidence.associations import Associations
from mdalib.names import sites
from mdalib.names.ranks import RANKS
from mdalib.scout.lineages import family_ties
from mdalib.scout.mentions import Mentions
from mdalib.similarity.annotated import related_diseases
from mdalib.similarity.graph import Matrix, divide, normalise_rows, unit_rows
from mdalib.sources import healthy

# Each reason that an explanation can give, and the features behind it.
REASONS = {
    "often reported": ("mentions", "diseases", "short lists", "with descendants"),
    "recent reports": ("recency",),
    "body site": ("site",),
    "common in healthy people": ("healthy",),
    "similar microbiomes": ("similar diseases", "similar lists"),
    "related diseases": ("mesh", "symptoms"),
    "related taxa": ("parent", "descendants", "siblings", "rank"),
}
NAMES = tuple(name for names in REASONS.values() for name in names)
# How much evidence it takes to move a disease's sites from its relatives', and a site's rates from the overall ones.
SITE_PRIOR_STUDIES, RATE_PRIOR_MENTIONS = 1.5, 150
SHORT_LIST = 5  # microbes added to each list's length, so that a list of one does not outweigh all others
RECENCY = 1.5  # the newest list counts exp(1.5), or 4.5, times the oldest
# Healthy people were sampled at four sites. The airway and the stomach are seeded from the mouth.
HEALTHY_STAND_INS = {"airway": "mouth", "stomach": "mouth"}
LEAST_PREVALENCE = 0.1  # added to each, since 16S and PCR find much that healthy people's metagenomes lack


@dataclass(frozen=True)
class Queries:
    """Diseases to score, a row each: diseases of the data, or new ones."""

    counts: Matrix  # mentions of each microbe
    sites: Matrix  # the chance that the next study samples each group of sites
    studies: Matrix
    mesh: Matrix  # similarity to each disease of the data
    symptoms: Matrix
    others: Matrix  # False at its own row of the data


def _lift(seen: Matrix, usual: Matrix, prior: float) -> Matrix:
    """How far `seen` is above `usual`, on a log scale, drawn to 0 where both are small."""
    return np.log((seen + prior) / (usual + prior))


def _healthy_by_site(data: Associations) -> Matrix:
    """Sites x microbes: the prevalence in healthy adults. A site that was not sampled takes the highest of any."""
    found = healthy.prevalences(data.microbe_info["lineage"])
    anywhere = found.max(axis=1)
    return np.array([found.get(HEALTHY_STAND_INS.get(site, site), anywhere) for site in sites.patterns()])


class Evidence:
    """Summaries of one table's records, from which the features of any disease follow.

    A reason that is left out with `without` reaches no feature: with no body sites, all are taken as one.
    """

    def __init__(self, data: Associations, without: Collection[str] = ()) -> None:
        self.data, self.without = data, without
        self.mentions = mentions = Mentions(data, by_site="body site" not in without)
        self.healthy = _healthy_by_site(data)
        self.ids = data.disease_ids
        self.floor = 0.5 / max(mentions.lengths.sum(), 1)  # half a mention, so that no logarithm meets 0
        evenly = np.ones(len(mentions.lengths))
        by_shortness = 1 / (mentions.lengths + SHORT_LIST)
        by_recency = np.exp(RECENCY * mentions.time)
        weights = np.array([evenly, by_shortness, by_recency])
        self.rate, self.short, self.recent = normalise_rows(weights @ mentions.lists)
        self.degrees = data.known.sum(axis=0)
        self.site_mentions = mentions.sites.T @ mentions.lists
        self.site_rates = normalise_rows(self.site_mentions + RATE_PRIOR_MENTIONS * self.rate)

        self.sites = self.likely_sites(mentions.disease_sites, self._related(np.arange(data.shape[0]))[0])
        self.expected = mentions.counts.sum(axis=1)[:, None] * self.rates_at(self.sites)
        self.residuals = self._pearson_residuals(mentions.counts.toarray(), self.expected)

        self.parents, self.ancestors, self.groups = family_ties(tuple(data.microbe_info["lineage"].fillna("").tolist()))
        ranks = data.microbe_info["rank"].to_numpy(object, na_value="")
        self.ranks = np.column_stack([ranks == "species", ranks == "genus", np.isin(ranks, RANKS[:5])]).astype(float)

    @staticmethod
    def _pearson_residuals(counts: Matrix, expected: Matrix) -> Matrix:
        """Each disease's, scaled to length 1. The half keeps a mention that was hardly expected from deciding all."""
        return unit_rows((counts - expected) / np.sqrt(expected + 0.5))

    def _related(self, places: np.ndarray) -> list[Matrix]:
        others = places[:, None] != np.arange(len(self.ids))
        return [*(similarity[places] * others for similarity in self._similarities(self.ids)), others]

    def _similarities(self, ids: tuple[str | None, ...]) -> list[Matrix]:
        """Of these diseases, by MeSH and by symptoms."""
        if "related diseases" in self.without:
            return [np.zeros((len(ids), len(ids)))] * 2
        return [np.nan_to_num(similarity) for similarity in related_diseases(ids)]

    def likely_sites(self, studied: Matrix, mesh: Matrix) -> Matrix:
        """Where the next study may sample: where the earlier ones did, or as for related diseases."""
        shares = normalise_rows(self.mentions.disease_sites)
        related = normalise_rows(mesh**2 @ shares + 0.1 * normalise_rows(shares.sum(axis=0, keepdims=True)))
        return normalise_rows(studied + SITE_PRIOR_STUDIES * related)

    def rates_at(self, sites: Matrix) -> Matrix:
        return np.where(sites.any(axis=1, keepdims=True), sites @ self.site_rates, self.rate)

    def healthy_at(self, mix: Matrix) -> Matrix:
        return np.where(mix.any(axis=1, keepdims=True), mix @ self.healthy, self.healthy.max(axis=0))

    def queries(self, places: np.ndarray) -> Queries:
        """These rows of the data."""
        counts, studies = self.mentions.counts[places].toarray(), self.mentions.studies[places]
        return Queries(counts, self.sites[places], studies, *self._related(places))

    def pooled_query(self, places: np.ndarray) -> Queries:
        """These rows of the data as one disease: a heading and its subtypes."""
        each = self.queries(places)
        if len(places) == 1:
            return each
        others = np.atleast_2d(each.others.all(axis=0))
        mesh, symptoms = (part.max(axis=0) * others for part in (each.mesh, each.symptoms))
        sites = self.likely_sites(self.mentions.disease_sites[places].sum(axis=0, keepdims=True), mesh)
        return Queries(each.counts.sum(axis=0)[None], sites, each.studies.sum(keepdims=True), mesh, symptoms, others)

    def new_query(self, mesh_id: str | None, counts: Matrix) -> Queries:
        """A disease that the data lacks, from its MeSH term and the mentions that it has so far."""
        mesh, symptoms = (part[-1:, :-1] for part in self._similarities((*self.ids, mesh_id)))
        # Its microbes hint at its site, as one study would.
        hinted = normalise_rows((counts @ divide(self.site_mentions, self.site_mentions.sum(axis=0)).T)[None])
        studies = np.array([float(counts.any())])
        return Queries(
            counts[None], self.likely_sites(hinted, mesh), studies, mesh, symptoms, np.ones(mesh.shape, bool)
        )

    def alike(self, queries: Queries) -> Matrix:
        """How far each disease of the data departs from its sites' usual microbes in the same way as a query."""
        expected = queries.counts.sum(axis=1, keepdims=True) * self.rates_at(queries.sites)
        alike = np.maximum(self._pearson_residuals(queries.counts, expected) @ self.residuals.T, 0) * queries.others
        return (alike / np.maximum(alike.max(axis=1, keepdims=True), 0.05)) ** 2

    def features(self, queries: Queries) -> Matrix:
        """An array of queries x microbes x `NAMES`."""
        counts, rate, floor, mentions = queries.counts, self.rate, self.floor, self.mentions
        at_site = self.rates_at(queries.sites)
        expected = counts.sum(axis=1, keepdims=True) * at_site
        rarity = np.log1p(len(self.ids) / np.maximum(self.degrees, 1))
        overlap = ((counts > 0) * rarity) @ mentions.lists.T * queries.others[:, mentions.disease]
        list_weights = normalise_rows(overlap**2 / (mentions.lengths + SHORT_LIST))
        similar_lists = normalise_rows(list_weights @ mentions.lists + at_site)

        prevalence = self.healthy_at(queries.sites)
        is_placed = self.data.microbe_info["lineage"].notna().to_numpy()  # a name that is new to us may be common too

        def among_diseases(weights: Matrix) -> Matrix:
            return _lift(weights @ mentions.counts, weights @ self.expected, 3)

        def in_siblings(own: Matrix) -> Matrix:
            return np.maximum(own @ self.groups @ self.groups.T - own, 0)

        columns = {
            "mentions": np.log(rate + floor),
            "diseases": _lift(divide(self.degrees, self.degrees.sum()), rate, floor),
            "short lists": _lift(self.short, rate, floor),
            "with descendants": _lift(rate + rate @ self.ancestors, rate, floor),
            "recency": _lift(self.recent, rate, floor),
            "site": _lift(at_site, rate, floor),
            "healthy": is_placed * _lift(prevalence, (prevalence * at_site).sum(axis=1)[:, None], LEAST_PREVALENCE),
            "similar diseases": among_diseases(self.alike(queries)),
            "similar lists": _lift(similar_lists, at_site, 10 * floor),
            "mesh": among_diseases(queries.mesh),
            "symptoms": among_diseases(queries.symptoms**2),
            "parent": _lift(counts @ self.parents.T, expected @ self.parents.T, 1),
            "descendants": _lift(counts @ self.ancestors, expected @ self.ancestors, 1),
            "siblings": _lift(in_siblings(counts), in_siblings(expected), 2),
            "rank": _lift(counts @ self.ranks, expected @ self.ranks, 10) @ self.ranks.T,
        }
        return np.stack(np.broadcast_arrays(*(columns[name] for name in NAMES)), axis=2)
