"""Scout's yearly cuts, ablations, calibration and directions, and more databases: python benchmarks/scout.py"""

import pandas as pd
from pages import DOCS, publish

import mdalib as mda
from mdalib.discovery import validation
from mdalib.evaluation.tasks import REFERENCE, yearly_cuts
from mdalib.scout.features import REASONS


def more_databases(name: str, year: int) -> dict[str, float]:
    """nDCG@20 on one database's later pairs, from its own past and from all four databases' past.

    Both rank the same candidates. A pair that any database had by then is neither a test pair nor a candidate.
    """
    past = mda.load("combined").filter(f"year <= {year}")
    own = mda.load(name).records.dropna(subset="year")
    earlier, later = own[own["year"] <= year], own[own["year"] > year]
    elsewhere = past.records[["disease", "microbe"]].drop_duplicates()
    elsewhere = elsewhere[elsewhere["disease"].isin(earlier["disease"]) & elsewhere["microbe"].isin(earlier["microbe"])]
    later = later.merge(elsewhere, "left_anti", on=["disease", "microbe"])
    # Records without a year are set aside by the time protocol, which is just what the other databases' pairs need.
    splits = mda.splits(mda.Associations(pd.concat([earlier, later, elsewhere]), name), "time", year=year)
    figures = {}
    for source, data in (("alone", mda.Associations(earlier)), ("combined", past)):
        for method in ("Scout", "Popularity"):
            scores = mda.method(method).fit(data).scores.stack().rename("score").reset_index()
            judged = mda.judge_scores(splits, scores.assign(split=splits.parts[0].name))
            figures[f"{method}, {source}"] = judged.summary["ndcg20"].iloc[0]
    return figures


def yearly(forms: dict) -> pd.DataFrame:
    """nDCG@20 on every yearly cut of each database, with Scout's paired difference from Popularity."""
    rows = {}
    for name in ("bugsigdb", "peryton", "disbiome"):
        for year, cut in yearly_cuts(name).items():
            board = mda.evaluate(forms | {"Popularity": "Popularity"}, protocol=cut).leaderboard()
            rows[name, year] = {**board["ndcg20"], **board.loc["Scout", ["difference_low", "difference_high"]]}
    return pd.DataFrame(rows).T.rename_axis(["database", "year"])


def gains(cuts: pd.DataFrame) -> dict:
    scout, popularity = cuts["Scout"].mean(), cuts["Popularity"].mean()
    return {
        "cuts": len(cuts),
        "Scout": scout,
        "Popularity": popularity,
        "gain": f"{scout / popularity - 1:+.1%}",
        "behind on": int((cuts["Scout"] < cuts["Popularity"]).sum()),
        "surely behind": int((cuts["difference_high"] < 0).sum()),
        "surely ahead": int((cuts["difference_low"] > 0).sum()),
    }


def main() -> None:
    tasks = {task: mda.reference_task(task) for task in REFERENCE}
    forms = {"Scout": mda.method("Scout")} | {
        f"without {reason}": mda.method("Scout", without=reason) for reason in REASONS
    }
    forms["hardly any learning (ridge 10,000)"] = mda.method("Scout", ridge=10_000)
    table = pd.DataFrame({task: mda.evaluate(forms, own.data, own).summary["ndcg20"] for task, own in tasks.items()})
    cuts = yearly(forms)
    publish("scout.md", "ablations", table.assign(**{"yearly cuts": cuts.mean()}).rename_axis("form"))
    groups = {"all": cuts, **dict(list(cuts.groupby("database"))), "all, from 2016 on": cuts.query("year >= 2016")}
    publish("scout.md", "yearly", pd.DataFrame({name: gains(own) for name, own in groups.items()}).T.rename_axis("of"))

    checked = {task: tasks[task] for task in list(tasks)[:3]} | {"combined studies": mda.splits("combined", "studies")}
    directions = pd.DataFrame({task: validation.direction_accuracy(splits) for task, splits in checked.items()}).T
    publish("scout.md", "directions", directions.astype({"pairs": int}).rename_axis("task"), 2)

    shown = ("combined studies", "bugsigdb time", "disbiome time")
    for ax, task in zip(mda.plots.panels(3, 3.8, 3.6), shown, strict=True):
        mda.plots.reliability(validation.reliability(checked[task]), task, ax=ax)
    ax.figure.savefig(DOCS / "pictures" / "reliability.png", dpi=100)

    years = (("bugsigdb", 2019), ("peryton", 2018), ("disbiome", 2016))
    more = {f"{name} after {year}": more_databases(name, year) for name, year in years}
    publish("scout.md", "combined", pd.DataFrame(more).T.rename_axis("test pairs"))


if __name__ == "__main__":
    main()
