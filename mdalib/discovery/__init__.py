"""Work across predictors and splits: one method's top list, a consensus of several, and checks on held-out records."""
