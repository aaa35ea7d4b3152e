"""Random-effects meta-analysis of cohorts, for all taxa at once."""

import numpy as np
import pandas as pd
import scipy

Z95 = 1.959964


def pooled(effects: pd.DataFrame) -> pd.DataFrame:
    """For each lineage, DerSimonian and Laird's estimate from its rows' `effect` and `se`.

    `tau` is the spread of the cohorts' true effects, and `i2` the share of their variation that is beyond sampling
    error. Both need two cohorts. The 95% interval is the wider of the usual one and Hartung and Knapp's.
    """
    taxon, lineages = pd.factorize(effects["lineage"], sort=True)
    effect, variance = effects["effect"].to_numpy(), effects["se"].to_numpy() ** 2

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(taxon, values, len(lineages))

    cohorts = np.bincount(taxon, minlength=len(lineages))
    freedom = np.where(cohorts > 1, cohorts - 1, np.nan)
    weight = 1 / variance
    fixed_effect = total(weight * effect) / total(weight)
    cochran_q = total(weight * (effect - fixed_effect[taxon]) ** 2)
    excess = np.maximum(cochran_q - freedom, 0)
    tau_squared = excess / (total(weight) - total(weight**2) / total(weight))

    weight = 1 / (variance + np.nan_to_num(tau_squared)[taxon])
    estimate, se = total(weight * effect) / total(weight), total(weight) ** -0.5
    # The usual interval takes tau as known, and is too narrow on a few cohorts that disagree.
    hartung_knapp = se * np.sqrt(total(weight * (effect - estimate[taxon]) ** 2) / freedom)
    margin = np.fmax(Z95 * se, scipy.special.stdtrit(freedom, 0.975) * hartung_knapp)
    columns = {
        "cohorts": cohorts,
        "pooled": estimate,
        "pooled_se": se,
        "pooled_low": estimate - margin,
        "pooled_high": estimate + margin,
        "tau": np.sqrt(tau_squared),
        "i2": excess / (freedom + excess),
    }
    return pd.DataFrame(columns, pd.Index(lineages, name="lineage"))
