import numpy as np
import plain
import pytest
from scipy.special import expit, softmax
from tables import DATA, SD, SM, A, assert_close, made, scores

import mdalib as mda
from mdalib.methods.rivals.gatmda import attend


def test_baselines_by_hand():
    data = mda.toy().subset(np.arange(6) != 0)  # D1 loses M1, which is then empty
    expected = {
        "Popularity": [0, 2, 2, 1],
        "DiseaseDegree": [1, 1, 1, 1],
        "DegreeProduct": [2, 6, 6, 4],
        "EmptyFirst": [2000, 4, 4, 2],
    }
    assert {name: mda.method(name).fit(data).scores.loc["D1"].tolist() for name in expected} == expected


def test_ease_is_a_ridge_regression_of_each_microbe_on_the_others():
    columns = []
    for microbe in range(10):
        others = np.delete(A, microbe, axis=1)
        columns.append(others @ np.linalg.solve(others.T @ others + 3 * np.eye(9), others.T @ A[:, microbe]))
    assert_close(scores("EASE", ridge=3), np.column_stack(columns))


def test_rp3_is_three_steps_on_the_bipartite_graph():
    moves = plain.by_rows(np.block([[np.zeros((7, 7)), A], [A.T, np.zeros((10, 10))]]))
    assert_close(scores("RP3", discount=0.5), plain.over((moves @ moves @ moves)[:7, 7:], np.sqrt(A.sum(axis=0))))


def test_bnnr_follows_the_papers_admm():
    target = np.block([[SD, A], [A.T, SM]])
    x, y, seen = target, target, target > 0
    for _ in range(40):
        start = y / 10 + 0.1 * target + x
        w = np.clip(start - 0.1 / 1.1 * seen * start, 0, 1)
        left, values, right = np.linalg.svd(w - y / 10)
        x = left @ np.diag(np.maximum(values - 0.1, 0)) @ right
        y = y + 10 * (x - w)
    assert_close(scores("BNNR"), w[:7, 7:])
    trace = made("BNNR").trace(DATA)
    assert trace.iloc[-1] < 1e-3 * trace.iloc[0]


def test_nrlmf_follows_its_gradient_and_borrows_factors_for_the_empty():
    def penalty(similarity):
        near = similarity * plain.top(similarity - np.eye(len(similarity)), 2)
        return 2 * np.eye(len(near)) + 0.25 * (np.diag(near.sum(axis=0) + near.sum(axis=1)) - near - near.T)

    (u, v), seen = (part - 0.5 / np.sqrt(3) for part in plain.random_start(A, 3)), [0, 0]
    for _ in range(100):
        slope = ((1 + 4 * A) * expit(u @ v.T) - 5 * A) @ v + penalty(SD) @ u
        seen[0] += slope**2
        u = u - 0.1 * slope / np.sqrt(seen[0])
        slope = ((1 + 4 * A) * expit(u @ v.T) - 5 * A).T @ u + penalty(SM) @ v
        seen[1] += slope**2
        v = v - 0.1 * slope / np.sqrt(seen[1])
    for factor, similarity in ((u, SD), (v, SM)):
        near = np.argsort(-similarity[-1])[1:3]
        factor[-1] = np.average(factor[near], axis=0, weights=similarity[-1, near])
    assert_close(scores("NRLMF", rank=3, neighbours=2), expit(u @ v.T), 1e-6)
    trace = made("NRLMF").trace(DATA)
    assert trace.iloc[-1] < trace.iloc[0]


def test_gatmda_attends_by_a_softmax_over_neighbours_and_learns():
    torch = pytest.importorskip("torch")
    rng = np.random.default_rng(0)
    nodes, weights = rng.normal(size=(3, 1, 2)), rng.normal(size=(2, 1, 2))
    heard = attend(torch, *map(torch.tensor, (nodes, weights, [0, 1, 2, 1], [0, 0, 0, 1])))
    logits = nodes[0, 0] @ weights[0, 0] + nodes[:, 0] @ weights[1, 0]
    assert_close(heard[:2, 0].numpy(), [softmax(np.maximum(logits, 0.2 * logits)) @ nodes[:, 0], nodes[1, 0]])
    trace = made("GATMDA").trace(DATA)
    assert trace.iloc[-1] < 0.7 * trace.iloc[0]
