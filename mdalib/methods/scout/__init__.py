"""Scout, the default predictor: it learns from the records what later studies tend to report."""
