"""Speed through every interface, with a cold cache: python benchmarks/speed.py [PART...]

The parts are compared, methods, protocols, large, interfaces and notebooks; all run by default.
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


def methods() -> None:
    splits, large, rows = mda.splits("hmdad"), mda.load("bugsigdb"), {}
    for name in mda.methods().index:
        mda.method(name).fit(splits.data)
        rows[name] = row(timed(refit_each, name, splits), timed(ours, [name], splits))
        rows[name]["one BugSigDB fit s"] = timed(mda.method(name).fit, large)[0]
    table = pd.DataFrame.from_dict(rows, "index")
    published = table.loc[mda.published()]
    table.loc["the 29 published: sum"] = published[["plain s", "mdalib s"]].sum()
    table.loc["the 29 published: median"] = published[["one BugSigDB fit s"]].median()
    publish("performance.md", "methods", table.rename_axis("HMDAD loocv"), 2)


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
from mdalib.evaluation.workers import one_thread
data = mda.simulate(2000, 20000, 100000)
start = time.process_time()
with one_thread():
    mda.method(sys.argv[1]).fit(data)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
print(f"{time.process_time() - start:.0f} {peak:.1f}")
"""


def large() -> None:
    rows, refused, data = {}, [], mda.simulate(2000, 20000, 100000)
    for name in mda.methods().index:
        try:
            mda.method(name).network(data, merge=True)
        except mda.UserError:
            refused.append(name)
            continue
        rows[name] = subprocess.check_output([sys.executable, "-c", _FIT, name], text=True).split()
        print(name, *rows[name], flush=True)
    rows[", ".join(refused)] = ["refuse at once", ""]
    table = pd.DataFrame(rows, index=["seconds on one core", "peak GB"]).T
    publish("performance.md", "large", table.rename_axis("method"))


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

    def move(panel, control, value):
        panel.controls[control].value = value
        panel.wait()

    for name, control in (("KATZHMDA", "beta"), ("BRWMDA", "restart"), ("LRLSHMDA", "smoothing"), ("NMFMDA", "ridge")):
        panel = mda.widgets.tuner(mda.load("hmdad"), [name])
        rows[f"tuning slider, {name}"] = np.median([timed(move, panel, control, value)[0] for value in (0.1, 0.2, 0.4)])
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

    parts = {part.__name__: part for part in (compared, methods, protocols, large, interfaces, notebooks)}
    if "MDALIB_DATA" not in os.environ:  # downloading is not timed
        list(map(downloads.fetch, downloads.registry()))
        os.environ["MDALIB_DATA"] = str(storage.cache_folder() / "downloads")
    if len(chosen := sys.argv[1:] or list(parts)) > 1:  # a process each, so that no part warms another
        for part in chosen:
            subprocess.run([sys.executable, __file__, part], check=True)
    else:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as os.environ["MDALIB_CACHE"]:
            parts[chosen[0]]()
