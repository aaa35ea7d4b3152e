"""Results to practise on."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from mdalib.downloads import fetch
from mdalib.errors import DataUnavailable
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import INCREASE

PARKINSON = {
    "ANCOM-BC": "results/parkinson-ancom-bc.txt",
    "DESeq2": "results/parkinson-deseq2.txt",
    "ALDEx2": "results/parkinson-aldex2.txt",
    "LEfSe": "results/parkinson-lefse.txt",
}
PARKINSON_PAPERS = "28195358, 32566740"  # probably of the same subjects


def examples(data: Associations, disease: str, seed: int = 0) -> dict[str, Path | pd.DataFrame]:
    """For Parkinson's disease, one cohort as four tools analysed it (Wallen 2021, data set 1). Else made-up results."""
    if data.ask(disease).mesh_id == "D010300":
        with suppress(DataUnavailable):
            return {tool: fetch(file) for tool, file in PARKINSON.items()}
    return {"fictitious results": fictitious(data, disease, seed)}


def fictitious(data: Associations, disease: str, seed: int = 0) -> pd.DataFrame:
    """Made-up results for any table: noise, around the directions that it has for a disease."""
    rng, votes = np.random.default_rng(seed), data.votes(by_site=False)
    votes = votes[votes["disease"].isin(data.ask(disease).members)].drop_duplicates("microbe").head(200)
    signs = pd.Series(np.where(votes["direction"] == INCREASE, 1.0, -1.0), votes["microbe"])
    signs = signs.reindex(signs.index.union(data.microbes[:20]), fill_value=0)
    effects = signs.to_numpy() + rng.normal(0, 0.8, len(signs))
    return pd.DataFrame({"taxon": signs.index, "log2FC": effects, "q": np.exp(-2 * effects**2)})
