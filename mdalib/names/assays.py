"""Laboratory methods, as the sources spell them, sorted into a few groups."""

import re
from functools import cache

from mdalib import storage
from mdalib.errors import choose


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {group: re.compile(pattern, re.IGNORECASE) for group, pattern in storage.table("assays.csv").to_numpy()}


@cache
def group(method: object) -> str | None:
    """The kind of assay, such as "16S" for "16S rDNA pyrosequencing"; None if no method is given."""
    if not isinstance(method, str):
        return None
    return next((name for name, pattern in _patterns().items() if pattern.search(method.strip())), None)


def chosen(assay: str) -> str:
    """The group that a person means by "16S" or "metagenomics"."""
    found = group(assay)
    return found if found and found != "other" else choose("assay", assay, _patterns())
