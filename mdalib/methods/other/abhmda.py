"""ABHMDA: adaptive boosting on balanced samples."""

from dataclasses import dataclass

import numpy as np

from mdalib.algebra.pairs import PairFeatures
from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter


@dataclass(frozen=True)
class ABHMDA(Method):
    """Boost decision trees on the known pairs and as many unknown ones, drawn evenly from k-means clusters.

    Our choice: trees of depth 4 that try the square root of the features at each split. The paper gives neither.
    """

    paper = Paper("Peng et al.", 2018, "Frontiers in Microbiology 9:2440")
    fidelity = "reconstructed"
    equations = "F(d, m) = sum over trees of ln((1 - error) / error) tree(Sd[d], Sm[m])"
    microbes_differ_by = ("profile", "chance")
    memory = Memory(similarities=3, like_known=8)

    clusters: int = parameter(23, between=(1, 50), about="k-means clusters of unknown pairs")
    trees: int = parameter(30, between=(1, 200), about="weak classifiers")
    depth: int = parameter(4, between=(1, 12), about="depth of each tree")
    disease_similarity: Recipe = "mean(gip, symptom)"

    def gigabytes(self, network: Network) -> float:
        examples, features = 2 * network.data.n_pairs, sum(network.data.shape)
        return super().gigabytes(network) + 4e-9 * examples * features

    def negatives(self, features: PairFeatures, known: Matrix) -> Matrix:
        """The numbers of the unknown pairs that stand as negatives."""
        rng = np.random.default_rng(self.seed)
        unknown, labels = np.flatnonzero(~known), features.k_means(~known, self.clusters, rng)
        clusters = np.flatnonzero(np.bincount(labels))
        from_each = max(1, round(known.sum() / len(clusters)))
        return np.concatenate([rng.permutation(unknown[labels == cluster])[:from_each] for cluster in clusters])

    def _boost(self, table: Matrix, labels: Matrix) -> tuple[list, list[float]]:
        """AdaBoost: each tree, and its vote."""
        from sklearn.tree import DecisionTreeClassifier

        trees: list = []
        votes: list[float] = []
        seeds = np.random.RandomState(self.seed)
        weights = np.full(len(labels), 1 / len(labels))
        for _ in range(self.trees):
            weights = np.maximum(weights, np.finfo(float).eps)
            seed = seeds.randint(2**31 - 1)
            tree = DecisionTreeClassifier(max_depth=self.depth, max_features="sqrt", random_state=seed)
            tree.fit(table, labels, weights, check_input=False)
            is_wrong = tree.predict(table, check_input=False) != labels
            error = np.average(is_wrong, weights=weights)
            if error == 0:  # nothing is left to learn
                return [*trees, tree], [*votes, 1.0]
            if error >= 0.5 and trees:  # no better than a coin
                break
            trees.append(tree)
            votes.append(np.log((1 - error) / error))
            weights = np.exp(np.log(weights) + votes[-1] * is_wrong)
            weights /= weights.sum()
        return trees, votes

    def score(self, network: Network) -> Matrix:
        from sklearn import config_context

        known = network.data.known
        if known.all() or not known.any():
            return network.known
        features = PairFeatures(network.diseases, network.microbes)
        examples = np.concatenate([np.flatnonzero(known), self.negatives(features, known)])
        with config_context(assume_finite=True, skip_parameter_validation=True):
            trees, votes = self._boost(features.table(examples), known.ravel()[examples])
        return features.tree_votes(trees, votes)
