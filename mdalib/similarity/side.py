"""One side of the matrix, as a similarity measure sees it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.similarity.graph import Matrix


@dataclass(frozen=True)
class Side:
    """The diseases or the microbes, a row of `profiles` each.

    Microbes with equal profiles may stand as one: `sizes` counts those behind each row, `widths` behind each column.
    """

    name: str
    data: Associations
    profiles: Matrix
    sizes: Matrix
    widths: Matrix
    denoised: Matrix | None = None  # real-valued profiles, for GIP to compare in place of the 0s and 1s

    @property
    def info(self) -> pd.DataFrame:
        return self.data.disease_info if self.name == "disease" else self.data.microbe_info

    @property
    def degrees(self) -> Matrix:
        return self.profiles @ self.widths

    def overlap(self, weights: Matrix | float = 1.0) -> Matrix:
        """How many partners each two share."""
        return (self.profiles * (self.widths * weights)) @ self.profiles.T


def both_sides(data: Associations, known: Matrix, sizes: Matrix) -> tuple[Side, Side]:
    """The diseases and the microbes of a matrix whose columns stand for `sizes` microbes each."""
    once = np.ones(len(known))
    return Side("disease", data, known, once, sizes), Side("microbe", data, known.T, sizes, once)
