"""The 29 published methods on HMDAD's leave-one-out, beside the published figures: python benchmarks/fidelity.py"""

import time

import pandas as pd
from pages import publish

import mdalib as mda


def main() -> None:
    data, rows = mda.load("hmdad"), []
    for name in mda.published():
        mda.method(name).fit(data)  # so that parsing annotations is not timed
        start = time.perf_counter()
        figures = mda.reproduction.beside_published(mda.evaluate(name, data, cache=False))
        rows.append(figures.iloc[:, :4].assign(seconds=f"{time.perf_counter() - start:.1f}"))
    table = pd.concat(rows).set_axis(["global", "published", "local", "published local", "seconds"], axis=1)
    publish(
        "methods.md",
        "fidelity",
        mda.methods()[["family", "fidelity"]].join(table, how="inner").rename_axis("method"),
        4,
    )
    publish("methods.md", "papers", mda.methods().query("paper != ''")[["paper", "about"]].rename_axis("method"))


if __name__ == "__main__":
    main()
