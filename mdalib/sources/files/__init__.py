"""The user's own table, as people make it."""

from mdalib.sources.files.reader import read
from mdalib.sources.files.similarities import read_similarity

__all__ = ["read", "read_similarity"]
