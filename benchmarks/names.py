"""How many real taxon names resolve, and how fast: python benchmarks/names.py FOLDER

FOLDER holds results/ (differential-abundance files as their tools wrote them), cmd/ and microbiomehd/.
"""

import sys
import time
from pathlib import Path

import pandas as pd
from pages import publish

import mdalib as mda

# Nothing but NA, an organelle, or a bare code of GTDB's such as CAG.110_sp900549705.
NO_TAXON = r"^(?:NA;|Unassigned|Unknown|[A-Za-z.]+\d[\w.]*_sp\d+$)|Chloroplast|Mitochondria"


def written(folder: Path) -> dict[str, pd.Series]:
    """The distinct taxon names of each file."""
    found = {}
    for path in sorted((folder / "results").iterdir()):
        header = None if path.suffix == ".res" else 0
        table = pd.read_csv(path, sep="," if path.suffix == ".csv" else "\t", header=header, dtype=str)
        ranks = table.loc[:, "Kingdom":"Species"] if "Kingdom" in table else table.iloc[:, :1]
        found[path.name] = ranks.fillna("NA").agg(";".join, axis=1)
    features = pd.read_csv(folder / "cmd" / "profiles.tsv.bz2", sep="\t", usecols=[0]).iloc[:, 0]
    found["curatedMetagenomicData"] = features[features.str.startswith("s__")]
    found["MicrobiomeHD"] = pd.read_csv(folder / "microbiomehd" / "qvalues.txt", sep="\t").iloc[:, 0]
    return {name: names.drop_duplicates() for name, names in found.items()}


def main(folder: Path) -> None:
    files = written(folder)
    every = pd.concat(files.values()).drop_duplicates()
    many = [*every, *(f"k__Bacteria;f__Lachnospiraceae;g__Novum{number}" for number in range(10_000))][:10_000]
    start = time.perf_counter()
    mda.resolve_taxa(many)
    print(f"10,000 distinct names, with the taxonomy not yet loaded: {time.perf_counter() - start:.2f} s")

    rows = {}
    for name, names in files.items():
        matches = mda.resolve_taxa(names)["match"]
        named = ~names.str.contains(NO_TAXON).to_numpy() | (matches != "unresolved")
        counts = matches.value_counts().reindex(["exact", "synonym", "broader", "unresolved"], fill_value=0)
        share = f"{(matches[named] != 'unresolved').mean():.1%}"
        rows[name] = {"names": len(names), **counts, "of which name no taxon": (~named).sum(), "resolved": share}
    publish("names.md", "resolved", pd.DataFrame.from_dict(rows, "index").rename_axis("file"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
