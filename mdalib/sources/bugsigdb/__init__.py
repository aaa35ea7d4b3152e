"""BugSigDB (Geistlinger et al. 2023): our pinned copy, or a `full_dump.csv` that its maintainers publish."""

from mdalib.sources.bugsigdb.signatures import FILES, load

__all__ = ["FILES", "load"]
