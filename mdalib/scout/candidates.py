"""Scout's answers to a biologist's questions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy

from mdalib import storage
from mdalib.errors import UserError, choose
from mdalib.evidence.answers import Answer, answer
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import Cohorts
from mdalib.evidence.selection import NO_NEWS, Selection
from mdalib.evidence.votes import UNKNOWN_SITE
from mdalib.methods.prediction import ranked
from mdalib.names import asking, causes, extensions, sites
from mdalib.names.ranks import RANKS
from mdalib.scout import explanations
from mdalib.scout.features import Queries
from mdalib.scout.forecasting import detection
from mdalib.scout.forecasting.forecaster import forecaster
from mdalib.scout.scout import Scout
from mdalib.sources import healthy
from mdalib.sources.catalogue import CURRENT, dataset
from mdalib.sources.measured import cohorts_for

MEANING = (
    "probability: the chance that the pair is reported, if these records grow by a quarter and the new studies add "
    "anything for the disease."
)
ORDERS = ("probability", "forecast")
SHOWN = ["microbe", "probability", "direction", "effect", "site", "rank", "reasons"]


@dataclass(frozen=True)
class _Wanted:
    """Which candidates to list, and in what order."""

    n: int
    rank: str | None
    specific: bool
    by: str
    restatements: bool


class Discovery:
    """Scout fitted on one table. Every question leaves out the pairs that are already known.

    Parameters
    ----------
    data : Associations
        The table of associations.
    scout : Scout
        Its settings. `mda.discover` makes both, and caches the fit.

    Examples
    --------
    >>> scout = mda.discover("hmdad")
    >>> scout.probabilities.shape
    (39, 292)
    """

    def __init__(self, data: Associations, scout: Scout) -> None:
        self.data, self._learnt = data, scout.learn(data)
        self._evidence, self._everything = self._learnt.evidence, self._learnt.everything()
        self.cohorts: Cohorts | None = None  # for the forecast; None is those that go with the data

    def microbes(
        self,
        disease: str,
        n: int = 20,
        site: str | None = None,
        rank: str | None = None,
        specific: bool = False,
        *,
        by: str = "probability",
        restatements: bool = False,
    ) -> pd.DataFrame:
        """Candidates for a disease with its subtypes.

        Parameters
        ----------
        disease : str
            A name, synonym, abbreviation or MeSH identifier.
        n : int, default 20
            How many to list.
        site : str, optional
            A group of body sites, a specimen, or "all". By default it is the disease's main site.
        rank : str, optional
            A taxonomic rank, such as "genus".
        specific : bool, default False
            Rank by just the part that sets the disease apart.
        by : str, default "probability"
            Rank by the "probability" of a report, or by how surely the "forecast" expects a change in patients.
        restatements : bool, default False
            Keep the taxa that may only restate a known one at another rank.

        Returns
        -------
        DataFrame
            A row for each candidate, the best first.
        """
        selection, choice = Selection(self.data, disease, site), self.data.ask(disease)
        return self._answer(selection, self._query(choice), _Wanted(n, rank, specific, by, restatements))

    def every_disease(self, n: int = 10) -> pd.DataFrame:
        """The best `n` candidates of each disease, from any of its sites, in one table.

        Parameters
        ----------
        n : int, default 10
            How many to list.

        Returns
        -------
        DataFrame
            As from `microbes`.
        """
        lists = pd.concat(
            [pd.DataFrame(self.microbes(name, n, sites.ALL)) for name in self.data.diseases], ignore_index=True
        )
        return lists[["disease", *lists.columns.drop("disease")]]

    def new_disease(
        self,
        mesh: str | None = None,
        site: str | None = None,
        microbes: Sequence[str] = (),
        n: int = 20,
        rank: str | None = None,
        specific: bool = False,
        *,
        by: str = "probability",
        restatements: bool = False,
    ) -> pd.DataFrame:
        """Candidates for a disease that the data lacks, from its MeSH term, its site or a few known microbes.

        Parameters
        ----------
        mesh : str, optional
            Its MeSH term or identifier.
        site : str, optional
            A group of body sites, such as "gut" or "mouth".
        microbes : list of str, optional
            Any that are known for it.
        n : int, default 20
            How many to list.
        rank : str, optional
            A taxonomic rank, such as "genus".
        specific : bool, default False
            Rank by just the part that sets the disease apart.
        by : str, default "probability"
            Rank by the "probability" of a report, or by how surely the "forecast" expects a change in patients.
        restatements : bool, default False
            Keep the taxa that may only restate a known one at another rank.

        Returns
        -------
        DataFrame
            As from `microbes`.
        """
        if not (mesh or site or len(microbes)):
            raise UserError("Describe the new disease by its MeSH term, its site or a few known microbes.")
        term, known = asking.any_disease(mesh) if mesh else None, np.zeros(self.data.shape[1])
        for name in [microbes] if isinstance(microbes, str) else microbes:
            known[self.data.find_microbe(name)] = 1
        query = self._evidence.new_query(term.mesh_id if term else None, known)
        choice = asking.Choice(term.heading, term.mesh_id, ()) if term else asking.Choice("a new disease", None, ())
        return self._answer(Selection(self.data, choice, site), query, _Wanted(n, rank, specific, by, restatements))

    def diseases(self, microbe: str, n: int = 20) -> pd.DataFrame:
        """The diseases that a microbe is most likely to be reported for next.

        Parameters
        ----------
        microbe : str
            A name, NCBI identifier or lineage.
        n : int, default 20
            How many to list.

        Returns
        -------
        DataFrame
            A row for each disease, the likeliest first.
        """
        columns = self.data.find_microbe(microbe)
        column, known = columns[0], self.data.known[:, columns].sum(axis=1) > 0
        ids, lineage = self.data.disease_info["disease_id"], self.data.microbe_info["lineage"].iloc[[column]]
        known |= [causes.among(causes.of(mesh_id), lineage)[0] for mesh_id in ids.to_numpy(object, na_value=None)]
        known |= asking.over_any(ids, known)
        table = pd.DataFrame({"disease": self.data.diseases, "score": self._everything[:, column]})
        table = ranked(table[~known], n).rename(columns={"score": "probability"})
        query = self._evidence.queries(self.data.diseases.get_indexer(table["disease"]))
        at = self._likeliest_sites(query.sites, np.full(len(table), column))
        chances = [
            self._forecast(self.data.ask(disease), columns[:1], np.array([site]))["reported_up"].iloc[0]
            for disease, site in zip(table["disease"], at, strict=True)
        ]
        table["direction"], table["site"] = detection.in_words(np.array(chances)), at
        notes = [
            f"These are diseases for which {self.data.title} has no report of {self.data.microbes[column]}.",
            MEANING,
        ]
        return answer(self.data.stamp(table), notes, ["disease", "probability", "direction", "site"])

    def explain(self, disease: str, microbe: str, site: str | None = None) -> pd.DataFrame:
        """By how much each reason multiplies the pair's score, and what it rests on.

        Parameters
        ----------
        disease : str
            A name, synonym, abbreviation or MeSH identifier.
        microbe : str
            A name, NCBI identifier or lineage.
        site : str, optional
            A group of body sites, such as "gut" or "mouth".

        Returns
        -------
        DataFrame
            A row for each reason.
        """
        choice, column = self.data.ask(disease), self.data.find_microbe(microbe)[0]
        query = self._at(self._query(choice), Selection(self.data, choice, site))
        table = explanations.explain(self._learnt, query, column)
        return self.data.stamp(table.assign(disease=choice.name))

    def evidence(self, disease: str, microbe: str, n: int | None = None) -> pd.DataFrame:
        """The papers behind a pair, linked to PubMed: all its own, then the most telling others up to 20 rows.

        Parameters
        ----------
        disease : str
            A name, synonym, abbreviation or MeSH identifier.
        microbe : str
            A name, NCBI identifier or lineage.
        n : int, optional
            How many rows, in place of that.

        Returns
        -------
        DataFrame
            A row for each report.
        """
        query, columns = self._query(self.data.ask(disease)), self.data.find_microbe(microbe)
        papers = explanations.records_behind(self._evidence, query, columns)
        papers = self.data.stamp(papers.head(max(20, (papers["reason"] == "known").sum()) if n is None else n))
        shown = ["reason", "disease", "microbe", "direction", "comparison", "site", "study"]
        return answer(papers, [], shown, self.data.references, self.data.contrasts)

    def chance_of_increase(self) -> pd.DataFrame:
        """For every pair, the chance that a report of it would be of an increase."""
        columns, rows = np.arange(self.data.shape[1]), []
        for disease, mix in zip(self.data.diseases, self._evidence.sites, strict=True):
            rows.append(self._forecast(self.data.ask(disease), columns, self._likeliest_sites(mix, columns)))
        return self.data.label(np.array([row["reported_up"] for row in rows]))

    @property
    def probabilities(self) -> pd.DataFrame:
        """For every pair; the same as the scores of the method Scout."""
        return self.data.label(self._everything)

    def _query(self, choice: asking.Choice) -> Queries:
        return self._evidence.pooled_query(self.data.diseases.get_indexer(choice.members))

    def _at(self, query: Queries, selection: Selection) -> Queries:
        """The query at a site that was named. Otherwise it keeps the disease's own, on which it was calibrated."""
        if not (site := selection.filters.site) or selection.took_main_site:
            return query
        studied = [
            group for group, row in zip(sites.patterns(), self._evidence.site_mentions, strict=True) if row.any()
        ]
        if not studied:
            raise UserError(f"The records of {self.data.name} have no body site; leave the site out.")
        group = sites.group(site, studied)
        return replace(query, sites=np.array([[name == group for name in sites.patterns()]], float))

    def _likeliest_sites(self, mix: np.ndarray, columns: np.ndarray) -> np.ndarray:
        chances = mix * self._evidence.site_rates.T[columns]
        return np.where(chances.any(axis=1), np.array(list(sites.patterns()))[chances.argmax(axis=1)], UNKNOWN_SITE)

    def _forecast(self, choice: asking.Choice, columns: np.ndarray, at: np.ndarray) -> pd.DataFrame:
        """The forecast for some microbes, each at its own site, with the chance that a report is of a rise."""
        fitted, info = forecaster(self.data, cohorts_for(self.data, self.cohorts)), self.data.microbe_info.iloc[columns]
        places = fitted.taxa.lineages.get_indexer(info["lineage"].fillna(info.index.to_series()))
        ranks, names = info["rank"].fillna("").to_numpy(), ["effect", "spread", "own"]
        found = np.full((len(columns), len(names)), np.nan)
        for site in np.unique(at):
            there = (at == site) & (places >= 0)
            found[there] = fitted.expected(choice, site, tuple(set(ranks[there])))[names].to_numpy()[places[there]]
        table = pd.DataFrame(found, columns=names)
        table[table["effect"].abs() < 1e-12] = np.nan  # nothing speaks either way
        return table.assign(reported_up=detection.chance_reported_up(table["effect"], table["spread"]))

    def _eligible(self, selection: Selection, query: Queries, wanted: _Wanted) -> np.ndarray:
        """Whether each microbe is unreported, no known cause, and of the wanted site and rank."""
        ranks, keep = self.data.microbe_info["rank"], ~self.data.with_synonyms(query.counts[0] > 0)
        keep &= selection.could_be_news()
        if wanted.rank:
            present = [name for name in (*RANKS, "strain") if (ranks == name).any()]
            if not present:
                raise UserError(f"The microbes of {self.data.name} have no known rank; leave the rank out.")
            keep &= (ranks == choose("rank", wanted.rank, present)).to_numpy()
        return keep

    def _answer(self, selection: Selection, query: Queries, wanted: _Wanted) -> Answer:
        choice = selection.choice
        assert choice
        query, by = self._at(query, selection), choose("order", wanted.by, ORDERS)
        features, restates = self._evidence.features(query), explanations.restated(self._evidence, query)
        columns = np.flatnonzero(self._eligible(selection, query, wanted) & (wanted.restatements | (restates == "")))
        factors = explanations.factors(self._learnt, features[0])
        probability = self._learnt.probabilities(query, features)[0]
        specificity = factors[list(explanations.SPECIFIC)].prod(axis=1).to_numpy()

        if by == "forecast":
            # Every taxon is judged at one site, or those of a site without cohorts would crowd in on a few votes.
            main_site = list(sites.patterns())[query.sites[0].argmax()] if query.sites.any() else UNKNOWN_SITE
            at = np.full(len(probability), selection.filters.site or main_site)
            expected = self._forecast(choice, columns, at[columns])
            if len(columns) and expected["effect"].isna().all():
                raise UserError(f"{self.data.name} has no directions to forecast from; rank by probability.")
            score = (expected["own" if wanted.specific else "effect"] / expected["spread"]).abs().fillna(0)
        else:
            at = self._likeliest_sites(query.sites, np.arange(len(probability)))
            at = np.full(len(at), selection.filters.site) if selection.filters.site else at
            added_share = 1 - 1 / specificity if wanted.specific else 1
            score = (probability * added_share)[columns]
        order = ranked(pd.DataFrame({"column": columns, "score": score}), wanted.n)
        columns = order["column"].to_numpy()
        expected = self._forecast(choice, columns, at[columns])
        table = pd.DataFrame(
            {
                "microbe": self.data.microbes[columns],
                "probability": probability[columns],
                "direction": detection.in_words(expected["reported_up"].to_numpy()),
                "effect": expected["effect"],
                "chance_up": scipy.special.ndtr(expected["effect"] / expected["spread"]),
                "site": at[columns],
                "rank": self.data.microbe_info["rank"].to_numpy()[columns],
                "specificity": specificity[columns],
                "relative_of_known": restates[columns],
                "reasons": [explanations.in_brief(factors.iloc[column]) for column in columns],
                "place": order["place"],
                "disease": choice.name,
            }
        )
        return selection.answer(table, SHOWN, [*selection.asked(), *selection.rests_on(), NO_NEWS, MEANING])

    def __repr__(self) -> str:
        return f"Scout on {self.data!r}; calibrated on held-out {self._learnt.calibrated_on}"


def discover(data: Associations | str = CURRENT, *, cohorts: Cohorts | None = None, **parameters: Any) -> Discovery:
    """Fit Scout, or take the same fit from the cache, ready for questions.

    Parameters
    ----------
    data : Associations or str, default "current"
        The table of associations, or its name.
    cohorts : Cohorts, optional
        Cohorts in place of the public ones; `mda.cohorts() + mda.read_cohort(...)` adds yours.
    **parameters
        Scout's own, such as `seed` or `without`.

    Returns
    -------
    Discovery
        Ask it with `.microbes`, `.diseases`, `.explain` and `.evidence`.

    Examples
    --------
    >>> scout = mda.discover("hmdad")
    >>> len(scout.microbes("Asthma", 5))
    5
    """
    data, scout = dataset(data), Scout().but(**parameters)
    key = [data.checksum, data.title, repr(scout), extensions.version(), healthy.version()]
    found = storage.remembered("scout", key, lambda: Discovery(data, scout))
    found.cohorts = cohorts
    return found
