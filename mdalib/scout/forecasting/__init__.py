"""What a new study of a disease will measure: each taxon's signed effect, from cohorts and papers."""
