"""HMDAD (Ma et al. 2017), as published: its own names, typos included."""

import pandas as pd

from mdalib import text
from mdalib.downloads import fetch
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import CASE_CONTROL
from mdalib.evidence.provenance import Ledger
from mdalib.sources import vocabulary
from mdalib.sources.scope import Scope

FILES = ("hmdad/HMDAD.txt",)


def load(scope: Scope) -> Associations:
    rows = pd.read_csv(fetch(FILES[0]), sep="\t", dtype=str).map(text.tidy)
    rows.columns = ["disease", "microbe", "site", "direction", "study"]
    records = rows.assign(direction=rows["direction"].str.lower(), source="hmdad", comparison=CASE_CONTROL)
    ledger = Ledger([("rows", "kept", "", len(rows))])
    return vocabulary.annotate(Associations.from_full_records(records, "hmdad", ledger=ledger))
