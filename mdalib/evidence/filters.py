"""Which contrasts count: by site, specimen, assay, year and size, for records and cohorts alike."""

from dataclasses import dataclass

import pandas as pd

from mdalib.errors import whole_number
from mdalib.names import assays, sites


@dataclass(frozen=True)
class Filters:
    """A contrast that does not state what is asked for is left out."""

    site: str | None = None
    specimen: str | None = None
    assay: str | None = None
    since: int | None = None
    until: int | None = None
    min_cases: int | None = None

    def tests(self, table: pd.DataFrame) -> dict[str, pd.Series]:
        """For each filter, in words, whether each row passes it."""
        passes = {}
        if self.site:
            passes[f"from {sites.in_words(self.site)}"] = sites.in_group(table["site"], self.site)
        if self.specimen:  # a record's site names its specimen, and a cohort has a column for it
            passes[f"of {self.specimen} samples"] = sites.of_specimen(
                table.get("specimen", table["site"]), self.specimen
            )
        if self.assay:
            assay = assays.chosen(self.assay)
            passes[f"by {assay}"] = table["assay"].map(assays.group) == assay
        if self.since is not None:
            passes[f"from {self.since} on"] = table["year"].astype(float) >= whole_number("since", self.since, 0)
        if self.until is not None:
            passes[f"up to {self.until}"] = table["year"].astype(float) <= whole_number("until", self.until, 0)
        if self.min_cases is not None:
            enough = table["cases"].astype(float) >= whole_number("min_cases", self.min_cases, 0)
            passes[f"with {self.min_cases} or more patients"] = enough
        return passes

    def passed(self, table: pd.DataFrame) -> pd.Series:
        """Whether each row passes all the filters."""
        return pd.DataFrame(self.tests(table), table.index).all(axis=1)

    def keep(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[self.passed(table)]

    def __str__(self) -> str:
        tests = list(self.tests(pd.DataFrame(columns=["site", "assay", "year", "cases"])))
        return f"studies {', '.join(tests)}" if tests else "studies from all sites"
