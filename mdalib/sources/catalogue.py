"""The built-in data sets."""

import logging
from pathlib import Path
from typing import Any

import pandas as pd

from mdalib import storage
from mdalib.associations import Associations
from mdalib.errors import DataUnavailable, UserError, choose
from mdalib.sources import bugsigdb, combined, disbiome, extensions, hmdad, peryton, simulated, vocabulary
from mdalib.sources.downloads import fetch
from mdalib.sources.files import read

_SETS: dict[str, tuple[Any, str, str]] = {
    "hmdad": (hmdad, "Ma et al. 2017: the field's benchmark, as published", "none stated"),
    "disbiome": (disbiome, "Janssens et al. 2018: the 2023 records", "non-commercial use, unconfirmed"),
    "bugsigdb": (bugsigdb, "Geistlinger et al. 2023: signatures from papers up to 2022", "CC BY 4.0"),
    "peryton": (peryton, "Skoufos et al. 2021: cancers, gut and brain disorders", "none stated"),
    "combined": (combined, "the four databases in one vocabulary", "those of its sources"),
    "simulated": (simulated, "fictitious, with HMDAD's size and skew; needs no download", "MIT"),
}


def datasets() -> pd.DataFrame:
    """The data sets that `load` knows."""
    rows = [(name, about, licence) for name, (_, about, licence) in _SETS.items()]
    return pd.DataFrame(rows, columns=["name", "about", "licence"]).set_index("name")


def load(name: str, hosts: str = "human", conditions: str = "diseases") -> Associations:
    """A built-in data set. `hosts="all"` adds animal studies, and `conditions="all"` the likes of diet and age."""
    name = choose("data set", name, _SETS)
    options = vocabulary.scope(hosts, conditions)
    source = _SETS[name][0]
    for file in source.FILES:
        fetch(file)
    return storage.remembered("data", [name, *options, extensions.version()], lambda: source.load(*options))


def dataset(which: "str | Path | Associations | None" = None, default: str = "hmdad") -> Associations:
    """What `--dataset` means: a built-in name, a file, or `FILE::option=value` with options for `read`.

    With nothing named it is `default`, or the simulated set where that is out of reach.
    """
    if isinstance(which, Associations):
        return which
    if not which:
        try:
            return load(default)
        except DataUnavailable as error:
            logging.getLogger("mdalib").warning("Using simulated data, since %s is out of reach. %s", default, error)
            return load("simulated")
    location, *settings = str(which).split("::")
    if any("=" not in setting for setting in settings):
        raise UserError(f"Cannot understand {str(which)!r}; write options as FILE::option=value.")
    options: dict[str, Any] = dict(setting.split("=", 1) for setting in settings)
    if location.casefold() not in _SETS and (Path(location).suffix or Path(location).is_file()):
        return read(location, **options)
    return load(location, **{choose("option", option, ("hosts", "conditions")): options[option] for option in options})
