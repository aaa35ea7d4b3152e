"""Scout's answers to a biologist's questions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import UserError, choose
from mdalib.evidence.associations import Associations
from mdalib.methods.prediction import ranked
from mdalib.names import asking, extensions, sites
from mdalib.names.ranks import RANKS
from mdalib.scout import explanations
from mdalib.scout.direction import Directions, in_words
from mdalib.scout.features import Queries
from mdalib.scout.scout import Scout
from mdalib.sources.catalogue import dataset

MEANING = (
    "probability: the chance that the pair is reported, if these records grow by a quarter and the new studies add "
    "anything for the disease."
)


class Discovery:
    """Scout fitted on one table. Every question leaves out the pairs that are already known."""

    def __init__(self, data: Associations, scout: Scout) -> None:
        self.data, self._learnt = data, scout.learn(data)
        self._evidence, self._everything = self._learnt.evidence, self._learnt.everything()
        self._directions = Directions(self._evidence, scout.seed)

    def microbes(
        self, disease: str, n: int = 20, site: str | None = None, rank: str | None = None, specific: bool = False
    ) -> pd.DataFrame:
        """Candidates for a disease with its subtypes. `specific` ranks by what sets it apart at its sites."""
        choice = self.data.ask(disease)
        return self._answer(choice.name, self._query(choice), n, site, rank, specific)

    def every_disease(self, n: int = 10) -> pd.DataFrame:
        """The best `n` candidates of each disease, in one table."""
        lists = pd.concat([self.microbes(name, n) for name in self.data.diseases], ignore_index=True)
        return lists[["disease", *lists.columns.drop("disease")]]

    def new_disease(
        self,
        mesh: str | None = None,
        site: str | None = None,
        microbes: Sequence[str] = (),
        n: int = 20,
        rank: str | None = None,
        specific: bool = False,
    ) -> pd.DataFrame:
        """Candidates for a disease that the data lacks, from its MeSH term, its site or a few known microbes."""
        if not (mesh or site or len(microbes)):
            raise UserError("Describe the new disease by its MeSH term, its site or a few known microbes.")
        term, known = asking.any_disease(mesh) if mesh else None, np.zeros(self.data.shape[1])
        for name in [microbes] if isinstance(microbes, str) else microbes:
            known[self.data.find_microbe(name)] = 1
        query = self._evidence.new_query(term.mesh_id if term else None, known)
        return self._answer(term.heading if term else "a new disease", query, n, site, rank, specific)

    def diseases(self, microbe: str, n: int = 20) -> pd.DataFrame:
        """The diseases that a microbe is most likely to be reported for next."""
        columns = self.data.find_microbe(microbe)
        column, known = columns[0], self.data.known[:, columns].sum(axis=1) > 0
        known |= asking.over_any(self.data.disease_info["disease_id"], known)
        table = pd.DataFrame({"disease": self.data.diseases, "score": self._everything[:, column]})
        table = ranked(table[~known], n).rename(columns={"score": "probability"})
        query = self._evidence.queries(self.data.diseases.get_indexer(table["disease"]))
        table["direction"] = in_words(self._directions.chance_of_increase(query)[:, column])
        table["site"] = self._likeliest_sites(query.sites, np.full(len(table), column))
        return self.data.stamp(table)

    def explain(self, disease: str, microbe: str, site: str | None = None) -> pd.DataFrame:
        """By how much each reason multiplies the pair's score, and what it rests on."""
        choice, column = self.data.ask(disease), self.data.find_microbe(microbe)[0]
        table = explanations.explain(self._learnt, self._at(self._query(choice), site), column)
        return self.data.stamp(table.assign(disease=choice.name))

    def evidence(self, disease: str, microbe: str, n: int | None = None) -> pd.DataFrame:
        """The papers behind a pair, linked to PubMed: all its own, then the most telling others up to 20 rows."""
        query, columns = self._query(self.data.ask(disease)), self.data.find_microbe(microbe)
        papers = explanations.records_behind(self._evidence, query, columns)
        return self.data.stamp(papers.head(max(20, (papers["reason"] == "known").sum()) if n is None else n))

    def chance_of_increase(self) -> pd.DataFrame:
        """For every pair, the chance that a report of it would be of an increase."""
        return self.data.label(
            self._directions.chance_of_increase(self._evidence.queries(np.arange(self.data.shape[0])))
        )

    @property
    def probabilities(self) -> pd.DataFrame:
        """For every pair; the same as the scores of the method Scout."""
        return self.data.label(self._everything)

    def _query(self, choice: asking.Choice) -> Queries:
        return self._evidence.pooled_query(self.data.diseases.get_indexer(choice.members))

    def _at(self, query: Queries, site: str | None) -> Queries:
        if not site:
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
        return np.where(chances.any(axis=1), np.array(list(sites.patterns()))[chances.argmax(axis=1)], "unknown")

    def _answer(
        self, disease: str, query: Queries, n: int, site: str | None, rank: str | None, specific: bool
    ) -> pd.DataFrame:
        query, evidence, learnt = self._at(query, site), self._evidence, self._learnt
        features, ranks = evidence.features(query), self.data.microbe_info["rank"]
        wanted = ~self.data.with_synonyms(query.counts[0] > 0)
        if site:
            wanted &= (query.sites @ evidence.site_mentions)[0] > 0
        if rank:
            present = [name for name in (*RANKS, "strain") if (ranks == name).any()]
            if not present:
                raise UserError(f"The microbes of {self.data.name} have no known rank; leave the rank out.")
            wanted &= (ranks == choose("rank", rank, present)).to_numpy()
        factors, probability = explanations.factors(learnt, features[0]), learnt.probabilities(query, features)[0]
        specificity = factors[list(explanations.SPECIFIC)].prod(axis=1)
        order = pd.DataFrame({"column": np.arange(len(ranks)), "score": probability * (1 - specific / specificity)})
        order = ranked(order[wanted], n)
        columns = order["column"].to_numpy()
        table = pd.DataFrame(
            {
                "microbe": self.data.microbes[columns],
                "probability": probability[columns],
                "direction": in_words(self._directions.chance_of_increase(query)[0, columns]),
                "site": self._likeliest_sites(query.sites, columns),
                "rank": ranks.to_numpy()[columns],
                "specificity": specificity.to_numpy()[columns],
                "relative_of_known": [explanations.known_relative(evidence, query, column) for column in columns],
                "reasons": [explanations.in_brief(factors.iloc[column]) for column in columns],
                "place": order["place"],
                "disease": disease,
            }
        )
        return self.data.stamp(table)

    def __repr__(self) -> str:
        return f"Scout on {self.data!r}; calibrated on held-out {self._learnt.rehearsed_on}"


def discover(data: Associations | str = "combined", **parameters: Any) -> Discovery:
    """Fit Scout, or take the same fit from the cache, ready for questions."""
    data, scout = dataset(data), Scout().but(**parameters)
    key = [data.checksum, data.title, repr(scout), extensions.version()]
    return storage.remembered("scout", key, lambda: Discovery(data, scout))
