"""Public databases, annotations, users' files and the simulator, to `Associations`."""
