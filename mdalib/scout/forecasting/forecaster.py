"""Each taxon's expected effect in a disease, from whichever model the evidence allows."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import MEASURED_RANKS, Cohorts
from mdalib.evidence.filters import Filters
from mdalib.evidence.literature import all_votes, literature
from mdalib.names import asking, extensions
from mdalib.names.asking import Choice
from mdalib.scout.forecasting import detection
from mdalib.scout.forecasting.from_cohorts import LEAST_DISEASES, CohortModel, Expected
from mdalib.scout.forecasting.from_papers import PaperModel
from mdalib.scout.forecasting.reports import Reports, Taxa, signed_votes
from mdalib.sources import healthy

T = TypeVar("T")
# Where no cohort has measured, the interval is that of the cohorts' true effects about 0, widened by a quarter.
WIDENING = 1.25
USUAL_SPREAD = 0.3  # of true effects, if there is no cohort at all to take it from


def all_reports(
    data: Associations, cohorts: Cohorts, without: tuple[str, ...] = (), specimen: str | None = None
) -> Reports:
    """The data's votes, over its own taxa and the cohorts'. A record that names no paper may be of one left out."""
    known = literature(data)
    measured = cohorts.effects.set_index("lineage")[["microbe", "rank"]].rename(columns={"microbe": "name"})
    table = pd.concat([measured, known.taxa])
    taxa = Taxa(table[~table.index.duplicated()].sort_index())
    votes = all_votes(known, Filters(specimen=specimen), by_site=True)
    if without:
        votes = votes[votes["study"].notna() & ~votes["study"].isin(without)]
    return Reports(signed_votes(votes, taxa), taxa)


def choice_of(data: Associations, disease: str, mesh_id: str | None) -> Choice:
    """A cohort's disease among the data's, which may lack it."""
    try:
        return asking.disease_in(data.disease_info["disease_id"], disease, data.name)
    except UserError:
        return Choice(disease, mesh_id, ())


class Forecaster:
    """One table's papers and some cohorts. Each model is fitted when it is first needed, and then cached."""

    def __init__(self, data: Associations, cohorts: Cohorts, without: tuple[str, ...], specimen: str | None) -> None:
        self.data, self.cohorts = (
            data,
            cohorts.only(Filters(specimen=specimen).keep(cohorts.table)["cohort"]).independent(),
        )
        self._key = [data.checksum, cohorts.checksum, extensions.version(), specimen or "", *without]
        self._papers = self._cached("papers", lambda: PaperModel(all_reports(data, self.cohorts, without, specimen)))
        self.reports, self.taxa = self._papers.reports, self._papers.reports.taxa
        self._models: dict[tuple[str, str], CohortModel | None] = {}
        self._prevalences: dict[str, pd.Series] = {}
        effects, table = self.cohorts.common(), self.cohorts.table
        self._common = effects.merge(table[["cohort", "site"]]).assign(
            taxon=self.taxa.lineages.get_indexer(effects["lineage"])
        )

    def _cached(self, part: str, make: Callable[[], T]) -> T:
        return storage.remembered("forecast", [part, *self._key], make)

    @cached_property
    def _wide_spread(self) -> float:
        if self.cohorts.table["disease"].nunique() < LEAST_DISEASES:
            return WIDENING * USUAL_SPREAD
        beyond_noise = (self._common["effect"] ** 2 - self._common["se"] ** 2).mean()
        return WIDENING * float(np.sqrt(max(beyond_noise, (USUAL_SPREAD / 2) ** 2)))

    def cohort_model(self, site: str, rank: str) -> CohortModel | None:
        """The hierarchical model, where cohorts of enough diseases have measured that site and rank."""
        if (site, rank) not in self._models:
            table, common = self.cohorts.table, self._common
            here = table[table["site"] == site]
            measuring = here[here["cohort"].isin(common.loc[common["rank"] == rank, "cohort"])]
            enough = measuring["disease"].nunique() >= LEAST_DISEASES
            self._models[site, rank] = self._fitted(here, site, rank) if enough else None
        return self._models[site, rank]

    def _fitted(self, here: pd.DataFrame, site: str, rank: str) -> CohortModel:
        def fit() -> CohortModel:
            cohorts = self.cohorts.only(here["cohort"])
            named = here[["disease", "disease_id"]].drop_duplicates().to_numpy(object, na_value=None)
            choices = {disease: choice_of(self.data, disease, mesh_id) for disease, mesh_id in named}
            # A cohort's papers do not vote, or the votes would seem to foretell what they only repeat.
            return CohortModel(cohorts, choices, self.reports.without(cohorts.papers()), site, rank)

        return self._cached(f"{site} {rank} {healthy.version()}", fit)

    def prevalence(self, site: str) -> pd.Series:
        """The mean share of a cohort's samples that hold each taxon; missing where no cohort there has found it."""
        if site not in self._prevalences:
            table, effects = self.cohorts.table, self.cohorts.effects.dropna(subset="prevalence")
            effects = effects[effects["cohort"].isin(table.loc[table["site"] == site, "cohort"])]
            mean = effects.groupby("lineage")["prevalence"].sum() / effects["cohort"].nunique()
            self._prevalences[site] = mean.reindex(self.taxa.lineages)
        return self._prevalences[site]

    def own_effects(self, choice: Choice, site: str) -> pd.DataFrame:
        """What the disease's own cohorts measured there, with the place of each `taxon`."""
        common = self._common
        return common[common["cohort"].isin(self.cohorts.of(choice)) & (common["site"] == site)]

    def _taxon_by_taxon(self, choice: Choice, site: str) -> Expected:
        """From the papers. Any cohorts of the disease then update each taxon by itself."""
        scale = detection.effect_per_log_odds(self._wide_spread)
        shared, own = (scale * part for part in self._papers.log_odds(choice.members, site))
        half = self._wide_spread**2 / 2  # diseases are taken to differ as much as the cohorts of one do
        measured = self.own_effects(choice, site)
        taxon, weight = measured["taxon"].to_numpy(), 1 / (measured["se"].to_numpy() ** 2 + half)
        departure = measured["effect"].to_numpy() - (shared + own)[taxon]
        precision = 1 / half + np.bincount(taxon, weight, len(own))
        added = np.bincount(taxon, weight * departure, len(own)) / precision
        return Expected(shared, own + added, 1 / precision + half)

    def expected(self, choice: Choice, site: str, ranks: tuple[str, ...] = MEASURED_RANKS) -> pd.DataFrame:
        """A row for every taxon, by lineage. Those of other `ranks` go by the papers alone."""
        shared, own, variance = self._taxon_by_taxon(choice, site)
        modelled = np.zeros(len(own), bool)
        for model in filter(None, (self.cohort_model(site, rank) for rank in ranks if rank in MEASURED_RANKS)):
            shared[model.places], own[model.places], variance[model.places] = model.expected(choice)
            modelled[model.places] = True
        columns = {"effect": shared + own, "spread": np.sqrt(variance), "shared": shared, "own": own}
        return pd.DataFrame(columns | {"modelled": modelled}, self.taxa.lineages)


@lru_cache(maxsize=3)
def _kept(
    data: Associations, cohorts: Cohorts, without: tuple[str, ...], specimen: str | None, version: tuple[str, ...]
) -> Forecaster:
    return Forecaster(data, cohorts, without, specimen)


def forecaster(
    data: Associations, cohorts: Cohorts, without: Sequence[str] = (), specimen: str | None = None
) -> Forecaster:
    """The last few are kept in memory, for a widget's next question."""
    return _kept(data, cohorts, tuple(without), specimen, (data.checksum, extensions.version()))
