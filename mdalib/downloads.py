"""Third-party tables: from `MDALIB_DATA`, or downloaded once from pinned addresses."""

import hashlib
import itertools
import logging
import os
from collections.abc import Iterator
from functools import cache
from math import inf
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from mdalib import storage
from mdalib.errors import DataUnavailable, UserError
from mdalib.limits import MOST_BYTES

LOG = logging.getLogger("mdalib")
TIMEOUT = (5, 60)  # seconds to connect, and seconds of silence after that
PAUSES = (1, 2, 4, 8, 16)  # seconds before each further try
OFFLINE_TRIES = 3  # where no server answers at all, so that an offline run says so soon
OFFLINE_SECONDS = 20  # before asking again, or a table's every name would wait for MeSH in turn
LONGEST_PAUSE = 120  # whatever a server asks for
USED: dict[str, str] = {}  # the files that this process has read, and their checksums, for the record of a run
_FAILED: dict[str, tuple[str, float]] = {}  # why and when an address was out of reach


class _Damaged(OSError):
    """The bytes that came are not the pinned ones."""


@cache
def registry() -> dict[str, tuple[str, str]]:
    """Each file's SHA-256 and address."""
    lines = (storage.TABLES / "downloads.txt").read_text(encoding="utf-8").splitlines()
    return {name: (checksum, url) for name, checksum, url in map(str.split, lines)}


def offline_folder() -> Path | None:
    """The folder that `MDALIB_DATA` names."""
    folder = os.environ.get("MDALIB_DATA")
    return Path(folder).expanduser() if folder else None


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _chunks(response: Any, checksum: str | None) -> Iterator[bytes]:
    hashed, size = hashlib.sha256(), 0
    for chunk in response.iter_content(1 << 16):
        hashed.update(chunk)
        if (size := size + len(chunk)) > MOST_BYTES:
            raise UserError(f"{response.url} is past the limit of {MOST_BYTES / 1e6:.0f} MB.")
        yield chunk
    if checksum not in (None, hashed.hexdigest()):
        raise _Damaged


def download(url: str, path: Path, checksum: str | None, remedy: str) -> None:
    """Save an address as a file, whole or not at all. A server that is busy, slow or cut off is tried again."""
    import requests

    path.parent.mkdir(parents=True, exist_ok=True)
    for tries in itertools.count(1):
        response = None
        try:
            with requests.get(url, timeout=TIMEOUT, stream=True) as response:
                response.raise_for_status()
                with storage.replacing(path) as partial, partial.open("wb") as file:
                    file.writelines(_chunks(response, checksum))
            return
        except (requests.RequestException, _Damaged) as error:
            unanswered = response is None and not isinstance(error, requests.ReadTimeout)
            problem = "it came damaged" if isinstance(error, _Damaged) else type(error).__name__
        status, asked = (0, "") if response is None else (response.status_code, response.headers.get("Retry-After", ""))
        failure = f"Could not download {url} ({f'HTTP {status}' if status >= 400 else problem})"
        refused = 400 <= status < 500 and status not in (408, 429)
        if refused or (unanswered and tries >= OFFLINE_TRIES):
            raise DataUnavailable(f"{failure}; {remedy}")
        if tries > len(PAUSES):  # the data is within reach, so nothing may stand in for it
            raise UserError(f"{failure} in {tries} tries; try again later, or {remedy}")
        pause = min(int(asked), LONGEST_PAUSE) if asked.isdecimal() else PAUSES[tries - 1]
        LOG.info("%s; trying again in %d s.", failure, pause)
        sleep(pause)


def place_of(name: str) -> Path:
    """Where a registered file is, or will be."""
    return (offline_folder() or storage.cache_folder() / "downloads") / name


def fetch(name: str) -> Path:
    """The path of a registered file, with its checksum verified."""
    checksum, url = registry()[name]
    path = place_of(name)
    if not path.is_file() or sha256(path) != checksum:
        remedy = f"save {url} as {path}."
        if offline_folder():
            problem = "differs from the pinned copy" if path.exists() else "is not in the folder that MDALIB_DATA names"
            raise DataUnavailable(f"{name} {problem}; {remedy}")
        failure, when = _FAILED.get(url, ("", -inf))
        if monotonic() < when + OFFLINE_SECONDS:
            raise DataUnavailable(failure)
        LOG.info("Downloading %s", name)
        try:
            download(url, path, checksum, remedy)
        except DataUnavailable as error:
            _FAILED[url] = str(error), monotonic()
            raise
    USED[name] = checksum
    return path
