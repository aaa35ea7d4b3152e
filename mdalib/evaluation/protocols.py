"""The protocols: which records each one holds out."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from mdalib.errors import UserError, choose, whole_number
from mdalib.evaluation.folds import Split, Splits
from mdalib.evidence.associations import Associations
from mdalib.methods.dealing import deal
from mdalib.sources import vocabulary
from mdalib.sources.catalogue import dataset

# The records to split, their splits, and the records that cannot be placed on either side.
Plan = tuple[Associations, list[Split], np.ndarray | None]


def _grouped(groups: np.ndarray, what: str, seed: int, folds: int, repeats: int) -> list[Split]:
    """Deal groups of records into folds. Group -1 is never held out."""
    count, rng, splits = groups.max() + 1, np.random.default_rng(seed), []
    if whole_number("folds", folds, 2) > count:
        raise UserError(f"Cannot deal {count} {what} into {folds} folds; use more data or fewer folds.")
    for repeat in range(whole_number("repeats", repeats, 1)):
        dealt = deal(groups, folds, rng)
        splits += [
            Split(f"repeat {repeat + 1} fold {fold + 1}", np.flatnonzero(dealt == fold), repeat + 1)
            for fold in range(folds)
        ]
    return splits


def _loocv(data: Associations, seed: int) -> Plan:
    each = np.split(np.arange(len(data)), np.flatnonzero(np.diff(data.pair_numbers)) + 1)
    return data, [Split(f"pair {number}", held) for number, held in enumerate(each, 1)], None


def _kfold(data: Associations, seed: int, folds: int = 5, repeats: int = 10) -> Plan:
    return data, _grouped(data.pair_numbers, "pairs", seed, folds, repeats), None


def _studies(data: Associations, seed: int, folds: int = 5, repeats: int = 1) -> Plan:
    studies = pd.factorize(data.field("study"), sort=True)[0]
    if (studies < 0).all():
        raise UserError(f"The records of {data.name} name no study; the nearest protocol is 'kfold'.")
    return data, _grouped(studies, "studies", seed, folds, repeats), studies < 0


def _time(data: Associations, seed: int, year: int | None = None) -> Plan:
    releases, years = (data.field(column).astype(float) for column in ("release", "year"))
    if year is None and np.isfinite(releases).all() and np.ptp(releases):
        latest = releases == releases.max()
        return data, [Split(f"release {releases.max():.0f}", np.flatnonzero(latest))], None
    dated = np.sort(years[np.isfinite(years)])
    if not len(dated) or dated[0] == dated[-1]:
        raise UserError(f"The records of {data.name} have no span of years; the nearest protocol is 'studies'.")
    first, last = int(dated[0]), int(dated[-1]) - 1
    if year is None:  # the latest that leaves a quarter of the dated records for the test
        year = max(first, int(dated[len(dated) * 3 // 4]) - 1)
    if not first <= whole_number("year", year, 0) <= last:
        raise UserError(f"year must be from {first} to {last} for {data.name}, not {year}.")
    return data, [Split(f"after {year}", np.flatnonzero(years > year))], np.isnan(years)


def _new_disease(data: Associations, seed: int, folds: int = 5, repeats: int = 1) -> Plan:
    return data, _grouped(pd.factorize(data.rows, sort=True)[0], "diseases", seed, folds, repeats), None


def _new_microbe(data: Associations, seed: int, folds: int = 5, repeats: int = 1) -> Plan:
    return data, _grouped(pd.factorize(data.columns, sort=True)[0], "microbes", seed, folds, repeats), None


def _transfer(data: Associations, seed: int, target: Any = None) -> Plan:
    if target is None:
        raise UserError("The transfer protocol needs the database to test on, such as target='peryton'.")
    other, mark = dataset(target), "(target)"
    parts = vocabulary.harmonise(data).full_records, vocabulary.harmonise(other).full_records.assign(source=mark)
    versions = tuple(dict.fromkeys(data.versions + other.versions))
    both = Associations.from_full_records(pd.concat(parts, ignore_index=True), data.name, versions=versions)
    tested, studies = both.field("source") == mark, pd.Series(both.field("study"))
    aside = studies.isin(set(studies[tested].dropna()) & set(studies[~tested].dropna())).to_numpy(copy=True)
    if studies[tested].notna().any() and studies[~tested].notna().any():
        aside |= studies.isna().to_numpy()  # these may be from a shared paper too
    return both, [Split(f"to {other.name}", np.flatnonzero(tested & ~aside))], aside


PROTOCOLS: dict[str, Callable[..., Plan]] = {
    "loocv": _loocv,
    "kfold": _kfold,
    "studies": _studies,
    "time": _time,
    "new-disease": _new_disease,
    "new-microbe": _new_microbe,
    "transfer": _transfer,
}


def splits(data: Associations | str, protocol: str = "loocv", seed: int = 0, **options: Any) -> Splits:
    """The splits of a protocol, the same for every method.

    Parameters
    ----------
    data : Associations or str
        The table of associations, or its name.
    protocol : str, default "loocv"
        "loocv", "kfold", "studies", "time", "new-disease", "new-microbe" or "transfer".
    seed : int, default 0
        For the random choices, so that they can be repeated.
    **options
        `folds`, `repeats`, `year` or `target`, as the protocol takes them.

    Returns
    -------
    Splits
        To pass to `evaluate` as its protocol.

    Examples
    --------
    >>> len(mda.splits(mda.toy(), "kfold", folds=3, repeats=2))
    6
    """
    if isinstance(data, pd.DataFrame):
        raise UserError("Expected associations, not a DataFrame; use mda.read first.")
    protocol = choose("protocol", protocol, PROTOCOLS)
    takes = list(inspect.signature(PROTOCOLS[protocol]).parameters)[2:]
    for option in options:
        if option not in takes:
            raise UserError(f"{protocol} has no option {option!r}; it takes {' and '.join(takes) or 'none'}.")
    whole, parts, aside = PROTOCOLS[protocol](dataset(data), whole_number("seed", seed, 0), **options)
    return Splits(whole, protocol, parts, np.zeros(len(whole), bool) if aside is None else aside)


def affordable_options(data: Associations) -> dict[str, Any]:
    """The papers' leave-one-out up to 1,000 pairs, and one round of `kfold` above."""
    return {"protocol": "loocv"} if data.n_pairs <= 1000 else {"protocol": "kfold", "repeats": 1}


def affordable(data: Associations, seed: int = 0) -> Splits:
    """The splits that `affordable_options` chooses."""
    return splits(data, seed=seed, **affordable_options(data))


def hardest(data: Associations, seed: int = 0) -> Splits:
    """Later years where they hold a pair that can be scored, and else one round of `most_realistic`."""
    with suppress(UserError):
        later = splits(data, "time")
        if any(fold.test.any() for fold in later):
            return later
    return splits(data, most_realistic(data), seed, repeats=1)


def most_realistic(data: Associations) -> str:
    """`studies` where the records allow it, and else `kfold`."""
    studies = pd.Series(data.field("study"))
    return "studies" if studies.nunique() >= 10 and studies.notna().mean() > 0.5 else "kfold"
