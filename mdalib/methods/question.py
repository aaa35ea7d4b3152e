"""What a method is given, when it is asked to forecast a cohort."""

from dataclasses import dataclass

from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import Cohorts
from mdalib.names.asking import Choice


@dataclass(frozen=True)
class Question:
    """Which taxa of a `rank` differ in a `disease` at a `site`? `data` and `cohorts` are all that may be used.

    `disease.members` are its rows in `data`, of which there may be none. `cohorts.of(disease)` names its cohorts.
    """

    disease: Choice
    site: str
    rank: str
    data: Associations
    cohorts: Cohorts
