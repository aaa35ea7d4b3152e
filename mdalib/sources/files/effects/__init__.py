"""The one reader of effects and their significance, under `read`, `read_results` and `read_cohort`."""
