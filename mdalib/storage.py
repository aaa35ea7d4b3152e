"""Where things are kept: the bundled tables and notebooks, and the user's cache."""

import hashlib
import itertools
import os
import pickle
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import platformdirs

from mdalib import integrity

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


def table_digest(table: pd.DataFrame) -> str:
    """A short name for a table's labels and values."""
    return digest([pd.util.hash_pandas_object(table).to_numpy().tobytes(), *map(str, table.columns)])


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
    return platformdirs.user_cache_path("mdalib")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A place to write a file. It takes the place of `path` once it is whole, so a full disk spoils nothing."""
    path = Path(path).resolve()  # a link stays a link
    if path.exists() and not path.is_file():  # a device or a pipe has nothing to spoil, and must not be replaced
        yield path
        return
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield partial
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: str | Path, content: str) -> None:
    """Write a text file, whole or not at all."""
    with replacing(path) as partial:
        partial.write_text(content, encoding="utf-8")


def keep(path: Path, value: object) -> None:
    """Store a value whole or not at all. A cache that cannot be written costs time, never a result."""
    body = pickle.dumps(value)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            partial.write_bytes(hashlib.sha256(body).digest() + body)


def recall(path: Path) -> Any:
    """What `keep` stored, or None if it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    return pickle.loads(stored[32:]) if hashlib.sha256(stored[32:]).digest() == stored[:32] else None


def _alone(path: Path) -> ExitStack:
    """Wait for any other process that is making this entry. Without the lock, work is only done twice."""
    from filelock import FileLock

    stack = ExitStack()
    with suppress(OSError, NotImplementedError):  # a timeout, a read-only folder, or a file system without locks
        path.parent.mkdir(parents=True, exist_ok=True)
        stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=120))
    return stack


def remembered(kind: str, key: Iterable[bytes | str], make: Callable[[], T]) -> T:
    """`make()`, computed once for this key and this version of the code."""
    if not integrity.is_intact():
        return make()
    path = cache_folder() / kind / digest([CODE, *key])
    if (value := recall(path)) is None:
        with _alone(path):
            if (value := recall(path)) is None:
                keep(path, value := make())
    return value


def unused_beside(path: Path, what: str) -> Path:
    """A name next to `path` that nothing has yet, such as "report.earlier-1"."""
    return next(own for n in itertools.count(1) if not (own := path.with_name(f"{path.name}.{what}-{n}")).exists())
