"""Speed through every interface, with a cold cache: python benchmarks/speed.py [PART...]

The parts are compared, methods, fits, protocols, large, sliders, interfaces and notebooks; all run by default.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import plain
from pages import publish
from threadpoolctl import threadpool_limits

import mdalib as mda


def timed(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def ours(names, splits) -> np.ndarray:
    return mda.evaluate(names, splits.data, splits, cache=False, progress=False).summary["global_auc"].to_numpy()


@threadpool_limits.wrap(1)
def refit_each(name, splits) -> float:
    """The global AUC from a loop on one core that refits in every fold, and shares or merges nothing."""
    method, shares = mda.method(name), []
    for fold in splits:
        scores = method.run(method.network(fold.train))
        candidates = scores[fold.candidates]
        shares += [plain.beaten(score, candidates) for score in scores[fold.test]]
    return np.mean(shares)


def row(slow, quick) -> dict:
    gap = np.abs(np.subtract(slow[1], quick[1])).max()
    return {
        "plain s": slow[0],
        "mdalib s": quick[0],
        "times faster": f"{slow[0] / quick[0]:.1f}",
        "AUC gap": f"{gap:.0e}",
    }


def compared() -> None:
    splits, rows = mda.splits("hmdad"), {}
    known, symptom = splits.data.known.astype(float), mda.similarity_matrix(splits.data, "symptom").to_numpy()
    ours(mda.COMPARED, splits)  # start the workers
    with threadpool_limits(1):
        slow = {name: timed(plain.loocv, method, known, symptom) for name, method in plain.METHODS.items()}
    for name, (seconds, aucs) in slow.items():
        rows[name] = row((seconds, aucs[0]), timed(ours, [name], splits))
    together = sum(seconds for seconds, _ in slow.values()), [aucs[0] for _, aucs in slow.values()]
    rows["all five"] = row(together, timed(ours, list(slow), splits))
    rows["all of Table 3"] = {"mdalib s": timed(mda.reproduction.table3, splits, cache=False, progress=False)[0]}
    publish("performance.md", "compared", pd.DataFrame.from_dict(rows, "index").rename_axis("HMDAD loocv"), 2)


def warm_up(splits) -> None:
    """Start the workers, and have each load the annotations and libraries, as the plain loop has."""
    ours(mda.published(), splits.sample(8))
    ours(["WMGHMDA", "BDSILP"], splits)


def methods() -> None:
    splits, rows = mda.splits("hmdad"), {}
    warm_up(splits)
    for name in mda.published():
        mda.method(name).fit(splits.data)
        rows[name] = row(timed(refit_each, name, splits), timed(ours, [name], splits))
    table = pd.DataFrame.from_dict(rows, "index")
    faster = np.exp(np.log(table["plain s"] / table["mdalib s"]).mean())
    table.loc["the 29: geometric mean", "times faster"] = f"{faster:.1f}"
    publish("performance.md", "methods", table.rename_axis("HMDAD loocv"), 2)


def fits() -> None:
    data = mda.load("combined")
    for recipe, side in (("mean(symptom, gene, semantic)", "disease"), ("functional", "microbe")):
        mda.similarity_matrix(data, recipe, side)  # loading annotations is not timed
    with threadpool_limits(1):
        seconds = {name: timed(mda.method(name).fit, data)[0] for name in mda.methods().index}
    slowest = pd.Series(seconds, name="seconds on one core").sort_values(ascending=False)
    table = slowest[slowest > 1]
    table[f"each of the other {len(slowest) - len(table)}, at most"] = slowest[slowest <= 1].max()
    publish("performance.md", "fits", table.rename_axis("one fit on combined").to_frame(), 1)


def protocols() -> None:
    rows, names = {}, list(mda.COMPARED)
    for data in ("simulated", "bugsigdb"):
        options = {"kfold": {"repeats": 10 if data == "simulated" else 1}, "studies": {}, "time": {}}
        options |= {"new-disease": {}, "new-microbe": {}}
        options["transfer"] = {
            "target": mda.simulate(seed=1).filter("year > 2014") if data == "simulated" else "peryton"
        }
        for protocol, own in options.items():
            source = mda.load(data).filter("year <= 2014") if (data, protocol) == ("simulated", "transfer") else data
            splits = mda.splits(source, protocol, **own)
            slow = timed(lambda splits=splits: [refit_each(name, splits) for name in names])
            rows[f"{data} {protocol}"] = row(slow, timed(ours, names, splits))
    publish("performance.md", "protocols", pd.DataFrame.from_dict(rows, "index").rename_axis("the five compared"), 2)


_FIT = """
import resource, sys, time, mdalib as mda
from mdalib.threads import one_thread
data = mda.simulate(2000, 20000, 100000)
start = time.process_time()
with one_thread():
    mda.method(sys.argv[1]).fit(data)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
print(f"{time.process_time() - start:.0f} {peak:.1f}")
"""


def large() -> None:
    rows, refused, data = {}, [], mda.simulate(2000, 20000, 100000)
    for name in mda.published():
        try:
            mda.method(name).network(data, merge=True)
        except mda.UserError:
            refused.append(name)
            continue
        rows[name] = subprocess.check_output([sys.executable, "-c", _FIT, name], text=True).split()
        print(name, *rows[name], flush=True)
    rows[", ".join(refused)] = ["refuse at once", ""]
    table = pd.DataFrame(rows, index=["seconds on one core", "peak GB"]).T
    publish("performance.md", "large", table.rename_axis("published method"))


def move(panel, control, value) -> None:
    panel.controls[control].value = value
    panel.wait()


def sliders() -> None:
    """The time to the exact answer, and to any estimate before it, after a move of each method's last slider."""
    data, rows, estimates = mda.load("hmdad"), {}, []
    warm_up(mda.splits(data))
    for name in [*mda.published(), "EASE", "RP3"]:
        panel = mda.widgets.tuner(data, [name])
        panel.output.observe(lambda page: "Estimate" in page["new"] and estimates.append(time.perf_counter()), "value")
        tunable = {control: allowed for control, allowed in mda.method(name).ranges().items() if allowed.tune}
        control = next(reversed(tunable), "microbe_similarity")
        values = [tunable[control].at(0.35), tunable[control].at(0.7)] if tunable else ["gip(bandwidth=2)"]
        value = next(value for value in values if value != panel.controls[control].value)
        estimates.clear()
        start = time.perf_counter()
        move(panel, control, value)
        rows[name] = {"exact s": time.perf_counter() - start, "estimate s": min(estimates, default=np.nan) - start}
    table = pd.DataFrame.from_dict(rows, "index").sort_values("exact s", ascending=False)
    print(table.round(2))
    quick = table["exact s"] <= 1
    shown = table[~quick].copy()
    shown.loc[f"each of the other {quick.sum()}, at most", "exact s"] = table.loc[quick, "exact s"].max()
    publish("performance.md", "sliders", shown.rename_axis("slider"), 2)


def command(*arguments: str) -> float:
    return timed(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)[0]


def interfaces() -> None:
    predict = ("-m", "mdalib", "predict", "Parkinson's disease")
    rows = {"`import mdalib`": command("-c", "import mdalib"), "`mdalib --help`": command("-m", "mdalib", "--help")}
    rows |= {f"`mdalib predict`, {turn}": command(*predict) for turn in ("first", "repeated")}
    rows["`mdalib evaluate KATZHMDA`"] = command("-m", "mdalib", "evaluate", "KATZHMDA")
    shutil.rmtree(Path(os.environ["MDALIB_CACHE"], "data"))  # `predict` has loaded them
    for name in ("bugsigdb", "disbiome"):
        rows |= {f"load {name}, {turn}": timed(mda.load, name)[0] for turn in ("first", "second")}
    rows["Scout and its directions, fitted on combined"], scout = timed(mda.discover, seed=1)
    questions = (
        lambda: scout.microbes("IBD", site="gut", rank="genus"),
        lambda: scout.diseases("Akkermansia"),
        lambda: scout.new_disease("Sarcoidosis", microbes=["Veillonella"]),
        lambda: (scout.explain("asthma", "Dorea"), scout.evidence("asthma", "Dorea")),
    )
    rows["the slowest of four kinds of query"] = max(timed(question)[0] for question in questions)

    rows["discovery widget, another disease"] = timed(move, mda.widgets.discovery(scout), "disease", "IBD")[0]
    publish("performance.md", "interfaces", pd.Series(rows, name="seconds").rename_axis("action").to_frame(), 2)


def notebooks() -> None:
    out = Path(os.environ["MDALIB_CACHE"], "report")
    whole = command("-m", "mdalib", "run", "--out", str(out))
    rows = {run["notebook"]: run["seconds"] for run in json.loads((out / "run.json").read_text())["notebooks"]}
    table = pd.Series(rows | {"all, two at a time": whole}, name="seconds").rename_axis("notebook").to_frame()
    publish("performance.md", "notebooks", table, 0)


if __name__ == "__main__":
    from mdalib import downloads, storage

    parts = {
        part.__name__: part for part in (compared, methods, fits, protocols, large, sliders, interfaces, notebooks)
    }
    if "MDALIB_DATA" not in os.environ:  # downloading is not timed
        list(map(downloads.fetch, downloads.registry()))
        os.environ["MDALIB_DATA"] = str(storage.cache_folder() / "downloads")
    if len(chosen := sys.argv[1:] or list(parts)) > 1:  # a process each, so that no part warms another
        for part in chosen:
            subprocess.run([sys.executable, __file__, part], check=True)
    else:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as os.environ["MDALIB_CACHE"]:
            parts[chosen[0]]()
