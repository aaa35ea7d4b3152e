"""Similarity measures, adjustments, fusion, and the recipes that name them."""

from mdalib.similarity.recipes import Recipe, coverage, similarity_matrix, terms

__all__ = ["Recipe", "coverage", "similarity_matrix", "terms"]
