"""Intervals and paired comparisons, from a bootstrap over diseases."""

import numpy as np
import pandas as pd

from mdalib.errors import UserError, choose
from mdalib.evaluation import metrics

RESAMPLES = 10_000


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's correction for many comparisons."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def compare(pairs: dict[str, metrics.Pairs], metric: str, baseline: str | None, seed: int) -> pd.DataFrame:
    """Each method's metric with its 95% interval, and its paired difference from `baseline`, best first."""
    metric = choose("metric with an interval", metric, metrics.MEANS)
    each = [metrics.values(own, metric) for own in pairs.values()]
    diseases, owner = np.unique(each[0][1], return_inverse=True)  # the same for every method
    if not len(diseases):
        raise UserError(f"No test pair counts towards {metric} in this protocol; the nearest metric is 'local_auc'.")
    totals, counts = np.column_stack([np.bincount(owner, values) for values, _ in each]), np.bincount(owner)
    drawn = np.random.default_rng(seed).multinomial(len(diseases), np.full(len(diseases), 1 / len(diseases)), RESAMPLES)
    resampled = drawn @ totals / (drawn @ counts)[:, None]
    table = pd.DataFrame({metric: totals.sum(axis=0) / counts.sum()}, index=pd.Index(pairs, name="method"))
    table["low"], table["high"] = np.percentile(resampled, [2.5, 97.5], axis=0)
    if baseline is not None:
        place = table.index.get_loc(choose("baseline", baseline, pairs))
        gaps = (resampled - resampled[:, [place]]).round(12)
        table["difference"] = table[metric] - table[metric].iloc[place]
        table["difference_low"], table["difference_high"] = np.percentile(gaps, [2.5, 97.5], axis=0)
        rarer = np.minimum((gaps <= 0).sum(axis=0), (gaps >= 0).sum(axis=0))
        p_values = np.delete(np.minimum(2 * (rarer + 1) / (RESAMPLES + 1), 1), place)
        table["p_holm"] = np.insert(holm(p_values), place, np.nan)
    return table.sort_values(metric, ascending=False, kind="stable")
