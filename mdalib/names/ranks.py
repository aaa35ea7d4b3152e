"""The ranks of taxonomy, from the top."""

RANKS = ("kingdom", "phylum", "class", "order", "family", "genus", "species")
LETTERS = {rank: rank[0] for rank in RANKS} | {"strain": "t", "unranked": "x"}  # as in "g__Blautia"
