"""The published experiments, rerun, with our figures beside theirs."""

from mdalib.reproduction.comparison import beside_published, table2, table3
from mdalib.reproduction.experiments import ablations, case_studies, grid, without_disease

__all__ = ["ablations", "beside_published", "case_studies", "grid", "table2", "table3", "without_disease"]
