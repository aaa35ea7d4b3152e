"""How the microbes of a table are related."""

from functools import lru_cache
from typing import Any

import numpy as np
import scipy


@lru_cache(maxsize=4)
def family_ties(lineages: tuple[str, ...]) -> tuple[Any, Any, Any]:
    """Sparse matrices that mark each microbe's nearest ancestor here, all its ancestors, and its sibling group."""
    place = {lineage: number for number, lineage in enumerate(lineages) if lineage}
    groups: dict[str, int] = {}
    parents, ancestors, members = [], [], []
    for number, lineage in enumerate(lineages):
        above = [lineage.rsplit("|", up)[0] for up in range(1, lineage.count("|") + 1)]
        present = [(number, place[ancestor]) for ancestor in above[:-1] if ancestor in place]  # a kingdom says nothing
        parents += present[:1]
        ancestors += present
        members += [(number, groups.setdefault(parent, len(groups))) for parent in above[:1]]

    def matrix(cells: list[tuple[int, int]], width: int) -> Any:
        return scipy.sparse.csr_array(
            (np.ones(len(cells)), np.array(cells, int).reshape(-1, 2).T), (len(lineages), width)
        )

    return matrix(parents, len(lineages)), matrix(ancestors, len(lineages)), matrix(members, max(len(groups), 1))
