"""Newer exports of BugSigDB: finding, downloading and keeping them."""

import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pandas as pd

from mdalib import downloads, storage, text
from mdalib.errors import DataUnavailable, UserError
from mdalib.evidence.associations import Associations
from mdalib.evidence.provenance import Version
from mdalib.names import extensions
from mdalib.sources.bugsigdb import signatures
from mdalib.sources.scope import Scope
from mdalib.tables import files
from mdalib.tables.cells import as_text, each
from mdalib.tables.sheets import Sheet

ZENODO = "https://zenodo.org/record/{}/files/full_dump.csv"
GITHUB = "https://raw.githubusercontent.com/waldronlab/BugSigDBExports/{}/full_dump.csv"
_ADDRESS = re.compile("https?://.*")
_RELEASE = re.compile(
    r"(?i)(?:(?:doi: *|(?:https?://)?(?:dx\.)?doi\.org/)?10\.5281/zenodo\.|https?://zenodo\.org/records?/)(\d+)/?"
)
NEWEST = ("latest", "devel")  # the second is the maintainers' word


def _folder() -> Path:
    """Exports are kept under their checksums, so an update never replaces one that a result names."""
    return storage.cache_folder() / "bugsigdb"


def _pointer(which: str) -> Path:
    """The file that says which export a release or an address gave."""
    return _folder() / ("latest" if which in NEWEST else storage.digest([which]))


def _addresses(which: str) -> list[str]:
    """Where an export may be. Seven digits can be a short commit or a release's number, so they give both."""
    if release := _RELEASE.fullmatch(which):
        addresses = [ZENODO.format(release[1])]
    elif _ADDRESS.fullmatch(which):
        return [which]
    elif re.fullmatch("[0-9a-f]{12}", which):
        raise UserError(f"No export with the checksum {which} is in the cache; give its file, or a commit in full.")
    elif re.fullmatch(r"\d{7}", which):
        addresses = [GITHUB.format(which), ZENODO.format(which)]
    elif re.fullmatch(r"\d{5,8}", which):
        addresses = [ZENODO.format(which)]
    elif which in NEWEST or re.fullmatch("[0-9a-f]{7,40}", which):
        addresses = [GITHUB.format("devel" if which in NEWEST else which)]
    else:
        raise UserError(
            f"There is no file {which}; BugSigDB can be 'pinned', 'latest', a commit, a release's Zenodo number or "
            "DOI, or a file."
        )
    if downloads.offline_folder():
        raise DataUnavailable(
            f"Nothing is downloaded while MDALIB_DATA is set; save {' or '.join(addresses)}, "
            "then run `mdalib update FILE`."
        )
    return addresses


def _download(which: str, path: Path) -> None:
    *first, last = _addresses(which)
    advice = "save it yourself, and give that file."
    for address in first:
        with suppress(DataUnavailable):
            return downloads.download(address, path, None, advice)
    downloads.download(last, path, None, advice)


def _kept(which: str) -> Path | None:
    """An export that we have, by the name that it was fetched under or by the start of its checksum."""
    with suppress(OSError):
        which = _pointer(which).read_text(encoding="utf-8")
    paths = _folder().glob(f"{which}*.csv") if re.fullmatch("[0-9a-f]{12,64}", which) else ()
    return next((path for path in paths if downloads.sha256(path) == path.stem), None)


def _fetched(which: str) -> Path:
    """Download or copy an export, and keep it once it is known to read."""
    _folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_folder()) as scratch:
        path = Path(scratch, "full_dump.csv")
        if is_file := Path(which).expanduser().is_file():
            shutil.copyfile(files.checked(which), path)
        else:
            _download(which, path)
        read(path, Scope())
        if not is_file and not path.read_bytes().endswith(b"\n"):  # a server that states no length can stop anywhere
            raise UserError(f"The export {which} ends within a line, so it is cut short; try again.")
        kept = path.replace(_folder() / f"{downloads.sha256(path)}.csv")
    return kept


def locate(which: str | Path) -> Path:
    """The export that `bugsigdb=` means. It is downloaded on first use; only `update` moves "latest" on."""
    which = str(which)
    if which not in NEWEST and Path(which).expanduser().is_file():
        return files.checked(which)
    if not (path := _kept(which)):
        path = _fetched(which)
        storage.write_text(_pointer(which), path.stem)
    return path


def last_fetched() -> str:
    """What `bugsigdb=` must be, for the export that `update` last fetched; or for the pinned copy, if there is none."""
    return "latest" if _kept("latest") else "pinned"


def update(source: str | Path = "latest") -> Path:
    """Fetch BugSigDB's newest export, or a release, address or file, for all later questions about the literature.

    It becomes what `bugsigdb="latest"` and the data set "current" mean. Benchmarks keep the pinned copy.

    Parameters
    ----------
    source : str or Path, default "latest"
        "latest" or "devel", a commit, a release's Zenodo number or DOI, or the file or address of an export.

    Returns
    -------
    Path
        Its path in the cache. Keep a copy to repeat your results: the maintainers replace it every hour.

    Examples
    --------
    >>> mda.update()  # doctest: +SKIP
    """
    source = str(source)
    newest = source in NEWEST or _ADDRESS.fullmatch(source)
    path = (None if newest else _kept(source)) or _fetched(source)
    storage.write_text(_pointer("latest"), path.stem)
    return path


def read(path: Path, scope: Scope) -> Associations:
    """An export as contrasts and findings, with its date and checksum."""
    checksum = downloads.sha256(path)

    key = [checksum, repr(scope), extensions.version()]
    return storage.remembered("data", key, lambda: from_sheet(files.first_sheet(path), "bugsigdb", scope, checksum))


def header_row(sheet: Sheet) -> int | None:
    """Where a table's header stands, if it is an export."""
    return next((top for top, row in enumerate(sheet.head) if signatures.TAXA in map(str.casefold, row)), None)


def from_sheet(sheet: Sheet, name: str, scope: Scope, checksum: str) -> Associations:
    """An export's contrasts and findings. Its first line gives its date."""
    top = header_row(sheet)
    if top is None:
        raise UserError(f"{sheet.label} is not BugSigDB's export: it has no column 'MetaPhlAn taxon names'.")
    table, dated = sheet.table(top), re.search(r"\d{4}-\d\d-\d\d", str(sheet.head[:top]))
    wanted = {text.fold(title): place for place, title in enumerate(table.header)}
    cells = {title: each(table.body[wanted[title]], as_text) for title in signatures.COLUMNS if title in wanted}
    versions = (Version("BugSigDB", dated[0] if dated else "undated", checksum),) if checksum else ()
    return signatures.from_signatures(pd.DataFrame(cells), name, scope, versions)
