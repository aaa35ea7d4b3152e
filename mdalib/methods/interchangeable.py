"""Which microbes a method cannot tell apart, and so which work need be done only once.

A method or a similarity declares what its `microbes_differ_by`:

- "profile": the diseases that they are known for.
- "site": the body sites of those records.
- "genus": the gene families of their genus.
- "chance": it draws pairs by their position. Its matrices can be merged, but no two folds are the same.
- "name": anything at all, so nothing is shared. This is the default.
"""

import numpy as np

from mdalib.algebra.groups import Groups
from mdalib.evidence.associations import Associations
from mdalib.names import sites
from mdalib.similarity.annotated import functional_kinds

ANYTHING = frozenset({"name"})


def sites_of(data: Associations) -> np.ndarray:
    """Diseases x groups of body sites x microbes: whether a record has all three."""
    marked = np.zeros((data.shape[0], len(sites.patterns()), data.shape[1]), bool)
    record, site = sites.membership(data.field("site"), np.arange(len(data)), len(data)).nonzero()
    marked[data.rows[record], site, data.columns[record]] = True
    return marked


def groups_of(data: Associations, differ_by: frozenset[str]) -> Groups | None:
    """The groups of microbes that are equal in all these traits; None if each stands alone."""
    if "name" in differ_by or not data.known.size:
        return None
    marks = data.known
    if "site" in differ_by:
        marks = np.vstack([marks, sites_of(data).reshape(-1, data.shape[1])])
    groups = Groups.of(marks, functional_kinds(data) if "genus" in differ_by else None)
    return groups if len(groups) < data.shape[1] else None
