"""ABHMDA: adaptive boosting on balanced samples."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, parameter
from mdalib.similarity.graph import rows


def cluster_pairs(diseases: Matrix, microbes: Matrix, among: Matrix, k: int, rng: np.random.Generator) -> Matrix:
    """k-means on the pairs marked in `among`, whose features are a row of each matrix side by side.

    A squared distance is the sum of one for each side, so the table of all pairs' features is never built.
    """
    sides, places = (diseases, microbes), among.nonzero()
    first = rng.choice(len(places[0]), min(k, len(places[0])), replace=False)
    centres, labels = [side[place[first]] for side, place in zip(sides, places, strict=True)], np.array(-1)
    for _ in range(100):
        costs = [(centre**2).sum(axis=1) - 2 * side @ centre.T for side, centre in zip(sides, centres, strict=True)]
        before, labels = labels, (costs[0][:, None] + costs[1]).round(9).argmin(axis=2)[among]
        if (before == labels).all():
            break
        for side, place, centre in zip(sides, places, centres, strict=True):
            counts = np.bincount(labels * len(side) + place, minlength=len(centre) * len(side)).reshape(len(centre), -1)
            used = counts.any(axis=1)
            centre[used] = rows(counts[used]) @ side
    return labels


@dataclass(frozen=True)
class ABHMDA(Method):
    """Boost decision trees on the known pairs and as many unknown ones, drawn evenly from k-means clusters.

    Our choice: trees of depth 4 that try the square root of the features at each split. The paper gives neither.
    """

    paper = Paper("Peng et al.", 2018, "Frontiers in Microbiology 9:2440")
    fidelity, squares, tables = "reconstructed", 3, 60

    clusters: int = parameter(23, between=(1, 50), about="k-means clusters of unknown pairs")
    trees: int = parameter(30, between=(1, 200), about="weak classifiers")
    depth: int = parameter(4, between=(1, 12), about="depth of each tree")
    disease_similarity: Recipe = "mean(gip, symptom)"

    def negatives(self, network: Network) -> Matrix:
        """The flat positions of the unknown pairs that stand as negatives."""
        rng, unknown = np.random.default_rng(self.seed), network.known == 0
        labels = cluster_pairs(network.diseases, network.microbes, unknown, self.clusters, rng)
        cells, used = np.flatnonzero(unknown), np.unique(labels)
        share = max(1, round(network.known.sum() / len(used)))
        return np.concatenate([rng.permutation(cells[labels == label])[:share] for label in used])

    def score(self, network: Network) -> Matrix:
        from sklearn.ensemble import AdaBoostClassifier
        from sklearn.tree import DecisionTreeClassifier

        known = network.known
        if known.all() or not known.any():
            return known
        diseases, microbes = network.diseases.astype(np.float32), network.microbes.astype(np.float32)

        def features(cells: Matrix) -> Matrix:
            return np.hstack([diseases[cells // len(microbes)], microbes[cells % len(microbes)]])

        cells = np.concatenate([np.flatnonzero(known), self.negatives(network)])
        tree = DecisionTreeClassifier(max_depth=self.depth, max_features="sqrt")
        boosted = AdaBoostClassifier(tree, n_estimators=self.trees, random_state=self.seed)
        boosted.fit(features(cells), known.ravel()[cells])
        scores = np.zeros(known.size)
        for block in np.array_split(np.arange(known.size), known.size // 4096 + 1):
            table = features(block)
            for weak, weight in zip(boosted.estimators_, boosted.estimator_weights_, strict=False):
                scores[block] += weight * weak.predict_proba(table, check_input=False)[:, 1]
        return scores.reshape(known.shape)
