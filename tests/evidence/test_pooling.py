import numpy as np
import pandas as pd
import pytest

from mdalib.evidence.pooling import pooled

# The 13 BCG trials of Colditz et al. 1994: the ill and the well among the vaccinated, then among the others.
BCG = np.array(
    [
        *((4, 119, 11, 128), (6, 300, 29, 274), (3, 228, 11, 209), (62, 13536, 248, 12619), (33, 5036, 47, 5761)),
        *((180, 1361, 372, 1079), (8, 2537, 10, 619), (505, 87886, 499, 87892), (29, 7470, 45, 7232)),
        *((17, 1699, 65, 1600), (186, 50448, 141, 27197), (5, 2493, 3, 2338), (27, 16886, 29, 17825)),
    ]
)


def test_the_textbook_meta_analysis_beside_a_taxon_with_one_cohort():
    a, b, c, d = BCG.T
    trials = {"effect": np.log(a / (a + b) / (c / (c + d))), "se": np.sqrt(1 / a - 1 / (a + b) + 1 / c - 1 / (c + d))}
    alone = pd.DataFrame({"lineage": ["alone"], "effect": 0.3, "se": 0.1})
    found = pooled(pd.concat([pd.DataFrame(trials).assign(lineage="BCG"), alone]))
    bcg = found.loc["BCG"]
    assert [bcg["pooled"], bcg["pooled_se"], bcg["tau"] ** 2, bcg["i2"]] == pytest.approx(
        [-0.7141, 0.1787, 0.3088, 0.9212], abs=1e-4
    )
    assert found.loc["alone", "pooled":"pooled_high"].tolist() == pytest.approx([0.3, 0.1, 0.104, 0.496], abs=1e-3)
    assert found.loc["alone", ["tau", "i2"]].isna().all()


@pytest.mark.parametrize("cohorts", [2, 4, 10])
def test_the_interval_covers_where_cohorts_differ(cohorts):
    rng, taxa = np.random.default_rng(0), 4000
    se = rng.uniform(0.1, 0.3, taxa * cohorts)
    effects = pd.DataFrame({"lineage": np.arange(taxa).repeat(cohorts), "effect": rng.normal(0, np.hypot(se, 0.25))})
    found = pooled(effects.assign(se=se))
    assert 0.93 < ((found["pooled_low"] < 0) & (found["pooled_high"] > 0)).mean() < 0.99
