"""Any scikit-learn classifier as a method."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mdalib.errors import UserError
from mdalib.methods.base import Method
from mdalib.methods.declaration import parameter
from mdalib.methods.memory import Memory
from mdalib.methods.network import Network
from mdalib.similarity.graph import Matrix, normalise_rows, without_diagonal

BLOCK = 200_000  # pairs whose features are held at once


def _side_features(table: pd.DataFrame | None, count: int) -> Matrix:
    """As numbers: a column for each category, and the column's mean where a value is missing or infinite."""
    if table is None:
        return np.empty((count, 0))
    numbers = pd.get_dummies(table).astype(float).replace([np.inf, -np.inf], np.nan)
    return numbers.fillna(numbers.mean()).fillna(0).to_numpy()


@dataclass(frozen=True, kw_only=True)
class Classifier(Method, listed=False):
    """Tell the known pairs from a sample of the unknown ones, by four features of the network and any side features."""

    family, takes_features = "own", True
    memory = Memory(similarities=3, like_known=8)

    estimator: Any
    negatives: int = parameter(5, between=(1, 100), log=True, about="unknown pairs drawn for each known one")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "name", type(self.estimator).__name__)

    @property
    def runs_foreign_code(self) -> bool:
        return True

    def _arguments(self) -> list[str]:
        return [argument for argument in super()._arguments() if argument != "estimator=..."]

    def score(self, network: Network) -> Matrix:
        from sklearn.base import clone

        known = network.known
        if known.all() or not known.any():
            return known
        # Each pair's own label is left out of its features, or the model would learn to spot what a test pair lacks.
        of_pairs = [
            np.log1p(network.disease_degrees - known),
            np.log1p(network.microbe_degrees - known),
            normalise_rows(without_diagonal(network.diseases)) @ known,
            known @ normalise_rows(without_diagonal(network.microbes)).T,
        ]
        of_diseases = _side_features(network.disease_features, known.shape[0])
        of_microbes = _side_features(network.microbe_features, known.shape[1])

        def features(cells: Matrix) -> Matrix:
            disease, microbe = np.divmod(cells, known.shape[1])
            return np.column_stack(
                [*(own[disease, microbe] for own in of_pairs), of_diseases[disease], of_microbes[microbe]]
            )

        # Only warm pairs are examples. Every cold one is a known pair, which would teach "empty columns first".
        warm = (of_pairs[0] > 0) & (of_pairs[1] > 0)
        examples = warm if len(np.unique(known[warm])) == 2 else np.ones_like(warm)
        positives, unknown = (np.flatnonzero(examples & (known == label)) for label in (1, 0))
        drawn = np.random.default_rng(self.seed).permutation(unknown)[: self.negatives * len(positives)]
        cells = np.concatenate([positives, drawn])
        model = clone(self.estimator)
        unseeded = [
            name for name, value in model.get_params().items() if name.endswith("random_state") and value is None
        ]
        model.set_params(**dict.fromkeys(unseeded, self.seed)).fit(features(cells), known.ravel()[cells].astype(int))
        blocks = map(features, np.array_split(np.arange(known.size), known.size // BLOCK + 1))
        if hasattr(model, "predict_proba"):
            return np.concatenate([model.predict_proba(block)[:, 1] for block in blocks]).reshape(known.shape)
        return np.concatenate([model.decision_function(block) for block in blocks]).reshape(known.shape)


def classifier(estimator: Any, **settings: Any) -> Classifier:
    """A scikit-learn classifier or pipeline as a method, fitted anew in each fold.

    A pair's features are its two degrees and the votes of similar diseases and of similar microbes, all without its own
    label; then any side features.

    Parameters
    ----------
    estimator : classifier
        Anything with `fit`, and `predict_proba` or `decision_function`.
    **settings
        `disease_features`, `microbe_features`, the two similarities, or `negatives`: the unknown pairs drawn for each
        known one.

    Returns
    -------
    Classifier
        A method, to fit or to evaluate.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> mda.classifier(LogisticRegression(), negatives=2).name
    'LogisticRegression'
    """
    if isinstance(estimator, type):
        raise UserError(f"Give an estimator, not its class: {estimator.__name__}().")
    if not (hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")):
        raise UserError(f"{type(estimator).__name__} is no classifier: it needs predict_proba or decision_function.")
    return Classifier(estimator=estimator).but(**settings)
