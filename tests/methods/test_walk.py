import numpy as np
import plain
from tables import DATA, SD, SM, A, assert_close, assert_falls, made, scores

from mdalib.methods.walk.prwhmda import swarm


def iterate(step, start, restart):
    state = start
    for _ in range(2000):
        state = (1 - restart) * step(state) + restart * start
    return state


def heterogeneous_walk(edges, restart, jump, share):
    """Equations 13 and 14, node by node and by iteration."""
    moves = np.zeros((17, 17))
    for node in range(17):
        near, across = (SD[node], edges[node]) if node < 7 else (SM[node - 7], edges[:, node - 7])
        own, other = (slice(0, 7), slice(7, 17))[:: 1 if node < 7 else -1]
        moves[node, own] = near / near.sum() * (1 - jump * across.any())
        moves[node, other] = jump * across / (across.sum() or 1)
    seeds = np.vstack([(1 - share) * np.eye(7), share * A.T])
    return iterate(lambda state: moves.T @ state, seeds, restart)[7:].T


def test_rwrh_is_the_fixed_point_of_its_walk():
    assert_close(scores("RWRH", jump=0.3), heterogeneous_walk(A, 0.7, 0.3, 0.5))


def test_ntshmda_mixes_two_reweighted_walks():
    def walk(pairs):
        stay = np.where(np.r_[A.any(axis=1), A.any(axis=0)], 0.1, 1)[:, None]
        moves = np.block(
            [
                [stay[:7] * plain.by_rows(SD), 0.9 * plain.by_columns(pairs)],
                [0.9 * plain.by_rows(pairs).T, stay[7:] * plain.by_rows(SM)],
            ]
        )
        return 0.7 * np.linalg.inv(np.eye(17) - 0.3 * moves)[:7, 7:]

    assert_close(scores("NTSHMDA"), 0.8 * walk(A * (A @ SM)) + 0.2 * walk(A * (SD @ A)))


def test_the_swarm_finds_a_known_optimum_and_never_loses_its_best():
    goal = np.array([0.2, 0.5, 0.8])
    leaders = swarm(lambda point: -((point - goal) ** 2).sum(), 15, 60, np.random.default_rng(0))
    assert_close(leaders[-1][0], goal, 0.01)
    assert (np.diff([fitness for _, fitness in leaders]) >= 0).all()


def test_prwhmda_walks_with_what_its_swarm_chose_on_held_out_training_pairs():
    rng = np.random.default_rng(0)
    held = (A > 0) & (rng.random(A.shape) < 0.2)
    inner = DATA.subset(~held[DATA.rows, DATA.columns])

    def auc(point):
        found = made("RWRH", restart=point[0], jump=point[1], microbe_seeds=point[2]).fit(inner).values
        return np.mean([plain.beaten(score, found[A == 0]) for score in found[held]])

    best, fitness = swarm(lambda point: round(auc(point), 12), 6, 5, rng)[-1]
    assert_close(scores("PRWHMDA"), heterogeneous_walk(A, *best))
    assert_close(made("PRWHMDA").trace(DATA).iloc[-1], 1 - fitness)


def test_birwhmda_averages_two_steps():
    state = start = A / A.sum()
    for _ in range(2):
        state = (
            (0.4 * plain.both_ways(SD) @ state + 0.6 * start) + (0.4 * state @ plain.both_ways(SM) + 0.6 * start)
        ) / 2
    assert_close(scores("BiRWHMDA"), state)


def test_bdsilp_is_the_limit_of_propagation():
    by_diseases = iterate(lambda state: plain.both_ways(SD) @ state, A, 0.7)
    by_microbes = iterate(lambda state: state @ plain.both_ways(SM), A, 0.7)
    assert_close(scores("BDSILP", disease_weight=0.3), 0.3 * by_diseases + 0.7 * by_microbes)


def test_birwmp_holds_its_fixed_point():
    found = scores("BiRWMP", restart=0.3)
    assert_close(found, 0.7 * plain.both_ways(SD) @ found @ plain.both_ways(SM) + 0.3 * A)
    assert_falls("BiRWMP")


def test_nblpihmda_averages_its_states_until_they_settle():
    def side(similarity, labels):
        step = similarity - np.eye(len(similarity))
        for row, own in enumerate(step):
            own[[node for node in np.argsort(own) if node != row][:2]] = 0
        states = [labels]
        while len(states) < 2 or np.abs(states[-1] - states[-2]).max() > 1e-3:
            states.append(0.2 * plain.by_rows(step) @ states[-1] + 0.8 * states[-1])
        return np.mean(states, axis=0)

    assert_close(scores("NBLPIHMDA", pruned=2), 0.75 * side(SM, A.T).T + 0.25 * side(SD, A))


def test_rwhmda_is_a_walk_on_the_hypergraph():
    moves = np.zeros((10, 10))
    for disease, microbe in np.argwhere(A):
        weights = A[disease] * SM.sum(axis=1)
        moves[microbe] += weights / weights.sum() / A[:, microbe].sum()
    assert_close(scores("RWHMDA"), iterate(lambda state: state @ moves.T, plain.by_rows(A), 0.2))
