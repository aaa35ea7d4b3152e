"""Whether the running library is still the one in its files. A notebook can replace any function of it."""

import sys
from typing import Any

# The parts that decide a score or a cached table.
WATCHED = (
    *("algebra", "methods", "similarity", "scout", "evidence", "names", "ties"),
    *("evaluation.outcomes", "evaluation.tuning"),
)
_VALUES = (int, float, str, tuple, classmethod, staticmethod, property)
_NOTED: list[tuple[Any, dict[str, Any]]] = []


def _state(owner: Any) -> dict[str, Any]:
    """A module's or class's functions and constants. Reloading in place changes a function's code, not its name."""
    found = {}
    for name, value in vars(owner).items():
        if not name.startswith("__") and (callable(value) or isinstance(value, _VALUES)):
            found[name] = id(value), id(getattr(value, "__code__", None))
    return found


def note() -> None:
    """Remember the library as it was imported."""
    prefixes = tuple(f"mdalib.{part}" for part in WATCHED)
    for name, module in list(sys.modules.items()):
        if name.startswith(prefixes):
            classes = [own for own in vars(module).values() if isinstance(own, type) and own.__module__ == name]
            # The values are held too, so that no later object can take one's id.
            _NOTED.extend((owner, {"state": _state(owner), "held": dict(vars(owner))}) for owner in (module, *classes))


def is_intact() -> bool:
    """If it is not, no result is kept or taken from the cache, and none is made by a worker with its own import."""
    return all(_state(owner) == noted["state"] for owner, noted in _NOTED)
