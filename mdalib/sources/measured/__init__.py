"""Cohorts: the two public collections, fictitious ones, and a user's own results."""

import logging
from functools import lru_cache

from mdalib import storage
from mdalib.downloads import fetch
from mdalib.errors import DataUnavailable, UserError
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import Cohorts
from mdalib.names import extensions
from mdalib.sources import simulated
from mdalib.sources.catalogue import dataset
from mdalib.sources.measured import amplicons, fictitious, metagenomes

FILES = (*metagenomes.FILES, *amplicons.FILES)


def _summed(found: Cohorts) -> Cohorts:
    """The checksum is worked out before the cohorts are cached, since every forecast asks for it."""
    assert found.checksum
    return found


@lru_cache(maxsize=1)
def _public(vocabulary: str) -> Cohorts:
    return storage.remembered("cohorts", [vocabulary], lambda: _summed(metagenomes.load() + amplicons.load()))


def cohorts(data: Associations | str | None = None) -> Cohorts:
    """The public case-control cohorts: 24 of stool metagenomes, and 30 of 16S. Simulated `data` has fictitious ones.

    Parameters
    ----------
    data : Associations or str, optional
        With simulated data, the cohorts are fictitious ones.

    Returns
    -------
    Cohorts
        `.table` has a row for each cohort. `.effects` has a row for each species and genus that it measured, with the
        standardised `effect` in patients, its `se` and the `z` of a rank-sum test.

    Examples
    --------
    >>> len(mda.cohorts().table)
    54
    """
    if data is not None and simulated.is_simulated(data := dataset(data)):
        return fictitious.cohorts_of(data)
    for file in FILES:
        fetch(file)
    return _public(extensions.version())


@lru_cache(maxsize=1)
def _warn_once(message: str) -> None:
    logging.getLogger("mdalib").warning("Going by the papers alone, since the cohorts are out of reach. %s", message)


def cohorts_for(data: Associations, given: Cohorts | None = None) -> Cohorts:
    """The cohorts that were `given`, or else those that go with the data, if it has known taxa and they can be had."""
    if given is not None and not isinstance(given, Cohorts):
        raise UserError("cohorts must come from mda.cohorts or mda.read_cohort.")
    if given is not None:
        return given
    if data.microbe_info["lineage"].isna().all():
        return Cohorts.none()
    try:
        return cohorts(data)
    except DataUnavailable as error:
        _warn_once(str(error))
        return Cohorts.none()
