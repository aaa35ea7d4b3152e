"""PRWHMDA: RWRH with its probabilities chosen by a particle swarm."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, parameter
from mdalib.methods.numerics import denoised, transitions, walk_from_diseases
from mdalib.ties import share_beaten


def swarm(
    fitness: Callable[[Matrix], float], size: int, rounds: int, rng: np.random.Generator
) -> list[tuple[Matrix, float]]:
    """The best of three probabilities found so far, and its fitness, after each round of a particle swarm."""
    position, velocity = rng.uniform(0.05, 0.95, (size, 3)), np.zeros((size, 3))
    own_best, own_fitness, leaders = position.copy(), np.full(size, -np.inf), []
    for _ in range(rounds):
        found = np.array([fitness(particle) for particle in position])
        better = found > own_fitness
        own_best[better], own_fitness[better] = position[better], found[better]
        leader = own_best[own_fitness.argmax()].copy()
        leaders.append((leader, own_fitness.max()))
        pulls = 1.49 * rng.random((2, size, 3))  # with inertia 0.73, the usual constriction
        velocity = 0.73 * velocity + pulls[0] * (own_best - position) + pulls[1] * (leader - position)
        position = np.clip(position + velocity, 0.05, 0.95)
    return leaders


def _walk(network: Network, probabilities: Matrix) -> Matrix:
    restart, jump, microbe_seeds = probabilities
    moves = transitions(network.diseases, network.known, network.microbes, jump)
    return denoised(walk_from_diseases(moves, network.known, restart, microbe_seeds))


@dataclass(frozen=True)
class PRWHMDA(Method):
    """Walk on diseases and microbes together, with the restart, jump and seed probabilities found by a swarm.

    Our choice: fitness is the AUC on a fifth of the training pairs, held out; the swarm is small.
    """

    paper = Paper("Wu et al.", 2018, "International Journal of Biological Sciences 14:849")
    fidelity, squares = "reconstructed", 7

    particles: int = parameter(6, between=(2, 50), about="size of the swarm", tune=False)
    rounds: int = parameter(5, between=(1, 50), about="moves of the swarm", tune=False)
    disease_similarity: Recipe = "cosine"
    microbe_similarity: Recipe = "cosine"

    def score(self, network: Network) -> Matrix:
        rng, known = np.random.default_rng(self.seed), network.known > 0
        held = known & (rng.random(known.shape) < 0.2)
        inner = network.without(held)

        def auc(probabilities: Matrix) -> float:
            scores = _walk(inner, probabilities)
            return share_beaten(scores[held], scores[~known]).mean() if held.any() and not known.all() else 0.5

        for best, fitness in swarm(auc, self.particles, self.rounds, rng):  # noqa: B007 - the last is the best
            network.watch(lambda: 1 - fitness)
        return _walk(network, best)
