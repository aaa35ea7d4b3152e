"""Where things are kept: the bundled tables and notebooks, and the user's cache."""

import hashlib
import os
import pickle
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

T = TypeVar("T")

PACKAGE = Path(__file__).parent
# A wheel carries the two folders inside the package; a checkout has them beside it.
_BUNDLE = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
TABLES, NOTEBOOKS = _BUNDLE / "data", _BUNDLE / "notebooks"


def digest(parts: Iterable[bytes | str]) -> str:
    """A short name for a sequence of values."""
    hashed = hashlib.sha256()
    for part in parts:
        encoded = part.encode() if isinstance(part, str) else part
        hashed.update(b"%d:" % len(encoded) + encoded)
    return hashed.hexdigest()[:32]


# Taken at import, so that it describes the code that is running even if the files are edited later.
CODE = digest(
    [np.__version__, pd.__version__]
    + [path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")) + sorted(TABLES.glob("*.*"))]
)


def table(name: str) -> pd.DataFrame:
    """One of the project's own tables, as text."""
    return pd.read_csv(TABLES / name, dtype=str, keep_default_na=False, comment="#")


def cache_folder() -> Path:
    """`MDALIB_CACHE`, or the platform's cache folder."""
    if chosen := os.environ.get("MDALIB_CACHE"):
        return Path(chosen).expanduser()
    import pooch

    return Path(pooch.os_cache("mdalib"))


def keep(path: Path, value: object) -> None:
    """Store a value whole or not at all. A cache that cannot be written costs time, never a result."""
    body = pickle.dumps(value)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as partial:
            partial.write(hashlib.sha256(body).digest() + body)
        Path(partial.name).replace(path)


def recall(path: Path) -> Any:
    """What `keep` stored, or None if it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    return pickle.loads(stored[32:]) if hashlib.sha256(stored[32:]).digest() == stored[:32] else None


def remembered(kind: str, key: Iterable[bytes | str], make: Callable[[], T]) -> T:
    """`make()`, computed once for this key and this version of the code."""
    path = cache_folder() / kind / digest([CODE, *key])
    if (value := recall(path)) is None:
        keep(path, value := make())
    return value
