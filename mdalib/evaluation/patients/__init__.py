"""The `cohorts` protocol: methods against what was measured in patients."""
