"""The microbes that define a disease, or are its established cause. Proposing one is no discovery."""

from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import DataUnavailable
from mdalib.names import mesh, taxa
from mdalib.names.taxonomy import Taxon


@cache
def _names() -> dict[str, list[str]]:
    return storage.table("causes.csv").groupby("mesh_id")["microbe"].agg(list).to_dict()


def of(mesh_id: str | None) -> list[Taxon]:
    """The causes of a disease, and of the headings over it."""
    headings = [mesh_id] if mesh_id else []
    with suppress(DataUnavailable):
        headings = list(mesh.headings_over(mesh_id)) if mesh_id else []
    found = (taxa.resolve(name).taxon for heading in headings for name in _names().get(heading, []))
    return list(dict.fromkeys(filter(None, found)))


def among(causes: list[Taxon], lineages: pd.Series) -> np.ndarray:
    """Whether each taxon is one of the causes, a part of one, or the genus or family around one."""
    lineages, marked = lineages.fillna("-") + "|", np.zeros(len(lineages), bool)
    for cause in causes:
        around = [own for own in lineages if "|f__" in own and f"{cause.lineage}|".startswith(own)]
        marked |= (lineages.str.startswith(f"{cause.lineage}|") | lineages.isin(around)).to_numpy(bool)
    return marked
