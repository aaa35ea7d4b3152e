"""Methods that follow a random walk."""
