"""The leaderboard: python benchmarks/leaderboard.py [--scheduler ADDRESS]

Finished folds are kept, so a run that is stopped continues. Every metric goes to results/leaderboard.csv.
"""

import argparse
from pathlib import Path

import pandas as pd
from pages import publish

import mdalib as mda
from mdalib.evaluation.tasks import REFERENCE


def run_all(names: list[str], splits, scheduler: str | None):
    """The evaluation of the methods that work on these splits, and why the others do not."""
    failed = {}
    while True:
        working = [name for name in names if name not in failed]
        try:
            return mda.evaluate(working, splits.data, splits, scheduler=scheduler), failed
        except mda.UserError as error:  # such an error starts with the method's name; the rest are then in the cache
            if (name := str(error).split()[0]) not in working:
                raise
            failed[name] = str(error)


def cells(run, metric: str, failed: dict[str, str]) -> pd.Series:
    """A value with its interval, marked where it surely differs from Popularity's."""
    board = run.leaderboard(metric)
    marks = board["difference"].map(lambda gap: " ▲" if gap > 0 else " ▼").where(board["p_holm"] < 0.05, "")
    shown = [f"{row[metric]:.3f} ({row['low']:.2f}–{row['high']:.2f})" for _, row in board.iterrows()]
    return pd.concat([shown + marks, pd.Series(failed, dtype="str")])


def main(scheduler: str | None) -> None:
    catalogue = mda.methods()
    everyone, runs = list(catalogue.index), {}
    for task in REFERENCE:
        runs[task] = run_all(everyone, mda.reference_task(task), scheduler)
    ndcg = pd.DataFrame({task: run.summary["ndcg20"] for task, (run, _) in runs.items()}).reindex(everyone)
    table = pd.DataFrame({task: cells(run, "ndcg20", failed) for task, (run, failed) in runs.items()})
    table.insert(0, "mean", ndcg.mean(axis=1, skipna=False))
    publish("leaderboard.md", "reference", table.sort_values("mean", ascending=False).rename_axis("method"))

    runs["hmdad loocv"] = run, failed = run_all(everyone, mda.splits("hmdad"), scheduler)
    table = pd.DataFrame({metric: cells(run, metric, failed) for metric in ("global_auc", "warm_local_auc", "ndcg20")})
    publish("leaderboard.md", "loocv", table.sort_values("global_auc", ascending=False).rename_axis("method"))

    core = [*mda.COMPARED, *catalogue.index[catalogue["family"].isin(["rivals", "baseline", "scout"])]]
    others = {
        "bugsigdb new-disease": mda.splits("bugsigdb", "new-disease"),
        "bugsigdb new-microbe": mda.splits("bugsigdb", "new-microbe"),
        "bugsigdb transfer to peryton": mda.splits("bugsigdb", "transfer", target="peryton"),
        "peryton time": mda.splits("peryton", "time"),
    }
    runs |= {task: run_all(core, splits, scheduler) for task, splits in others.items()}
    table = pd.DataFrame({task: cells(runs[task][0], "ndcg20", runs[task][1]) for task in others})
    publish("leaderboard.md", "others", table.loc[core].rename_axis("method"))

    sizes = {task: run.summary.iloc[0][["test_pairs", "unscored_pairs"]].astype(int) for task, (run, _) in runs.items()}
    publish("leaderboard.md", "sizes", pd.DataFrame(sizes).T.rename_axis("task"))
    every = {task: run.summary.join(run.leaderboard().drop(columns="ndcg20")) for task, (run, _) in runs.items()}
    Path("results").mkdir(exist_ok=True)
    pd.concat(every, names=["task"]).to_csv("results/leaderboard.csv")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheduler")
    main(parser.parse_args().scheduler)
