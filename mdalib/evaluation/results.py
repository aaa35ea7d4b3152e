"""The result of an evaluation."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mdalib.errors import UserError, choose
from mdalib.evaluation import metrics, statistics
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.outcomes import COLUMNS, Outcome
from mdalib.ties import chance_within

LEAKING = "leaking: the similarities saw the test pairs"


class Evaluation:
    """Several methods on the same splits. `summary` has a row for each."""

    def __init__(self, splits: Splits, outcomes: dict[str, list[Outcome]], as_published: bool = False) -> None:
        self.splits, self.as_published, self._outcomes = splits, as_published, outcomes
        self._pairs: dict[str, metrics.Pairs] = {}
        for name, folds in outcomes.items():
            columns = np.concatenate([fold.pairs for fold in folds]).T
            if not columns.size or not columns[COLUMNS.index("candidates")].any():
                raise UserError(
                    f"{splits.protocol} leaves nothing to rank in {splits.data.name}; try 'kfold', or more data."
                )
            owner = np.repeat(np.arange(len(folds)), [len(fold.pairs) for fold in folds])
            self._pairs[name] = dict(zip(COLUMNS, columns, strict=True), split=owner)

    @property
    def methods(self) -> list[str]:
        return list(self._pairs)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The metrics, the numbers of test pairs scored and not, and the seconds that the fits took."""
        rows = [
            metrics.summarise(self._pairs[name], pooled=self.splits.protocol == "loocv")
            | {
                "test_pairs": sum(len(fold.pairs) for fold in folds),
                "unscored_pairs": sum(fold.unscored for fold in folds),
                "seconds": sum(fold.seconds for fold in folds),
            }
            for name, folds in self._outcomes.items()
        ]
        return self._marked(pd.DataFrame(rows, index=pd.Index(self.methods, name="method")))

    def pairs(self, method: str) -> pd.DataFrame:
        """Each test pair's score, and how many candidates beat it or tie with it."""
        own, data = self._pairs[choose("method", method, self._pairs)], self.splits.data
        names = {
            "split": np.array([part.name for part in self.splits.parts])[own["split"]],
            "disease": data.diseases[own["disease"].astype(int)],
            "microbe": data.microbes[own["microbe"].astype(int)],
        }
        counts = {name: own[name].astype(int) for name in COLUMNS[4:10]}
        return self._marked(pd.DataFrame(names | {"score": own["score"], "warm": own["warm"] == 1} | counts))

    def roc(self, method: str, kind: str = "global") -> pd.DataFrame:
        """A ROC curve: "global", "local" or "pooled_local"."""
        return self._marked(metrics.roc(self._pairs[choose("method", method, self._pairs)], kind))

    def hits(self, tops: Sequence[int] = (10, 50, 100, 200, 500, 1000)) -> pd.DataFrame:
        """How many test pairs rank within the top N of all candidates."""
        found = [metrics.hits(own["above"], own["tied"] + 1, np.array(tops)).round(6) for own in self._pairs.values()]
        return self._marked(pd.DataFrame(found, self.summary.index, pd.Index(tops, name="top")))

    def overlaps(self, top: int = 100, methods: Sequence[str] | None = None) -> pd.DataFrame:
        """For each set of methods, the test pairs that just those rank within the top N, more likely than not."""
        chosen = {name: self._pairs[choose("method", name, self._pairs)] for name in methods or self.methods}
        inside = pd.DataFrame(
            {name: chance_within(top, own["above"], own["tied"] + 1) >= 0.5 for name, own in chosen.items()}
        )
        counted = inside[inside.any(axis=1)].groupby(list(chosen)).size().rename("pairs")
        return self._marked(counted.sort_values(ascending=False, kind="stable").reset_index())

    def leaderboard(self, metric: str = "ndcg20", baseline: str | None = None, seed: int = 0) -> pd.DataFrame:
        """Methods by a metric, with 95% intervals, and paired differences from Popularity or another `baseline`."""
        baseline = baseline or ("Popularity" if "Popularity" in self._pairs else None)
        metric = choose("metric with an interval", metric, metrics.MEANS)
        each = {name: metrics.values(own, metric) for name, own in self._pairs.items()}
        diseases, owner = np.unique(each[self.methods[0]][1], return_inverse=True)  # the same for every method
        if not len(diseases):
            raise UserError(
                f"No test pair counts towards {metric} in this protocol; the nearest metric is 'local_auc'."
            )
        totals = pd.DataFrame({name: np.bincount(owner, values) for name, (values, _) in each.items()})
        return self._marked(statistics.compare(totals, np.bincount(owner), metric, baseline, seed))

    def plot_roc(self, kind: str = "global", ax: Any = None, published: pd.Series | None = None) -> Any:
        """Draw the ROC curves, with any `published` AUCs beside ours."""
        from mdalib.evaluation.curves import draw_roc  # here, since Matplotlib is slow to load

        curves = {name: self.roc(name, kind) for name in self.methods}
        title = self.title(f"{kind.replace('_', ' ').capitalize()} ROC")
        return draw_roc(curves, self.summary[f"{kind}_auc"], published, title, ax)

    def title(self, what: str) -> str:
        """A heading for a figure of this evaluation."""
        title = f"{what}: {self.splits.protocol} on {self.splits.data.title}"
        return f"{title} (leaking)" if self.as_published else title

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        return self.splits.data.stamp(table.assign(note=LEAKING) if self.as_published else table)

    def __repr__(self) -> str:
        return f"{self.splits!r}\n{self.summary.to_string(float_format='{:.4f}'.format)}"

    def _repr_html_(self) -> str:
        return self.summary.round(4).to_html()
