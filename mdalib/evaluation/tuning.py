"""Searching a method's declared ranges inside the training data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import scipy

from mdalib.errors import UserError, choose, whole_number
from mdalib.evaluation import metrics, protocols
from mdalib.evaluation.runner import evaluate
from mdalib.evidence.associations import Associations
from mdalib.methods import Matrix, Method, Network, registry
from mdalib.methods.registry import MethodLike


@dataclass(frozen=True, kw_only=True)
class Tuned(Method, listed=False):
    """A method that chooses its parameters anew from whatever it is fitted on, so that evaluating it is nested."""

    takes_features = True

    base: Method
    parameters: tuple[str, ...]
    trials: int
    metric: str
    protocol: str | None
    results: pd.DataFrame | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        # Its network is the one that its base would be given.
        for name in ("disease_similarity", "microbe_similarity", "disease_features", "microbe_features"):
            object.__setattr__(self, name, getattr(self.base, name))
        for name in ("signed", "uses_similarities", "memory"):
            object.__setattr__(self, name, getattr(self.base, name))
        super().__post_init__()
        object.__setattr__(self, "name", f"tuned {self.base.name}")

    def _trials(self) -> list[dict[str, float]]:
        """The method as given, then a Latin hypercube over the ranges."""
        ranges = self.base.ranges()
        trials = [{name: getattr(self.base, name) for name in self.parameters}]
        hypercube = scipy.stats.qmc.LatinHypercube(len(self.parameters), seed=self.seed)
        for shares in hypercube.random(self.trials - 1):
            trials.append({name: ranges[name].at(share) for name, share in zip(self.parameters, shares, strict=True)})
        return trials

    def search(self, data: Associations, **running: Any) -> pd.DataFrame:
        """Each trial's parameters and its score on inner splits, best first. `running` goes to `evaluate`."""
        protocol, trials = self.protocol or protocols.most_realistic(data), self._trials()
        inner = protocols.splits(data, protocol, self.seed, **({"repeats": 1} if protocol == "kfold" else {}))
        run = evaluate({str(n): self.base.but(**trial) for n, trial in enumerate(trials)}, data, inner, **running)
        table = pd.DataFrame(trials).assign(**{self.metric: run.summary[self.metric].to_numpy().round(12)})
        return table.sort_values(self.metric, ascending=False, kind="stable").reset_index(drop=True)

    def _winner(self, results: pd.DataFrame) -> Method:
        return self.base.but(**{name: results[name].iloc[0] for name in self.parameters})

    @property
    def best(self) -> Method:
        """The winner on the data given to `tune`. Scoring it on that same data would flatter it."""
        if self.results is None:
            raise UserError("There is no best yet; give the data, as in mda.tune(method, data).")
        return self._winner(self.results)

    def score(self, network: Network) -> Matrix:
        winner = self._winner(self.search(network.data, jobs=1, cache=False, progress=False))
        return winner.run(network)

    def with_tables(self, kind: str, change: Callable[[str, pd.DataFrame], Any]) -> "Tuned":
        return replace(self, base=self.base.with_tables(kind, change))

    @property
    def label(self) -> str:
        return f"tuned {self.base.label}"


def tune(
    method: MethodLike,
    data: Associations | None = None,
    *,
    parameters: Sequence[str] | None = None,
    trials: int = 20,
    metric: str = "ndcg20",
    protocol: str | None = None,
    seed: int = 0,
    **running: Any,
) -> Tuned:
    """A method that tunes itself on its training data, to pass to `evaluate` or to fit.

    Parameters
    ----------
    method : str or Method
        A method, or its name from `mda.methods()`.
    data : Associations, optional
        With it, the search also runs now: see `.results` and `.best`.
    parameters : list of str, optional
        Those to search; by default all that are declared.
    trials : int, default 20
        The settings to try: the method as given, then a Latin hypercube.
    metric : str, default "ndcg20"
        A column of `Evaluation.summary`, such as "ndcg20" or "global_auc".
    protocol : str, optional
        Of the inner splits: by default `studies` where the records allow it, and else `kfold`.
    seed : int, default 0
        For the random choices, so that they can be repeated.
    **running
        Passed to `evaluate`, such as `jobs`.

    Returns
    -------
    Tuned
        A method that searches anew whenever it is fitted, so that evaluating it is fair.

    Examples
    --------
    >>> len(mda.tune("RP3", mda.load("simulated"), trials=3).results)
    3
    """
    base = registry.method(method)
    ranges = base.ranges()
    if not (tunable := [name for name, allowed in ranges.items() if allowed.tune]):
        raise UserError(f"{base.name} declares no parameter to tune.")
    if running and data is None:
        raise UserError(f"{next(iter(running))} applies to a search on data; give the data, or pass it to evaluate.")
    tuned = Tuned(
        base=base,
        parameters=tuple(choose(f"parameter of {base.name}", name, ranges) for name in parameters or tunable),
        trials=whole_number("trials", trials, 2),
        metric=choose("metric", metric, metrics.ALL),
        protocol=protocol and choose("protocol", protocol, protocols.PROTOCOLS),
        seed=seed,
    )
    return tuned if data is None else replace(tuned, results=tuned.search(data, **running))
