"""Boosting and matrix completion."""
