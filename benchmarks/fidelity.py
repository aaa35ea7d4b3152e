"""The 29 published methods on HMDAD, beside the published figures: python benchmarks/fidelity.py"""

import pandas as pd
from pages import DOCS, publish

import mdalib as mda

COLUMNS = {"global_auc": "global", "pooled_local_auc": "local", "kfold_auc": "5-fold"}


def cell(figures: pd.DataFrame) -> str:
    """Ours, then each published figure with its verdict."""
    first = figures.iloc[0]
    ours = f"{first.ours:.4f}" + (f", with the habit {first.with_habit:.4f}" if first.habit else "")
    published = [f"{row.published:.4f} {row.verdict}" for row in figures.dropna(subset="published").itertuples()]
    return "<br>".join([f"**{ours}**", *(published or ["unpublished"])])


def main() -> None:
    verdicts, catalogue = mda.reproduction.verdicts(), mda.methods()
    table = verdicts.groupby(["method", "metric"]).apply(cell).unstack()[list(COLUMNS)].rename(columns=COLUMNS)
    each = verdicts.drop_duplicates("method").set_index("method")
    notes = each["note"] + each["inferred"].map({True: " (Inferred.)", False: ""})
    table = table.assign(tried=each["tried"], reading=notes).loc[each.index]
    publish("methods.md", "verdicts", catalogue[["fidelity"]].join(table, how="inner").rename_axis("method"))
    mda.plots.verdicts(verdicts).figure.savefig(DOCS / "pictures" / "verdicts.png", dpi=100)

    open_methods = each.index[~each["verdict"].isin(["reproduced", "unpublished"])]
    found = {
        name: mda.reproduction.habits(open_methods, splits)["global_auc"].map("{:.3f}".format)
        for name, splits in (("loocv", mda.splits("hmdad")), ("kfold", mda.splits("hmdad", "kfold", repeats=20)))
    }
    habits = (found["loocv"] + " / " + found["kfold"]).unstack(sort=False)
    figures = verdicts.drop_duplicates(["method", "metric"]).pivot(index="method", columns="metric", values="published")
    figures = figures.map("{:.3f}".format).replace("nan", "none")
    habits.insert(0, "published", figures["global_auc"] + " / " + figures["kfold_auc"])
    publish("methods.md", "habits", habits)

    cells = mda.reproduction.table3(mda.splits("hmdad"))["difference"].abs().groupby("method", sort=False)
    matched = pd.DataFrame(
        {"cells within 0.005": cells.agg(lambda gaps: int((gaps <= 0.005).sum())), "mean gap": cells.mean()}
    )
    publish("methods.md", "table3", matched.astype({"cells within 0.005": int}))
    publish("methods.md", "papers", catalogue.query("paper != ''")[["paper", "about"]].rename_axis("method"))


if __name__ == "__main__":
    main()
