"""curatedMetagenomicData 3 (Pasolli et al. 2017): MetaPhlAn 3 profiles of stool, a column for each sample."""

import pandas as pd

from mdalib.downloads import fetch
from mdalib.evidence.cohorts import Cohorts
from mdalib.sources.measured import samples
from mdalib.sources.measured.labels import labels, measured_taxa, table_of

FILES = ("cmd/profiles.tsv.bz2",)
# Its patients are all Spanish, and most of its controls Danish. With those, half of each effect would be the country's.
ONE_COUNTRY = {"NielsenHB_2014:UC": "ESP"}


def load() -> Cohorts:
    profiles = pd.read_csv(fetch(FILES[0]), sep="\t", index_col=0, dtype=object)
    study, condition = profiles.loc["study_name"], profiles.loc["study_condition"]
    group = condition.mask(condition == "IBD", profiles.loc["disease_subtype"])
    species = profiles[profiles.index.str.startswith("s__")].astype(float)
    species = species[species.any(axis=1)]
    abundances, taxa = samples.with_genera(species.T, measured_taxa(list(species.index), "species"))

    labelled, effects, kept, sizes = labels("curatedMetagenomicData"), [], {}, []
    for cohort, cases, controls in labelled[["cohort", "cases", "controls"]].to_numpy():
        inside = (study == cohort.partition(":")[0]) & group.isin([cases, controls])
        if cohort in ONE_COUNTRY:
            inside &= profiles.loc["country"] == ONE_COUNTRY[cohort]
        is_case = (group[inside] == cases).to_numpy()
        own, kept[cohort] = samples.tested(cohort, abundances[inside], taxa, is_case)
        effects.append(own)
        sizes.append((is_case.sum(), (~is_case).sum()))
    return Cohorts(table_of(labelled, sizes, "shotgun"), pd.concat(effects, ignore_index=True), kept)
