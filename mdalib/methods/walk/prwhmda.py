"""PRWHMDA: RWRH with its probabilities chosen by a particle swarm."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.propagation import (
    Heterogeneous,
    normalise_blocks,
    transition_matrix,
    walk_from_diseases,
    zero_rounding_error,
)
from mdalib.ties import share_beaten

INERTIA, ATTRACTION = 0.73, 1.49  # the usual constriction of a swarm
LOWEST, HIGHEST = 0.05, 0.95


def swarm(
    fitness: Callable[[Matrix], float], particles: int, rounds: int, rng: np.random.Generator
) -> list[tuple[Matrix, float]]:
    """The best three probabilities found so far, and their fitness, after each round of a particle swarm."""
    position = rng.uniform(LOWEST, HIGHEST, (particles, 3))
    velocity = np.zeros_like(position)
    own_best, own_fitness = position.copy(), np.full(particles, -np.inf)
    leaders = []
    for _ in range(rounds):
        found = np.array([fitness(particle) for particle in position])
        better = found > own_fitness
        own_best[better], own_fitness[better] = position[better], found[better]
        leader = own_best[own_fitness.argmax()].copy()
        leaders.append((leader, own_fitness.max()))
        to_own, to_leader = ATTRACTION * rng.random((2, particles, 3))
        velocity = INERTIA * velocity + to_own * (own_best - position) + to_leader * (leader - position)
        position = np.clip(position + velocity, LOWEST, HIGHEST)
    return leaders


def _walk(blocks: Heterogeneous, known: Matrix, probabilities: Matrix) -> Matrix:
    restart, jump, microbe_seeds = probabilities.tolist()
    transition = transition_matrix(blocks, jump)  # equation 13
    return zero_rounding_error(walk_from_diseases(transition, known, restart, microbe_seeds))  # equation 14


@dataclass(frozen=True)
class PRWHMDA(Method):
    """Walk on diseases and microbes together, with the restart, jump and seed probabilities found by a swarm.

    Our choice: fitness is the AUC on a fifth of the training pairs, held out; the swarm is small.
    """

    paper = Paper("Wu et al.", 2018, "International Journal of Biological Sciences 14:849")
    fidelity = "reconstructed"
    equations = "P <- (1 - restart) M' P + restart P0   (equations 13 and 14)"
    microbes_differ_by = ("profile", "chance")
    memory = Memory(similarities=7, like_known=12)

    particles: int = parameter(6, between=(2, 50), about="size of the swarm", tune=False)
    rounds: int = parameter(5, between=(1, 50), about="moves of the swarm", tune=False)
    disease_similarity: Recipe = "cosine"
    microbe_similarity: Recipe = "cosine"

    def score(self, network: Network) -> Matrix:
        rng, known = np.random.default_rng(self.seed), network.data.known
        held_out = known & (rng.random(known.shape) < 0.2)
        inner = network.without(held_out)
        blocks = normalise_blocks(inner.diseases, inner.known, inner.microbes)

        def auc(probabilities: Matrix) -> float:
            if known.all() or not held_out.any():
                return 0.5
            scores = np.asarray(_walk(blocks, inner.known, probabilities))
            return share_beaten(scores[held_out], scores[~known]).mean()

        leaders = swarm(auc, self.particles, self.rounds, rng)
        for _, fitness in leaders:
            network.watch(lambda: 1 - fitness)
        best, _ = leaders[-1]
        return _walk(normalise_blocks(network.diseases, network.known, network.microbes), network.known, best)
