"""Bipartite local models: a prediction from each side, then combined."""
