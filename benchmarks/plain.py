"""The five compared methods and leave-one-out in plain NumPy, with no code from the library.

It is the yardstick for speed, and the tests' independent account of what the results should be.
"""

import numpy as np
from scipy.stats import mannwhitneyu


def over(top, bottom):
    return np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom != 0)


def gip(profiles):
    lengths = (profiles**2).sum(axis=1)
    return np.exp(-(lengths[:, None] + lengths[None, :] - 2 * profiles @ profiles.T) / lengths.mean())


def logistic(similarity, c=15):
    return 1 / (1 + 9999 * np.exp(-c * similarity))


def by_rows(matrix):
    return over(matrix, matrix.sum(axis=1)[:, None])


def by_columns(matrix):
    return over(matrix, matrix.sum(axis=0)[None, :])


def both_ways(similarity):
    sums = similarity.sum(axis=1)
    return over(similarity, np.sqrt(np.outer(sums, sums)))


def top(matrix, k):
    """1 for the k largest of each row, ties at the cut sharing what is left."""
    cut = np.sort(matrix, axis=1)[:, -k][:, None]
    tied = np.isclose(matrix, cut, rtol=1e-9, atol=0)
    above = (matrix > cut) & ~tied
    return above + tied * (k - above.sum(axis=1, keepdims=True)) / tied.sum(axis=1, keepdims=True)


def snf(first, second):
    views = [(by_rows(view) + by_rows(view).T) / 2 for view in (first, second)]
    local, eye = [by_rows(view * top(view, 4)) for view in views], np.eye(len(first))
    for _ in range(5):
        views = [local[0] @ views[1] @ local[0].T + eye, local[1] @ views[0] @ local[1].T + eye]
    fused = by_rows(views[0] + views[1])
    return (fused + fused.T + eye) / 2


def katzhmda(a, symptom):
    return 0.01 * a + 0.01**2 * (logistic(gip(a)) @ a + a @ gip(a.T))


def lrlshmda(a, symptom):
    def side(similarity, known):
        return np.linalg.solve(2 * np.eye(len(similarity)) - both_ways(similarity), known)

    return (side(logistic(gip(a)), a) + side(gip(a.T), a.T).T) / 2


def brwmda(a, symptom):
    diseases, microbes, start = by_columns(snf(gip(a), symptom)), by_columns(logistic(gip(a.T), 10)), a / a.sum()
    first = (0.2 * diseases @ start + 0.8 * start + 0.2 * start @ microbes + 0.8 * start) / 2
    return 0.2 * first @ microbes + 0.8 * start


def ngrhmda(a, symptom):
    sides = gip(a) @ a, a @ gip(a.T)
    vote = (sides[0] / a.shape[0] + sides[1] / a.shape[1]) / 2
    return (vote + sum(a @ by_columns(side).T @ by_rows(side) for side in sides) / 2) / 2


def cluster_one(similarity):
    """Whether each two nodes share a cluster."""
    edges = similarity - np.diag(np.diag(similarity))
    strength, free, found = edges.sum(axis=1), np.ones(len(edges), bool), []

    reach = similarity.sum(axis=1)
    alike = (similarity >= np.diag(similarity)[:, None]) & (similarity > 0) | np.eye(len(edges), dtype=bool)

    def parts(members):
        links = edges @ members
        inside = links @ members / 2
        return links, inside, inside + links[~members].sum() + 2 * members.sum()

    while free.any():
        for seed in np.unique(alike[free & (reach == reach[free].max())], axis=0):
            members = seed
            while True:
                links, inside, total = parts(members)
                added, removed = (
                    over(inside + links, total + strength - links + 2),
                    over(inside - links, total - strength + links - 2),
                )
                value = np.where(members, removed, added)
                trial = members ^ np.isclose(value, value.max(), rtol=1e-9, atol=0)
                if not trial.any() or over(*parts(trial)[1:]) <= inside / total * (1 + 1e-9):
                    break
                members = trial
            found.append(members)
            free &= ~members & ~seed
    members = np.array(found, float)
    joined = (members @ members.T) ** 2 > 0.8 * np.outer(members.sum(axis=1), members.sum(axis=1))
    for _ in range(8):
        joined = joined @ joined
    together = np.zeros(edges.shape, bool)
    for cluster in joined @ members > 0:
        if cluster.sum() >= 3 and cluster @ edges @ cluster >= 0.3 * cluster.sum() * (cluster.sum() - 1):
            weights = edges[cluster] @ cluster, edges[cluster] @ ~cluster
            if mannwhitneyu(*weights, alternative="greater", method="asymptotic").pvalue < 0.001:
                together |= np.outer(cluster, cluster)
    return together


def random_start(a, rank):
    draws = np.random.default_rng(0).uniform(0.01, 1, (2, len(a) + 1, rank)) / np.sqrt(rank)
    return draws[0, 1:], 0.9 * by_rows(a.T) @ draws[1, 1:] + 0.1 * draws[1, 0]


def graph_nmf(a, diseases, microbes, w, h, ridge, rounds):
    for _ in range(rounds):
        h = h * (a.T @ w + microbes @ h) / (h @ (w.T @ w) + ridge * h + microbes.sum(axis=1)[:, None] * h)
        h = np.maximum(h, 1e-50)
        w = w * (a @ h + diseases @ w) / (w @ (h.T @ h) + ridge * w + diseases.sum(axis=1)[:, None] * w)
        w = np.maximum(w, 1e-50)
    return w @ h.T


def nmfmda(a, symptom):
    def graph(similarity):
        linked = (similarity >= 0.3) & ~np.eye(len(similarity), dtype=bool)
        shared = linked * (linked.astype(float) @ linked)
        np.fill_diagonal(shared, np.maximum(linked.sum(axis=1) - 1, 0))  # what it would share with a copy of itself
        near, together = top(similarity, 6), cluster_one(shared)
        weights = 0.5 + 0.5 * near * near.T * together - 0.5 * (1 - near) * (1 - near.T) * ~together
        return 0.8 * weights * similarity

    return graph_nmf(a, graph(logistic(gip(a))), graph(gip(a.T)), *random_start(a, 38), 0.6, 200)


METHODS = {"KATZHMDA": katzhmda, "BRWMDA": brwmda, "NGRHMDA": ngrhmda, "LRLSHMDA": lrlshmda, "NMFMDA": nmfmda}


def beaten(score, candidates):
    tied = np.abs(candidates - score) <= 1e-9 * abs(score)
    return (np.sum((candidates < score) & ~tied) + tied.sum() / 2) / len(candidates)


def loocv(method, a, symptom):
    """The global and the local AUC, with one refit for each pair."""
    shares = []
    for disease, microbe in np.argwhere(a):
        train = a.copy()
        train[disease, microbe] = 0
        scores = method(train, symptom)
        score = scores[disease, microbe]
        shares.append((beaten(score, scores[a == 0]), beaten(score, scores[disease, a[disease] == 0])))
    return np.mean(shares, axis=0)
