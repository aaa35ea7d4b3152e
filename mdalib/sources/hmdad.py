"""HMDAD (Ma et al. 2017), as published: its own names, typos included."""

import pandas as pd

from mdalib import text
from mdalib.associations import Associations, Ledger
from mdalib.sources import vocabulary
from mdalib.sources.downloads import fetch

FILES = ("hmdad/HMDAD.txt",)


def load(hosts: str, conditions: str) -> Associations:
    rows = pd.read_csv(fetch(FILES[0]), sep="\t", dtype=str).map(text.tidy)
    rows.columns = ["disease", "microbe", "site", "direction", "study"]
    records = rows.assign(direction=rows["direction"].str.lower(), source="hmdad")
    return vocabulary.annotate(Associations(records, "hmdad", ledger=Ledger([("rows", "kept", "", len(rows))])))
