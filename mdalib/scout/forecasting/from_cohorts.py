"""The forecast at a site and rank that cohorts have measured: the hierarchical model, fed with cohorts and votes."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mdalib.evidence.cohorts import Cohorts
from mdalib.evidence.pooling import pooled
from mdalib.names.asking import Choice
from mdalib.scout.forecasting import hierarchy, kernels, reports
from mdalib.scout.forecasting.reports import Reports
from mdalib.similarity.graph import Matrix, divide
from mdalib.sources import healthy

OWN = (*reports.OWN, "own votes for its community", "own cohorts for the genus")
SHARED = (*reports.SHARED, "all votes for its community", "all cohorts for the genus", "oral origin", "constant")
LEAST_DISEASES = 4  # with fewer, what diseases share cannot be told from what each has
MOST_TAXA = 600  # a fit takes time by the cube of their number; those common in the most cohorts are modelled
LEAST_CARRIERS = 3  # the test of a taxon in fewer samples than this says nothing
FULLY_VISIBLE = 0.15  # below this prevalence, a change in a taxon moves few of the ranks
OWN_NOISE = 0.2  # the share of a sampling error that is a taxon's own, since co-abundance differs between cohorts
TYPICAL_EFFECT = 0.2  # a pooled effect with an error this large is shrunk by half
PRIOR_TAXA = 5  # imagined taxa without votes, so that a signature of two taxa does not move a whole community


class Expected(NamedTuple):
    """For some taxa, two parts of the expected effect, and the variance of a new cohort's true effect about it."""

    shared: Matrix
    own: Matrix
    variance: Matrix


def _measured(effects: pd.DataFrame, table: pd.DataFrame, lineages: pd.Index) -> list[hierarchy.Measured]:
    """Each cohort's effects on these taxa. Where prevalence is not given, the source has left out the rare ones."""
    rows = effects[effects["lineage"].isin(lineages)].merge(table[["cohort", "disease", "cases", "controls"]])
    prevalence = rows["prevalence"].fillna(1)
    rows["visibility"] = np.sqrt(np.minimum(prevalence / FULLY_VISIBLE, 1))
    rows = rows[(prevalence * (rows["cases"] + rows["controls"])).round() >= LEAST_CARRIERS]
    found = []
    for (_, disease, se), own in rows.sort_values("lineage").groupby(["cohort", "disease", "se"]):
        places = lineages.get_indexer(own["lineage"])
        found.append(hierarchy.Measured(disease, places, own["effect"].to_numpy(), se, own["visibility"].to_numpy()))
    return found


class CohortModel:
    """`cohorts` are those of one site, and `choices` says what each of their diseases is among the papers."""

    def __init__(self, cohorts: Cohorts, choices: dict[str, Choice], papers: Reports, site: str, rank: str) -> None:
        self.cohorts, self.papers, self.site = Cohorts(cohorts.table, Cohorts.none().effects), papers, site
        effects, common = cohorts.effects, cohorts.common()
        at_rank = effects[effects["rank"] == rank]
        times_common = common.loc[common["rank"] == rank, "lineage"].value_counts().sort_index()
        self.lineages = times_common.nlargest(MOST_TAXA).index.sort_values()
        self.places = papers.taxa.lineages.get_indexer(self.lineages)
        # A cohort that cannot tell species apart still speaks for their genus.
        self._genera_only = effects[~effects["cohort"].isin(at_rank["cohort"])]

        correlation = kernels.co_abundance(cohorts.samples.values(), self.lineages)
        self._neighbours = correlation - np.diag(correlation.diagonal())
        self._oral = healthy.prevalences(self.lineages)["mouth"].to_numpy()
        self._all_for_genus = self._for_genus(self._genera_only)
        genus = papers.taxa.genus[self.places]
        self._siblings = np.maximum((genus[:, None] == genus).sum(axis=1), 1)

        measured = _measured(at_rank, cohorts.table, self.lineages)
        self.size = len(measured)
        features = {disease: self._features(choices[disease]) for disease in sorted({m.disease for m in measured})}
        self._scale = np.sqrt((np.concatenate([table for table, _ in features.values()]) ** 2).mean(axis=0))
        tables = {disease: divide(table, self._scale) for disease, (table, _) in features.items()}
        between_taxa = kernels.kernels(self.lineages, correlation, self._oral)
        noise = (1 - OWN_NOISE) * correlation + OWN_NOISE * np.eye(len(correlation))
        self.fit = hierarchy.fit(measured, tables, np.array(list(between_taxa.values())), noise)

        self.weights = pd.Series(self.fit.weights, [*OWN, *SHARED], name="weight")
        self.spreads = pd.DataFrame(np.sqrt(self.fit.variances.of_kernels), list(hierarchy.LEVELS), list(between_taxa))
        # What its own papers would add, for a disease that has few of them.
        told = sum((table[:, : len(OWN)] @ self.fit.weights[: len(OWN)]) ** 2 for table in tables.values())
        self._untold = divide(told, np.sum([known for _, known in features.values()]))

    def _for_genus(self, effects: pd.DataFrame) -> Matrix:
        """Each taxon's genus's pooled effect, shrunk by its error."""
        if effects.empty:  # as for most diseases
            return np.zeros(len(self.places))
        found = pooled(effects)
        shrunk = found["pooled"] / (1 + (found["pooled_se"] / TYPICAL_EFFECT) ** 2)
        taxa = self.papers.taxa
        return taxa.of_genus(shrunk.reindex(taxa.lineages, fill_value=0).to_numpy())[self.places]

    def _for_community(self, of_taxon: Matrix, of_genus: Matrix) -> tuple[Matrix, float]:
        """The votes for the taxa that go with each one, as a pattern of unit length; and how far that is known."""
        votes = of_taxon + of_genus / np.sqrt(self._siblings)
        length = votes @ votes
        return self._neighbours @ votes / np.sqrt(length + PRIOR_TAXA), length / (length + PRIOR_TAXA)

    def _features(self, choice: Choice) -> tuple[Matrix, float]:
        """A table of taxa x features, and from 0 to 1 how much the disease's papers have told."""
        columns = {name: own[self.places] for name, own in self.papers.features(choice.members, self.site).items()}
        own_community, known = self._for_community(columns["own votes"], columns["own votes for the genus"])
        all_community, _ = self._for_community(columns["all votes"], columns["all votes for the genus"])
        own_cohorts = self._genera_only[self._genera_only["cohort"].isin(self.cohorts.of(choice))]
        columns |= {
            "own votes for its community": own_community,
            "own cohorts for the genus": self._for_genus(own_cohorts),
            "all votes for its community": all_community,
            "all cohorts for the genus": self._all_for_genus,
            "oral origin": self._oral,
            "constant": np.ones(len(self.places)),
        }
        return np.column_stack([columns[name] for name in (*OWN, *SHARED)]), known

    def expected(self, choice: Choice) -> Expected:
        """For the taxa of `lineages`."""
        table, known = self._features(choice)
        parts = divide(table, self._scale) * self.fit.weights
        shared, own = self.fit.shared + parts[:, len(OWN) :].sum(axis=1), parts[:, : len(OWN)].sum(axis=1)
        cohorts = self.cohorts.table
        diseases = set(cohorts.loc[cohorts["cohort"].isin(self.cohorts.of(choice)), "disease"])
        measured = sorted(diseases & set(self.fit.evidence))
        added, variance = self.fit.given(measured, shared + own)
        if not measured:
            variance = variance + (1 - known) * self._untold
        return Expected(shared, own + added, variance)
