"""The one selection: which records and cohorts a question rests on, and the notes that say so."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mdalib.errors import UserError
from mdalib.evidence import citations, people
from mdalib.evidence.answers import Answer, answer, papers_in_words
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import SIGN_ASSUMED, Cohorts
from mdalib.evidence.columns import TISSUE
from mdalib.evidence.filters import Filters
from mdalib.evidence.literature import all_votes, literature
from mdalib.names import asking, causes, sites
from mdalib.names.asking import Choice
from mdalib.tables.cells import as_text
from mdalib.text import counted, in_a_list

Papers = Iterable[str | int] | str | int | None
NO_NEWS = "What is reported for it at any site, or is its established cause, is no candidate."


def named_papers(typed: Papers, data: Associations, also: Iterable[str] = ()) -> tuple[list[str], list[str]]:
    """The studies that PubMed ids, addresses or DOIs name; and those of them that the data and `also` do not have."""
    given: Any = [] if typed is None else typed if pd.api.types.is_list_like(typed) else [typed]
    parts = [part.strip() for cell in given for part in re.split("[,;]", as_text(cell)) if part.strip()]
    if not parts:
        return [], []
    studies = {*data.contrasts["study"].dropna(), *also}
    dois = {} if data.references is None else data.references["doi"].dropna().str.casefold().to_dict()
    named: list[str] = []
    for part in parts:
        if part in studies:
            named.append(part)
        elif doi := re.search(r"10\.\d{4,9}/\S*[^\s.]", part.casefold()):
            named += [study for study in dois if dois[study] == doi[0]] or [part]
        else:
            named += pubmed_ids(part)
    return named, [study for study in named if study not in studies]


def pubmed_ids(typed: str) -> list[str]:
    """The ids in "PMID: 28195358" or an address; or else the text as it is."""
    return re.findall(r"(?<!PMC)(?<!\d)\d{5,}", typed) or [typed]


def papers_by_site(records: pd.DataFrame) -> pd.Series:
    """How many papers are from each group of sites, the most first. The number of records breaks a tie."""
    placed = records.groupby(["site", "study"], dropna=False).size().reset_index(name="records")
    placed = placed.assign(site=placed["site"].map(sites.groups)).explode("site")
    counts = placed.groupby("site").agg({"study": "nunique", "records": "sum"})
    return counts.sort_values(["study", "records"], ascending=False, kind="stable")["study"]


def _amount(records: pd.DataFrame) -> str:
    """Some records in words, by their papers as far as they name one."""
    papers, unnamed = records["study"].nunique(), int((records["study"].isna() & records["as_reported"]).sum())
    amounts = [counted(papers, "paper")] if papers else []
    return " and ".join([*amounts, counted(unnamed, "unnamed record")] if unnamed else amounts)


class Selection:
    """The records and cohorts of a disease with its subtypes, of one taxon in every disease, or of everything.

    With no site it takes the one with most papers, and a disease keeps its records that name none. A paper in
    `without` takes with it every paper and cohort on its people.
    """

    def __init__(
        self,
        data: Associations,
        disease: str | Choice | None = None,
        site: str | None = None,
        *,
        microbe: str | None = None,
        assay: str | None = None,
        since: int | None = None,
        until: int | None = None,
        min_cases: int | None = None,
        without: Papers = None,
        cohorts: Cohorts | None = None,
        typed: str | None = None,
    ) -> None:
        self.data, self.literature = data, literature(data)
        self.all_cohorts = Cohorts.none() if cohorts is None else cohorts
        self._typed = str(typed or disease.name) if isinstance(disease, Choice) else str(disease)
        self.choice = disease if disease is None or isinstance(disease, Choice) else data.ask(disease)
        self.taxon = None if microbe is None else self.taxon_of(microbe)

        unfiltered = self.literature.records
        if self.choice:  # under one name, so that a paper on two subtypes votes once
            unfiltered = unfiltered[unfiltered["disease"].isin(self.choice.members)].assign(disease=self.choice.name)
        elif self.taxon:
            unfiltered = unfiltered[unfiltered["microbe"] == self.taxon]

        group, specimen = sites.meant(site) if site else (None, None)
        self._by_site = papers_by_site(Filters(specimen=specimen).keep(unfiltered[["site", "study"]]))
        self.took_main_site = not group and (not site or bool(specimen)) and bool(self.choice or self.taxon)
        if self.took_main_site:  # the next one, if the filters leave no patients at the first
            left = Filters(None, specimen, assay, since, until, min_cases).keep(unfiltered)
            of_taxon = papers_by_site(left[left["microbe"] == self.taxon]) if self.choice and self.taxon else {}
            possible = sites.present(left.loc[left["comparison"] != TISSUE, "site"]) or sites.present(left["site"])
            group = next((name for name in [*dict(of_taxon), *self._by_site.index] if name in possible), None)
        self._keeps_siteless = not site and bool(self.choice)
        self.filters = Filters(group, specimen, assay, since, until, min_cases)

        self._named, self.unknown_papers = named_papers(without, data, self.all_cohorts.papers())
        self.without, self._people_left_out = people.on_the_same_people(self._named)
        if self.unknown_papers:
            logging.getLogger("mdalib").warning(self.warning)
        self._unfiltered = unfiltered
        self.at_any_site = unfiltered[~unfiltered["study"].isin(self.without)]

    def taxon_of(self, microbe: str) -> str:
        """The lineage that a name means."""
        taxa = self.literature.taxa
        return taxa.index[asking.microbe_in(pd.Series(taxa.index, taxa["name"]), microbe, self.data.name)[0]]

    @cached_property
    def records(self) -> pd.DataFrame:
        """The records that count."""
        records = self.at_any_site
        passed = self.filters.passed(records)
        if self._keeps_siteless:
            passed |= records["site"].isna() & replace(self.filters, site=None).passed(records)
        return records[passed]

    @cached_property
    def remaining_cohorts(self) -> Cohorts:
        """The cohorts of every disease, less those on the people who are left out."""
        cohorts = self.all_cohorts.without(self._named)
        gone = cohorts.table["subjects"].isin(self._people_left_out)
        return cohorts.only(cohorts.table.loc[~gone, "cohort"]) if gone.any() else cohorts

    def cohorts_of(self, choice: Choice) -> Cohorts:
        """A disease's cohorts that count, with the same patients counted once."""
        cohorts = self.remaining_cohorts
        return cohorts.only(set(self.filters.keep(cohorts.table)["cohort"]) & set(cohorts.of(choice))).independent()

    @cached_property
    def cohorts(self) -> Cohorts:
        return self.cohorts_of(self.choice) if self.choice and len(self.all_cohorts) else Cohorts.none()

    def votes_of_all_diseases(self) -> pd.DataFrame:
        """The `paper_votes` on every disease under the same filters."""
        votes = all_votes(self.literature, self.filters)
        return votes[~votes["study"].isin(self.without)]

    def related_to(self, choice: Choice) -> pd.Index:
        """A disease, those under it, and the headings over it."""
        ids = self.data.disease_info["disease_id"]
        members = ids.index.isin(choice.members)
        return ids.index[members | asking.over_any(ids, members)]

    def could_be_news(self) -> np.ndarray:
        """Whether each of the data's microbes is reported at the site in some disease, and does not define this one."""
        reported = self.filters.passed(self.data.fields(("site",))).to_numpy()
        is_there = np.bincount(self.data.columns[reported], minlength=self.data.shape[1]) > 0
        defining = causes.among(causes.of(self.choice and self.choice.mesh_id), self.data.microbe_info["lineage"])
        return (is_there | (self.filters == Filters())) & ~defining

    @property
    def warning(self) -> str:
        """A mistyped id would leave the user's own paper in."""
        if not self.unknown_papers:
            return ""
        return f"{self.data.name} has no paper {', '.join(self.unknown_papers)} to leave out; check it, if it is yours."

    def nothing_found(self, what: str) -> UserError:
        """The error for an empty answer, which says what there is instead."""
        name = self.choice.name if self.choice else self.literature.taxa.at[self.taxon, "name"]
        instead = " ".join([*self.left_out(), self._other_sites()]).strip()
        return UserError(
            f"{self.data.name} has no {what} for {name} in {self.filters}; leave out a filter. {instead}".strip()
        )

    def _other_sites(self, pooling: bool = True) -> str:
        others = [
            f"{sites.in_words(site)} ({papers})" for site, papers in self._by_site.items() if site != self.filters.site
        ]
        if not others or not self.filters.site:
            return ""
        return f"It also has papers from {in_a_list(others)}" + ("; the site 'all' pools them." if pooling else ".")

    def asked(self, pooling: bool = True) -> list[str]:
        """What was asked and chosen."""
        notes = [f"The disease is {self.choice.told(self._typed)}"] if self.choice else []
        if self.took_main_site and self.filters.site:
            whose = "its papers" if self.filters.site == self._by_site.index[0] else "the papers on this question"
            notes.append(f"The site is {sites.in_words(self.filters.site)}, which has most of {whose}.")
        rest = replace(self.filters, site=None) if self.took_main_site else self.filters
        if not self.took_main_site or rest != Filters():
            notes.append(f"The question is about {rest}.")
        return [*notes, self._other_sites(pooling)] if self.choice or self.taxon else notes

    def rests_on(self, cohorts: int | None = None) -> list[str]:
        """How much evidence there is, and how old."""
        is_lesion = self.records["comparison"] == TISSUE
        on_patients = self.records[~is_lesion]
        cohorts = self.cohorts.effects["cohort"].nunique() if cohorts is None else cohorts
        measured = f" and {counted(cohorts, 'cohort')}" if len(self.all_cohorts) and self.choice else ""
        notes = [f"The answer rests on {papers_in_words(on_patients)} in {self.data.title}{measured}."]
        apart = []
        if is_lesion.any():
            apart.append(f"{_amount(self.records[is_lesion])} on lesions against nearby tissue")
        if len(unnamed := on_patients[on_patients["study"].isna()]):
            apart.append(f"{_amount(unnamed)}, which name no paper and speak only where none does")
        return [*notes, f"It counts apart {', and '.join(apart)}."] if apart else notes

    def left_out(self) -> list[str]:
        """What each filter cost."""
        notes, parts = [], []
        gone = sorted(set(self._unfiltered["study"].dropna()) & set(self.without))
        named = list(citations.labels(gone, self.data.references).values())
        if cohorts := len(self.all_cohorts) - len(self.remaining_cohorts):
            named.append(counted(cohorts, "cohort"))
        if named:
            notes.append(f"As you asked, it leaves out your papers and all on the same people: {in_a_list(named)}.")

        rest = self.at_any_site.drop(self.records.index)
        rest = rest[~rest["study"].isin(self.records["study"].dropna().unique())]
        siteless = rest["site"].isna()
        if (self.filters.site or self.filters.specimen) and not self._keeps_siteless and siteless.any():
            parts.append(f"{_amount(rest[siteless])} with no site")
            rest = rest[~siteless]
        for wanted, passes in self.filters.tests(rest).items():
            passes = passes[rest.index] | (
                rest["site"].isna() & (wanted == f"from {sites.in_words(self.filters.site)}")
            )
            if not passes.all():
                parts.append(f"{_amount(rest[~passes])} not known to be {wanted}")
            rest = rest[passes]
        return [*notes, f"The filters left out {'; '.join(parts)}."] if parts else notes

    def notes(self, found: Sequence[str] = (), cohorts: int | None = None) -> list[str]:
        """All that a reader must know of the selection, around what was `found` in it."""
        notes = [self.warning, *self.asked(), *self.rests_on(cohorts), *self.left_out(), *found]
        return [note for note in notes if note]

    def answer(self, table: pd.DataFrame, shown: Sequence[str], notes: Sequence[str]) -> Answer:
        """A table from this selection, which can name its papers and their contrasts."""
        contrasts = self.data.contrasts
        contrasts = contrasts[contrasts["contrast"].isin(self.records["contrast"].unique())]
        if len(self.cohorts):
            contrasts = pd.concat(
                [contrasts, self.cohorts.table[~self.cohorts.table["study"].isin(contrasts["study"])]]
            )
        for name in self.cohorts.table.loc[self.cohorts.table["source"] == SIGN_ASSUMED, "cohort"]:
            notes = [f"The cohort {name!r} names no group, so above 0 is taken as raised in patients.", *notes]
        stamped = self.data.stamp(table.reset_index(drop=True))
        return answer(stamped, notes, shown, self.data.references, contrasts)
