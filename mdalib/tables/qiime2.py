"""QIIME 2's ANCOM-BC results, which are a file for each statistic, as one table."""

import io
import zipfile
from pathlib import Path

import pandas as pd

from mdalib.errors import UserError
from mdalib.limits import check_bytes, check_table

EFFECTS = "lfc_slice.csv"
_SLICES = {EFFECTS: "lfc_", "se_slice.csv": "se_", "p_val_slice.csv": "p_", "q_val_slice.csv": "q_"}


def holds_slices(path: Path) -> bool:
    """Whether a path is the artifact, its exported folder, or a file of that folder."""
    return path.is_dir() or (path.is_file() and (path.suffix.lower() == ".qza" or path.name in _SLICES))


def _contents(path: Path) -> dict[str, bytes]:
    if path.suffix.lower() != ".qza":
        files = [file for name in _SLICES if (file := (path if path.is_dir() else path.parent) / name).is_file()]
        check_bytes(path.name, sum(file.stat().st_size for file in files))
        return {file.name: file.read_bytes() for file in files}
    with zipfile.ZipFile(path) as artifact:
        members = [member for member in artifact.infolist() if Path(member.filename).name in _SLICES]
        check_bytes(path.name, sum(member.file_size for member in members))
        return {Path(member.filename).name: artifact.read(member) for member in members}


def joined_slices(path: Path, most_rows: int) -> pd.DataFrame:
    """A row for each feature, with columns such as `lfc_GroupCD` and `q_GroupCD`."""
    try:
        contents, slices = _contents(path), []
        if not {EFFECTS, "q_val_slice.csv"} <= set(contents):
            raise UserError(
                f"{path.name} lacks ANCOM-BC's lfc_slice.csv or q_val_slice.csv; give a table, or the .qza."
            )
        for name, content in contents.items():
            check_table(path.name, most_rows, content.count(b"\n") - 1, content.count(b","))
            slices.append(pd.read_csv(io.BytesIO(content), index_col=0).add_prefix(_SLICES[name]))
        return pd.concat(slices, axis=1).rename_axis("id").reset_index()
    except UserError:
        raise
    except (zipfile.BadZipFile, ValueError, pd.errors.InvalidIndexError) as error:
        raise UserError(f"{path.name} cannot be opened as QIIME 2's results ({error}); export it again.") from None
