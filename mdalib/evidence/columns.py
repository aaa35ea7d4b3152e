"""The columns of the evidence, by what each describes."""

import pandas as pd

# The columns of `records`, in order. They leave with a held-out record.
OF_RECORD = (
    *("direction", "site", "study", "year", "release", "source", "host"),
    *("reported_disease", "reported_microbe", "contrast"),
)
# These two of them differ between the findings of one contrast. The others describe the contrast.
OF_FINDING = ("direction", "reported_microbe")
# What else is known of a contrast. `contrasts` shows these, and `records` does not repeat them.
DETAILS = ("comparison", "cases", "controls", "assay", "compared", "why_other")
# These belong to the disease or microbe, and survive a hold-out.
OF_DISEASE = ("disease_id",)
OF_MICROBE = ("rank", "lineage", "taxid")

STANDARD = ("disease", "microbe", *OF_RECORD, *OF_MICROBE, *OF_DISEASE)
# What a reference list needs of a paper, beside its `study`.
OF_PAPER = ("title", "author", "year", "journal", "doi")
WHOLE_NUMBERS = ("year", "release", "taxid", "cases", "controls")

INCREASE, DECREASE = "increase", "decrease"
CASE_CONTROL, TISSUE, OTHER = COMPARISONS = ("case-control", "tissue", "other")


def typed(table: pd.DataFrame) -> pd.DataFrame:
    """Standard columns as whole numbers or text."""
    return table.astype({name: "Int64" if name in WHOLE_NUMBERS else "str" for name in table})
