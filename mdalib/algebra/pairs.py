"""The table with a row for each disease-microbe pair, without ever building it."""

from typing import Any

import numpy as np

from mdalib.algebra.merged import Merged


class PairFeatures:
    """A pair's features are its disease's row of one matrix, then its microbe's row of another.

    Pairs are numbered along the rows of the association matrix.
    """

    def __init__(self, diseases: np.ndarray, microbes: Any) -> None:
        self.diseases = diseases
        if isinstance(microbes, Merged) and microbes.within is None and (groups := microbes.axes[0]) is not None:
            self.microbes, self.index, self.counts = microbes.values, groups.index, groups.counts
        else:
            self.microbes = np.asarray(microbes)
            self.index, self.counts = np.arange(len(microbes)), np.ones(len(microbes))

    def table(self, pairs: np.ndarray) -> np.ndarray:
        """The features of some pairs, in the precision of scikit-learn's trees."""
        disease, microbe = np.divmod(pairs, len(self.index))
        table = np.empty((len(self.diseases) + len(self.index), len(pairs)), np.float32)
        self.diseases.T.astype(np.float32).take(disease, axis=1, out=table[: len(self.diseases)], mode="clip")
        of_microbes = self.microbes.T.astype(np.float32)[self.index]
        of_microbes.take(self.index[microbe], axis=1, out=table[len(self.diseases) :], mode="clip")
        return table.T  # stored by feature, which is how a tree reads it

    def k_means(self, among: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
        """The cluster of each pair marked in `among`, by Lloyd's algorithm from `k` of them drawn at random."""
        disease, microbe = among.nonzero()
        first = rng.choice(len(disease), min(k, len(disease)), replace=False)
        sides = self.diseases, self.microbes * np.sqrt(self.counts)
        centres = sides[0][disease[first]], sides[1][self.index[microbe[first]]]
        # Pairs with equal features are one point, which weighs as many.
        point_of = disease * len(self.counts) + self.index[microbe]
        weights = np.bincount(point_of, minlength=len(self.diseases) * len(self.counts))
        places, labels = np.divmod(np.arange(len(weights)), len(self.counts)), np.full(len(weights), -1)
        for _ in range(100):
            before, labels = labels, _nearest_centres(sides, centres)
            if (before == labels)[weights > 0].all():
                break
            for side, place, centre in zip(sides, places, centres, strict=True):
                members = np.bincount(labels * len(side) + place, weights, len(first) * len(side))
                members = members.reshape(len(first), -1)
                used = members.any(axis=1)
                centre[used] = members[used] / members[used].sum(axis=1, keepdims=True) @ side
        return labels[point_of]

    def tree_votes(self, trees: list, weights: list[float]) -> np.ndarray:
        """For every pair, the weighted sum of the chances of class 1 that scikit-learn's trees give it.

        A leaf holds the pairs of some diseases with some microbes, so each side goes down the tree by itself.
        """
        diseases, microbes = self.diseases.astype(np.float32), self.microbes.astype(np.float32)
        of_diseases, of_microbes = [], []
        for tree, weight in zip((tree.tree_ for tree in trees), weights, strict=True):
            left, right, features, thresholds = tree.children_left, tree.children_right, tree.feature, tree.threshold
            chances = tree.value[:, 0, 1]
            waiting = [(0, np.ones(len(diseases), bool), np.ones(len(microbes), bool))]
            while waiting:
                node, rows, columns = waiting.pop()
                if left[node] < 0:
                    of_diseases.append(weight * chances[node] * rows)
                    of_microbes.append(columns)
                elif features[node] < len(diseases):
                    low = diseases[:, features[node]] <= thresholds[node]
                    waiting += [(left[node], rows & low, columns), (right[node], rows & ~low, columns)]
                else:
                    low = microbes[:, self.index[features[node] - len(diseases)]] <= thresholds[node]
                    waiting += [(left[node], rows, columns & low), (right[node], rows, columns & ~low)]
        return (np.array(of_diseases).T @ np.array(of_microbes, float))[:, self.index]


def _nearest_centres(sides: tuple[np.ndarray, ...], centres: tuple[np.ndarray, ...]) -> np.ndarray:
    """For each pair. A squared distance is the sum of one for each side, less what is the same for all centres."""
    of_diseases, of_microbes = (
        (centre**2).sum(axis=1) - 2 * side @ centre.T for side, centre in zip(sides, centres, strict=True)
    )
    blocks = np.array_split(of_diseases, of_microbes.size * len(of_diseases) // 100_000 + 1)  # each fits in the cache
    # Rounded, so that the first of two equally near centres wins.
    return np.concatenate([(block[:, None] + of_microbes).round(9).argmin(axis=2) for block in blocks]).ravel()
