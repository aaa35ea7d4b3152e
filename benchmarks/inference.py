"""Whether the leaderboard's tests and intervals hold where nothing is true: python benchmarks/inference.py"""

import pandas as pd
from pages import publish

import mdalib as mda

TRIALS = 1000
METRICS = ("ndcg20", "global_auc", "aupr", "mcc")


def null_trials(data) -> dict[str, str]:
    """Two random methods, again and again. The truth is their mean over all the trials."""
    splits, rows = mda.splits(data, "kfold", repeats=1), []
    for trial in range(TRIALS):
        methods = {name: mda.method("Random", seed=2 * trial + place) for place, name in enumerate("ab")}
        run = mda.evaluate(methods, protocol=splits, jobs=1, cache=False, progress=False)
        for metric in METRICS:
            row = run.leaderboard(metric).loc["b"]
            rows.append((metric, row[metric], row["low"], row["high"], row["p_holm"]))
    cells = {}
    for metric, own in pd.DataFrame(rows, columns=["metric", "value", "low", "high", "p"]).groupby(
        "metric", sort=False
    ):
        covered = (own["low"] <= own["value"].mean()) & (own["value"].mean() <= own["high"])
        cells[metric] = f"{(own['p'] < 0.05).mean():.1%} / {covered.mean():.0%}"
    return cells


if __name__ == "__main__":
    tables = {
        "4, simulated": mda.simulate(4, 60, 90),
        "10, simulated": mda.simulate(10, 100, 200),
        "39, HMDAD": "hmdad",
    }
    found = {name: null_trials(data) for name, data in tables.items()}
    publish("evaluation.md", "nulls", pd.DataFrame(found).T.rename_axis("diseases"))
