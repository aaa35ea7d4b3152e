"""The leaderboard: python benchmarks/leaderboard.py [--scheduler ADDRESS]

Finished folds are kept, so a run that is stopped continues. Every metric goes to results/leaderboard.csv.
"""

import argparse
from pathlib import Path

import pandas as pd
from pages import publish

import mdalib as mda
from mdalib.evaluation.tasks import REFERENCE


def run_all(names: list[str], protocol, scheduler: str | None, **options):
    """The evaluation of the methods that work under a protocol, and why the others do not."""
    failed = {}
    while True:
        working = [name for name in names if name not in failed]
        try:
            return mda.evaluate(working, protocol=protocol, scheduler=scheduler, **options), failed
        except mda.UserError as error:  # such an error starts with the method's name; the rest are then in the cache
            if (name := str(error).split()[0]) not in working:
                raise
            failed[name] = str(error)


def cells(run, metric: str, failed: dict[str, str]) -> pd.Series:
    """A value with its interval, marked where it surely differs from the baseline's."""
    board = run.leaderboard(metric)
    marks = board["difference"].map(lambda gap: " ▲" if gap > 0 else " ▼").where(board["p_holm"] < 0.05, "")
    shown = [f"{row[metric]:.3f} ({row['low']:.2f}–{row['high']:.2f})" for _, row in board.iterrows()]
    return pd.concat([shown + marks, pd.Series(failed, dtype="str")])


def against_patients(scheduler: str | None) -> None:
    everyone = list(mda.methods(forecasts=True).index)
    runs = {assay: run_all(everyone, "cohorts", scheduler, assay=assay) for assay in ("shotgun", "16S")}
    signed = {}
    for assay, (run, _) in runs.items():
        table = run.summary.dropna(subset="spearman")[["spearman", "sign20", "confirmed20"]]
        for metric in ("spearman", "confirmed20"):
            table[f"{metric} by disease"] = cells(run, metric, {})
        signed[assay] = table.sort_values("spearman", ascending=False)
    table = pd.concat(signed, names=["cohorts", "method"]).reset_index("method")
    publish("leaderboard.md", "signed", table)

    table = pd.DataFrame({assay: cells(run, "detection_auc", failed) for assay, (run, failed) in runs.items()})
    publish("leaderboard.md", "detection", table.sort_values("shotgun", ascending=False).rename_axis("method"))
    pd.concat({assay: run.by_cohort for assay, (run, _) in runs.items()}).to_csv("results/cohorts.csv", index=False)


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
    against_patients(scheduler)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheduler")
    main(parser.parse_args().scheduler)
