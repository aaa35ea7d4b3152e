"""Steps on graphs that several methods share."""

import numpy as np

from mdalib.similarity.graph import Matrix, rows


def heterogeneous(diseases: Matrix, known: Matrix, microbes: Matrix, back: Matrix | None = None) -> Matrix:
    """One network of diseases, then microbes. `back` holds the microbe-to-disease edges, if they differ."""
    return np.block([[diseases, known], [known.T if back is None else back, microbes]])


def laplacian(similarity: Matrix) -> Matrix:
    return np.diag(similarity.sum(axis=1)) - similarity


def smooth(penalty: Matrix, values: Matrix) -> Matrix:
    """Regularised least squares: the solution of `(I + penalty) F = values`."""
    return np.linalg.solve(np.eye(len(penalty)) + penalty, values)


def settle(step: Matrix, start: Matrix, restart: float) -> Matrix:
    """Where `P = (1 - restart) step P + restart start` ends up."""
    return restart * smooth((restart - 1) * step, start)


def transitions(diseases: Matrix, known: Matrix, microbes: Matrix, jump: float) -> Matrix:
    """A walker's moves: across a known pair with probability `jump` where there is one, else to a similar node."""
    from_disease, from_microbe = (jump * side.any(axis=1, keepdims=True) for side in (known, known.T))
    return heterogeneous(
        (1 - from_disease) * rows(diseases),
        from_disease * rows(known),
        (1 - from_microbe) * rows(microbes),
        from_microbe * rows(known.T),
    )


def walk_from_diseases(moves: Matrix, known: Matrix, restart: float, microbe_seeds: float) -> Matrix:
    """For each disease, where walkers spend their time, one restarting at it and one at each of its microbes."""
    seeds = np.vstack([(1 - microbe_seeds) * np.eye(len(known)), microbe_seeds * known.T])
    return settle(moves.T, seeds, restart)[len(known) :].T


def katz(diseases: Matrix, known: Matrix, microbes: Matrix, beta: float, length: int, back: Matrix) -> Matrix:
    """Walks from diseases to microbes of up to `length` edges, each edge damped by `beta`.

    `microbes[j, i]` and `back[j, i]` weigh the edge from microbe j, as `diseases[i, k]` and `known[i, j]` do from i.
    """
    to_diseases, to_microbes = beta * diseases, beta * known
    total = to_microbes
    for step in range(1, length):
        last = step == length - 1
        to_microbes, to_diseases = (
            beta * (to_diseases @ known + to_microbes @ microbes),
            to_diseases if last else beta * (to_diseases @ diseases + to_microbes @ back),
        )
        total = total + to_microbes
    return total


def denoised(scores: Matrix) -> Matrix:
    """Scores with rounding error around 0 set to 0, where a relative tie rule cannot see that they are equal."""
    return np.where(np.abs(scores) > 1e-11 * np.abs(scores).max(), scores, 0)
