"""Which of a database's records to keep."""

from dataclasses import dataclass

import pandas as pd

from mdalib.errors import choose
from mdalib.evidence.columns import OTHER
from mdalib.evidence.provenance import Ledger

NO_DISEASE = "no disease"  # why a contrast of diet, age and the like is `other`


@dataclass(frozen=True)
class Scope:
    """The options of `load`, checked."""

    hosts: str = "human"
    conditions: str = "diseases"
    comparisons: str = "controlled"

    def __post_init__(self) -> None:
        for option, default in (("hosts", "human"), ("conditions", "diseases"), ("comparisons", "controlled")):
            object.__setattr__(self, option, choose(option, getattr(self, option), (default, "all")))

    def keep(self, records: pd.DataFrame, ledger: Ledger, unit: str = "rows") -> pd.DataFrame:
        """Findings of patients against controls, each once in its contrast; or every row, if all are asked for."""
        if self.comparisons != "all":
            reasons = records.get("why_other", pd.Series(index=records.index, dtype="str"))
            # A condition that is no disease has no patients, so `conditions` alone decides on it.
            for reason in sorted(set(reasons[records["comparison"] == OTHER]) - {NO_DISEASE}):
                unwanted = records["why_other"] == reason
                records = ledger.drop(records, unwanted, f"not patients against controls: {reason}", unit)
            repeated = records.duplicated(["contrast", "microbe", "direction"])
            ledger.add(unit, "merged", "its contrast already has this finding", repeated.sum())
            records = records[~repeated]
        ledger.add(unit, "kept", "", len(records))
        return records
