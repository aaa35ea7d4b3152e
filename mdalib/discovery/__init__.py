"""For biologists: ranked and explained candidates, consensus and enrichment."""
