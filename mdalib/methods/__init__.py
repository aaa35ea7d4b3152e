"""`Associations` to scores: a folder for each family, a file for each method, and shared numerics beside them.

Calling it, as `mda.methods()`, lists every method with its family, paper, default parameters and fidelity.
"""

import sys
from types import ModuleType

import pandas as pd

from mdalib.methods import registry
from mdalib.methods.base import Method
from mdalib.methods.declaration import Paper, parameter
from mdalib.methods.memory import Memory
from mdalib.methods.network import Network
from mdalib.methods.question import Question
from mdalib.similarity.graph import Matrix
from mdalib.similarity.recipes import Recipe

__all__ = ["Matrix", "Memory", "Method", "Network", "Paper", "Question", "Recipe", "parameter"]


class _Listing(ModuleType):
    """`mda.methods()` and `mdalib.methods.factors` are both public; a function of this name would hide the folder."""

    def __call__(self, forecasts: bool = False) -> pd.DataFrame:
        return registry.methods(forecasts)


_Listing.__call__.__doc__ = registry.methods.__doc__
sys.modules[__name__].__class__ = _Listing
