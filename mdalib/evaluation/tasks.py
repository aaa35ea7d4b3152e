"""The four reference tasks of the leaderboard, and the yearly cuts of a database."""

from typing import Any

from mdalib.errors import choose
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.protocols import splits
from mdalib.evidence.associations import Associations
from mdalib.sources.catalogue import dataset

LEAST_PAIRS = 100
REFERENCE: dict[str, tuple[str, str, dict[str, Any]]] = {
    "bugsigdb time": ("bugsigdb", "time", {"year": 2019}),
    "disbiome time": ("disbiome", "time", {}),
    "bugsigdb studies": ("bugsigdb", "studies", {}),
    "hmdad kfold": ("hmdad", "kfold", {"repeats": 10}),
}


def reference_task(name: str, seed: int = 0) -> Splits:
    """The splits of a reference task, to pass to `evaluate` as its protocol.

    Parameters
    ----------
    name : str
        "bugsigdb time", "disbiome time", "bugsigdb studies" or "hmdad kfold".
    seed : int, default 0
        For the random choices, so that they can be repeated.

    Returns
    -------
    Splits
        With their table as `.data`.

    Examples
    --------
    >>> len(mda.reference_task("hmdad kfold"))  # ten repeats of five folds
    50
    """
    data, protocol, options = REFERENCE[choose("reference task", name, REFERENCE)]
    return splits(data, protocol, seed, **options)


def yearly_cuts(data: Associations | str) -> dict[int, Splits]:
    """The `time` split after every year that leaves `LEAST_PAIRS` to train on, and as many to score."""
    data, cuts = dataset(data), {}
    years = data.fields(("year",))["year"].dropna()
    for year in sorted(years.unique())[:-1]:
        cut = splits(data, "time", year=year)
        fold = next(iter(cut))
        if min(fold.train.n_pairs, fold.test.sum()) >= LEAST_PAIRS:
            cuts[int(year)] = cut
    return cuts
