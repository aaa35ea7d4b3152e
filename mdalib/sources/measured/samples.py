"""From a table of samples to a cohort's effects: a rank-sum test for each taxon."""

import numpy as np
import pandas as pd

from mdalib.evidence.cohorts import COMMON, effects_of


def with_genera(species: pd.DataFrame, taxa: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Abundances and their `taxa`, with a column added for each genus: the sum of its species."""
    cut = taxa["lineage"].str.extract(r"^(?P<lineage>(?:.*\|)?g__(?P<microbe>[^|]+))\|")
    sums = species.T.groupby(cut["lineage"].to_numpy()).sum().T
    genera = cut.dropna().drop_duplicates().set_index("lineage").loc[sums.columns].reset_index(names="lineage")
    both = pd.concat([taxa.assign(rank="species"), genera.assign(rank="genus")], ignore_index=True)
    return pd.concat([species.set_axis(taxa["lineage"], axis=1), sums], axis=1), both


def tested(
    cohort: str, abundances: pd.DataFrame, taxa: pd.DataFrame, is_case: np.ndarray
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A cohort's effects, and its samples as `Cohorts.samples` keeps them. A taxon that no sample has is left out."""
    varies = (abundances.nunique() > 1).to_numpy()
    abundances, taxa = abundances.loc[:, varies], taxa[varies]
    prevalence = (abundances > 0).mean().to_numpy()
    cases, controls = int(is_case.sum()), int((~is_case).sum())

    # Dividing by the ranks' own spread is the test's correction for ties, of which zeros make many.
    ranks = abundances.rank()
    ranks = (ranks - ranks.mean()) / ranks.std()
    difference = ranks[is_case].mean() - ranks[~is_case].mean()
    z = difference.to_numpy() / np.sqrt(1 / cases + 1 / controls)

    within_groups = ranks - ranks.groupby(is_case).transform("mean")
    samples = within_groups.loc[:, prevalence >= COMMON / 2].astype("float32").reset_index(drop=True)
    return effects_of(cohort, taxa.assign(prevalence=prevalence), z, cases, controls), samples
