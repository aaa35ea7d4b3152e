"""How well one forecast matches one cohort."""

import numpy as np
import pandas as pd
import scipy

from mdalib import ties
from mdalib.evidence.pooling import Z95

METRICS = ("spearman", "sign20", "confirmed20", "detection_auc", "coverage80")
TOP = 20


def _spearman(forecast: np.ndarray, z: np.ndarray) -> float:
    """A forecast that says the same of every taxon has no correlation."""
    places, group = ties.standing(forecast, forecast)
    if group[0] == len(forecast):
        return 0.0
    return float(np.corrcoef(-(places + group / 2), pd.Series(z).rank())[0, 1])


def judge(forecast: np.ndarray, spread: np.ndarray, signed: bool, truth: pd.DataFrame) -> dict[str, float]:
    """`METRICS`, for the taxa of `truth`. Ties share their places, and a forecast of 0 guesses its sign."""
    z = truth["z"].to_numpy()
    strength, significant = np.abs(forecast) if signed else forecast, np.abs(z) > Z95
    found = dict.fromkeys(METRICS, np.nan)
    if 0 < significant.sum() < len(z):
        found["detection_auc"] = ties.share_beaten(strength[significant], strength[~significant]).mean()
    if signed:
        in_top = ties.chance_within(TOP, *ties.standing(strength, strength))
        right = (1 + np.sign(forecast) * np.sign(z)) / 2
        found["spearman"] = _spearman(forecast, z)
        found["sign20"] = np.average(right, weights=in_top)
        found["confirmed20"] = np.average(right * significant, weights=in_top)
    if (stated := np.isfinite(spread)).any():
        margin = scipy.special.ndtri(0.9) * np.hypot(spread, truth["se"].to_numpy())
        found["coverage80"] = (np.abs(truth["effect"].to_numpy() - forecast) <= margin)[stated].mean()
    return found
