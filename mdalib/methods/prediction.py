"""The result of a fit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdalib import ties
from mdalib.errors import whole_number
from mdalib.evidence.associations import Associations
from mdalib.names.asking import Choice


@dataclass(frozen=True, eq=False)
class Prediction:
    """A method's score for every disease and microbe, from `Method.fit`. Higher means more likely.

    Parameters
    ----------
    method : str
        The method's label.
    data : Associations
        What it was fitted on.
    values : ndarray
        The scores, which `scores` gives with their names.

    Examples
    --------
    >>> mda.method("Popularity").fit(mda.toy()).top("D1", 1)["microbe"].tolist()
    ['M3']
    """

    method: str
    data: Associations
    values: np.ndarray

    @property
    def scores(self) -> pd.DataFrame:
        """Shaped like `data.matrix`."""
        return self.data.label(self.values)

    def of(self, choice: Choice) -> np.ndarray:
        """Each microbe's score for a disease: the mean over it and the subtypes that it takes in."""
        return self.values[self.data.diseases.get_indexer(choice.members)].mean(axis=0)

    def top(self, disease: str, n: int = 15, subtypes: bool = False) -> pd.DataFrame:
        """The best microbes for a disease, known pairs left out. Tied scores share a place.

        Parameters
        ----------
        disease : str
            A row's own name means that row alone, as in the papers. Any other name takes in subtypes.
        n : int, default 15
            How many to list.
        subtypes : bool, default False
            Take in subtypes for a row's own name too.

        Returns
        -------
        DataFrame
            A row for each microbe.
        """
        choice = self.data.ask(disease, subtypes)
        table = pd.DataFrame({"microbe": self.data.microbes, "score": self.of(choice)})
        table["diseases_known"] = self.data.known.sum(axis=0)
        return self.data.stamp(ranked(table[~self.data.known_for(choice)], n).assign(disease=choice.name))

    def top_pairs(self, n: int = 15) -> pd.DataFrame:
        """The best pairs over all diseases, known pairs left out.

        Parameters
        ----------
        n : int, default 15
            How many to list.

        Returns
        -------
        DataFrame
            A row for each pair.
        """
        rows, columns = np.nonzero(~self.data.known)
        best = ties.best_first(self.values[rows, columns])[: whole_number("n", n, 1)]
        rows, columns = rows[best], columns[best]
        names = {"disease": self.data.diseases[rows], "microbe": self.data.microbes[columns]}
        return self.data.stamp(ranked(pd.DataFrame({**names, "score": self.values[rows, columns]}), n))

    def __repr__(self) -> str:
        return f"{self.method} fitted on {self.data!r}"


def ranked(table: pd.DataFrame, n: int, by: str = "score") -> pd.DataFrame:
    """The first `n` rows by a score, with their `place`."""
    scores = table[by].to_numpy()
    placed = table.assign(place=ties.standing(scores, scores)[0] + 1)
    return placed.sort_values("place", kind="stable").head(whole_number("n", n, 1)).reset_index(drop=True)
