"""The four reference tasks of the leaderboard."""

from typing import Any

from mdalib.errors import choose
from mdalib.evaluation.folds import Splits
from mdalib.evaluation.protocols import splits

REFERENCE: dict[str, tuple[str, str, dict[str, Any]]] = {
    "bugsigdb time": ("bugsigdb", "time", {"year": 2019}),
    "disbiome time": ("disbiome", "time", {}),
    "bugsigdb studies": ("bugsigdb", "studies", {}),
    "hmdad kfold": ("hmdad", "kfold", {"repeats": 10}),
}


def reference_task(name: str, seed: int = 0) -> Splits:
    """The splits of a reference task, to pass to `evaluate` as its protocol."""
    data, protocol, options = REFERENCE[choose("reference task", name, REFERENCE)]
    return splits(data, protocol, seed, **options)
