"""From a published test back to its z, where a cohort's samples are not at hand."""

import numpy as np
import pandas as pd
import scipy

SMALLEST_P = 1e-300  # some tools round a smaller one to 0


def p_from_q(q: pd.Series) -> pd.Series:
    """Undo Benjamini and Hochberg's adjustment of all of a table's tests.

    It is exact for the last of equal q-values. For the others it is an upper bound, so no effect is overstated.
    """
    return q * q.rank(method="max") / q.count()


def z_from_p(p: pd.Series, effect: pd.Series) -> np.ndarray:
    """The z of a two-sided p-value, with the effect's sign."""
    return (-scipy.special.ndtri(p.clip(lower=SMALLEST_P) / 2) * np.sign(effect)).to_numpy()
