"""Differential-abundance results, as the tools write them."""

from mdalib.sources.results.reader import as_results, read_results

__all__ = ["as_results", "read_results"]
