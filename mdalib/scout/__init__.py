"""Scout, the default predictor: its ranking, directions and explanations, and the questions that it answers."""
