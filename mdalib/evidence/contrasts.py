"""The core: contrasts, and the findings of each.

A contrast is one comparison in one paper: a disease, a site, two groups, their sizes and the assay. A finding, or
record, is one taxon's change in a contrast.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.evidence.columns import COMPARISONS, DETAILS, OF_FINDING, OF_RECORD, STANDARD, typed

_FIRST = ["contrast", "study", "disease", "site", "comparison", "cases", "controls", "assay", "source", "year"]


def details_in(records: pd.DataFrame) -> pd.DataFrame:
    """What a table's own columns say of its contrasts, where their values are of the right kind."""
    details = records[[name for name in DETAILS if name in records]]
    for name in details.columns.intersection(["cases", "controls"]):
        sizes = pd.to_numeric(details[name].replace(r"(?i)^n ?= ?", "", regex=True), errors="coerce").astype(float)
        details[name] = sizes.where(sizes.between(1, 1e9) & (sizes.round() == sizes))
    if "comparison" in details:
        details["comparison"] = details["comparison"].where(details["comparison"].isin(COMPARISONS))
    return details


def _named(contrasts: pd.DataFrame) -> pd.DataFrame:
    """Contrasts that each have an identifier. One that we make depends on that contrast alone, and on no row order."""
    names = contrasts.get("contrast", pd.Series(index=contrasts.index, dtype="str"))
    described = contrasts[names.isna()].drop(columns="contrast", errors="ignore").to_numpy(object, na_value="")
    made = [f"contrast:{storage.digest(map(str, row))[:10]}" for row in described]
    return contrasts.assign(contrast=names.fillna(pd.Series(made, names.index[names.isna()], dtype="str")))


def _arrays(table: pd.DataFrame) -> dict[str, np.ndarray]:
    return {name: column.to_numpy(object, na_value=None) for name, column in table.items()}


@dataclass(frozen=True)
class Findings:
    """Columns as plain arrays, since leave-one-out cuts them hundreds of times a second."""

    contrasts: dict[str, np.ndarray]  # a value for each contrast
    changes: dict[str, np.ndarray]  # a value for each finding
    own: dict[str, Any]  # the user's own columns, a value for each finding
    contrast_of: np.ndarray  # for each finding, the place of its contrast

    @classmethod
    def from_records(cls, records: pd.DataFrame, details: pd.DataFrame) -> "Findings":
        """Findings in sorted order. Records that agree on all that describes a contrast belong to the same one."""
        records, details = records.reset_index(drop=True), details.reset_index(drop=True)
        standard = [name for name in ("disease", "microbe", *OF_RECORD) if name in records]
        table, own = typed(records[standard].join(details)), records.drop(columns=list(STANDARD), errors="ignore")

        of_finding = [name for name in ("microbe", *OF_FINDING) if name in table]
        of_contrast = [name for name in table if name not in of_finding]
        contrast_of = table.groupby(of_contrast, dropna=False).ngroup().to_numpy()
        contrasts = _named(table[of_contrast].iloc[np.unique(contrast_of, return_index=True)[1]])

        table["contrast"] = contrasts["contrast"].array[contrast_of]
        keys = pd.concat([table[list(dict.fromkeys([*standard, "contrast"]))], own.astype("str")], axis=1)
        keys["place of the contrast"] = contrast_of
        order = keys.sort_values(list(keys)).index
        own_arrays = {name: column.array[order] for name, column in own.items()}
        return cls(_arrays(contrasts), _arrays(table.loc[order, of_finding]), own_arrays, contrast_of[order])

    def subset(self, keep: np.ndarray) -> "Findings":
        """The findings marked in `keep`. A contrast that has none left goes too."""
        contrast_of = self.contrast_of[keep]
        left = np.bincount(contrast_of, minlength=len(self.contrasts["contrast"])) > 0
        return Findings(
            {name: values[left] for name, values in self.contrasts.items()},
            {name: values[keep] for name, values in self.changes.items()},
            {name: values[keep] for name, values in self.own.items()},
            (left.cumsum() - 1)[contrast_of],
        )

    def column(self, name: str) -> np.ndarray:
        """A value for each finding, or None where it is not known."""
        if name in self.changes:
            return self.changes[name].copy()
        if name in self.contrasts:
            return self.contrasts[name][self.contrast_of]
        if name in self.own:
            return pd.Series(self.own[name]).to_numpy(object, copy=True, na_value=None)
        return np.full(len(self.contrast_of), None)

    def table(self, names: tuple[str, ...]) -> pd.DataFrame:
        """A row for each finding, with those of these standard columns that the source has."""
        present = {name: self.column(name) for name in names if name in self.changes or name in self.contrasts}
        return typed(pd.DataFrame(present, pd.RangeIndex(len(self.contrast_of)), dtype=object))

    def contrast_table(self) -> pd.DataFrame:
        """A row for each contrast, with its number of findings."""
        names = list(dict.fromkeys([*_FIRST, *self.contrasts]))
        table = typed(pd.DataFrame(self.contrasts, dtype=object).reindex(columns=names))
        table["findings"] = np.bincount(self.contrast_of, minlength=len(table))
        return table.sort_values(names, ignore_index=True)
