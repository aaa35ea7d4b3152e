"""The published experiments, rerun, with our figures beside theirs."""

from mdalib.reproduction.comparison import beside_published, table2, table3
from mdalib.reproduction.experiments import ablations, case_studies, grid, without_disease
from mdalib.reproduction.figures import verdict_in_words, verdicts
from mdalib.reproduction.practices import habits

__all__ = [
    "ablations",
    "beside_published",
    "case_studies",
    "grid",
    "habits",
    "table2",
    "table3",
    "verdict_in_words",
    "verdicts",
    "without_disease",
]
