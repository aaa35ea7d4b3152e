"""One side of the matrix, as a similarity measure sees it."""

from dataclasses import dataclass

import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.similarity.graph import Matrix


@dataclass(frozen=True)
class Side:
    """The diseases or the microbes, a row of `profiles` each."""

    name: str
    data: Associations
    profiles: Matrix
    denoised: Matrix | None = None  # real-valued profiles, for GIP to compare in place of the 0s and 1s

    @property
    def info(self) -> pd.DataFrame:
        return self.data.disease_info if self.name == "disease" else self.data.microbe_info

    @property
    def degrees(self) -> Matrix:
        return self.profiles.sum(axis=1)

    def overlap(self) -> Matrix:
        """How many partners each two share."""
        return self.profiles @ self.profiles.T


def both_sides(data: Associations, known: Matrix) -> tuple[Side, Side]:
    return Side("disease", data, known), Side("microbe", data, known.T)
