"""What is known of a disease or microbe apart from the associations. Its identifier says which source to ask."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mdalib.names import mesh
from mdalib.sources import disease_tables, simulated, string
from mdalib.sources.disease_tables import Weights


def _source(disease_id: str) -> Any:
    return simulated if disease_id.startswith(simulated.PREFIX) else disease_tables


def symptoms(ids: Sequence[str | None]) -> list[Weights]:
    """Each disease's symptoms, with their weights."""
    return [_source(own).symptoms(own) if own else {} for own in ids]


def genes(ids: Sequence[str | None]) -> list[Weights]:
    """Each disease's genes, with their scores."""
    return [_source(own).genes(own) if own else {} for own in ids]


def ancestors(disease_id: str | None) -> dict[str, int]:
    """A disease and the headings above it, each with the fewest steps up to it."""
    if not disease_id:
        return {}
    return (simulated if _source(disease_id) is simulated else mesh).ancestors(disease_id)


def functional(lineages: pd.Series) -> np.ndarray:
    """How alike the functions of each two microbes are; NaN where that is not known."""
    return _functions(lineages).functional(lineages)


def functional_kinds(lineages: pd.Series) -> np.ndarray:
    """A number for each microbe, the same for those whose functions are taken to be the same."""
    return pd.factorize(_functions(lineages).annotated_as(lineages))[0]


def _functions(lineages: pd.Series) -> Any:
    return simulated if lineages.str.startswith(simulated.KINGDOM).any() else string
