"""Rules that know no biology. A method that cannot beat them has shown nothing."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Memory, Method, Network


@dataclass(frozen=True)
class Baseline(Method, listed=False):
    uses_similarities = False
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=0, like_known=3)


@dataclass(frozen=True)
class Popularity(Baseline):
    """Score a microbe by the number of diseases that it is known for."""

    family = "baseline"

    def score(self, network: Network) -> Matrix:
        return np.zeros_like(network.known) + network.microbe_degrees


@dataclass(frozen=True)
class DiseaseDegree(Baseline):
    """Score a disease by the number of its known microbes, the same for every microbe."""

    family = "baseline"

    def score(self, network: Network) -> Matrix:
        return np.zeros_like(network.known) + network.disease_degrees


@dataclass(frozen=True)
class DegreeProduct(Baseline):
    """Multiply the two degrees, each plus one."""

    family = "baseline"

    def score(self, network: Network) -> Matrix:
        return (network.disease_degrees + 1) * (network.microbe_degrees + 1)


@dataclass(frozen=True)
class EmptyFirst(Baseline):
    """An exploit, not a predictor: microbes with no known disease first, then by degree."""

    family = "baseline"

    def score(self, network: Network) -> Matrix:
        degrees = network.microbe_degrees
        return (network.disease_degrees + 1) * np.where(degrees == 0, 1000, degrees)


@dataclass(frozen=True)
class Random(Baseline):
    """Draw every score at random."""

    family = "baseline"
    microbes_differ_by = ("name",)

    def score(self, network: Network) -> Matrix:
        # Seeded by the matrix too, or every fold would repeat one draw.
        return np.random.default_rng([self.seed, int(np.flatnonzero(network.known).sum())]).random(network.known.shape)
