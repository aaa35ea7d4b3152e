"""ClusterONE (Nepusz et al. 2012): overlapping clusters, grown greedily by cohesiveness."""

from typing import Any

import numpy as np
import scipy

from mdalib.algebra.blocks import merge_square, row_groups
from mdalib.algebra.merged import excess, wrapped
from mdalib.ties import TOLERANCE

Matrix = np.ndarray


def _grow(graph: Matrix, counts: Matrix, seed: Matrix, penalty: float) -> Matrix:
    """Add or remove the node that helps most, until none does. Equally good steps are taken together."""
    loops = graph.diagonal()
    weights = graph @ counts - loops + penalty  # what a node brings to the denominator, before its inner edges

    def cohesion(members: Matrix, links: Matrix) -> tuple[float, float]:
        counted = members * counts
        inside = counted @ links / 2
        return inside, counted @ weights - inside

    members, links = seed, (seed * counts) @ graph - seed * loops  # from each node to the other members
    inside, total = cohesion(members, links)
    while True:
        sign = 1.0 - 2 * members
        total_after = total + sign * (weights - links)
        after = (inside + sign * links) / np.where(total_after == 0, np.inf, total_after) * ((links > 0) | members)
        moved = after >= after.max() * (1 - TOLERANCE)
        trial, trial_links = members ^ moved, links + (sign * counts)[moved] @ graph[moved] - sign * moved * loops
        trial_inside, trial_total = cohesion(trial, trial_links)
        if not trial.any() or trial_inside * total <= inside * trial_total * (1 + TOLERANCE) + 1e-12:
            return members
        members, links, inside, total = trial, trial_links, trial_inside, trial_total


def clusters(graph: Matrix, counts: Matrix, penalty: float = 2.0, density: float = 0.3, overlap: float = 0.8) -> Matrix:
    """A row of members for each dense cluster of three or more. Node j stands for `counts[j]` equal nodes.

    Cohesiveness is `inside / (inside + boundary + penalty x size)`. Seeds are the best-connected nodes that are in
    no cluster yet, all those that tie at once, each with the nodes as close to it as it is to itself: the order of
    the nodes then decides nothing.
    """
    strength, free, found = graph @ counts, np.ones(len(graph), bool), []
    alike = (graph >= graph.diagonal()[:, None] * (1 - TOLERANCE)) & (graph > 0) | np.eye(len(graph), dtype=bool)
    while free.any():
        seeds = alike[free & (strength >= strength[free].max() * (1 - TOLERANCE))]
        grown = [_grow(graph, counts, seed, penalty) for seed in {seed.tobytes(): seed for seed in seeds}.values()]
        free &= ~np.any([*grown, *seeds], axis=0)
        found += grown
    members = np.array(found, float)
    shared = (members * counts) @ members.T
    close = scipy.sparse.csr_array(shared**2 > overlap * np.outer(shared.diagonal(), shared.diagonal()))
    count, labels = scipy.sparse.csgraph.connected_components(close, directed=False)
    merged = (labels == np.arange(count)[:, None]) @ members > 0
    counted, size = merged * counts, merged @ counts
    inside = ((counted @ graph - graph.diagonal()) * counted).sum(axis=1)
    return merged[(size >= 3) & (inside >= density * size * (size - 1))]


def significant(found: Matrix, graph: Matrix, counts: Matrix, level: float = 0.001) -> Matrix:
    """The clusters whose members have more weight inside than outside, by a one-sided Mann-Whitney test."""
    # With n members the test's z is at most the root of 2n - 1, so the smallest clusters need no test.
    found = found[scipy.special.ndtr(-np.sqrt(2 * (found @ counts) - 1)) < level]
    kept = []
    for members in found:
        inside = graph[members] @ (counts * members) - graph.diagonal()[members]
        outside = graph[members] @ (counts * ~members)
        each = (np.repeat(weights, counts[members].astype(int)) for weights in (inside, outside))
        kept.append(scipy.stats.mannwhitneyu(*each, alternative="greater", method="asymptotic").pvalue < level)
    return found[np.array(kept, bool)]


def same_cluster(graph: Any) -> Any:
    """Whether each two nodes share a significant cluster. The graph's diagonal is a node's edge to a copy of itself."""
    groups = row_groups(graph)
    if groups is not None and excess(graph).any():  # the nodes of a group are no copies, and may part
        return merge_square(same_cluster(np.asarray(graph)), groups)
    edges, counts = (graph, np.ones(len(graph))) if groups is None else (graph.values, groups.counts)
    members = significant(clusters(edges, counts), edges, counts).astype(float)
    return wrapped(members.T @ members > 0, (groups, groups))
