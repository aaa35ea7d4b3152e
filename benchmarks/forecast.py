"""Whether the forecast's intervals and chances hold, and how long it takes: python benchmarks/forecast.py"""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import pandas as pd
from pages import publish
from scipy.stats import norm

import mdalib as mda

EDGES = (0, 0.1, 0.25, 0.4, 0.6, 0.75, 0.9, 1)


def held_out() -> None:
    runs = {assay: mda.evaluate("Scout", protocol="cohorts", assay=assay) for assay in ("shotgun", "16S")}
    rows = {}
    for assay, run in runs.items():
        each, (mean, by_disease) = run.by_cohort["coverage80"], run.summary.filter(like="coverage80").iloc[0]
        rows[assay] = {"by cohort": mean, "by disease": by_disease, "lowest": each.min(), "highest": each.max()}
    publish("forecast.md", "coverage", pd.DataFrame(rows).T.rename_axis("effects within the 80% interval"))

    taxa = pd.concat(run.forecasts("Scout", cohort) for run in runs.values() for cohort in run.by_cohort["cohort"])
    taxa["with sampling error"] = norm.cdf(taxa["forecast"] / np.hypot(taxa["spread"], taxa["se"]))
    taxa["measured as raised"] = taxa["z"] > 0
    bins = taxa.groupby(pd.cut(norm.cdf(taxa["forecast"] / taxa["spread"]), EDGES))
    table = bins[["with sampling error", "measured as raised"]].mean().assign(taxa=bins.size())
    publish("forecast.md", "chances", table.rename_axis("`chance_up`"), 2)


def seconds(action) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def timings() -> None:
    with tempfile.TemporaryDirectory() as os.environ["MDALIB_CACHE"]:
        data, rows = mda.load("combined"), {}
        rows["read the cohorts, once"] = seconds(mda.cohorts)
        for rank in ("species", "genus"):
            rows[f"the first forecast of {rank}: a fit"] = seconds(lambda rank=rank: mda.forecast("IBD", rank=rank))
        diseases = list(data.diseases[::12])
        each = [seconds(lambda name=name: mda.forecast(name, rank="species")) for name in diseases]
        rows["a later forecast, median"], rows[f"the slowest of {len(each)} diseases"] = np.median(each), max(each)
        panel = mda.widgets.forecast(data)
        panel.wait()
        rows["the widget"] = seconds(lambda: (setattr(panel.controls["disease"], "value", "Gout"), panel.wait()))
        command = [sys.executable, "-m", "mdalib", "forecast", "asthma"]
        rows["`mdalib forecast`, cached"] = seconds(lambda: subprocess.run(command, capture_output=True, check=True))
        rows["Scout on the 24 held-out cohorts"] = seconds(lambda: mda.evaluate("Scout", protocol="cohorts"))
        large = mda.simulate(2000, 20_000, 250_000)
        for name in ("a fit on 2,000 x 20,000 simulated", "a later forecast there"):
            rows[name] = seconds(lambda: mda.forecast(large.best_studied, rank="species", data=large))
    del os.environ["MDALIB_CACHE"]
    publish("performance.md", "forecast", pd.Series(rows, name="seconds").rename_axis("step").to_frame(), 2)


if __name__ == "__main__":
    timings()
    held_out()
