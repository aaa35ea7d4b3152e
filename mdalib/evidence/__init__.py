"""Contrasts and their findings, each paper's vote, and `Associations`, which shows them as a matrix."""
