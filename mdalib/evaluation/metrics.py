"""Metrics and curves, from the table of test pairs that `outcomes` makes."""

import numpy as np
import pandas as pd

from mdalib.errors import choose
from mdalib.ties import TOLERANCE

# These are means of values that each belong to a disease, so a jackknife over diseases gives their intervals.
MEANS = ("global_auc", "local_auc", "warm_global_auc", "warm_local_auc", "ndcg20", "precision10")
POOLED = ("aupr", "mcc")  # these are of a whole split, and are worked out again without each disease
ALL = (
    *("global_auc", "local_auc", "pooled_local_auc", "warm_global_auc", "warm_local_auc"),
    *("cold_global_auc", "cold_local_auc", "aupr", "ndcg20", "precision10", "mcc"),
)
Pairs = dict[str, np.ndarray]


def _ranks(pairs: Pairs, local: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many candidates are above each test pair, tie with it, and there are in all: of its disease, or of any."""
    if local:
        return pairs["local_above"], pairs["local_tied"], pairs["local_candidates"]
    return pairs["above"], pairs["tied"], pairs["candidates"]


def values(pairs: Pairs, metric: str) -> tuple[np.ndarray, np.ndarray]:
    """The values whose mean is a metric, and the disease of each."""
    diseases = pairs["disease"].astype(int)
    if metric in ("ndcg20", "precision10"):
        ranked, width = np.isfinite(pairs[metric]), diseases.max() + 1
        lists, owner = np.unique((pairs["split"] * width + diseases)[ranked], return_inverse=True)
        return np.bincount(owner, pairs[metric][ranked]), lists % width
    above, tied, count = _ranks(pairs, local="local" in metric)
    use = count > 0
    if metric.startswith(("warm", "cold")):
        use &= pairs["warm"] == metric.startswith("warm")
    return 1 - (above + tied / 2)[use] / count[use], diseases[use]


def hits(above: np.ndarray, group: np.ndarray, tops: np.ndarray) -> np.ndarray:
    """For each of `tops`, how many pairs lie within it, in expectation over the orders of ties."""

    def ramps(starts: np.ndarray) -> np.ndarray:
        order = np.argsort(starts)
        begun = starts[order].searchsorted(tops)
        slope, offset = (np.append(0, (part / group)[order].cumsum())[begun] for part in (1, starts))
        return slope * tops - offset

    return np.clip(ramps(above) - ramps(above + group), 0, len(above))


def _pooled_local_curve(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    counts = np.sort(pairs["local_candidates"])
    tops = np.arange(counts[-1] + 2)
    # A tie counts half here too: a pair takes the middle rank of its group, as in the papers' scripts.
    found = np.sort(pairs["local_above"] + pairs["local_tied"] / 2 + 1).searchsorted(tops, "right")
    exhausted = counts.searchsorted(tops)
    listed = np.append(0, counts.cumsum())[exhausted] + tops * (len(counts) - exhausted)
    false = listed - (found - exhausted)
    return false / max(counts.sum(), 1), found / len(counts)


def roc(pairs: Pairs, kind: str = "global") -> pd.DataFrame:
    """The curve whose area is `global_auc`, `local_auc` or `pooled_local_auc`."""
    if (kind := choose("curve", kind, ("global", "local", "pooled_local"))) == "pooled_local":
        false, true = _pooled_local_curve(pairs)
    else:
        above, tied, count = _ranks(pairs, local=kind == "local")
        false = np.linspace(0, 1, 1001)
        true = hits(above / (count + 1), (tied + 1) / (count + 1), false) / len(above)
    return pd.DataFrame({"fpr": false, "tpr": true})


def _average_precision(pairs: Pairs, weight: float = 1) -> float:
    false = pairs["above"] + pairs["tied"]
    order = np.lexsort((-pairs["score"], false))
    false, score = false[order], pairs["score"][order]
    last = np.append((np.diff(false) > 0) | (-np.diff(score) > TOLERANCE * np.abs(score[1:])), True)
    true = np.flatnonzero(last)[last.cumsum() - last] + 1  # tied pairs share the threshold of the last of them
    return float(np.mean(true / (true + false / weight)))


def _mcc(pairs: Pairs, weight: float = 1) -> float:
    """Matthews' correlation coefficient, from the true and the false positives."""
    positives, negatives = weight * len(pairs["called"]), pairs["candidates"].mean()
    true = weight * pairs["called"].sum()
    false = pairs["calls"].mean() - true / len(np.unique(pairs["split"]))
    spread = (true + false) * (positives + negatives - true - false) * positives * negatives
    return (true * negatives - false * positives) / np.sqrt(spread) if spread > 0 else 0.0


def subset(pairs: Pairs, keep: np.ndarray) -> Pairs:
    return {name: column[keep] for name, column in pairs.items()}


def _parts(pairs: Pairs, pooled: bool) -> list[Pairs]:
    return [pairs] if pooled else [subset(pairs, pairs["split"] == number) for number in np.unique(pairs["split"])]


def by_disease(pairs: Pairs, metric: str, pooled: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each disease's total and count, such that the metric is the sum of the totals over that of the counts."""
    if metric in MEANS:
        each, diseases = values(pairs, metric)
        owner = np.unique(diseases, return_inverse=True)[1]
        return np.bincount(owner, each), np.bincount(owner)
    measure, parts = _average_precision if metric == "aupr" else _mcc, _parts(pairs, pooled)
    diseases, counts = np.unique(pairs["disease"], return_counts=True)
    whole = np.array([measure(part) for part in parts])
    without = np.tile(whole, (len(diseases), 1))
    for number, part in enumerate(parts):
        for disease in np.unique(part["disease"]):
            # The other test pairs are weighted up, so that their share among the candidates stays as it was.
            if (others := part["disease"] != disease).any():
                without[diseases.searchsorted(disease), number] = measure(subset(part, others), 1 / others.mean())
    # The jackknife's pseudo-values, centred on the metric itself.
    totals = whole.mean() * counts.sum() - without.mean(axis=1) * (counts.sum() - counts)
    return totals + counts * (whole.mean() - totals.sum() / counts.sum()), counts


def summarise(pairs: Pairs, pooled: bool) -> dict[str, float]:
    """Every metric. `aupr` and `mcc` are means over splits, unless the splits are `pooled` as in leave-one-out."""
    parts = _parts(pairs, pooled)
    false, true = _pooled_local_curve(pairs)
    found = {
        "pooled_local_auc": float(np.trapezoid(true, false)),
        "aupr": float(np.mean([_average_precision(part) for part in parts])),
        "mcc": float(np.mean([_mcc(part) for part in parts])),
    }
    for metric in set(ALL) - set(found):
        each = values(pairs, metric)[0]
        found[metric] = each.mean() if len(each) else np.nan
    return {metric: found[metric] for metric in ALL}
