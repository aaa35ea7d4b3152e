"""From a published test back to its z, where a cohort's samples are not at hand."""

import numpy as np
import pandas as pd
import scipy

SMALLEST_P = 1e-300  # its z is still finite


def above_zero(p: pd.Series) -> pd.Series:
    """A p-value of 0 is only below its column's precision: among three decimals, it is below 0.0005."""
    positive = p[p > 0]
    for places in range(3, 9):
        if len(positive) and np.isclose(positive, positive.round(places), rtol=1e-9, atol=0).mean() > 0.8:
            return p.mask(p == 0, 0.5 * 10.0**-places)
    return p.mask(p == 0, np.fmin(1e-16, positive.min()))  # it is written in full, and R has rounded it away


def p_from_q(q: pd.Series) -> pd.Series:
    """Undo Benjamini and Hochberg's adjustment of all of a table's tests.

    It is exact for the last of equal q-values. For the others it is an upper bound, so no effect is overstated.
    """
    return q * q.rank(method="max") / q.count()


def z_from_p(p: pd.Series, effect: pd.Series) -> np.ndarray:
    """The z of a two-sided p-value, with the effect's sign."""
    return (-scipy.special.ndtri(p.clip(lower=SMALLEST_P) / 2) * np.sign(effect)).to_numpy()
