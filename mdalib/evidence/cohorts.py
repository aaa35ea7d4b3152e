"""Cohorts: contrasts in which every taxon was measured, so that they also show what did not change."""

import html
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import UserError, choose
from mdalib.names import mesh
from mdalib.names.asking import Choice

MEASURED_RANKS = ("species", "genus")
COMMON = 0.1  # the share of a cohort's samples that must hold a taxon, for its test to mean much
OWN, SIGN_ASSUMED = "own", "own, sign assumed"  # the `source` of a user's cohort
TABLE = (
    *("cohort", "study", "disease", "site", "cases", "controls", "assay", "source", "year"),
    *("disease_id", "includes", "subjects", "papers", "pooled_in", "specimen"),
)
EFFECTS = ("cohort", "microbe", "rank", "effect", "se", "z", "prevalence", "lineage")


def standard_error(cases: int, controls: int) -> float:
    """The error of a standardised difference between two groups of these sizes."""
    return float(np.sqrt(1 / cases + 1 / controls))


def effects_of(cohort: str, taxa: pd.DataFrame, z: np.ndarray, cases: int, controls: int) -> pd.DataFrame:
    """One cohort's rows of `Cohorts.effects`, from each taxon's signed z.

    For a rank-sum test, z times the standard error is the difference of the groups' mean ranks, in standard
    deviations of the ranks. So cohorts of any size and assay share one scale.
    """
    se = standard_error(cases, controls)
    return taxa.assign(cohort=cohort, effect=z * se, se=se, z=z).reindex(columns=list(EFFECTS))


@dataclass(frozen=True, eq=False)
class Cohorts:
    """What case-control cohorts measured: get them from `mda.cohorts` or `mda.read_cohort`, and join them with `+`.

    Cohorts with the same `subjects` share people or a paper. `papers` report on those people, and the papers of
    `pooled_in` re-analyse them beside other cohorts. `includes` has the identifiers of narrower diseases that many of
    the cases have.

    Attributes
    ----------
    table : DataFrame
        A row for each cohort.
    effects : DataFrame
        A row for each taxon that a cohort measured. An effect above 0 is raised in patients.

    Examples
    --------
    >>> mda.cohorts().table["assay"].value_counts().to_dict()
    {'16S': 30, 'shotgun': 24}
    """

    _table: pd.DataFrame
    _effects: pd.DataFrame
    # For a cohort with samples, a row for each and a column for each lineage: ranks, standardised within its groups.
    samples: dict[str, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    @cache
    def none(cls) -> "Cohorts":
        table = pd.DataFrame(columns=list(TABLE), dtype="str").astype({"cases": int, "controls": int, "year": "Int64"})
        numbers = dict.fromkeys(["effect", "se", "z", "prevalence"], float)
        return cls(table, pd.DataFrame(columns=list(EFFECTS), dtype="str").astype(numbers))

    # pandas copies on write, so an edit to what is returned never reaches ours.
    @property
    def table(self) -> pd.DataFrame:
        return self._table.copy(deep=False)

    @property
    def effects(self) -> pd.DataFrame:
        return self._effects.copy(deep=False)

    def common(self) -> pd.DataFrame:
        """The `effects` of taxa in a tenth of a cohort's samples. A source without prevalences has no rare ones."""
        return self._effects[self._effects["prevalence"].fillna(1) >= COMMON]

    def only(self, names: Iterable[str]) -> "Cohorts":
        """These cohorts, holding no trace of the others.

        Parameters
        ----------
        names : list of str
            From the column `cohort` of `table`.

        Returns
        -------
        Cohorts
            Those cohorts.
        """
        kept = [choose("cohort", name, self._table["cohort"]) for name in names]
        table, effects = (own[own["cohort"].isin(kept)].reset_index(drop=True) for own in (self._table, self._effects))
        return Cohorts(table, effects, {name: self.samples[name] for name in kept if name in self.samples})

    def without(self, papers: Iterable[str]) -> "Cohorts":
        """All but the cohorts that these papers report on.

        Parameters
        ----------
        papers : list of str
            PubMed ids.

        Returns
        -------
        Cohorts
            The other cohorts.
        """
        unwanted = set(papers)
        kept = [name for name, own in self._table[["cohort", "papers"]].to_numpy() if unwanted.isdisjoint(split(own))]
        return self if len(kept) == len(self) else self.only(kept)

    def papers(self) -> list[str]:
        """Every paper that analyses people of these cohorts."""
        cells = [*self._table["papers"], *self._table["pooled_in"]]
        return sorted({paper for cell in cells for paper in split(cell)})

    def of(self, choice: Choice) -> list[str]:
        """The names of the cohorts of a disease and its subtypes."""
        names, rows = [], self._table[["cohort", "disease", "disease_id", "includes"]].to_numpy()
        for cohort, disease, own_id, includes in rows:
            covered = [*mesh.headings_over(own_id), *split(includes)] if isinstance(own_id, str) else []
            if disease in (choice.name, *choice.members) or (choice.mesh_id in covered and not choice.is_subtype):
                names.append(cohort)
        return names

    def independent(self) -> "Cohorts":
        """Where two assays measured the same patients, only the one with more people, rank by rank."""
        table = self._table.assign(people=self._table["cases"] + self._table["controls"]).fillna({"assay": ""})
        measured = self._effects[["cohort", "rank"]].drop_duplicates().merge(table, on="cohort")
        same_people = ["subjects", "disease", "rank"]
        largest = measured.sort_values("people", kind="stable").groupby(same_people)["assay"].transform("last")
        kept = measured.loc[measured["assay"] == largest.sort_index(), ["cohort", "rank"]]
        return Cohorts(self._table, self._effects.merge(kept, on=["cohort", "rank"]), self.samples)

    def __add__(self, other: "Cohorts") -> "Cohorts":
        table = pd.concat([self._table, other._table], ignore_index=True)
        for name in table.loc[table["cohort"].duplicated(), "cohort"]:
            raise UserError(f"Two cohorts are called {name!r}; give one another name=.")
        effects = pd.concat([self._effects, other._effects], ignore_index=True)
        users = table[table["source"].isin([OWN, SIGN_ASSUMED])]
        results = users["cohort"].map(lambda name: tuple(effects.loc[effects["cohort"] == name, "z"].round(6)))
        same_people = users.duplicated(["study", "disease", "site", "specimen", "cases", "controls"])
        for name in users.loc[same_people | results.duplicated(), "cohort"]:
            raise UserError(f"{name!r} has the results, or the study and sizes, of another cohort; add only one.")
        return Cohorts(table, effects, self.samples | other.samples)

    @cached_property
    def checksum(self) -> str:
        tables = [self._table, self._effects, *(self.samples[name] for name in sorted(self.samples))]
        return storage.digest(map(storage.table_digest, tables))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cohorts) and self.checksum == other.checksum

    def __hash__(self) -> int:
        return hash(self.checksum)

    def __len__(self) -> int:
        return len(self._table)

    def __repr__(self) -> str:
        return f"{len(self)} cohorts of {self._table['disease'].nunique()} diseases, {len(self._effects):,} effects"

    def _repr_html_(self) -> str:
        shown = self._table.loc[:, :"year"].to_html(index=False, max_rows=12)
        return f'<div class="mathjax_ignore tex2jax_ignore"><b>{html.escape(repr(self))}</b>{shown}</div>'


def split(cell: str) -> list[str]:
    """A cell that lists papers or diseases, as a list."""
    return [item for item in cell.split("; ") if item]
