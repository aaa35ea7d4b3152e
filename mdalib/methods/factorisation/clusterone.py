"""ClusterONE (Nepusz et al. 2012): overlapping clusters, grown greedily by cohesiveness."""

import numpy as np
import scipy

from mdalib.methods import Matrix
from mdalib.similarity.graph import divide
from mdalib.ties import TOLERANCE


def _grow(graph: Matrix, sizes: Matrix, members: Matrix, penalty: float) -> Matrix:
    """Grow every row of `members` by its best step until none helps. Equally good steps are taken together."""
    loops = graph.diagonal()
    strength = graph @ sizes - loops
    edges = scipy.sparse.csr_array(sizes[:, None] * graph) if len(graph) > 200 else sizes[:, None] * graph

    def measure(members: Matrix) -> tuple[Matrix, Matrix, Matrix]:
        links = members.astype(float) @ edges - members * loops  # from one node to the other members
        inside = ((members * links) @ sizes / 2)[:, None]
        return links, inside, (members @ (sizes * (strength + penalty)))[:, None] - inside

    active, (links, inside, total) = np.arange(len(members)), measure(members)
    while len(active):
        sign, before = np.where(members[active], -1, 1), divide(inside, total)
        after = divide(inside + sign * links, total + sign * (strength - links + penalty)) * ((links > 0) | (sign < 0))
        trial = members[active] ^ (after >= after.max(axis=1, keepdims=True) * (1 - TOLERANCE))
        links, inside, total = measure(trial)
        better = (divide(inside, total) > before * (1 + TOLERANCE) + 1e-12).ravel()
        active, links, inside, total = active[better], links[better], inside[better], total[better]
        members[active] = trial[better]
    return members


def clusters(graph: Matrix, sizes: Matrix, penalty: float = 2.0, overlap: float = 0.8) -> Matrix:
    """A row of members for each cluster of three or more. Node j stands for `sizes[j]` equal nodes.

    Cohesiveness is `inside / (inside + boundary + penalty x size)`. Every node is a seed, together with those as
    close to it as it is to itself, so that the order of the nodes decides nothing.
    """
    seeds = graph >= graph.diagonal()[:, None] * (1 - TOLERANCE)
    grown = _grow(graph, sizes, (seeds & (graph > 0)) | np.eye(len(graph), dtype=bool), penalty)
    grown = grown[grown @ sizes >= 3].astype(float)
    shared = (grown * sizes) @ grown.T
    alike = scipy.sparse.csr_array(shared**2 > overlap * np.outer(shared.diagonal(), shared.diagonal()))
    count, labels = scipy.sparse.csgraph.connected_components(alike, directed=False)
    return (labels == np.arange(count)[:, None]) @ grown > 0
