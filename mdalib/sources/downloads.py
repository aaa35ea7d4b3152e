"""Third-party tables: from `MDALIB_DATA`, or downloaded once from pinned addresses."""

import hashlib
import os
from functools import cache
from pathlib import Path

from mdalib import storage
from mdalib.errors import DataUnavailable

PATIENCE = 5  # seconds without an answer, so that an offline run says so quickly
USED: dict[str, str] = {}  # the files that this process has read, and their checksums, for the record of a run


@cache
def registry() -> dict[str, tuple[str, str]]:
    """Each file's SHA-256 and address."""
    lines = (storage.TABLES / "downloads.txt").read_text(encoding="utf-8").splitlines()
    return {name: (checksum, url) for name, checksum, url in map(str.split, lines)}


def _intact(path: Path, checksum: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == checksum


def fetch(name: str) -> Path:
    """The path of a registered file, with its checksum verified."""
    checksum, url = registry()[name]
    offline = os.environ.get("MDALIB_DATA")
    path = (Path(offline).expanduser() if offline else storage.cache_folder() / "downloads") / name
    if _intact(path, checksum):
        USED[name] = checksum
        return path
    remedy = f"save {url} as {path}."
    if offline:
        problem = "differs from the pinned copy" if path.exists() else "is not in the folder that MDALIB_DATA names"
        raise DataUnavailable(f"{name} {problem}; {remedy}")

    import pooch

    try:
        pooch.retrieve(url, checksum, path.name, path.parent, downloader=pooch.HTTPDownloader(timeout=PATIENCE))
    except OSError as error:
        raise DataUnavailable(f"Could not download {name} ({type(error).__name__}); {remedy}") from None
    except ValueError:
        raise DataUnavailable(f"The download of {name} was damaged and not kept; try again, or {remedy}") from None
    return fetch(name)
