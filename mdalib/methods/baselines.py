"""Rules that know no biology. A method that cannot beat them has shown nothing."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Twins


@dataclass(frozen=True)
class Popularity(Method):
    """Score a microbe by the number of diseases that it is known for."""

    family, squares, twins = "baseline", 0, Twins.ALIKE

    def score(self, network: Network) -> Matrix:
        return np.zeros_like(network.known) + network.microbe_degrees


@dataclass(frozen=True)
class DiseaseDegree(Method):
    """Score a disease by the number of its known microbes, the same for every microbe."""

    family, squares, twins = "baseline", 0, Twins.ALIKE

    def score(self, network: Network) -> Matrix:
        return np.zeros_like(network.known) + network.disease_degrees


@dataclass(frozen=True)
class DegreeProduct(Method):
    """Multiply the two degrees, each plus one."""

    family, squares, twins = "baseline", 0, Twins.ALIKE

    def score(self, network: Network) -> Matrix:
        return (network.disease_degrees + 1) * (network.microbe_degrees + 1)


@dataclass(frozen=True)
class EmptyFirst(Method):
    """An exploit, not a predictor: microbes with no known disease first, then by degree."""

    family, squares, twins = "baseline", 0, Twins.ALIKE

    def score(self, network: Network) -> Matrix:
        degrees = network.microbe_degrees
        return (network.disease_degrees + 1) * np.where(degrees == 0, 1000, degrees)


@dataclass(frozen=True)
class Random(Method):
    """Draw every score at random."""

    family, squares = "baseline", 0

    def score(self, network: Network) -> Matrix:
        # Seeded by the matrix too, or every fold would repeat one draw.
        return np.random.default_rng([self.seed, int(np.flatnonzero(network.known).sum())]).random(network.known.shape)
