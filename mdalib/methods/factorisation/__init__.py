"""Methods that explain the matrix by a few latent factors."""
