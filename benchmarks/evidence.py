"""What each database holds and loses, and how a larger BugSigDB fares: python benchmarks/evidence.py"""

import os
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
from pages import publish

import mdalib as mda
from mdalib.downloads import fetch, offline_folder
from mdalib.sources.bugsigdb.comparisons import by_group_names
from mdalib.sources.vocabulary import coverage

DATABASES = ("bugsigdb", "peryton", "disbiome", "hmdad", "combined")


def sizes() -> None:
    rows = {}
    for name in (*sorted(DATABASES[:-1], key=mda.datasets().index.get_loc), "combined", "simulated"):
        data = mda.load(name)
        counts = {"pairs": data.n_pairs, "records": len(data), "papers": data.records["study"].nunique()}
        shape = "{:,} x {:,}".format(*data.shape)
        rows[f"`{name}`"] = {"diseases x microbes": shape} | {column: f"{count:,}" for column, count in counts.items()}
        rows[f"`{name}`"]["mapped"] = f"{coverage(data)['records']:.0%}"
    publish("data.md", "sizes", pd.DataFrame.from_dict(rows, "index").rename_axis("name"))


def kept_and_dropped() -> None:
    """A paper or pair is dropped if the default has none of its records. It is counted under its commonest reason."""
    rows = []
    for name in DATABASES:
        every, kept = mda.load(name, comparisons="all").full_records, mda.load(name).records
        every = every.assign(pair=every["disease"] + "|" + every["microbe"])
        other = every[every["comparison"] == "other"]
        rows.append((name, "all comparisons", len(every), every["study"].nunique(), every["pair"].nunique()))
        lost = {
            "study": other[~other["study"].isin(kept["study"])],
            "pair": other[~other["pair"].isin(kept["disease"] + "|" + kept["microbe"])],
        }
        for reason, count in other["why_other"].value_counts().items() if len(other) else ():
            why = [table.groupby(unit)["why_other"].agg(lambda own: own.mode()[0]) for unit, table in lost.items()]
            rows.append(("", f"dropped: {reason}", count, *((reasons == reason).sum() for reasons in why)))
        if repeats := len(every) - len(other) - len(kept):
            rows.append(
                ("", "merged repeats" if repeats > 0 else "restored, net of merged repeats", abs(repeats), 0, 0)
            )
        rows.append(("", "**kept**", len(kept), kept["study"].nunique(), mda.load(name).n_pairs))
    table = pd.DataFrame(rows, columns=["database", "", "records", "papers", "pairs"]).set_index("database")
    publish("evidence.md", "kept", table.map(lambda cell: cell if isinstance(cell, str) else f"{cell:,}"))


def rule_against_labels() -> None:
    read = mda.load("bugsigdb", comparisons="all").contrasts.dropna(subset="compared")
    groups = read["compared"].str.split(" against ", n=1)
    ruled = groups.map(lambda names: by_group_names(names[1], names[0]) != "other").rename("the rule keeps it")
    print(pd.crosstab((read["comparison"] != "other").rename("labelled patients against controls"), ruled))


def five_times_the_pinned() -> None:
    """The pinned tables as one export, with four renumbered copies that no label covers, from a server on loopback."""
    signatures, experiments, studies = (
        pd.read_csv(fetch(f"bugsigdb/{table}.csv"), dtype=str) for table in ("signatures", "experiments", "studies")
    )
    pinned = signatures.merge(
        experiments.rename(columns={"Experiment page name": "Experiment"}), "left", ["Study", "Experiment"]
    ).merge(studies.rename(columns={"Study page name": "Study"}).drop(columns="Abstract"), "left", "Study")
    copies = [pinned.assign(Study=pinned["Study"] + f"00{copy}", PMID=pinned["PMID"] + str(copy)) for copy in range(4)]
    export = "# BugSigDB 2026-12-01, License: CC BY 4.0\n" + pd.concat([pinned, *copies]).to_csv(
        index=False, na_rep="NA"
    )

    os.environ["MDALIB_DATA"] = str(offline_folder() or fetch("hmdad/HMDAD.txt").parent.parent)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "full_dump.csv").write_text(export, encoding="utf-8")
        os.environ |= {"MDALIB_CACHE": folder, "no_proxy": "127.0.0.1"}
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            latest = partial(mda.load, "combined", bugsigdb="latest")
            steps = {
                f"update, {len(export) / 1e6:.0f} MB": lambda: mda.update(
                    f"http://127.0.0.1:{server.server_port}/full_dump.csv"
                ),
                "load combined, first": latest,
                "load combined, second": latest,
                "its votes": lambda: latest().votes(),
                "predict, first": lambda: mda.predict("asthma", latest()),
                "predict, second": lambda: mda.predict("asthma", latest()),
            }
            seconds = {}
            for step, run in steps.items():
                start = time.perf_counter()
                run()
                seconds[step] = time.perf_counter() - start
            print(latest())
            server.shutdown()
    publish("performance.md", "export", pd.Series(seconds, name="seconds").rename_axis("action").to_frame(), 2)


if __name__ == "__main__":
    sizes()
    kept_and_dropped()
    rule_against_labels()
    five_times_the_pinned()
