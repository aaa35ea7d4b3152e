"""The names that renamed taxa are still better known by."""

from functools import cache

from mdalib import storage


@cache
def former_names() -> dict[str, str]:
    """The earlier name of each renamed taxon."""
    return dict(storage.table("former_names.csv").to_numpy().tolist())


def with_former(name: str) -> str:
    """A name with any earlier one, as in "Segatella copri (Prevotella copri)"."""
    return f"{name} ({former_names()[name]})" if name in former_names() else str(name)
