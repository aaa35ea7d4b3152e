"""What is held out with a cohort, and what is left to forecast it from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mdalib.errors import UserError, choose
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import MEASURED_RANKS, Cohorts
from mdalib.methods import Question
from mdalib.names import sites
from mdalib.scout.forecasting.forecaster import choice_of

LEAST_GROUP = 15  # patients, and controls, for a cohort to be judged
LEAST_TAXA = 20


@dataclass(frozen=True, eq=False)
class CohortSplits:
    """The cohorts that are `judged`, each at its `rank`. Those that share subjects are held out together."""

    data: Associations
    cohorts: Cohorts
    judged: pd.DataFrame
    assay: str

    @cached_property
    def _common(self) -> dict[str, pd.DataFrame]:
        return dict(list(self.cohorts.common().groupby("cohort")))

    def truth(self, cohort: str) -> pd.DataFrame:
        """The taxa that a cohort is judged on, with their effects."""
        own = self._common[cohort]
        return own[own["rank"] == self.judged.loc[cohort, "rank"]]

    def groups(self) -> list[list[str]]:
        """The judged cohorts that one fit can answer."""
        return [list(own.index) for _, own in self.judged.groupby(["subjects", "site", "rank"], sort=False)]

    def _held_out(self, cohort: str) -> tuple[Cohorts, list[str]]:
        """The cohorts that are left, and the papers that go."""
        table = self.cohorts.table
        together = table["subjects"] == self.judged.loc[cohort, "subjects"]
        held = self.cohorts.only(table.loc[together, "cohort"])
        return self.cohorts.only(table.loc[~together, "cohort"]).without(held.table["study"]), held.papers()

    def questions(self, group: list[str]) -> list[Question]:
        """For each cohort of a group, all that a method may see."""
        cohorts, papers = self._held_out(group[0])
        data = _trained_on(self.data, papers)
        asked = self.judged.loc[group, ["disease", "disease_id", "site", "rank"]].to_numpy(object, na_value=None)
        return [Question(choice_of(data, *disease), site, rank, data, cohorts) for *disease, site, rank in asked]

    @cached_property
    def _views(self) -> dict[tuple[str, str], Associations]:
        views = {}
        for site, rank in self.judged[["site", "rank"]].drop_duplicates().to_numpy():
            view = self.data.at_site(site) if sites.present(self.data.field("site")) else self.data
            view = view.at_rank(rank)
            rows = self.judged[["disease", "disease_id"]].drop_duplicates().set_index("disease")
            views[site, rank] = view.with_records(view.records, diseases=rows)
        return views

    def matrix_for(self, group: list[str]) -> Associations:
        """What a link predictor is fitted on: the records of the group's site and rank, with a row for its diseases."""
        site, rank = self.judged.loc[group[0], ["site", "rank"]]
        return _trained_on(self._views[site, rank], self._held_out(group[0])[1], self.judged.loc[group, "disease"])

    def __repr__(self) -> str:
        diseases = self.judged["disease"].nunique()
        return f"{len(self.judged)} {self.assay} cohorts of {diseases} diseases, each forecast from {self.data!r}"


def _trained_on(data: Associations, papers: list[str], also: pd.Series | None = None) -> Associations:
    """The records of other papers. One that names no paper may be of these, so it goes too; so do the emptied names."""
    studies = pd.Series(data.field("study"))
    keep = (studies.notna() & ~studies.isin(papers)).to_numpy()
    diseases = np.bincount(data.rows[keep], minlength=data.shape[0]) > 0
    microbes = np.bincount(data.columns[keep], minlength=data.shape[1]) > 0
    return data.subset(keep, diseases | data.diseases.isin(() if also is None else also), microbes)


def cohort_splits(data: Associations, cohorts: Cohorts, assay: str, only: list[str] | None) -> CohortSplits:
    """The cohorts of one assay, or "own" ones, that are large enough; each at the lowest rank that it tells apart."""
    if pd.isna(data.field("study")).all():
        raise UserError(f"The records of {data.name} name no paper, so a cohort's own cannot be held out.")
    table = cohorts.table.set_index("cohort")
    kinds = table["assay"].fillna("own")
    assay = choose("assay", assay, kinds.unique())
    counts = cohorts.common().groupby(["cohort", "rank"]).size().unstack().reindex(table.index, columns=MEASURED_RANKS)
    table["rank"] = np.select([counts[rank] >= LEAST_TAXA for rank in MEASURED_RANKS], MEASURED_RANKS, "")
    large = (table[["cases", "controls"]].min(axis=1) >= LEAST_GROUP) & (table["rank"] != "")
    judged = table[large & (kinds == assay)]
    if judged.empty:
        raise UserError(f"No {assay} cohort has {LEAST_GROUP} patients, {LEAST_GROUP} controls and {LEAST_TAXA} taxa.")
    if only is not None:
        names = [only] if isinstance(only, str) else only
        names = list(dict.fromkeys(choose("cohort", name, table.index) for name in names))
        for name in (name for name in names if name not in judged.index):
            why = f"needs assay={kinds[name]!r}" if kinds[name] != assay else "is too small to be judged"
            raise UserError(f"The cohort {name} {why}.")
        judged = judged.loc[names]
    return CohortSplits(data, cohorts, judged, assay)
