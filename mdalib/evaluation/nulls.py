"""Copies of a table with something taken away, to see what a result rests on."""

import numpy as np

from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import OF_MICROBE


def shuffled(data: Associations, seed: int = 0) -> Associations:
    """The pairs swapped at random with every degree kept, so that no real signal is left."""
    rows, columns = (part.tolist() for part in data.known.nonzero())
    taken = set(zip(rows, columns, strict=True))
    for one, other in np.random.default_rng(seed).integers(len(rows), size=(30 * len(rows), 2)).tolist():
        swapped = {(rows[one], columns[other]), (rows[other], columns[one])}
        if not swapped & taken:
            taken ^= swapped | {(rows[one], columns[one]), (rows[other], columns[other])}
            columns[one], columns[other] = columns[other], columns[one]
    records = data.records.drop(columns=[*OF_MICROBE, "reported_microbe"], errors="ignore")
    records["microbe"] = data.microbes[np.array(columns)[data.pair_numbers]]
    return data.with_records(records, f"{data.name}, shuffled", diseases=data.disease_info, microbes=data.microbe_info)


def dealt_names(data: Associations, seed: int = 0) -> dict[str, dict[str, str]]:
    """For each side, a new name for each old one.

    A microbe takes the name of one in its own family, or above that rank its phylum, so that looking up a name's
    taxonomy is not taken for a leak.
    """
    rng, lineages = np.random.default_rng(seed), data.microbe_info["lineage"]
    family, phylum = (lineages.str.extract(rf"\b{letter}__([^|]+)")[0] for letter in "fp")
    relatives = data.microbes.to_series().groupby(family.fillna(phylum).fillna(""))
    return {
        "disease": dict(zip(data.diseases, rng.permutation(data.diseases), strict=True)),
        "microbe": relatives.transform(lambda own: rng.permutation(own.to_numpy())).to_dict(),
    }


def renamed(data: Associations, names: dict[str, dict[str, str]]) -> Associations:
    """The same records and annotations under `dealt_names`. Only knowledge from outside can notice."""
    records = data.records
    for side, new in names.items():
        records[side] = records[side].map(new)
    diseases, microbes = (
        data.disease_info.rename(index=names["disease"]),
        data.microbe_info.rename(index=names["microbe"]),
    )
    return data.with_records(records, f"{data.name}, renamed", diseases=diseases, microbes=microbes)
