"""Intervals and paired comparisons. The disease is the unit, since its pairs and cohorts are not independent."""

import itertools

import numpy as np
import pandas as pd
import scipy

from mdalib.errors import choose

FLIPS = 20_000  # random patterns of signs, where there are too many to try all


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's correction for many comparisons."""
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def sign_flip_test(differences: np.ndarray, seed: int = 0) -> np.ndarray:
    """Two-sided p-values for the sum of each column of paired differences, with a row for each disease.

    If two methods are alike, each disease's difference could as well have had the other sign. That holds at any
    number of diseases; with five or fewer, no p-value can be below 0.05.
    """
    if 2 ** len(differences) <= FLIPS:
        signs = np.array(list(itertools.product((1, -1), repeat=len(differences))))
    else:
        signs = np.random.default_rng(seed).choice((1, -1), (FLIPS, len(differences)))
        signs[0] = 1  # what was seen is one of the patterns
    sums = np.abs(signs @ differences)
    return (sums >= sums[0] - 1e-9).mean(axis=0)


def margins(totals: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Half the 95% interval of each column's sum over the sum of `counts`: a jackknife over diseases, with Student's t.

    Where all diseases count alike, this is the usual t interval.
    """
    diseases = len(counts)
    if diseases < 2:
        return np.full(totals.shape[1], np.inf)
    without_each = (totals.sum(axis=0) - totals) / (counts.sum() - counts)[:, None]
    departures = without_each - totals.sum(axis=0) / counts.sum()
    error = np.sqrt((diseases - 1) / diseases * (departures**2).sum(axis=0))
    return scipy.special.stdtrit(diseases - 1, 0.975) * error


def compare(
    totals: pd.DataFrame, counts: np.ndarray, metric: str, baseline: str | None, seed: int, least: float = 0
) -> pd.DataFrame:
    """Each method's metric with its 95% interval, and its paired difference from `baseline`, best first.

    `totals` has a column for each method and a row for each disease: the sum of that disease's `counts` values.
    The metric is the mean of all those values, and lies from `least` to 1.
    """
    values = totals.to_numpy()
    mean, margin = values.sum(axis=0) / counts.sum(), margins(values, counts)
    table = pd.DataFrame({metric: mean}, index=pd.Index(totals.columns, name="method"))
    table["low"], table["high"] = np.maximum(mean - margin, least), np.minimum(mean + margin, 1)
    if baseline is not None:
        place = table.index.get_loc(choose("baseline", baseline, totals.columns))
        gaps = values - values[:, [place]]
        gap, margin = mean - mean[place], margins(gaps, counts)
        table["difference"] = gap
        table["difference_low"] = np.maximum(gap - margin, least - 1)
        table["difference_high"] = np.minimum(gap + margin, 1 - least)
        table["p_holm"] = np.insert(holm(np.delete(sign_flip_test(gaps, seed), place)), place, np.nan)
    return table.sort_values(metric, ascending=False, kind="stable")
