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


def renamed(data: Associations, seed: int = 0) -> Associations:
    """The same records and annotations with the names dealt anew. Only knowledge from outside can notice."""
    rng, records, tables = np.random.default_rng(seed), data.records, []
    for side, info in (("disease", data.disease_info), ("microbe", data.microbe_info)):
        names = dict(zip(info.index, rng.permutation(info.index), strict=True))
        records[side] = records[side].map(names)
        tables.append(info.rename(index=names))
    return data.with_records(records, f"{data.name}, renamed", diseases=tables[0], microbes=tables[1])
