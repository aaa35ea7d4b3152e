"""What a method is given, when it is asked to forecast a cohort."""

from dataclasses import dataclass

from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import Cohorts
from mdalib.names.asking import Choice


@dataclass(frozen=True)
class Question:
    """What a method's `forecast` is asked: which taxa of a rank differ in a disease at a site?

    Parameters
    ----------
    disease : Choice
        `disease.members` are its rows in `data`, of which there may be none. `cohorts.of(disease)` names its cohorts.
    site : str
        A group of body sites, such as "gut" or "mouth".
    rank : str
        A taxonomic rank, such as "genus".
    data : Associations
        The papers that may be used.
    cohorts : Cohorts
        The cohorts that may be used.

    Examples
    --------
    >>> class Borrowed(mda.Method, listed=False):
    ...     def forecast(self, question):
    ...         return question.cohorts.effects.groupby("microbe")["effect"].mean()
    >>> Borrowed.forecasts()
    True
    """

    disease: Choice
    site: str
    rank: str
    data: Associations
    cohorts: Cohorts
