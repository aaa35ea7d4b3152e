"""`Associations` to scores: a folder for each family, a file for each method, and shared numerics beside them."""

from mdalib.methods.base import Method
from mdalib.methods.declaration import Paper, parameter
from mdalib.methods.network import Network
from mdalib.similarity.graph import Matrix
from mdalib.similarity.recipes import Recipe, Twins

__all__ = ["Matrix", "Method", "Network", "Paper", "Recipe", "Twins", "parameter"]
