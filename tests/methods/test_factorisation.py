import numpy as np
import plain
import pytest
from numpy.linalg import inv, norm
from scipy.optimize import minimize
from scipy.stats import truncnorm
from tables import DATA, SD, SM, A, assert_close, assert_falls, made, scores

import mdalib as mda
from mdalib.algebra.clusterone import clusters
from mdalib.methods.factorisation.mdlphmda import low_rank_part


@pytest.mark.parametrize("name", ["NMFMDA", "GRNMFHMDA", "CMFHMDA", "mHMDA", "CWNMF-GLapRLS"])
def test_the_objective_falls(name):
    assert_falls(name)


def test_clusterone_finds_two_cliques_that_share_a_node():
    graph = np.eye(10)
    graph[:5, :5] = graph[4:9, 4:9] = 0.9
    np.fill_diagonal(graph, 1)
    graph[0, 1] = graph[1, 0] = graph[7, 8] = graph[8, 7] = 0.95
    found = {tuple(np.flatnonzero(members)) for members in clusters(graph, np.ones(10), penalty=0)}
    assert found and all(9 not in members and 4 in members for members in found)
    apart = np.kron(np.eye(2), np.full((4, 4), 0.8)) + 0.2 * np.eye(8)
    assert {tuple(np.flatnonzero(members)) for members in clusters(apart, np.ones(8))} == {(0, 1, 2, 3), (4, 5, 6, 7)}


def test_grnmfhmda_factorises_the_wknkn_matrix():
    def guess(similarity, known):
        rows = []
        for node, own in enumerate(similarity):
            near = [other for other in np.argsort(-own) if other != node and known[other].any()][:3]
            rows.append(sum(0.7**n * own[other] * known[other] for n, other in enumerate(near)) / own[near].sum())
        return np.array(rows)

    def graph(similarity):
        near = plain.top(similarity, 4)
        return 0.1 * similarity * (near + near.T) / 2

    filled = np.maximum(A, (guess(SD, A) + guess(SM, A.T).T) / 2)
    expected = plain.graph_nmf(filled, graph(SD), graph(SM), *plain.random_start(A, 4), 0.5, 100)
    assert_close(scores("GRNMFHMDA", rank=4, neighbours=3), expected)


def test_cmfhmda_reaches_the_minimum_that_a_general_optimiser_finds():
    def unpack(flat):
        return flat[:14].reshape(7, 2), flat[14:].reshape(10, 2)

    def objective(flat):
        w, h = unpack(flat)
        return norm(A - w @ h.T) ** 2 + flat @ flat + 0.1 * (norm(SD - w @ w.T) ** 2 + norm(SM - h @ h.T) ** 2)

    best = min(
        (minimize(objective, np.random.default_rng(seed).normal(size=34)) for seed in range(3)), key=lambda r: r.fun
    )
    w, h = unpack(best.x)
    assert_close(scores("CMFHMDA", rank=2, rounds=500), w @ h.T, 1e-3)


def test_mhmda_follows_its_updates():
    w, h = plain.random_start(A, 3)
    for _ in range(100):
        w = w * (SD @ A @ SM @ h) / (SD @ SD @ w @ h.T @ SM @ SM @ h + w)
        h = h * (SM @ A.T @ SD @ w) / (SM @ SM @ h @ w.T @ SD @ SD @ w + h)
    assert_close(scores("mHMDA", rank=3), SD @ w @ h.T @ SM)


def test_cwnmf_glaprls_follows_its_updates():
    w, h = plain.random_start(A, 35)
    for _ in range(300):
        w = w * (A @ h + 0.04 * SD @ w) / ((A * (w @ h.T)) @ h + w + 0.04 * w @ w.T @ w)
        h = h * (A.T @ w + 0.08 * SM @ h) / ((A * (w @ h.T)).T @ w + h + 0.08 * h @ h.T @ h)

    def side(similarity, values):
        return similarity @ inv(similarity + (np.diag(similarity.sum(axis=0)) - similarity) @ similarity) @ values

    assert_close(scores("CWNMF-GLapRLS"), 0.15 * side(SM, h @ w.T).T + 0.85 * side(SD, w @ h.T), 1e-7)


def test_kbmf_follows_the_variational_updates():
    kernels, noise = (SD, SM), 0.09
    means = [3 * (part - 0.5 / np.sqrt(3)) for part in plain.random_start(A, 3)]
    covariances, precisions, fitted = [np.eye(3)] * 2, [np.ones(7), np.ones(10)], np.zeros_like(A)
    for _ in range(20):
        outputs = truncnorm.mean(np.where(A, -fitted, -np.inf), np.where(A, np.inf, -fitted), loc=fitted)
        for own, other in ((0, 1), (1, 0)):
            spread = inv(np.diag(precisions[own]) + kernels[own] @ kernels[own].T / noise)
            projection = np.column_stack([spread @ kernels[own] @ column / noise for column in means[own].T])
            second = sum(column**2 + np.diag(spread) for column in projection.T)
            precisions[own] = (1 + 3 / 2) / (1 + second / 2)
            covariances[own] = inv(
                np.eye(3) / noise + sum(np.outer(row, row) + covariances[other] for row in means[other])
            )
            seen = outputs.T if own else outputs
            pulls = [
                projection.T @ kernel / noise + means[other].T @ row
                for kernel, row in zip(kernels[own], seen, strict=True)
            ]
            means[own] = np.array(pulls) @ covariances[own]
        fitted = means[0] @ means[1].T
    assert_close(scores("KBMF", rank=3), fitted, 1e-6)
    trace = made("KBMF", rank=3).trace(DATA)
    assert trace.iloc[-1] < trace.iloc[0]


def test_mdlphmda_solves_low_rank_representation_and_propagates_it():
    x = multiplier = np.zeros((10, 10))
    noise = fit = np.zeros_like(A)
    for _ in range(3000):  # plain ADMM on the full 10 x 10 problem, with a fixed penalty of 1
        left, values, right = np.linalg.svd(x + multiplier)
        low = left @ np.diag(np.maximum(values - 1, 0)) @ right
        x = inv(np.eye(10) + A.T @ A) @ (A.T @ (A - noise + fit) + low - multiplier)
        noise = np.column_stack([max(1 - 0.3 / (norm(column) or 1), 0) * column for column in (A - A @ x + fit).T])
        fit, multiplier = fit + A - A @ x - noise, multiplier + x - low
    method = made("MDLPHMDA", sparsity=0.3)
    cleaned = low_rank_part(method.network(DATA), 0.3)
    assert_close(cleaned, A @ x, 0.02)
    assert method.trace(DATA).iloc[-1] < 1e-5
    kernels = plain.gip(cleaned), plain.gip(cleaned.T)
    spread = [inv(np.eye(len(kernel)) - 0.3 * plain.both_ways(kernel)) for kernel in kernels]
    found = mda.method("MDLPHMDA", sparsity=0.3, disease_similarity="gip").fit(DATA).values
    assert_close(found, 0.7 * (spread[0] @ A + A @ spread[1]) / 2)


def test_nmfmda_is_its_plain_transcription(simulated):
    known = simulated.known.astype(float)
    assert plain.cluster_one(np.kron(np.eye(2), np.ones((9, 9)))).sum() == 2 * 81
    assert_close(mda.method("NMFMDA").fit(simulated).values, plain.nmfmda(known, None), 1e-6)
