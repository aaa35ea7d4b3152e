"""The base of every method. Subclassing it is all that registering takes."""

import dataclasses
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from mdalib.errors import UserError, choose, whole_number
from mdalib.evidence.associations import Associations
from mdalib.methods.declaration import Paper, Range
from mdalib.methods.interchangeable import ANYTHING
from mdalib.methods.memory import Memory, check
from mdalib.methods.network import Network
from mdalib.methods.prediction import Prediction
from mdalib.methods.question import Question
from mdalib.similarity.graph import Matrix
from mdalib.similarity.recipes import SIDES, Parsed, Recipe, parse
from mdalib.threads import SMALL, one_thread

REGISTRY: dict[str, type["Method"]] = {}


@dataclass(frozen=True, kw_only=True)
class Method:
    """The base of every method: parameters as dataclass fields, and one function, `score`.

    A subclass is found by its name, in the library, the widgets and the command line.

    Parameters
    ----------
    disease_similarity : str or DataFrame, default "gip"
        A recipe, or your own matrix.
    microbe_similarity : str or DataFrame, default "gip"
        Likewise, for the microbes.
    disease_features : DataFrame, optional
        Your own table, with a row for each disease. `score` finds it in the network, in its order.
    microbe_features : DataFrame, optional
        Likewise, for the microbes.
    seed : int, default 0
        For the random choices, so that they can be repeated.

    Examples
    --------
    >>> class Vote(mda.Method, listed=False):
    ...     def score(self, network):
    ...         return network.diseases @ network.known
    >>> print(Vote(disease_similarity="cosine").fit(mda.toy()).scores.loc["D1", "M3"].round(3))
    0.5
    """

    name: ClassVar[str]
    family: ClassVar[str]
    paper: ClassVar[Paper | None] = None
    fidelity: ClassVar[str] = ""
    equations: ClassVar[str] = ""  # as plain text, for its help
    signed: ClassVar[bool] = False  # whether a score above 0 means raised in patients, and one below 0 lowered
    takes_features: ClassVar[bool] = False  # of our own methods, only the wrappers do
    uses_similarities: ClassVar[bool] = True
    microbes_differ_by: ClassVar[tuple[str, ...]] = ("name",)  # see `interchangeable`
    memory: ClassVar[Memory] = Memory()

    disease_similarity: Recipe = "gip"
    microbe_similarity: Recipe = "gip"
    disease_features: pd.DataFrame | None = None
    microbe_features: pd.DataFrame | None = None
    seed: int = 0

    def __init_subclass__(cls, listed: bool = True) -> None:
        cls.name = vars(cls).get("name", cls.__name__)
        cls.family = vars(cls).get("family", cls.__module__.split(".")[-2] if cls.is_built_in() else "own")
        if not cls.is_built_in():  # what holds for our method need not hold for one derived from it
            for claim in ("microbes_differ_by", "paper", "fidelity", "equations"):
                setattr(cls, claim, vars(cls).get(claim, vars(Method)[claim]))
            if "score" in vars(cls) and cls.forecast.__module__.startswith("mdalib."):
                cls.forecast = Method.forecast  # type: ignore[method-assign]
            if cls.name in REGISTRY and REGISTRY[cls.name].is_built_in():
                raise UserError(f"{cls.name} is a built-in method; give yours another name.")
        if listed:
            REGISTRY[cls.name] = cls

    def __post_init__(self) -> None:
        for name, allowed in self.ranges().items():
            object.__setattr__(self, name, allowed.checked(f"{name} of {self.name}", getattr(self, name)))
        if any(isinstance(value, dataclasses.Field) for value in vars(type(self)).values()):
            raise UserError(f"{self.name} declares parameters, so it needs @dataclass(frozen=True) above it.")
        whole_number("seed", self.seed, 0)
        for side in SIDES:
            features = getattr(self, f"{side}_features")
            if features is not None and self.is_built_in() and not self.takes_features:
                raise UserError(f"{self.name} uses no features; give it a {side}_similarity, or use mda.classifier.")
            if features is not None and not isinstance(features, pd.DataFrame):
                raise UserError(f"{side}_features must be a DataFrame whose index has the {side}s' names.")
        self.recipes  # noqa: B018 - a bad recipe should fail now, not in the middle of a run

    def score(self, network: Network) -> Matrix:
        """A score for every disease and microbe, shaped like `network.known`.

        Parameters
        ----------
        network : Network
            The training matrix and its two similarities.

        Returns
        -------
        ndarray
            Higher means more likely.
        """
        if self.forecasts():
            raise UserError(f"{self.name} forecasts measured effects, and ranks no pairs; use protocol='cohorts'.")
        raise UserError(f"{self.name} needs a method score(self, network) that returns its scores.")

    def forecast(self, question: Question) -> pd.Series | pd.DataFrame:
        """Optional, for the `cohorts` protocol: signed effects, by taxon name or lineage.

        A table has them as `effect`, and their standard deviations as `spread`.
        """
        raise NotImplementedError

    @classmethod
    def forecasts(cls) -> bool:
        return cls.forecast is not Method.forecast

    @classmethod
    def only_forecasts(cls) -> bool:
        return cls.forecasts() and cls.score is Method.score

    def fit(self, data: Associations) -> Prediction:
        """Score every pair from these records. The method itself does not change.

        Parameters
        ----------
        data : Associations
            The table of associations.

        Returns
        -------
        Prediction
            With `.scores` and `.top(disease)`.
        """
        return Prediction(self.label, data, self._run_alone(self.network(data, merge=True)))

    def trace(self, data: Associations) -> pd.Series:
        """What an iterative method tries to lower, round by round.

        Parameters
        ----------
        data : Associations
            The table of associations.

        Returns
        -------
        Series
            A value for each round; empty if the method does not iterate.
        """
        network = self.network(data, merge=True)
        network.trace = []
        self._run_alone(network)
        return pd.Series(network.trace, pd.RangeIndex(1, len(network.trace) + 1, name="round"), float, self.name)

    def _run_alone(self, network: Network) -> Matrix:
        """Outside an evaluation, a large table gets every core."""
        with one_thread() if network.data.known.size <= SMALL else nullcontext():
            return self.run(network)

    def network(self, data: Associations, merge: bool = False) -> Network:
        """What `score` is given. With `merge`, the microbes that it cannot tell apart are computed once."""
        if not isinstance(data, Associations):
            raise UserError(f"Expected associations, not a {type(data).__name__}; use mda.load or mda.read first.")
        features = self.disease_features, self.microbe_features
        network = Network(data, self.recipes, self.traits if merge else ANYTHING, features)
        check(self.name, self.gigabytes(network), *data.shape)
        return network

    def run(self, network: Network) -> Matrix:
        """`score`, checked and as a plain array."""
        scores = self.score(network)
        if isinstance(scores, pd.DataFrame) and not pd.api.types.is_integer_dtype(scores.index):
            scores = scores.reindex(index=network.data.diseases, columns=network.data.microbes)
        scores = np.asarray(scores, dtype=float)
        if scores.shape != network.data.shape:
            raise UserError(f"{self.name} returned scores of shape {scores.shape}, not {network.data.shape}.")
        if not np.isfinite(scores).all():
            raise UserError(f"{self.label} returned a score that is not finite.")
        return scores

    def gigabytes(self, network: Network) -> float:
        """About how much memory a fit takes at its peak."""
        diseases, microbes = network.data.shape
        memory = self.memory
        if self.uses_similarities and self.recipes[1].copies > memory.similarities:
            memory = Memory(self.recipes[1].copies, memory.like_known)
        return memory.gigabytes(diseases, microbes, microbes if network.groups is None else len(network.groups))

    def but(self, **changes: Any) -> Self:
        """The same method with some parameters changed.

        Parameters
        ----------
        **changes
            New values, by name.

        Returns
        -------
        Method
            A new one.
        """
        names = [field.name for field in dataclasses.fields(self)]
        return dataclasses.replace(
            self, **{choose(f"parameter of {self.name}", n, names): v for n, v in changes.items()}
        )

    @classmethod
    def is_built_in(cls) -> bool:
        return cls.__module__.startswith("mdalib.")

    @property
    def runs_foreign_code(self) -> bool:
        """Whether this is, or wraps, a user's own method."""
        inner = (getattr(self, field.name) for field in dataclasses.fields(self))
        return not self.is_built_in() or any(isinstance(part, Method) and part.runs_foreign_code for part in inner)

    @classmethod
    def ranges(cls) -> dict[str, Range]:
        return {field.name: field.metadata["range"] for field in dataclasses.fields(cls) if "range" in field.metadata}

    @cached_property
    def recipes(self) -> tuple[Parsed, Parsed]:
        return parse(self.disease_similarity, "disease"), parse(self.microbe_similarity, "microbe")

    @cached_property
    def traits(self) -> frozenset[str]:
        """All that the method and its microbe similarity tell microbes apart by."""
        if self.microbe_features is not None:
            return ANYTHING
        return frozenset({*self.microbes_differ_by, *self.recipes[1].microbes_differ_by})

    def fixed_similarities(self) -> list[tuple[str, pd.DataFrame]]:
        """The side and matrix of each similarity that was given as a table or a file."""
        parts = ((side, part) for side, recipe in zip(SIDES, self.recipes, strict=True) for part in recipe.walk())
        return [(side, part.settings["table"]) for side, part in parts if "table" in part.settings]

    def features_for(self, data: Associations) -> dict[str, pd.DataFrame]:
        """The features of each side that has any, with a row for each of the data's names."""
        sides = [side for side in SIDES if getattr(self, f"{side}_features") is not None]
        return {side: getattr(self.network(data), f"{side}_features") for side in sides}

    def with_tables(self, kind: str, change: Callable[[str, pd.DataFrame], Any]) -> Self:
        """The same method with `change(side, table)` for each "similarity", or each "features", given as a table."""
        given = {f"{side}_{kind}": (side, getattr(self, f"{side}_{kind}")) for side in SIDES}
        changed = {name: change(side, own) for name, (side, own) in given.items() if isinstance(own, pd.DataFrame)}
        return dataclasses.replace(self, **changed) if changed else self

    @property
    def changes(self) -> dict[str, Any]:
        """The parameters that differ from their defaults."""
        pairs = ((field, getattr(self, field.name)) for field in dataclasses.fields(self))
        return {f.name: value for f, value in pairs if not (np.isscalar(value) or value is None) or value != f.default}

    def _arguments(self) -> list[str]:
        return [f"{name}={value!r}" if np.isscalar(value) else f"{name}=..." for name, value in self.changes.items()]

    @property
    def label(self) -> str:
        """The name, and any changed parameters."""
        return f"{self.name}({', '.join(self._arguments())})".removesuffix("()")

    @property
    def code(self) -> str:
        """The Python that makes this method."""
        return f"mda.method({', '.join([repr(self.name), *self._arguments()])})"
