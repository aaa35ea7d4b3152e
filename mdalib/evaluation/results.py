"""The result of an evaluation."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mdalib.errors import UserError, choose
from mdalib.evaluation import latex, metrics, statistics
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.leaks import LEAKING
from mdalib.evaluation.metrics import ALL, MEANS, POOLED
from mdalib.evaluation.outcomes import COLUMNS, Outcome
from mdalib.ties import chance_within

PAPER_METRICS = ("global_auc", "aupr", "ndcg20")


class Evaluation:
    """Several methods on the same splits, from `mda.evaluate`.

    Attributes
    ----------
    summary : DataFrame
        A row for each method, with every metric.
    splits : Splits
        What they were tested on.

    Examples
    --------
    >>> run = mda.evaluate(["DiseaseDegree", "Popularity"], mda.toy())
    >>> run.summary["local_auc"]["DiseaseDegree"].item()  # all of a disease's microbes tie
    0.5
    """

    def __init__(
        self,
        splits: Splits,
        outcomes: dict[str, list[Outcome]],
        as_published: bool = False,
        notes: dict[str, str] | None = None,
    ) -> None:
        self.notes = notes or dict.fromkeys(outcomes, "")
        self.splits, self.as_published, self._outcomes = splits, as_published, outcomes
        self._pooled = splits.protocol == "loocv"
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
            metrics.summarise(self._pairs[name], self._pooled)
            | {
                "test_pairs": sum(len(fold.pairs) for fold in folds),
                "unscored_pairs": sum(fold.unscored for fold in folds),
                "seconds": sum(fold.seconds for fold in folds),
            }
            for name, folds in self._outcomes.items()
        ]
        return self._marked(pd.DataFrame(rows, index=pd.Index(self.methods, name="method")))

    def pairs(self, method: str) -> pd.DataFrame:
        """Each test pair's score, and how many candidates beat it or tie with it.

        Parameters
        ----------
        method : str
            One of this run's labels.

        Returns
        -------
        DataFrame
            A row for each test pair.
        """
        own, data = self._pairs[choose("method", method, self._pairs)], self.splits.data
        names = {
            "split": np.array([part.name for part in self.splits.parts])[own["split"]],
            "disease": data.diseases[own["disease"].astype(int)],
            "microbe": data.microbes[own["microbe"].astype(int)],
        }
        counts = {name: own[name].astype(int) for name in COLUMNS[4:10]}
        return self._marked(pd.DataFrame(names | {"score": own["score"], "warm": own["warm"] == 1} | counts), method)

    def roc(self, method: str, kind: str = "global") -> pd.DataFrame:
        """A method's ROC curve.

        Parameters
        ----------
        method : str
            One of this run's labels.
        kind : str, default "global"
            "global", "local" or "pooled_local".

        Returns
        -------
        DataFrame
            The false and the true positive rates, as `fpr` and `tpr`.
        """
        return self._marked(metrics.roc(self._pairs[choose("method", method, self._pairs)], kind), method)

    def hits(self, tops: Sequence[int] = (10, 50, 100, 200, 500, 1000)) -> pd.DataFrame:
        """How many test pairs rank within the top N of all candidates.

        Parameters
        ----------
        tops : list of int, optional
            Each N of the top N.

        Returns
        -------
        DataFrame
            A row for each method.
        """
        found = [metrics.hits(own["above"], own["tied"] + 1, np.array(tops)).round(6) for own in self._pairs.values()]
        return self._marked(pd.DataFrame(found, self.summary.index, pd.Index(tops, name="top")))

    def overlaps(self, top: int = 100, methods: Sequence[str] | None = None) -> pd.DataFrame:
        """For each set of methods, the test pairs that just those rank within the top N, more likely than not.

        Parameters
        ----------
        top : int, default 100
            The N of the top N.
        methods : list of str, optional
            Some of this run's labels.

        Returns
        -------
        DataFrame
            A row for each set, for `plots.upset`.
        """
        chosen = {name: self._pairs[choose("method", name, self._pairs)] for name in methods or self.methods}
        inside = pd.DataFrame(
            {name: chance_within(top, own["above"], own["tied"] + 1) >= 0.5 for name, own in chosen.items()}
        )
        counted = inside[inside.any(axis=1)].groupby(list(chosen)).size().rename("pairs")
        return self._marked(counted.sort_values(ascending=False, kind="stable").reset_index())

    def leaderboard(self, metric: str = "ndcg20", baseline: str | None = None, seed: int = 0) -> pd.DataFrame:
        """Methods by a metric, with 95% intervals and paired differences from a `baseline`.

        Parameters
        ----------
        metric : str, default "ndcg20"
            A column of `Evaluation.summary`, such as "ndcg20" or "global_auc".
        baseline : str, optional
            By default Popularity, or where the run lacks it, the first method: so put the whole method before its
            ablations.
        seed : int, default 0
            For the random choices, so that they can be repeated.

        Returns
        -------
        DataFrame
            A row for each method, the best first.
        """
        baseline = baseline or ("Popularity" if "Popularity" in self._pairs else self.methods[0])
        metric = choose("metric with an interval", metric, (*metrics.MEANS, *metrics.POOLED))
        each = {name: metrics.by_disease(own, metric, self._pooled) for name, own in self._pairs.items()}
        counts = each[self.methods[0]][1]  # the same for every method
        if not len(counts):
            raise UserError(
                f"No test pair counts towards {metric} in this protocol; the nearest metric is 'local_auc'."
            )
        totals = pd.DataFrame({name: own for name, (own, _) in each.items()})
        return self._marked(statistics.compare(totals, counts, metric, baseline, seed, -1 if metric == "mcc" else 0))

    @cached_property
    def by_repeat(self) -> pd.DataFrame:
        """The metrics of each method in each repeat of the folds. A protocol without repeats has one."""
        repeats = np.array([part.repeat for part in self.splits.parts])
        rows = {
            (name, repeat): metrics.summarise(metrics.subset(own, repeats[own["split"]] == repeat), self._pooled)
            for name, own in self._pairs.items()
            for repeat in np.unique(repeats[own["split"]]).tolist()
        }
        return pd.DataFrame(rows).T.rename_axis(["method", "repeat"])

    def results(self, metrics: Sequence[str] | str = PAPER_METRICS) -> pd.DataFrame:
        """A row for each method and metric: its `mean`, its `sd` over repeats, and its 95% interval over diseases.

        The `sd` says only how much the dealing of the folds matters. The interval says how far the figure generalises.

        Parameters
        ----------
        metrics : list of str or str, optional
            Columns of `summary`.

        Returns
        -------
        DataFrame
            In long form, to filter or to save.
        """
        parts = []
        for metric in dict.fromkeys(
            choose("metric", own, ALL) for own in ([metrics] if isinstance(metrics, str) else metrics)
        ):
            spread = self.by_repeat[metric].groupby("method").std()
            table = pd.DataFrame({"metric": metric, "mean": self.summary[metric], "sd": spread}, self.summary.index)
            has_interval = metric in (*MEANS, *POOLED) and table["mean"].notna().all()
            bounds = self.leaderboard(metric) if has_interval else pd.DataFrame()
            parts.append(table.join(bounds.reindex(columns=["low", "high"])).assign(note=pd.Series(self.notes)))
        table = pd.concat(parts).rename_axis("method").reset_index()
        table.insert(0, "task", f"{self.splits.data.name} {self.splits.protocol}")
        return self.splits.data.stamp(table)

    def to_latex(
        self,
        metrics: Sequence[str] | str = PAPER_METRICS,
        digits: int = 3,
        intervals: bool = False,
        caption: str | None = None,
    ) -> str:
        """`results` as a LaTeX table that needs no package, with the best in bold.

        Names and the caption are printed as they are.

        Parameters
        ----------
        metrics : list of str or str, optional
            Columns of `summary`.
        digits : int, default 3
            Decimal places.
        intervals : bool, default False
            Give the 95% intervals, and not the standard deviations over repeats.
        caption : str, optional
            Makes it a floating table with this caption.

        Returns
        -------
        str
            The LaTeX.
        """
        return latex.to_latex(self.results(metrics), digits, intervals, caption)

    def plot_roc(self, kind: str = "global", ax: Any = None, published: pd.Series | None = None) -> Any:
        """Draw the ROC curves, with any `published` AUCs beside ours.

        Parameters
        ----------
        kind : str, default "global"
            "global", "local" or "pooled_local".
        ax : Axes, optional
            Where to draw; by default a new figure.
        published : Series, optional
            An AUC for any of the methods.

        Returns
        -------
        Axes
            The figure's axes.
        """
        from mdalib.evaluation.curves import draw_roc  # here, since Matplotlib is slow to load

        curves = {name: self.roc(name, kind) for name in self.methods}
        title = self.title(f"{kind.replace('_', ' ').capitalize()} ROC")
        return draw_roc(curves, self.summary[f"{kind}_auc"], published, title, ax)

    def title(self, what: str) -> str:
        """A heading for a figure of this evaluation."""
        title = f"{what}: {self.splits.protocol} on {self.splits.data.title}"
        leaking = [name for name, note in self.notes.items() if note.startswith(LEAKING)]
        if leaking and not self.as_published:
            return f"{title} (leaking: {', '.join(leaking)})"
        return f"{title} (leaking)" if leaking else title

    def _marked(self, table: pd.DataFrame, method: str | None = None) -> pd.DataFrame:
        """With a `note` if any method has one: each row's own, or in a table of them all, the gravest."""
        if any(self.notes.values()):
            if method:
                table = table.assign(note=self.notes[choose("method", method, self.notes)])
            elif table.index.name == "method":
                table = table.assign(note=pd.Series(self.notes))
            else:
                table = table.assign(note=max(self.notes.values(), key=lambda own: (own.startswith(LEAKING), own)))
        return self.splits.data.stamp(table)

    def __repr__(self) -> str:
        return f"{self.splits!r}\n{self.summary.to_string(float_format='{:.4f}'.format)}"

    def _repr_html_(self) -> str:
        return self.summary.round(4).to_html()
