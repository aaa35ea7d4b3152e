"""Fictitious cohorts for a simulated table: stool samples in which its reported changes are partly true."""

from functools import lru_cache

import numpy as np
import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import TABLE, Cohorts
from mdalib.sources.measured import samples

COHORTS_OF_EACH = (3, 2, 2, 1, 1, 1, 1, 1)  # for the gut diseases with the most records
MOST_SPECIES = 200
COMMUNITIES = 3


@lru_cache(maxsize=4)
def cohorts_of(data: Associations) -> Cohorts:
    """Species rise and fall in a few communities. All diseases move the first, and each moves what it reports."""
    rng, info = np.random.default_rng(0), data.microbe_info
    columns = np.flatnonzero(info["rank"] == "species")[:MOST_SPECIES]
    taxa = info.iloc[columns].reset_index()[["microbe", "lineage"]]
    records = pd.Series(data.rows[data.field("site") == "Faeces"]).value_counts().sort_index()
    diseases = records.sort_values(ascending=False, kind="stable").index if len(taxa) else []

    membership = rng.normal(0, 0.4, (COMMUNITIES, len(taxa)))
    membership[0] += 0.4 * np.sign(data.leanings[:, columns].sum(axis=0))
    usual = rng.normal(0, 1, len(taxa))
    found = Cohorts.none()
    for row, count in zip(diseases, COHORTS_OF_EACH, strict=False):
        change = 0.4 * membership[0] + 0.5 * data.leanings[row, columns] + rng.normal(0, 0.1, len(taxa))
        for _ in range(count):
            name, (cases, controls) = f"Fictitious cohort {len(found) + 1:02}", rng.integers(25, 120, 2)
            is_case = np.arange(cases + controls) < cases
            communities = rng.normal(size=(len(is_case), COMMUNITIES)) + np.outer(is_case, rng.normal(0, 0.15, 3))
            logs = usual + communities @ membership + np.outer(is_case, change)
            logs += rng.normal(size=logs.shape)
            detected = pd.DataFrame(np.exp(logs) * (logs > 0))
            effects, ranks = samples.tested(name, *samples.with_genera(detected, taxa), is_case)

            study, disease = f"simulated:cohort{len(found) + 1}", data.disease_info.iloc[row]
            described = (name, study, disease.name, "gut", cases, controls, "shotgun", "simulated", 2022)
            table = pd.DataFrame(
                [(*described, disease["disease_id"], "", name, study, "", "stool")], columns=list(TABLE)
            )
            found += Cohorts(table, effects, {name: ranks})
    return found
