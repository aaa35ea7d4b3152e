"""The result of the `cohorts` protocol."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdalib.errors import UserError, choose
from mdalib.evaluation import latex, statistics
from mdalib.evaluation.patients.folds import CohortSplits
from mdalib.evaluation.patients.metrics import METRICS, judge


def usual_baseline(metric: str) -> str:
    return "Popularity" if metric.casefold() == "detection_auc" else "Generic"


class Answer(NamedTuple):
    """One method's forecast for the judged taxa of one cohort."""

    forecast: np.ndarray
    spread: np.ndarray  # NaN where the method states none
    signed: bool
    seconds: float


class CohortEvaluation:
    """Several methods on the same held-out cohorts, from `mda.evaluate(..., protocol="cohorts")`.

    Attributes
    ----------
    summary : DataFrame
        A row for each method.
    by_cohort : DataFrame
        A row for each method and cohort.

    Examples
    --------
    >>> run = mda.evaluate(["Votes", "Generic"], "simulated", "cohorts")
    >>> run.methods
    ['Votes', 'Generic']
    """

    def __init__(self, splits: CohortSplits, answers: dict[str, dict[str, Answer]], notes: dict[str, str]) -> None:
        self.splits, self._answers, self.notes = splits, answers, notes

    @property
    def methods(self) -> list[str]:
        return list(self._answers)

    @cached_property
    def by_cohort(self) -> pd.DataFrame:
        """The metrics, for each method and cohort."""
        rows = []
        for cohort, disease in self.splits.judged["disease"].items():
            truth = self.splits.truth(cohort)
            for method, answers in self._answers.items():
                *answer, seconds = answers[cohort]
                described = {"method": method, "cohort": cohort, "disease": disease, "taxa": len(truth)}
                rows.append(described | judge(*answer, truth) | {"seconds": seconds})  # type: ignore[call-arg, arg-type]
        return self.splits.data.stamp(pd.DataFrame(rows))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Each metric's mean over cohorts, and its mean over diseases, in which a much-studied one counts once."""
        each, metrics = self.by_cohort.groupby("method", sort=False), list(METRICS)
        of_disease = self.by_cohort.groupby(["method", "disease"])[metrics].mean()
        table = each[metrics].mean().join(of_disease.groupby("method").mean().add_suffix("_by_disease"))
        return self._marked(table.assign(cohorts=each.size(), seconds=each["seconds"].sum()))

    def forecasts(self, method: str, cohort: str) -> pd.DataFrame:
        """A method's held-out `forecast` for each judged taxon of a cohort, beside what was measured.

        Parameters
        ----------
        method : str
            One of this run's labels.
        cohort : str
            A cohort's name.

        Returns
        -------
        DataFrame
            A row for each taxon.
        """
        cohort = choose("cohort", cohort, self.splits.judged.index)
        answer = self._answers[choose("method", method, self._answers)][cohort]
        truth = self.splits.truth(cohort)[["cohort", "microbe", "effect", "se", "z"]].reset_index(drop=True)
        return self.splits.data.stamp(truth.assign(forecast=answer.forecast, spread=answer.spread))

    def leaderboard(self, metric: str = "spearman", baseline: str | None = None, seed: int = 0) -> pd.DataFrame:
        """Methods by a metric's mean over diseases, with 95% intervals, and paired differences from `baseline`.

        That is Generic, or for `detection_auc` Popularity, where the run has it, and else the first method.

        Parameters
        ----------
        metric : str, default "spearman"
            Such as "spearman" or "detection_auc".
        baseline : str, optional
            The method that the others are compared with.
        seed : int, default 0
            For the random choices, so that they can be repeated.

        Returns
        -------
        DataFrame
            A row for each method, the best first.
        """
        metric = choose("metric", metric, METRICS)
        means = self.by_cohort.pivot_table(metric, "disease", "method", sort=False)
        if means.empty:
            raise UserError(f"None of these methods has a {metric}; the nearest metric is 'detection_auc'.")
        baseline = baseline or (usual_baseline(metric) if usual_baseline(metric) in means else means.columns[0])
        least = -1 if metric == "spearman" else 0
        return self._marked(statistics.compare(means, np.ones(len(means)), metric, baseline, seed, least))

    def to_latex(
        self,
        metrics: Sequence[str] | str = METRICS[:4],
        digits: int = 3,
        intervals: bool = False,
        caption: str | None = None,
    ) -> str:
        """The means over diseases as a LaTeX table, with the best in bold.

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
        parts = []
        for metric in [metrics] if isinstance(metrics, str) else metrics:
            if self.by_cohort[metric := choose("metric", metric, METRICS)].notna().any():
                board = self.leaderboard(metric).reindex(self.methods).rename(columns={metric: "mean"})
                parts.append(board.assign(metric=metric, task="", sd=np.nan, note=pd.Series(self.notes)).reset_index())
        return latex.to_latex(pd.concat(parts, ignore_index=True), digits, intervals, caption)

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        return self.splits.data.stamp(table.assign(note=pd.Series(self.notes)) if any(self.notes.values()) else table)

    def title(self, what: str) -> str:
        """A heading for a figure of this evaluation."""
        return f"{what}: {len(self.splits.judged)} {self.splits.assay} cohorts, from {self.splits.data.title}"

    def __repr__(self) -> str:
        return f"{self.splits!r}\n{self.summary.to_string(float_format='{:.4f}'.format)}"

    def _repr_html_(self) -> str:
        return self.summary.round(4).to_html(na_rep="")
