"""The ranks of taxonomy, from the top."""

RANKS = ("kingdom", "phylum", "class", "order", "family", "genus", "species")
