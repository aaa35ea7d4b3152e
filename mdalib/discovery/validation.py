"""Checks of Scout's probabilities and directions on held-out records."""

import numpy as np
import pandas as pd

from mdalib.evaluation.folds import Splits
from mdalib.scout.candidates import discover
from mdalib.scout.forecasting.detection import in_words
from mdalib.sources.measured import cohorts_for

EDGES = (0, 0.003, 0.01, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1)


def reliability(splits: Splits) -> pd.DataFrame:
    """Stated probabilities beside the share of those pairs that came true, among diseases that gained any."""
    parts = []
    for fold in splits:
        asked = (fold.test | fold.candidates) & fold.test.any(axis=1, keepdims=True)
        stated = discover(fold.train).probabilities.to_numpy()
        parts.append(pd.DataFrame({"stated": stated[asked], "observed": fold.test[asked]}))
    pairs = pd.concat(parts, ignore_index=True)
    bins = pairs.groupby(pd.cut(pairs["stated"], EDGES))
    return bins.mean().assign(pairs=bins.size()).reset_index(drop=True)


def direction_accuracy(splits: Splits) -> pd.Series:
    """How often the stated direction of a test pair is right, beside always guessing training's commoner one."""
    truth, cohorts, parts = splits.data.leanings, cohorts_for(splits.data), []
    for split, fold in zip(splits.parts, splits, strict=True):
        actual = truth[np.ix_(fold.diseases, fold.microbes)]
        hidden = set(splits.data.field("study")[split.held])
        unseen = [name for name in cohorts.table["cohort"] if hidden.isdisjoint(cohorts.only([name]).papers())]
        chance = discover(fold.train, cohorts=cohorts.only(unseen)).chance_of_increase().to_numpy()
        asked = fold.test & (actual != 0)
        usual = fold.train.leanings.sum() >= 0
        parts.append(pd.DataFrame({"rose": actual[asked] > 0, "chance": chance[asked], "usual": usual}))
    pairs = pd.concat(parts)
    stated = in_words(pairs["chance"].to_numpy()) != "unclear"
    right, guessed = (pairs["chance"] >= 0.5) == pairs["rose"], pairs["usual"] == pairs["rose"]
    return pd.Series(
        {
            "pairs": len(pairs),
            "accuracy": right.mean(),
            "majority": guessed.mean(),
            "share stated": stated.mean(),
            "accuracy when stated": right[stated].mean(),
            "majority when stated": guessed[stated].mean(),
        }
    )
