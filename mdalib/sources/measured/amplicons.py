"""MicrobiomeHD (Duvallet et al. 2017): signed q-values of rank-sum tests, by genus, for 30 16S comparisons."""

import pandas as pd
import yaml

from mdalib.downloads import fetch
from mdalib.evidence.cohorts import Cohorts, effects_of
from mdalib.sources.measured.labels import labels, measured_taxa, table_of
from mdalib.sources.measured.significance import p_from_q, z_from_p

FILES = ("microbiomehd/qvalues.txt", "microbiomehd/datasets.yaml")


def load() -> Cohorts:
    signed = pd.read_csv(fetch(FILES[0]), sep="\t", index_col=0)
    signed = signed.loc[signed.count(axis=1).sort_values(ascending=False, kind="stable").index]  # the usual name first
    taxa = measured_taxa(list(signed.index), "genus").assign(rank="genus").set_axis(signed.index)
    described = yaml.safe_load(fetch(FILES[1]).read_bytes())

    labelled, effects, sizes = labels("MicrobiomeHD"), [], []
    for cohort, *groups in labelled[["cohort", "cases", "controls"]].to_numpy():
        cases, controls = (sum(described[cohort]["sample_size"][name] for name in own.split()) for own in groups)
        q = signed[cohort].dropna()
        q = q[q != 0]  # the source multiplied q by the sign of a difference, so a 0 has lost both
        own = effects_of(cohort, taxa.loc[q.index], z_from_p(p_from_q(q.abs()), q), cases, controls)
        effects.append(own.dropna(subset="lineage"))
        sizes.append((cases, controls))
    return Cohorts(table_of(labelled, sizes, "16S"), pd.concat(effects, ignore_index=True))
