"""Strong methods from recommender systems and drug-target prediction, and one graph neural network."""
